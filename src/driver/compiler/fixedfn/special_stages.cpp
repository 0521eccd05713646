// Shaders for what is not ordinary drawing: rectangles of pixels, and the capture of vertices.
#include "fixedfn/stages.hpp"

namespace penumbra::fixedfn {
namespace {

// A rectangle of pixels has no back, so the back colour is free to carry texel coordinates.
constexpr ir::Slot kPixelCoordSlot = ir::slot::kBackColor;

}  // namespace

ShaderPtr capturing_shader(glsl::LinkedProgram& program) {
  Emitter emitter(program, ir::Stage::kFragment);
  Float sum = 0.0F;
  for (ir::Slot slot = kFirstCaptured; slot < kCapturedEnd; ++slot) sum = sum + Float(emitter.input(slot));
  emitter.set_output(ir::slot::kFragDepth, sum);
  return emitter.share();
}

ShaderPtr pixel_vertex_shader(glsl::LinkedProgram& program) {
  Emitter emitter(program, ir::Stage::kVertex);
  emitter.set_output4(ir::slot::kPosition, emitter.attribute(0));
  emitter.set_output4(kPixelCoordSlot, emitter.attribute(kPixelCoordAttribute));
  emitter.set_output4(ir::slot::kFrontColor, emitter.attribute(ir::kColorAttribute));
  emitter.set_output4(ir::slot::kFrontSecondaryColor, emitter.attribute(ir::kSecondaryColorAttribute));
  emitter.set_output(ir::slot::kFogCoord, emitter.attribute(ir::kFogCoordAttribute)[0]);
  for (int set = 0; set < ir::kTexCoordSets; ++set) {
    emitter.set_output4(tex_coord_slot(set), emitter.attribute(ir::kTexCoordAttribute + set));
  }
  return emitter.share();
}

ShaderPtr pixel_fragment_shader(glsl::LinkedProgram& program, Purpose purpose, const ir::Shader& fragment) {
  Emitter emitter(program, ir::Stage::kFragment);
  const std::array<ir::Value, 4> pixel =
      emitter.lookup({.kind = ir::LookupKind::kExplicitLod,
                      .texture = emitter.add_sampler(glsl::SamplerShape::kRectangle, false, kPixelTextureUnit),
                      .coords = {emitter.input(kPixelCoordSlot), emitter.input(kPixelCoordSlot + 1)}});
  if (purpose == Purpose::kBitmap) emitter.discard_if(Float(pixel[0]) == 0.0F);
  if (purpose == Purpose::kDepthPixels) emitter.set_output(ir::slot::kFragDepth, pixel[0]);

  const auto input = [&](ir::Slot slot, int) {
    const bool is_color = slot >= ir::slot::kFrontColor && slot < ir::slot::kFrontSecondaryColor;
    if (purpose == Purpose::kColorPixels && is_color) return pixel[slot - ir::slot::kFrontColor];
    if (purpose == Purpose::kDepthPixels && slot == ir::slot::kFragCoord + 2) return pixel[0];
    return emitter.input(slot);
  };
  emitter.include(fragment, {.input = input});
  return emitter.share();
}

}  // namespace penumbra::fixedfn
