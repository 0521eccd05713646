#include "raster/fragment_stage.hpp"

#include <numeric>

#include "ir/hasher.hpp"

namespace penumbra::raster {
namespace {

namespace slot = ir::slot;

ir::Interpolation interpolation_of(const pipeline::Shaders& shaders, ir::Slot varying) {
  if (varying >= slot::kLayer && varying <= slot::kPrimitiveId) return ir::Interpolation::kFlat;
  return varying >= slot::kPointCoord ? ir::Interpolation::kNoPerspective : shaders.interpolation[varying];
}

}  // namespace

FragmentStage::FragmentStage(const pipeline::Shaders& shaders) {
  frag_coord_upper_left = shaders.frag_coord_upper_left;
  frag_coord_integer = shaders.frag_coord_integer;
  colors.fill(kNoRows);
  if (!shaders.fragment) return;
  std::vector<ir::Slot> wanted(slot::kFragmentOutputsEnd - slot::kFragColor);
  std::iota(wanted.begin(), wanted.end(), slot::kFragColor);
  tests_early = shaders.fragment->layout.early_tests;
  if (tests_early) std::erase(wanted, slot::kFragDepth);
  for (ir::Slot input = slot::kFirstVarying; input < slot::kFragColor; ++input)
    runs_by_sample |=
        shaders.fragment->reads[input] && (input >= slot::kSampleId || ir::is_by_sample(shaders.interpolation[input]));
  code = shading::make_code(*shaders.fragment, wanted);
  facts = code->facts();
  for (const ir::Slot input : code->inputs()) {
    reads_depth |= input == slot::kFragCoord + 2;
    reads_coverage |= input == slot::kSampleMaskIn;
    if (input >= slot::kVaryingsEnd) continue;
    varyings.push_back(input);
    interpolation.push_back(interpolation_of(shaders, input));
  }
  for (size_t row = 0; row < code->outputs().size(); ++row)
    add_output(code->outputs()[row], static_cast<RowIndex>(row));
  if (shaders.broadcast_color) colors.fill(ColorRows(colors[0]));

  ir::Hasher hasher;
  for (const ir::Interpolation kind : interpolation) hasher.add_bytes_of(kind);
  hasher.add_bytes_of(std::array{frag_coord_upper_left, frag_coord_integer, shaders.broadcast_color});
  interface_hash = hasher.finish();
}

void FragmentStage::add_output(ir::Slot output, RowIndex row) {
  if (output == slot::kFragDepth)
    depth = row;
  else if (output == slot::kSampleMask)
    sample_mask = row;
  else if (output >= slot::kSecondFragColor)
    second_color[output - slot::kSecondFragColor] = row;
  else
    colors[(output - slot::kFragColor) / 4][(output - slot::kFragColor) % 4] = row;
}

}  // namespace penumbra::raster
