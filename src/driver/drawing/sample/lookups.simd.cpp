// Every kind of look-up on every shape of texture, and the choice of quicker routines where there are any.
#include <algorithm>
#include <cstdint>

#include "base/simd.hpp"
#include "base/stats.hpp"
#include "sample/coordinates.hpp"
#include "sample/fetch.hpp"
#include "sample/routines.hpp"

namespace penumbra::sample::PENUMBRA_ISA {
namespace {

using ir::Lookup;
using ir::LookupKind;
using pipeline::TextureShape;

constinit Counter plain_samplers{"sample: samplers with a plain 2D routine"};

struct Vector3 {
  VFloat at[3];
};

// GL 3.3 core, table 3.19.
class CubeFaces {
 public:
  PENUMBRA_INLINE explicit CubeFaces(const Vector3& direction) {
    const VFloat x = simd::abs(direction.at[0]);
    const VFloat y = simd::abs(direction.at[1]);
    along_z_ = simd::abs(direction.at[2]) >= simd::max(x, y);
    along_y_ = ~along_z_ & (y >= x);
    negative_ = major_of(direction) < 0.0F;
    const Vector3 on_face = turn(direction);
    half_inverse_ = 0.5F / on_face.at[2];
    s_ = on_face.at[0] * half_inverse_;
    t_ = on_face.at[1] * half_inverse_;
  }

  [[nodiscard]] PENUMBRA_INLINE VInt face() const { return (along_z_ & 4) | (along_y_ & 2) | (negative_ & 1); }
  [[nodiscard]] PENUMBRA_INLINE Vector3 coords() const { return {{s_ + 0.5F, t_ + 0.5F, VFloat(0.0F)}}; }

  // The step on the face for a step of the direction, by the quotient rule.
  [[nodiscard]] PENUMBRA_INLINE Vector3 step_on_face(const Vector3& step) const {
    const Vector3 turned = turn(step);
    return {{(turned.at[0] - 2.0F * s_ * turned.at[2]) * half_inverse_,
             (turned.at[1] - 2.0F * t_ * turned.at[2]) * half_inverse_, VFloat(0.0F)}};
  }

 private:
  [[nodiscard]] PENUMBRA_INLINE VFloat major_of(const Vector3& v) const {
    return select(along_z_, v.at[2], select(along_y_, v.at[1], v.at[0]));
  }

  // To (sc, tc, |ma|).
  [[nodiscard]] PENUMBRA_INLINE Vector3 turn(const Vector3& v) const {
    const auto signed_by_face = [&](VFloat value) { return select(negative_, -value, value); };
    return {{select(along_y_, v.at[0], signed_by_face(select(along_z_, v.at[0], -v.at[2]))),
             select(along_y_, signed_by_face(v.at[2]), -v.at[1]), signed_by_face(major_of(v))}};
  }

