// Storage for the nodes of a tree, which all die together.
#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <string_view>
#include <type_traits>
#include <vector>

namespace penumbra::glsl {

class Arena {
 public:
  template <typename T>
  T* make(const T& value) {
    return copy(std::span<const T>(&value, 1)).data();
  }

  template <typename T>
  std::span<T> copy(std::span<const T> values) {
    static_assert(std::is_trivially_destructible_v<T> && alignof(T) <= kAlignment);
    T* items = static_cast<T*>(allocate(values.size_bytes()));
    std::uninitialized_copy(values.begin(), values.end(), items);
    return {items, values.size()};
  }

  template <typename T>
  std::span<T> copy(const std::vector<T>& values) {
    return copy(std::span<const T>(values));
  }

  std::string_view copy_text(std::string_view text) { return {copy(std::span<const char>(text)).data(), text.size()}; }

 private:
  static constexpr size_t kAlignment = 8;
  static constexpr size_t kChunkBytes = 16384;

  void* allocate(size_t bytes) {
    bytes = (bytes + kAlignment - 1) & ~(kAlignment - 1);
    if (bytes > free_.size()) {
      const size_t size = bytes > kChunkBytes ? bytes : kChunkBytes;
      free_ = {chunks_.emplace_back(std::make_unique_for_overwrite<std::byte[]>(size)).get(), size};
    }
    void* start = free_.data();
    free_ = free_.subspan(bytes);
    return start;
  }

  std::vector<std::unique_ptr<std::byte[]>> chunks_;
  std::span<std::byte> free_;
};

}  // namespace penumbra::glsl
