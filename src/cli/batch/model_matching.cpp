// A model is known by its absolute path; or by its path from the batch's folder, if both have moved; or by its files.
#include "cli/batch/model_matching.hpp"

#include <filesystem>
#include <map>

#include "cli/batch/folder_names.hpp"
#include "scene/paths.hpp"

namespace penumbra::cli {
namespace {

namespace fs = std::filesystem;

// In this order, the paths that end most alike are neighbours.
std::string backwards(const std::string& path) { return {path.rbegin(), path.rend()}; }

size_t common_length(std::string_view one, std::string_view other) {
  return std::ranges::mismatch(one, other).in1 - one.begin();
}

class Matcher {
 public:
  Matcher(std::span<const std::string> sources, const std::string& batch_folder, std::vector<BatchModel>& models)
      : sources_(sources),
        folder_(scene::real_path(batch_folder)),
        models_(models),
        matches_(sources.size()),
        taken_(models.size()) {}

  [[nodiscard]] std::string relative(const std::string& source) const {
    return fs::path(source).lexically_relative(folder_);
  }

  std::vector<std::optional<size_t>> run(ChangeDetector& changes) {
    match_by(&BatchModel::source, [](const std::string& source) { return source; });
    match_by(&BatchModel::relative_source, [this](const std::string& source) { return relative(source); });
    match_by_files(changes);
    return std::move(matches_);
  }

 private:
  void match(size_t source, size_t model) {
    matches_[source] = model;
    taken_[model] = true;
  }

  void match_by(std::string BatchModel::* key, const auto& key_of) {
    std::map<std::string_view, size_t> free;
    for (size_t i = 0; i < models_.size(); ++i) {
      if (!taken_[i]) free.emplace(models_[i].*key, i);
    }
    for (size_t i = 0; i < sources_.size() && !free.empty(); ++i) {
      if (matches_[i]) continue;
      if (const auto found = free.extract(output::as_utf8(key_of(sources_[i])))) match(i, found.mapped());
    }
  }

  // Version 1 has no relative paths, but a project that moved or was copied has the batch below the part that changed.
  [[nodiscard]] bool moved_with_batch(const BatchModel& model, const std::string& source, size_t common_end) const {
    const std::string project = source.substr(0, source.find('/', source.size() - common_end) + 1);
    return model.relative_source.empty() && (folder_ + "/").starts_with(project);
  }

  void match_by_files(ChangeDetector& changes) {
    std::map<std::string, size_t> free;
    for (size_t i = 0; i < models_.size(); ++i) {
      if (!taken_[i] && models_[i].has_views()) free.emplace(backwards(models_[i].source), i);
    }
    for (size_t i = 0; i < sources_.size() && !free.empty(); ++i) {
      if (matches_[i]) continue;
      const std::string& source = sources_[i];
      const std::string key = backwards(source);
      const auto likeness = [&](auto entry) { return entry == free.end() ? 0 : common_length(entry->first, key); };
      auto best = free.lower_bound(key);
      if (best != free.begin() && likeness(std::prev(best)) > likeness(best)) --best;
      if (likeness(best) <= key.find('/')) continue;  // Not even the file's name is the same.
      BatchModel& model = models_[best->second];
      const bool has_left = !scene::stamp_of(model.source).exists();
      if ((has_left || moved_with_batch(model, source, likeness(best))) && !changes.has_changed(model, source)) {
        match(i, best->second);
        free.erase(best);
      }
    }
  }

  std::span<const std::string> sources_;
  std::string folder_;
  std::vector<BatchModel>& models_;
  std::vector<std::optional<size_t>> matches_;
  std::vector<bool> taken_;
};

}  // namespace

std::vector<size_t> match_models(std::span<const std::string> sources, const std::string& batch_folder,
                                 ChangeDetector& changes, Manifest& manifest) {
  std::vector<BatchModel>& models = manifest.models;
  Matcher matcher(sources, batch_folder, models);
  const std::vector<std::optional<size_t>> matches = matcher.run(changes);
  std::vector<size_t> indices;
  for (size_t i = 0; i < sources.size(); ++i) {
    const std::string source = output::as_utf8(sources[i]);
    indices.push_back(matches[i].value_or(models.size()));
    if (!matches[i]) models.emplace_back();
    BatchModel& model = models[indices.back()];
    model.source = source;
    model.relative_source = output::as_utf8(matcher.relative(source));
    model.was_done = model.status == "done";
    model.status = "pending";
    model.error = source == sources[i] ? "" : "its path is not UTF-8";
  }
  name_folders(manifest);
  return indices;
}

}  // namespace penumbra::cli
