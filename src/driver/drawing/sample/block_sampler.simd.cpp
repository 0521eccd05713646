#include <algorithm>
#include <span>

#include "base/simd.hpp"
#include "base/stats.hpp"
#include "sample/block_state.hpp"
#include "sample/coordinates.hpp"
#include "sample/fetch.hpp"

namespace penumbra::sample::PENUMBRA_ISA {
namespace {

using resource::DepthBlocks;
using Taps = std::span<ir::Lookup>;

constinit Counter taps_settled{"shadow maps: vectors of taps settled by ranges"};

// Up to this many blocks, one range serves a whole vector.
constexpr int kMostSharedBlocks = 6;

// Along one axis: the blocks that a lane's taps may read, inclusive.
struct Reach {
  VInt first, last;
  VInt touches_border, touches_image;  // Masks.
};

template <ir::LookupKind kKind>
PENUMBRA_INLINE Reach reach_of(const State& state, Taps taps, int axis) {
  const int size = state.size[axis];
  int least_offset = taps[0].offset[axis], most_offset = least_offset;
  VInt first, last;
  if constexpr (kKind == ir::LookupKind::kFetch) {
    first = last = simd::clamp(ints_of(taps[0].coords[axis]), VInt(-2 * size - 256), VInt(2 * size + 256));
  } else {
    constexpr float kFar = 256;  // Beyond the reach of any offset. Filters take NaN as far below, too.
    VFloat least = kFar, most = -kFar;
    for (const ir::Lookup& tap : taps) {
      const VFloat coordinate = simd::max(floats_of(tap.coords[axis]), VFloat(-kFar));
      least = simd::min(least, coordinate), most = simd::max(most, coordinate);
      least_offset = std::min<int>(least_offset, tap.offset[axis]);
      most_offset = std::max<int>(most_offset, tap.offset[axis]);
    }
    constexpr float kMargin = 1.0F / 64;  // For a filter that rounds its position.
    const auto texel = [&](VFloat coordinate, float shift) {
      return simd::truncate_to_int(simd::floor(simd::fma(coordinate, VFloat(static_cast<float>(size)), VFloat(shift))));
    };
    first = texel(least, -0.5F - kMargin), last = texel(simd::min(most, VFloat(kFar)), 0.5F + kMargin);
  }
  first += least_offset, last += most_offset;
  const auto block = [&](VInt texel) {
    return simd::clamp(texel, VInt(0), VInt(size - 1)) >> resource::kDepthBlockBits;
  };
  const Wrap wrap = state.wrap[axis];
  return {block(first), block(last), wrap == Wrap::kClampToEdge ? VInt(0) : (first < 0) | (last >= size),
          wrap == Wrap::kClampToBorder ? (last >= 0) & (first < size) : VInt(-1)};
}

struct KeyRanges {
  VInt lowest = INT32_MAX, highest = 0;
};

// The blocks under a vector's lanes, of which each reaches at most two by two.
class Cover {
 public:
  PENUMBRA_INLINE Cover(DepthBlocks& blocks, const Reach& x, const Reach& y, LaneBits lanes)
      : blocks_(blocks), lanes_(lanes) {
    if (!lanes) return;
    // Each word is two block coordinates, so that one reduction serves both.
    using Halves = simd::Vector<uint16_t, 2 * kLanes>;
    const auto least = [&](VInt pairs) {
      const auto halves = bit_cast<Halves>(pairs | ~simd::lane_mask(lanes));
      const auto sixteen = simd::min(halves.lo, halves.hi);
      const auto eight = simd::min(sixteen.lo, sixteen.hi);
      const auto four = simd::min(eight.lo, eight.hi);
      return simd::min(four.lo, four.hi);
    };
    const auto firsts = least(x.first | y.first << 16), lasts = ~least(~(x.last | y.last << 16));
    all_ = {firsts[0], firsts[1], lasts[0] + 1, lasts[1] + 1};
    is_shared_ = all_.width() * all_.height() <= kMostSharedBlocks;
    if (is_shared_) return;
    simd::store(corners_, y.first * blocks.across() + x.first);
    wide_ = simd::lane_bits(x.last != x.first), tall_ = simd::lane_bits(y.last != y.first);
  }

  [[nodiscard]] PENUMBRA_INLINE KeyRanges ranges() const {
    if (is_shared_) {
      DepthBlocks::Range all{INT32_MAX, 0};
      for_each_shared([&](int block) { widen(all, block); });
      return {static_cast<int>(all.lowest), static_cast<int>(all.highest)};
    }
    DepthBlocks::Range by_lane[kLanes] = {};
    for (uint32_t left = lanes_; left; left &= left - 1)
      by_lane[__builtin_ctz(left)] = blocks_.range(corners_[__builtin_ctz(left)]);
    for_each_neighbour(lanes_, [&](int lane, int block) { widen(by_lane[lane], block); });
    const auto pairs = simd::load<simd::Vector<int32_t, 2 * kLanes>>(by_lane);
    return {pairs.even, pairs.odd};
  }

  PENUMBRA_INLINE void store(LaneBits lanes) const {
    if (!(lanes & lanes_)) return;
    if (is_shared_) return for_each_shared([&](int block) { blocks_.store(block); });
    for (uint32_t left = lanes & lanes_; left; left &= left - 1) blocks_.store(corners_[__builtin_ctz(left)]);
    for_each_neighbour(lanes & lanes_, [&](int, int block) { blocks_.store(block); });
  }

 private:
  PENUMBRA_INLINE void widen(DepthBlocks::Range& range, int block) const {
    const DepthBlocks::Range other = blocks_.range(block);
    range = {std::min(range.lowest, other.lowest), std::max(range.highest, other.highest)};
  }