  VInt along_y_;
  VInt along_z_;
  VInt negative_;
  VFloat half_inverse_;
  VFloat s_;
  VFloat t_;
};

PENUMBRA_INLINE Vector3 load_vector(const State& state, const Row* rows) {
  const int count = state.is_cube() ? 3 : state.dimensions;
  return {{floats_of(rows[0]), count > 1 ? floats_of(rows[1]) : VFloat(0.0F),
           count > 2 ? floats_of(rows[2]) : VFloat(0.0F)}};
}

// Fills all of a probe but its level of detail.
PENUMBRA_INLINE void place_probe(const State& state, const Lookup& lookup, LaneBits lanes, Probe& probe) {
  Vector3 coords = load_vector(state, lookup.coords);
  probe.layer = 0;
  if (state.is_cube()) {
    const CubeFaces faces(coords);
    coords = faces.coords();
    probe.layer = faces.face();
  } else if (state.is_array) {
    const VFloat layer = floats_of(lookup.coords[state.dimensions]) + 0.5F;
    probe.layer = simd::truncate_to_int(simd::clamp(layer, VFloat(0.0F), VFloat(static_cast<float>(state.layers - 1))));
  }
  for (int axis = 0; axis < 3; ++axis) probe.coords[axis] = coords.at[axis];
  probe.lod = 0;
  probe.bound =
      state.encoding == Encoding::kComparison ? comparison_bound(state, floats_of(lookup.reference)) : VInt(0);
  probe.offset = has_offset(lookup) ? lookup.offset : nullptr;
  probe.lanes = lanes;
}

// How the coordinates change from one pixel to the next, along x and along y.
struct Steps {
  Vector3 along[2];
  VFloat squared_texels[2];
};

PENUMBRA_INLINE Steps find_steps(const State& state, LookupKind kind, const Lookup& lookup) {
  Steps steps;
  Vector3 origin = load_vector(state, lookup.coords);
  if (kind == LookupKind::kGradients) {
    steps.along[0] = load_vector(state, lookup.ddx);
    steps.along[1] = load_vector(state, lookup.ddy);
  } else {
    for (int axis = 0; axis < 3; ++axis) {
      const VFloat coordinate = origin.at[axis];
      origin.at[axis] = from_quad<0>(coordinate);
      steps.along[0].at[axis] = from_quad<1>(coordinate) - origin.at[axis];
      steps.along[1].at[axis] = from_quad<2>(coordinate) - origin.at[axis];
    }
  }
  if (state.is_cube()) {
    const CubeFaces faces(origin);
    for (Vector3& step : steps.along) step = faces.step_on_face(step);
  }
  for (int i = 0; i < 2; ++i) {
    const auto texels = [&](int axis) {
      return steps.along[i].at[axis] * (state.is_rectangle() ? 1.0F : static_cast<float>(state.size[axis]));
    };
    steps.squared_texels[i] = simd::fma(texels(1), texels(1), texels(0) * texels(0));
    if (state.dimensions == 3) steps.squared_texels[i] = simd::fma(texels(2), texels(2), steps.squared_texels[i]);
  }
  return steps;
}

PENUMBRA_INLINE VInt shader_lod(const Lookup& lookup) {
  return simd::round_to_int(simd::clamp(floats_of(lookup.lod), VFloat(-64.0F), VFloat(64.0F)) * float{kOne});
}

PENUMBRA_INLINE VInt total_bias(const State& state, LookupKind kind, const Lookup& lookup) {
  if (kind != LookupKind::kBiasedLod) return state.lod_bias;
  return simd::clamp(shader_lod(lookup) + state.lod_bias, VInt(-kMaxLodBias), VInt(kMaxLodBias));
}

// As EXT_texture_filter_anisotropic suggests: the mean of several probes along the footprint's longer axis, at the
// level that suits their spacing. There are no more probes than texels of the base level.
void filter_anisotropic(const State& state, const Steps& steps, VInt bias, Probe& probe, uint32_t slots, Row* result) {
  const VInt x_is_longer = steps.squared_texels[0] > steps.squared_texels[1];
  const VFloat longer = simd::max(steps.squared_texels[0], steps.squared_texels[1]);
  const VFloat shorter = simd::max(simd::min(steps.squared_texels[0], steps.squared_texels[1]), VFloat(1.0F));
  // The margin keeps rounding from doubling the work on footprints that are round.
  const VFloat probes = simd::clamp(-simd::floor(1.0F / 64.0F - simd::sqrt(longer / shorter)), VFloat(1.0F),
                                    VFloat(static_cast<float>(state.max_anisotropy)));
  probe.lod = clamp_lod(state, lod_of_squared(longer / (probes * probes)) + bias);
  const LaneBits lanes = probe.lanes;
  VFloat centre[2];
  VFloat spacing[2];
  for (int axis = 0; axis < 2; ++axis) {
    centre[axis] = probe.coords[axis];
    spacing[axis] = select(x_is_longer, steps.along[0].at[axis], steps.along[1].at[axis]) / probes;
  }
  for (int taken = 0; probe.lanes != 0; ++taken) {
    const auto count = static_cast<float>(taken + 1);
    for (int axis = 0; axis < 2; ++axis) {
      const VFloat along = simd::fma(count - 0.5F * (probes + 1.0F), spacing[axis], centre[axis]);
      probe.coords[axis] = select(probes > 1.0F, along, centre[axis]);
    }
    Row values[4];
    state.filter(state, probe, slots, taken == 0 ? result : values);
    // A running mean, which stays exact where the texels are all alike.
    for (uint32_t left = taken == 0 ? 0 : slots; left != 0; left &= left - 1) {
      const int slot = __builtin_ctz(left);
      const VFloat mean = floats_of(result[slot]);
      simd::store(&result[slot],
                  select(probes >= count, simd::fma(floats_of(values[slot]) - mean, VFloat(1.0F / count), mean), mean));
    }
    probe.lanes = lanes & simd::lane_bits(probes > count);
  }
}

void look_up_gather(const State& state, Lookup& lookup, LaneBits lanes) {
  const uint8_t slot = state.encoding == Encoding::kComparison ? 0 : state.swizzle[lookup.component & 3];
  if (slot >= 4) {
    for (Row& row : lookup.result) simd::store(&row, VUint(slot == kSlotOne ? state.one : 0));
    return;
  }
  Probe probe;
  place_probe(state, lookup, lanes, probe);
  // Clamping the position, as filters may, would move the second texel inwards; so only indices are clamped.
  const auto first_index = [&](int axis) {
    const VFloat scale = state.is_rectangle() ? 1.0F : static_cast<float>(state.size[axis]);
    const VFloat position = simd::fma(reduce_coordinate(state, axis, probe.coords[axis]), scale, VFloat(-0.5F));
    const VInt index = split_float(position).index + lookup.offset[axis];
    return state.wrap[axis] == Wrap::kClamp ? simd::clamp(index, VInt(-1), VInt(state.size[axis] - 1)) : index;
  };
  Texels corners[4];
  read_footprint(state, {VInt(0), probe.layer, VInt(0), first_index(0), first_index(1)}, corners);
  constexpr int kCornerOfResult[4] = {2, 3, 1, 0};
  for (int i = 0; i < 4; ++i) {
    Row values[4];
    decode_slots(state, corners[kCornerOfResult[i]], probe.bound, 1U << slot, values);
    lookup.result[i] = values[slot];
  }
}

bool has_levels(TextureShape shape) {
  return shape != TextureShape::kRectangle && shape != TextureShape::kBuffer && shape != TextureShape::k2DMultisample &&
         shape != TextureShape::k2DMultisampleArray;
}

// A texel that doesn't exist reads as zeros, as ARB_robust_buffer_access_behavior has it.
void look_up_fetch(const State& state, Lookup& lookup, LaneBits lanes) {
  VInt exists = simd::lane_mask(lanes);
  const auto checked = [&](VInt index, VInt end) {
    exists &= is_below(index, end);
    return index;
  };
  VInt level = has_levels(state.shape) ? checked(ints_of(lookup.lod), VInt(state.level_count)) : VInt(0);
  level &= exists;
  const auto coordinate = [&](int axis) {
    if (axis >= state.dimensions) return VInt(0);
    const auto index =
        bit_cast<VInt>(simd::load<VUint>(&lookup.coords[axis]) + static_cast<uint32_t>(lookup.offset[axis]));
    return checked(index, level_size(state, axis, level));
  };
  const VInt x = coordinate(0);
  const VInt y = coordinate(1);
  VInt plane = state.is_array ? checked(ints_of(lookup.coords[state.dimensions]), VInt(state.layers)) : coordinate(2);
  if (state.samples > 1) {
    const VInt sample = checked(ints_of(lookup.lod), VInt(state.samples));
    plane = (plane & exists) * state.samples + (sample & exists);
  }
  Texels texels;
  if (state.near_addresses && state.format.bytes <= 4 && !simd::any(level != 0)) {
    texels.words[0] = read_words(state, state.data[0],
                                 (plane & exists) * state.plane_pitch[0] + (y & exists) * state.row_pitch[0] +
                                     (x & exists) * state.format.bytes);
  } else {
    read_texels(state, level, plane & exists, x & exists, y & exists, texels);
  }
  for (int i = 0; i < state.format.words(); ++i) texels.words[i] &= bit_cast<VUint>(exists);
  decode_slots(state, texels, VInt(0), wanted_slots(state, lookup), lookup.result);
  apply_swizzle(state, lookup);
}

void look_up_size(const State& state, Lookup& lookup, LaneBits /*lanes*/) {
  const VInt level = has_levels(state.shape) ? simd::clamp(ints_of(lookup.lod), VInt(0), VInt(31)) : VInt(0);
  for (int axis = 0; axis < 3; ++axis) simd::store(&lookup.result[axis], level_size(state, axis, level));
  if (state.is_array) simd::store(&lookup.result[state.dimensions], VInt(state.layers));
}

template <LookupKind kKind>
void look_up_filtered(const State& state, Lookup& lookup, LaneBits lanes) {
  look_up_any(state, kKind, lookup, lanes);
}

template <void (*kLookUp)(const State&, Lookup&, LaneBits)>
void look_up_each(const ir::Texture* texture, Lookup* lookups, uint32_t count, uint32_t lanes) {
  for (uint32_t i = 0; i < count; ++i) kLookUp(state_of(texture), lookups[i], static_cast<LaneBits>(lanes));
}

// An incomplete texture has no size, and reads as (0, 0, 0, 1).
template <LookupKind kKind>
void look_up_missing(const State& state, Lookup& lookup, LaneBits /*lanes*/) {
  for (int i = 0; i < 4; ++i) {
    const bool is_alpha = kKind == LookupKind::kGather ? lookup.component == 3 : i == 3 && kKind != LookupKind::kSize;
    simd::store(&lookup.result[i], VUint(is_alpha ? state.one : 0));
  }
}

ir::LookupRoutine& routine(State& state, LookupKind kind) { return state.routines[static_cast<int>(kind)]; }

}  // namespace

void look_up_any(const State& state, LookupKind kind, Lookup& lookup, LaneBits lanes) {
  Probe probe;
  place_probe(state, lookup, lanes, probe);
  const uint32_t slots = wanted_slots(state, lookup);
  if (state.uses_lod && kind == LookupKind::kExplicitLod) {
    probe.lod = clamp_lod(state, shader_lod(lookup) + state.lod_bias);
  } else if (state.uses_lod) {
    const Steps steps = find_steps(state, kind, lookup);
    const VInt bias = total_bias(state, kind, lookup);
    if (state.max_anisotropy > 1) {
      filter_anisotropic(state, steps, bias, probe, slots, lookup.result);
      return apply_swizzle(state, lookup);
    }
    probe.lod = clamp_lod(state, lod_of_squared(simd::max(steps.squared_texels[0], steps.squared_texels[1])) + bias);
  }
  state.filter(state, probe, slots, lookup.result);
  apply_swizzle(state, lookup);
}

void choose_routines(State& state) {
  if (state.level_count == 0) {
    std::fill_n(state.routines, ir::kLookupKinds, look_up_each<look_up_missing<LookupKind::kFetch>>);
    routine(state, LookupKind::kGather) = look_up_each<look_up_missing<LookupKind::kGather>>;
    routine(state, LookupKind::kSize) = look_up_each<look_up_missing<LookupKind::kSize>>;
    return;
  }
  routine(state, LookupKind::kImplicitLod) = look_up_each<look_up_filtered<LookupKind::kImplicitLod>>;
  routine(state, LookupKind::kBiasedLod) = look_up_each<look_up_filtered<LookupKind::kBiasedLod>>;
  routine(state, LookupKind::kExplicitLod) = look_up_each<look_up_filtered<LookupKind::kExplicitLod>>;
  routine(state, LookupKind::kGradients) = look_up_each<look_up_filtered<LookupKind::kGradients>>;
  routine(state, LookupKind::kFetch) = look_up_each<look_up_fetch>;
  routine(state, LookupKind::kGather) = look_up_each<look_up_gather>;
  routine(state, LookupKind::kSize) = look_up_each<look_up_size>;

  state.gathers = state.shortcuts && gathers_are_fast();
  const FilterRoutines filters = state.mixes_texels() ? linear_routines(state) : nearest_routines(state);
  state.filter = filters.at_probe;
  if (!state.shortcuts || filters.plain == nullptr || state.shape != TextureShape::k2D || state.max_anisotropy > 1)
    return;
  plain_samplers.add();
  const LookupKind last = state.uses_lod ? LookupKind::kImplicitLod : LookupKind::kGradients;
  std::fill(&routine(state, LookupKind::kImplicitLod), &routine(state, last) + 1, filters.plain);
}

}  // namespace penumbra::sample::PENUMBRA_ISA
