// Large blocks of memory, recycled so that a steady stream of frames takes no page faults.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <new>
#include <type_traits>
#include <utility>
#include <vector>

namespace penumbra {

// Aligned to 64 bytes. kSlack readable bytes lie on each side, so a vector load may overhang. Throws std::bad_alloc.
class Block {
 public:
  static constexpr size_t kSlack = 256;
  enum class Contents { kAnything, kZeros };

  Block() = default;
  explicit Block(size_t size, Contents contents = Contents::kAnything);
  Block(Block&& other) noexcept : data_(std::exchange(other.data_, nullptr)), size_(std::exchange(other.size_, 0)) {}
  Block& operator=(Block&& other) noexcept {
    std::swap(data_, other.data_);
    std::swap(size_, other.size_);
    return *this;
  }
  ~Block();

  [[nodiscard]] std::byte* data() const { return data_; }
  [[nodiscard]] size_t size() const { return size_; }

 private:
  std::byte* data_ = nullptr;
  size_t size_ = 0;
};

// Hands out memory that is all released together. For one thread at a time.
class Arena {
 public:
  // `alignment` is a power of two up to 64.
  void* allocate(size_t size, size_t alignment) {
    const size_t start = (used_ + alignment - 1) & ~(alignment - 1);
    if (start + size > capacity_) return allocate_in_new_block(size);
    used_ = start + size;
    return current_ + start;
  }

  template <class T>
  T* allocate_array(size_t count) {
    static_assert(std::is_trivially_destructible_v<T>);
    return static_cast<T*>(allocate(count * sizeof(T), alignof(T)));
  }

  template <class T>
  T* copy(const T& value) {
    return new (allocate_array<T>(1)) T(value);
  }

  [[nodiscard]] size_t bytes() const { return bytes_; }

 private:
  void* allocate_in_new_block(size_t size);

  std::vector<Block> blocks_;
  std::byte* current_ = nullptr;
  size_t used_ = 0;
  size_t capacity_ = 0;
  size_t bytes_ = 0;
};

}  // namespace penumbra
