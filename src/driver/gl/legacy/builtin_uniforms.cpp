// The values of built-in uniforms, for GLSL and the fixed stages alike.
#include <algorithm>
#include <cmath>
#include <cstring>

#include "glsl/builtin_state.hpp"
#include "legacy/legacy_state.hpp"
#include "legacy/plug_in.hpp"
#include "state/framebuffer_state.hpp"
#include "state/render_state.hpp"

namespace penumbra::legacy {
namespace {

using fixedfn::Material;
using glsl::BuiltinState;

int steps_from(BuiltinState first, BuiltinState state) { return static_cast<int>(state) - static_cast<int>(first); }

template <typename Value>
void store_words(uint32_t* words, const Value& value) {
  std::memcpy(words, &value, sizeof value);
}

Float3 first_three(const Float4& vector) { return {vector[0], vector[1], vector[2]}; }

Matrix matrix_value(const LegacyState& state, BuiltinState which, int index) {
  const int number = steps_from(BuiltinState::kModelViewMatrix, which);
  Matrix matrix = number < 4    ? state.model_view.back()
                  : number < 8  ? state.projection.back()
                  : number < 12 ? multiply(state.projection.back(), state.model_view.back())
                  : number < 16 ? state.texture_matrices[index].back()
                                : state.assembly.matrices[index].back();
  if ((number & 1) != 0) matrix = inverse(matrix);
  return (number & 2) != 0 ? transpose(matrix) : matrix;
}

Float4 half_vector(const Light& light) {
  Float3 half = normalize(first_three(light.position));
  half[2] += 1;
  half = normalize(half);
  return {half[0], half[1], half[2], 1};
}

Float4 scene_color(const LightingState& lighting, int side) {
  Float4 color = lighting.material(side, Material::kEmission);
  for (size_t i = 0; i < 3; ++i) color[i] += lighting.material(side, Material::kAmbient)[i] * lighting.ambient[i];
  color[3] = lighting.material(side, Material::kDiffuse)[3];
  return color;
}

// `term` counts ambient, diffuse and specular for the front, then for the back.
Float4 light_product(const LightingState& lighting, const Light& light, int term) {
  const std::array<const Float4*, 3> colors{&light.ambient, &light.diffuse, &light.specular};
  Float4 product = lighting.materials[fixedfn::material_index(term / 3, Material::kAmbient) + term % 3];
  for (size_t i = 0; i < 3; ++i) product[i] *= (*colors[term % 3])[i];
  return product;
}

Float4 vec4_value(Context& ctx, BuiltinState which, int index) {
  const LegacyState& state = state_of(ctx);
  const LightingState& lighting = state.lighting;
  using enum BuiltinState;
  switch (which) {
    case kClipPlane:
      return state.transform.clip_planes[index];
    case kLightAmbient:
      return lighting.lights[index].ambient;
    case kLightDiffuse:
      return lighting.lights[index].diffuse;
    case kLightSpecular:
      return lighting.lights[index].specular;
    case kLightPosition:
      return lighting.lights[index].position;
    case kLightHalfVector:
      return half_vector(lighting.lights[index]);
    case kLightModelAmbient:
      return lighting.ambient;
    case kLightModelSceneColor:
      return scene_color(lighting, index);
    case kTextureEnvColor:
      return fragment_color_constant(ctx, state.units[index].color);
    case kVertexEnvParameter:
      return state.assembly.vertex.environment[index];
    case kVertexLocalParameter:
      return state.assembly.vertex.local(index);
    case kFragmentEnvParameter:
      return state.assembly.fragment.environment[index];
    case kFragmentLocalParameter:
      return state.assembly.fragment.local(index);
    case kFogColor:
      return fragment_color_constant(ctx, state.fog.color);
    default:
      break;
  }
  if (which <= kMaterialSpecular) {
    return lighting.material(index, static_cast<Material>(steps_from(kMaterialEmission, which)));
  }
  if (which <= kBackLightProductSpecular) {
    return light_product(lighting, lighting.lights[index], steps_from(kFrontLightProductAmbient, which));
  }
  if (which <= kEyePlaneQ) return state.units[index].texgen[steps_from(kEyePlaneS, which)].eye_plane;
  return state.units[index].texgen[steps_from(kObjectPlaneS, which)].object_plane;
}

Float3 vec3_value(const Light& light, BuiltinState which) {
  if (which == BuiltinState::kLightSpotDirection) return light.spot_direction;
  if (which == BuiltinState::kLightUnitSpotDirection) return normalize(light.spot_direction);
  const auto& [x, y, z, w] = light.position;
  return w == 0 ? normalize({x, y, z}) : Float3{x / w, y / w, z / w};
}

// GL 3.3 compatibility, section 2.12.2: from the third row of the inverse.
float normal_scale(const Matrix& model_view) {
  const std::array<float, 9> normal = normal_matrix(model_view);
  const float length = std::sqrt(normal[6] * normal[6] + normal[7] * normal[7] + normal[8] * normal[8]);
  return length == 0 ? 1 : 1 / length;
}

float scalar_value(Context& ctx, BuiltinState which, int index) {
  const LegacyState& state = state_of(ctx);
  const Light& light = state.lighting.lights[index];
  using enum BuiltinState;
  switch (which) {
    case kNormalScale:
      return normal_scale(state.model_view.back());
    case kPointSize:
      return ctx.render().point.size;
    case kPointSizeMin:
      return state.point.min_size;
    case kPointSizeMax:
      return state.point.max_size;
    case kPointFadeThresholdSize:
      return ctx.render().point.fade_threshold;
    case kPointConstantAttenuation:
    case kPointLinearAttenuation:
    case kPointQuadraticAttenuation:
      return state.point.attenuation[steps_from(kPointConstantAttenuation, which)];
    case kMaterialShininess:
      return state.lighting.material(index, Material::kShininess)[0];
    case kLightSpotExponent:
      return light.spot_exponent;
    case kLightSpotCutoff:
      return light.spot_cutoff;
    case kLightSpotCosCutoff:
      return light.spot_cutoff_cosine;
    case kLightConstantAttenuation:
    case kLightLinearAttenuation:
    case kLightQuadraticAttenuation:
      return light.attenuation[steps_from(kLightConstantAttenuation, which)];
    case kFogDensity:
      return state.fog.density;
    case kFogStart:
      return state.fog.start;
    case kFogEnd:
      return state.fog.end;
    case kFogScale:
      return 1 / (state.fog.end - state.fog.start);
    default:
      return fragment_color_constant(ctx, {state.color.alpha_reference})[0];
  }
}

}  // namespace

// Colours outside 0 to 1 are rare, so the framebuffer is examined only for them.
Float4 fragment_color_constant(Context& ctx, Float4 color) {
  const Float4 clamped = saturate(color);
  return clamped == color || clamps_color(ctx, ctx.framebuffers().clamping.fragment) ? clamped : color;
}

void write_builtin_uniforms(Context& ctx, std::span<const glsl::BuiltinUniform> uniforms, uint32_t* block) {
  const LegacyState& state = state_of(ctx);
  for (const auto& [which, index, word_offset] : uniforms) {
    uint32_t* words = block + word_offset;
    switch (glsl::state_words(which)) {
      case 16:
        store_words(words, matrix_value(state, which, index));
        break;
      case 9:
        store_words(words, normal_matrix(state.model_view.back()));
        break;
      case 4:
        store_words(words, vec4_value(ctx, which, index));
        break;
      case 3:
        store_words(words, vec3_value(state.lighting.lights[index], which));
        break;
      default:
        if (which > BuiltinState::kDepthRangeDiff) store_words(words, scalar_value(ctx, which, index));
    }
  }
}

}  // namespace penumbra::legacy
