// A fragment kernel, and where its rows come from and go to.
#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <vector>

#include "ir/slots.hpp"
#include "pipeline/draw.hpp"

namespace penumbra::jit {
class Kernel;
}

namespace penumbra::raster {

// The index of an input or output row.
using RowIndex = int16_t;
inline constexpr RowIndex kNoRow = -1;
using ColorRows = std::array<RowIndex, 4>;
inline constexpr ColorRows kNoRows{kNoRow, kNoRow, kNoRow, kNoRow};

struct FragmentProgram {
  explicit FragmentProgram(const pipeline::Shaders& shaders);

  // Whether derivatives are taken, given which textures have levels to choose between.
  [[nodiscard]] bool needs_quads(uint64_t textures_needing_quads) const {
    return takes_derivatives || (implicit_lod_textures & textures_needing_quads) != 0;
  }

  std::shared_ptr<const jit::Kernel> kernel;  // Null without a fragment shader.
  uint32_t input_count = 0, output_count = 0;

  // The first input rows.
  std::vector<ir::Slot> varyings;
  std::vector<ir::Interpolation> interpolation;
  uint32_t interpolations_used = 0;  // A bit for each ir::Interpolation.

  std::array<RowIndex, 4> frag_coord = kNoRows;
  RowIndex front_facing = kNoRow;
  bool frag_coord_upper_left = false, frag_coord_integer = false;

  std::array<ColorRows, ir::kDrawBuffers> colors{};
  ColorRows second_color = kNoRows;
  RowIndex depth = kNoRow;

  bool discards = false;
  bool takes_derivatives = false;
  uint64_t implicit_lod_textures = 0;

 private:
  void add_input(const pipeline::Shaders& shaders, ir::Slot input);
  void add_output(ir::Slot output);
};

}  // namespace penumbra::raster
