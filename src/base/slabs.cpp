#include "base/slabs.hpp"

#include <sys/mman.h>

#include <cstring>

namespace penumbra {

bool Slabs::add_slab(SlabList& list, size_t piece_size) {
  // Both nodes are made first, so that nothing can fail once the pages are mapped.
  SlabList made{{.piece_size = piece_size}};
  decltype(by_start_) index{{nullptr, made.begin()}};
  void* const pages = mmap(nullptr, kSlabBytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (pages == MAP_FAILED) return false;
  madvise(pages, kSlabBytes, MADV_NOHUGEPAGE);  // One small block must not cost a huge page.
  auto entry = index.extract(index.begin());
  entry.key() = made.front().start = static_cast<std::byte*>(pages);
  by_start_.insert(std::move(entry));
  list.splice(list.begin(), made);
  return true;
}

void* Slabs::take(size_t size) {
  SlabList& list = by_piece_size_[size];
  if ((list.empty() || list.front().is_full()) && !add_slab(list, size)) return nullptr;
  Slab& slab = list.front();
  size_t index = 0;
  while (slab.taken[index]) ++index;
  slab.taken[index] = true;
  if (slab.is_full()) list.splice(list.end(), list, list.begin());
  return slab.start + index * size;
}

void Slabs::give_back(void* piece) noexcept {
  const auto entry = std::prev(by_start_.upper_bound(static_cast<std::byte*>(piece)));
  const SlabList::iterator slab = entry->second;
  SlabList& list = by_piece_size_.find(slab->piece_size)->second;
  slab->taken[(static_cast<std::byte*>(piece) - slab->start) / slab->piece_size] = false;
  if (slab->taken.none()) {
    munmap(slab->start, kSlabBytes);
    list.erase(slab);
    by_start_.erase(entry);
    return;
  }
  // The system keeps the pages of a program that has locked its memory.
  if (madvise(piece, slab->piece_size, MADV_DONTNEED) != 0) std::memset(piece, 0, slab->piece_size);
  list.splice(list.begin(), list, slab);
}

}  // namespace penumbra
