// Machine code kept between runs. Any number of processes may share a folder, and no failure is more than a miss.
//
// An entry is a file, FOLDER/SHELF/KEY: a header with the format's version, the key and a checksum, then the code.
// It is written under another name and renamed. A shelf that outgrows its share of the limit loses its oldest entries.
#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <span>
#include <vector>

#include "base/settings.hpp"
#include "ir/shader.hpp"

namespace penumbra::jit {

// Covers the program, the instruction set and this very build of the driver. Empty if the build has no id.
std::optional<ir::Hash> cache_key(ir::Hash program, Isa isa);

std::vector<std::byte> encode_cache_entry(ir::Hash key, std::span<const std::byte> code);
// The code within an entry. Empty unless the entry is whole, of this version, and for this key.
std::span<const std::byte> decode_cache_entry(ir::Hash key, std::span<const std::byte> entry);

class DiskCache {
 public:
  static constexpr uint64_t kDefaultLimit = uint64_t{64} << 20;  // In bytes on disk.
  static constexpr uint64_t kShelves = 64;

  explicit DiskCache(std::filesystem::path folder, uint64_t limit = kDefaultLimit)
      : folder_(std::move(folder)), shelf_limit_(limit / kShelves) {}

  // Empty for a miss. A file that another user could have written is a miss.
  [[nodiscard]] std::vector<std::byte> find(ir::Hash key) const;
  void add(ir::Hash key, std::span<const std::byte> code) const;
  [[nodiscard]] std::filesystem::path path_of(ir::Hash key) const;

 private:
  void trim(const std::filesystem::path& shelf) const;

  std::filesystem::path folder_;
  uint64_t shelf_limit_;
};

}  // namespace penumbra::jit
