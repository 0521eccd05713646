// The matrix stacks and the user's clip planes: GL 3.3 compatibility, sections 2.12.1 and 2.22.
#include <algorithm>

#include "legacy/commands/parameters.hpp"
#include "state/texture_state.hpp"

namespace penumbra::api {
namespace {

using legacy::Matrix;
using legacy::MatrixStack;

// Calls `edit` with the stack that the matrix mode selects.
template <typename Edit>
void edit_matrix_stack(Context& ctx, Edit edit) {
  legacy::LegacyState& state = legacy::state_of(ctx);
  ctx.touch(kDirtyBuiltinUniforms);
  if (state.transform.matrix_mode == GL_MODELVIEW) return edit(state.model_view);
  if (state.transform.matrix_mode == GL_PROJECTION) return edit(state.projection);
  if (state.transform.matrix_mode != GL_TEXTURE)
    return edit(state.assembly.matrices[state.transform.matrix_mode - GL_MATRIX0_ARB]);
  const int unit = legacy::active_fixed_unit(ctx);
  if (unit < 0) return;
  MatrixStack& stack = state.texture_matrices[unit];
  edit(stack);
  const unsigned others = state.altered_texture_matrices & ~(1U << unit);
  set_key_state(ctx, state.altered_texture_matrices, others | (stack.back() == legacy::kIdentity ? 0U : 1U << unit));
}

void replace_matrix(Context& ctx, const Matrix& matrix) {
  edit_matrix_stack(ctx, [&](MatrixStack& stack) { stack.back() = matrix; });
}

void apply_matrix(Context& ctx, const Matrix& matrix) {
  edit_matrix_stack(ctx, [&](MatrixStack& stack) { stack.back() = legacy::multiply(stack.back(), matrix); });
}

template <typename Number>
Matrix to_matrix(const Number* elements) {
  Matrix matrix = legacy::kIdentity;
  if (elements) std::transform(elements, elements + 16, matrix.begin(), [](Number x) { return static_cast<float>(x); });
  return matrix;
}

Float4* find_clip_plane(Context& ctx, GLenum plane) {
  if (plane - GL_CLIP_PLANE0 < kMaxClipDistances)
    return &legacy::state_of(ctx).transform.clip_planes[plane - GL_CLIP_PLANE0];
  ctx.error(GL_INVALID_ENUM, "plane is not a clip plane");
  return nullptr;
}

}  // namespace

void matrix_mode(Context& ctx, GLenum mode) {
  if (!is_among(mode, {GL_MODELVIEW, GL_PROJECTION, GL_TEXTURE}) && mode - GL_MATRIX0_ARB >= kMaxProgramMatricesArb) {
    return ctx.error(GL_INVALID_ENUM, "mode is not a matrix stack");
  }
  legacy::state_of(ctx).transform.matrix_mode = mode;
}

void push_matrix(Context& ctx) {
  edit_matrix_stack(ctx, [&](MatrixStack& stack) {
    if (stack.size() == kMaxModelviewStackDepth) return ctx.error(GL_STACK_OVERFLOW, "the matrix stack is full");
    stack.push_back(stack.back());
  });
}

void pop_matrix(Context& ctx) {
  edit_matrix_stack(ctx, [&](MatrixStack& stack) {
    if (stack.size() == 1) return ctx.error(GL_STACK_UNDERFLOW, "the matrix stack has only one matrix");
    stack.pop_back();
  });
}

void load_identity(Context& ctx) { replace_matrix(ctx, legacy::kIdentity); }
void load_matrixf(Context& ctx, const GLfloat* m) { replace_matrix(ctx, to_matrix(m)); }
void load_matrixd(Context& ctx, const GLdouble* m) { replace_matrix(ctx, to_matrix(m)); }
void load_transpose_matrixf(Context& ctx, const GLfloat* m) { replace_matrix(ctx, legacy::transpose(to_matrix(m))); }
void load_transpose_matrixd(Context& ctx, const GLdouble* m) { replace_matrix(ctx, legacy::transpose(to_matrix(m))); }
void mult_matrixf(Context& ctx, const GLfloat* m) { apply_matrix(ctx, to_matrix(m)); }
void mult_matrixd(Context& ctx, const GLdouble* m) { apply_matrix(ctx, to_matrix(m)); }
void mult_transpose_matrixf(Context& ctx, const GLfloat* m) { apply_matrix(ctx, legacy::transpose(to_matrix(m))); }
void mult_transpose_matrixd(Context& ctx, const GLdouble* m) { apply_matrix(ctx, legacy::transpose(to_matrix(m))); }

void translatef(Context& ctx, GLfloat x, GLfloat y, GLfloat z) {
  apply_matrix(ctx, {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, x, y, z, 1});
}

void translated(Context& ctx, GLdouble x, GLdouble y, GLdouble z) {
  translatef(ctx, static_cast<float>(x), static_cast<float>(y), static_cast<float>(z));
}

void scalef(Context& ctx, GLfloat x, GLfloat y, GLfloat z) {
  apply_matrix(ctx, {x, 0, 0, 0, 0, y, 0, 0, 0, 0, z, 0, 0, 0, 0, 1});
}

void scaled(Context& ctx, GLdouble x, GLdouble y, GLdouble z) {
  scalef(ctx, static_cast<float>(x), static_cast<float>(y), static_cast<float>(z));
}

void rotated(Context& ctx, GLdouble angle, GLdouble x, GLdouble y, GLdouble z) {
  apply_matrix(ctx, legacy::rotation(angle, x, y, z));
}

void rotatef(Context& ctx, GLfloat angle, GLfloat x, GLfloat y, GLfloat z) { rotated(ctx, angle, x, y, z); }

void ortho(Context& ctx, GLdouble left, GLdouble right, GLdouble bottom, GLdouble top, GLdouble near, GLdouble far) {
  if (left == right || bottom == top || near == far) return ctx.error(GL_INVALID_VALUE, "the volume is empty");
  const double width = right - left;
  const double height = top - bottom;
  const double depth = far - near;
  // clang-format off
  const std::array<double, 16> columns{
      2 / width, 0, 0, 0,
      0, 2 / height, 0, 0,
      0, 0, -2 / depth, 0,
      -(right + left) / width, -(top + bottom) / height, -(far + near) / depth, 1};
  // clang-format on
  mult_matrixd(ctx, columns.data());
}

void frustum(Context& ctx, GLdouble left, GLdouble right, GLdouble bottom, GLdouble top, GLdouble near, GLdouble far) {
  if (left == right || bottom == top || near == far) return ctx.error(GL_INVALID_VALUE, "the volume is empty");
  if (near <= 0 || far <= 0) return ctx.error(GL_INVALID_VALUE, "the near and far distances must be positive");
  const double width = right - left;
  const double height = top - bottom;
  const double depth = far - near;
  // clang-format off
  const std::array<double, 16> columns{
      2 * near / width, 0, 0, 0,
      0, 2 * near / height, 0, 0,
      (right + left) / width, (top + bottom) / height, -(far + near) / depth, -1,
      0, 0, -2 * far * near / depth, 0};
  // clang-format on
  mult_matrixd(ctx, columns.data());
}

void clip_plane(Context& ctx, GLenum plane, const GLdouble* equation) {
  Float4* stored = find_clip_plane(ctx, plane);
  if (!stored) return;
  Float4 given;
  std::transform(equation, equation + 4, given.begin(), [](double x) { return static_cast<float>(x); });
  set_uniform_state(ctx, *stored, legacy::transform_plane(legacy::state_of(ctx).model_view.back(), given));
}

void get_clip_plane(Context& ctx, GLenum plane, GLdouble* equation) {
  if (const Float4* stored = find_clip_plane(ctx, plane)) std::copy(stored->begin(), stored->end(), equation);
}

}  // namespace penumbra::api
