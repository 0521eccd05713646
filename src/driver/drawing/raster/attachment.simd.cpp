#include "raster/attachment.hpp"

#include "base/stats.hpp"
#include "raster/depth_block.hpp"
#include "raster/depth_bounds.hpp"
#include "raster/depth_plane.hpp"
#include "raster/strip.hpp"

namespace penumbra::raster::PENUMBRA_ISA {
namespace {

using Kind = resource::TileState::Kind;

// Past this, drawing the samples at once is cheaper than drawing each block from the list.
constexpr size_t kMostKeptTriangles = 16;

constinit Counter tiles_cleared_as_states{"raster: tiles cleared without writing samples"};
constinit Counter strips_kept_as_one_sample{"raster: multisampled strips stored as one colour"};

}  // namespace

void Attachment::open(const resource::ImageLayer& source, TilePlace place, const Rect& part) {
  image_ = source.image.get();
  is_loaded_ = is_changed_ = is_mixed_ = false;
  if (!image_) return;
  place_ = {place.x, place.y, source.layer + place.layer};
  state_ = &image_->tiles().state(place_.x, place_.y, place_.layer);
  part_ = part;
  if (part != kWholeTile) state_ = &(state_of_part_ = *state_);
  samples_ = image_->samples();
  words_ = info().words();
}

void Attachment::close() {
  if (image_ && is_part() && (can_compress() ? state_->kind != Kind::kCompressed : !state_->is_in_memory())) use(true);
  if (!is_changed_) return;
  if (can_compress() && settings().shortcuts) return store_compressed();
  for (int sample = 0; sample < samples_; ++sample) {
    const TileMemory memory = memory_of(sample);
    const Row* rows = plane(sample);
    memory.stream_strips([&](int stamp) { store_strip(memory, stamp, rows + stamp, kPlaneRows); });
  }
  state_->kind = Kind::kStored;
  if (is_part() || !image_->tiles().is_shadow_map.load(std::memory_order_relaxed)) return;
  measure_loaded_blocks(*this).store(image_->tiles().block_ranges(place_.x, place_.y, place_.layer));
  state_->kind = Kind::kMeasured;
}

void Attachment::join_parts(const resource::ImageLayer& source, TilePlace place) {
  if (!source.image) return;
  const bool is_compressed = source.image->samples() > 1 && format::info(source.image->format()).is_color();
  source.image->tiles().state(place.x, place.y, source.layer + place.layer) = {
      .kind = is_compressed ? Kind::kCompressed : Kind::kStored, .in_memory = false};
}

void Attachment::store_compressed() {
  resource::SplitMask& split = image_->tiles().split_mask(place_.x, place_.y, place_.layer);
  memory_of(0).for_each_strip([&](int first) {
    for (int stamp = first; stamp < first + kStripStamps; ++stamp)
      split[stamp] = simd::lane_bits(simd::load<VInt>(&split_plane()[stamp]));
  });
  uint64_t skipped = 0;
  for (int sample = 0; sample < samples_; ++sample) {
    const TileMemory memory = memory_of(sample);
    const Row* rows = plane(sample);
    if (sample == 0) {
      memory.stream_strips([&](int stamp) { store_strip(memory, stamp, rows + stamp, kPlaneRows); });
      continue;
    }
    memory.for_each_strip([&](int stamp) {
      if (simd::load<uint64_t>(&split[stamp]))
        store_strip(memory, stamp, rows + stamp, kPlaneRows);
      else
        skipped += sample == 1;
    });
  }
  strips_kept_as_one_sample.add(skipped);
  state_->kind = Kind::kCompressed;
  state_->in_memory = false;
}

void Attachment::fill(Row* plane, uint32_t value) {
#pragma unroll 4
  for (int stamp = 0; stamp < kStamps; ++stamp) simd::store(&plane[stamp], VUint(value));
}

void Attachment::load_samples(int sample_count, const resource::SplitMask* split) {
  for (int sample = 0; sample < sample_count; ++sample) {
    const TileMemory memory = memory_of(sample);
    Row* rows = plane(sample);
    const auto load_one = [&](int stamp) { load_strip(memory, stamp, rows + stamp, kPlaneRows); };
    if (sample == 0 || !split)
      memory.stream_strips(load_one);
    else
      memory.for_each_strip([&](int stamp) {
        if (simd::load<uint64_t>(&(*split)[stamp])) load_one(stamp);
      });
  }
}

void Attachment::load_kept_triangles() {
  for (int y = 0; y < kTileSize; y += resource::kDepthBlockSize)
    for (int x = 0; x < kTileSize; x += resource::kDepthBlockSize) {
      BlockRows rows;
      draw_kept_triangles(*image_, place_, x, y, rows);
      for (int row = 0; row < resource::kDepthBlockSize; row += kStampSize)
        rows_to_stamps(rows + row, plane(0) + (y + row) / kStampSize * kStampsAcross + x / kStampSize);
    }
}

void Attachment::find_memory() {
  const size_t bytes = (samples_ * words_ + 1) * kPlaneRows * sizeof(Row);
  if (has_fixed_rows_ || memory_.size() >= bytes) return;
  memory_ = Block(bytes, Block::Contents::kZeros);
  rows_ = reinterpret_cast<Row*>(memory_.data());
}

void Attachment::overwrite() {
  find_memory();
  if (can_compress()) fill(split_plane(), 0);
  is_loaded_ = is_changed_ = true;
}

void Attachment::load() {
  find_memory();
  switch (state_->kind) {
    case Kind::kStored:
    case Kind::kMeasured:
      load_samples(samples_, nullptr);
      if (can_compress()) fill(split_plane(), ~0U);
      break;
    case Kind::kCompressed: {
      const resource::SplitMask& split = image_->tiles().split_mask(place_.x, place_.y, place_.layer);
      load_samples(samples_, &split);
      memory_of(0).for_each_strip([&](int first) {
        for (int stamp = first; stamp < first + kStripStamps; ++stamp)
          simd::store(&split_plane()[stamp], simd::lane_mask(split[stamp]));
      });
      break;
    }
    case Kind::kConstant:
      for (int sample = 0; sample < (can_compress() ? 1 : samples_); ++sample)
        for (int word = 0; word < words_; ++word) fill(plane(sample, word), state_->value[word]);
      if (can_compress()) fill(split_plane(), 0);
      break;
    case Kind::kTriangles:
      load_kept_triangles();
      break;
    case Kind::kPlane: {
      const resource::DepthPlane equation = state_->plane;
      const format::Info depth = info();
      for (int sample = 0; sample < samples_; ++sample) {
        const pipeline::SamplePosition position = pipeline::sample_position(samples_, sample);
        Row* rows = plane(sample);
        for (int stamp = 0; stamp < kStamps; ++stamp)
          simd::store(&rows[stamp], format::depth_to_key(depth, depth_at(equation, stamp, position)));
      }
      break;
    }
  }
  if (can_compress() && !settings().shortcuts) split_everything();
  is_loaded_ = true;
}

void Attachment::split_everything() {
  for (int sample = 1; sample < samples_; ++sample)
    for (int word = 0; word < words_; ++word)
      for (int stamp = 0; stamp < kStamps; ++stamp)
        store_lanes(plane(sample, word)[stamp], load_row(plane(0, word)[stamp]),
                    ~simd::load<VInt>(&split_plane()[stamp]));
  fill(split_plane(), ~0U);
}

void Attachment::clear(const Rect& rect, const resource::Texel& value, const resource::Texel& written_bits) {
  const bool writes_all_bits = written_bits == resource::Texel{~0U, ~0U, ~0U, ~0U};
  if (writes_all_bits && rect.contains(this->rect()) && settings().shortcuts) {
    state_->set_constant(value);
    is_loaded_ = is_changed_ = false;
    tiles_cleared_as_states.add();
    return;
  }
  use(true);
  const Rect inside = rect.moved(-place_.x * kTileSize, -place_.y * kTileSize);
  for (int stamp = 0; stamp < kStamps; ++stamp) {
    const VInt chosen = lanes_inside(inside, stamp);
    if (!simd::any(chosen)) continue;
    for (int sample = 0; sample < samples_; ++sample)
      for (int word = 0; word < words_; ++word) {
        Row& row = plane(sample, word)[stamp];
        store_lanes(row, (load_row(row) & ~written_bits[word]) | (value[word] & written_bits[word]), chosen);
      }
  }
}

std::optional<uint32_t> Attachment::uniform_value() {
  if (!is_loaded_ && state_->kind == Kind::kConstant) return state_->value[0];
  if (is_mixed_ || is_part()) return std::nullopt;
  use(false);
  const uint32_t first = plane(0)->bits[0];
  const Rect inside = rect().moved(-place_.x * kTileSize, -place_.y * kTileSize);
  for (int stamp = 0; stamp < kStamps; ++stamp) {
    VUint differences = 0;
    for (int sample = 0; sample < samples_; ++sample) differences |= load_row(plane(sample)[stamp]) ^ first;
    if (simd::any(differences != 0) && simd::any((differences != 0) & lanes_inside(inside, stamp))) {
      is_mixed_ = true;
      return std::nullopt;
    }
  }
  state_->set_constant({first});
  is_loaded_ = is_changed_ = false;
  return first;
}

std::vector<resource::KeptTriangle>* Attachment::kept_triangles_with_room(size_t count) {
  if (is_loaded_ || is_part() || samples_ > 1 || (state_->kind != Kind::kConstant && state_->kind != Kind::kTriangles))
    return nullptr;
  std::vector<resource::KeptTriangle>& kept_triangles =
      image_->tiles().kept_triangles(place_.x, place_.y, place_.layer);
  if (state_->kind == Kind::kConstant) kept_triangles.clear();
  if (kept_triangles.size() + count > kMostKeptTriangles) return nullptr;
  state_->kind = Kind::kTriangles;
  state_->in_memory = false;
  return &kept_triangles;
}

void Attachment::set_plane(const resource::DepthPlane& plane) {
  *state_ = {.kind = Kind::kPlane, .in_memory = false, .plane = plane};
  is_loaded_ = is_changed_ = false;
}

}  // namespace penumbra::raster::PENUMBRA_ISA
