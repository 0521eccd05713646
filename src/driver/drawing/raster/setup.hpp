// All that follows from a draw's program, state and target, worked out once for the draws that share them.
#pragma once

#include <array>
#include <atomic>
#include <cstdint>

#include "base/rect.hpp"
#include "format/format.hpp"
#include "pipeline/state.hpp"
#include "pipeline/target.hpp"
#include "raster/fragment_program.hpp"

namespace penumbra::raster {

// What becomes of a sample that passes the tests.
enum class Path : uint8_t {
  kNoShading,  // Nothing more.
  kDeferred,   // It takes its triangle's id, and is shaded later if it keeps it.
  kInOrder,    // It is shaded and merged in the order of drawing.
};

enum class Merge : uint8_t { kReplace, kLogic, kBlendBytes, kBlendFloats };

struct ColorOutput {
  const format::Info* info;
  ColorRows rows;
  resource::Texel written_bits;
  resource::Texel constant_bytes;  // The blend constant, for Merge::kBlendBytes.
  uint8_t buffer;
  Merge merge;
  bool is_four_bytes;  // Linear, with eight bits a channel and alpha or padding last.
  bool overwrites;     // What was there has no part in the result.
};

struct Setup {
  Setup(const FragmentProgram& program, const pipeline::State& state, const pipeline::Target& target,
        uint64_t textures_needing_quads, std::atomic<uint64_t>* samples_passed);

  [[nodiscard]] bool writes_anything() const { return color_count > 0 || writes_depth || writes_stencil; }
  [[nodiscard]] bool has_narrow_keys() const {  // That fit 31 bits.
    return !depth_info || depth_info->bits[0] < 32 || depth_info->float_key;
  }
  [[nodiscard]] bool keeps_all_samples() const { return sample_mask == (1 << samples) - 1; }
  // Stencil apart, whether every test comes down to one comparison of narrow keys.
  [[nodiscard]] bool has_simple_depth() const {
    return !tests_depth_bounds && !samples_passed && has_narrow_keys() && keeps_all_samples();
  }
  // Whether all that happens is that each covered sample's stencil becomes the reference, as when a mask is drawn.
  [[nodiscard]] bool only_fills_stencil() const;

  const FragmentProgram* program;
  const pipeline::State* state;
  std::atomic<uint64_t>* samples_passed;  // May be null.
  const format::Info* depth_info;         // Null if depth is neither tested nor bounded.

  Rect bounds;         // The target, cut by the scissor.
  Rect filled_bounds;  // Also cut by the viewport, which wide points and lines may overhang.
  int target_height;

  int samples;
  bool is_multisampled;  // If not, every position is the pixel's centre.
  uint8_t sample_mask;
  bool alpha_to_coverage, alpha_to_one;
  std::array<pipeline::SamplePosition, resource::kMaxSamples> positions{};

  bool tests_depth, writes_depth, tests_depth_bounds, tests_stencil, writes_stencil;
  uint32_t min_bound_key = 0, max_bound_key = 0;
  float lowest_depth = 0, highest_depth = 1;

  Path path = Path::kNoShading;
  bool tests_late = false;     // The shader decides a sample's fate or depth, so the tests follow it.
  bool rejects_early = false;  // A sample that fails the depth test before shading has no effect at all.
  bool needs_quads = false;
  bool compresses;  // A pixel that a triangle covers whole keeps one colour.

  int color_count = 0;
  std::array<ColorOutput, ir::kDrawBuffers> colors;

 private:
  void add_color_outputs(const pipeline::Target& target);
  void choose_path(const pipeline::Target& target);
};

// The bits of a texel that a mask of channels covers. Padding goes with any channel.
resource::Texel channel_bits(const format::Info& info, uint8_t channels);

}  // namespace penumbra::raster
