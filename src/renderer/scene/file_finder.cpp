// Roots are compared with real paths, so neither `..` nor a link leads out of them.
#include "scene/file_finder.hpp"

#include <unistd.h>

#include <algorithm>
#include <climits>
#include <filesystem>

#include "scene/error.hpp"
#include "scene/formats.hpp"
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

// Empty if there is none. The file system's root is nobody's package.
std::string package_around(const std::string& folder) {
  for (std::string above = folder; above.size() > 1; above = folder_of(above)) {
    if (access((above + "/package.xml").c_str(), F_OK) == 0) return above;
  }
  return {};
}

std::string declared_name(const std::string& package_folder) {
  constexpr std::string_view kTag = "<name>";
  const MappedFile manifest(package_folder + "/package.xml");
  std::string_view rest = manifest.bytes().value_or("");
  if (rest.find(kTag) == std::string_view::npos) return {};
  rest.remove_prefix(rest.find(kTag) + kTag.size());
  return std::string(trimmed(rest.substr(0, rest.find('<'))));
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
  const bool is_robot = format_of(model_path_) == Format::kUrdf;
  if (is_robot) package_folder_ = package_around(model_folders_.back());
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
    if (is_robot) roots_.push_back(with_slash(resolve(folder, "../meshes")));
  }
  if (!package_folder_.empty()) roots_.push_back(with_slash(package_folder_));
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

// Nothing that the URDF says widens the roots: a package's name only picks among files that may be read anyway.
FoundFile FileFinder::find_in_package(const std::string& package, const std::string& name) const {
  const std::string& home = model_folders_.back();
  std::vector<std::string> places;
  if (!package_folder_.empty() && declared_name(package_folder_) == package) places.push_back(package_folder_);
  for (fs::path above = home; above.has_relative_path(); above = above.parent_path()) {
    if (above.filename() == package) places.push_back(above);
    places.push_back(above / package);
  }
  // A download often has no package.xml, and a folder of another name.
  if (package_folder_.empty()) places.insert(places.end(), {home, folder_of(home)});
  FoundFile failure{.path = text(folder_of(home), "/", package, "/", name), .problem = kOutside};
  for (const std::string& place : places) {
    FoundFile found = look_at(resolve(place, name));
    if (!found.real_path.empty()) return found;
    const bool is_own = package_folder_.empty() || !real_path(place).empty();
    if (failure.problem == kOutside && found.problem != kOutside && is_own) failure = std::move(found);
  }
  return failure;
}

FoundFile FileFinder::find(std::string name, const std::string& named_in) const {
  constexpr std::string_view kFileScheme = "file://";
  if (name.starts_with(kFileScheme)) name.erase(0, kFileScheme.size());
  if (name.size() > PATH_MAX || name.find('\0') != std::string::npos) return {.problem = "that is no file's name"};
  std::ranges::replace(name, '\\', '/');
  if (const size_t scheme_end = name.find("://"); scheme_end != std::string::npos) {
    const size_t slash = name.find('/', scheme_end + 3);
    const bool in_package = name.starts_with("package://") || name.starts_with("model://");
    if (!in_package || slash == std::string::npos) return {.problem = "URLs are not opened"};
    return find_in_package(name.substr(scheme_end + 3, slash - scheme_end - 3), "." + name.substr(slash));
  }
  std::vector<std::string> folders;
  for (const std::string& folder : model_folders_) folders.push_back(resolve(folder, named_in));
  if (!named_in.empty()) folders.insert(folders.end(), model_folders_.begin(), model_folders_.end());
  FoundFile as_named;
  for (const std::string& folder : folders) {
    FoundFile found = look_at(resolve(folder, name));
    if (!found.real_path.empty()) return found;
    if (as_named.path.empty()) as_named = std::move(found);
  }
  // Simulators also look for a robot's files from the folder above its own, and from its package.
  if (named_in.empty() && format_of(model_path_) == Format::kUrdf && is_plain_relative(name)) {
    for (const std::string& folder : {folder_of(model_folders_.back()), package_folder_}) {
      if (folder.empty()) continue;
      if (FoundFile found = look_at(resolve(folder, name)); !found.real_path.empty()) return found;
    }
  }
  // Even the case of its letters would tell what is there.
  if (as_named.problem == kOutside) as_named.path = (fs::path(folders.front()) / name).lexically_normal();

  // If `red/` is here without `red/skin.png`, some other skin.png is not that file.
  const std::string named_folder = real_path(folder_of(as_named.path));
  if (is_plain_relative(name) && named_folder != folders.front() && !named_folder.empty() && allows(named_folder)) {
    return as_named;
  }
  const std::string bare_name = name.substr(name.rfind('/') + 1);
  for (const std::string& folder : folders) {
    for (const char* place : {"./", "textures/", "../textures/", "../materials/textures/"}) {
      FoundFile stand_in = look_at(resolve(folder, place + bare_name));
      stand_in.is_stand_in = true;
      if (!stand_in.real_path.empty()) return stand_in;
    }
  }
  return as_named;
}

std::string FileFinder::relative_folder_of(const FoundFile& file) const {
  const std::string& home =
      model_folders_[file.path.starts_with(with_slash(model_folders_.front())) ? 0 : model_folders_.size() - 1];
  const std::string folder = fs::path(folder_of(file.path)).lexically_relative(home);
  return folder == "." ? "" : folder;
}

bool is_plain_relative(std::string name) {
  std::ranges::replace(name, '\\', '/');
  return !name.starts_with('/') && name.find(':') == std::string::npos &&
         !fs::path(name).lexically_normal().string().starts_with("../");
}

}  // namespace penumbra::scene
