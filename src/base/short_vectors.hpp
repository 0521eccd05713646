// Vectors of sixteen bytes, which every CPU that we run on has. Unlike base/simd.hpp, these are for any file.
#pragma once

#ifdef __aarch64__
#include <arm_neon.h>
#else
#include <tmmintrin.h>
#endif

#include <bit>
#include <cstdint>
#include <cstring>

namespace penumbra::short_vectors {

using Bytes __attribute__((vector_size(16))) = uint8_t;
using Shorts __attribute__((vector_size(16))) = uint16_t;
using Floats __attribute__((vector_size(16))) = float;

// Memory may be of any type and alignment.
template <class V>
V load(const void* from) {
  V value;
  std::memcpy(&value, from, sizeof value);
  return value;
}

template <class V>
void store(void* to, V value) {
  std::memcpy(to, &value, sizeof value);
}

// Each of `sources` is the number of a byte of `bytes`, or 0x80 for a zero.
inline Bytes shuffle(Bytes bytes, Bytes sources) {
#ifdef __aarch64__
  return vqtbl1q_u8(bytes, sources);
#else
  return std::bit_cast<Bytes>(_mm_shuffle_epi8(std::bit_cast<__m128i>(bytes), std::bit_cast<__m128i>(sources)));
#endif
}

// Each even byte plus the next.
inline Shorts add_pairs(Bytes bytes) {
#ifdef __aarch64__
  return vpaddlq_u8(bytes);
#else
  return std::bit_cast<Shorts>(_mm_maddubs_epi16(std::bit_cast<__m128i>(bytes), _mm_set1_epi8(1)));
#endif
}

// The numbers of `first`, then those of `second`. None may exceed 255.
inline Bytes narrow(Shorts first, Shorts second) {
#ifdef __aarch64__
  return vuzp1q_u8(std::bit_cast<Bytes>(first), std::bit_cast<Bytes>(second));
#else
  return std::bit_cast<Bytes>(_mm_packus_epi16(std::bit_cast<__m128i>(first), std::bit_cast<__m128i>(second)));
#endif
}

}  // namespace penumbra::short_vectors
