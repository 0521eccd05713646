// Hashes of shaders and programs that are the same in every process.
#pragma once

#include <cstdint>
#include <cstring>
#include <span>
#include <type_traits>
#include <vector>

#include "ir/shader.hpp"

namespace penumbra::ir {

Hash hash_bytes(const void* bytes, size_t size);

// Takes fields one by one, so that no padding is hashed.
class Hasher {
 public:
  void add(uint32_t word) { words_.push_back(word); }
  void add(Hash hash);
  void add(std::span<const uint32_t> words);
  void add(const Instruction& instruction);
  void add(const LookupSite& site);
  template <class Plain>
    requires std::has_unique_object_representations_v<Plain>
  void add_bytes_of(const Plain& plain) {
    const size_t first = words_.size();
    words_.resize(first + (sizeof plain + 3) / 4);
    std::memcpy(&words_[first], &plain, sizeof plain);
  }
  [[nodiscard]] Hash finish() const { return hash_bytes(words_.data(), words_.size() * sizeof(uint32_t)); }

 private:
  std::vector<uint32_t> words_;
};

}  // namespace penumbra::ir
