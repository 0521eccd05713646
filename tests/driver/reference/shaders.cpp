#include "reference/shaders.hpp"

#include <array>

#include "ir/builder.hpp"

namespace penumbra::reference {
namespace {

using namespace ir;

std::array<Float, 4> place(Builder& b, Placing placing) {
  std::array<Float, 4> given, placed;
  for (int c = 0; c < 4; ++c) given[c] = Float(b.input(slot::kAttribute + c));
  if (placing == Placing::kAsGiven) return given;
  for (int c = 0; c < 4; ++c) given[c] = given[c] + Float(b.input(slot::kAttribute + 8 + c));
  for (int row = 0; row < 4; ++row) {
    placed[row] = Float(b.uniform(row)) * given[0];
    for (int c = 1; c < 4; ++c) placed[row] = placed[row] + Float(b.uniform(4 * c + row)) * given[c];
  }
  if (placing == Placing::kByMatrix) return placed;
  placed[0] = placed[0] + given[1] * given[1] * 0.25F;
  placed[1] = placed[1] - given[0] / (abs(given[2]) + 3.0F);
  placed[2] = select(given[0] > 0.25F, max(placed[2], given[1]), placed[2]);
  return placed;
}

Shader vertex_shader(Placing placing) {
  Builder b(Stage::kVertex);
  const std::array<Float, 4> position = place(b, placing);
  for (int c = 0; c < 4; ++c) {
    b.set_output(slot::kPosition + c, position[c]);
    b.set_output(slot::kVarying + c, b.input(slot::kAttribute + 4 + c));
  }
  b.set_output(slot::kVarying + 4, to_float(Int(b.input(slot::kVertexId)) & 7) * 0.0625F);
  b.set_output(slot::kVarying + 5, to_float(Int(b.input(slot::kInstanceId)) & 7) * 0.0625F);
  b.set_output(slot::kClipDistance, Float(b.input(slot::kAttribute + 4)) - 0.25F);
  b.set_output(slot::kPointSize, Float(b.input(slot::kAttribute + 5)) * 9.0F);
  return b.finish();
}

Shader fragment_shader(Shading shading) {
  Builder b(Stage::kFragment);
  const auto in = [&](int slot) { return Float(b.input(static_cast<Slot>(slot))); };
  std::array<Float, 4> color;
  for (int c = 0; c < 4; ++c) color[c] = in(slot::kVarying + c);
  if (shading == Shading::kDiscard) b.discard_if(color[0] + in(slot::kVarying + 4) < color[1]);
  if (shading == Shading::kOwnDepth) b.set_output(slot::kFragDepth, color[2] + in(slot::kVarying + 5));
  if (shading == Shading::kDerivatives)
    color = {abs(ddx(color[0])) * 8.0F, abs(ddy(color[1])) * 8.0F, color[2], color[3]};
  if (shading == Shading::kPrimitiveId) color[0] = to_float(Int(b.input(slot::kPrimitiveId)) & 63) * 0x1p-6F;
  if (shading == Shading::kPointCoord) color = {in(slot::kPointCoord), in(slot::kPointCoord + 1), color[2], color[3]};
  if (shading == Shading::kFragCoord)
    color = {(in(slot::kFragCoord) + in(slot::kFragCoord + 1)) * 0x1p-8F, in(slot::kFragCoord + 2),
             in(slot::kFragCoord + 3) * 0.25F, select(Bool(b.input(slot::kFrontFacing)), color[3], Float(0.5F))};
  for (int c = 0; c < 4; ++c) b.set_output(slot::kFragColor + c, color[c]);
  return b.finish();
}

}  // namespace

std::shared_ptr<pipeline::Shaders> make_shaders(Placing placing, Shading shading) {
  auto shaders = std::make_shared<pipeline::Shaders>();
  shaders->vertex = std::make_shared<Shader>(vertex_shader(placing));
  if (shading != Shading::kNone) shaders->fragment = std::make_shared<Shader>(fragment_shader(shading));
  return shaders;
}

}  // namespace penumbra::reference
