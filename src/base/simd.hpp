// Sixteen-lane vectors, for *.simd.cpp files alone. Every function gives the same bits on every instruction set.
// Operators work lane by lane and accept scalars. A comparison gives a VInt of 0 or ~0, which `select` and
// `lane_bits` take. The sign and payload of a NaN that arithmetic makes are the CPU's own.
#pragma once

#include "base/simd/vectors.hpp"

#ifdef __aarch64__
#include "base/simd/neon.hpp"
#else
#include "base/simd/x86.hpp"
#endif

namespace penumbra::simd {
inline namespace PENUMBRA_ISA {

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
