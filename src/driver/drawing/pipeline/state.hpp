// The fixed-function state of a draw. Defaults are OpenGL's.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "base/rect.hpp"
#include "ir/slots.hpp"

namespace penumbra::pipeline {

// In OpenGL's order. Bit 0 passes "less", bit 1 "equal", bit 2 "greater".
enum class Compare : uint8_t { kNever, kLess, kEqual, kLessEqual, kGreater, kNotEqual, kGreaterEqual, kAlways };

struct Viewport {
  int x = 0, y = 0, width = 0, height = 0;  // Sizes are at most 16384; the corner is anywhere.
  float near = 0, far = 1;                  // The depth range, each in [0, 1].
  bool upper_left_origin = false;           // ARB_clip_control: negates y, and with it the sense of `front_is_ccw`.
  bool zero_to_one_depth = false;

  // Its pixels, and `margin` more on each side.
  [[nodiscard]] Rect rect(int margin = 0) const;

  bool operator==(const Viewport&) const = default;
};

enum class PolygonMode : uint8_t { kPoint, kLine, kFill };

struct PolygonOffset {
  float factor = 0, units = 0, clamp = 0;
  bool points = false, lines = false, fill = false;  // By polygon mode.

  bool operator==(const PolygonOffset&) const = default;
};

struct PrimitiveState {
  bool discard = false;
  bool front_is_ccw = true;
  bool cull_front = false, cull_back = false;
  PolygonMode front_mode = PolygonMode::kFill, back_mode = PolygonMode::kFill;
  PolygonOffset offset;
  bool first_vertex_provokes = false;
  bool depth_clamp = false;
  uint8_t clip_distances = 0;  // A bit for each that is enabled.

  float point_size = 1;
  bool shader_point_size = false;  // Take slot::kPointSize instead, if it is written.
  float min_point_size = 0, max_point_size = 255;
  bool point_sprite = true;  // If not, and unless smooth or multisampled, the size is rounded and the centre snapped.
  bool point_coord_upper_left = true;
  // These widen their primitives by a pixel, and make slot::kSmoothing.
  bool smooth_points = false, smooth_lines = false, smooth_polygons = false;
  float point_fade_threshold = 0;  // A smaller point is drawn at this size, with slot::kSmoothing to fade it.
  // Points and lines whose centres leave the view are kept, for the scissor to cut.
  bool keeps_wide_primitives_past_view = false;

  float line_width = 1;
  bool line_stipple = false;
  uint16_t line_stipple_pattern = 0xFFFF;
  uint16_t line_stipple_factor = 1;

  std::array<float, 6> tess_levels{1, 1, 1, 1, 1, 1};  // Without a control shader: four outer, then two inner.

  bool operator==(const PrimitiveState&) const = default;
};

struct CoverageState {
  Rect scissor = kEverywhere;
  bool multisample = true;  // If not, the pixel's centre decides for all its samples.
  // These three apply only if the target has several samples and `multisample` is set.
  uint8_t sample_mask = 0xFF;  // Sample coverage is folded into it.
  bool alpha_to_coverage = false, alpha_to_one = false;
  bool shades_each_sample = false;  // Likewise; and whatever the shader reads.
  bool polygon_stipple = false;
  std::array<uint32_t, 32> stipple_rows{};  // Bit x % 32 of row y % 32.

  bool operator==(const CoverageState&) const = default;
};

struct DepthState {
  bool test = false;  // Without the test, nothing is written either.
  bool write = true;
  Compare compare = Compare::kLess;
  bool bounds_test = false;
  float min_bound = 0, max_bound = 1;

  bool operator==(const DepthState&) const = default;
};

enum class StencilOp : uint8_t {
  kKeep,
  kZero,
  kReplace,
  kIncrement,
  kDecrement,
  kInvert,
  kIncrementWrap,
  kDecrementWrap
};

struct StencilFace {
  Compare compare = Compare::kAlways;
  uint8_t reference = 0, compare_mask = 0xFF, write_mask = 0xFF;
  StencilOp on_fail = StencilOp::kKeep, on_depth_fail = StencilOp::kKeep, on_pass = StencilOp::kKeep;

  [[nodiscard]] bool writes() const;
  bool operator==(const StencilFace&) const = default;
};

struct StencilState {
  bool test = false;
  StencilFace front, back;

  bool operator==(const StencilState&) const = default;
};

// An odd factor is one minus the one before it.
// clang-format off
enum class BlendFactor : uint8_t {
  kZero, kOne,
  kSrcColor, kOneMinusSrcColor, kSrcAlpha, kOneMinusSrcAlpha,
  kDstColor, kOneMinusDstColor, kDstAlpha, kOneMinusDstAlpha,
  kConstantColor, kOneMinusConstantColor, kConstantAlpha, kOneMinusConstantAlpha,
  kSrc1Color, kOneMinusSrc1Color, kSrc1Alpha, kOneMinusSrc1Alpha,
  kSrcAlphaSaturate,
};
// clang-format on
enum class BlendOp : uint8_t {
  kAdd,
  kSubtract,
  kReverseSubtract,
  kMin,
  kMax,
  // The advanced equations take no factors, and are the same for colour and alpha.
  kMultiply,
  kScreen,
  kOverlay,
  kDarken,
  kLighten,
  kColorDodge,
  kColorBurn,
  kHardLight,
  kSoftLight,
  kDifference,
  kExclusion,
  kHslHue,
  kHslSaturation,
  kHslColor,
  kHslLuminosity
};

constexpr bool is_advanced(BlendOp op) { return op >= BlendOp::kMultiply; }

struct BlendEquation {
  BlendOp op = BlendOp::kAdd;
  BlendFactor source = BlendFactor::kOne, destination = BlendFactor::kZero;

  [[nodiscard]] bool keeps_source() const;
  bool operator==(const BlendEquation&) const = default;
};

struct Blend {
  BlendEquation rgb, alpha;

  bool operator==(const Blend&) const = default;
};

struct ColorState {
  std::array<Blend, ir::kDrawBuffers> blends;
  std::array<float, 4> constant{};
  uint8_t blended = 0;  // A bit for each draw buffer. Integer buffers ignore it.
  // For each draw buffer: bit 0 is red, bit 3 alpha.
  std::array<uint8_t, ir::kDrawBuffers> write_masks{15, 15, 15, 15, 15, 15, 15, 15};
  bool encode_srgb = false;  // Otherwise sRGB buffers are written as if linear.
  bool logic = false;        // Replaces blending. Float and sRGB-encoding buffers then take the source as it is.
  uint8_t logic_op = 3;      // The low four bits of OpenGL's name for it, which are its truth table.

  bool operator==(const ColorState&) const = default;
};

inline constexpr int kViewports = 16;

// Where a primitive goes that names a viewport.
struct Region {
  Viewport viewport;
  Rect scissor;

  bool operator==(const Region&) const = default;
};

// Tests of buffers that the target lacks are skipped.
struct State {
  Viewport viewport;
  PrimitiveState primitive;
  CoverageState coverage;
  DepthState depth;
  StencilState stencil;
  ColorState color;
  std::vector<Region> regions;  // All kViewports, or none if each is as `viewport` and `coverage.scissor` are.

  bool operator==(const State&) const = default;
};

}  // namespace penumbra::pipeline
