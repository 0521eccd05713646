// The part of a draw's state that decides the code of its kernels. The rest is read at run time, from a RuntimeState.
// What can't matter is left at its default, so that equal code has equal keys.
#pragma once

#include <array>
#include <type_traits>

#include "format/format.hpp"
#include "pipeline/state.hpp"
#include "pipeline/target.hpp"

namespace penumbra::raster {

// What becomes of a sample that passes the tests.
enum class Path : uint8_t {
  kNoShading,  // Nothing more.
  kDeferred,   // It takes its triangle's id, and is shaded later if it keeps it.
  kInOrder,    // It is shaded and merged in the order of drawing.
};

struct StencilKey {
  pipeline::Compare compare = pipeline::Compare::kAlways;
  pipeline::StencilOp on_fail{}, on_depth_fail{}, on_pass{};
};

struct TestKey {
  uint8_t samples = 1;
  bool is_multisampled = false;  // If not, every position is the pixel's centre.
  uint8_t sample_mask = 0;
  format::Format depth_format = format::Format::kNone;  // kNone if depth is neither tested nor bounded.
  pipeline::Compare depth_compare = pipeline::Compare::kAlways;
  bool tests_depth = false, writes_depth = false, tests_depth_bounds = false;
  bool tests_stencil = false, writes_stencil = false;
  bool is_two_sided = false;  // If not, the front's stencil state serves both faces.
  std::array<StencilKey, 2> stencil;
  bool counts_samples = false;

  Path path = Path::kNoShading;
  bool tests_late = false;     // The shader decides a sample's fate or depth, so the tests follow it.
  bool rejects_early = false;  // A sample that fails the depth test before shading has no effect at all.

  [[nodiscard]] const format::Info& depth_info() const { return format::info(depth_format); }
  [[nodiscard]] pipeline::SamplePosition position(int sample) const {
    return is_multisampled ? pipeline::sample_position(samples, sample) : pipeline::sample_position(1, 0);
  }
};

// How a colour joins the stored one. kBlendBytes is in fixed point, for formats of 8-bit channels in 32-bit texels.
enum class Merge : uint8_t { kReplace, kLogic, kBlendBytes, kBlendFloats };

struct ColorKey {
  format::Format format = format::Format::kNone;  // kNone if the buffer is not written.
  Merge merge = Merge::kReplace;
  uint8_t write_mask = 0;  // A bit for each of R, G, B and A.
  uint8_t logic_op = 0;
  pipeline::BlendEquation rgb, alpha;

  // Whether what was there has no part in the result.
  [[nodiscard]] bool overwrites() const { return merge == Merge::kReplace && write_mask == 15; }
};

struct ShadingKey {
  std::array<ColorKey, ir::kDrawBuffers> colors;
  bool alpha_to_coverage = false, alpha_to_one = false;
  bool needs_quads = false;
  bool by_sample = false;   // The shader runs once for each sample, with all its inputs taken there.
  bool compresses = false;  // A pixel that a triangle covers whole keeps one colour.
};

static_assert(std::has_unique_object_representations_v<TestKey> && std::has_unique_object_representations_v<ShadingKey>,
              "their bytes are hashed");

}  // namespace penumbra::raster
