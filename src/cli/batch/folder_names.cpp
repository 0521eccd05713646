// A folder has its model's name. Where models share one, the parts of their paths that differ tell them apart. Names
// differ in more than case, so that the batch can be copied to any file system.
#include "cli/batch/folder_names.hpp"

#include <filesystem>
#include <map>

#include "scene/paths.hpp"

namespace penumbra::cli {
namespace {

using Words = std::vector<std::string>;

// Each path's folders, without those at the start and at the end that all of them have.
std::vector<Words> differing_folders(std::span<BatchModel* const> models) {
  std::vector<Words> all;
  for (const BatchModel* model : models) {
    const std::filesystem::path folder = std::filesystem::path(model->source).parent_path().relative_path();
    all.emplace_back(folder.begin(), folder.end());
  }
  const auto share = [&](const auto& word_of) {
    return std::ranges::all_of(all,
                               [&](const Words& words) { return !words.empty() && word_of(words) == word_of(all[0]); });
  };
  while (share([](const Words& words) { return words.front(); })) {
    for (Words& words : all) words.erase(words.begin());
  }
  while (share([](const Words& words) { return words.back(); })) {
    for (Words& words : all) words.pop_back();
  }
  return all;
}

// The last words win, if a file system would refuse them all.
std::string joined(const Words& words) {
  constexpr size_t kLongestName = 200;
  std::string name = words.back();
  for (size_t i = words.size() - 1; i-- > 0 && name.size() + words[i].size() < kLongestName;)
    name.insert(0, words[i] + "-");
  return name.empty() || name.starts_with('.') ? "model" + name : name;
}

// For models with one stem. If no other model has another, the stem says nothing.
std::vector<std::string> wanted_names(std::span<BatchModel* const> models, bool are_all) {
  std::vector<Words> all = differing_folders(models);
  std::map<Words, size_t> in_folder;
  for (const Words& words : all) ++in_folder[words];
  std::vector<std::string> names;
  for (size_t i = 0; i < models.size(); ++i) {
    Words& words = all[i];
    const bool has_twin = in_folder[words] > 1;
    if (!are_all || words.empty()) words.push_back(std::filesystem::path(models[i]->source).stem());
    if (has_twin) words.push_back(scene::extension_of(models[i]->source));
    names.push_back(joined(words));
  }
  return names;
}

}  // namespace

void name_folders(Manifest& manifest) {
  if (std::ranges::none_of(manifest.models, &std::string::empty, &BatchModel::folder)) return;
  std::set<std::string> taken{kManifestName, kContactSheetName};
  if (manifest.settings.formats.coco) taken.insert(dataset::kCocoName);
  if (manifest.settings.formats.bop) taken.insert(dataset::kBopName);
  std::map<std::string, std::vector<BatchModel*>> by_stem;
  for (BatchModel& model : manifest.models) {
    if (!model.folder.empty()) taken.insert(scene::lower_case(model.folder));
    by_stem[scene::lower_case(std::filesystem::path(model.source).stem().string())].push_back(&model);
  }
  std::map<std::string, size_t> repeats;
  for (const auto& [stem, models] : by_stem) {
    const std::vector<std::string> names = wanted_names(models, by_stem.size() == 1);
    for (size_t i = 0; i < models.size(); ++i) {
      std::string& folder = models[i]->folder;
      if (!folder.empty()) continue;
      folder = names[i];
      while (!taken.insert(scene::lower_case(folder)).second)
        folder = scene::text(names[i], "-", ++repeats[names[i]] + 1);
    }
  }
}

}  // namespace penumbra::cli
