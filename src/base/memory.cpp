#include "base/memory.hpp"

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <mutex>

#include "base/fork.hpp"
#include "base/slabs.hpp"

namespace penumbra {
namespace {

constexpr std::align_val_t kBlockAlignment{64};
constexpr size_t kLargestBlock = size_t{1} << 40;
constexpr size_t kLargestRecycled = size_t{16} << 20;
constexpr size_t kMostRecycledBytes = size_t{128} << 20;
// From here on, fresh pages beat clearing old ones: those that are never touched cost nothing.
constexpr size_t kLazyZeroBytes = size_t{2} << 20;
// A tile's rows lie on as many small pages, which would overflow the translation buffer.
constexpr size_t kHugePageBytes = size_t{3} << 20;

// Arm systems have pages of 4, 16 or 64 KB.
size_t page_bytes() { return static_cast<size_t>(getpagesize()); }

// Smaller blocks come from the heap, which recycles them well itself.
size_t smallest_mapped() { return std::max(Slabs::kSmallestPiece, 4 * page_bytes()); }

// Four sizes for each power of two, all of whole pages.
size_t mapped_size(size_t size) {
  const size_t step = size > kLargestRecycled ? page_bytes() : std::bit_floor(size) / 4;
  return (size + step - 1) / step * step;
}

class Recycler {
 public:
  static Recycler& instance() {
    static Recycler* const recycler = new Recycler;
    return *recycler;
  }

  void* take(size_t size) {
    const std::lock_guard lock(mutex_);
    Free*& first = list_of(size);
    if (!first) return nullptr;
    bytes_ -= size;
    return std::exchange(first, first->next);
  }

  // Pages that hold zeros, or null.
  void* take_fresh(size_t size) {
    if (size <= Slabs::kLargestPiece) {
      const std::lock_guard lock(mutex_);
      return slabs_.take(size);
    }
    void* const memory = mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (memory == MAP_FAILED) return nullptr;
    if (size >= kHugePageBytes) madvise(memory, size, MADV_HUGEPAGE);
    return memory;
  }

  void give_back(void* memory, size_t size) {
    if (size > kLargestRecycled) return release(memory, size);
    const std::lock_guard lock(mutex_);
    if (bytes_ + size > kMostRecycledBytes) return release(memory, size);
    bytes_ += size;
    list_of(size) = new (memory) Free{list_of(size), size};
  }

  void release_all() {
    const std::lock_guard lock(mutex_);
    for (Free*& first : lists_)
      while (first) {
        Free* const gone = std::exchange(first, first->next);
        release(gone, gone->size);
      }
    bytes_ = 0;
  }

 private:
  struct Free {
    Free* next;
    size_t size;
  };

  void release(void* memory, size_t size) {
    if (size <= Slabs::kLargestPiece)
      slabs_.give_back(memory);
    else
      munmap(memory, size);
  }

  Free*& list_of(size_t size) {
    const size_t width = std::bit_width(size);
    return lists_[4 * width + (size >> (width - 3) & 3)];
  }

  Mutex mutex_;
  Slabs slabs_;
  std::array<Free*, 4 * (std::bit_width(kLargestRecycled) + 1)> lists_{};
  size_t bytes_ = 0;
};

void* map_pages(size_t size) {
  Recycler& recycler = Recycler::instance();
  if (void* const memory = recycler.take_fresh(size)) return memory;
  recycler.release_all();
  if (void* const memory = recycler.take_fresh(size)) return memory;
  throw std::bad_alloc();
}

// AddressSanitizer guards only what comes from the heap.
bool is_mapped(size_t whole) { return whole >= smallest_mapped() && !__has_feature(address_sanitizer); }

}  // namespace

Block::Block(size_t size, Contents contents) : size_(size) {
  if (size > kLargestBlock) throw std::bad_alloc();
  const size_t whole = size + 2 * kSlack;
  const bool zeros = contents == Contents::kZeros;
  void* memory = nullptr;
  if (!is_mapped(whole))
    memory = operator new(whole, kBlockAlignment);
  else if (whole <= (zeros ? kLazyZeroBytes : kLargestRecycled))
    memory = Recycler::instance().take(mapped_size(whole));
  if (!memory)
    memory = map_pages(mapped_size(whole));
  else if (zeros)
    std::memset(memory, 0, whole);
  data_ = static_cast<std::byte*>(memory) + kSlack;
}

Block::~Block() {
  if (!data_) return;
  void* const memory = data_ - kSlack;
  const size_t whole = size_ + 2 * kSlack;
  if (!is_mapped(whole))
    operator delete(memory, kBlockAlignment);
  else
    Recycler::instance().give_back(memory, mapped_size(whole));
}

void* Arena::allocate_in_new_block(size_t size) {
  // Blocks grow with the arena, and with their slack they fill a power of two.
  const size_t usual =
      std::clamp<size_t>(std::bit_ceil(bytes_), size_t{4} << 10, size_t{256} << 10) - 2 * Block::kSlack;
  const Block& block = blocks_.emplace_back(std::max(size, usual));
  bytes_ += block.size();
  if (size <= usual) {
    current_ = block.data();
    used_ = size;
    capacity_ = block.size();
  }
  return block.data();
}

}  // namespace penumbra
