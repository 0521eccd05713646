// The part of base/simd.hpp that needs NEON's instructions by name. x86.hpp says what each function gives.
#pragma once

#include <arm_neon.h>

#include "base/simd/vectors.hpp"

namespace penumbra::simd {
inline namespace PENUMBRA_ISA {

PENUMBRA_INLINE VFloat fma(VFloat a, VFloat b, VFloat c) { return __builtin_elementwise_fma(a, b, c); }

// Next to a constant, the compiler would take NEON's own minimum or maximum, which passes a signalling NaN on. So the
// comparison is hidden from it.
PENUMBRA_INLINE VFloat select_unseen(VInt condition, VFloat if_true, VFloat if_false) {
  return by_native_parts<VFloat, uint32x4_t>(
      [](uint32x4_t mask, uint32x4_t first, uint32x4_t second) {
        asm("" : "+w"(mask));
        return vbslq_u32(mask, first, second);
      },
      condition, if_true, if_false);
}

template <>
PENUMBRA_INLINE VFloat min(VFloat a, VFloat b) {
  return select_unseen(a < b, a, b);
}

template <>
PENUMBRA_INLINE VFloat max(VFloat a, VFloat b) {
  return select_unseen(a > b, a, b);
}

// NEON's conversions saturate, and make 0 of NaN.
template <class Convert>
PENUMBRA_INLINE VInt int_or_lowest(VFloat value, Convert to_int) {
  return value < 0x1p31F ? by_native_parts<VInt, float32x4_t>(to_int, value) : VInt(INT32_MIN);
}

PENUMBRA_INLINE VInt round_to_int(VFloat value) {
  return int_or_lowest(value, [](float32x4_t part) { return vcvtnq_s32_f32(part); });
}

PENUMBRA_INLINE VInt truncate_to_int(VFloat value) {
  return int_or_lowest(value, [](float32x4_t part) { return vcvtq_s32_f32(part); });
}

PENUMBRA_INLINE VInt dot_pairs(VInt a, VInt b) {
  return by_native_parts<VInt, int16x8_t>(
      [](int16x8_t x, int16x8_t y) {
        return vpaddq_s32(vmull_s16(vget_low_s16(x), vget_low_s16(y)), vmull_high_s16(x, y));
      },
      a, b);
}

template <class V, class Bytes>
PENUMBRA_INLINE Bytes shuffle_in_quarters(V bytes, Bytes index) {
  return by_native_parts<Bytes, uint8x16_t>([](uint8x16_t x, uint8x16_t y) { return vqtbl1q_u8(x, y & 0x8F); }, bytes,
                                            index);
}

// The highest byte of each lane.
PENUMBRA_INLINE int8x16_t top_bytes(VInt mask) {
  const auto parts = bit_cast<int16x8x4_t>(mask);
  return vuzp2q_s8(bit_cast<int8x16_t>(vuzp2q_s16(parts.val[0], parts.val[1])),
                   bit_cast<int8x16_t>(vuzp2q_s16(parts.val[2], parts.val[3])));
}

PENUMBRA_INLINE LaneBits lane_bits(VInt mask) {
  const uint8x16_t own = {1, 2, 4, 8, 16, 32, 64, 128, 1, 2, 4, 8, 16, 32, 64, 128};
  const uint8x16_t bits = vcltzq_s8(top_bytes(mask)) & own;
  return vaddvq_u16(bit_cast<uint16x8_t>(vzip1q_u8(bits, vextq_u8(bits, bits, 8))));
}

PENUMBRA_INLINE VInt lane_mask(LaneBits bits) { return (VInt(bits) & VInt(1) << kLaneIndex) != 0; }

PENUMBRA_INLINE bool any(VInt mask) {
  return vminvq_s32(bit_cast<int32x4_t>(mask.lo.lo | mask.lo.hi | mask.hi.lo | mask.hi.hi)) < 0;
}

PENUMBRA_INLINE bool all(VInt mask) {
  return vmaxvq_s32(bit_cast<int32x4_t>(mask.lo.lo & mask.lo.hi & mask.hi.lo & mask.hi.hi)) < 0;
}

template <class V>
PENUMBRA_INLINE V permute(V table, VInt index) {
  const auto bytes = bit_cast<uint8x16x4_t>(table);
  return by_native_parts<V, uint8x16_t>([&](uint8x16_t part) { return vqtbl4q_u8(bytes, part); },
                                        (index & 15) * 0x0404'0404 + 0x0302'0100);
}

template <class V>
PENUMBRA_INLINE V gather(const void* base, VInt index) {
  return gather_lane_by_lane<V>(base, index);
}

PENUMBRA_INLINE VFloat look_up(const std::array<float, 256>& table, VInt index) {
  return gather<VFloat>(table.data(), index);
}

// For each choice among four lanes, the numbers of those lanes' bytes.
inline constexpr auto kChosenBytes = [] {
  std::array<std::array<uint8_t, 16>, 16> table{};
  for (uint32_t chosen = 0; chosen < table.size(); ++chosen)
    for (uint32_t byte = 0; byte < 16; ++byte)
      table[chosen][byte] = static_cast<uint8_t>(4 * (kSetBits[chosen] >> byte / 4 * 8 & 3) + byte % 4);
  return table;
}();

template <class V>
PENUMBRA_INLINE int store_chosen(void* to, V value, LaneBits chosen) {
  constexpr uint64_t kCountOfEachChoice = 0x4332'3221'3221'2110;
  const auto parts = bit_cast<uint8x16x4_t>(value);
  size_t count = 0;
#pragma unroll
  for (int part = 0; part < 4; ++part) {
    const uint32_t own = chosen >> 4 * part & 15;
    store(static_cast<int32_t*>(to) + count, vqtbl1q_u8(parts.val[part], load<uint8x16_t>(&kChosenBytes[own])));
    count += kCountOfEachChoice >> 4 * own & 15;
  }
  return static_cast<int>(count);
}

#define PENUMBRA_CONVERTS_HALVES

PENUMBRA_INLINE VFloat from_halves(VUint halves) {
  return by_native_parts<VFloat, uint32x4_t>(
      [](uint32x4_t part) { return vcvt_f32_f16(vreinterpret_f16_u16(vmovn_u32(part))); }, halves);
}

PENUMBRA_INLINE VUint to_halves(VFloat floats) {
  return by_native_parts<VUint, float32x4_t>(
      [](float32x4_t part) { return vmovl_u16(vreinterpret_u16_f16(vcvt_f16_f32(part))); }, floats);
}

}  // namespace PENUMBRA_ISA
}  // namespace penumbra::simd
