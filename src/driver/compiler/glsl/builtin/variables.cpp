// GLSL 3.30, chapter 7, and the same chapter of the ES specifications.
#include "glsl/builtin/variables.hpp"

#include <algorithm>
#include <array>
#include <vector>

#include "glsl/limits.hpp"

namespace penumbra::glsl {
namespace {

constexpr Since kInEveryVersion = {110, 100};
constexpr Since kInCompatibility = {0, 0, Feature::kCompatibility};
constexpr int kUnsized = -1;

// Where a name is an input and where an output.
enum class Role : uint8_t { kVertexIn, kPerVertexOut, kGeometryIn, kGeometryOut, kFragmentIn, kFragmentOut };

struct InterfaceEntry {
  std::string_view name;
  Role role;
  std::string_view type;
  int slot;
  Since since;
  int length = 0;
  bool only_until_es300 = false;
};

constexpr int attribute_slot(int attribute) { return ir::slot::kAttribute + 4 * attribute; }

constexpr auto kInterfaceEntries = [] {
  using enum Role;
  namespace slot = ir::slot;
  return std::to_array<InterfaceEntry>({
      {"gl_VertexID", kVertexIn, "int", slot::kVertexId, {130, 300}},
      {"gl_InstanceID", kVertexIn, "int", slot::kInstanceId, {140, 300, Feature::kDrawInstanced}},
      {"gl_InstanceIDARB", kVertexIn, "int", slot::kInstanceId, {0, 0, Feature::kDrawInstanced}},
      {"gl_InstanceIDEXT", kVertexIn, "int", slot::kInstanceId, {0, 0, Feature::kEsDrawInstanced}},
      {"gl_Vertex", kVertexIn, "vec4", attribute_slot(0), kInCompatibility},
      {"gl_Normal", kVertexIn, "vec3", attribute_slot(ir::kNormalAttribute), kInCompatibility},
      {"gl_Color", kVertexIn, "vec4", attribute_slot(ir::kColorAttribute), kInCompatibility},
      {"gl_SecondaryColor", kVertexIn, "vec4", attribute_slot(ir::kSecondaryColorAttribute), kInCompatibility},
      {"gl_FogCoord", kVertexIn, "float", attribute_slot(ir::kFogCoordAttribute), kInCompatibility},
      {"gl_MultiTexCoord0", kVertexIn, "vec4", attribute_slot(ir::kTexCoordAttribute), kInCompatibility},
      {"gl_MultiTexCoord1", kVertexIn, "vec4", attribute_slot(ir::kTexCoordAttribute + 1), kInCompatibility},
      {"gl_MultiTexCoord2", kVertexIn, "vec4", attribute_slot(ir::kTexCoordAttribute + 2), kInCompatibility},
      {"gl_MultiTexCoord3", kVertexIn, "vec4", attribute_slot(ir::kTexCoordAttribute + 3), kInCompatibility},
      {"gl_MultiTexCoord4", kVertexIn, "vec4", attribute_slot(ir::kTexCoordAttribute + 4), kInCompatibility},
      {"gl_MultiTexCoord5", kVertexIn, "vec4", attribute_slot(ir::kTexCoordAttribute + 5), kInCompatibility},
      {"gl_MultiTexCoord6", kVertexIn, "vec4", attribute_slot(ir::kTexCoordAttribute + 6), kInCompatibility},
      {"gl_MultiTexCoord7", kVertexIn, "vec4", attribute_slot(ir::kTexCoordAttribute + 7), kInCompatibility},

      {"gl_Position", kPerVertexOut, "vec4", slot::kPosition, kInEveryVersion},
      {"gl_PointSize", kPerVertexOut, "float", slot::kPointSize, kInEveryVersion},
      {"gl_ClipDistance", kPerVertexOut, "float", slot::kClipDistance, {130, 0, Feature::kEsClipDistance}, kUnsized},
      {"gl_ClipVertex", kPerVertexOut, "vec4", slot::kClipVertex, kInCompatibility},
      {"gl_FrontColor", kPerVertexOut, "vec4", slot::kFrontColor, kInCompatibility},
      {"gl_BackColor", kPerVertexOut, "vec4", slot::kBackColor, kInCompatibility},
      {"gl_FrontSecondaryColor", kPerVertexOut, "vec4", slot::kFrontSecondaryColor, kInCompatibility},
      {"gl_BackSecondaryColor", kPerVertexOut, "vec4", slot::kBackSecondaryColor, kInCompatibility},
      {"gl_TexCoord", kPerVertexOut, "vec4", slot::kTexCoord, kInCompatibility, kUnsized},
      {"gl_FogFragCoord", kPerVertexOut, "float", slot::kFogCoord, kInCompatibility},

      {"gl_PrimitiveIDIn", kGeometryIn, "int", slot::kPrimitiveId, {150}},
      {"gl_PrimitiveID", kGeometryOut, "int", slot::kPrimitiveId, {150}},
      {"gl_Layer", kGeometryOut, "int", slot::kLayer, {150}},

      {"gl_FragCoord", kFragmentIn, "vec4", slot::kFragCoord, kInEveryVersion},
      {"gl_FrontFacing", kFragmentIn, "bool", slot::kFrontFacing, kInEveryVersion},
      {"gl_PointCoord", kFragmentIn, "vec2", slot::kPointCoord, kInEveryVersion},
      {"gl_ClipDistance", kFragmentIn, "float", slot::kClipDistance, {130}, kUnsized},
      {"gl_PrimitiveID", kFragmentIn, "int", slot::kPrimitiveId, {150}},
      {"gl_Color", kFragmentIn, "vec4", slot::kFrontColor, kInCompatibility},
      {"gl_SecondaryColor", kFragmentIn, "vec4", slot::kFrontSecondaryColor, kInCompatibility},
      {"gl_TexCoord", kFragmentIn, "vec4", slot::kTexCoord, kInCompatibility, kUnsized},
      {"gl_FogFragCoord", kFragmentIn, "float", slot::kFogCoord, kInCompatibility},

      {"gl_FragColor", kFragmentOut, "vec4", slot::kFragColor, kInEveryVersion, 0, true},
      {"gl_FragData", kFragmentOut, "vec4", slot::kFragColor, kInEveryVersion, kMaxDrawBuffers, true},
      {"gl_FragDepth", kFragmentOut, "float", slot::kFragDepth, {110, 300}},
      {"gl_FragDepthEXT", kFragmentOut, "float", slot::kFragDepth, {0, 0, Feature::kEsFragDepth}, 0, true},
  });
}();

bool role_fits_stage(Role role, ir::Stage stage) {
  switch (role) {
    case Role::kVertexIn:
      return stage == ir::Stage::kVertex;
    case Role::kPerVertexOut:
      return stage != ir::Stage::kFragment;
    case Role::kGeometryIn:
    case Role::kGeometryOut:
      return stage == ir::Stage::kGeometry;
    default:
      return stage == ir::Stage::kFragment;
  }
}

const InterfaceEntry* find_interface_entry(std::string_view name, const Language& language) {
  for (const InterfaceEntry& entry : kInterfaceEntries) {
    if (entry.name == name && role_fits_stage(entry.role, language.stage) && language.has(entry.since) &&
        !(entry.only_until_es300 && language.is_es300())) {
      return &entry;
    }
  }
  return nullptr;
}

struct ConstantEntry {
  std::string_view name;
  int32_t value;
  Since since;
};

constexpr Since kEs100Vectors = {0, 100};

constexpr auto kBuiltinConstants = std::to_array<ConstantEntry>({
    {"gl_MaxVertexAttribs", kMaxVertexAttribs, kInEveryVersion},
    {"gl_MaxVertexTextureImageUnits", kMaxStageTextureUnits, kInEveryVersion},
    {"gl_MaxCombinedTextureImageUnits", kMaxCombinedTextureImageUnits, kInEveryVersion},
    {"gl_MaxTextureImageUnits", kMaxStageTextureUnits, kInEveryVersion},
    {"gl_MaxDrawBuffers", kMaxDrawBuffers, kInEveryVersion},
    {"gl_MaxVertexUniformComponents", kMaxStageUniformComponents, {110}},
    {"gl_MaxFragmentUniformComponents", kMaxStageUniformComponents, {110}},
    {"gl_MaxVaryingFloats", kMaxVaryingComponents, {110}},
    {"gl_MaxVertexUniformVectors", kMaxStageUniformComponents / 4, kEs100Vectors},
    {"gl_MaxFragmentUniformVectors", kMaxStageUniformComponents / 4, kEs100Vectors},
    {"gl_MaxVaryingVectors", kMaxVaryingComponents / 4, kEs100Vectors},
    {"gl_MaxVertexOutputVectors", kMaxVaryingComponents / 4, {0, 300}},
    {"gl_MaxFragmentInputVectors", kMaxVaryingComponents / 4, {0, 300}},
    {"gl_MaxClipDistances", kMaxClipDistances, {130, 0, Feature::kEsClipDistance}},
    {"gl_MaxVaryingComponents", kMaxVaryingComponents, {130}},
    {"gl_MinProgramTexelOffset", kMinProgramTexelOffset, {130, 300}},
    {"gl_MaxProgramTexelOffset", kMaxProgramTexelOffset, {130, 300}},
    {"gl_MaxVertexOutputComponents", kMaxVaryingComponents, {150}},
    {"gl_MaxGeometryInputComponents", kMaxVaryingComponents, {150}},
    {"gl_MaxGeometryOutputComponents", kMaxVaryingComponents, {150}},
    {"gl_MaxFragmentInputComponents", kMaxVaryingComponents, {150}},
    {"gl_MaxGeometryVaryingComponents", kMaxVaryingComponents, {150}},
    {"gl_MaxGeometryTextureImageUnits", kMaxStageTextureUnits, {150}},
    {"gl_MaxGeometryOutputVertices", kMaxGeometryOutputVertices, {150}},
    {"gl_MaxGeometryTotalOutputComponents", kMaxGeometryTotalOutputComponents, {150}},
    {"gl_MaxGeometryUniformComponents", kMaxStageUniformComponents, {150}},
    {"gl_MaxLights", kMaxLights, kInCompatibility},
    {"gl_MaxClipPlanes", kMaxClipDistances, kInCompatibility},
    {"gl_MaxTextureUnits", kMaxTextureUnits, kInCompatibility},
    {"gl_MaxTextureCoords", kMaxTextureCoords, kInCompatibility},
});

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
  return state == BuiltinState::kDepthRangeNear || language.has(kInCompatibility);
}

template <typename Table>
auto find_named(const Table& table, std::string_view name) {
  const auto* found = std::find_if(table.begin(), table.end(), [&](const auto& entry) { return entry.name == name; });
  return found != table.end() ? found : nullptr;
}

}  // namespace

