#include "jit/disk_cache.hpp"

#include <elf.h>
#include <fcntl.h>
#include <link.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cinttypes>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <string>
#include <tuple>

#include "ir/hasher.hpp"

// The linker's name for the ELF header of the file that holds this code.
extern "C" const Elf64_Ehdr __ehdr_start;  // NOLINT(bugprone-reserved-identifier,readability-identifier-naming)

namespace penumbra::jit {
namespace {

namespace fs = std::filesystem;

constexpr size_t kKeyDigits = 32;
constexpr uint64_t kDiskBlock = 4096;

struct EntryHeader {
  std::array<char, 12> magic{'p', 'e', 'n', 'u', 'm', 'b', 'r', 'a', ' ', 'j', 'i', 't'};
  uint32_t version = 1;
  ir::Hash key;
  ir::Hash checksum;  // Of the code.

  bool operator==(const EntryHeader&) const = default;
};

EntryHeader header_for(ir::Hash key, std::span<const std::byte> code) {
  return {.key = key, .checksum = ir::hash_bytes(code.data(), code.size())};
}

std::optional<ir::Hash> find_build_id() {
  const auto* file = reinterpret_cast<const char*>(&__ehdr_start);
  const std::span segments(reinterpret_cast<const Elf64_Phdr*>(file + __ehdr_start.e_phoff), __ehdr_start.e_phnum);
  const uint64_t first_address = std::ranges::find(segments, Elf64_Word{PT_LOAD}, &Elf64_Phdr::p_type)->p_vaddr;
  for (const Elf64_Phdr& segment : segments) {
    const auto aligned = [&](size_t bytes) { return (bytes + segment.p_align - 1) & ~(segment.p_align - 1); };
    for (size_t at = 0; segment.p_type == PT_NOTE && at + sizeof(Elf64_Nhdr) <= segment.p_memsz;) {
      const char* start = file + (segment.p_vaddr - first_address) + at;
      const auto& note = *reinterpret_cast<const Elf64_Nhdr*>(start);
      const size_t contents = aligned(sizeof note + note.n_namesz);
      if (note.n_type == NT_GNU_BUILD_ID) return ir::hash_bytes(start + contents, note.n_descsz);
      at += aligned(contents + note.n_descsz);
    }
  }
  return std::nullopt;
}

std::vector<std::byte> read_own_file(const fs::path& path, uint64_t max_size) {
  const int file = open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK);
  if (file < 0) return {};
  std::vector<std::byte> bytes;
  struct stat status{};
  if (fstat(file, &status) == 0 && S_ISREG(status.st_mode) && status.st_uid == geteuid() &&
      (status.st_mode & (S_IWGRP | S_IWOTH)) == 0 && static_cast<uint64_t>(status.st_size) <= max_size) {
    bytes.resize(status.st_size);
    if (read(file, bytes.data(), bytes.size()) != status.st_size) bytes.clear();
    futimens(file, nullptr);  // What is in use is the last to go.
  }
  close(file);
  return bytes;
}

void write_whole_file(const fs::path& path, std::span<const std::byte> bytes) {
  rlimit limit{};
  if (getrlimit(RLIMIT_FSIZE, &limit) != 0 || bytes.size() > limit.rlim_cur) return;  // That would raise a signal.
  std::string draft = path.string() + ".XXXXXX";
  const int file = mkostemp(draft.data(), O_CLOEXEC);
  if (file < 0) return;
  const bool written = write(file, bytes.data(), bytes.size()) == static_cast<ssize_t>(bytes.size());
  if (close(file) != 0 || !written || std::rename(draft.c_str(), path.c_str()) != 0) unlink(draft.c_str());
}

// An entry, or a draft that a killed process has left. The folder may be one that holds other files too.
bool is_ours(const fs::path& path) {
  const std::string stem = path.stem().string();
  return stem.size() == kKeyDigits && stem.find_first_not_of("0123456789abcdef") == std::string::npos;
}

}  // namespace

std::optional<ir::Hash> cache_key(ir::Hash program, Isa isa) {
  const std::optional<ir::Hash> build = find_build_id();
  if (!build) return std::nullopt;
  ir::Hasher hasher;
  hasher.add(*build);
  hasher.add(program);
  hasher.add(static_cast<uint32_t>(isa));
  return hasher.finish();
}

std::vector<std::byte> encode_cache_entry(ir::Hash key, std::span<const std::byte> code) {
  const EntryHeader header = header_for(key, code);
  std::vector<std::byte> entry(sizeof header + code.size());
  std::memcpy(entry.data(), &header, sizeof header);
  std::ranges::copy(code, entry.begin() + sizeof header);
  return entry;
}

std::span<const std::byte> decode_cache_entry(ir::Hash key, std::span<const std::byte> entry) {
  EntryHeader header;
  if (entry.size() < sizeof header) return {};
  std::memcpy(&header, entry.data(), sizeof header);
  const std::span<const std::byte> code = entry.subspan(sizeof header);
  return header == header_for(key, code) ? code : std::span<const std::byte>();
}

fs::path DiskCache::path_of(ir::Hash key) const {
  std::array<char, 64> name{};
  std::snprintf(name.data(), name.size(), "code-%02" PRIx64 "/%016" PRIx64 "%016" PRIx64, key.low % kShelves, key.high,
                key.low);
  return folder_ / name.data();
}

std::vector<std::byte> DiskCache::find(ir::Hash key) const {
  const std::vector<std::byte> entry = read_own_file(path_of(key), shelf_limit_);
  const std::span<const std::byte> code = decode_cache_entry(key, entry);
  return {code.begin(), code.end()};
}

void DiskCache::add(ir::Hash key, std::span<const std::byte> code) const {
  if (code.empty() || sizeof(EntryHeader) + code.size() > shelf_limit_) return;
  const fs::path path = path_of(key);
  std::error_code ignored;
  fs::create_directories(path.parent_path(), ignored);
  write_whole_file(path, encode_cache_entry(key, code));
  trim(path.parent_path());
}

void DiskCache::trim(const fs::path& shelf) const {
  std::vector<std::tuple<fs::file_time_type, uint64_t, fs::path>> files;
  std::error_code error;
  for (fs::directory_iterator file(shelf, error); !error && file != fs::directory_iterator(); file.increment(error)) {
    std::error_code gone;
    const uint64_t blocks = (file->file_size(gone) + kDiskBlock - 1) / kDiskBlock;
    if (!gone && is_ours(file->path())) files.emplace_back(file->last_write_time(gone), blocks * kDiskBlock, *file);
  }
  std::ranges::sort(files, std::greater());
  uint64_t total = 0;
  for (const auto& [time, bytes, path] : files) {
    total += bytes;
    if (total > shelf_limit_) fs::remove(path, error);
  }
}

}  // namespace penumbra::jit
