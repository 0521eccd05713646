// Reading the files that a model names.
#include "readers/common/files.hpp"

#include <fcntl.h>
#include <sys/stat.h>

#include <algorithm>
#include <filesystem>

#include "readers/common/allowance.hpp"
#include "readers/common/text.hpp"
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

ModelFiles::Within::Within(ModelFiles& files, const std::string& name)
    : files_(files), outer_path_(files.current_path_), outer_folder_(files.named_in_) {
  const FoundFile found = files.finder_.find(name, files.named_in_);
  files.current_path_ = found.path;
  files.named_in_ = files.finder_.relative_folder_of(found);
}

ModelFiles::Within::~Within() {
  files_.current_path_ = std::move(outer_path_);
  files_.named_in_ = std::move(outer_folder_);
}

ModelFiles::ModelFiles(std::string model_path, const std::string& confine, bool digests)
    : current_path_(std::move(model_path)), digests_(digests), finder_(current_path_, confine, listings_) {}

Bytes ModelFiles::read_model() {
  const FoundFile found = finder_.find_model();
  Bytes bytes = read(found, entry_for("", found));
  if (bytes.empty()) fail("the file is empty");
  return bytes;
}

Bytes ModelFiles::read_referenced(const std::string& name) {
  if (name.empty()) fail("it has no name");
  const FoundFile found = finder_.find(name, named_in_);
  SourceFile& entry = entry_for(name, found);
  entry.needed = true;
  Bytes bytes = read(found, entry);
  check_unambiguous(name, found);
  return bytes;
}

bool ModelFiles::can_read(const std::string& name) {
  const FoundFile found = finder_.find(name, named_in_);
  if (found.real_path.empty() && !name.empty()) entry_for(name, found).needed = true;
  return !found.real_path.empty();
}

void ModelFiles::note_unread(const std::string& name) {
  if (name.empty() || entry_by_name_.contains({named_in_, name})) return;
  entry_for(name, finder_.find(name, named_in_)).needed = false;
}

SourceFile& ModelFiles::entry_for(const std::string& name, const FoundFile& found) {
  const auto [known, is_new] = entry_by_name_.try_emplace({named_in_, name}, record_.size());
  if (!is_new) return record_[known->second];
  if (!name.empty() && !found.real_path.empty() && is_plain_relative(name)) {
    spellings_[found.real_path].try_emplace(folder_named_by(name), Spelling{name, found.is_stand_in});
  }
  return record_.emplace_back(
      SourceFile{.name = name, .path = found.path, .stamp = stamp_of(found.real_path), .named_in = named_in_});
}

// `red/skin.png` and `blue/skin.png` are two files, so one skin.png cannot stand in for both.
void ModelFiles::check_unambiguous(const std::string& name, const FoundFile& found) {
  if (!is_plain_relative(name)) return;
  for (const auto& [folder, other] : spellings_[found.real_path]) {
    if (folder != folder_named_by(name) && (found.is_stand_in || other.is_stand_in)) {
      fail("the model also names '", other.name, "', and only one file of that name is there");
    }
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

std::string file_named_by(std::string_view uri, ModelFiles& files) {
  std::string decoded = decode_percents(uri);
  return decoded != uri && !files.can_read(decoded) && files.can_read(std::string(uri)) ? std::string(uri) : decoded;
}

}  // namespace penumbra::scene
