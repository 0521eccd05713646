// The variants of the shaders in shaders/, compiled when first needed.
#pragma once

#include <array>
#include <cstdint>
#include <cstring>
#include <map>

#include "render/gl.hpp"
#include "render/options.hpp"

namespace penumbra::render {

// What a pass writes.
enum class PassKind : uint8_t {
  kShadowMap,
  kShadowTint,
  kDepth,
  kReceivers,
  kIdsAndNormals,
  kNearestSurface,
  kSecondSurface,
  kShadowMask,
  kOcclusion,
  kColor
};

// What a draw is of. All but the first cover a rectangle of the picture.
enum class Subject : uint8_t {
  kPart,
  kGround,
  kSky,
  kReflections,
  kShares,
  kBlurAcross,
  kBlurDown,
  kGroundShares,
  kBlurGround,
  kSmoothGround,
  kPicture,
  kSmoothShares
};

// How a material that transmits shows what is behind it: by blending, or by looking it up in a copy of the picture.
enum class Glass : uint8_t { kNone, kClearSheet, kRefracting };

// Texture units. A material's maps come first, in the order of their roles.
enum class Unit : uint8_t {
  kShadowMaps = scene::kTextureRoleCount,
  kShadowDepths,
  kShadowTints,
  kNearestSurface,
  kDomeMaps,
  kReceiverDepths,
  kReceiverNormals,
  kShares,
  kShareTints,
  kGroundShares,
  kPanorama,
  kReflections,
  kReflectanceTable,
  kFurtherLights,
  kBackdrop,
  kSpare  // No shader samples it.
};
constexpr int number_of(Unit unit) { return static_cast<int>(unit); }

// Every member becomes a macro in the shaders.
struct Variant {
  PassKind pass_kind = PassKind::kDepth;
  Subject subject = Subject::kPart;
  bool quantise_depth = false;
  bool linear_depth = false;
  bool linear_color = false;
  bool albedo = false;  // Beside ids and normals.
  bool orthographic = false;
  bool plain = false;
  ToneMapping tone_mapping = ToneMapping::kNone;
  ShadowMode shadows = ShadowMode::kOff;
  uint8_t light_count = 0;
  bool local_lights = false;    // Whether any is a point or spot light.
  bool single_layers = false;   // Whether each light has one shadow map.
  bool further_lights = false;  // Beyond those that the uniforms hold.
  bool tinted = false;          // Whether the shadow maps have translucent casters.
  bool shared_light = false;    // Whether the first light's shadow is among each pixel's shares.
  bool occlusion = false;
  bool ground = false;
  bool short_shadows = false;  // Whether shadows on the ground fade out with its ambient occlusion.
  bool maybe_indoors = false;

  bool points = false;
  bool surface = false;  // Triangles.
  bool normals = false;
  bool tangents = false;
  bool colors = false;
  bool unlit = false;
  bool cutout = false;
  bool translucent = false;
  Glass glass = Glass::kNone;  // In a pass, the most that its parts may have.
  bool specular = false;
  bool glossy = false;  // Whether its highlights may be finer than a pixel.
  bool clearcoat = false;
  bool sheen = false;
  bool iridescence = false;
  bool anisotropy = false;
  std::array<uint8_t, scene::kTextureRoleCount> maps{};  // 0 for none, else 1 + the set of coordinates.

  // All its members are bytes.
  bool operator<(const Variant& other) const { return std::memcmp(this, &other, sizeof other) < 0; }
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
