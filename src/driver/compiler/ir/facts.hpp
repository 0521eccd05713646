// What the stages around a shader need to know of it, once dead code is gone, and the shortcuts that this allows.
#pragma once

#include <cstdint>

#include "base/settings.hpp"

namespace penumbra::ir {

struct Facts {
  bool discards = false;
  bool writes_depth = false;  // slot::kFragDepth is among the outputs. Copying gl_FragCoord.z there does not count.
  bool has_effects = false;   // It writes memory that others can see.
  bool takes_derivatives = false;      // Other than in look-ups.
  uint64_t textures = 0;               // Bit t: texture t is looked up.
  uint64_t implicit_lod_textures = 0;  // Those that are looked up with a level of detail from the quad.
  uint32_t cost = 0;                   // Roughly, vector instructions for each vector; loops count eight times.

  // Whether nobody can tell how often the shader runs. Then a vertex shader may be split in parts, vertices that are
  // culled may be skipped, and fragments may be tested early and shaded only where they stay visible.
  [[nodiscard]] bool may_skip_invocations() const { return !has_effects && settings().shortcuts; }
  // Whether lanes must form quads, given the textures whose level of detail can change a result.
  [[nodiscard]] bool needs_quads(uint64_t textures_with_lod) const {
    return takes_derivatives || (implicit_lod_textures & textures_with_lod) != 0;
  }
};

}  // namespace penumbra::ir
