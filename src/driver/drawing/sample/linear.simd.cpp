// Look-ups that mix texels: bilinear and trilinear, in one plane or through a volume.
#include <cstddef>
#include <cstdint>
#include <type_traits>

#include "base/simd.hpp"
#include "sample/coordinates.hpp"
#include "sample/fetch.hpp"
#include "sample/filters.hpp"
#include "sample/routines.hpp"

namespace penumbra::sample::PENUMBRA_ISA {
namespace {

// What all the planes of a look-up share.
struct Spot {
  VFloat reduced[3];
  VInt linear;
  int offset[3];
  LaneBits lanes;
};

template <class Filter>
PENUMBRA_INLINE auto split_axis(const State& state, const Spot& spot, int axis, VInt size) {
  return Filter::split(texel_position(state, axis, spot.reduced[axis], size, spot.linear, spot.offset[axis]));
}

// The site in a level's first plane.
template <class Filter>
PENUMBRA_INLINE auto find_site(const State& state, const Spot& spot, VInt level, VInt share) {
  using Weight = typename Filter::Weight;
  const VInt width = level_size(state, 0, level);
  const VInt height = level_size(state, 1, level);
  const Split<Weight> x = split_axis<Filter>(state, spot, 0, width);
  const Split<Weight> y = split_axis<Filter>(state, spot, 1, height);
  // A second column of no weight may lie past the row's end, where there is slack. A second row may not, unless the
  // level has one row, which then serves as both.
  const VInt last_column = width - 1;
  const VInt last_row = height - 1;
  LaneBits inside = simd::lane_bits(is_below(x.index, last_column) & is_below(y.index, last_row));
  if ((spot.lanes & ~inside) != 0) [[unlikely]] {
    inside = simd::lane_bits((is_below(x.index, last_column) | ((x.index == last_column) & (x.weight == 0))) &
                             (is_below(y.index, last_row) | (((y.index | last_row) == 0) & (y.weight == 0))));
  }
  const VInt byte_offsets = y.index * by_level(state.row_pitch, level) + x.index * state.format.bytes;
  return Site<Weight>{{level, VInt(0), VInt(0), x.index, y.index},
                      x.weight,
                      y.weight,
                      share,
                      select(simd::lane_mask(spot.lanes), byte_offsets, VInt(0)),
                      (spot.lanes & ~inside) == 0};
}

// Writes finish(value(slot)) for each slot that is wanted.
template <class Filter, class Value>
PENUMBRA_INLINE void write_slots(const State& state, uint32_t slots, Row* result, Value value) {
#pragma unroll
  for (int slot = 0; slot < (std::is_same_v<Filter, ScalarFilter> ? 1 : 4); ++slot) {
    if ((slots >> slot & 1) != 0) simd::store(&result[slot], Filter::finish(state, slot, value(slot)));
  }
}

PENUMBRA_INLINE bool needs_next_level(const LevelChoice& choice, LaneBits lanes) {
  return (simd::lane_bits(choice.next_weight != 0) & lanes) != 0;
}

PENUMBRA_INLINE VInt next_level(const State& state, const LevelChoice& choice) {
  return simd::min(choice.level + 1, VInt(state.level_count - 1));
}

PENUMBRA_INLINE VInt next_level_share(const LevelChoice& choice) { return choice.next_weight * (kWholeShare / kOne); }

// One level of any shape: a plane, or two slices of a volume.
template <class Filter>
class LevelFilter {
 public:
  PENUMBRA_INLINE void load(const State& state, const Probe& probe, const Spot& spot, VInt level, VInt share,
                            uint32_t slots) {
    auto site = find_site<Filter>(state, spot, level, share);
    // Only live lanes have offsets, so they alone must be in the level of their quad's first lane.
    site.adjacent = site.adjacent && state.shortcuts && state.near_addresses &&
                    (simd::lane_bits(level != from_quad<0>(level)) & spot.lanes) == 0;
    Wrapped planes[2] = {{probe.layer, VInt(0)}};
    VInt shares[2] = {share};
    is_volume_ = state.dimensions == 3;
    if (is_volume_) {
      const VInt depth = level_size(state, 2, level);
      const auto z = split_axis<Filter>(state, spot, 2, depth);
      planes[0] = wrap_index(state.wrap[2], z.index, depth);
      planes[1] = wrap_index(state.wrap[2], z.index + 1, depth);
      shares[1] = part_of_share(share, Filter::fixed_weight(z.weight));
      shares[0] = share - shares[1];
      slice_weight_ = z.weight;
      site.adjacent = site.adjacent && (simd::lane_bits(planes[0].is_border | planes[1].is_border) & spot.lanes) == 0;
    }
    const VInt offsets_in_plane = site.byte_offsets;
    const VInt plane_pitch = select(simd::lane_mask(spot.lanes), by_level(state.plane_pitch, level), VInt(0));
#pragma nounroll
    for (int i = 0; i < (is_volume_ ? 2 : 1); ++i) {
      site.footprint.plane = planes[i].index;
      site.footprint.is_border = planes[i].is_border;
      site.share = shares[i];
      if (site.adjacent) site.byte_offsets = offsets_in_plane + planes[i].index * plane_pitch;
      planes_[i].load(state, site, probe.bound, slots);
    }
  }

