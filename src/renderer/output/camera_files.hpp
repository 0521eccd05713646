// The sidecar that describes a frame, and reading cameras back from files. docs/cameras.md has the formats.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "render/frame.hpp"

namespace penumbra::output {

inline constexpr std::string_view kSidecarFormat = "penumbra-frame";
inline constexpr int kSidecarVersion = 1;

std::string sidecar_text(const render::Frame& frame);

struct StoredCamera {
  render::CameraRequest request;
  std::optional<render::Resolution> resolution;  // The one that its intrinsics are for.
  std::optional<double> horizontal_angle;        // In radians, if that is all that the file says of the lens.
  std::string picture;  // The path of the frame's photograph, if it has one. No output may replace it.

  // With the same field of view across the picture.
  [[nodiscard]] render::CameraRequest at(render::Resolution other) const;
};

// One sidecar, a list of them, or NeRF's transforms.json. Throws scene::Error, also for a lens that is no pinhole.
// `axes` are those of a transforms.json's matrices. A sidecar says what its own are.
std::vector<StoredCamera> read_cameras(const std::string& path, render::PoseAxes axes = render::PoseAxes::kOpenGl);

std::vector<std::string> pictures_of(std::span<const StoredCamera> cameras);

}  // namespace penumbra::output
