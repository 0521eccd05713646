// What must happen in a batch's folder before anything is drawn.
//
// A batch deletes only files that it can show are its own and that no model uses. Before it deletes any, it tries the
// models that will be drawn: a model that fails keeps its earlier views.
#pragma once

#include <functional>
#include <span>
#include <string>
#include <vector>

#include "cli/batch/folder.hpp"
#include "cli/batch/runners.hpp"

namespace penumbra::cli {

struct BatchRequest {
  Manifest wanted;                   // Its settings and views.
  std::vector<std::string> sources;  // Absolute.
  std::vector<std::string> other_inputs;
  bool overwrite = false;
  bool contact_sheet = false;
  std::function<void(const TaskList&)> run_tasks;
};

struct PreparedBatch {
  Manifest manifest;
  std::vector<size_t> models;  // Those of the sources. Each has an error, or nothing in the way of its missing views.
};

// Throws scene::Error, with no file changed, if the folder holds another batch or --overwrite would lose work.
PreparedBatch prepare_batch(BatchFolder& folder, const BatchRequest& request);

}  // namespace penumbra::cli
