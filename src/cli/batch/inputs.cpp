// Folders, globs and lists.
#include "cli/batch/inputs.hpp"

#include <fnmatch.h>
#include <glob.h>

#include <filesystem>
#include <set>
#include <sstream>

#include "output/files.hpp"
#include "scene/error.hpp"
#include "scene/load.hpp"
#include "scene/paths.hpp"

namespace penumbra::cli {
namespace {

namespace fs = std::filesystem;
using ModelPaths = std::set<std::string>;

// A link to a file keeps its own name, which has the format's ending.
void add_model_path(const fs::path& path, ModelPaths& models) {
  std::error_code ignored;
  const fs::path absolute = fs::absolute(path);
  const fs::path folder = fs::canonical(absolute.parent_path(), ignored);
  models.insert(folder.empty() ? absolute : folder / absolute.filename());
}

// Hidden entries include the ._NAME files that macOS leaves beside each model.
void search_folder(const fs::path& folder, ModelPaths& models, const std::string& pattern = "*") {
  for (auto entry = fs::recursive_directory_iterator(folder); entry != fs::recursive_directory_iterator(); ++entry) {
    const fs::path& path = entry->path();
    if (path.filename().string().starts_with('.')) {
      entry.disable_recursion_pending();
    } else if (scene::has_model_extension(path) && fnmatch(pattern.c_str(), path.c_str(), 0) == 0 &&
               !entry->is_directory()) {
      add_model_path(path, models);
    }
  }
}

// In a pattern, "**/" stands for any number of folders.
void expand_glob(const std::string& pattern, ModelPaths& models) {
  const size_t any_depth = pattern.find("**/");
  const std::string head = any_depth == std::string::npos ? pattern : pattern.substr(0, any_depth) + ".";
  glob_t found{};
  glob(head.c_str(), GLOB_BRACE | GLOB_TILDE, nullptr, &found);
  const std::vector<std::string> matches(found.gl_pathv, found.gl_pathv + found.gl_pathc);
  globfree(&found);
  for (const std::string& match : matches) {
    if (fs::is_directory(match)) {
      search_folder(match, models, any_depth == std::string::npos ? "*" : "*" + pattern.substr(any_depth + 2));
    } else if (scene::has_model_extension(match)) {
      add_model_path(match, models);
    }
  }
}

void add_input(const std::string& input, ModelPaths& models) {
  std::error_code ignored;
  ModelPaths found;
  if (fs::is_directory(input, ignored)) {
    search_folder(input, found);
  } else if (!fs::exists(input, ignored) && input.find_first_of("*?[{") != std::string::npos) {
    expand_glob(input, found);
  } else {
    add_model_path(input, found);
  }
  if (found.empty()) scene::fail("there are no models in ", input);
  models.merge(found);
}

// A line is relative to the list's folder if something of that name is there, and else to the working folder.
void read_list(const std::string& path, ModelPaths& models) {
  constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";
  constexpr std::string_view kBlanks = " \t\r";
  const std::string text = output::read_file(path);
  if (text.find('\0') != std::string::npos) scene::fail(path, " is not UTF-8 text");
  std::istringstream lines(text.substr(text.starts_with(kByteOrderMark) ? kByteOrderMark.size() : 0));
  for (std::string line; std::getline(lines, line);) {
    line.erase(line.find_last_not_of(kBlanks) + 1).erase(0, line.find_first_not_of(kBlanks));
    if (line.empty() || line.starts_with('#')) continue;
    std::error_code ignored;
    const fs::path beside = fs::path(path).parent_path() / line;
    add_input(fs::exists(beside, ignored) ? beside.string() : line, models);
  }
}

}  // namespace

std::vector<std::string> find_models(std::span<const std::string> inputs) {
  ModelPaths models;
  for (const std::string& input : inputs) {
    const std::string extension = scene::extension_of(input);
    extension == "txt" || extension == "lst" ? read_list(input, models) : add_input(input, models);
  }
  if (models.empty()) scene::fail("the inputs name no models");
  return {models.begin(), models.end()};
}

}  // namespace penumbra::cli
