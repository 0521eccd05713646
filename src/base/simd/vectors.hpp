// The part of base/simd.hpp that each architecture's part builds on.
#pragma once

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

template <class V>
PENUMBRA_INLINE V gather_lane_by_lane(const void* base, VInt index) {
  VInt result;
#pragma unroll
  for (int lane = 0; lane < kLanes; ++lane)
    result[lane] = load<int32_t>(static_cast<const int32_t*>(base) + index[lane]);
  return bit_cast<V>(result);
}

// For each byte, the numbers of its set bits, ascending, a byte each.
inline constexpr auto kSetBits = [] {
  std::array<uint64_t, 256> table{};
  for (uint32_t byte = 1; byte < table.size(); ++byte)
    table[byte] = table[byte & (byte - 1)] << 8 | __builtin_ctz(byte);
  return table;
}();

}  // namespace PENUMBRA_ISA
}  // namespace penumbra::simd
