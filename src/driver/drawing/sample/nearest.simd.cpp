// Look-ups that take one texel.
#include <cstdint>

#include "base/simd.hpp"
#include "sample/coordinates.hpp"
#include "sample/fetch.hpp"
#include "sample/routines.hpp"

namespace penumbra::sample::PENUMBRA_ISA {
namespace {

PENUMBRA_INLINE Wrapped nearest_index(const State& state, int axis, VFloat coordinate, VInt size, int offset) {
  const VFloat position =
      texel_position(state, axis, reduce_coordinate(state, axis, coordinate), size, VInt(0), offset);
  const VInt index = simd::truncate_to_int(position);
  const Wrap wrap = state.wrap[axis];
  if (wrap == Wrap::kClampToEdge || (wrap == Wrap::kRepeat && offset == 0)) return {index, VInt(0)};
  return wrap_index(wrap, index, size);
}

void nearest_at_probe(const State& state, const Probe& probe, uint32_t slots, Row* result) {
  const VInt level = choose_levels(state, probe.lod).level;
  VInt index[3] = {VInt(0), VInt(0), probe.layer};
  VInt is_border = 0;
  for (int axis = 0; axis < state.dimensions; ++axis) {
    const Wrapped wrapped = nearest_index(state, axis, probe.coords[axis], level_size(state, axis, level),
                                          probe.offset != nullptr ? probe.offset[axis] : 0);
    index[axis] = wrapped.index;
    is_border |= wrapped.is_border;
  }
  Texels texels;
  read_texels(state, level, index[2], index[0], index[1], texels);
  for (int i = 0; i < state.format.words(); ++i) {
    texels.words[i] = select(is_border, VUint(state.border[i]), texels.words[i]);
  }
  decode_slots(state, texels, probe.bound, slots, result);
}

// One level of a 2D texture, whose texels fit a word.
void look_up_nearest(const ir::Texture* texture, ir::Lookup* lookups, uint32_t count, uint32_t /*lanes*/) {
  const State& state = state_of(texture);
  const uint32_t slots = wanted_slots(state, *lookups);
  for (ir::Lookup* lookup = lookups; lookup != lookups + count; ++lookup) {
    const Wrapped x = nearest_index(state, 0, floats_of(lookup->coords[0]), VInt(state.size[0]), lookup->offset[0]);
    const Wrapped y = nearest_index(state, 1, floats_of(lookup->coords[1]), VInt(state.size[1]), lookup->offset[1]);
    const VUint word = read_words(state, state.data[0], y.index * state.row_pitch[0] + x.index * state.format.bytes);
    const VUint texel = select(x.is_border | y.is_border, VUint(state.border[0]), word);
    const VInt bound =
        state.encoding == Encoding::kComparison ? comparison_bound(state, floats_of(lookup->reference)) : VInt(0);
    if (slots == 1 && state.encoding != Encoding::kOther) {
      simd::store(&lookup->result[0], decode_slot(state, &texel, 0, bound));
    } else {
      Texels texels;
      texels.words[0] = texel;
      decode_slots(state, texels, bound, slots, lookup->result);
    }
    apply_swizzle(state, *lookup);
  }
}

}  // namespace

FilterRoutines nearest_routines(const State& state) {
  return {nearest_at_probe, !state.uses_lod && state.format.bytes <= 4 ? look_up_nearest : nullptr};
}

}  // namespace penumbra::sample::PENUMBRA_ISA
