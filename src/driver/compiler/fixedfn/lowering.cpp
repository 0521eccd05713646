// Wraps shaders in the state that acts just before or after them.
#include <algorithm>

#include "fixedfn/stages.hpp"
#include "ir/math.hpp"

namespace penumbra::fixedfn {
namespace {

namespace slot = ir::slot;

constexpr int kSideColorSlots = slot::kBackColor - slot::kFrontColor;  // Primary and secondary.

// Without gl_ClipVertex, the planes meet the position as they are (GLSL 1.30, section 7.1).
void write_clip_distances(Emitter& emitter, unsigned planes, bool has_clip_vertex) {
  const Vec4 vertex = emitter.output4(has_clip_vertex ? slot::kClipVertex : slot::kPosition);
  for (int plane = 0; plane < ir::kClipDistances; ++plane) {
    if (!has_bit(planes, plane)) continue;
    const Vec4 equation = emitter.state<4>(State::kClipPlane, plane);
    emitter.set_output(static_cast<ir::Slot>(slot::kClipDistance + plane), dot(equation, vertex));
  }
}

void saturate_written(Emitter& emitter, ir::Slot first, int count) {
  const auto end = static_cast<ir::Slot>(first + count);
  for (ir::Slot at = first; at < end; ++at) {
    if (emitter.writes(at)) emitter.set_output(at, ir::saturate(Float(emitter.output(at))));
  }
}

// A bit for each draw buffer to which the shader writes floats.
unsigned float_outputs(const glsl::LinkedProgram& program, const ir::Shader& shader) {
  unsigned outputs = 0;
  for (int buffer = 0; buffer < ir::kDrawBuffers; ++buffer) {
    if (any_slot(shader.writes, static_cast<ir::Slot>(slot::kFragColor + 4 * buffer), 4)) outputs |= 1U << buffer;
  }
  for (const glsl::InterfaceVariable& output : program.fragment_outputs()) {
    if (output.builtin) continue;
    const unsigned elements = (1U << std::max(output.array_size, 1U)) - 1;
    if (output.type.scalar != glsl::ScalarType::kFloat) outputs &= ~(elements << output.location);
  }
  return outputs;
}

unsigned tex_coords_read(const ir::Shader& shader) {
  unsigned sets = 0;
  for (int set = 0; set < ir::kTexCoordSets; ++set) {
    if (any_slot(shader.reads, tex_coord_slot(set), 4)) sets |= 1U << set;
  }
  return sets;
}

ir::Value lowered_input(Emitter& emitter, const LoweringKey& key, ir::Slot read) {
  if (key.two_sided_color && read >= slot::kFrontColor && read < slot::kBackColor) {
    return ir::select(ir::Bool(emitter.input(slot::kFrontFacing)), emitter.input(read),
                      emitter.input(read + kSideColorSlots));
  }
  if (read >= slot::kTexCoord && read < slot::kVarying && has_bit(key.sprite_coords, (read - slot::kTexCoord) / 4)) {
    const int axis = (read - slot::kTexCoord) % 4;
    if (axis < 2) return emitter.input(static_cast<ir::Slot>(slot::kPointCoord + axis));
    return Float(axis == 3 ? 1.0F : 0.0F);
  }
  return emitter.input(read);
}

// The share of the pixel that a primitive covers, with a ramp one pixel wide at each edge. See slot::kSmoothing.
Float smooth_coverage(Emitter& emitter, const LoweringKey& key) {
  const auto [x, y, z, w] = emitter.input4(slot::kSmoothing);
  Float coverage = 1.0F;
  if (key.smooth_points || key.smooth_lines) {
    const auto ramp = [](Float distance, Float half) {
      return ir::saturate(ir::min(half + 0.5F - distance, half + half));
    };
    const Float of_primitive =
        key.smooth_points ? ramp(ir::sqrt(x * x + y * y), z) : ramp(ir::abs(x), z) * ramp(ir::abs(y), w);
    coverage = ir::select(w > 0.0F, of_primitive, coverage);
  }
  if (key.partly_covers) {
    const Float inside_edges = ir::saturate(x + 0.5F) * ir::saturate(y + 0.5F) * ir::saturate(z + 0.5F);
    coverage = ir::select(w < 0.0F, ir::min(inside_edges, -w), coverage);
  }
  return coverage;
}

void test_alpha(Emitter& emitter, const LoweringKey& key) {
  Float alpha(emitter.output(slot::kFragColor + 3));
  Float reference = emitter.scalar(State::kAlphaReference);
  if (key.clamp_fragment_color) alpha = ir::saturate(alpha);
  if (key.alpha_test_8_bits) {
    alpha = ir::round_even(alpha * 255.0F);
    reference = ir::round_even(reference * 255.0F);
  }
  const std::array<ir::Bool, kAlphaAlways> passes{false,
                                                  (alpha < reference),
                                                  alpha == reference,
                                                  alpha <= reference,
                                                  (alpha > reference),
                                                  alpha != reference,
                                                  alpha >= reference};
  emitter.discard_if(!passes[key.alpha_test]);
}

}  // namespace

ShaderPtr lower_last_vertex_stage(glsl::LinkedProgram& program, const LoweringKey& key, const ShaderPtr& shader) {
  const bool clips = key.clip_planes != 0 && !any_slot(shader->writes, slot::kClipDistance, ir::kClipDistances);
  const bool clamps = key.clamp_vertex_color && any_slot(shader->writes, slot::kFrontColor, 2 * kSideColorSlots);
  const bool flags_edges = key.edge_flags && shader->stage == ir::Stage::kVertex;
  if (!clips && !clamps && !flags_edges) return shader;

  Emitter emitter(program, shader->stage, static_cast<int>(shader->vertices_in),
                  static_cast<int>(shader->vertices_out));
  const auto epilogue = [&] {
    if (clips) write_clip_distances(emitter, key.clip_planes, any_slot(shader->writes, slot::kClipVertex, 4));
    if (clamps) saturate_written(emitter, slot::kFrontColor, 2 * kSideColorSlots);
    if (flags_edges) emitter.set_output(slot::kEdgeFlag, emitter.attribute(ir::kEdgeFlagAttribute)[0]);
  };
  emitter.include(*shader, {.epilogue = epilogue});
  return emitter.share();
}

ShaderPtr lower_fragment_stage(glsl::LinkedProgram& program, const LoweringKey& key, const ShaderPtr& shader) {
  const unsigned outputs = float_outputs(program, *shader);
  const bool replaces_inputs = (key.two_sided_color && any_slot(shader->reads, slot::kFrontColor, kSideColorSlots)) ||
                               (key.sprite_coords & tex_coords_read(*shader)) != 0;
  const bool smooths = key.smooth_points || key.smooth_lines || key.partly_covers;
  const bool tests_alpha = key.alpha_test != kAlphaAlways && has_bit(outputs, 0);
  if (!replaces_inputs && !smooths && !tests_alpha && !key.clamp_outputs) return shader;

  if (smooths) std::fill_n(&program.interpolation[slot::kSmoothing], 4, ir::Interpolation::kNoPerspective);
  Emitter emitter(program, ir::Stage::kFragment);
  emitter.include(*shader, {.input = [&](ir::Slot read, int) { return lowered_input(emitter, key, read); }});
  const Float coverage = smooths ? smooth_coverage(emitter, key) : Float(1.0F);
  if (smooths) emitter.discard_if(coverage == 0.0F);
  for (int buffer = 0; buffer < ir::kDrawBuffers; ++buffer) {
    if (!has_bit(outputs, buffer)) continue;
    const auto color = static_cast<ir::Slot>(slot::kFragColor + 4 * buffer);
    if (key.clamp_outputs || (smooths && key.clamp_fragment_color)) saturate_written(emitter, color, 4);
    if (smooths) emitter.set_output(color + 3, Float(emitter.output(color + 3)) * coverage);
  }
  if (tests_alpha) test_alpha(emitter, key);
  return emitter.share();
}

}  // namespace penumbra::fixedfn
