// Pages for blocks of middling size. Linux allows a process 65,530 mappings, so many such blocks share one.
#pragma once

#include <bitset>
#include <cstddef>
#include <list>
#include <map>

namespace penumbra {

// A slab is one mapping, cut into pieces of one size. For one thread at a time.
class Slabs {
 public:
  static constexpr size_t kSmallestPiece = size_t{16} << 10;
  static constexpr size_t kLargestPiece = size_t{1} << 20;

  // `size` is whole pages, within those bounds. The piece holds zeros. Null if no pages can be mapped.
  void* take(size_t size);
  // The system gets the piece's memory back at once, and the slab's addresses with its last piece.
  void give_back(void* piece) noexcept;

 private:
  static constexpr size_t kSlabBytes = size_t{4} << 20;

  struct Slab {
    std::byte* start = nullptr;
    size_t piece_size = 0;
    std::bitset<kSlabBytes / kSmallestPiece> taken;

    [[nodiscard]] bool is_full() const { return taken.count() == kSlabBytes / piece_size; }
  };
  using SlabList = std::list<Slab>;

  bool add_slab(SlabList& list, size_t piece_size);

  std::map<size_t, SlabList> by_piece_size_;  // In each list, the slabs with room come first.
  std::map<std::byte*, SlabList::iterator> by_start_;
};

}  // namespace penumbra
