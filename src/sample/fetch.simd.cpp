// The ways of reading texels that work anywhere: across wraps, borders, levels and the edges of a cube.
#include "sample/fetch.hpp"

#include <cstddef>
#include <cstdint>

#include "base/simd.hpp"
#include "format/texel_vector.hpp"
#include "sample/coordinates.hpp"
#include "sample/cube.hpp"

namespace penumbra::sample::PENUMBRA_ISA {
namespace {

// The start of each lane's plane.
class Planes {
 public:
  PENUMBRA_INLINE Planes(const State& state, VInt level, VInt plane) {
    const Spilled levels(level);
    const Spilled planes(plane);
#pragma unroll 4
    for (size_t lane = 0; lane < kLanes; ++lane) {
      starts_[lane] = state.data[levels[lane]] + planes[lane] * static_cast<size_t>(state.plane_pitch[levels[lane]]);
    }
  }

  void read(int bytes, VInt byte_offsets, Texels& texels) const {
    const Spilled offsets(byte_offsets);
    switch (bytes) {
      case 1:
        return read_as<uint8_t>(offsets, 0, texels);
      case 2:
        return read_as<uint16_t>(offsets, 0, texels);
      case 8:
        read_as<uint32_t>(offsets, 1, texels);
        [[fallthrough]];
      case 4:
        return read_as<uint32_t>(offsets, 0, texels);
      default:
        VFloat words[4];
        simd::load_transposed([&](size_t lane) { return starts_[lane] + offsets[lane]; }, words);
        for (int i = 0; i < 4; ++i) texels.words[i] = bit_cast<VUint>(words[i]);
    }
  }

 private:
  template <class Word>
  PENUMBRA_INLINE void read_as(const Spilled& offsets, size_t word, Texels& texels) const {
    VUint words;
#pragma unroll
    for (size_t lane = 0; lane < kLanes; ++lane)
      words[lane] = simd::load<Word>(starts_[lane] + offsets[lane] + 4 * word);
    texels.words[word] = words;
  }

  const std::byte* starts_[kLanes];
};

// Where three faces meet there is no fourth texel, and the mean of the three stands in. Depth and integers, which don't
// mix, keep the copy of one of them that is there.
void fill_cube_corner(const State& state, Texels* corners, int missing, VInt lanes) {
  if (!state.format.is_color() || state.format.is_integer()) return;
  VFloat others[3][4];
  for (int i = 0; i < 3; ++i) format::decode_texels(state.format, corners[missing ^ (i + 1)].words, others[i]);
  VFloat mean[4];
  for (int c = 0; c < 4; ++c)
    mean[c] = others[0][c] + ((others[1][c] - others[0][c]) + (others[2][c] - others[0][c])) / 3.0F;
  Texels made;
  format::encode_texels(state.format, mean, made.words);
  for (int i = 0; i < state.format.words(); ++i) {
    corners[missing].words[i] = select(lanes, made.words[i], corners[missing].words[i]);
  }
}

void read_seamless_footprint(const State& state, const Footprint& footprint, Texels* corners) {
  const VInt size = level_size(state, 0, footprint.level);
  VInt beyond_both[4];
  for (int corner = 0; corner < 4; ++corner) {
    const VInt x = simd::clamp(footprint.x + (corner & 1), VInt(-1), size);
    const VInt y = simd::clamp(footprint.y + (corner >> 1), VInt(-1), size);
    beyond_both[corner] = ~is_below(x, size) & ~is_below(y, size);
    VInt face = footprint.plane;
    VInt face_x = simd::clamp(x, VInt(0), size - 1);
    VInt face_y = simd::clamp(y, VInt(0), size - 1);
    for (uint32_t left = simd::lane_bits(is_below(x, size) ^ is_below(y, size)); left != 0; left &= left - 1) {
      const int lane = __builtin_ctz(left);
      const CubeTexel texel = cross_cube_edge({face[lane], x[lane], y[lane]}, size[lane]);
      const VInt here = simd::kLaneIndex == lane;
      face = select(here, VInt(texel.face), face);
      face_x = select(here, VInt(texel.x), face_x);
      face_y = select(here, VInt(texel.y), face_y);
    }
    read_texels(state, footprint.level, face, face_x, face_y, corners[corner]);
  }
  for (int corner = 0; corner < 4; ++corner) {
    if (simd::any(beyond_both[corner])) fill_cube_corner(state, corners, corner, beyond_both[corner]);
  }
}

}  // namespace

void read_texels(const State& state, VInt level, VInt plane, VInt x, VInt y, Texels& texels) {
  const int bytes = state.format.bytes;
  Planes(state, level, plane).read(bytes, y * by_level(state.row_pitch, level) + x * bytes, texels);
}

void read_footprint(const State& state, const Footprint& footprint, Texels* corners) {
  if (state.seamless) return read_seamless_footprint(state, footprint, corners);
  const int bytes = state.format.bytes;
  const Planes planes(state, footprint.level, footprint.plane);
  const VInt width = level_size(state, 0, footprint.level);
  const VInt height = level_size(state, 1, footprint.level);
  const VInt row_pitch = by_level(state.row_pitch, footprint.level);
  const Wrapped x[2] = {wrap_index(state.wrap[0], footprint.x, width),
                        wrap_index(state.wrap[0], footprint.x + 1, width)};
  const Wrapped y[2] = {wrap_index(state.wrap[1], footprint.y, height),
                        wrap_index(state.wrap[1], footprint.y + 1, height)};
  for (int corner = 0; corner < 4; ++corner) {
    const Wrapped& column = x[corner & 1];
    const Wrapped& row = y[corner >> 1];
    Texels& texels = corners[corner];
    planes.read(bytes, row.index * row_pitch + column.index * bytes, texels);
    const VInt is_border = column.is_border | row.is_border | footprint.is_border;
    if (!simd::any(is_border)) continue;
    for (int i = 0; i < state.format.words(); ++i) {
      texels.words[i] = select(is_border, VUint(state.border[i]), texels.words[i]);
    }
  }
}

void decode_slots(const State& state, const Texels& texels, VInt bound, uint32_t slots, Row* values) {
  if (state.encoding == Encoding::kOther) {
    VFloat rgba[4];
    format::decode_texels(state.format, texels.words, rgba);
    for (int slot = 0; slot < 4; ++slot) simd::store(&values[slot], rgba[slot]);
    return;
  }
  for (; slots != 0; slots &= slots - 1) {
    const int slot = __builtin_ctz(slots);
    simd::store(&values[slot], decode_slot(state, texels.words, slot, bound));
  }
}

void move_results(const State& state, uint32_t moved, Row* result) {
  VInt values[4];
#pragma unroll
  for (int i = 0; i < 4; ++i) {
    const uint8_t slot = state.swizzle[i];
    values[i] = slot < 4 ? ints_of(result[slot]) : VInt(slot == kSlotOne ? static_cast<int32_t>(state.one) : 0);
  }
#pragma unroll
  for (int i = 0; i < 4; ++i) {
    if ((moved >> i & 1) != 0) simd::store(&result[i], values[i]);
  }
}

}  // namespace penumbra::sample::PENUMBRA_ISA
