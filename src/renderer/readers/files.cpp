// Finding and reading the files that a model names.
#include "readers/files.hpp"

#include <dirent.h>
#include <fcntl.h>
#include <strings.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>

#include "readers/allowance.hpp"
#include "scene/error.hpp"
#include "scene/limits.hpp"
#include "scene/paths.hpp"

namespace penumbra::scene {
namespace {

// The entry of `folder` that has that name, or failing that the first that differs from it only in case.
std::string match_entry(const std::string& folder, const std::string& name) {
  if (access(text(folder, "/", name).c_str(), F_OK) == 0) return name;
  std::string match;
  DIR* listing = opendir(folder.c_str());
  if (!listing) return name;
  while (const dirent* entry = readdir(listing)) {
    if (strcasecmp(entry->d_name, name.c_str()) == 0 && (match.empty() || entry->d_name < match)) match = entry->d_name;
  }
  closedir(listing);
  return match.empty() ? name : match;
}

std::string join_ignoring_case(std::string path, const std::string& relative) {
  for (size_t start = 0; start < relative.size();) {
    const size_t end = std::min(relative.find('/', start), relative.size());
    path += "/" + match_entry(path, relative.substr(start, end - start));
    start = end + 1;
  }
  return path;
}

}  // namespace

ModelFiles::ModelFiles(std::string model_path, const std::string& confine) : model_path_(std::move(model_path)) {
  if (confine.empty()) return;
  confine_ = real_path(confine);
  if (confine_.empty()) fail("cannot confine reading to ", confine, ": ", system_error_text());
  if (!confine_.ends_with('/')) confine_ += '/';
}

Bytes ModelFiles::read_model() {
  Bytes bytes = read(model_path_);
  if (bytes.empty()) fail("the file is empty");
  return bytes;
}

Bytes ModelFiles::read_referenced(std::string name) {
  if (name.find("://") != std::string::npos && !name.starts_with("file://")) fail("URLs are not opened");
  if (name.starts_with("file://")) name.erase(0, std::string_view("file://").size());
  std::replace(name.begin(), name.end(), '\\', '/');
  const std::string folder = folder_of(model_path_);
  const std::string as_named = name.starts_with('/') ? name : join_ignoring_case(folder, name);
  const std::string bare_name = name.substr(name.rfind('/') + 1);
  for (const std::string& candidate :
       {as_named, join_ignoring_case(folder, bare_name), join_ignoring_case(folder, "textures/" + bare_name)}) {
    const std::string real = real_path(candidate);
    if (!real.empty() && is_allowed(real)) return read(candidate);
  }
  // One answer for both cases, so that an upload cannot learn what exists outside.
  fail(confine_.empty() ? "no such file" : "no such file inside the folder that reading is confined to");
}

bool ModelFiles::is_allowed(const std::string& real) const { return real.starts_with(confine_); }

Bytes ModelFiles::read(const std::string& path) {
  const std::string real = real_path(path);
  if (real.empty()) fail(system_error_text());
  if (!is_allowed(real)) fail("it is outside the folder that reading is confined to");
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
  if (std::find(paths_read_.begin(), paths_read_.end(), real) == paths_read_.end()) {
    paths_read_.push_back(real);
    allow_for_file(size);
  }
  Bytes bytes(size);
  if (!file.read(bytes.data(), size)) fail("it could not be read to its end");
  return bytes;
}

}  // namespace penumbra::scene
