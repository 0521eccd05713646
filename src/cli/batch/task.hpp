// A batch is cut into tasks: some views of one model. Each runs in a process of its own, here or on a Ray worker.
#pragma once

#include <string>
#include <vector>

#include "cli/picture_flags.hpp"
#include "output/json_forms.hpp"

namespace penumbra::cli {

struct BatchView {
  std::string name;  // What its files' names start with.
  render::CameraRequest camera;
  render::Resolution resolution;
};

// What all of a batch's pictures share.
struct BatchSettings {
  ModelSettings model;
  render::Options options;
  render::Driver driver = render::Driver::kPenumbra;
  std::vector<output::Destination> files;  // Each path is an ending for a view's name. The sidecar is last.
};

struct BatchTask {
  size_t model_index = 0;
  std::string source;
  std::string folder;
  BatchSettings settings;
  std::vector<BatchView> views;
};

// One line of JSON on a task's standard output.
struct TaskEvent {
  size_t model_index = 0;
  size_t views_done = 0;
  std::string warning;
  std::string error;
};

PENUMBRA_JSON_FORM(BatchView);
PENUMBRA_JSON_FORM(BatchSettings);
PENUMBRA_JSON_FORM(BatchTask);
PENUMBRA_JSON_FORM(TaskEvent);

// The name of the hidden subcommand that calls serve_task.
inline constexpr const char* kTaskCommand = "batch-task";

// Reads a task from the standard input, and does it.
void serve_task();

}  // namespace penumbra::cli
