// Arithmetic on 4x4 matrices.
#include "legacy/matrix.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <utility>

namespace penumbra::legacy {

Float4 transform_point(const Matrix& matrix, const Float4& point) {
  Float4 result;
  for (size_t row = 0; row < 4; ++row) {
    result[row] =
        matrix[row] * point[0] + matrix[4 + row] * point[1] + matrix[8 + row] * point[2] + matrix[12 + row] * point[3];
  }
  return result;
}

Matrix multiply(const Matrix& left, const Matrix& right) {
  Matrix result;
  for (size_t at = 0; at < 16; at += 4) {
    const Float4 column = transform_point(left, {right[at], right[at + 1], right[at + 2], right[at + 3]});
    for (size_t row = 0; row < 4; ++row) result[at + row] = column[row];
  }
  return result;
}

Matrix transpose(const Matrix& matrix) {
  Matrix result;
  for (size_t at = 0; at < 16; ++at) result[at] = matrix[at % 4 * 4 + at / 4];
  return result;
}

// Gauss-Jordan elimination with partial pivoting. It commutes with transposition, so columns may stand for rows.
Matrix inverse(const Matrix& matrix) {
  std::array<std::array<double, 8>, 4> rows{};
  for (size_t at = 0; at < 16; ++at) {
    rows[at / 4][at % 4] = matrix[at];
    rows[at / 4][4 + at % 4] = kIdentity[at];
  }
  for (size_t step = 0; step < 4; ++step) {
    for (size_t row = step + 1; row < 4; ++row) {
      if (std::abs(rows[row][step]) > std::abs(rows[step][step])) std::swap(rows[row], rows[step]);
    }
    const double pivot = rows[step][step];
    if (pivot == 0) return kIdentity;
    for (double& value : rows[step]) value /= pivot;
    for (size_t row = 0; row < 4; ++row) {
      const double factor = row == step ? 0 : rows[row][step];
      for (size_t column = 0; column < 8; ++column) rows[row][column] -= factor * rows[step][column];
    }
  }
  Matrix result;
  for (size_t at = 0; at < 16; ++at) result[at] = static_cast<float>(rows[at / 4][4 + at % 4]);
  return result;
}

// Each column is the cross product of the other two, over the determinant.
std::array<float, 9> normal_matrix(const Matrix& matrix) {
  std::array<double, 9> cofactors;
  for (size_t column = 0; column < 3; ++column) {
    const float* u = &matrix[(column + 1) % 3 * 4];
    const float* v = &matrix[(column + 2) % 3 * 4];
    for (size_t row = 0; row < 3; ++row) {
      const size_t next = (row + 1) % 3;
      const size_t last = (row + 2) % 3;
      cofactors[column * 3 + row] = double{u[next]} * v[last] - double{u[last]} * v[next];
    }
  }
  const double determinant = matrix[0] * cofactors[0] + matrix[1] * cofactors[1] + matrix[2] * cofactors[2];
  if (determinant == 0) return {1, 0, 0, 0, 1, 0, 0, 0, 1};
  const double scale = 1 / determinant;
  std::array<float, 9> result;
  for (size_t at = 0; at < 9; ++at) result[at] = static_cast<float>(cofactors[at] * scale);
  return result;
}

Matrix rotation(double degrees, double x, double y, double z) {
  const double length = std::sqrt(x * x + y * y + z * z);
  if (length == 0) return kIdentity;
  const std::array<double, 3> axis{x / length, y / length, z / length};
  const std::array<double, 9> cross{0, axis[2], -axis[1], -axis[2], 0, axis[0], axis[1], -axis[0], 0};
  const double radians = degrees * std::numbers::pi / 180;
  const double sine = std::sin(radians);
  const double cosine = std::cos(radians);
  Matrix result = kIdentity;
  for (size_t column = 0; column < 3; ++column) {
    for (size_t row = 0; row < 3; ++row) {
      const double along = axis[row] * axis[column];
      const double across = (row == column ? 1 : 0) - along;
      result[column * 4 + row] = static_cast<float>(along + cosine * across + sine * cross[column * 3 + row]);
    }
  }
  return result;
}

Float4 transform_plane(const Matrix& matrix, const Float4& plane) {
  return transform_point(transpose(inverse(matrix)), plane);
}

Float3 normalize(const Float3& vector) {
  const float length = std::sqrt(vector[0] * vector[0] + vector[1] * vector[1] + vector[2] * vector[2]);
  if (length == 0) return vector;
  return {vector[0] / length, vector[1] / length, vector[2] / length};
}

Float4 saturate(Float4 color) {
  for (float& channel : color) channel = std::clamp(channel, 0.0F, 1.0F);
  return color;
}

}  // namespace penumbra::legacy
