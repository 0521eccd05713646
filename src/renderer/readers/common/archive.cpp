// An entry's checksum is tested as its last byte is read.
#include "readers/common/archive.hpp"

#include <zip.h>

#include <algorithm>
#include <filesystem>

#include "readers/common/text.hpp"
#include "scene/limits.hpp"
#include "scene/paths.hpp"

namespace penumbra::scene {
namespace {

std::string entry_key(std::string name) {
  std::ranges::replace(name, '\\', '/');
  return std::filesystem::path("/" + lower_case(decode_percents(name))).lexically_normal().relative_path();
}

}  // namespace

Archive::Archive(Bytes file) : file_(std::move(file)), archive_(nullptr, zip_discard) {
  if (!is_one(file_)) fail("it is not a ZIP archive");
  zip_source_t* source = zip_source_buffer_create(file_.data(), file_.size(), 0, nullptr);
  if (!source) throw std::bad_alloc();
  archive_.reset(zip_open_from_source(source, ZIP_RDONLY, nullptr));
  if (!archive_) {
    zip_source_free(source);
    fail("its ZIP archive is truncated or damaged");
  }
  for (int64_t i = 0; i < zip_get_num_entries(archive_.get(), 0); ++i) {
    if (const char* name = zip_get_name(archive_.get(), i, ZIP_FL_ENC_RAW))
      index_by_name_.try_emplace(entry_key(name), i);
  }
}

bool Archive::contains(const std::string& name) const { return index_by_name_.contains(entry_key(name)); }

Bytes Archive::read(const std::string& name) const {
  const auto found = index_by_name_.find(entry_key(name));
  if (found == index_by_name_.end()) fail("it is not in the archive");
  zip_stat_t status{};
  zip_stat_index(archive_.get(), found->second, 0, &status);
  if (status.encryption_method != ZIP_EM_NONE) fail("it is encrypted");
  if (status.size > kMaxFileBytes) fail("it is larger than the limit of 4 GiB");
  const std::unique_ptr<zip_file_t, int (*)(zip_file_t*)> entry(zip_fopen_index(archive_.get(), found->second, 0),
                                                                zip_fclose);
  if (!entry) fail("it is damaged, or compressed by a method that is not read");
  // In pieces, so that a false size takes no memory.
  constexpr size_t kPieceBytes = 1 << 20;
  Bytes bytes;
  for (int64_t count = 1; count > 0;) {
    const size_t held = bytes.size();
    bytes.resize(held + std::min<size_t>(kPieceBytes, status.size - held + 1));
    count = zip_fread(entry.get(), &bytes[held], bytes.size() - held);
    if (count < 0 || held + count > status.size) fail("it is damaged");
    bytes.resize(held + count);
  }
  return bytes;
}

std::string Archive::find_by_extension(std::string_view extension) const {
  std::string best;
  for (const auto& [name, index] : index_by_name_) {
    if (extension_of(name) != extension || name.starts_with("__macosx/")) continue;
    if (best.empty() || std::ranges::count(name, '/') < std::ranges::count(best, '/')) best = name;
  }
  return best;
}

}  // namespace penumbra::scene
