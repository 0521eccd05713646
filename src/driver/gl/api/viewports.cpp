// Viewports, their depth ranges and their scissor boxes: GL 4.6, sections 13.8.1 and 14.9.2.
#include <algorithm>

#include "api/setters.hpp"
#include "state/drawable.hpp"
#include "state/image_hooks.hpp"

namespace penumbra::api {
namespace {

// Each run of boxes is four numbers for each viewport from `first`.
bool check_viewport_run(Context& ctx, GLuint first, GLsizei count) {
  return (count >= 0 && uint64_t{first} + count <= kMaxViewports) ||
         ctx.fail(GL_INVALID_VALUE, "count is negative, or a viewport is beyond GL_MAX_VIEWPORTS");
}

template <typename T>
bool check_boxes(Context& ctx, GLuint first, GLsizei count, const T* boxes) {
  if (!check_viewport_run(ctx, first, count)) return false;
  for (const T* box = boxes; box != boxes + size_t{4} * count; box += 4) {
    if (box[2] < 0 || box[3] < 0) return ctx.fail(GL_INVALID_VALUE, "width or height is negative");
  }
  return true;
}

// NaN becomes `lowest`.
float limited(float value, float lowest, float highest) { return value > lowest ? std::min(value, highest) : lowest; }

std::array<float, 4> limited_viewport(const GLfloat* box) {
  return {limited(box[0], -kMaxViewportCorner, kMaxViewportCorner - 1),
          limited(box[1], -kMaxViewportCorner, kMaxViewportCorner - 1), limited(box[2], 0, kMaxViewportSize),
          limited(box[3], 0, kMaxViewportSize)};
}

void set_depth_range(Context& ctx, ViewportState& viewport, double near, double far) {
  change(ctx, viewport.near_depth, clamp_to_unit(near), kDirtyRaster);
  change(ctx, viewport.far_depth, clamp_to_unit(far), kDirtyRaster);
}

template <typename T>
void set_depth_ranges(Context& ctx, GLuint first, GLsizei count, const T* ranges) {
  if (!check_viewport_run(ctx, first, count)) return;
  for (ViewportState& viewport : std::span(ctx.render().viewports).subspan(first, count)) {
    set_depth_range(ctx, viewport, ranges[0], ranges[1]);
    ranges += 2;
  }
}

void follow_window_size(Context& ctx) {
  const std::shared_ptr<Drawable> drawable = draw_drawable(ctx);
  if (drawable && drawable->on_viewport) drawable->on_viewport();
}

}  // namespace

void viewport(Context& ctx, GLint x, GLint y, GLsizei width, GLsizei height) {
  const std::array box{static_cast<float>(x), static_cast<float>(y), static_cast<float>(width),
                       static_cast<float>(height)};
  if (!check_boxes(ctx, 0, 1, box.data())) return;
  const std::array<float, 4> limited_box = limited_viewport(box.data());
  for (ViewportState& each : ctx.render().viewports) change(ctx, each.box, limited_box, kDirtyRaster);
  follow_window_size(ctx);
}

void viewport_arrayv(Context& ctx, GLuint first, GLsizei count, const GLfloat* boxes) {
  if (!check_boxes(ctx, first, count, boxes)) return;
  for (ViewportState& each : std::span(ctx.render().viewports).subspan(first, count)) {
    change(ctx, each.box, limited_viewport(boxes), kDirtyRaster);
    boxes += 4;
  }
  follow_window_size(ctx);
}

void viewport_indexedfv(Context& ctx, GLuint index, const GLfloat* box) { viewport_arrayv(ctx, index, 1, box); }

void viewport_indexedf(Context& ctx, GLuint index, GLfloat x, GLfloat y, GLfloat width, GLfloat height) {
  viewport_indexedfv(ctx, index, std::array{x, y, width, height}.data());
}

void scissor(Context& ctx, GLint x, GLint y, GLsizei width, GLsizei height) {
  if (!check_boxes(ctx, 0, 1, std::array{x, y, width, height}.data())) return;
  for (WindowRect& rect : ctx.render().scissor.rects) change(ctx, rect, {x, y, width, height}, kDirtyRaster);
}

void scissor_arrayv(Context& ctx, GLuint first, GLsizei count, const GLint* boxes) {
  if (!check_boxes(ctx, first, count, boxes)) return;
  for (WindowRect& rect : std::span(ctx.render().scissor.rects).subspan(first, count)) {
    change(ctx, rect, {boxes[0], boxes[1], boxes[2], boxes[3]}, kDirtyRaster);
    boxes += 4;
  }
}

void scissor_indexedv(Context& ctx, GLuint index, const GLint* box) { scissor_arrayv(ctx, index, 1, box); }

void scissor_indexed(Context& ctx, GLuint index, GLint x, GLint y, GLsizei width, GLsizei height) {
  scissor_indexedv(ctx, index, std::array{x, y, width, height}.data());
}

void depth_range(Context& ctx, GLdouble near, GLdouble far) {
  for (ViewportState& each : ctx.render().viewports) set_depth_range(ctx, each, near, far);
}

void depth_rangef(Context& ctx, GLfloat near, GLfloat far) { depth_range(ctx, near, far); }

void depth_range_arrayv(Context& ctx, GLuint first, GLsizei count, const GLdouble* ranges) {
  set_depth_ranges(ctx, first, count, ranges);
}
void depth_range_arrayfv_oes(Context& ctx, GLuint first, GLsizei count, const GLfloat* ranges) {
  set_depth_ranges(ctx, first, count, ranges);
}

void depth_range_indexed(Context& ctx, GLuint index, GLdouble near, GLdouble far) {
  set_depth_ranges(ctx, index, 1, std::array{near, far}.data());
}
void depth_range_indexedf_oes(Context& ctx, GLuint index, GLfloat near, GLfloat far) {
  depth_range_indexed(ctx, index, near, far);
}

}  // namespace penumbra::api
