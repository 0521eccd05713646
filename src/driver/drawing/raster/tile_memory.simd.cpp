#include "raster/tile_memory.hpp"

#include <bit>

#include "raster/depth_block.hpp"
#include "raster/depth_plane.hpp"
#include "raster/strip.hpp"

namespace penumbra::raster::PENUMBRA_ISA {
namespace {

using TileKind = resource::TileState::Kind;

// Of one sample: word w of stamp s is at [w * kStripStamps + s].
using Strip = Row[4 * kStripStamps];

// Calls words_at(x, y, words) for each run of sixteen texels.
template <class WordsAt>
PENUMBRA_INLINE void write_rows(const TileMemory& memory, WordsAt words_at) {
  for (int y = 0; y < memory.height; ++y)
    for (int x = 0; x < memory.width; x += kLanes) {
      __builtin_prefetch(memory.texel(x, std::min(y + 2 * kStampSize, memory.height - 1)));
      VUint words[4];
      words_at(x, y, words);
      if (x + kLanes <= memory.width) {
        format::store_texels(memory.texel_size, words, memory.texel(x, y));
        continue;
      }
      Row padded[4];
      format::store_texels(memory.texel_size, words, padded);
      std::memcpy(memory.texel(x, y), padded, (memory.width - x) * memory.texel_size);
    }
}

void write_kept_triangles(const resource::Image& image, TilePlace place, const TileMemory& to) {
  BlockRows blocks[kTileSize / resource::kDepthBlockSize];
  write_rows(to, [&](int x, int y, VUint* words) {
    BlockRows& rows = blocks[x / resource::kDepthBlockSize];
    if (y % resource::kDepthBlockSize == 0) draw_kept_triangles(image, place, x, y, rows);
    words[0] = words[1] = words[2] = words[3] = rows[y % resource::kDepthBlockSize];
  });
}

// For a tile whose state is all that it is.
void write_equation(const resource::Image& image, TilePlace place, int sample, const TileMemory& to) {
  const resource::TileState& state = image.tiles().state(place.x, place.y, place.layer);
  if (state.kind == TileKind::kTriangles) return write_kept_triangles(image, place, to);
  if (state.kind == TileKind::kConstant) {
    const resource::Texel value = state.value;
    return write_rows(to, [&](int, int, VUint* words) {
      for (int word = 0; word < 4; ++word) words[word] = value[word];
    });
  }
  const resource::DepthPlane plane = state.plane;
  const format::Info info = format::info(image.format());
  const pipeline::SamplePosition position = pipeline::sample_position(image.samples(), sample);
  write_rows(to, [&](int x, int y, VUint* words) {
    const VFloat depth = depth_at(plane, subpixels(simd::kLaneIndex + x, position.x), subpixels(VInt(y), position.y));
    words[0] = words[1] = words[2] = words[3] = format::depth_to_key(info, depth);
  });
}

void copy_rows(const TileMemory& from, const TileMemory& to) {
  const size_t bytes = from.width * from.texel_size;
  for (int y = 0; y < from.height; ++y) {
    if (bytes == 4 * kTileSize)
      std::memcpy(to.texel(0, y), from.texel(0, y), 4 * kTileSize);  // A known size is copied without a call.
    else
      std::memcpy(to.texel(0, y), from.texel(0, y), bytes);
  }
}

// Gives every sample of a strip its own value, also in pixels that kept only the first.
void load_all_samples(const resource::Image& image, TilePlace place, int stamp, const LaneBits* split, Strip* samples) {
  for (int sample = 0; sample < image.samples(); ++sample) {
    const TileMemory memory = TileMemory::of(image, place, sample);
    load_strip(memory, stamp, samples[sample], kStripStamps);
    if (sample == 0 || !split) continue;
    for (int row = 0; row < memory.words() * kStripStamps; ++row)
      store_lanes(samples[sample][row], load_row(samples[0][row]), ~simd::lane_mask(split[row % kStripStamps]));
  }
}

// Each byte's mean, rounded to nearest. The even and the odd bytes of a texel are summed apart, in 16 bits each, which
// eight samples cannot overflow. Each sum starts at half the count, for the rounding.
void average_bytes(Strip* samples, int count, int stamp) {
  const int shift = std::countr_zero(static_cast<unsigned>(count));
  VUint even = 0x00010001U * (count / 2), odd = even;
  for (int sample = 0; sample < count; ++sample) {
    const VUint texels = load_row(samples[sample][stamp]);
    even += texels & 0x00FF00FF;
    odd += texels >> 8 & 0x00FF00FF;
  }
  simd::store(&samples[0][stamp], (even >> shift & 0x00FF00FF) | (odd >> shift & 0x00FF00FF) << 8);
}

// A pixel whose samples agree keeps its very bits, so it makes no difference whether it was compressed.
void average_floats(const format::Info& info, Strip* samples, int count, int stamp) {
  VFloat sum[4] = {};
  VUint words[4], differences = 0;
  for (int sample = 0; sample < count; ++sample) {
    for (int word = 0; word < info.words(); ++word) {
      words[word] = load_row(samples[sample][word * kStripStamps + stamp]);
      differences |= words[word] ^ load_row(samples[0][word * kStripStamps + stamp]);
    }
    VFloat rgba[4];
    format::decode_texels(info, words, rgba);
    for (int channel = 0; channel < 4; ++channel) sum[channel] += rgba[channel] * (1.0F / static_cast<float>(count));
  }
  format::encode_texels(info, sum, words);
  for (int word = 0; word < info.words(); ++word)
    store_lanes(samples[0][word * kStripStamps + stamp], words[word], differences != 0);
}

bool has_linear_bytes(const format::Info& info) {
  return info.kind == format::Kind::kUnorm && !info.srgb && info.bits[0] == 8;
}

}  // namespace

void expand_tile(resource::Image& image, TilePlace place) {
  resource::TileState& state = image.tiles().state(place.x, place.y, place.layer);
  if (state.is_in_memory()) return;
  if (state.kind != TileKind::kCompressed) {
    for (int sample = 0; sample < image.samples(); ++sample)
      write_equation(image, place, sample, TileMemory::of(image, place, sample));
    state.in_memory = true;
    return;
  }
  const resource::SplitMask& split = image.tiles().split_mask(place.x, place.y, place.layer);
  TileMemory::of(image, place, 0).for_each_strip([&](int stamp) {
    Strip samples[resource::kMaxSamples];
    load_all_samples(image, place, stamp, &split[stamp], samples);
    for (int sample = 1; sample < image.samples(); ++sample)
      store_strip(TileMemory::of(image, place, sample), stamp, samples[sample], kStripStamps);
  });
  state.kind = TileKind::kStored;
}

void resolve_tile(const resource::Image& image, TilePlace place, format::Format format, std::byte* texels,
                  size_t row_pitch) {
  const TileMemory first = TileMemory::of(image, place, 0);
  const TileMemory to{texels, row_pitch, first.texel_size, first.width, first.height};
  const resource::TileState& state = image.tiles().state(place.x, place.y, place.layer);
  if (!state.is_stored() && state.kind != TileKind::kCompressed) return write_equation(image, place, 0, to);

  copy_rows(first, to);
  const format::Info& info = format::info(format);
  if (image.samples() == 1 || !info.is_color() || info.is_integer()) return;
  const LaneBits* split =
      state.kind == TileKind::kCompressed ? image.tiles().split_mask(place.x, place.y, place.layer).data() : nullptr;
  first.for_each_strip([&](int stamp) {
    if (split && !simd::load<uint64_t>(split + stamp)) return;
    Strip samples[resource::kMaxSamples];
    load_all_samples(image, place, stamp, split ? split + stamp : nullptr, samples);
    for (int within = 0; within < kStripStamps; ++within) {
      if (has_linear_bytes(info))
        average_bytes(samples, image.samples(), within);
      else
        average_floats(info, samples, image.samples(), within);
    }
    store_strip(to, stamp, samples[0], kStripStamps);
  });
}

}  // namespace penumbra::raster::PENUMBRA_ISA
