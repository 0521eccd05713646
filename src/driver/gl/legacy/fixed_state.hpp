// The values of the compatibility profile, as plain data grouped the way glPushAttrib copies them.
#pragma once

#include <array>
#include <cstdint>

#include "fixedfn/key.hpp"
#include "glsl/limits.hpp"
#include "legacy/matrix.hpp"
#include "state/gl.hpp"
#include "state/limits.hpp"

namespace penumbra::legacy {

inline constexpr float kMaxShininess = 128;
inline constexpr float kMaxSpotExponent = 128;
inline constexpr float kNoSpotCutoff = 180;

// Positions and directions are in eye space.
struct Light {
  bool enabled = false;
  Float4 ambient{0, 0, 0, 1};
  Float4 diffuse{0, 0, 0, 1};
  Float4 specular{0, 0, 0, 1};
  Float4 position{0, 0, 1, 0};
  Float3 spot_direction{0, 0, -1};
  float spot_exponent = 0;
  float spot_cutoff = kNoSpotCutoff;
  float spot_cutoff_cosine = -1;
  Float3 attenuation{1, 0, 0};  // Constant, linear, quadratic.
};

struct LightingState {
  LightingState();

  bool enabled = false;
  GLenum shade_model = GL_SMOOTH;
  std::array<Light, kMaxLights> lights;
  Float4 ambient{0.2F, 0.2F, 0.2F, 1};
  bool local_viewer = false;
  bool two_sided = false;
  GLenum color_control = GL_SINGLE_COLOR;

  std::array<Float4, fixedfn::kMaterialValues> materials;  // By material_index. Shininess is a first component.
  std::array<Float3, 2> color_indexes{{{0, 1, 1}, {0, 1, 1}}};
  bool color_material = false;
  GLenum color_material_face = GL_FRONT_AND_BACK;
  GLenum color_material_mode = GL_AMBIENT_AND_DIFFUSE;

  [[nodiscard]] const Float4& material(int side, fixedfn::Material property) const {
    return materials[fixedfn::material_index(side, property)];
  }
  // A bit for each material_index that follows the current colour.
  [[nodiscard]] uint16_t tracked_materials() const;
};

// A bit for each material_index that a face and a parameter of glMaterial name. 0 if either is invalid.
uint16_t material_bits(GLenum face, GLenum parameter);

struct FogState {
  bool enabled = false;
  bool color_sum = false;
  GLenum mode = GL_EXP;
  GLenum source = GL_FRAGMENT_DEPTH;
  Float4 color{};
  float density = 1;
  float start = 0;
  float end = 1;
  float index = 0;
};

struct TransformState {
  GLenum matrix_mode = GL_MODELVIEW;
  bool normalize = false;
  bool rescale_normal = false;
  std::array<Float4, kMaxClipDistances> clip_planes{};  // In eye space.
};

struct TexGenState {
  GLenum mode = GL_EYE_LINEAR;
  Float4 object_plane{};
  Float4 eye_plane{};
};

struct CombineState {
  GLenum function = GL_MODULATE;
  std::array<GLenum, 3> sources{GL_TEXTURE, GL_PREVIOUS, GL_CONSTANT};
  std::array<GLenum, 3> operands{GL_SRC_ALPHA, GL_SRC_ALPHA, GL_SRC_ALPHA};
  float scale = 1;
};

// The targets that glEnable takes. Of several that are enabled, the first applies.
inline constexpr std::array<GLenum, 5> kFixedTextureTargets{GL_TEXTURE_CUBE_MAP, GL_TEXTURE_3D, GL_TEXTURE_RECTANGLE,
                                                            GL_TEXTURE_2D, GL_TEXTURE_1D};

struct FixedTextureUnit {
  std::array<bool, kFixedTextureTargets.size()> targets{};
  std::array<bool, 4> generates{};
  std::array<TexGenState, 4> texgen{{{GL_EYE_LINEAR, {1, 0, 0, 0}, {1, 0, 0, 0}},  //
                                     {GL_EYE_LINEAR, {0, 1, 0, 0}, {0, 1, 0, 0}}}};
  GLenum mode = GL_MODULATE;
  Float4 color{};
  CombineState rgb{.operands = {GL_SRC_COLOR, GL_SRC_COLOR, GL_SRC_ALPHA}};
  CombineState alpha;
};

struct FixedPointState {
  bool smooth = false;
  bool sprite = false;
  std::array<bool, kMaxTextureUnits> replaces_coords{};
  float min_size = 0;
  float max_size = kMaxPointSize;
  Float3 attenuation{1, 0, 0};
};

struct LineStipple {
  bool enabled = false;
  GLushort pattern = 0xFFFF;
  GLint factor = 1;
};

// The fixed pipeline's share of GL_COLOR_BUFFER_BIT.
struct FixedColorState {
  bool alpha_test = false;
  GLenum alpha_function = GL_ALWAYS;
  float alpha_reference = 0;
  bool index_logic_op = false;
  GLuint index_mask = ~0U;
  float clear_index = 0;
};

struct RasterPosition {
  bool valid = true;
  Float4 window{0, 0, 0, 1};  // With w from clip space.
  float distance = 0;
  Float4 color{1, 1, 1, 1};
  Float4 secondary_color{0, 0, 0, 1};
  std::array<Float4, kMaxTextureUnits> tex_coords = [] {
    std::array<Float4, kMaxTextureUnits> all;
    all.fill({0, 0, 0, 1});
    return all;
  }();
};

// In the order of GL's names, from GL_MAP1_COLOR_4 or GL_MAP2_COLOR_4.
enum MapKind : uint8_t {
  kColorMap,
  kIndexMap,
  kNormalMap,
  kTexCoord1Map,
  kTexCoord2Map,
  kTexCoord3Map,
  kTexCoord4Map,
  kVertex3Map,
  kVertex4Map,
  kMapKinds
};

struct GridAxis {
  GLint segments = 1;
  float from = 0;
  float to = 1;
};

struct EvaluatorState {
  std::array<std::array<bool, kMapKinds>, 2> enabled{};  // For curves, then for surfaces.
  bool auto_normal = false;
  GridAxis curve_grid;
  std::array<GridAxis, 2> surface_grid;
};

using StipplePattern = std::array<uint32_t, 32>;  // Bit x of row y.

struct FixedState {
  FixedState() { polygon_stipple_pattern.fill(~0U); }

  LightingState lighting;
  FogState fog;
  TransformState transform;
  std::array<FixedTextureUnit, kMaxTextureUnits> units;
  FixedTextureUnit absent_unit;  // Answers for the units that only shaders have. It never changes.
  FixedPointState point;
  LineStipple line_stipple;
  bool polygon_stipple = false;
  StipplePattern polygon_stipple_pattern;
  FixedColorState color;
  bool vertex_program = false, fragment_program = false;
  bool vertex_program_two_side = false;
  RasterPosition raster;
  float current_index = 1;
  std::array<float, 2> pixel_zoom{1, 1};
  Float4 clear_accum{};
  EvaluatorState evaluators;
  GLuint list_base = 0;
};

}  // namespace penumbra::legacy
