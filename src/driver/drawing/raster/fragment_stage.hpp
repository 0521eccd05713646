// A fragment shader, and what its inputs and outputs stand for.
#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <vector>

#include "pipeline/draw.hpp"
#include "shading/shader_code.hpp"

namespace penumbra::raster {

// The index of one of the shader's outputs.
using RowIndex = int16_t;
inline constexpr RowIndex kNoRow = -1;
using ColorRows = std::array<RowIndex, 4>;
inline constexpr ColorRows kNoRows{kNoRow, kNoRow, kNoRow, kNoRow};

struct FragmentInterface {
  // The shader's first inputs, which are the columns of a batch's varyings too.
  std::vector<ir::Slot> varyings;
  std::vector<ir::Interpolation> interpolation;
  bool reads_depth = false;  // gl_FragCoord.z
  bool frag_coord_upper_left = false, frag_coord_integer = false;

  std::array<ColorRows, ir::kDrawBuffers> colors{};
  ColorRows second_color = kNoRows;
  RowIndex depth = kNoRow, sample_mask = kNoRow;
};

struct FragmentStage : FragmentInterface {
  explicit FragmentStage(const pipeline::Shaders& shaders);

  std::shared_ptr<const shading::ShaderCode> code;  // Null without a fragment shader.
  ir::Facts facts;
  bool tests_early = false, reads_coverage = false, runs_by_sample = false;
  ir::Hash interface_hash;

 private:
  void add_output(ir::Slot output, RowIndex row);
};

}  // namespace penumbra::raster
