// Hashes of shaders and programs that are the same in every process.
#pragma once

#include <cstdint>
#include <span>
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
  [[nodiscard]] Hash finish() const { return hash_bytes(words_.data(), words_.size() * sizeof(uint32_t)); }

 private:
  std::vector<uint32_t> words_;
};

}  // namespace penumbra::ir
