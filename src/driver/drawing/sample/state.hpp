// A sampler as its routines see it. Private to this layer.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "base/settings.hpp"
#include "format/format.hpp"
#include "format/texel.hpp"
#include "ir/invocation.hpp"
#include "pipeline/texture.hpp"
#include "sample/sampler.hpp"

namespace penumbra::sample {

using pipeline::Wrap;

inline constexpr int kMaxLevels = 16;
inline constexpr int kMaxAnisotropy = 16;

// Levels of detail, and the weights of fixed-point filters, have this many bits of fraction.
inline constexpr int kFractionBits = 8;
inline constexpr int kOne = 1 << kFractionBits;
inline constexpr int kMaxLodBias = 16 * kOne;

// How a texel is split into "slots": its channels in the order of memory, or for kOther as R, G, B and A.
enum class Encoding : uint8_t { kUnorm8, kSrgb8, kUnorm16, kHalf, kWord, kDepth, kComparison, kOther };

// Past the four slots, the swizzle's constants.
inline constexpr uint8_t kSlotZero = 4;
inline constexpr uint8_t kSlotOne = 5;

// A comparison gives `above` where the texel's key exceeds a bound (or, for `equality`, equals it), else `below`.
struct Comparison {
  int32_t bound_step = 0;  // From the reference's key to the bound.
  float above = 0.0F;
  float below = 0.0F;
  bool equality = false;
};

struct Probe;
struct State;

// Writes the slots that `slots` has a bit for, filtered at a probe.
using FilterRoutine = void (*)(const State& state, const Probe& probe, uint32_t slots, Row* result);

struct State : Sampler {
  using Sampler::needs_quads_;

  format::Info format;
  Encoding encoding = Encoding::kOther;
  pipeline::TextureShape shape = pipeline::TextureShape::k2D;
  int dimensions = 2;  // That are filtered. A cube's face has 2.
  bool is_array = false;
  bool seamless = false;
  bool shortcuts = true;
  bool gathers = false;
  bool near_addresses = false;  // A byte offset within a level fits 31 bits.

  std::array<int, 3> size{1, 1, 1};  // Of the base level; later ones halve, down to 1.
  int layers = 1;
  int samples = 1;
  int level_count = 0;

  std::array<Wrap, 3> wrap{};
  bool min_linear = false;
  bool mag_linear = false;
  pipeline::MipFilter mip_filter = pipeline::MipFilter::kNone;
  bool uses_lod = false;  // Whether the level of detail can change a result.
  int lod_bias = 0;
  int min_lod = 0;
  int max_lod = 0;
  int last_level_lod = 0;
  int max_anisotropy = 1;
  Comparison comparison;
  FilterRoutine filter = nullptr;

  format::TexelBits border{};
  std::array<uint8_t, 4> swizzle{};     // The slot that each result takes.
  std::array<uint8_t, 16> slots_for{};  // By Lookup::wanted.
  uint8_t moved_results = 0;            // Bit c: swizzle[c] is not c.
  uint32_t one = 0;                     // As a float or as an integer.

  // By level. A plane is a slice, a layer, a face, or one sample of a layer.
  std::array<const std::byte*, kMaxLevels> data{};
  std::array<int32_t, kMaxLevels> row_pitch{};
  std::array<int32_t, kMaxLevels> next_row{};  // The row pitch, or 0 in a level of one row.
  std::array<int32_t, kMaxLevels> plane_pitch{};

  [[nodiscard]] bool is_cube() const { return shape == pipeline::TextureShape::kCube; }
  [[nodiscard]] bool is_rectangle() const { return shape == pipeline::TextureShape::kRectangle; }
  [[nodiscard]] bool mixes_texels() const {
    return min_linear || mag_linear || mip_filter == pipeline::MipFilter::kLinear;
  }
};

// Fills `routines` and `filter` from the rest.
PENUMBRA_DECLARE_PER_ISA(void choose_routines(State& state))

}  // namespace penumbra::sample
