// The variants of the shaders in shaders/, compiled when first needed.
#pragma once

#include <array>
#include <compare>
#include <cstdint>
#include <map>

#include "render/gl.hpp"
#include "render/options.hpp"

namespace penumbra::render {

// What a pass writes.
enum class PassKind : uint8_t {
  kShadowMap,
  kDepth,
  kIdsAndNormals,
  kNearestSurface,
  kSecondSurface,
  kShadowMask,
  kColor
};

// Texture units. A material's maps come first, in the order of their roles.
inline constexpr int kShadowUnit = scene::kTextureRoleCount;
inline constexpr int kShadowDepthUnit = kShadowUnit + 1;
inline constexpr int kNearestSurfaceUnit = kShadowUnit + 2;

// Every member becomes a macro in the shaders.
struct Variant {
  PassKind pass_kind = PassKind::kDepth;
  bool quantise_depth = false;
  bool linear_depth = false;
  bool linear_color = false;
  bool albedo = false;  // Beside ids and normals.
  ShadowMode shadows = ShadowMode::kOff;
  uint8_t light_count = 0;
  bool local_lights = false;   // Whether any is a point or spot light.
  bool single_layers = false;  // Whether each light has one shadow map.

  bool ground = false;
  bool points = false;
  bool surface = false;  // Triangles.
  bool normals = false;
  bool tangents = false;
  bool colors = false;
  bool unlit = false;
  bool cutout = false;
  bool blended = false;
  std::array<uint8_t, scene::kTextureRoleCount> maps{};  // 0 for none, else 1 + the set of coordinates.

  auto operator<=>(const Variant&) const = default;
};

// The locations of the uniforms that change from part to part.
struct LinkedVariant {
  GLuint name;
  GLint to_clip;
  GLint to_view;
  GLint normal_to_view;
  GLint identity;
  GLint point_size;
  GLint material;
  GLint uv_transforms;
};

// Its programs live as long as the context.
class ShaderCache {
 public:
  const LinkedVariant& use(const Variant& variant);

 private:
  std::map<Variant, LinkedVariant> programs_;
};

}  // namespace penumbra::render
