// Cameras, and the ways to place one. Positions are in the model's own units and axes.
#pragma once

#include <optional>
#include <vector>

#include "scene/scene.hpp"

namespace penumbra::render {

struct Resolution {
  int width = 1280;
  int height = 720;
  bool operator==(const Resolution&) const = default;
  [[nodiscard]] size_t pixels() const { return static_cast<size_t>(width) * height; }
};

// In pixels, as OpenCV has them: the centre of the top-left pixel is (0, 0), and y runs down.
struct Intrinsics {
  double fx = 0;
  double fy = 0;
  double cx = 0;
  double cy = 0;
};

// docs/cameras.md has the formulas.
enum class LensModel : uint8_t { kPerspective, kFisheye, kEquirectangular };

// From where a camera with no position must see the whole model. Views with the same fit share one distance.
enum class CameraFit : uint8_t { kView, kOrbit, kSphere };

struct Camera {
  glm::dmat4 pose{1};                    // Camera to world, rigid. It looks down -Z, and +Y is up (OpenGL's axes).
  double view_angle_degrees = 30;        // Vertical.
  double orthographic_height = 0;        // If positive, the camera is orthographic.
  std::optional<Intrinsics> intrinsics;  // Replaces the view angle.
  std::optional<double> near;            // If absent, each is fitted to the scene.
  std::optional<double> far;
  LensModel lens = LensModel::kPerspective;
  // As OpenCV lists them: k1, k2, p1, p2, k3, k4, k5, k6; or a fisheye's k1, k2, k3, k4. Those left out are 0.
  std::vector<double> distortion;

  // Whether straight lines stay straight, as they also do for an orthographic camera.
  [[nodiscard]] bool is_pinhole() const;
};

// What a user says about a camera. Whatever is absent is chosen so that the whole model is seen.
struct CameraRequest {
  std::optional<glm::dmat4> pose;  // In OpenGL's axes.
  std::optional<int> index;        // One of the scene's own cameras.
  std::optional<glm::dvec3> position;
  std::optional<glm::dvec3> focal_point;
  std::optional<glm::dvec3> view_up;
  double azimuth_degrees = 30;    // Where a camera with no position stands: anticlockwise from the model's front,
  double elevation_degrees = 22;  // and above its horizon.
  std::optional<double> view_angle_degrees;
  std::optional<double> orthographic_height;
  std::optional<Intrinsics> intrinsics;
  std::optional<double> near;
  std::optional<double> far;
  LensModel lens = LensModel::kPerspective;
  std::vector<double> distortion;
  CameraFit fit = CameraFit::kView;
  std::optional<double> distance;  // From the focal point, for a camera with no position.
};

// These throw scene::Error for values that make no camera.
Camera choose_camera(const scene::Snapshot& scene, const CameraRequest& request, Resolution resolution);
void validate(const Camera& camera);
void validate(Resolution resolution);

// The largest picture within `most` that has the shape of the model's own camera, if one is asked for and has a shape.
Resolution resolution_for(const scene::Snapshot& scene, const CameraRequest& request, Resolution most = {});

// The same field of view in other pixels.
Intrinsics resized(const Intrinsics& lens, Resolution from, Resolution to);

// The axes in which a pose is given.
enum class PoseAxes : uint8_t { kOpenGl, kOpenCv };

// Converts a pose between OpenGL's axes and OpenCV's (looking down +Z, +Y down), in either direction.
glm::dmat4 swap_opencv_axes(const glm::dmat4& pose);

// For an orthographic camera, fx and fy are in pixels per model unit; for a fisheye or a panorama, per radian.
Intrinsics intrinsics_of(const Camera& camera, Resolution resolution);

// For a pinhole: the point in the camera's own axes that is seen at `pixel` (OpenCV's coordinates), `distance` along
// its axis.
glm::dvec3 unproject(const Intrinsics& intrinsics, bool orthographic, const glm::dvec2& pixel, double distance);

// The unit vector from a model towards that bearing. The front is +Z if +Y is up, and -Y if +Z is up.
glm::dvec3 bearing(const glm::dvec3& up, double azimuth_degrees, double elevation_degrees);

}  // namespace penumbra::render
