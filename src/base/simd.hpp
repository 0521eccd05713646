// Sixteen-lane vectors, for *.simd.cpp files alone. Every function gives the same bits on every instruction set.
// Operators work lane by lane and accept scalars. A comparison gives a VInt of 0 or ~0, which `select` and
// `lane_bits` take.
#pragma once

#include <immintrin.h>

#include <array>
#include <cstdint>
#include <cstring>

#include "base/lanes.hpp"

#define PENUMBRA_INLINE [[gnu::always_inline]] inline

namespace penumbra::simd {
inline namespace PENUMBRA_ISA {

template <class T, int N = kLanes>
using Vector __attribute__((ext_vector_type(N))) = T;
using VFloat = Vector<float>;
using VInt = Vector<int32_t>;
using VUint = Vector<uint32_t>;
using VDouble = Vector<double>;

inline constexpr VInt kLaneIndex = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};

// Memory may be of any type and alignment.
template <class V>
PENUMBRA_INLINE V load(const void* from) {
  V value;
  std::memcpy(&value, from, sizeof value);
  return value;
}

template <class V>
PENUMBRA_INLINE void store(void* to, V value) {
  std::memcpy(to, &value, sizeof value);
}

template <class To, class From>
PENUMBRA_INLINE To bit_cast(From value) {
  return __builtin_bit_cast(To, value);
}

// Lane by lane, as static_cast would. A float must fit the integer; `truncate_to_int` takes any.
template <class To, class From>
PENUMBRA_INLINE To convert(From value) {
  return __builtin_convertvector(value, To);
}

PENUMBRA_INLINE VFloat to_float(VInt value) { return convert<VFloat>(value); }

template <class V>
PENUMBRA_INLINE V select(VInt condition, V if_true, V if_false) {
  return condition < 0 ? if_true : if_false;
}

// As x86 has them: `b` if either is NaN. So max(x, low) turns a NaN x into low.
template <class V>
PENUMBRA_INLINE V min(V a, V b) {
  return a < b ? a : b;
}

template <class V>
PENUMBRA_INLINE V max(V a, V b) {
  return a > b ? a : b;
}

// NaN becomes `low`.
template <class V>
PENUMBRA_INLINE V clamp(V value, V low, V high) {
  return min(max(value, low), high);
}

template <class V>
PENUMBRA_INLINE V abs(V value) {
  return __builtin_elementwise_abs(value);
}

PENUMBRA_INLINE VFloat floor(VFloat value) { return __builtin_elementwise_floor(value); }
PENUMBRA_INLINE VFloat sqrt(VFloat value) { return __builtin_elementwise_sqrt(value); }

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

// Applies a function of native registers to each native part of its arguments.
template <class Result, class Native, class Function, class... Arguments>
PENUMBRA_INLINE Result by_native_parts(Function function, Arguments... arguments) {
  Result result;
#pragma unroll
  for (size_t at = 0; at < sizeof(Result); at += sizeof(Native))
    store(reinterpret_cast<char*>(&result) + at,
          function(load<Native>(reinterpret_cast<const char*>(&arguments) + at)...));
  return result;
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

template <class V>
PENUMBRA_INLINE auto lowest(V value) {
  return __builtin_reduce_min(value);
}

template <class V>
PENUMBRA_INLINE auto highest(V value) {
  return __builtin_reduce_max(value);
}

// Lane i of the result is what `combine` makes of all the lanes of vectors[i]. The sixteen vectors are spent.
template <class V, class Combine>
PENUMBRA_INLINE V reduce_each(V* vectors, Combine combine) {
#pragma unroll
  for (int count = kLanes / 2; count > 0; count /= 2)
#pragma unroll
    for (int at = 0; at < count; ++at) {
      const V a = vectors[2 * at], b = vectors[2 * at + 1];
      vectors[at] = combine(__builtin_shufflevector(a, b, 0, 2, 4, 6, 8, 10, 12, 14, 16, 18, 20, 22, 24, 26, 28, 30),
                            __builtin_shufflevector(a, b, 1, 3, 5, 7, 9, 11, 13, 15, 17, 19, 21, 23, 25, 27, 29, 31));
    }
  return vectors[0];
}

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
  VInt result;
#pragma unroll
  for (int lane = 0; lane < kLanes; ++lane)
    result[lane] = load<int32_t>(static_cast<const int32_t*>(base) + index[lane]);
  return bit_cast<V>(result);
#endif
}

// For each byte, the numbers of its set bits, ascending, a byte each.
inline constexpr auto kSetBits = [] {
  std::array<uint64_t, 256> table{};
  for (uint32_t byte = 1; byte < table.size(); ++byte)
    table[byte] = table[byte & (byte - 1)] << 8 | __builtin_ctz(byte);
  return table;
}();

// Appends first + i for each of the low kBits bits that is set, and returns the new end. Writes up to eight more.
template <int kBits>
PENUMBRA_INLINE uint16_t* append_set_bits(uint64_t bits, uint32_t first, uint16_t* list) {
  using Eight = Vector<uint16_t, 8>;
#pragma unroll
  for (int shift = 0; shift < kBits; shift += 8) {
    const auto byte = static_cast<uint8_t>(bits >> shift);
    store(list, convert<Eight>(load<Vector<uint8_t, 8>>(&kSetBits[byte])) + static_cast<uint16_t>(first + shift));
    list += __builtin_popcount(byte);
  }
  return list;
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

// Four 16-byte pieces of memory, side by side.
PENUMBRA_INLINE VFloat load_quarters(const void* a, const void* b, const void* c, const void* d) {
  using Quarter = Vector<float, 4>;
  const auto low = __builtin_shufflevector(load<Quarter>(a), load<Quarter>(b), 0, 1, 2, 3, 4, 5, 6, 7);
  const auto high = __builtin_shufflevector(load<Quarter>(c), load<Quarter>(d), 0, 1, 2, 3, 4, 5, 6, 7);
  return __builtin_shufflevector(low, high, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15);
}

// Transposes the 4x4 matrix in each quarter of four vectors.
PENUMBRA_INLINE void transpose_quarters(VFloat* v) {
#define PENUMBRA_EACH_QUARTER(a, b, c, d)                                                                           \
  a, b, c, d, (a) + 4, (b) + 4, (c) + 4, (d) + 4, (a) + 8, (b) + 8, (c) + 8, (d) + 8, (a) + 12, (b) + 12, (c) + 12, \
      (d) + 12
  const VFloat low01 = __builtin_shufflevector(v[0], v[1], PENUMBRA_EACH_QUARTER(0, 16, 1, 17));
  const VFloat high01 = __builtin_shufflevector(v[0], v[1], PENUMBRA_EACH_QUARTER(2, 18, 3, 19));
  const VFloat low23 = __builtin_shufflevector(v[2], v[3], PENUMBRA_EACH_QUARTER(0, 16, 1, 17));
  const VFloat high23 = __builtin_shufflevector(v[2], v[3], PENUMBRA_EACH_QUARTER(2, 18, 3, 19));
  v[0] = __builtin_shufflevector(low01, low23, PENUMBRA_EACH_QUARTER(0, 1, 16, 17));
  v[1] = __builtin_shufflevector(low01, low23, PENUMBRA_EACH_QUARTER(2, 3, 18, 19));
  v[2] = __builtin_shufflevector(high01, high23, PENUMBRA_EACH_QUARTER(0, 1, 16, 17));
  v[3] = __builtin_shufflevector(high01, high23, PENUMBRA_EACH_QUARTER(2, 3, 18, 19));
#undef PENUMBRA_EACH_QUARTER
}

// Reads four 32-bit words at address_of(lane) for each lane; out[k] gets word k of every lane.
template <class AddressOf>
PENUMBRA_INLINE void load_transposed(AddressOf address_of, VFloat* out) {
#pragma unroll
  for (int k = 0; k < 4; ++k)
    out[k] = load_quarters(address_of(k), address_of(k + 4), address_of(k + 8), address_of(k + 12));
  transpose_quarters(out);
}

// The reverse: writes lane i of a, b, c and d as four words at address_of(i), in the order of the lanes.
template <class AddressOf>
PENUMBRA_INLINE void store_transposed(AddressOf address_of, VFloat a, VFloat b, VFloat c, VFloat d) {
  VFloat v[4] = {a, b, c, d};
  transpose_quarters(v);
#pragma unroll
  for (int k = 0; k < 4; ++k) store(address_of(k), v[k].lo.lo);
#pragma unroll
  for (int k = 0; k < 4; ++k) store(address_of(k + 4), v[k].lo.hi);
#pragma unroll
  for (int k = 0; k < 4; ++k) store(address_of(k + 8), v[k].hi.lo);
#pragma unroll
  for (int k = 0; k < 4; ++k) store(address_of(k + 12), v[k].hi.hi);
}

}  // namespace PENUMBRA_ISA
}  // namespace penumbra::simd
