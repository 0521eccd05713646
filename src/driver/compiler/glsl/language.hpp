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

using Extensions = uint32_t;

namespace extension {
inline constexpr Extensions kCompatibility = 1U << 0;  // Also set by a version or profile that implies it.
inline constexpr Extensions kConservativeDepth = 1U << 1;
inline constexpr Extensions kDrawBuffers = 1U << 2;
inline constexpr Extensions kDrawInstanced = 1U << 3;
inline constexpr Extensions kExplicitAttribLocation = 1U << 4;
inline constexpr Extensions kFragmentCoordConventions = 1U << 5;
inline constexpr Extensions kShaderBitEncoding = 1U << 6;
inline constexpr Extensions kShaderTextureLod = 1U << 7;
inline constexpr Extensions kTextureArray = 1U << 8;
inline constexpr Extensions kTextureGather = 1U << 9;
inline constexpr Extensions kTextureMultisample = 1U << 10;
inline constexpr Extensions kTextureRectangle = 1U << 11;
inline constexpr Extensions kUniformBufferObject = 1U << 12;
inline constexpr Extensions kEsDrawBuffers = 1U << 13;
inline constexpr Extensions kEsDrawInstanced = 1U << 14;
inline constexpr Extensions kEsFragDepth = 1U << 15;
inline constexpr Extensions kEsShaderTextureLod = 1U << 16;
inline constexpr Extensions kEsStandardDerivatives = 1U << 17;
inline constexpr Extensions kEsClipDistance = 1U << 18;
}  // namespace extension

// Where a feature exists: from a desktop version, from an ES version (0 for never), or with any of some extensions.
struct Since {
  uint16_t desktop = 0;
  uint16_t es = 0;
  Extensions extensions = 0;
};

struct Language {
  Api api = Api::kCore;
  ir::Stage stage = ir::Stage::kVertex;
  int version = 110;
  bool es = false;
  Extensions extensions = 0;
  bool all_outputs_invariant = false;  // #pragma STDGL invariant(all)

  [[nodiscard]] bool enabled(Extensions any) const { return (extensions & any) != 0; }
  [[nodiscard]] bool has(Since since) const {
    const int first = es ? since.es : since.desktop;
    return (first != 0 && version >= first) || enabled(since.extensions);
  }
  [[nodiscard]] bool is_es100() const { return es && version == 100; }
  [[nodiscard]] bool is_es300() const { return es && version == 300; }
  [[nodiscard]] std::string name() const;  // "GLSL 1.30", "GLSL ES 3.00"

  // Fails unless has(since), saying what would allow the feature.
  void require(Since since, Location where, std::string_view feature) const;
};

struct ExtensionInfo {
  std::string_view name;
  Extensions bit;

  [[nodiscard]] bool available_in(const Language& language) const;
};

std::span<const ExtensionInfo> known_extensions();

std::string_view stage_name(ir::Stage stage);

}  // namespace penumbra::glsl
