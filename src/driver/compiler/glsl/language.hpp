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

struct Language {
  Api api = Api::kCore;
  ir::Stage stage = ir::Stage::kVertex;
  int version = 110;
  bool es = false;
  FeatureSet extensions;               // Those enabled. A version or profile that implies kCompatibility sets it too.
  bool all_outputs_invariant = false;  // #pragma STDGL invariant(all)

  [[nodiscard]] bool enabled(const FeatureSet& any) const { return extensions.has_any(any); }
  [[nodiscard]] bool can_enable(const Extension& extension) const;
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

std::string_view stage_name(ir::Stage stage);

}  // namespace penumbra::glsl
