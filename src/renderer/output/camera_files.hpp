// Reading cameras from files. docs/cameras.md has the formats.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "output/sidecar.hpp"

namespace penumbra::output {

struct StoredCamera {
  render::CameraRequest request;
  std::optional<render::Resolution> resolution;  // The one that its intrinsics are for.
  std::optional<double> horizontal_angle;        // In radians, if that is all that the file says of the lens.
  std::string picture;  // The path of the frame's photograph, if it has one. No output may replace it.
  std::string name;     // Of that photograph in a COLMAP model, with its folders and its ending. Else empty.

  // With the same field of view across the picture.
  [[nodiscard]] render::CameraRequest at(render::Resolution other) const;
};

// One sidecar, a list of them, NeRF's transforms.json, or the folder of a COLMAP model. Throws scene::Error.
// `axes` are those of a transforms.json's matrices. A sidecar says what its own are.
std::vector<StoredCamera> read_cameras(const std::string& path, render::PoseAxes axes = render::PoseAxes::kOpenGl);

// `folder/*.json` lists a batch's cameras several times: in the sidecars, and in NeRF's files. This leaves those out.
std::vector<std::string> without_repeated_cameras(std::vector<std::string> paths);

// What no output may replace: the files that were read from `path`, and the cameras' photographs.
std::vector<std::string> inputs_of(const std::string& path, std::span<const StoredCamera> cameras);

}  // namespace penumbra::output