std::optional<Variable> BuiltinVariables::make_variable(std::string_view name) {
  if (name == "gl_in" && language_.stage == ir::Stage::kGeometry) return make_geometry_input();
  const InterfaceEntry* entry = find_interface_entry(name, language_);
  if (entry == nullptr) return make_uniform(name);
  const bool is_input =
      entry->role == Role::kVertexIn || entry->role == Role::kGeometryIn || entry->role == Role::kFragmentIn;
  return Variable{.name = entry->name,
                  .type = type_named(entry->type, entry->length),
                  .storage = is_input ? Storage::kIn : Storage::kOut,
                  .builtin = true,
                  .slot = static_cast<ir::Slot>(entry->slot)};
}

std::optional<int32_t> BuiltinVariables::constant(std::string_view name) const {
  const ConstantEntry* entry = find_named(kBuiltinConstants, name);
  return entry != nullptr && language_.has(entry->since) ? std::optional(entry->value) : std::nullopt;
}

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

std::optional<Member> BuiltinVariables::per_vertex_member(std::string_view name) {
  const InterfaceEntry* entry = find_interface_entry(name, language_);
  if (entry == nullptr || entry->role != Role::kPerVertexOut) return std::nullopt;
  return Member{
      .name = entry->name, .type = type_named(entry->type, entry->length), .slot = static_cast<ir::Slot>(entry->slot)};
}

