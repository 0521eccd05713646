// What the stages around a shader need to know of it, once dead code is gone.
#pragma once

#include <cstdint>

namespace penumbra::ir {

struct Facts {
  bool discards = false;
  bool writes_depth = false;  // slot::kFragDepth is among the outputs. Copying gl_FragCoord.z there does not count.
  bool takes_derivatives = false;      // Other than in look-ups.
  uint64_t textures = 0;               // Bit t: texture t is looked up.
  uint64_t implicit_lod_textures = 0;  // Those that are looked up with a level of detail from the quad.
  uint64_t blocks = 0;                 // Bit b: uniform block b is read.
  uint32_t uniform_words = 0;          // The default block is read below this word.
  uint32_t cost = 0;                   // Roughly, vector instructions for each vector; loops count eight times.

  [[nodiscard]] bool needs_quads() const { return takes_derivatives || implicit_lod_textures != 0; }
};

}  // namespace penumbra::ir
