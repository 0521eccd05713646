// What the stages around a shader need to know of it, once dead code is gone, and the shortcuts that this allows.
#pragma once

#include <cstdint>
#include <vector>

#include "base/settings.hpp"

namespace penumbra::ir {

struct Facts {
  bool discards = false;
  bool writes_depth = false;  // slot::kFragDepth is among the outputs. Copying gl_FragCoord.z there does not count.
  bool has_effects = false;   // It writes memory that others can see.
  bool takes_derivatives = false;  // Other than in look-ups.
  // Whether a derivative needs a value that is worked out only for live lanes, so that helper lanes must count as live.
  bool needs_live_helpers = false;
  // Indices, ascending.
  std::vector<uint8_t> textures;               // Those that are looked up, and the images.
  std::vector<uint8_t> implicit_lod_textures;  // Those that are looked up with a level of detail from the quad.
  uint32_t cost = 0;                           // Roughly, vector instructions for each vector; loops count eight times.

  // Whether nobody can tell how often the shader runs. Then a vertex shader may be split in parts, vertices that are
  // culled may be skipped, and fragments may be tested early and shaded only where they stay visible.
  [[nodiscard]] bool may_skip_invocations() const { return !has_effects && settings().shortcuts; }
};

}  // namespace penumbra::ir
