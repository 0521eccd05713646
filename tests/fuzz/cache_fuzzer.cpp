// The reader of the disk cache gives code only from an entry that is exactly what its writer would make.
#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <span>
#include <vector>

#include "jit/disk_cache.hpp"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  using penumbra::jit::decode_cache_entry;
  using penumbra::jit::encode_cache_entry;
  constexpr penumbra::ir::Hash kKey{1, 2};
  const auto check = [&](std::span<const std::byte> entry) {
    const std::span<const std::byte> code = decode_cache_entry(kKey, entry);
    if (!code.empty() && !std::ranges::equal(encode_cache_entry(kKey, code), entry)) std::abort();
  };
  const auto input = std::as_bytes(std::span(data, size));
  check(input);
  if (size < 3) return 0;

  // No fuzzer guesses a checksum, so the input also serves as code, and says how to damage its entry.
  std::vector<std::byte> entry = encode_cache_entry(kKey, input);
  if (!std::ranges::equal(decode_cache_entry(kKey, entry), input)) std::abort();
  entry[data[0] % entry.size()] ^= input[1];
  entry.resize(entry.size() - (data[2] % entry.size()));
  check(entry);
  return 0;
}
