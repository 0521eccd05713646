// Between pixels and rays, for every kind of camera. Points and directions are in the camera's own axes (OpenGL's), and
// pixels in OpenCV's coordinates.
#pragma once

#include <array>
#include <optional>

#include "render/camera.hpp"

namespace penumbra::render {

class Optics {
 public:
  Optics(const Camera& camera, Resolution resolution);

  // Of unit length. Nothing outside a fisheye's circle, or past where a lens's polynomial turns back on itself.
  [[nodiscard]] std::optional<glm::dvec3> direction(const glm::dvec2& pixel) const;
  // The point that Frame::depth means by `depth`. The pixel must have a direction.
  [[nodiscard]] glm::dvec3 unproject(const glm::dvec2& pixel, double depth) const;
  // It may lie outside the picture. Nothing where the lens cannot see at all.
  [[nodiscard]] std::optional<glm::dvec2> project(const glm::dvec3& point) const;

 private:
  // From the undistorted radius, or a fisheye's angle, to the distorted radius.
  [[nodiscard]] double bent(double radius) const;
  [[nodiscard]] std::optional<double> unbent(double radius) const;
  [[nodiscard]] double radial_factor(double square) const;
  [[nodiscard]] glm::dvec2 tangential_shift(const glm::dvec2& place) const;
  [[nodiscard]] std::optional<glm::dvec2> undistorted(const glm::dvec2& place) const;

  LensModel lens_;
  bool is_pinhole_;
  bool orthographic_;
  Intrinsics intrinsics_;
  std::array<double, 8> k_{};
  double reach_ = 0;  // Up to this radius or angle, `bent` rises.
};

// Throws scene::Error if the lens, its coefficients and the rest of the camera do not go together.
void validate_optics(const Camera& camera);

}  // namespace penumbra::render
