// Numbers in binary files, and numbers from files as integers.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <cstring>
#include <string_view>

#include "base/assert.hpp"

namespace penumbra::scene {

static_assert(std::endian::native == std::endian::little);

template <class T>
T load_little_endian(std::string_view bytes, size_t offset = 0) {
  PENUMBRA_ASSERT(offset <= bytes.size() && sizeof(T) <= bytes.size() - offset);
  T value;
  std::memcpy(&value, bytes.data() + offset, sizeof value);
  return value;
}

template <class T>
T load_big_endian(std::string_view bytes, size_t offset = 0) {
  auto reversed = load_little_endian<std::array<char, sizeof(T)>>(bytes, offset);
  std::ranges::reverse(reversed);
  return std::bit_cast<T>(reversed);
}

inline constexpr uint32_t kAbsent = UINT32_MAX;

// kAbsent for a number that can be no index.
inline uint32_t to_index(double number) {
  return number >= 0 && number < kAbsent ? static_cast<uint32_t>(number) : kAbsent;
}

}  // namespace penumbra::scene
