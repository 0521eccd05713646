// Reading the files that a model names.
#include "readers/files.hpp"

#include <fcntl.h>
#include <sys/stat.h>

#include <algorithm>
#include <filesystem>

#include "readers/allowance.hpp"
#include "scene/error.hpp"
#include "scene/limits.hpp"
#include "scene/paths.hpp"

namespace penumbra::scene {
namespace {

// The same for all spellings of one relative path.
std::string folder_named_by(std::string name) {
  std::ranges::replace(name, '\\', '/');
  return std::filesystem::path(lower_case(name)).lexically_normal().parent_path();
}

}  // namespace

ModelFiles::ModelFiles(std::string model_path, const std::string& confine, bool digests)
    : model_path_(std::move(model_path)), digests_(digests), finder_(model_path_, confine, listings_) {}

Bytes ModelFiles::read_model() {
  const FoundFile found = finder_.find_model();
  Bytes bytes = read(found, entry_for("", found));
  if (bytes.empty()) fail("the file is empty");
  return bytes;
}

Bytes ModelFiles::read_referenced(const std::string& name) {
  if (name.empty()) fail("it has no name");
  const FoundFile found = finder_.find(name);
  SourceFile& entry = entry_for(name, found);
  entry.needed = true;
  Bytes bytes = read(found, entry);
  check_unambiguous(name, found);
  return bytes;
}

void ModelFiles::note_unread(const std::string& name) {
  if (!entry_by_name_.contains(name)) entry_for(name, finder_.find(name)).needed = false;
}

SourceFile& ModelFiles::entry_for(const std::string& name, const FoundFile& found) {
  const auto [known, is_new] = entry_by_name_.try_emplace(name, record_.size());
  if (is_new) record_.push_back({.name = name, .path = found.path, .stamp = stamp_of(found.real_path)});
  return record_[known->second];
}

// `red/skin.png` and `blue/skin.png` are two files, so one skin.png cannot stand in for both.
void ModelFiles::check_unambiguous(const std::string& name, const FoundFile& found) {
  if (!is_plain_relative(name)) return;
  const std::string& first = first_name_by_real_path_.try_emplace(found.real_path, name).first->second;
  if (folder_named_by(first) != folder_named_by(name) && (found.is_stand_in || finder_.find(first).is_stand_in)) {
    fail("the model also names '", first, "', and only one file of that name is there");
  }
}

Bytes ModelFiles::read(const FoundFile& found, SourceFile& entry) {
  const std::string& real = found.real_path;
  if (real.empty()) fail(found.problem);
  // Opening a device can itself have effects, so look first.
  struct stat before{};
  if (stat(real.c_str(), &before) != 0) fail(system_error_text());
  if (S_ISDIR(before.st_mode)) fail("it is a folder, not a file");
  if (!S_ISREG(before.st_mode)) fail("it is a device, pipe or socket, not a regular file");
  const Descriptor file(open(real.c_str(), O_RDONLY | O_NONBLOCK | O_NOFOLLOW | O_CLOEXEC));
  struct stat opened{};
  if (file.get() < 0 || fstat(file.get(), &opened) != 0) fail(system_error_text());
  if (opened.st_dev != before.st_dev || opened.st_ino != before.st_ino) fail("it was replaced while being opened");

  const auto size = static_cast<size_t>(opened.st_size);
  if (size > kMaxFileBytes) fail("it is larger than the limit of 4 GiB");
  if (real_paths_read_.insert(real).second) allow_for_file(size);
  Bytes bytes(size);
  if (!file.read(bytes.data(), size)) fail("it could not be read to its end");
  if (digests_) entry.digest = digest_of(as_text(bytes));
  return bytes;
}

}  // namespace penumbra::scene