const Type* BuiltinVariables::type_named(std::string_view name, int length) {
  const Type* type = find_builtin_type(name);
  return length == 0 ? type : array_type(arena_, type, length == kUnsized ? 0 : length);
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

Variable BuiltinVariables::make_geometry_input() {
  std::vector<Member> members;
  for (const InterfaceEntry& entry : kInterfaceEntries) {
    if (entry.role != Role::kPerVertexOut) continue;
    if (const std::optional<Member> member = per_vertex_member(entry.name)) members.push_back(*member);
  }
  return {.name = "gl_in",
          .type = array_type(arena_, struct_type(arena_, kPerVertex, members, true), 0),
          .storage = Storage::kIn,
          .builtin = true,
          .implied_member_lengths = std::vector<uint32_t>(members.size())};
}

bool is_per_vertex_slot(ir::Slot slot) {
  return std::any_of(kInterfaceEntries.begin(), kInterfaceEntries.end(), [&](const InterfaceEntry& entry) {
    return entry.role == Role::kPerVertexOut && entry.slot == slot;
  });
}

uint32_t max_builtin_length(ir::Slot slot) {
  return slot == ir::slot::kClipDistance ? kMaxClipDistances
         : slot == ir::slot::kTexCoord   ? kMaxTextureCoords
                                         : kMostCountedScalars;
}

}  // namespace penumbra::glsl
