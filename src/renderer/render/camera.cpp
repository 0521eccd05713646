// Placing and checking cameras.
#include "render/camera.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "render/framing.hpp"
#include "render/optics.hpp"
#include "render/view_patterns.hpp"
#include "scene/error.hpp"

namespace penumbra::render {
namespace {

using scene::fail;
using scene::Lens;

glm::dmat4 aim(const scene::Snapshot& scene, const CameraRequest& request, const Camera& camera,
               Resolution resolution) {
  const glm::dvec3 focus = request.focal_point.value_or(scene.bounds.empty() ? glm::dvec3(0) : scene.bounds.centre());
  const glm::dvec3 up = request.view_up.value_or(scene.up);
  if (!scene::is_finite(up) || glm::length(up) == 0) fail("the camera's up direction must be finite and not zero");
  if (request.position) {
    if (*request.position == focus) fail("the camera's position and focal point are the same");
    return scene::frame_towards(*request.position, focus - *request.position, up);
  }
  const glm::dvec3 back = bearing(scene.up, request.azimuth_degrees, request.elevation_degrees);
  return framed_pose(scene, camera, scene::frame_towards(focus, -back, up), resolution, !request.focal_point);
}

void validate_pose(const glm::dmat4& pose) {
  if (!scene::is_finite(pose)) fail("the camera's pose must be finite");
  if (glm::transpose(pose)[3] != glm::dvec4(0, 0, 0, 1)) fail("the last row of the camera's pose must be 0, 0, 0, 1");
  constexpr double kTolerance = 0.02;  // Poses are often printed with few digits.
  const glm::dmat3 axes(pose);
  const glm::dmat3 excess = glm::transpose(axes) * axes - glm::dmat3(1);
  if (glm::length(excess[0]) + glm::length(excess[1]) + glm::length(excess[2]) > kTolerance ||
      glm::determinant(axes) < 0) {
    fail("the camera's pose must be a rotation and a translation, with no scale or mirror");
  }
}

void validate_lens(const Camera& camera) {
  const int widest = camera.lens == LensModel::kFisheye ? 360 : 180;
  if (!(camera.view_angle_degrees > 0 && camera.view_angle_degrees < widest)) {
    fail("the view angle is ", camera.view_angle_degrees, "; it must lie between 0 and ", widest, " degrees");
  }
  validate_optics(camera);
  if (!(camera.orthographic_height >= 0) || std::isinf(camera.orthographic_height)) {
    fail("the orthographic height must be positive");
  }
  if (const auto& lens = camera.intrinsics) {
    if (camera.orthographic_height > 0) fail("a camera cannot have both intrinsics and an orthographic height");
    if (!(lens->fx > 0 && lens->fy > 0) || !std::isfinite(lens->fx + lens->fy + lens->cx + lens->cy)) {
      fail("the intrinsics must be finite, and the focal lengths positive");
    }
  }
  const bool may_be_zero = camera.orthographic_height > 0;
  if (camera.near && !(std::isfinite(*camera.near) && (*camera.near > 0 || (may_be_zero && *camera.near == 0)))) {
    fail("the near distance must be positive");
  }
  if (camera.far && !(std::isfinite(*camera.far) && *camera.far > camera.near.value_or(0))) {
    fail("the far distance must be finite, positive and beyond the near one");
  }
}

const scene::PlacedLens& camera_at(const scene::Snapshot& scene, int index) {
  if (index < 0 || std::cmp_greater_equal(index, scene.cameras.size())) {
    fail("there is no camera ", index, ": the model has ", scene.cameras.size());
  }
  if (!scene.cameras[index].pose) fail("camera ", index, " has no place: no node of the model holds it");
  return scene.cameras[index];
}

// With its angle and its height from top to bottom.
Lens upright(Lens lens, Resolution resolution) {
  if (!lens.is_horizontal) return lens;
  const double ratio = static_cast<double>(resolution.height) / resolution.width;
  lens.view_angle_degrees = glm::degrees(2 * std::atan(std::tan(glm::radians(lens.view_angle_degrees) / 2) * ratio));
  lens.orthographic_height *= ratio;
  return lens;
}

// The file's planes hold wherever the user has given none, and they agree with what the user has given.
void add_planes(const scene::Lens& lens, Camera& camera) {
  const bool has_near = lens.near && (*lens.near > 0 || (*lens.near == 0 && camera.orthographic_height > 0));
  if (!camera.near && has_near && *lens.near < camera.far.value_or(INFINITY)) camera.near = lens.near;
  // Some files write the largest float for a far plane that they do not want.
  constexpr double kEndless = 1e30;
  if (!camera.far && lens.far && *lens.far > camera.near.value_or(0) && *lens.far < kEndless) camera.far = lens.far;
}

}  // namespace

bool Camera::is_pinhole() const {
  return lens == LensModel::kPerspective && std::ranges::all_of(distortion, [](double value) { return value == 0; });
}

Resolution resolution_for(const scene::Snapshot& scene, const CameraRequest& request, Resolution most) {
  const double aspect = request.lens == LensModel::kEquirectangular ? 2
                        : request.index && !request.intrinsics      ? camera_at(scene, *request.index).lens.aspect
                                                                    : 0;
  if (!(aspect > 0) || std::isinf(aspect)) return most;
  const auto side = [](double pixels, int longest) {
    return static_cast<int>(std::clamp<double>(std::round(pixels), 1, longest));
  };
  return {side(most.height * aspect, most.width), side(most.width / aspect, most.height)};
}

Camera choose_camera(const scene::Snapshot& scene, const CameraRequest& request, Resolution resolution) {
  validate(resolution);
  const bool aimed = request.position || request.focal_point || request.view_up;
  if (int{aimed} + int{request.pose.has_value()} + int{request.index.has_value()} > 1) {
    fail("give a camera a pose, an index, or a position and focal point, but only one of these");
  }
  if (request.orthographic_height && !(*request.orthographic_height > 0))
    fail("the orthographic height must be positive");
  Camera camera{.intrinsics = request.intrinsics,
                .near = request.near,
                .far = request.far,
                .lens = request.lens,
                .distortion = request.distortion};
  if (request.lens == LensModel::kFisheye) camera.view_angle_degrees = 180;
  if (request.lens == LensModel::kEquirectangular && request.view_angle_degrees)
    fail("an equirectangular camera sees all round, so it takes no view angle");
  const bool stands_back = !request.position && !request.pose && !request.index;
  if (request.distance && !stands_back) fail("a camera with a position, pose or index cannot also have a distance");
  if (request.index) {
    const scene::PlacedLens& placed = camera_at(scene, *request.index);
    camera.pose = *placed.pose;
    const Lens lens = upright(placed.lens, resolution);
    camera.view_angle_degrees = lens.view_angle_degrees;
    if (!request.intrinsics && !request.view_angle_degrees && camera.is_pinhole())
      camera.orthographic_height = lens.orthographic_height;
  }
  camera.view_angle_degrees = request.view_angle_degrees.value_or(camera.view_angle_degrees);
  camera.orthographic_height = request.orthographic_height.value_or(camera.orthographic_height);
  if (request.index) add_planes(camera_at(scene, *request.index).lens, camera);
  validate_lens(camera);
  if (stands_back && (request.distance || request.fit != CameraFit::kView)) {
    camera.pose = pose_at_shared_distance(scene, request, camera, resolution);
  } else if (!request.index) {
    camera.pose = request.pose ? *request.pose : aim(scene, request, camera, resolution);
  }
  validate_pose(camera.pose);
  return camera;
}

void validate(const Camera& camera) {
  validate_lens(camera);
  validate_pose(camera.pose);
}

void validate(Resolution resolution) {
  constexpr int kMaxSide = 16384;
  if (std::min(resolution.width, resolution.height) < 1 || std::max(resolution.width, resolution.height) > kMaxSide) {
    fail("the resolution is ", resolution.width, "x", resolution.height, "; each side must be from 1 to ", kMaxSide);
  }
}

glm::dmat4 swap_opencv_axes(const glm::dmat4& pose) { return {pose[0], 0.0 - pose[1], 0.0 - pose[2], pose[3]}; }

Intrinsics resized(const Intrinsics& lens, Resolution from, Resolution to) {
  const glm::dvec2 ratio = glm::dvec2(to.width, to.height) / glm::dvec2(from.width, from.height);
  return {lens.fx * ratio.x, lens.fy * ratio.y, (lens.cx + 0.5) * ratio.x - 0.5, (lens.cy + 0.5) * ratio.y - 0.5};
}

Intrinsics intrinsics_of(const Camera& camera, Resolution resolution) {
  if (camera.intrinsics) return *camera.intrinsics;
  const glm::dvec2 size(resolution.width, resolution.height);
  if (camera.lens != LensModel::kPerspective) {
    const glm::dvec2 per_radian = camera.lens == LensModel::kFisheye
                                      ? glm::dvec2(size.y / glm::radians(camera.view_angle_degrees))
                                      : size / glm::radians(glm::dvec2(360, 180));
    return {per_radian.x, per_radian.y, (size.x - 1) / 2, (size.y - 1) / 2};
  }
  const double height = camera.orthographic_height > 0 ? camera.orthographic_height
                                                       : 2 * std::tan(glm::radians(camera.view_angle_degrees) / 2);
  const double focal = resolution.height / height;
  return {focal, focal, (resolution.width - 1) / 2.0, (resolution.height - 1) / 2.0};
}

glm::dvec3 unproject(const Intrinsics& intrinsics, bool orthographic, const glm::dvec2& pixel, double distance) {
  const glm::dvec2 across((pixel.x - intrinsics.cx) / intrinsics.fx, (intrinsics.cy - pixel.y) / intrinsics.fy);
  return {across * (orthographic ? 1 : distance), -distance};
}

glm::dvec3 bearing(const glm::dvec3& up, double azimuth_degrees, double elevation_degrees) {
  const glm::dvec3 hint = std::abs(up.z) < 0.9 ? glm::dvec3(0, 0, 1) : glm::dvec3(0, -1, 0);
  const glm::dvec3 front = glm::normalize(hint - up * glm::dot(hint, up));
  const double azimuth = glm::radians(azimuth_degrees);
  const double elevation = glm::radians(elevation_degrees);
  return (front * std::cos(azimuth) + glm::cross(up, front) * std::sin(azimuth)) * std::cos(elevation) +
         up * std::sin(elevation);
}

}  // namespace penumbra::render
