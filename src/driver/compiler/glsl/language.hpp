// Which version of the language a shader is written in, and with which extensions.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "glsl/compiler.hpp"
#include "glsl/diagnostics.hpp"
#include "ir/slots.hpp"

namespace penumbra::glsl {

// Where a feature exists: from a desktop version, from an ES version (0 for never), or with any of some extensions.
struct Since {
  uint16_t desktop = 0;
  uint16_t es = 0;
  FeatureSet extensions;
};

// What several parts of the compiler ask for.
namespace since {
inline constexpr Since kAlways = {110, 100};
inline constexpr Since kArraysOfArrays = {430, 310, Feature::kArraysOfArrays};
inline constexpr Since kAtomicCounters = {420, 310, Feature::kShaderAtomicCounters};
inline constexpr Since kCompatibility = {0, 0, Feature::kCompatibility};
inline constexpr Since kCompute = {430, 310, Feature::kComputeShader};
inline constexpr Since kConservativeDepth = {420, 0, Feature::kConservativeDepth};
inline constexpr Since kCullDistance = {450, 0, Feature::kCullDistance};
inline constexpr Since kDoubles = {400, 0, Feature::kGpuShaderFp64};
inline constexpr Since kEnhancedLayouts = {440, 0, Feature::kEnhancedLayouts};
inline constexpr Since kGeometry = {150, 320, Feature::kEsGeometryShader};
inline constexpr Since kGpuShader5 = {400, 320, Feature::kGpuShader5 | Feature::kEsGpuShader5};
inline constexpr Since kImages = {420, 310, Feature::kShaderImageLoadStore};
inline constexpr Since kInterpolateAt = {400, 320, Feature::kGpuShader5 | Feature::kEsMultisampleInterpolation};
inline constexpr Since kMoreConversions = {400, 0, Feature::kGpuShader5 | Feature::kEsImplicitConversions};
inline constexpr Since kPack420 = {420, 0, Feature::kShadingLanguage420Pack};
inline constexpr Since kSeparateShaders = {410, 310, Feature::kSeparateShaderObjects};
inline constexpr Since kStorageBlocks = {430, 310, Feature::kShaderStorageBufferObject};
inline constexpr Since kStreams = {400, 0, Feature::kGpuShader5};
inline constexpr Since kSubroutines = {400, 0, Feature::kShaderSubroutine};
inline constexpr Since kTessellation = {400, 320, Feature::kTessellationShader};
}  // namespace since

struct Language {
  Api api = Api::kCore;
  ir::Stage stage = ir::Stage::kVertex;
  int version = 110;
  bool es = false;
  FeatureSet extensions;               // Those enabled. A version or profile that implies kCompatibility sets it too.
  bool from_spirv = false;             // See Origin.
  bool all_outputs_invariant = false;  // #pragma STDGL invariant(all)

  [[nodiscard]] bool enabled(const FeatureSet& any) const { return extensions.has_any(any); }
  [[nodiscard]] bool can_enable(const Extension& extension) const;
  [[nodiscard]] bool has(const Since& since) const {
    const int first = es ? since.es : since.desktop;
    return (first != 0 && version >= first) || enabled(since.extensions);
  }
  [[nodiscard]] bool is_es100() const { return es && version == 100; }
  [[nodiscard]] bool is_es3() const { return es && version >= 300; }
  [[nodiscard]] std::string name() const;  // "GLSL 1.30", "GLSL ES 3.00"

  // Fails unless has(since), saying what would allow the feature.
  template <typename... Parts>
  void require(const Since& since, Location where, const Parts&... feature) const {
    if (!has(since)) refuse(since, where, concat(feature...));
  }
  [[noreturn]] void refuse(const Since& since, Location where, std::string_view feature) const;
};

std::string_view stage_name(ir::Stage stage);

constexpr bool reads_several_vertices(ir::Stage stage) {
  return stage > ir::Stage::kVertex && stage < ir::Stage::kFragment;
}

}  // namespace penumbra::glsl
