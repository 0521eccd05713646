// How a shader is called and how it calls textures, for the interpreter and machine code alike.
#pragma once

#include <cstdint>
#include <stdexcept>

#include "base/lanes.hpp"

namespace penumbra::ir {

// Over all the stages of a program. A shader names its textures and uniform blocks by these indices.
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
inline constexpr int kLookupKinds = 7;

// A caller fills only what the kind and the sampler's type use.
struct Lookup {
  Row coords[4];  // Already projected. The array layer follows the spatial coordinates.
  Row reference;  // For a shadow sampler.
  Row lod;
  Row result[4];  // A shadow look-up writes all four only if `wanted` asks for more than the first.
  Row ddx[3];
  Row ddy[3];
  int8_t offset[3];  // In texels; always filled.
  uint8_t component;
  uint8_t wanted;  // Bit c: result[c] will be read. Always filled, and the same for every look-up of a call.
};

struct Texture;

// Answers `count` look-ups. Lanes outside `lanes` may hold anything, and get any result; but implicit levels of detail
// use the coordinates of a lane's whole quad.
using LookupRoutine = void (*)(const Texture* texture, Lookup* lookups, uint32_t count, uint32_t lanes);

// The start of a bound texture, which is all that a shader sees of it.
struct Texture {
  LookupRoutine routines[kLookupKinds];
};

// A load that lies outside gives 0.
struct UniformBlock {
  const uint32_t* words = nullptr;
  uint32_t word_count = 0;
};

// Thrown when a shader's loops have used up their budget. As on a GPU, the context is then lost.
class EndlessLoop : public std::runtime_error {
 public:
  EndlessLoop() : std::runtime_error("a shader's loops did not end within their budget (PENUMBRA_LOOP_BUDGET)") {}
};

// Runs a kernel on `vectors` groups of 16 lanes, which share uniforms and textures.
//
// With I = inputs().size() and O = outputs().size(), vector v reads rows [v * I, (v + 1) * I) and writes rows
// [v * O, (v + 1) * O).
//
// A geometry shader, with a primitive in each lane, N vertices in and at most M out, reads N * I rows a vector, vertex
// by vertex (kPrimitiveId is repeated in each). It writes 1 + M * (O + 1) rows a vector: the number of vertices that
// each lane emitted, then for each vertex its O outputs and a row that is non-zero where it starts a new strip.
struct Invocation {
  const Row* inputs;
  Row* outputs;
  // One for each vector. In: the lanes to run, helpers included; the others hold anything, and their outputs are
  // not read. Out: less those that were discarded.
  LaneBits* lanes;
  uint32_t vectors;
  const uint32_t* uniforms;        // The default block, whole.
  const UniformBlock* blocks;      // By the shader's block index.
  const Texture* const* textures;  // By the shader's texture index.
};

}  // namespace penumbra::ir