  [[nodiscard]] PENUMBRA_INLINE auto value(const State& state, int slot) const {
    const auto first = planes_[0].value(state, slot);
    return is_volume_ ? Filter::mix(first, planes_[1].value(state, slot), slice_weight_) : first;
  }

 private:
  Filter planes_[2];
  typename Filter::Weight slice_weight_;
  bool is_volume_;
};

template <class Filter>
void filter_at_probe(const State& state, const Probe& probe, uint32_t slots, Row* result) {
  const LevelChoice choice = choose_levels(state, probe.lod);
  Spot spot;
  spot.linear = choice.linear;
  spot.lanes = probe.lanes;
#pragma unroll
  for (int axis = 0; axis < 3; ++axis) {
    spot.reduced[axis] = reduce_coordinate(state, axis, probe.coords[axis]);
    spot.offset[axis] = probe.offset != nullptr && axis < state.dimensions ? probe.offset[axis] : 0;
  }
  const int level_count = needs_next_level(choice, probe.lanes) ? 2 : 1;
  typename Filter::Value values[4];
#pragma nounroll
  for (int i = 0; i < level_count; ++i) {
    LevelFilter<Filter> level;
    level.load(state, probe, spot, i == 0 ? choice.level : next_level(state, choice),
               i == 0 ? kWholeShare - next_level_share(choice) : next_level_share(choice), slots);
#pragma unroll
    for (int slot = 0; slot < (std::is_same_v<Filter, ScalarFilter> ? 1 : 4); ++slot) {
      if ((slots >> slot & 1) == 0) continue;
      const auto value = level.value(state, slot);
      values[slot] = i == 0 ? value : Filter::mix(values[slot], value, Filter::from_fixed_weight(choice.next_weight));
    }
  }
  write_slots<Filter>(state, slots, result, [&](int slot) { return values[slot]; });
}

// Both filters are linear, and the texture is 2D with no layers.
template <class Filter, bool kUsesLod>
PENUMBRA_INLINE void filter_plain(const State& state, ir::Lookup& lookup, LaneBits lanes) {
  __builtin_assume(state.shape == pipeline::TextureShape::k2D);
  const VFloat s = floats_of(lookup.coords[0]);
  const VFloat t = floats_of(lookup.coords[1]);
  const LevelChoice choice = kUsesLod ? choose_levels(state, plain_implicit_lod(state, s, t)) : LevelChoice{};
  const Spot spot = {{reduce_coordinate(state, 0, s), reduce_coordinate(state, 1, t)}, VInt(-1), {}, lanes};
  const VInt bound = std::is_same_v<Filter, ScalarFilter> && state.encoding == Encoding::kComparison
                         ? comparison_bound(state, floats_of(lookup.reference))
                         : VInt(0);
  const uint32_t slots = wanted_slots(state, lookup);
  const auto site = find_site<Filter>(state, spot, choice.level, kWholeShare - next_level_share(choice));
  Filter first;
  if (kUsesLod && needs_next_level(choice, lanes)) {
    const auto next_site = find_site<Filter>(state, spot, next_level(state, choice), next_level_share(choice));
    Filter second;
    first.load(state, site, bound, slots);
    second.load(state, next_site, bound, slots);
    write_slots<Filter>(state, slots, lookup.result, [&](int slot) {
      return Filter::mix(first.value(state, slot), second.value(state, slot),
                         Filter::from_fixed_weight(choice.next_weight));
    });
  } else {
    first.load(state, site, bound, slots);
    write_slots<Filter>(state, slots, lookup.result, [&](int slot) { return first.value(state, slot); });
  }
  apply_swizzle(state, lookup);
}

template <class Filter, bool kUsesLod>
[[gnu::flatten]] void look_up_plain(const ir::Texture* texture, ir::Lookup* lookups, uint32_t count, uint32_t lanes) {
  const State& state = state_of(texture);
  for (ir::Lookup* lookup = lookups; lookup != lookups + count; ++lookup) {
    if (has_offset(*lookup)) [[unlikely]] {
      look_up_any(state, ir::LookupKind::kImplicitLod, *lookup, static_cast<LaneBits>(lanes));
    } else {
      filter_plain<Filter, kUsesLod>(state, *lookup, static_cast<LaneBits>(lanes));
    }
  }
}

template <class Filter>
FilterRoutines routines_for(const State& state) {
  if (!state.min_linear || !state.mag_linear) return {filter_at_probe<Filter>, nullptr};
  return {filter_at_probe<Filter>, state.uses_lod ? look_up_plain<Filter, true> : look_up_plain<Filter, false>};
}

void read_adjacent(const State& state, const Site<VFloat>& site, Texels* corners) {
  const size_t bytes = state.format.bytes;
  if (bytes <= 4) {
    const PairRows pairs = read_pairs(state, site.footprint.level, site.byte_offsets);
    for (size_t row = 0; row < 2; ++row) {
      corners[2 * row].words[0] = pairs.row[row].word(0);
      corners[2 * row + 1].words[0] = bytes == 4 ? pairs.row[row].word(1) : pairs.row[row].word(0) >> (8 * bytes);
    }
    return;
  }
  const Spilled levels(site.footprint.level);
  const Spilled offsets(site.byte_offsets);
  // Sixteen bytes are one texel, or two.
  for (size_t corner = 0; corner < 4; corner += bytes == 8 ? 2 : 1) {
    VFloat words[4];
    read_sixteen_bytes(state, levels, offsets, corner / 2, corner % 2 * bytes, words);
    for (size_t i = 0; i < 4; ++i) corners[corner].words[i] = bit_cast<VUint>(words[i]);
    for (size_t i = 0; i < 2 && bytes == 8; ++i) corners[corner + 1].words[i] = bit_cast<VUint>(words[i + 2]);
  }
}

}  // namespace

[[gnu::noinline]] void GeneralFilter::load(const State& state, const Site<VFloat>& site, VInt bound, uint32_t slots) {
  Texels corners[4];
  if (site.adjacent) {
    read_adjacent(state, site, corners);
  } else {
    read_footprint(state, site.footprint, corners);
  }
  Row decoded[4][4];
  for (int corner = 0; corner < 4; ++corner) decode_slots(state, corners[corner], bound, slots, decoded[corner]);
  for (; slots != 0; slots &= slots - 1) {
    const int slot = __builtin_ctz(slots);
    values_[slot] = bilinear(site, floats_of(decoded[0][slot]), floats_of(decoded[1][slot]),
                             floats_of(decoded[2][slot]), floats_of(decoded[3][slot]));
  }
}

FilterRoutines linear_routines(const State& state) {
  if (state.encoding == Encoding::kUnorm8) return routines_for<Unorm8Filter>(state);
  if (state.encoding == Encoding::kSrgb8) return routines_for<Srgb8Filter>(state);
  if (state.encoding == Encoding::kHalf && state.format.bytes == 8) return routines_for<HalfFilter>(state);
  const bool one_slot = state.format.bytes == 2 || (state.format.bytes == 4 && state.format.bits[1] == 0);
  if (one_slot && state.encoding != Encoding::kOther) return routines_for<ScalarFilter>(state);
  return routines_for<GeneralFilter>(state);
}

}  // namespace penumbra::sample::PENUMBRA_ISA
