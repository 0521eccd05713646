// A batch is cut into tasks: some views of one model. Each runs in a process of its own, here or on a Ray worker.
// A task writes only to a folder for work in progress. The command moves its files from there to their places.
#pragma once

#include <optional>
#include <set>
#include <string>
#include <vector>

#include "cli/picture_flags.hpp"
#include "dataset/formats.hpp"
#include "output/json_forms.hpp"

namespace penumbra::scene {
PENUMBRA_JSON_FORM(SourceFile);
}

namespace penumbra::dataset {
PENUMBRA_JSON_FORM(Formats);
}

namespace penumbra::cli {

struct BatchView {
  std::string name;  // What its files' names start with.
  render::CameraRequest camera;
  render::Resolution resolution;
  bool shaped_by_camera = false;  // The picture is as much of `resolution` as has the shape of the model's camera.
};

// Of a file that a batch wrote. Never 0 or kAnyChecksum.
using Checksum = uint32_t;
inline constexpr Checksum kAnyChecksum = UINT32_MAX;  // Version 1 of the manifest has none.
Checksum checksum_of(std::string_view bytes);

// What all of a batch's pictures share.
struct BatchSettings {
  ModelSettings model;
  render::Options options;
  render::Driver driver = render::Driver::kPenumbra;
  std::vector<output::Destination> files;  // Each path is an ending for a view's name. The sidecar is last.
  dataset::Formats formats;                // Every batch also has NeRF's.
  bool labels_models = false;              // Each model is one instance, of a class of its own.
  std::string background_file;
  Checksum background_checksum = 0;
  std::string hdri_digest;  // Of options.hdri_file, as digest_text has it.
};

struct BatchTask {
  size_t model_index = 0;
  std::string source;
  std::string folder;  // Empty for a trial, which draws its views and keeps nothing.
  BatchSettings settings;
  std::vector<std::pair<size_t, BatchView>> views;  // Each with its index.
  std::string model_name;
  std::vector<BatchView> next_views;  // For each of the views, the one to which its optical flow leads.
};

// What loading a model has shown.
struct LoadReport {
  std::vector<scene::SourceFile> files;  // The model's own is first. Paths are relative to its folder.
  std::set<std::string> warnings;
  std::string lacks;        // The error that --allow-missing has set aside.
  std::string hdri_digest;  // Of the file that lit it.
};

std::string digest_text(uint64_t digest);

// One line of JSON on a task's standard output: first the report, then each view, and perhaps an error.
struct TaskEvent {
  size_t model_index = 0;
  std::optional<LoadReport> report;
  size_t view = 0;
  std::vector<Checksum> checksums;  // Of that view's files.
  std::string error;
};

PENUMBRA_JSON_FORM(ModelSettings);
PENUMBRA_JSON_FORM(BatchView);
PENUMBRA_JSON_FORM(BatchSettings);
PENUMBRA_JSON_FORM(BatchTask);
PENUMBRA_JSON_FORM(LoadReport);
PENUMBRA_JSON_FORM(TaskEvent);

// Loads, poses and labels the task's model. Throws scene::LoadError.
scene::Scene open_model(const BatchTask& task);

// What a task calls a file in its folder.
inline std::string staged_name(size_t model_index, const std::string& name) {
  return scene::text(model_index, "-", name);
}

// The name of the hidden subcommand that calls serve_task.
inline constexpr const char* kTaskCommand = "batch-task";

// Reads a task from the standard input, and does it.
void serve_task();

}  // namespace penumbra::cli
