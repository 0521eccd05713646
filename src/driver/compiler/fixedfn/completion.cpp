// Puts the stages of a program together.
#include "fixedfn/completion.hpp"

#include "fixedfn/stages.hpp"

namespace penumbra::fixedfn {
namespace {

// The vertex stage's uniforms start at a multiple of this, so most fragment stages leave it the same shader, whose
// machine code they then share.
constexpr size_t kStageAlignmentWords = 16;

ShaderPtr& stage_of(glsl::LinkedProgram& program, ir::Stage stage) {
  return program.shaders[static_cast<size_t>(stage)];
}

void complete_fragment_stage(glsl::LinkedProgram& program, const Key& key) {
  ShaderPtr& fragment = stage_of(program, ir::Stage::kFragment);
  if (key.purpose == Purpose::kSelection || key.purpose == Purpose::kCapture) {
    fragment = key.purpose == Purpose::kCapture ? capturing_shader(program) : nullptr;
    return;
  }
  if (!fragment) {
    fragment = fixed_fragment_shader(program, key);
    program.outputs.clear();  // They were those of an earlier stage.
    program.broadcasts_color = true;
  }
  fragment = lower_fragment_stage(program, key.lowering, fragment);
  if (draws_pixels(key.purpose)) fragment = pixel_fragment_shader(program, key.purpose, *fragment);
}

void complete_vertex_stages(glsl::LinkedProgram& program, const Key& key) {
  ShaderPtr& vertex = stage_of(program, ir::Stage::kVertex);
  ShaderPtr& geometry = stage_of(program, ir::Stage::kGeometry);
  ShaderPtr& evaluation = stage_of(program, ir::Stage::kTessEvaluation);
  if (draws_pixels(key.purpose)) {
    vertex = pixel_vertex_shader(program);
    geometry = evaluation = nullptr;
    program.feedback.clear();
    return;
  }
  if (!vertex) {
    program.default_block.resize((program.default_block.size() / kStageAlignmentWords + 1) * kStageAlignmentWords);
    vertex = fixed_vertex_shader(program, key, stage_of(program, ir::Stage::kFragment).get());
  }
  ShaderPtr& last = geometry ? geometry : evaluation ? evaluation : vertex;
  last = lower_last_vertex_stage(program, key.lowering, last);
}

// The back colours are interpolated as the front ones, which are all that a fragment shader declares.
void interpolate_colors(glsl::LinkedProgram& program, const Key& key) {
  const ir::Shader* fragment = stage_of(program, ir::Stage::kFragment).get();
  if (!fragment || draws_pixels(key.purpose)) return;
  for (ir::Slot front = ir::slot::kFrontColor; front < ir::slot::kBackColor; ++front) {
    if (!fragment->reads[front]) continue;
    const bool follows = front < ir::slot::kFrontSecondaryColor ? program.color_follows_shade_model
                                                                : program.secondary_color_follows_shade_model;
    if (follows && key.lowering.flat_shading) program.interpolation[front] = ir::Interpolation::kFlat;
    const auto back = static_cast<ir::Slot>(front + ir::slot::kBackColor - ir::slot::kFrontColor);
    if (fragment->reads[back]) program.interpolation[back] = program.interpolation[front];
  }
}

}  // namespace

std::shared_ptr<const glsl::LinkedProgram> complete(const glsl::LinkedProgram* user, const Key& key) {
  auto program = user ? std::make_shared<glsl::LinkedProgram>(*user) : std::make_shared<glsl::LinkedProgram>();
  stage_of(*program, ir::Stage::kCompute) = nullptr;
  complete_fragment_stage(*program, key);
  complete_vertex_stages(*program, key);
  interpolate_colors(*program, key);
  const bool unchanged = user && user->shaders == program->shaders && user->interpolation == program->interpolation;
  return unchanged ? nullptr : program;
}

}  // namespace penumbra::fixedfn
