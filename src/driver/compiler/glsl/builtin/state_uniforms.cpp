// The built-in uniforms and their structures: GLSL 4.60, section 7.4.
#include <algorithm>
#include <array>
#include <vector>

#include "glsl/builtin/variables.hpp"
#include "glsl/limits.hpp"

namespace penumbra::glsl {
namespace {

// A member's type follows from the size of its state.
struct StateMember {
  std::string_view name;
  BuiltinState state;
};

struct StateStructure {
  std::string_view name;
  std::array<StateMember, 12> members;  // Up to the first with no name.

  [[nodiscard]] std::span<const StateMember> used_members() const {
    return {members.begin(),
            std::find_if(members.begin(), members.end(), [](const StateMember& m) { return m.name.empty(); })};
  }
};

// Of two with one name, the first defines the type.
constexpr auto kStateStructures = [] {
  using enum BuiltinState;
  return std::to_array<StateStructure>({
      {"gl_DepthRangeParameters", {{{"near", kDepthRangeNear}, {"far", kDepthRangeFar}, {"diff", kDepthRangeDiff}}}},
      {"gl_PointParameters",
       {{{"size", kPointSize},
         {"sizeMin", kPointSizeMin},
         {"sizeMax", kPointSizeMax},
         {"fadeThresholdSize", kPointFadeThresholdSize},
         {"distanceConstantAttenuation", kPointConstantAttenuation},
         {"distanceLinearAttenuation", kPointLinearAttenuation},
         {"distanceQuadraticAttenuation", kPointQuadraticAttenuation}}}},
      {"gl_MaterialParameters",
       {{{"emission", kMaterialEmission},
         {"ambient", kMaterialAmbient},
         {"diffuse", kMaterialDiffuse},
         {"specular", kMaterialSpecular},
         {"shininess", kMaterialShininess}}}},
      {"gl_LightSourceParameters",
       {{{"ambient", kLightAmbient},
         {"diffuse", kLightDiffuse},
         {"specular", kLightSpecular},
         {"position", kLightPosition},
         {"halfVector", kLightHalfVector},
         {"spotDirection", kLightSpotDirection},
         {"spotExponent", kLightSpotExponent},
         {"spotCutoff", kLightSpotCutoff},
         {"spotCosCutoff", kLightSpotCosCutoff},
         {"constantAttenuation", kLightConstantAttenuation},
         {"linearAttenuation", kLightLinearAttenuation},
         {"quadraticAttenuation", kLightQuadraticAttenuation}}}},
      {"gl_LightModelParameters", {{{"ambient", kLightModelAmbient}}}},
      {"gl_LightModelProducts", {{{"sceneColor", kLightModelSceneColor}}}},
      {"gl_LightProducts",
       {{{"ambient", kFrontLightProductAmbient},
         {"diffuse", kFrontLightProductDiffuse},
         {"specular", kFrontLightProductSpecular}}}},
      {"gl_LightProducts",
       {{{"ambient", kBackLightProductAmbient},
         {"diffuse", kBackLightProductDiffuse},
         {"specular", kBackLightProductSpecular}}}},
      {"gl_FogParameters",
       {{{"color", kFogColor},
         {"density", kFogDensity},
         {"start", kFogStart},
         {"end", kFogEnd},
         {"scale", kFogScale}}}},
  });
}();

struct UniformEntry {
  std::string_view name;
  BuiltinState state;  // For a structure, that of its first member.
  int length = 0;
  uint8_t index = 0;
};

constexpr auto kBuiltinUniforms = [] {
  using enum BuiltinState;
  return std::to_array<UniformEntry>({
      {"gl_DepthRange", kDepthRangeNear},
      {"gl_ModelViewMatrix", kModelViewMatrix},
      {"gl_ModelViewMatrixInverse", kModelViewMatrixInverse},
      {"gl_ModelViewMatrixTranspose", kModelViewMatrixTranspose},
      {"gl_ModelViewMatrixInverseTranspose", kModelViewMatrixInverseTranspose},
      {"gl_ProjectionMatrix", kProjectionMatrix},
      {"gl_ProjectionMatrixInverse", kProjectionMatrixInverse},
      {"gl_ProjectionMatrixTranspose", kProjectionMatrixTranspose},
      {"gl_ProjectionMatrixInverseTranspose", kProjectionMatrixInverseTranspose},
      {"gl_ModelViewProjectionMatrix", kModelViewProjectionMatrix},
      {"gl_ModelViewProjectionMatrixInverse", kModelViewProjectionMatrixInverse},
      {"gl_ModelViewProjectionMatrixTranspose", kModelViewProjectionMatrixTranspose},
      {"gl_ModelViewProjectionMatrixInverseTranspose", kModelViewProjectionMatrixInverseTranspose},
      {"gl_TextureMatrix", kTextureMatrix, kMaxTextureCoords},
      {"gl_TextureMatrixInverse", kTextureMatrixInverse, kMaxTextureCoords},
      {"gl_TextureMatrixTranspose", kTextureMatrixTranspose, kMaxTextureCoords},
      {"gl_TextureMatrixInverseTranspose", kTextureMatrixInverseTranspose, kMaxTextureCoords},
      {"gl_NormalMatrix", kNormalMatrix},
      {"gl_NormalScale", kNormalScale},
      {"gl_ClipPlane", kClipPlane, kMaxClipDistances},
      {"gl_Point", kPointSize},
      {"gl_FrontMaterial", kMaterialEmission},
      {"gl_BackMaterial", kMaterialEmission, 0, 1},
      {"gl_LightSource", kLightAmbient, kMaxLights},
      {"gl_LightModel", kLightModelAmbient},
      {"gl_FrontLightModelProduct", kLightModelSceneColor},
      {"gl_BackLightModelProduct", kLightModelSceneColor, 0, 1},
      {"gl_FrontLightProduct", kFrontLightProductAmbient, kMaxLights},
      {"gl_BackLightProduct", kBackLightProductAmbient, kMaxLights},
      {"gl_TextureEnvColor", kTextureEnvColor, kMaxTextureUnits},
      {"gl_EyePlaneS", kEyePlaneS, kMaxTextureCoords},
      {"gl_EyePlaneT", kEyePlaneT, kMaxTextureCoords},
      {"gl_EyePlaneR", kEyePlaneR, kMaxTextureCoords},
      {"gl_EyePlaneQ", kEyePlaneQ, kMaxTextureCoords},
      {"gl_ObjectPlaneS", kObjectPlaneS, kMaxTextureCoords},
      {"gl_ObjectPlaneT", kObjectPlaneT, kMaxTextureCoords},
      {"gl_ObjectPlaneR", kObjectPlaneR, kMaxTextureCoords},
      {"gl_ObjectPlaneQ", kObjectPlaneQ, kMaxTextureCoords},
      {"gl_Fog", kFogColor},
  });
}();

const Type* type_of_state(BuiltinState state) {
  const auto words = static_cast<int>(state_words(state));
  return words == 16 ? float_type(4, 4) : words == 9 ? float_type(3, 3) : float_type(words);
}

bool has_state(const Language& language, BuiltinState state) {
  return state == BuiltinState::kDepthRangeNear || language.has(since::kCompatibility);
}

template <typename Table>
auto find_named(const Table& table, std::string_view name) {
  const auto* found = std::find_if(table.begin(), table.end(), [&](const auto& entry) { return entry.name == name; });
  return found != table.end() ? found : nullptr;
}

}  // namespace

const Type* BuiltinVariables::structure(std::string_view name) {
  const StateStructure* entry = find_named(kStateStructures, name);
  if (entry == nullptr || !has_state(language_, entry->members[0].state)) return nullptr;
  const Type*& type = structures_[entry->name];
  if (type == nullptr) {
    std::vector<Member> members;
    for (const StateMember& member : entry->used_members())
      members.push_back({member.name, type_of_state(member.state)});
    type = struct_type(arena_, entry->name, members, false);
  }
  return type;
}

std::optional<Variable> BuiltinVariables::make_uniform(std::string_view name) {
  const UniformEntry* entry = find_named(kBuiltinUniforms, name);
  if (entry == nullptr || !has_state(language_, entry->state)) return std::nullopt;
  const Type* type = type_of_state(entry->state);
  std::vector<BuiltinState> states = {entry->state};
  for (const StateStructure& candidate : kStateStructures) {
    if (candidate.members[0].state != entry->state) continue;
    type = structure(candidate.name);
    for (const StateMember& member : candidate.used_members().subspan(1)) states.push_back(member.state);
  }
  return Variable{.name = entry->name,
                  .type = entry->length != 0 ? array_type(arena_, type, entry->length) : type,
                  .storage = Storage::kUniform,
                  .builtin = true,
                  .states = arena_.copy(states),
                  .state_index = entry->index};
}

}  // namespace penumbra::glsl
