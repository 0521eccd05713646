// 4x4 matrices, and the stacks that hold them.
#pragma once

#include <array>
#include <cstddef>
#include <vector>

#include "legacy/common.hpp"
#include "state/vertex_state.hpp"

namespace penumbra::legacy {

// Column-major.
using Matrix = std::array<float, 16>;
using Float3 = std::array<float, 3>;

inline constexpr Matrix kIdentity{1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1};

Matrix multiply(const Matrix& left, const Matrix& right);
Matrix transpose(const Matrix& matrix);
// A singular matrix gives the identity.
Matrix inverse(const Matrix& matrix);
// The inverse transpose of the upper left 3x3, column-major.
std::array<float, 9> normal_matrix(const Matrix& matrix);
// About the axis (x, y, z), which may have any length. An axis of length 0 gives the identity.
Matrix rotation(double degrees, double x, double y, double z);

Float4 transform_point(const Matrix& matrix, const Float4& point);
// The plane that holds the transformed points of `plane`.
Float4 transform_plane(const Matrix& matrix, const Float4& plane);
// A vector of length 0 stays as it is.
Float3 normalize(const Float3& vector);
Float4 saturate(Float4 color);

// The top is the last. Never empty.
using MatrixStack = std::vector<Matrix>;

}  // namespace penumbra::legacy
