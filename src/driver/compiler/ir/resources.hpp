// How a shader names its textures, blocks and images, and what it may ask of them.
#pragma once

#include <cstdint>

namespace penumbra::ir {

// Over all the stages of a program.
inline constexpr int kMaxTextures = 160;
inline constexpr int kMaxMemoryBindings = 96;  // Of each Space.
// Once a shader is flat, image i counts as texture kFirstImage + i.
inline constexpr int kFirstImage = kMaxTextures;
static_assert(kFirstImage + kMaxMemoryBindings <= UINT8_MAX + 1);

enum class LookupKind : uint8_t {
  kQueryLod,     // The level that kImplicitLod would read, and then its level of detail before that is clamped.
  kImplicitLod,  // From the differences of `coords` within each 2x2 quad. Only fragment shaders ask this.
  kBiasedLod,    // The same, plus `lod`.
  kExplicitLod,
  kGradients,
  kFetch,    // Integer `coords`; `lod` is the integer level or sample.
  kGather,   // `component` of the four texels of the base level, or their four comparisons.
  kSize,     // Integer `lod` in, integer sizes out.
  kLevels,   // How many there are.
  kSamples,  // Likewise.
};

// An offset that is given at run time is clamped to this many texels either way.
inline constexpr int kGatherReach = 32;

constexpr bool reads_quad(LookupKind kind) { return kind <= LookupKind::kBiasedLod; }
constexpr bool reads_texels(LookupKind kind) { return kind > LookupKind::kQueryLod && kind < LookupKind::kSize; }

// Memory that shaders may change.
enum class Space : uint8_t { kStorageBlocks, kAtomicCounters, kImages, kShared };

// Each gives the word as it was before.
enum class Atomic : uint8_t {
  kAdd,
  kIntMin,
  kUintMin,
  kIntMax,
  kUintMax,
  kAnd,
  kOr,
  kXor,
  kExchange,
  kCompareExchange
};

// The `detail` of an operation on such memory. Its place is the number of a word, or for an image the pairs
// ((x, y), (z, sample)).
struct Access {
  uint32_t space_bits : 2 = 0;
  uint32_t atomic_bits : 4 = 0;
  uint32_t words : 3 = 1;   // Up to 4, side by side.
  uint32_t index : 23 = 0;  // Within its space.

  [[nodiscard]] Space space() const { return static_cast<Space>(space_bits); }
  [[nodiscard]] Atomic atomic() const { return static_cast<Atomic>(atomic_bits); }
};

// Where in its pixel Op::kInputAt interpolates.
enum class InputPlace : uint8_t { kCentroid, kSample, kOffset };

}  // namespace penumbra::ir
