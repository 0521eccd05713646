// What a batch's folder holds, and what it still lacks. docs/batches.md has the format.
#pragma once

#include <set>
#include <span>
#include <string>
#include <vector>

#include "cli/batch/task.hpp"
#include "scene/paths.hpp"

namespace penumbra::cli {

struct BatchModel {
  std::string source;
  std::string folder;  // Inside the batch's.
  uintmax_t bytes = 0;
  int64_t modified = 0;  // Nanoseconds since 1970.
  std::string status;    // "pending", "done" or "failed".
  std::string error;
  std::set<std::string> warnings;
};

class Manifest {
 public:
  // Makes and locks the folder, and takes up the batch that is in it. Throws scene::Error if that has other settings,
  // unless `overwrite`, which deletes its views.
  Manifest(std::string folder, BatchSettings settings, std::vector<BatchView> views, bool overwrite);

  // Gives each new source a folder of its own, and deletes the views of one that has changed. Returns their indices.
  std::vector<size_t> include(std::span<const std::string> sources);
  [[nodiscard]] std::vector<size_t> missing_views(const BatchModel& model) const;
  void save() const;

  [[nodiscard]] std::string path_of(const BatchModel& model) const { return folder + "/" + model.folder; }

  const std::string folder;
  const BatchSettings settings;
  const std::vector<BatchView> views;
  std::vector<BatchModel> models;

 private:
  void take_up(bool overwrite);

  scene::Descriptor lock_;
};

}  // namespace penumbra::cli
