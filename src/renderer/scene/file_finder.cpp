// Roots are compared with real paths, so neither `..` nor a link leads out of them.
#include "scene/file_finder.hpp"

#include <unistd.h>

#include <algorithm>
#include <climits>
#include <filesystem>

#include "scene/error.hpp"
#include "scene/paths.hpp"

namespace penumbra::scene {
namespace {

namespace fs = std::filesystem;

constexpr const char* kOutside =
    "it is outside the folder that reading is confined to, and --confine DIR (confine= in Python) sets another";

std::string with_slash(const std::string& folder) { return folder.ends_with('/') ? folder : folder + "/"; }

// Of a file that need not exist.
std::string nearest_real_path(const std::string& path) {
  for (std::string part = path; part != "/"; part = folder_of(part)) {
    if (const std::string real = real_path(part); !real.empty()) return real + path.substr(part.size());
  }
  return path;
}

}  // namespace

std::string FolderListings::match(const std::string& folder, const std::string& name) {
  if (access(text(folder, "/", name).c_str(), F_OK) == 0) return name;
  const auto [listing, is_new] = entries_by_lower_case_.try_emplace(folder);
  if (is_new) {
    std::error_code ignored;
    for (fs::directory_iterator entry(folder, ignored); entry != fs::directory_iterator(); entry.increment(ignored)) {
      const std::string spelling = entry->path().filename();
      std::string& first = listing->second.try_emplace(lower_case(spelling), spelling).first->second;
      first = std::min(first, spelling);
    }
  }
  const auto found = listing->second.find(lower_case(name));
  return found == listing->second.end() ? name : found->second;
}

FileFinder::FileFinder(const std::string& model_path, const std::string& confine, FolderListings& listings)
    : model_path_(absolute_path(model_path)), model_folders_{folder_of(model_path_)}, listings_(listings) {
  if (const std::string real = real_path(model_path_); !real.empty() && folder_of(real) != model_folders_[0]) {
    model_folders_.push_back(folder_of(real));
  }
  if (!confine.empty()) {
    const std::string root = real_path(confine);
    if (root.empty()) fail("cannot confine reading to ", confine, ": ", system_error_text());
    roots_ = {with_slash(root)};
    return;
  }
  for (const std::string& folder : model_folders_) {
    roots_.push_back(with_slash(folder));
    // Not resolved: if one of these is a link, what it leads to is outside.
    for (const char* beside : {"../textures", "../materials"}) roots_.push_back(with_slash(resolve(folder, beside)));
  }
}

bool FileFinder::allows(const std::string& real) const {
  return std::ranges::any_of(roots_,
                             [path = with_slash(real)](const std::string& root) { return path.starts_with(root); });
}

FoundFile FileFinder::look_at(const std::string& path) const {
  const std::string real = real_path(path);
  if (!real.empty()) return allows(real) ? FoundFile{path, real} : FoundFile{.path = path, .problem = kOutside};
  const std::string problem = system_error_text();
  // A link that leads nowhere gets the answer of one that leads outside.
  std::error_code ignored;
  fs::path existing = path;
  while (!fs::exists(fs::symlink_status(existing, ignored)) && existing.has_relative_path()) {
    existing = existing.parent_path();
  }
  if (!fs::exists(existing, ignored) || !allows(nearest_real_path(path))) return {.path = path, .problem = kOutside};
  return {.path = path, .problem = problem};
}

std::string FileFinder::resolve(const std::string& folder, const std::string& name) const {
  fs::path path = name.starts_with('/') ? "/" : folder;
  for (const fs::path& step : fs::path(name).lexically_normal().relative_path()) {
    if (step == "..") {
      path = path.parent_path();
    } else if (step != "." && !step.empty()) {
      path /= listings_.match(path, step);
    }
  }
  return path;
}

FoundFile FileFinder::find_model() const {
  if (real_path(model_path_).empty()) return {.path = model_path_, .problem = system_error_text()};
  return look_at(model_path_);
}

FoundFile FileFinder::find(std::string name) const {
  constexpr std::string_view kFileScheme = "file://";
  if (name.starts_with(kFileScheme)) name.erase(0, kFileScheme.size());
  if (name.find("://") != std::string::npos) return {.problem = "URLs are not opened"};
  if (name.size() > PATH_MAX || name.find('\0') != std::string::npos) return {.problem = "that is no file's name"};
  std::ranges::replace(name, '\\', '/');
  FoundFile as_named = look_at(resolve(model_folders_.front(), name));
  if (as_named.real_path.empty() && model_folders_.size() > 1) {
    if (FoundFile other = look_at(resolve(model_folders_.back(), name)); !other.real_path.empty()) return other;
  }
  if (!as_named.real_path.empty()) return as_named;
  // Even the case of its letters would tell what is there.
  if (as_named.problem == kOutside) as_named.path = (fs::path(model_folders_.front()) / name).lexically_normal();

  // If `red/` is here without `red/skin.png`, some other skin.png is not that file.
  const std::string named_folder = real_path(folder_of(as_named.path));
  if (is_plain_relative(name) && named_folder != model_folders_.front() && !named_folder.empty() &&
      allows(named_folder)) {
    return as_named;
  }
  const std::string bare_name = name.substr(name.rfind('/') + 1);
  for (const std::string& folder : model_folders_) {
    for (const char* place : {"./", "textures/", "../textures/", "../materials/textures/"}) {
      FoundFile stand_in = look_at(resolve(folder, place + bare_name));
      stand_in.is_stand_in = true;
      if (!stand_in.real_path.empty()) return stand_in;
    }
  }
  return as_named;
}

bool is_plain_relative(std::string name) {
  std::ranges::replace(name, '\\', '/');
  return !name.starts_with('/') && name.find(':') == std::string::npos &&
         !fs::path(name).lexically_normal().string().starts_with("../");
}

}  // namespace penumbra::scene
