// The part of base/simd.hpp that needs the instructions of SSE4, AVX2 or AVX-512 by name.
#pragma once

#include <immintrin.h>

#include "base/simd/vectors.hpp"

namespace penumbra::simd {
inline namespace PENUMBRA_ISA {

// a * b + c, rounded once.
PENUMBRA_INLINE VFloat fma(VFloat a, VFloat b, VFloat c) {
#ifdef __FMA__
  return __builtin_elementwise_fma(a, b, c);
#else
  // The product is exact in double. Rounding the sum to odd there makes the second rounding harmless
  // (Boldo and Melquiond, "Emulation of a FMA and correctly rounded sums", 2008).
  using VLong = Vector<int64_t>;
  const VDouble product = convert<VDouble>(a) * convert<VDouble>(b);
  const VDouble addend = convert<VDouble>(c);
  const VDouble sum = product + addend;
  const VDouble addend_share = sum - product;
  const VDouble error = (product - (sum - addend_share)) + (addend - addend_share);
  const VLong bits = bit_cast<VLong>(sum);
  const VLong inexact = (error < 0.0) | (error > 0.0);
  const VLong rounded_away = (bits ^ bit_cast<VLong>(error)) < 0;
  return convert<VFloat>(bit_cast<VDouble>(inexact ? (bits + rounded_away) | 1 : bits));
#endif
}

#if defined(__AVX512F__)
#define PENUMBRA_NATIVE(name) _mm512_##name
using NativeFloat = __m512;
using NativeInt = __m512i;
#elif defined(__AVX2__)
#define PENUMBRA_NATIVE(name) _mm256_##name
using NativeFloat = __m256;
using NativeInt = __m256i;
#else
#define PENUMBRA_NATIVE(name) _mm_##name
using NativeFloat = __m128;
using NativeInt = __m128i;
#endif

// To nearest, ties to even. NaN and what does not fit give INT32_MIN.
PENUMBRA_INLINE VInt round_to_int(VFloat value) {
  return by_native_parts<VInt, NativeFloat>([](NativeFloat part) { return PENUMBRA_NATIVE(cvtps_epi32)(part); }, value);
}

// Towards zero. NaN and what does not fit give INT32_MIN.
PENUMBRA_INLINE VInt truncate_to_int(VFloat value) {
  return by_native_parts<VInt, NativeFloat>([](NativeFloat part) { return PENUMBRA_NATIVE(cvttps_epi32)(part); },
                                            value);
}

// Each lane holds two signed 16-bit numbers: low * low + high * high.
PENUMBRA_INLINE VInt dot_pairs(VInt a, VInt b) {
  return by_native_parts<VInt, NativeInt>([](NativeInt x, NativeInt y) { return PENUMBRA_NATIVE(madd_epi16)(x, y); }, a,
                                          b);
}

// For each byte of `index`: byte index & 15 of the same quarter of `bytes`, or 0 if the index is negative.
template <class V, class Bytes>
PENUMBRA_INLINE Bytes shuffle_in_quarters(V bytes, Bytes index) {
  return by_native_parts<Bytes, NativeInt>([](NativeInt x, NativeInt y) { return PENUMBRA_NATIVE(shuffle_epi8)(x, y); },
                                           bytes, index);
}

// The sign bit of each lane.
PENUMBRA_INLINE LaneBits lane_bits(VInt mask) {
#if defined(__AVX512F__)
  return bit_cast<LaneBits>(convert<Vector<bool>>(mask < 0));
#else
  uint32_t bits = 0;
#pragma unroll
  for (size_t lane = 0; lane < kLanes; lane += sizeof(NativeFloat) / 4)
    bits |= static_cast<uint32_t>(
                PENUMBRA_NATIVE(movemask_ps)(load<NativeFloat>(reinterpret_cast<const float*>(&mask) + lane)))
            << lane;
  return static_cast<LaneBits>(bits);
#endif
}

PENUMBRA_INLINE VInt lane_mask(LaneBits bits) {
#if defined(__AVX512F__)
  return bit_cast<VInt>(_mm512_movm_epi32(bits));
#else
  const VInt own = VInt(1) << kLaneIndex;
  return (VInt(bits) & own) == own;
#endif
}

PENUMBRA_INLINE bool any(VInt mask) { return lane_bits(mask) != 0; }
PENUMBRA_INLINE bool all(VInt mask) { return lane_bits(mask) == kAllLanes; }

// Lane i of the result is lane index[i] & 15 of the table.
template <class V>
PENUMBRA_INLINE V permute(V table, VInt index) {
#if defined(__AVX512F__)
  return bit_cast<V>(_mm512_permutexvar_epi32(bit_cast<__m512i>(index), bit_cast<__m512i>(table)));
#elif defined(__AVX2__)
  const auto low = bit_cast<__m256>(table.lo);
  const auto high = bit_cast<__m256>(table.hi);
  return by_native_parts<V, __m256i>(
      [&](__m256i part) {
        return _mm256_blendv_ps(_mm256_permutevar8x32_ps(low, part), _mm256_permutevar8x32_ps(high, part),
                                _mm256_castsi256_ps(_mm256_slli_epi32(part, 28)));
      },
      index);
#else
  V result;
  for (int lane = 0; lane < kLanes; ++lane) result[lane] = table[index[lane] & 15];
  return result;
#endif
}

// The 32-bit words at base + 4 * index. Every lane is read.
template <class V>
PENUMBRA_INLINE V gather(const void* base, VInt index) {
#if defined(__AVX512F__)
  return bit_cast<V>(_mm512_i32gather_epi32(bit_cast<__m512i>(index), base, 4));
#else
  return gather_lane_by_lane<V>(base, index);
#endif
}

// Entry `index` of 256 floats.
PENUMBRA_INLINE VFloat look_up(const std::array<float, 256>& table, VInt index) {
#ifdef __AVX512F__
  VFloat parts[8];
#pragma unroll
  for (size_t i = 0; i < 8; ++i) {
    parts[i] = _mm512_permutex2var_ps(_mm512_loadu_ps(&table[32 * i]), bit_cast<__m512i>(index),
                                      _mm512_loadu_ps(&table[32 * i + 16]));
  }
#pragma unroll
  for (size_t left = 4, bit = 32; left > 0; left /= 2, bit *= 2) {
    const VInt odd = (index & static_cast<int>(bit)) != 0;
#pragma unroll
    for (size_t i = 0; i < left; ++i) parts[i] = select(odd, parts[2 * i + 1], parts[2 * i]);
  }
  return parts[0];
#else
  return gather<VFloat>(table.data(), index);
#endif
}

// Writes the chosen lanes next to each other and returns their number. May write all 64 bytes.
template <class V>
PENUMBRA_INLINE int store_chosen(void* to, V value, LaneBits chosen) {
#if defined(__AVX512F__)
  store(to, _mm512_maskz_compress_epi32(chosen, bit_cast<__m512i>(value)));  // The memory form is slow on Zen 4.
#elif defined(__AVX2__)
  const auto pack = [](auto half, uint32_t bits) {
    return _mm256_permutevar8x32_epi32(bit_cast<__m256i>(half), _mm256_cvtepu8_epi32(_mm_loadu_si64(&kSetBits[bits])));
  };
  store(to, pack(value.lo, chosen & 0xFF));
  store(static_cast<int32_t*>(to) + __builtin_popcount(chosen & 0xFF), pack(value.hi, chosen >> 8));
#else
  auto* next = static_cast<char*>(to);
  for (uint32_t left = chosen; left; left &= left - 1, next += 4) store(next, value[__builtin_ctz(left)]);
#endif
  return __builtin_popcount(chosen);
}

// SSE4 has no instructions for halves.
#ifdef __F16C__
#define PENUMBRA_CONVERTS_HALVES

// From the low 16 bits of each lane.
PENUMBRA_INLINE VFloat from_halves(VUint halves) {
#if defined(__AVX512F__)
  return _mm512_cvtph_ps(_mm512_cvtepi32_epi16(bit_cast<__m512i>(halves)));
#else
  const auto narrow = convert<Vector<uint16_t>>(halves);
  VFloat floats;
  floats.lo = _mm256_cvtph_ps(bit_cast<__m128i>(narrow.lo));
  floats.hi = _mm256_cvtph_ps(bit_cast<__m128i>(narrow.hi));
  return floats;
#endif
}

// To nearest, ties to even.
PENUMBRA_INLINE VUint to_halves(VFloat floats) {
#if defined(__AVX512F__)
  return bit_cast<VUint>(_mm512_cvtepu16_epi32(_mm512_cvtps_ph(floats, _MM_FROUND_TO_NEAREST_INT)));
#else
  VUint halves;
  halves.lo = bit_cast<Vector<uint32_t, 8>>(_mm256_cvtepu16_epi32(_mm256_cvtps_ph(floats.lo, 0)));
  halves.hi = bit_cast<Vector<uint32_t, 8>>(_mm256_cvtepu16_epi32(_mm256_cvtps_ph(floats.hi, 0)));
  return halves;
#endif
}
#endif

#undef PENUMBRA_NATIVE

}  // namespace PENUMBRA_ISA
}  // namespace penumbra::simd
