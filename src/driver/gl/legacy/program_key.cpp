// State that can have no effect is left out of a key, so that few programs are made.
#include "legacy/program_key.hpp"

#include "glsl/program.hpp"
#include "legacy/legacy_state.hpp"
#include "legacy/texture_key.hpp"
#include "state/framebuffer_state.hpp"
#include "state/program_variants.hpp"
#include "state/render_state.hpp"

namespace penumbra::legacy {
namespace {

using fixedfn::Purpose;

template <size_t kCount>
uint8_t flag_bits(const std::array<bool, kCount>& flags) {
  unsigned bits = 0;
  for (size_t i = 0; i < kCount; ++i) bits |= unsigned{flags[i]} << i;
  return static_cast<uint8_t>(bits);
}

fixedfn::LightingKey lighting_key(const LegacyState& state, bool two_sided) {
  const LightingState& lighting = state.lighting;
  if (!lighting.enabled) return {};
  constexpr unsigned kFrontMaterials = (1U << fixedfn::kMaterialProperties) - 1;
  const unsigned used = two_sided ? ~0U : kFrontMaterials;
  const unsigned tracked = lighting.tracked_materials();
  fixedfn::LightingKey key{.from_color = static_cast<uint16_t>(tracked & used),
                           .from_attribute = static_cast<uint16_t>(state.varying_materials & ~tracked & used),
                           .enabled = true,
                           .two_sided = two_sided,
                           .local_viewer = lighting.local_viewer,
                           .separate_specular = lighting.color_control == GL_SEPARATE_SPECULAR_COLOR};
  for (int index = 0; index < kMaxLights; ++index) {
    const Light& light = lighting.lights[index];
    if (!light.enabled) continue;
    const auto bit = static_cast<uint8_t>(1U << index);
    key.lights |= bit;
    if (light.spot_cutoff != kNoSpotCutoff) key.spot |= bit;
    if (light.position[3] == 0) continue;
    key.positional |= bit;
    if (light.attenuation != Float3{1, 0, 0}) key.attenuated |= bit;
  }
  return key;
}

fixedfn::TexGen texgen_key(GLenum mode) {
  switch (mode) {
    case GL_OBJECT_LINEAR:
      return fixedfn::TexGen::kObjectLinear;
    case GL_EYE_LINEAR:
      return fixedfn::TexGen::kEyeLinear;
    case GL_SPHERE_MAP:
      return fixedfn::TexGen::kSphereMap;
    case GL_REFLECTION_MAP:
      return fixedfn::TexGen::kReflectionMap;
    default:
      return fixedfn::TexGen::kNormalMap;
  }
}

fixedfn::VertexKey vertex_key(const LegacyState& state, bool two_sided, bool makes_points) {
  fixedfn::VertexKey key{.lighting = lighting_key(state, two_sided),
                         .texture_matrices = state.altered_texture_matrices,
                         .fog_from_attribute = state.fog.source == GL_FOG_COORD,
                         .point_attenuation = makes_points && state.point.attenuation != Float3{1, 0, 0}};
  bool uses_normal = key.lighting.lights != 0;
  for (int set = 0; set < kMaxTextureUnits; ++set) {
    const FixedTextureUnit& unit = state.units[set];
    for (size_t axis = 0; axis < unit.generates.size(); ++axis) {
      if (!unit.generates[axis]) continue;
      key.texgen[set][axis] = texgen_key(unit.texgen[axis].mode);
      uses_normal = uses_normal || key.texgen[set][axis] >= fixedfn::TexGen::kSphereMap;
    }
  }
  if (uses_normal && state.transform.rescale_normal) key.normal_length = fixedfn::NormalLength::kRescaled;
  if (uses_normal && state.transform.normalize) key.normal_length = fixedfn::NormalLength::kNormalized;
  return key;
}

fixedfn::FragmentKey fragment_key(Context& ctx, bool has_vertex_shader) {
  const LegacyState& state = state_of(ctx);
  fixedfn::FragmentKey key{.stages = texture_stages(ctx), .color_sum = state.fog.color_sum};
  // Lighting leaves the secondary colour black unless it keeps the specular term apart.
  if (state.lighting.enabled && !has_vertex_shader) {
    key.color_sum = state.lighting.color_control == GL_SEPARATE_SPECULAR_COLOR;
  }
  if (state.fog.enabled) {
    const GLenum mode = state.fog.mode;
    key.fog = mode == GL_LINEAR ? fixedfn::Fog::kLinear : mode == GL_EXP ? fixedfn::Fog::kExp : fixedfn::Fog::kExp2;
  }
  return key;
}

void add_output_lowering(Context& ctx, fixedfn::LoweringKey& key) {
  const FramebufferState& framebuffers = ctx.framebuffers();
  const Framebuffer& framebuffer = *framebuffers.draw;
  key.clamp_fragment_color = clamps_color(ctx, framebuffers.clamping.fragment);
  const FixedColorState& color = state_of(ctx).color;
  if (color.alpha_test) key.alpha_test = static_cast<uint8_t>(color.alpha_function - GL_NEVER);
  for (int point = 0; point < kMaxColorAttachments && key.clamp_fragment_color; ++point) {
    const Surface* surface = framebuffer.attachments[point].surface();
    if (!surface || !surface->format) continue;
    const format::Info& info = surface->format->info();
    key.clamp_outputs = key.clamp_outputs || info.kind == format::Kind::kFloat || info.kind == format::Kind::kSnorm;
    if (key.alpha_test != fixedfn::kAlphaAlways &&
        (framebuffer.select(framebuffer.draw_buffers[0]) >> point & 1) != 0) {
      key.alpha_test_8_bits = info.kind == format::Kind::kUnorm && info.bits[3] == 8;
    }
  }
}

void add_primitive_lowering(Context& ctx, const DrawnShapes& shapes, fixedfn::LoweringKey& key) {
  const LegacyState& state = state_of(ctx);
  const bool polygons = shapes.from_polygons;
  key.clip_planes = flag_bits(ctx.render().clip.distances);
  key.edge_flags = polygons && (shapes.some_points || shapes.some_lines);
  key.clamp_vertex_color = clamps_color(ctx, ctx.framebuffers().clamping.vertex);
  key.two_sided_color = polygons && has_two_sided_color(ctx);
  key.flat_shading = state.lighting.shade_model == GL_FLAT;
  if (shapes.only_points && state.point.sprite) key.sprite_coords = flag_bits(state.point.replaces_coords);
  key.smooth_points = shapes.some_points && state.point.smooth && !state.point.sprite && !is_multisampling(ctx);
}

Purpose purpose_of(const LegacyState& state) {
  if (state.purpose != Purpose::kDraw) return state.purpose;
  if (state.render_mode.mode == GL_RENDER) return Purpose::kDraw;
  return state.render_mode.mode == GL_SELECT ? Purpose::kSelection : Purpose::kCapture;
}

}  // namespace

bool has_two_sided_color(Context& ctx) {
  const LegacyState& state = state_of(ctx);
  if (has_vertex_shader(ctx)) return state.vertex_program_two_side;
  return state.lighting.enabled && state.lighting.two_sided;
}

void complete_key(Context& ctx, const glsl::LinkedProgram* user, const DrawnShapes& shapes, fixedfn::Key& key) {
  key.purpose = purpose_of(state_of(ctx));
  const bool draws_pixels = fixedfn::draws_pixels(key.purpose);
  if (draws_pixels) key.lowering = {};

  const bool has_vertex_shader = user && user->shader(ir::Stage::kVertex);
  if (!draws_pixels) add_primitive_lowering(ctx, shapes, key.lowering);
  if (!draws_pixels && !has_vertex_shader) {
    key.vertex = vertex_key(state_of(ctx), key.lowering.two_sided_color, shapes.some_points);
  }
  if (key.purpose == Purpose::kSelection || key.purpose == Purpose::kCapture) return;
  if (!user || !user->shader(ir::Stage::kFragment)) key.fragment = fragment_key(ctx, has_vertex_shader);
  add_output_lowering(ctx, key.lowering);
}

}  // namespace penumbra::legacy
