// Whether the files that a model's views were drawn from are still what they were.
#pragma once

#include <map>
#include <string>

#include "cli/batch/manifest.hpp"
#include "scene/file_finder.hpp"

namespace penumbra::cli {

class ChangeDetector {
 public:
  explicit ChangeDetector(std::string confine) : confine_(std::move(confine)) {}

  // Whether the model at `source` would read other bytes than `model` did. If not, this renews the record's stamps, so
  // that a file that was only touched or copied is read once.
  bool has_changed(BatchModel& model, const std::string& source);

  // For a model whose files were not recorded: whether any file that it could read is newer than its views. Only then
  // is it worth loading, for is_newer_than_views.
  bool may_have_changed(const BatchModel& model);
  static bool is_newer_than_views(const LoadReport& report, const BatchModel& model);

 private:
  std::string confine_;
  scene::FolderListings listings_;
  std::map<std::pair<std::string, int64_t>, bool> has_newer_file_;  // By folder and time.
};

}  // namespace penumbra::cli
