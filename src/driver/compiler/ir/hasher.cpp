#include "ir/hasher.hpp"

#define XXH_INLINE_ALL
#include <xxhash.h>

namespace penumbra::ir {

Hash hash_bytes(const void* bytes, size_t size) {
  const XXH128_hash_t hash = XXH3_128bits(bytes, size);
  return {hash.low64, hash.high64};
}

void Hasher::add(Hash hash) {
  for (const uint64_t half : {hash.low, hash.high}) {
    add(static_cast<uint32_t>(half));
    add(static_cast<uint32_t>(half >> 32));
  }
}

void Hasher::add(std::span<const uint32_t> words) {
  add(static_cast<uint32_t>(words.size()));
  words_.insert(words_.end(), words.begin(), words.end());
}

void Hasher::add(const Instruction& instruction) {
  const auto& [a, b, c] = instruction.operands;
  words_.insert(words_.end(), {static_cast<uint32_t>(instruction.op), a, b, c, instruction.detail});
}

void Hasher::add(const LookupSite& site) {
  add(site.arguments);
  words_.insert(words_.end(), {site.given, static_cast<uint32_t>(site.kind), site.texture, site.component});
  for (const int8_t offset : site.offset) add(static_cast<uint8_t>(offset));
}

}  // namespace penumbra::ir