  template <class Visit>
  PENUMBRA_INLINE void for_each_shared(Visit visit) const {
    for (int y = all_.y0; y < all_.y1; ++y)
      for (int x = all_.x0; x < all_.x1; ++x) visit(y * blocks_.across() + x);
  }

  template <class Visit>
  PENUMBRA_INLINE void for_each_neighbour(LaneBits lanes, Visit visit) const {
    for (uint32_t left = lanes & (wide_ | tall_); left; left &= left - 1) {
      const int lane = __builtin_ctz(left);
      const int right = wide_ >> lane & 1, above = (tall_ >> lane & 1) * blocks_.across();
      for (const int step : {right, above, right + above}) visit(lane, corners_[lane] + step);
    }
  }

  DepthBlocks& blocks_;
  LaneBits lanes_, wide_ = 0, tall_ = 0;
  bool is_shared_ = true;
  Rect all_;
  int corners_[kLanes];
};

struct Verdict {
  VFloat value;
  VInt is_settled;
};

PENUMBRA_INLINE Verdict judge(const State& state, Taps taps, const KeyRanges& keys) {
  const auto lowest = bit_cast<VUint>(keys.lowest), highest = bit_cast<VUint>(keys.highest);
  if (state.encoding != Encoding::kComparison) return {format::key_to_depth(state.format, lowest), lowest == highest};
  // Bits sort as the numbers do, unless these are negative or NaN.
  VInt least = ints_of(taps[0].reference), most = least;
  for (const ir::Lookup& tap : taps.subspan(1))
    least = simd::min(least, ints_of(tap.reference)), most = simd::max(most, ints_of(tap.reference));
  const VInt least_bound = comparison_bound(state, bit_cast<VFloat>(least));
  const VFloat value = compare_keys(state, highest, least_bound);
  if (state.comparison.equality) return {value, (least == most) & (lowest == highest)};
  if (simd::all(least == most)) return {value, value == compare_keys(state, lowest, least_bound)};
  const VInt is_ordered = (least == most) | ((least >= 0) & (most <= 0x7F800000));
  return {value, is_ordered & (value == compare_keys(state, lowest, comparison_bound(state, bit_cast<VFloat>(most))))};
}

PENUMBRA_INLINE void write_verdict(const State& state, Taps taps, VFloat value, LaneBits settled, bool is_all) {
  const VInt chosen = simd::lane_mask(settled);
  for (uint32_t left = taps[0].wanted & 15; left; left &= left - 1) {
    const int channel = __builtin_ctz(left), slot = state.swizzle[channel];
    const VFloat result = slot == 0 ? value : VFloat(slot == kSlotOne ? 1.0F : 0.0F);
    for (ir::Lookup& tap : taps)
      simd::store(&tap.result[channel], is_all ? result : select(chosen, result, floats_of(tap.result[channel])));
  }
}

template <ir::LookupKind kKind>
void look_up_by_blocks(const ir::Texture* texture, ir::Lookup* lookups, uint32_t count, uint32_t lanes) {
  const auto& state = static_cast<const BlockState&>(state_of(texture));
  const Taps taps(lookups, count);
  const auto one_by_one = [&] {
    for (ir::Lookup& tap : taps) look_up_by_blocks<kKind>(texture, &tap, 1, lanes);
  };
  if (count == 0 || (kKind == ir::LookupKind::kFetch && count > 1)) return one_by_one();
  const Reach x = reach_of<kKind>(state, taps, 0), y = reach_of<kKind>(state, taps, 1);
  const VInt in_image = x.touches_image & y.touches_image;
  const auto reading = static_cast<LaneBits>(lanes & simd::lane_bits(in_image));
  if (count > 1 && (reading & simd::lane_bits((x.last - x.first > 1) | (y.last - y.first > 1)))) return one_by_one();

  const Cover cover(*state.blocks, x, y, reading);
  const ir::LookupRoutine read_texels = state.texel_routines[static_cast<int>(kKind)];
  if constexpr (kKind == ir::LookupKind::kFetch || kKind == ir::LookupKind::kGather) {
    cover.store(reading);
    return read_texels(texture, lookups, count, lanes);
  }
  KeyRanges keys = cover.ranges();
  if (const VInt border = x.touches_border | y.touches_border; simd::any(border)) {
    const VInt key = static_cast<int>(state.border[0]);
    keys = {select(in_image, select(border, simd::min(keys.lowest, key), keys.lowest), key),
            select(in_image, select(border, simd::max(keys.highest, key), keys.highest), key)};
  }
  const Verdict verdict = judge(state, taps, keys);
  const LaneBits settled = lanes & simd::lane_bits(verdict.is_settled);
  const auto open = static_cast<LaneBits>(lanes & ~settled);
  if (open) {
    cover.store(open);
    read_texels(texture, lookups, count, state.uses_lod ? lanes : open);
  } else if (state.counts) {
    taps_settled.add(count);
  }
  if (settled) write_verdict(state, taps, verdict.value, settled, !open);
}

template <ir::LookupKind... kKinds>
void route_through_blocks(BlockState& state) {
  ((state.routines[static_cast<int>(kKinds)] = look_up_by_blocks<kKinds>), ...);
}

}  // namespace

void choose_block_routines(BlockState& state) {
  using enum ir::LookupKind;
  route_through_blocks<kImplicitLod, kBiasedLod, kExplicitLod, kGradients, kFetch, kGather>(state);
}

}  // namespace penumbra::sample::PENUMBRA_ISA
