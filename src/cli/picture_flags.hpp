// The flags that every command which draws a model shares.
#pragma once

#include <CLI/App.hpp>
#include <optional>
#include <string>

#include "output/camera_files.hpp"
#include "render/camera.hpp"
#include "render/options.hpp"
#include "scene/scene.hpp"

namespace penumbra::cli {

struct LabelRule {
  std::string pattern;  // Of nodes' names.
  scene::Label label;
};

struct ModelSettings {
  std::string confine;
  std::optional<glm::dvec3> up;
  std::optional<double> animation_time;
  std::optional<int> animation_index;
  std::map<std::string, double> joints;
  bool normalize = false;
  std::vector<LabelRule> labels;
  std::string variant;
};

// Loads and poses a model. Throws scene::LoadError.
scene::Scene open_model(const std::string& path, const ModelSettings& settings, bool digests = false);

// What to say of a model that will be drawn with these options. Throws scene::Error if it lacks a file that they need.
std::vector<std::string> warnings_of(const scene::Scene& scene, const render::Options& options);

class PictureFlags {
 public:
  // The flags write to this object, so it stays where it is.
  void add_to(CLI::App& command);
  // Call it once they are parsed. Throws scene::Error for values that make no picture.
  void finish();

  // Refuses the flags that a camera from a file would override.
  static void exclude_camera_flags(CLI::App& command, CLI::Option& camera_file);
  // A camera from a file, and its resolution, with what the flags say of resolution, near and far.
  render::CameraRequest apply(const output::StoredCamera& stored, render::Resolution& resolution) const;
  // Without --resolution, it also gives the picture the shape of the model's own camera.
  render::Camera choose_camera(const scene::Snapshot& scene);

  ModelSettings model;
  render::CameraRequest camera;
  render::Options options;
  render::Driver driver = render::Driver::kPenumbra;
  render::PoseAxes pose_axes = render::PoseAxes::kOpenGl;
  bool has_resolution = false;
  std::string background_file;  // `finish` reads it into the options.

 private:
  void add_model_flags(CLI::App& command);
  void add_camera_flags(CLI::App& command);
  void add_label_flags(CLI::App& command);
  void add_look_flags(CLI::App& command);
  void add_light_flags(CLI::App& command);
};

}  // namespace penumbra::cli
