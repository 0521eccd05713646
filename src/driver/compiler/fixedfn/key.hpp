// The state that decides which instructions the fixed stages run. Whatever has no effect must keep its default.
#pragma once

#include <array>
#include <cstdint>
#include <cstring>
#include <type_traits>

#include "glsl/limits.hpp"
#include "glsl/value_type.hpp"
#include "ir/slots.hpp"

namespace penumbra::fixedfn {

enum class Material : uint8_t { kEmission, kAmbient, kDiffuse, kSpecular, kShininess };
inline constexpr int kMaterialProperties = 5;
inline constexpr int kMaterialValues = 2 * kMaterialProperties;

// A side is 0 for front and 1 for back.
constexpr int material_index(int side, Material property) {
  return side * kMaterialProperties + static_cast<int>(property);
}

// A material that changes from vertex to vertex arrives in generic attributes, which the fixed stage has no other use
// for: this one plus its material_index.
inline constexpr int kMaterialAttribute = 1;

struct LightingKey {
  uint16_t from_color = 0;      // A bit for each material_index that the vertex's colour replaces,
  uint16_t from_attribute = 0;  // and for each that has an attribute of its own.
  bool enabled = false;
  bool two_sided = false;
  bool local_viewer = false;
  bool separate_specular = false;
  // A bit for each light.
  uint8_t lights = 0;
  uint8_t positional = 0;
  uint8_t spot = 0;
  uint8_t attenuated = 0;
};

enum class TexGen : uint8_t { kOff, kObjectLinear, kEyeLinear, kSphereMap, kReflectionMap, kNormalMap };
enum class NormalLength : uint8_t { kAsItIs, kRescaled, kNormalized };

struct VertexKey {
  LightingKey lighting;
  std::array<std::array<TexGen, 4>, kMaxTextureCoords> texgen{};
  uint8_t texture_matrices = 0;  // A bit for each set whose matrix is not the identity.
  NormalLength normal_length = NormalLength::kAsItIs;
  bool fog_from_attribute = false;
  bool point_attenuation = false;
};

enum class Combine : uint8_t { kReplace, kModulate, kAdd, kAddSigned, kInterpolate, kSubtract, kDot3, kDot3Alpha };
// The texture of unit u is kTexture + u.
enum class Source : uint8_t { kPrevious, kPrimary, kConstant, kTexture };
// Bit 0 takes the value from one; bit 1 takes alpha for colour.
enum class Operand : uint8_t { kColor, kOneMinusColor, kAlpha, kOneMinusAlpha };

constexpr Source texture_source(int unit) { return static_cast<Source>(static_cast<int>(Source::kTexture) + unit); }

constexpr int argument_count(Combine function) {
  if (function == Combine::kReplace) return 1;
  return function == Combine::kInterpolate ? 3 : 2;
}

// Every texture function is put in the form of GL_COMBINE. The default passes the previous stage's value on.
struct Combiner {
  Combine function = Combine::kReplace;
  std::array<Source, 3> sources{};
  std::array<Operand, 3> operands{};
  uint8_t scale = 1;
};

struct TextureStage {
  glsl::SamplerShape shape = glsl::SamplerShape::kNone;  // kNone for a unit that is disabled or incomplete.
  bool shadow = false;
  bool grey = false;       // Green and blue equal red.
  bool intensity = false;  // So does alpha.
  Combiner rgb, alpha;
};

enum class Fog : uint8_t { kOff, kLinear, kExp, kExp2 };

struct FragmentKey {
  std::array<TextureStage, kMaxTextureUnits> stages{};
  bool color_sum = false;
  Fog fog = Fog::kOff;
};

// Bit 0 passes "less", bit 1 "equal", bit 2 "greater".
inline constexpr uint8_t kAlphaAlways = 7;

// State that applies to GLSL's stages as well.
struct LoweringKey {
  uint8_t clip_planes = 0;  // A bit for each.
  bool edge_flags = false;
  bool clamp_vertex_color = false;
  bool two_sided_color = false;
  bool flat_shading = false;
  uint8_t sprite_coords = 0;  // A bit for each texture coordinate set that gl_PointCoord replaces.
  bool smooth_points = false;
  bool smooth_lines = false;
  bool partly_covers = false;  // Polygons are smooth, or points fade.
  bool clamp_fragment_color = false;
  bool clamp_outputs = false;  // As well, where some colour buffer would not do so by itself.
  uint8_t alpha_test = kAlphaAlways;
  bool alpha_test_8_bits = false;  // Compare what an 8-bit buffer would store.
};

enum class Purpose : uint8_t {
  kDraw,
  kSelection,  // There is no fragment shader.
  kCapture,    // The fragment shader only makes the pipeline keep the varyings from kFirstCaptured to kCapturedEnd.
  // A rectangle of pixels, which are kPixelTextureUnit's rectangle texture. Attributes reach the fragment stage
  // unchanged, and kPixelCoordAttribute says which texel a corner lies at.
  kBitmap,
  kColorPixels,
  kDepthPixels,
};

inline constexpr ir::Slot kFirstCaptured = ir::slot::kFrontColor;
inline constexpr ir::Slot kCapturedEnd = ir::slot::kVarying;
inline constexpr int kPixelCoordAttribute = 1;
inline constexpr int kPixelTextureUnit = kMaxCombinedTextureImageUnits - 1;

constexpr bool draws_pixels(Purpose purpose) { return purpose >= Purpose::kBitmap; }

struct Key {
  VertexKey vertex;      // Ignored with a GLSL vertex shader,
  FragmentKey fragment;  // and this with a GLSL fragment shader.
  LoweringKey lowering;
  Purpose purpose = Purpose::kDraw;

  bool operator==(const Key& other) const { return std::memcmp(this, &other, sizeof(Key)) == 0; }
};
static_assert(std::has_unique_object_representations_v<Key>, "a key is compared and hashed as bytes");

}  // namespace penumbra::fixedfn
