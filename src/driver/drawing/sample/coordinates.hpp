// From texture coordinates to levels, texel indices and weights (GL 3.3 core, section 3.8.11). For *.simd.cpp files.
#pragma once

#include <cstdint>

#include "base/simd.hpp"
#include "sample/state.hpp"

namespace penumbra::sample {

// Where and how to filter, in each lane.
struct Probe {
  simd::VFloat coords[3];  // On a cube, within the face.
  simd::VInt layer;        // Or face; in range.
  simd::VInt lod;          // Biased and clamped, with kFractionBits.
  simd::VInt bound;        // Of a comparison.
  const int8_t* offset;    // Null if there is none.
  LaneBits lanes;
};

namespace PENUMBRA_ISA {

using simd::bit_cast;
using simd::select;
using simd::VFloat;
using simd::VInt;
using simd::VUint;

PENUMBRA_INLINE VFloat floats_of(const Row& row) { return simd::load<VFloat>(&row); }
PENUMBRA_INLINE VInt ints_of(const Row& row) { return simd::load<VInt>(&row); }
PENUMBRA_INLINE const State& state_of(const ir::Texture* texture) { return *static_cast<const State*>(texture); }
PENUMBRA_INLINE bool has_offset(const ir::Lookup& lookup) {
  return (lookup.offset[0] | lookup.offset[1] | lookup.offset[2]) != 0;
}

// Every lane takes that lane of its quad.
template <int kLane, class V>
PENUMBRA_INLINE V from_quad(V value) {
  return __builtin_shufflevector(value, value, kLane, kLane, kLane, kLane, kLane + 4, kLane + 4, kLane + 4, kLane + 4,
                                 kLane + 8, kLane + 8, kLane + 8, kLane + 8, kLane + 12, kLane + 12, kLane + 12,
                                 kLane + 12);
}

// Half the base-2 logarithm, taken as linear between powers of two, which errs by at most 0.043 levels.
PENUMBRA_INLINE VInt lod_of_squared(VFloat squared_length) {
  return (bit_cast<VInt>(simd::abs(squared_length)) - (127 << 23)) >> (24 - kFractionBits);
}

PENUMBRA_INLINE VInt clamp_lod(const State& state, VInt lod) {
  return simd::clamp(lod, VInt(state.min_lod), VInt(state.max_lod));
}

// For a 2D texture. Must equal what look_up_any() finds for an implicit level of detail.
PENUMBRA_INLINE VInt plain_implicit_lod(const State& state, VFloat s, VFloat t) {
  // A quad's second lane works out the step along x, and its third the step along y.
  const VFloat du = (s - from_quad<0>(s)) * static_cast<float>(state.size[0]);
  const VFloat dv = (t - from_quad<0>(t)) * static_cast<float>(state.size[1]);
  const VFloat squared = simd::fma(dv, dv, du * du);
  return clamp_lod(state, lod_of_squared(simd::max(from_quad<1>(squared), from_quad<2>(squared))) + state.lod_bias);
}

struct LevelChoice {
  VInt level;
  VInt next_weight;  // Of level + 1: below kOne, and 0 at the last level.
  VInt linear;       // A mask.
};

PENUMBRA_INLINE LevelChoice choose_levels(const State& state, VInt lod) {
  const VInt linear = select(lod > 0, VInt(state.min_linear ? -1 : 0), VInt(state.mag_linear ? -1 : 0));
  const VInt in_range = simd::clamp(lod, VInt(0), VInt(state.last_level_lod));
  if (state.mip_filter == pipeline::MipFilter::kLinear) {
    return {in_range >> kFractionBits, in_range & (kOne - 1), linear};
  }
  return {(in_range + (kOne / 2 - 1)) >> kFractionBits, VInt(0), linear};
}

PENUMBRA_INLINE VInt level_size(const State& state, int axis, VInt level) {
  return simd::max(VInt(state.size[axis]) >> level, VInt(1));
}

PENUMBRA_INLINE VInt by_level(const std::array<int32_t, kMaxLevels>& table, VInt level) {
  return simd::permute(simd::load<VInt>(table.data()), level);
}

// Brings any coordinate, NaN too, to an equal one whose fixed-point position fits 31 bits.
PENUMBRA_INLINE VFloat reduce_coordinate(const State& state, int axis, VFloat coordinate) {
  constexpr float kBelowOne = 0x1.FFFFFEp-1F;
  const Wrap wrap = state.wrap[axis];
  if (wrap == Wrap::kRepeat) return simd::min(coordinate - simd::floor(coordinate), VFloat(kBelowOne));
  if (wrap == Wrap::kMirroredRepeat) {
    return simd::min(coordinate - 2.0F * simd::floor(0.5F * coordinate), VFloat(2.0F * kBelowOne));
  }
  const float limit = state.is_rectangle() ? 32768.0F : 130.0F;  // Beyond the reach of any offset.
  return simd::clamp(coordinate, VFloat(-limit), VFloat(limit));
}

// In texels from the centre of the first one: whole in lanes that take the nearest.
PENUMBRA_INLINE VFloat texel_position(const State& state, int axis, VFloat reduced, VInt size, VInt linear,
                                      int offset) {
  const VFloat texels = simd::to_float(size);
  const VFloat scale = state.is_rectangle() ? VFloat(1.0F) : texels;
  VFloat position = select(linear, simd::fma(reduced, scale, VFloat(-0.5F)), simd::floor(reduced * scale));
  if (offset != 0) position += static_cast<float>(offset);
  if (state.wrap[axis] == Wrap::kClampToEdge) return simd::clamp(position, VFloat(0.0F), texels - 1.0F);
  if (state.wrap[axis] != Wrap::kClamp) return position;
  const VFloat reach = select(linear, VFloat(0.5F), VFloat(0.0F));
  return simd::clamp(position, -reach, texels - 1.0F + reach);
}

// The texel at or before a position, and the weight of the one after it.
template <class Weight>
struct Split {
  VInt index;
  Weight weight;
};

PENUMBRA_INLINE Split<VInt> split_fixed(VFloat position) {
  const VInt fixed = simd::round_to_int(position * float{kOne});
  return {fixed >> kFractionBits, fixed & (kOne - 1)};
}

PENUMBRA_INLINE Split<VFloat> split_float(VFloat position) {
  const VFloat whole = simd::floor(position);
  return {simd::truncate_to_int(whole), position - whole};
}

PENUMBRA_INLINE VInt is_below(VInt index, VInt end) { return bit_cast<VUint>(index) < bit_cast<VUint>(end); }

// `index` is within 2^17 of zero, so that the quotient is exact enough.
PENUMBRA_INLINE VInt modulo(VInt index, VInt period) {
  const VInt once = index + (period & (index < 0)) - (period & (index >= period));
  if (simd::all(is_below(once, period))) return once;
  return index - period * simd::truncate_to_int(simd::floor((simd::to_float(index) + 0.5F) / simd::to_float(period)));
}

struct Wrapped {
  VInt index;      // Always within the level.
  VInt is_border;  // A mask.
};

PENUMBRA_INLINE Wrapped wrap_index(Wrap wrap, VInt index, VInt size) {
  switch (wrap) {
    case Wrap::kRepeat:
      return {modulo(index, size), VInt(0)};
    case Wrap::kMirroredRepeat: {
      const VInt folded = modulo(index, 2 * size);
      return {simd::min(folded, 2 * size - 1 - folded), VInt(0)};
    }
    case Wrap::kMirrorClampToEdge:
      return {simd::min(index ^ (index >> 31), size - 1), VInt(0)};
    case Wrap::kClampToEdge:
      return {simd::clamp(index, VInt(0), size - 1), VInt(0)};
    default:
      return {simd::clamp(index, VInt(0), size - 1), ~is_below(index, size)};
  }
}

}  // namespace PENUMBRA_ISA
}  // namespace penumbra::sample
