// How a shader names its textures and uniform blocks.
#pragma once

#include <cstdint>

namespace penumbra::ir {

// Over all the stages of a program.
inline constexpr int kMaxTextures = 48;
inline constexpr int kMaxUniformBlocks = 36;

enum class LookupKind : uint8_t {
  kImplicitLod,  // From the differences of `coords` within each 2x2 quad. Only fragment shaders ask this.
  kBiasedLod,    // The same, plus `lod`.
  kExplicitLod,
  kGradients,
  kFetch,   // Integer `coords`; `lod` is the integer level or sample.
  kGather,  // `component` of the four texels of the base level, or their four comparisons.
  kSize,    // Integer `lod` in, integer sizes out.
};

}  // namespace penumbra::ir
