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

template <class Word, class Address>
PENUMBRA_INLINE VUint read_each(Address address, size_t word = 0) {
  VUint words;
#pragma unroll
  for (size_t lane = 0; lane < kLanes; ++lane) words[lane] = simd::load<Word>(address(lane) + 4 * word);
  return words;
}

template <class Address>
PENUMBRA_INLINE void read_at(int bytes, Address address, Texels& texels) {
  if (bytes == 1) {
    texels.words[0] = read_each<uint8_t>(address);
  } else if (bytes == 2) {
    texels.words[0] = read_each<uint16_t>(address);
  } else if (bytes <= 8) {
    texels.words[0] = read_each<uint32_t>(address);
    if (bytes == 8) texels.words[1] = read_each<uint32_t>(address, 1);
  } else {
    VFloat words[4];
    simd::load_transposed(address, words);
    for (int i = 0; i < 4; ++i) texels.words[i] = bit_cast<VUint>(words[i]);
  }
}

// Whether an address is a start that a quad shares, plus 32 bits.
PENUMBRA_INLINE bool has_near_quads(const State& state, VInt level) {
  return state.near_addresses && state.shortcuts && simd::all(level == from_quad<0>(level));
}

[[gnu::noinline]] void read_far_texels(const State& state, VInt level, VInt plane, VInt in_plane, Texels& texels) {
  const Spilled levels(level);
  const Spilled planes(plane);
  const Spilled offsets(in_plane);
  const std::byte* addresses[kLanes];
#pragma clang loop vectorize(disable) unroll(disable)
  for (size_t lane = 0; lane < kLanes; ++lane)
    addresses[lane] = state.data[levels[lane]] + planes[lane] * state.plane_pitch[levels[lane]] + offsets[lane];
  read_at(state.format.bytes, [&](size_t lane) { return addresses[lane]; }, texels);
}

// One row of each footprint, for texels of up to 4 bytes. Most lanes don't wrap, and get both texels from one load.
PENUMBRA_INLINE void read_wrapped_row(const State& state, VInt level, VInt row_offsets, const Wrapped* x, Texels* two) {
  const int bytes = state.format.bytes;
  const Spilled levels(level);
  const RowPairs pairs = read_row_pairs([&](size_t quad) { return state.data[levels[4 * quad]]; },
                                        Spilled(row_offsets + x[0].index * bytes));
  const VUint first = pairs.word(0);
  VUint second = select(x[1].index == x[0].index, first, bytes == 4 ? pairs.word(1) : first >> (8 * bytes));
  const Spilled offsets(row_offsets + x[1].index * bytes);
  for (uint32_t left = simd::lane_bits(~is_below(x[1].index - x[0].index, VInt(2))); left != 0; left &= left - 1) {
    const int lane = __builtin_ctz(left);
    second =
        select(simd::kLaneIndex == lane, VUint(simd::load<uint32_t>(state.data[levels[lane]] + offsets[lane])), second);
  }
  two[0].words[0] = first;
  two[1].words[0] = second;
}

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
    const VInt crosses = is_below(x, size) ^ is_below(y, size);
    const VInt along_y = is_below(x, size);
    const VInt edge = 2 * face - (select(along_y, y, x) > 0);
    const VInt fields = simd::permute(simd::load<VInt>(kCubeCrossings.data()), edge) >> (along_y & 16);
    const auto landing = [&, along = select(along_y, x, y)](VInt field) {
      return (field & 1) * (size - 1) + ((field >> 1 & 3) - 1) * along;
    };
    face = select(crosses, fields & 7, face);
    face_x = select(crosses, landing(fields >> 4), face_x);
    face_y = select(crosses, landing(fields >> 8), face_y);
    read_texels(state, footprint.level, face, face_x, face_y, corners[corner]);
  }
  for (int corner = 0; corner < 4; ++corner) {
    if (simd::any(beyond_both[corner])) fill_cube_corner(state, corners, corner, beyond_both[corner]);
  }
}

}  // namespace

void read_texels(const State& state, VInt level, VInt plane, VInt x, VInt y, Texels& texels) {
  const int bytes = state.format.bytes;
  const VInt in_plane = y * by_level(state.row_pitch, level) + x * bytes;
  if (!has_near_quads(state, level)) return read_far_texels(state, level, plane, in_plane, texels);
  const VInt in_level = in_plane + plane * by_level(state.plane_pitch, level);
  if (bytes <= 4 && simd::all(level == level[0])) {
    texels.words[0] = read_words(state, state.data[level[0]], in_level);
    return;
  }
  const Spilled levels(level);
  const Spilled offsets(in_level);
  read_at(bytes, [&](size_t lane) { return state.data[levels[lane & 12]] + offsets[lane]; }, texels);
}

void read_footprint(const State& state, const Footprint& footprint, Texels* corners) {
  if (state.seamless) return read_seamless_footprint(state, footprint, corners);
  const VInt level = footprint.level;
  const VInt width = level_size(state, 0, level);
  const VInt height = level_size(state, 1, level);
  const Wrapped x[2] = {wrap_index(state.wrap[0], footprint.x, width),
                        wrap_index(state.wrap[0], footprint.x + 1, width)};
  const Wrapped y[2] = {wrap_index(state.wrap[1], footprint.y, height),
                        wrap_index(state.wrap[1], footprint.y + 1, height)};
  if (state.format.bytes <= 4 && has_near_quads(state, level)) {
    const VInt plane_offsets = footprint.plane * by_level(state.plane_pitch, level);
#pragma unroll
    for (size_t row = 0; row < 2; ++row)
      read_wrapped_row(state, level, plane_offsets + y[row].index * by_level(state.row_pitch, level), x,
                       corners + 2 * row);
  } else {
    for (int corner = 0; corner < 4; ++corner)
      read_texels(state, level, footprint.plane, x[corner & 1].index, y[corner >> 1].index, corners[corner]);
  }
  if (!simd::any(x[0].is_border | x[1].is_border | y[0].is_border | y[1].is_border | footprint.is_border)) return;
  for (int corner = 0; corner < 4; ++corner) {
    const VInt is_border = x[corner & 1].is_border | y[corner >> 1].is_border | footprint.is_border;
    for (int i = 0; i < state.format.words(); ++i)
      corners[corner].words[i] = select(is_border, VUint(state.border[i]), corners[corner].words[i]);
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
