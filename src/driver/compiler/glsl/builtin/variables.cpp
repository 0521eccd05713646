// The built-in inputs and outputs: GLSL 4.60, section 7.1, and the same section of the ES specifications.
#include "glsl/builtin/variables.hpp"

#include <algorithm>
#include <array>
#include <vector>

#include "glsl/limits.hpp"

namespace penumbra::glsl {
namespace {

constexpr int kUnsized = -1;

enum class Role : uint8_t { kIn, kOut, kPerVertexOut, kOutUntilEs3 };

struct InterfaceEntry {
  std::string_view name;
  StageBits stages;
  Role role;
  std::string_view type;
  int slot;
  Since since;
  int length = 0;
};

constexpr int attribute_slot(int attribute) { return ir::slot::kAttribute + 4 * attribute; }

constexpr auto kInterfaceEntries = [] {
  using enum Role;
  using namespace since;  // NOLINT(google-build-using-namespace)
  namespace slot = ir::slot;
  constexpr StageBits kV = stage_bit(ir::Stage::kVertex), kC = stage_bit(ir::Stage::kTessControl),
                      kE = stage_bit(ir::Stage::kTessEvaluation), kG = stage_bit(ir::Stage::kGeometry),
                      kF = stage_bit(ir::Stage::kFragment), kCs = stage_bit(ir::Stage::kCompute);
  constexpr StageBits kBeforeFragments = kV | kC | kE | kG;
  constexpr Since kDrawParameters = {0, 0, Feature::kShaderDrawParameters};
  constexpr Since kClipping = {130, 0, Feature::kEsClipDistance | Feature::kCullDistance};
  constexpr Since kSamples = {400, 320, Feature::kSampleShading | Feature::kEsSampleVariables};
  constexpr Since kSecondSource = {0, 0, Feature::kBlendFuncExtended};
  constexpr Since kBoxExtension = {0, 0, Feature::kPrimitiveBoundingBox};
  return std::to_array<InterfaceEntry>({
      {"gl_Position", kBeforeFragments, kPerVertexOut, "vec4", slot::kPosition, kAlways},
      {"gl_PointSize", kV, kPerVertexOut, "float", slot::kPointSize, kAlways},
      {"gl_PointSize", kC | kE, kPerVertexOut, "float", slot::kPointSize, {110, 0, Feature::kEsTessellationPointSize}},
      {"gl_PointSize", kG, kPerVertexOut, "float", slot::kPointSize, {110, 0, Feature::kEsGeometryPointSize}},
      {"gl_ClipDistance", kBeforeFragments, kPerVertexOut, "float", slot::kClipDistance, kClipping, kUnsized},
      {"gl_CullDistance", kBeforeFragments, kPerVertexOut, "float", slot::kCullDistance, kCullDistance, kUnsized},
      {"gl_ClipVertex", kBeforeFragments, kPerVertexOut, "vec4", slot::kClipVertex, kCompatibility},
      {"gl_FrontColor", kBeforeFragments, kPerVertexOut, "vec4", slot::kFrontColor, kCompatibility},
      {"gl_BackColor", kBeforeFragments, kPerVertexOut, "vec4", slot::kBackColor, kCompatibility},
      {"gl_FrontSecondaryColor", kBeforeFragments, kPerVertexOut, "vec4", slot::kFrontSecondaryColor, kCompatibility},
      {"gl_BackSecondaryColor", kBeforeFragments, kPerVertexOut, "vec4", slot::kBackSecondaryColor, kCompatibility},
      {"gl_TexCoord", kBeforeFragments, kPerVertexOut, "vec4", slot::kTexCoord, kCompatibility, kUnsized},
      {"gl_FogFragCoord", kBeforeFragments, kPerVertexOut, "float", slot::kFogCoord, kCompatibility},

      {"gl_VertexID", kV, kIn, "int", slot::kVertexId, {130, 300}},
      {"gl_InstanceID", kV, kIn, "int", slot::kInstanceId, {140, 300, Feature::kDrawInstanced}},
      {"gl_InstanceIDARB", kV, kIn, "int", slot::kInstanceId, {0, 0, Feature::kDrawInstanced}},
      {"gl_InstanceIDEXT", kV, kIn, "int", slot::kInstanceId, {0, 0, Feature::kEsDrawInstanced}},
      {"gl_BaseVertex", kV, kIn, "int", slot::kBaseVertex, {460}},
      {"gl_BaseInstance", kV, kIn, "int", slot::kBaseInstance, {460}},
      {"gl_DrawID", kV, kIn, "int", slot::kDrawId, {460}},
      {"gl_BaseVertexARB", kV, kIn, "int", slot::kBaseVertex, kDrawParameters},
      {"gl_BaseInstanceARB", kV, kIn, "int", slot::kBaseInstance, kDrawParameters},
      {"gl_DrawIDARB", kV, kIn, "int", slot::kDrawId, kDrawParameters},
      {"gl_Vertex", kV, kIn, "vec4", attribute_slot(0), kCompatibility},
      {"gl_Normal", kV, kIn, "vec3", attribute_slot(ir::kNormalAttribute), kCompatibility},
      {"gl_Color", kV, kIn, "vec4", attribute_slot(ir::kColorAttribute), kCompatibility},
      {"gl_SecondaryColor", kV, kIn, "vec4", attribute_slot(ir::kSecondaryColorAttribute), kCompatibility},
      {"gl_FogCoord", kV, kIn, "float", attribute_slot(ir::kFogCoordAttribute), kCompatibility},
      {"gl_MultiTexCoord0", kV, kIn, "vec4", attribute_slot(ir::kTexCoordAttribute), kCompatibility},
      {"gl_MultiTexCoord1", kV, kIn, "vec4", attribute_slot(ir::kTexCoordAttribute + 1), kCompatibility},
      {"gl_MultiTexCoord2", kV, kIn, "vec4", attribute_slot(ir::kTexCoordAttribute + 2), kCompatibility},
      {"gl_MultiTexCoord3", kV, kIn, "vec4", attribute_slot(ir::kTexCoordAttribute + 3), kCompatibility},
      {"gl_MultiTexCoord4", kV, kIn, "vec4", attribute_slot(ir::kTexCoordAttribute + 4), kCompatibility},
      {"gl_MultiTexCoord5", kV, kIn, "vec4", attribute_slot(ir::kTexCoordAttribute + 5), kCompatibility},
      {"gl_MultiTexCoord6", kV, kIn, "vec4", attribute_slot(ir::kTexCoordAttribute + 6), kCompatibility},
      {"gl_MultiTexCoord7", kV, kIn, "vec4", attribute_slot(ir::kTexCoordAttribute + 7), kCompatibility},
      {"gl_Layer", kV, kOut, "int", slot::kLayer, {0, 0, Feature::kVertexShaderLayer}},
      {"gl_ViewportIndex", kV, kOut, "int", slot::kViewportIndex, {0, 0, Feature::kVertexShaderViewport}},
      {"gl_Layer", kV | kE, kOut, "int", slot::kLayer, {0, 0, Feature::kViewportLayerArray}},
      {"gl_ViewportIndex", kV | kE, kOut, "int", slot::kViewportIndex, {0, 0, Feature::kViewportLayerArray}},

      {"gl_PatchVerticesIn", kC | kE, kIn, "int", slot::kPatchVertices, kAlways},
      {"gl_PrimitiveID", kC | kE, kIn, "int", slot::kPrimitiveId, kAlways},
      {"gl_InvocationID", kC, kIn, "int", slot::kInvocationId, kAlways},
      {"gl_TessLevelOuter", kC, kOut, "float", slot::kTessLevelOuter, kAlways, 4},
      {"gl_TessLevelInner", kC, kOut, "float", slot::kTessLevelInner, kAlways, 2},
      {"gl_BoundingBox", kC, kOut, "vec4", slot::kBoundingBox, {0, 320}, 2},
      {"gl_BoundingBoxOES", kC, kOut, "vec4", slot::kBoundingBox, kBoxExtension, 2},
      {"gl_BoundingBoxEXT", kC, kOut, "vec4", slot::kBoundingBox, kBoxExtension, 2},
      {"gl_TessCoord", kE, kIn, "vec3", slot::kTessCoord, kAlways},
      {"gl_TessLevelOuter", kE, kIn, "float", slot::kTessLevelOuter, kAlways, 4},
      {"gl_TessLevelInner", kE, kIn, "float", slot::kTessLevelInner, kAlways, 2},

      {"gl_PrimitiveIDIn", kG, kIn, "int", slot::kPrimitiveId, kAlways},
      {"gl_InvocationID", kG, kIn, "int", slot::kInvocationId, {400, 310, Feature::kGpuShader5}},
      {"gl_PrimitiveID", kG, kOut, "int", slot::kPrimitiveId, kAlways},
      {"gl_Layer", kG, kOut, "int", slot::kLayer, kAlways},
      {"gl_ViewportIndex", kG, kOut, "int", slot::kViewportIndex, {410, 0, Feature::kViewportArray}},

      {"gl_FragCoord", kF, kIn, "vec4", slot::kFragCoord, kAlways},
      {"gl_FrontFacing", kF, kIn, "bool", slot::kFrontFacing, kAlways},
      {"gl_PointCoord", kF, kIn, "vec2", slot::kPointCoord, kAlways},
      {"gl_ClipDistance", kF, kIn, "float", slot::kClipDistance, {130, 0, Feature::kCullDistance}, kUnsized},
      {"gl_CullDistance", kF, kIn, "float", slot::kCullDistance, kCullDistance, kUnsized},
      {"gl_PrimitiveID", kF, kIn, "int", slot::kPrimitiveId, kGeometry},
      {"gl_Layer",
       kF,
       kIn,
       "int",
       slot::kLayer,
       {430, 320, Feature::kFragmentLayerViewport | Feature::kEsGeometryShader}},
      {"gl_ViewportIndex",
       kF,
       kIn,
       "int",
       slot::kViewportIndex,
       {430, 0, Feature::kFragmentLayerViewport | Feature::kViewportArray}},
      {"gl_HelperInvocation", kF, kIn, "bool", slot::kHelperInvocation, {450, 310, Feature::kEs31Compatibility}},
      {"gl_NumSamples", kF, kIn, "int", slot::kSampleCount, kSamples},
      {"gl_SampleID", kF, kIn, "int", slot::kSampleId, kSamples},
      {"gl_SamplePosition", kF, kIn, "vec2", slot::kSamplePosition, kSamples},
      {"gl_SampleMaskIn",
       kF,
       kIn,
       "int",
       slot::kSampleMaskIn,
       {400, 320, Feature::kGpuShader5 | Feature::kEsSampleVariables},
       1},
      {"gl_Color", kF, kIn, "vec4", slot::kFrontColor, kCompatibility},
      {"gl_SecondaryColor", kF, kIn, "vec4", slot::kFrontSecondaryColor, kCompatibility},
      {"gl_TexCoord", kF, kIn, "vec4", slot::kTexCoord, kCompatibility, kUnsized},
      {"gl_FogFragCoord", kF, kIn, "float", slot::kFogCoord, kCompatibility},

      {"gl_FragColor", kF, kOutUntilEs3, "vec4", slot::kFragColor, kAlways},
      {"gl_FragData", kF, kOutUntilEs3, "vec4", slot::kFragColor, kAlways, kMaxDrawBuffers},
      {"gl_SecondaryFragColorEXT", kF, kOutUntilEs3, "vec4", slot::kSecondFragColor, kSecondSource},
      {"gl_SecondaryFragDataEXT", kF, kOutUntilEs3, "vec4", slot::kSecondFragColor, kSecondSource,
       kMaxDualSourceDrawBuffers},
      {"gl_FragDepth", kF, kOut, "float", slot::kFragDepth, {110, 300}},
      {"gl_FragDepthEXT", kF, kOutUntilEs3, "float", slot::kFragDepth, {0, 0, Feature::kEsFragDepth}},
      {"gl_SampleMask", kF, kOut, "int", slot::kSampleMask, kSamples, 1},

      {"gl_NumWorkGroups", kCs, kIn, "uvec3", slot::kWorkGroupCount, kAlways},
      {"gl_WorkGroupID", kCs, kIn, "uvec3", slot::kWorkGroupId, kAlways},
      {"gl_LocalInvocationID", kCs, kIn, "uvec3", slot::kLocalId, kAlways},
      {"gl_GlobalInvocationID", kCs, kIn, "uvec3", kGlobalIdSlot, kAlways},
      {"gl_LocalInvocationIndex", kCs, kIn, "uint", slot::kLocalIndex, kAlways},
  });
}();

const InterfaceEntry* find_interface_entry(std::string_view name, const Language& language) {
  for (const InterfaceEntry& entry : kInterfaceEntries) {
    if (entry.name == name && (entry.stages & stage_bit(language.stage)) != 0 && language.has(entry.since) &&
        !(entry.role == Role::kOutUntilEs3 && language.is_es3())) {
      return &entry;
    }
  }
  return nullptr;
}

}  // namespace

std::optional<Variable> BuiltinVariables::make_variable(std::string_view name) {
  const bool is_control = language_.stage == ir::Stage::kTessControl;
  if (name == "gl_in" && reads_several_vertices(language_.stage)) return make_vertex_array("gl_in", Storage::kIn);
  if (name == "gl_out" && is_control) return make_vertex_array("gl_out", Storage::kOut);
  const InterfaceEntry* entry = find_interface_entry(name, language_);
  if (entry == nullptr || (is_control && entry->role == Role::kPerVertexOut)) return make_uniform(name);
  const auto slot = static_cast<ir::Slot>(entry->slot);
  return Variable{.name = entry->name,
                  .type = type_named(entry->type, entry->length),
                  .storage = entry->role == Role::kIn ? Storage::kIn : Storage::kOut,
                  .decorations = {.patch = ir::slot::is_of_patch(slot)},
                  .builtin = true,
                  .slot = slot};
}

std::optional<Member> BuiltinVariables::per_vertex_member(std::string_view name) {
  const InterfaceEntry* entry = find_interface_entry(name, language_);
  if (entry == nullptr) return std::nullopt;
  // The extensions that let earlier stages write these two put them in the block.
  const bool chooses_target = (entry->slot == ir::slot::kLayer || entry->slot == ir::slot::kViewportIndex) &&
                              language_.stage < ir::Stage::kGeometry;
  if (entry->role != Role::kPerVertexOut && !chooses_target) return std::nullopt;
  return Member{
      .name = entry->name, .type = type_named(entry->type, entry->length), .slot = static_cast<ir::Slot>(entry->slot)};
}

const Type* BuiltinVariables::type_named(std::string_view name, int length) {
  const Type* type = find_builtin_type(name);
  return length == 0 ? type : array_type(arena_, type, length == kUnsized ? 0 : length);
}

Variable BuiltinVariables::make_vertex_array(std::string_view name, Storage storage) {
  std::vector<Member> members;
  for (const InterfaceEntry& entry : kInterfaceEntries) {
    if (entry.role == Role::kPerVertexOut && find_interface_entry(entry.name, language_) == &entry)
      members.push_back(*per_vertex_member(entry.name));
  }
  return {.name = name,
          .type = array_type(arena_, struct_type(arena_, kPerVertex, members, true), 0),
          .storage = storage,
          .per_vertex = true,
          .builtin = true,
          .implied_member_lengths = std::vector<uint32_t>(members.size())};
}

bool is_per_vertex_slot(ir::Slot slot) {
  return std::any_of(kInterfaceEntries.begin(), kInterfaceEntries.end(), [&](const InterfaceEntry& entry) {
    return entry.role == Role::kPerVertexOut && entry.slot == slot;
  });
}

uint32_t max_builtin_length(ir::Slot slot) {
  return slot == ir::slot::kClipDistance   ? kMaxClipDistances
         : slot == ir::slot::kCullDistance ? kMaxCullDistances
         : slot == ir::slot::kTexCoord     ? kMaxTextureCoords
                                           : kMostCountedWords;
}

}  // namespace penumbra::glsl
