// The built-in constants: GLSL 4.60, section 7.3.
#include <algorithm>
#include <array>

#include "glsl/builtin/variables.hpp"
#include "glsl/limits.hpp"

namespace penumbra::glsl {
namespace {

struct ConstantEntry {
  std::string_view name;
  int32_t value;
  Since since;
};

constexpr Since kEs100Vectors = {410, 100};

constexpr auto kBuiltinConstants = [] {
  using namespace since;  // NOLINT(google-build-using-namespace)
  return std::to_array<ConstantEntry>({
      {"gl_MaxVertexAttribs", kMaxVertexAttribs, kAlways},
      {"gl_MaxVertexTextureImageUnits", kMaxStageTextureUnits, kAlways},
      {"gl_MaxCombinedTextureImageUnits", kMaxCombinedTextureImageUnits, kAlways},
      {"gl_MaxTextureImageUnits", kMaxStageTextureUnits, kAlways},
      {"gl_MaxDrawBuffers", kMaxDrawBuffers, kAlways},
      {"gl_MaxDualSourceDrawBuffersEXT", kMaxDualSourceDrawBuffers, {0, 0, Feature::kBlendFuncExtended}},
      {"gl_MaxVertexUniformComponents", kMaxStageUniformComponents, {110}},
      {"gl_MaxFragmentUniformComponents", kMaxStageUniformComponents, {110}},
      {"gl_MaxVaryingFloats", kMaxVaryingComponents, {110}},
      {"gl_MaxVertexUniformVectors", kMaxStageUniformComponents / 4, kEs100Vectors},
      {"gl_MaxFragmentUniformVectors", kMaxStageUniformComponents / 4, kEs100Vectors},
      {"gl_MaxVaryingVectors", kMaxVaryingComponents / 4, kEs100Vectors},
      {"gl_MaxVertexOutputVectors", kMaxVaryingComponents / 4, {0, 300}},
      {"gl_MaxFragmentInputVectors", kMaxVaryingComponents / 4, {0, 300}},
      {"gl_MaxClipDistances", kMaxClipDistances, {130, 0, Feature::kEsClipDistance | Feature::kCullDistance}},
      {"gl_MaxVaryingComponents", kMaxVaryingComponents, {130}},
      {"gl_MinProgramTexelOffset", kMinProgramTexelOffset, {130, 300, Feature::kShadingLanguage420Pack}},
      {"gl_MaxProgramTexelOffset", kMaxProgramTexelOffset, {130, 300, Feature::kShadingLanguage420Pack}},
      {"gl_MaxVertexOutputComponents", kMaxVaryingComponents, kGeometry},
      {"gl_MaxGeometryInputComponents", kMaxVaryingComponents, kGeometry},
      {"gl_MaxGeometryOutputComponents", kMaxVaryingComponents, kGeometry},
      {"gl_MaxFragmentInputComponents", kMaxVaryingComponents, kGeometry},
      {"gl_MaxGeometryVaryingComponents", kMaxVaryingComponents, {150}},
      {"gl_MaxGeometryTextureImageUnits", kMaxStageTextureUnits, kGeometry},
      {"gl_MaxGeometryOutputVertices", kMaxGeometryOutputVertices, kGeometry},
      {"gl_MaxGeometryTotalOutputComponents", kMaxGeometryTotalOutputComponents, kGeometry},
      {"gl_MaxGeometryUniformComponents", kMaxStageUniformComponents, kGeometry},
      {"gl_MaxLights", kMaxLights, kCompatibility},
      {"gl_MaxClipPlanes", kMaxClipDistances, kCompatibility},
      {"gl_MaxTextureUnits", kMaxTextureUnits, kCompatibility},
      {"gl_MaxTextureCoords", kMaxTextureCoords, kCompatibility},
      {"gl_MaxCullDistances", kMaxCullDistances, kCullDistance},
      {"gl_MaxCombinedClipAndCullDistances", kMaxCombinedClipAndCullDistances, kCullDistance},
      {"gl_MaxViewports", kMaxViewports, {410, 0, Feature::kViewportArray}},
      {"gl_MaxSamples", kMaxSamples, {450, 320, Feature::kEsSampleVariables | Feature::kEs31Compatibility}},
      {"gl_MaxTransformFeedbackBuffers", kMaxTransformFeedbackBuffers, kEnhancedLayouts},
      {"gl_MaxTransformFeedbackInterleavedComponents", kMaxTransformFeedbackInterleavedComponents, kEnhancedLayouts},
      {"gl_MaxPatchVertices", kMaxPatchVertices, kTessellation},
      {"gl_MaxTessGenLevel", kMaxTessGenLevel, kTessellation},
      {"gl_MaxTessPatchComponents", kMaxTessPatchComponents, kTessellation},
      {"gl_MaxTessControlTotalOutputComponents", kMaxTessControlTotalOutputComponents, kTessellation},
      {"gl_MaxTessControlInputComponents", kMaxVaryingComponents, kTessellation},
      {"gl_MaxTessControlOutputComponents", kMaxVaryingComponents, kTessellation},
      {"gl_MaxTessControlTextureImageUnits", kMaxStageTextureUnits, kTessellation},
      {"gl_MaxTessControlUniformComponents", kMaxStageUniformComponents, kTessellation},
      {"gl_MaxTessEvaluationInputComponents", kMaxVaryingComponents, kTessellation},
      {"gl_MaxTessEvaluationOutputComponents", kMaxVaryingComponents, kTessellation},
      {"gl_MaxTessEvaluationTextureImageUnits", kMaxStageTextureUnits, kTessellation},
      {"gl_MaxTessEvaluationUniformComponents", kMaxStageUniformComponents, kTessellation},
      {"gl_MaxComputeUniformComponents", kMaxStageUniformComponents, kCompute},
      {"gl_MaxComputeTextureImageUnits", kMaxStageTextureUnits, kCompute},
      {"gl_MaxVertexAtomicCounters", kMaxStageAtomicCounters, kAtomicCounters},
      {"gl_MaxTessControlAtomicCounters", kMaxStageAtomicCounters, kAtomicCounters},
      {"gl_MaxTessEvaluationAtomicCounters", kMaxStageAtomicCounters, kAtomicCounters},
      {"gl_MaxGeometryAtomicCounters", kMaxStageAtomicCounters, kAtomicCounters},
      {"gl_MaxFragmentAtomicCounters", kMaxStageAtomicCounters, kAtomicCounters},
      {"gl_MaxComputeAtomicCounters", kMaxStageAtomicCounters, kCompute},
      {"gl_MaxCombinedAtomicCounters", kMaxCombinedAtomicCounters, kAtomicCounters},
      {"gl_MaxVertexAtomicCounterBuffers", kMaxStageAtomicCounterBuffers, kAtomicCounters},
      {"gl_MaxTessControlAtomicCounterBuffers", kMaxStageAtomicCounterBuffers, kAtomicCounters},
      {"gl_MaxTessEvaluationAtomicCounterBuffers", kMaxStageAtomicCounterBuffers, kAtomicCounters},
      {"gl_MaxGeometryAtomicCounterBuffers", kMaxStageAtomicCounterBuffers, kAtomicCounters},
      {"gl_MaxFragmentAtomicCounterBuffers", kMaxStageAtomicCounterBuffers, kAtomicCounters},
      {"gl_MaxComputeAtomicCounterBuffers", kMaxStageAtomicCounterBuffers, kCompute},
      {"gl_MaxCombinedAtomicCounterBuffers", kMaxCombinedAtomicCounterBuffers, kAtomicCounters},
      {"gl_MaxVertexImageUniforms", kMaxStageImageUniforms, kImages},
      {"gl_MaxTessControlImageUniforms", kMaxStageImageUniforms, kImages},
      {"gl_MaxTessEvaluationImageUniforms", kMaxStageImageUniforms, kImages},
      {"gl_MaxGeometryImageUniforms", kMaxStageImageUniforms, kImages},
      {"gl_MaxFragmentImageUniforms", kMaxStageImageUniforms, kImages},
      {"gl_MaxComputeImageUniforms", kMaxStageImageUniforms, kCompute},
      {"gl_MaxCombinedImageUniforms", kMaxCombinedImageUniforms, kImages},
      {"gl_MaxAtomicCounterBindings", kMaxAtomicCounterBufferBindings, kAtomicCounters},
      {"gl_MaxAtomicCounterBufferSize", kMaxAtomicCounterBufferSize, kAtomicCounters},
      {"gl_MaxImageUnits", kMaxImageUnits, kImages},
      {"gl_MaxImageSamples", kMaxImageSamples, {420, 0, Feature::kShaderImageLoadStore}},
      {"gl_MaxCombinedImageUnitsAndFragmentOutputs",
       kMaxCombinedShaderOutputResources,
       {420, 0, Feature::kShaderImageLoadStore}},
      {"gl_MaxCombinedShaderOutputResources",
       kMaxCombinedShaderOutputResources,
       {430, 310, Feature::kEs31Compatibility}},
  });
}();

}  // namespace

std::vector<uint32_t> BuiltinVariables::constant(std::string_view name) const {
  if (language_.has(since::kCompute)) {
    if (name == "gl_MaxComputeWorkGroupCount") return std::vector<uint32_t>(3, kMaxWorkGroups);
    if (name == "gl_MaxComputeWorkGroupSize") return std::vector<uint32_t>(3, kMaxComputeWorkGroupInvocations);
  }
  const auto* entry = std::ranges::find(kBuiltinConstants, name, &ConstantEntry::name);
  if (entry == kBuiltinConstants.end() || !language_.has(entry->since)) return {};
  return {static_cast<uint32_t>(entry->value)};
}

}  // namespace penumbra::glsl
