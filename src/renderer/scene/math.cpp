// Boxes and transforms.
#include "scene/math.hpp"

#include <algorithm>
#include <cmath>
#include <glm/gtc/quaternion.hpp>

namespace penumbra::scene {

glm::dvec3 Box::centre() const { return (min + max) / 2.0; }
glm::dvec3 Box::size() const { return max - min; }
double Box::radius() const { return glm::length(size()) / 2; }

std::array<glm::dvec3, 8> Box::corners() const {
  std::array<glm::dvec3, 8> result{};
  for (unsigned i = 0; i < result.size(); ++i) {
    result[i] = {(i & 1U) ? max.x : min.x, (i & 2U) ? max.y : min.y, (i & 4U) ? max.z : min.z};
  }
  return result;
}

Box Box::transformed(const glm::dmat4& affine) const {
  Box result;
  if (empty()) return result;
  for (const glm::dvec3& corner : corners()) result.add(transform_point(affine, corner));
  return result;
}

void Box::add(const glm::dvec3& point) {
  min = {std::min(min.x, point.x), std::min(min.y, point.y), std::min(min.z, point.z)};
  max = {std::max(max.x, point.x), std::max(max.y, point.y), std::max(max.z, point.z)};
}

void Box::add(const Box& other) {
  if (other.empty()) return;
  add(other.min);
  add(other.max);
}

glm::dvec3 transform_point(const glm::dmat4& affine, const glm::dvec3& point) { return affine * glm::dvec4(point, 1); }

glm::dvec3 transform_direction(const glm::dmat4& affine, const glm::dvec3& direction) {
  return affine * glm::dvec4(direction, 0);
}

glm::dmat3 normal_matrix(const glm::dmat4& affine) {
  const glm::dmat3 axes(affine);
  const glm::dmat3 cofactors(glm::cross(axes[1], axes[2]), glm::cross(axes[2], axes[0]), glm::cross(axes[0], axes[1]));
  const double largest = std::max({glm::length(cofactors[0]), glm::length(cofactors[1]), glm::length(cofactors[2])});
  if (largest == 0) return glm::dmat3(1);
  return cofactors * ((glm::dot(axes[0], cofactors[0]) < 0 ? -1 : 1) / largest);
}

glm::dmat4 compose(const glm::dvec3& translation, const glm::dvec4& rotation, const glm::dvec3& scale) {
  const double length = glm::length(rotation);
  const glm::dvec4 unit = length > 0 ? rotation / length : glm::dvec4(0, 0, 0, 1);
  const glm::dvec3 imaginary(unit);
  glm::dmat4 matrix(1);
  for (int axis = 0; axis < 3; ++axis) {
    const glm::dvec3 before(matrix[axis]);
    const glm::dvec3 after = before + 2.0 * glm::cross(imaginary, glm::cross(imaginary, before) + unit.w * before);
    matrix[axis] = glm::dvec4(after * scale[axis], 0);
  }
  matrix[3] = glm::dvec4(translation, 1);
  return matrix;
}

glm::dmat4 translation_by(const glm::dvec3& offset) { return compose(offset, {0, 0, 0, 1}, glm::dvec3(1)); }

glm::dmat4 scaling_by(const glm::dvec3& factors) { return compose(glm::dvec3(0), {0, 0, 0, 1}, factors); }

glm::dmat4 rotation_about(const glm::dvec3& axis, double radians) {
  if (!(glm::length(axis) > 0)) return glm::dmat4(1);
  return compose(glm::dvec3(0), {glm::normalize(axis) * std::sin(radians / 2), std::cos(radians / 2)}, glm::dvec3(1));
}

glm::dvec4 quaternion_of(const glm::dmat3& rotation) {
  const glm::dquat turn = glm::quat_cast(rotation);
  return {turn.x, turn.y, turn.z, turn.w};
}

bool is_mirror(const glm::dmat4& affine) { return glm::determinant(glm::dmat3(affine)) < 0; }

glm::dmat4 frame_towards(const glm::dvec3& origin, const glm::dvec3& forward, const glm::dvec3& up) {
  const glm::dvec3 back = -glm::normalize(forward);
  glm::dvec3 right = glm::cross(glm::normalize(up), back);
  if (!(glm::length(right) > 1e-9)) {
    // Looking along `up`: keep +X to the right where that is possible.
    const glm::dvec3 hint = std::abs(back.x) < 0.9 ? glm::dvec3(1, 0, 0) : glm::dvec3(0, 0, -1);
    right = hint - back * glm::dot(hint, back);
  }
  right = glm::normalize(right);
  return {glm::dvec4(right, 0), glm::dvec4(glm::cross(back, right), 0), glm::dvec4(back, 0), glm::dvec4(origin, 1)};
}

bool is_finite(const glm::dvec3& vector) { return std::isfinite(vector.x + vector.y + vector.z); }

bool is_finite(const glm::dmat4& matrix) {
  const glm::dvec4 sum = matrix[0] + matrix[1] + matrix[2] + matrix[3];
  return std::isfinite(sum.x + sum.y + sum.z + sum.w);
}

}  // namespace penumbra::scene
