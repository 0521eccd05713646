#include "raster/fragment_program.hpp"

#include <numeric>

#include "jit/kernel.hpp"

namespace penumbra::raster {
namespace {

namespace slot = ir::slot;

ir::Interpolation interpolation_of(const pipeline::Shaders& shaders, ir::Slot varying) {
  if (varying == slot::kPrimitiveId) return ir::Interpolation::kFlat;
  return varying >= slot::kPointCoord ? ir::Interpolation::kNoPerspective : shaders.interpolation[varying];
}

}  // namespace

FragmentProgram::FragmentProgram(const pipeline::Shaders& shaders)
    : frag_coord_upper_left(shaders.frag_coord_upper_left), frag_coord_integer(shaders.frag_coord_integer) {
  colors.fill(kNoRows);
  if (!shaders.fragment) return;
  std::array<ir::Slot, slot::kCount - slot::kFragColor> wanted{};
  std::iota(wanted.begin(), wanted.end(), slot::kFragColor);
  kernel = jit::make_kernel(*shaders.fragment, wanted);
  for (const ir::Slot input : kernel->inputs()) add_input(shaders, input);
  for (const ir::Slot output : kernel->outputs()) add_output(output);
  if (shaders.broadcast_color) colors.fill(ColorRows(colors[0]));
  discards = kernel->facts().discards;
  takes_derivatives = kernel->facts().takes_derivatives;
  implicit_lod_textures = kernel->facts().implicit_lod_textures;
}

void FragmentProgram::add_input(const pipeline::Shaders& shaders, ir::Slot input) {
  const auto row = static_cast<RowIndex>(input_count++);
  if (input == slot::kFrontFacing) {
    front_facing = row;
  } else if (input >= slot::kFragCoord) {
    frag_coord[input - slot::kFragCoord] = row;
  } else {
    varyings.push_back(input);
    interpolation.push_back(interpolation_of(shaders, input));
    interpolations_used |= 1U << static_cast<int>(interpolation.back());
  }
}

void FragmentProgram::add_output(ir::Slot output) {
  const auto row = static_cast<RowIndex>(output_count++);
  if (output == slot::kFragDepth)
    depth = row;
  else if (output >= slot::kSecondFragColor)
    second_color[output - slot::kSecondFragColor] = row;
  else
    colors[(output - slot::kFragColor) / 4][(output - slot::kFragColor) % 4] = row;
}

}  // namespace penumbra::raster
