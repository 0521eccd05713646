#include "raster/shading_queue.hpp"

#include <algorithm>
#include <bit>

#include "base/assert.hpp"
#include "base/stats.hpp"
#include "raster/depth_plane.hpp"
#include "raster/kernels/fragment_kernel.hpp"

namespace penumbra::raster::PENUMBRA_ISA {
namespace {

constinit Counter stamps_shaded{"raster: fragment vectors shaded as stamps"};
constinit Counter packed_vectors_shaded{"raster: fragment vectors shaded packed"};
constinit Counter late_tests_left_out{"raster: late depth tests left out"};

template <int kSamples>
PENUMBRA_INLINE LaneBits in_any_sample(const LaneBits* lanes) {
  LaneBits any = 0;
  for (int sample = 0; sample < kSamples; ++sample) any |= lanes[sample];
  return any;
}

}  // namespace

void ShadingQueue::begin(const Run& run) {
  const Setup& setup = *run.setup;
  run_ = &run;
  needs_late_tests_ = !(setup.rejects_early && setup.has_simple_depth() && !run.tests_stencil());
  if (staged_count_) staged_pixels_.fill(0);  // Work is left over only if the last run failed.
  staged_count_ = 0;
  packed_count_ = stamp_count_ = group_count_ = 0;
  last_triangle_ = kNoTriangle;

  const geometry::Batch& batch = *run.batch;
  call_.resources = run.draw->resources;
  call_.resources.blocks = blocks_.emplace(setup.stage->code->flat(), call_.resources.blocks).data();
  call_.state = &setup.runtime;
  call_.triangles = run.triangles;
  call_.vertices = batch.vertices;
  call_.varyings = batch.varyings;
  call_.varying_stride = batch.varying_stride;
  call_.tile_x = tile_.place.x * kTileSize;
  call_.tile_y = tile_.place.y * kTileSize;
  call_.depth = tile_.coverage.depth.data();
  call_.stencil = tile_.coverage.stencil.data();
  call_.groups = groups_.data();
  call_.planes = planes_.data();
  call_.passed = passed_.data();
}

void ShadingQueue::end() {
  shade_stamps();
  if (staged_count_) pack_staged();
  shade_packed();
}

// Stamps are shaded as they lie, with their triangle's set-up shared. Packing quads fills the vectors, but each then
// needs a set-up of its own. To keep the order, whichever kind was waiting is shaded before the other is added.
template <int kSamples>
void ShadingQueue::add_items_in_order(uint32_t first_triangle, size_t item_count) {
  const CoverageItem* const items = tile_.coverage.items.data();
  const LaneBits* const passed = tile_.coverage.passed.data();
  uint16_t kept[CoverageCall::kMostItems + 1];
  uint32_t count = 0, quads = 0;
  for (size_t at = 0; at < item_count; ++at) {
    const LaneBits covered = in_any_sample<kSamples>(passed + at * kSamples);
    kept[count] = static_cast<uint16_t>(at);
    count += covered != 0;
    quads += std::popcount(quad_leaders(covered));
  }
  if (count == 0) return;

  const ShadingCosts& costs = run_->setup->costs;
  const uint32_t triangles = std::min<uint32_t>(count, items[item_count - 1].lane - items[0].lane + 1);
  // A change of kind leaves a vector half empty, on average.
  const uint32_t change = staged_count_ ? costs.of_packed_vector / 2 : 0;
  if (uint64_t{count} * costs.of_stamp + triangles * costs.of_group + change <=
      uint64_t{quads} * costs.of_packed_vector / 4) {
    if (staged_count_) pack_staged();
    shade_packed();
    for (const size_t at : std::span(kept, count))
      add_stamp<kSamples>(items[at].stamp, first_triangle + items[at].lane, passed + at * kSamples);
    return;
  }
  shade_stamps();
  for (const size_t at : std::span(kept, count))
    stage_quads<kSamples>(items[at].stamp, first_triangle + items[at].lane, passed + at * kSamples,
                          in_any_sample<kSamples>(passed + at * kSamples));
}

void ShadingQueue::add_in_order(uint32_t first_triangle, size_t item_count) {
  if (!needs_late_tests_ && run_->setup->tests_late)
    needs_late_tests_ =
        std::any_of(tile_.coverage.new_depths.data(), &tile_.coverage.new_depths[item_count], std::identity());
  with_sample_count(run_->setup->samples,
                    [&]<int kSamples>() { add_items_in_order<kSamples>(first_triangle, item_count); });
}

// Adds the quads of a stamp that have any `covered` pixel to the vector that is being filled. A vector reads all its
// pixels before it writes any, so it must not have one twice: if one waits there already, that vector goes first.
template <int kSamples>
PENUMBRA_INLINE void ShadingQueue::stage_quads(int stamp, uint32_t triangle, const LaneBits* lanes, LaneBits covered) {
  if (staged_pixels_[stamp] & covered) pack_staged();
  VInt samples = 0;
  for (int sample = 0; sample < kSamples; ++sample) samples |= simd::lane_mask(lanes[sample]) & 1 << sample;
  const int before = staged_count_;
  staged_pixels_[stamp] |= covered;
  add_lanes(stamp, triangle, samples, whole_quads(covered));
  // If a vector has gone, what is left over is of this stamp.
  if (staged_count_ <= before) staged_pixels_[stamp] = staged_count_ ? covered : 0;
}

void ShadingQueue::pack_staged() {
  PENUMBRA_ASSERT(staged_count_ < 2 * kLanes && packed_count_ < kMostPackedVectors);
  const VInt used = simd::kLaneIndex < staged_count_;
  PackedFragments& fragments = packed_[packed_count_];
  simd::store(&fragments.places,
              simd::select(used, simd::load<VInt>(staged_.places), simd::kLaneIndex + kSpareStamp * kLanes));
  simd::store(&fragments.triangles,
              simd::select(used, simd::load<VUint>(staged_.triangles), VUint(staged_.triangles[0])));
  if (run_->setup->path == Path::kInOrder)
    for (int lane = 0; lane < kLanes; lane += 4)
      staged_pixels_[static_cast<uint16_t>(fragments.places.bits[lane]) / kLanes] = 0;
  staged_count_ = std::max(staged_count_ - kLanes, 0);
  simd::store(staged_.places, simd::load<VUint>(staged_.places + kLanes));
  simd::store(staged_.triangles, simd::load<VUint>(staged_.triangles + kLanes));
  if (++packed_count_ == kMostPackedVectors) shade_packed();
}

template <class TriangleAt>
void ShadingQueue::find_depth_planes(uint32_t count, TriangleAt triangle_at) {
  for (uint32_t first = 0; first < count; first += kLanes) {
    const Corners corners = Corners::load(*run_->batch, tile_.place, [&](int lane) -> const geometry::Triangle& {
      return run_->triangles[triangle_at(std::min(first + lane, count - 1))];
    });
    const DepthPlanes planes = depth_planes(corners, *run_->setup, run_->is_filled);
    const auto fields_from = [&](size_t field) {
      return [this, first, field](int lane) { return reinterpret_cast<float*>(&planes_[first + lane]) + field; };
    };
    simd::store_transposed(fields_from(0), planes.slope_x, planes.slope_y, planes.anchor_x, planes.anchor_y);
    simd::store_transposed(fields_from(4), planes.anchor_z, planes.lowest, planes.highest, planes.highest);
  }
}

void ShadingQueue::shade_stamps() {
  if (stamp_count_ == 0) return;
  stamps_shaded.add(std::exchange(stamp_count_, 0));
  last_triangle_ = kNoTriangle;
  const uint32_t groups = std::exchange(group_count_, 0);
  if (run_->setup->shades_with_depths)
    find_depth_planes(groups, [&](uint32_t group) { return groups_[group].triangle; });
  run_kernel(Shape::kStamp, stamps_.data(), {group_ends_.data(), groups});
}

void ShadingQueue::shade_packed() {
  if (packed_count_ == 0) return;
  const uint32_t vectors = std::exchange(packed_count_, 0);
  packed_vectors_shaded.add(vectors);
  const Setup& setup = *run_->setup;
  const uint32_t step = packs_pixels(setup, setup.shading) ? 1 : 4;
  if (setup.shades_with_depths)
    find_depth_planes(vectors * kLanes / step,
                      [&](uint32_t at) { return packed_[at * step / kLanes].triangles.bits[at * step % kLanes]; });
  run_kernel(Shape::kPacked, packed_.data(), {&vectors, 1});
}

void ShadingQueue::run_kernel(Shape shape, const void* items, std::span<const uint32_t> group_ends) {
  const Setup& setup = *run_->setup;
  for (uint32_t left = setup.written_colors; left; left &= left - 1) {
    Attachment& buffer = tile_.attachments[std::countr_zero(left)];
    buffer.use(true);
    call_.colors[std::countr_zero(left)] = buffer.plane(0);
  }
  call_.items = items;
  const LateTests late_tests = !needs_late_tests_      ? LateTests::kNone
                               : run_->tests_stencil() ? LateTests::kAll
                                                       : LateTests::kWithoutStencil;
  if (setup.tests_late && !needs_late_tests_) late_tests_left_out.add(group_ends.back());
  setup.fragment_kernel(shape, late_tests).run({&call_, group_ends});
  if (setup.tests_late && setup.counts_samples)
    *setup.samples_passed += count_lanes({passed_.data(), group_ends.back() * size_t{setup.samples}});
}

}  // namespace penumbra::raster::PENUMBRA_ISA
