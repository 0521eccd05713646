// Vectors, matrices and boxes. Places are doubles, so that a model far from its origin keeps its precision.
#pragma once

#include <array>
#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <glm/mat3x3.hpp>
#include <glm/mat4x4.hpp>
#include <glm/matrix.hpp>
#include <glm/trigonometric.hpp>
#include <glm/vec2.hpp>
#include <glm/vec3.hpp>
#include <glm/vec4.hpp>
#include <limits>

namespace penumbra::scene {

// An axis-aligned box, empty until something is added.
struct Box {
  glm::dvec3 min{std::numeric_limits<double>::infinity()};
  glm::dvec3 max{-std::numeric_limits<double>::infinity()};

  [[nodiscard]] bool empty() const { return min.x > max.x || min.y > max.y || min.z > max.z; }
  [[nodiscard]] glm::dvec3 centre() const;
  [[nodiscard]] glm::dvec3 size() const;
  [[nodiscard]] double radius() const;  // Half of the diagonal.
  // Whether floats would gain more than two bits from an origin at its centre.
  [[nodiscard]] bool is_far_from_zero() const { return !empty() && glm::length(centre()) > 4 * radius(); }
  [[nodiscard]] std::array<glm::dvec3, 8> corners() const;
  [[nodiscard]] Box transformed(const glm::dmat4& affine) const;
  void add(const glm::dvec3& point);
  void add(const Box& other);
};

glm::dvec3 transform_point(const glm::dmat4& affine, const glm::dvec3& point);
glm::dvec3 transform_direction(const glm::dmat4& affine, const glm::dvec3& direction);

// Turns normals as `affine` turns surfaces, up to a positive factor. Defined for flattened transforms too.
glm::dmat3 normal_matrix(const glm::dmat4& affine);

// Translation * rotation * scale. The rotation is a quaternion (x, y, z, w) of any length.
glm::dmat4 compose(const glm::dvec3& translation, const glm::dvec4& rotation, const glm::dvec3& scale);

glm::dmat4 translation_by(const glm::dvec3& offset);
glm::dmat4 scaling_by(const glm::dvec3& factors);
// Anticlockwise, seen from the axis's tip. The axis has any length; if that is 0, nothing turns.
glm::dmat4 rotation_about(const glm::dvec3& axis, double radians);
// The quaternion of a matrix whose axes are perpendicular, of unit length, and right-handed.
glm::dvec4 quaternion_of(const glm::dmat3& rotation);
bool is_mirror(const glm::dmat4& affine);

// Of the first 16 numbers.
glm::dmat4 matrix_from_columns(const auto& numbers) {
  glm::dmat4 matrix;
  for (int i = 0; i < 16; ++i) matrix[i / 4][i % 4] = numbers[i];
  return matrix;
}

// The rigid frame at `origin` whose -Z axis is `forward`, and whose +Y axis is as near to `up` as it can be.
glm::dmat4 frame_towards(const glm::dvec3& origin, const glm::dvec3& forward, const glm::dvec3& up);

bool is_finite(const glm::dvec3& vector);
bool is_finite(const glm::dmat4& matrix);

}  // namespace penumbra::scene
