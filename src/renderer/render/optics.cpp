// The formulas are those of OpenCV's calib3d and fisheye modules. They give the pixel of a ray; its inverse is found by
// iteration. Inside, y runs down as in OpenCV.
#include "render/optics.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "scene/error.hpp"

namespace penumbra::render {
namespace {

constexpr double kHalfTurn = std::numbers::pi;

}  // namespace

Optics::Optics(const Camera& camera, Resolution resolution)
    : lens_(camera.lens),
      is_pinhole_(camera.is_pinhole()),
      orthographic_(camera.orthographic_height > 0),
      intrinsics_(intrinsics_of(camera, resolution)) {
  std::copy_n(camera.distortion.begin(), std::min(camera.distortion.size(), k_.size()), k_.begin());
  if (is_pinhole_ || lens_ == LensModel::kEquirectangular) return;
  constexpr int kSteps = 4096;
  const bool fisheye = lens_ == LensModel::kFisheye;
  double highest = 0;
  for (int i = 1; i < kSteps + (fisheye ? 1 : 0); ++i) {
    const double radius = fisheye ? kHalfTurn * i / kSteps : std::tan(kHalfTurn / 2 * i / kSteps);
    if (!(bent(radius) > highest)) break;
    highest = bent(radius);
    reach_ = radius;
  }
}

double Optics::radial_factor(double square) const {
  if (lens_ == LensModel::kFisheye) return 1 + square * (k_[0] + square * (k_[1] + square * (k_[2] + square * k_[3])));
  return (1 + square * (k_[0] + square * (k_[1] + square * k_[4]))) /
         (1 + square * (k_[5] + square * (k_[6] + square * k_[7])));
}

double Optics::bent(double radius) const { return radius * radial_factor(radius * radius); }

glm::dvec2 Optics::tangential_shift(const glm::dvec2& place) const {
  const double square = glm::dot(place, place);
  return {2 * k_[2] * place.x * place.y + k_[3] * (square + 2 * place.x * place.x),
          k_[2] * (square + 2 * place.y * place.y) + 2 * k_[3] * place.x * place.y};
}

// Newton's method, kept inside a bracket.
std::optional<double> Optics::unbent(double radius) const {
  constexpr double kStep = 1e-7;
  if (!(radius <= bent(reach_))) return std::nullopt;
  double low = 0;
  double high = reach_;
  double guess = std::min(radius, reach_);
  for (int round = 0; round < 100; ++round) {
    const double excess = bent(guess) - radius;
    if (std::abs(excess) < 1e-13) break;
    (excess > 0 ? high : low) = guess;
    guess -= excess * kStep / (bent(guess + kStep) - radius - excess);
    if (!(guess > low && guess < high)) guess = (low + high) / 2;
  }
  return guess;
}

// The radial part alone gives the first guess, on the right side of any fold.
std::optional<glm::dvec2> Optics::undistorted(const glm::dvec2& place) const {
  constexpr double kStep = 1e-7;
  const double radius = glm::length(place);
  if (radius == 0) return place;
  const auto distort = [this](const glm::dvec2& point) {
    return point * radial_factor(glm::dot(point, point)) + tangential_shift(point);
  };
  glm::dvec2 guess = place * (unbent(radius).value_or(0.9 * reach_) / radius);
  for (int round = 0; round < 30 && glm::length(guess) <= reach_; ++round) {
    const glm::dvec2 found = distort(guess);
    if (glm::distance(found, place) < 1e-11) return guess;
    const glm::dmat2 slopes(distort(guess + glm::dvec2(kStep, 0)) - found,
                            distort(guess + glm::dvec2(0, kStep)) - found);
    guess -= glm::inverse(slopes) * (found - place) * kStep;
  }
  return std::nullopt;
}

std::optional<glm::dvec3> Optics::direction(const glm::dvec2& pixel) const {
  if (orthographic_) return glm::dvec3(0, 0, -1);
  const glm::dvec2 place((pixel.x - intrinsics_.cx) / intrinsics_.fx, (pixel.y - intrinsics_.cy) / intrinsics_.fy);
  if (lens_ == LensModel::kEquirectangular) {
    return glm::dvec3(std::sin(place.x) * std::cos(place.y), -std::sin(place.y),
                      -std::cos(place.x) * std::cos(place.y));
  }
  if (lens_ == LensModel::kFisheye) {
    const double radius = glm::length(place);
    const std::optional<double> angle = unbent(radius);
    if (!angle) return std::nullopt;
    const glm::dvec2 across = radius > 0 ? place * (std::sin(*angle) / radius) : place;
    return glm::dvec3(across.x, -across.y, -std::cos(*angle));
  }
  const std::optional<glm::dvec2> straight = is_pinhole_ ? place : undistorted(place);
  if (!straight) return std::nullopt;
  return glm::normalize(glm::dvec3(straight->x, -straight->y, -1));
}

glm::dvec3 Optics::unproject(const glm::dvec2& pixel, double depth) const {
  if (is_pinhole_) return render::unproject(intrinsics_, orthographic_, pixel, depth);
  const glm::dvec3 ray = direction(pixel).value_or(glm::dvec3(NAN));
  return ray * (lens_ == LensModel::kEquirectangular ? depth : depth / -ray.z);
}

std::optional<glm::dvec2> Optics::project(const glm::dvec3& point) const {
  glm::dvec2 place(point.x, -point.y);
  if (lens_ == LensModel::kEquirectangular) {
    place = {std::atan2(point.x, -point.z), std::atan2(-point.y, std::hypot(point.x, point.z))};
  } else if (lens_ == LensModel::kFisheye) {
    const double radius = glm::length(place);
    const double angle = std::atan2(radius, -point.z);
    if (angle > reach_ || (radius == 0 && angle > 0)) return std::nullopt;
    if (radius > 0) place *= bent(angle) / radius;
  } else if (!orthographic_) {
    if (!(point.z < 0)) return std::nullopt;
    place /= -point.z;
    if (!is_pinhole_ && glm::length(place) > reach_) return std::nullopt;
    if (!is_pinhole_) place = place * radial_factor(glm::dot(place, place)) + tangential_shift(place);
  }
  return glm::dvec2(place.x * intrinsics_.fx + intrinsics_.cx, place.y * intrinsics_.fy + intrinsics_.cy);
}

void validate_optics(const Camera& camera) {
  using scene::fail;
  const std::span<const double> k = camera.distortion;
  if (!std::ranges::all_of(k, [](double value) { return std::isfinite(value); })) fail("the distortion must be finite");
  const auto is_zero_from = [k](size_t first) {
    return std::ranges::all_of(k.subspan(std::min(first, k.size())), [](double value) { return value == 0; });
  };
  if (!camera.is_pinhole() && camera.orthographic_height > 0)
    fail("an orthographic camera cannot have a lens or distortion");
  if (camera.lens == LensModel::kEquirectangular && (camera.intrinsics || !is_zero_from(0))) {
    fail("an equirectangular camera takes neither intrinsics nor distortion");
  }
  if (camera.lens == LensModel::kFisheye && !is_zero_from(4)) fail("a fisheye's distortion is k1, k2, k3 and k4");
  if (!is_zero_from(8)) fail("distortion is k1, k2, p1, p2, k3, k4, k5 and k6; a thin prism or a tilt is not drawn");
}

}  // namespace penumbra::render
