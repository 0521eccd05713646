// Each name is looked up again as a reader would, so a file that arrives, in any of its places, is noticed too.
#include "cli/batch/changes.hpp"

#include <filesystem>

#include "scene/formats.hpp"
#include "scene/paths.hpp"

namespace penumbra::cli {
namespace {

namespace fs = std::filesystem;

bool holds_newer_file(const std::string& folder, int64_t time) {
  std::error_code error;
  for (fs::recursive_directory_iterator entry(folder, fs::directory_options::skip_permission_denied, error);
       entry != fs::recursive_directory_iterator(); entry.increment(error)) {
    if (!scene::has_model_extension(entry->path()) && !entry->is_directory(error) &&
        scene::stamp_of(entry->path()).modified > time) {
      return true;
    }
  }
  return false;
}

}  // namespace

bool ChangeDetector::has_changed(BatchModel& model, const std::string& source) {
  const scene::FileFinder finder(source, confine_, listings_);
  if (model.unrecorded_since != 0) {
    // Archives and some file systems keep only whole seconds.
    constexpr int64_t kSecond = 1'000'000'000;
    const scene::FileStamp now = scene::stamp_of(finder.find_model().real_path);
    return now.bytes != model.bytes ||
           (now.modified != model.modified && now.modified != model.modified / kSecond * kSecond);
  }
  std::vector<scene::SourceFile> files = model.report.files;
  for (scene::SourceFile& file : files) {
    if (!file.needed) continue;
    const std::string path =
        (file.name.empty() ? finder.find_model() : finder.find(file.name, file.named_in)).real_path;
    const scene::FileStamp now = scene::stamp_of(path);
    if (now.bytes != file.stamp.bytes || (now != file.stamp && scene::digest_of_file(path) != file.digest)) return true;
    file.stamp = now;
  }
  model.report.files = std::move(files);
  return false;
}

bool ChangeDetector::may_have_changed(const BatchModel& model) {
  if (model.unrecorded_since == 0) return false;
  return std::ranges::any_of(scene::FileFinder(model.source, confine_, listings_).roots(),
                             [&](const std::string& root) {
                               const auto [known, is_new] = has_newer_file_.try_emplace({root, model.unrecorded_since});
                               if (is_new) known->second = holds_newer_file(root, model.unrecorded_since);
                               return known->second;
                             });
}

bool ChangeDetector::is_newer_than_views(const LoadReport& report, const BatchModel& model) {
  return std::ranges::any_of(report.files, [&](const scene::SourceFile& file) {
    return !file.name.empty() && file.stamp.modified > model.unrecorded_since;
  });
}

}  // namespace penumbra::cli
