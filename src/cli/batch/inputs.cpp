// Folders, globs and lists.
#include "cli/batch/inputs.hpp"

#include <algorithm>
#include <filesystem>
#include <set>
#include <sstream>

#include "cli/batch/globs.hpp"
#include "output/files.hpp"
#include "scene/error.hpp"
#include "scene/formats.hpp"
#include "scene/paths.hpp"

namespace penumbra::cli {
namespace {

namespace fs = std::filesystem;
using ModelPaths = std::set<std::string>;

// Hidden entries include the ._NAME files that macOS leaves beside each model.
void search_folder(const fs::path& folder, ModelPaths& models) {
  for (auto entry = fs::recursive_directory_iterator(folder); entry != fs::recursive_directory_iterator(); ++entry) {
    const fs::path& path = entry->path();
    if (path.filename().string().starts_with('.')) {
      entry.disable_recursion_pending();
    } else if (scene::has_model_extension(path) && !entry->is_directory()) {
      models.insert(scene::absolute_path(path));
    }
  }
}

struct Match {
  fs::path path;
  bool is_named = false;  // Spelled out, and so taken whatever it ends in, and even if it does not exist.
};

// What is there under that very name is no pattern.
std::vector<Match> expand(const std::string& input, const fs::path& folder) {
  std::error_code ignored;
  const auto exists = [&](const std::string& word) { return fs::exists(folder / word, ignored); };
  std::vector<Match> matches;
  for (const std::string& word : exists(input) ? std::vector{input} : expand_braces(input)) {
    if (exists(word) || !has_wildcard(word)) {
      matches.push_back({folder / word, true});
    } else {
      for (const std::string& path : expand_wildcards(word, folder)) matches.push_back({path});
    }
  }
  return matches;
}

ModelPaths models_in(const std::string& input, const fs::path& folder) {
  std::error_code ignored;
  ModelPaths models;
  for (const Match& match : expand(input, folder)) {
    if (fs::is_directory(match.path, ignored)) {
      search_folder(match.path, models);
    } else if (match.is_named || scene::has_model_extension(match.path)) {
      models.insert(scene::absolute_path(match.path));
    }
  }
  return models;
}

// A name is relative to `beside` if that holds any such model, and else to the working folder.
void add_input(const std::string& input, const fs::path& beside, ModelPaths& models) {
  ModelPaths found = beside.empty() ? ModelPaths() : models_in(input, beside);
  const auto exists = [](const std::string& path) { return scene::stamp_of(path).exists(); };
  if (std::ranges::none_of(found, exists)) found = models_in(input, ".");
  if (found.empty()) scene::fail("there are no models in ", input);
  models.merge(found);
}

void read_list(const std::string& path, ModelPaths& models) {
  constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";
  constexpr std::string_view kBlanks = " \t\r";
  const std::string text = output::read_file(path);
  if (text.find('\0') != std::string::npos) scene::fail(path, " is not UTF-8 text");
  std::istringstream lines(text.substr(text.starts_with(kByteOrderMark) ? kByteOrderMark.size() : 0));
  for (std::string line; std::getline(lines, line);) {
    line.erase(line.find_last_not_of(kBlanks) + 1).erase(0, line.find_first_not_of(kBlanks));
    if (line.empty() || line.starts_with('#')) continue;
    add_input(line, fs::path(path).parent_path(), models);
  }
}

}  // namespace

std::vector<std::string> find_models(std::span<const std::string> inputs) {
  ModelPaths models;
  for (const std::string& input : inputs) {
    const std::string extension = scene::extension_of(input);
    const std::vector<Match> lists =
        extension == "txt" || extension == "lst" ? expand(input, ".") : std::vector<Match>();
    for (const Match& list : lists) read_list(list.path, models);
    if (lists.empty()) add_input(input, {}, models);
  }
  if (models.empty()) scene::fail("the inputs name no models");
  return {models.begin(), models.end()};
}

}  // namespace penumbra::cli
