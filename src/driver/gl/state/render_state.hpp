// The state of rasterisation and of the per-fragment operations, as GL states it. Plain data that may be copied.
#pragma once

#include <array>
#include <cstdint>
#include <span>

#include "state/gl.hpp"
#include "state/limits.hpp"

namespace penumbra::state {

struct WindowRect {
  GLint x = 0;
  GLint y = 0;
  GLsizei width = 0;
  GLsizei height = 0;

  bool operator==(const WindowRect&) const = default;
};

// Indices of what exists once for each side of a polygon.
inline constexpr int kFrontFace = 0;
inline constexpr int kBackFace = 1;

struct ViewportState {
  std::array<float, 4> box{};  // x, y, width and height.
  double near_depth = 0;
  double far_depth = 1;
};

// By viewport.
struct ScissorState {
  std::array<bool, kMaxViewports> enabled{};
  std::array<WindowRect, kMaxViewports> rects;
};

struct ClipState {
  std::array<bool, kMaxClipDistances> distances{};  // Or the user clip planes.
  bool depth_clamp = false;
  GLenum origin = GL_LOWER_LEFT;
  GLenum depth_mode = GL_NEGATIVE_ONE_TO_ONE;
};

struct PointState {
  float size = 1;
  float fade_threshold = 1;
  bool program_size = false;
  GLenum sprite_origin = GL_UPPER_LEFT;

  // While multisampling. No point is smaller than 1.
  [[nodiscard]] bool fades() const { return fade_threshold > 1; }
};

struct LineState {
  float width = 1;
  bool smooth = false;
};

struct PolygonState {
  bool cull = false;
  GLenum cull_face = GL_BACK;
  GLenum front_face = GL_CCW;
  std::array<GLenum, 2> mode{GL_FILL, GL_FILL};
  bool smooth = false;
  bool offset_point = false;
  bool offset_line = false;
  bool offset_fill = false;
  float offset_factor = 0;
  float offset_units = 0;
  float offset_clamp = 0;
};

struct PatchState {
  GLint vertices = 3;
  std::array<float, 6> levels{1, 1, 1, 1, 1, 1};  // Four outer, then two inner.

  std::span<float> levels_named(GLenum pname) {
    return pname == GL_PATCH_DEFAULT_OUTER_LEVEL ? std::span<float>(levels).first(4) : std::span<float>(levels).last(2);
  }
};

struct MultisampleState {
  bool enabled = true;
  bool alpha_to_coverage = false;
  bool alpha_to_one = false;
  bool coverage_enabled = false;
  bool coverage_invert = false;
  float coverage = 1;
  bool mask_enabled = false;
  GLbitfield mask = ~0U;
  bool sample_shading = false;
  float min_sample_shading = 0;
};

struct DepthState {
  bool test = false;
  bool write = true;
  GLenum function = GL_LESS;
  bool bounds_test = false;
  std::array<double, 2> bounds{0, 1};
};

struct StencilFace {
  GLenum function = GL_ALWAYS;
  GLint reference = 0;  // Not yet clamped to the stencil buffer's range.
  GLuint value_mask = ~0U;
  GLuint write_mask = ~0U;
  GLenum fail = GL_KEEP;
  GLenum depth_fail = GL_KEEP;
  GLenum pass = GL_KEEP;
};

struct StencilState {
  bool test = false;
  std::array<StencilFace, 2> faces;
};

struct BlendFactors {
  GLenum source_rgb = GL_ONE;
  GLenum destination_rgb = GL_ZERO;
  GLenum source_alpha = GL_ONE;
  GLenum destination_alpha = GL_ZERO;

  bool operator==(const BlendFactors&) const = default;
};

struct BlendEquations {
  GLenum rgb = GL_FUNC_ADD;
  GLenum alpha = GL_FUNC_ADD;

  bool operator==(const BlendEquations&) const = default;
};

// GL_COLOR_BUFFER_BIT's share of this state.
struct ColorState {
  std::array<bool, kMaxDrawBuffers> blend{};
  std::array<BlendFactors, kMaxDrawBuffers> factors;
  std::array<BlendEquations, kMaxDrawBuffers> equations;
  std::array<float, 4> blend_color{};
  std::array<uint8_t, kMaxDrawBuffers> write_masks{15, 15, 15, 15, 15, 15, 15, 15};  // Bit 0 is red, bit 3 alpha.
  bool dither = true;
  bool logic_op_enabled = false;
  GLenum logic_op = GL_COPY;
  bool framebuffer_srgb = false;  // Always set in ES.
};

// No hint changes a picture.
struct HintState {
  GLenum line_smooth = GL_DONT_CARE;
  GLenum polygon_smooth = GL_DONT_CARE;
  GLenum texture_compression = GL_DONT_CARE;
  GLenum derivative = GL_DONT_CARE;
  GLenum generate_mipmap = GL_DONT_CARE;
  GLenum perspective_correction = GL_DONT_CARE;
  GLenum point_smooth = GL_DONT_CARE;
  GLenum fog = GL_DONT_CARE;
};

struct RenderState {
  // A change here sets kDirtyRaster.
  std::array<ViewportState, kMaxViewports> viewports;
  ScissorState scissor;
  ClipState clip;
  PointState point;
  LineState line;
  PolygonState polygon;
  PatchState patch;
  GLenum provoking_vertex = GL_LAST_VERTEX_CONVENTION;
  bool rasterizer_discard = false;

  // A change here sets kDirtyFragment.
  MultisampleState multisample;
  DepthState depth;
  StencilState stencil;
  ColorState color;

  bool seamless_cube_maps = false;  // Sets kDirtyTextures. Always set in ES.
  HintState hints;
  std::array<float, 8> bounding_box{-1, -1, -1, 1, 1, 1, 1, 1};  // Only a hint too.
  bool has_had_drawable = false;  // The first gives the viewports and scissor boxes their size.
};

}  // namespace penumbra::state
