// Lights, materials and the shade model: GL 3.3 compatibility, sections 2.13 and 2.21.
#include <bit>
#include <cmath>
#include <numbers>

#include "legacy/commands/parameters.hpp"
#include "legacy/immediate.hpp"
#include "state/state_value.hpp"

namespace penumbra::api {
namespace {

using legacy::Light;

Light* find_light(Context& ctx, GLenum light) {
  if (light - GL_LIGHT0 < kMaxLights) return &legacy::state_of(ctx).lighting.lights[light - GL_LIGHT0];
  ctx.error(GL_INVALID_ENUM, "light is not GL_LIGHT0 to GL_LIGHT7");
  return nullptr;
}

bool is_light_value_in_range(const Parameter& parameter) {
  const float value = parameter.scalar();
  if (parameter.name == GL_SPOT_EXPONENT) return value >= 0 && value <= legacy::kMaxSpotExponent;
  if (parameter.name == GL_SPOT_CUTOFF) return (value >= 0 && value <= 90) || value == legacy::kNoSpotCutoff;
  return parameter.name < GL_CONSTANT_ATTENUATION || parameter.name > GL_QUADRATIC_ATTENUATION || value >= 0;
}

void set_light(Context& ctx, GLenum name, const Parameter& parameter) {
  Light* light = find_light(ctx, name);
  if (!light) return;
  if (!is_light_value_in_range(parameter)) return ctx.error(GL_INVALID_VALUE, "the value is outside its range");
  const legacy::Matrix& model_view = legacy::state_of(ctx).model_view.back();
  switch (parameter.name) {
    case GL_AMBIENT:
      return set_uniform_state(ctx, light->ambient, parameter.values);
    case GL_DIFFUSE:
      return set_uniform_state(ctx, light->diffuse, parameter.values);
    case GL_SPECULAR:
      return set_uniform_state(ctx, light->specular, parameter.values);
    case GL_SPOT_EXPONENT:
      return set_uniform_state(ctx, light->spot_exponent, parameter.scalar());
    case GL_SPOT_DIRECTION: {
      const Float4 direction = legacy::transform_point(model_view, parameter.values);
      return set_uniform_state(ctx, light->spot_direction, {direction[0], direction[1], direction[2]});
    }
    case GL_POSITION:
      light->position = legacy::transform_point(model_view, parameter.values);
      break;
    case GL_SPOT_CUTOFF:
      light->spot_cutoff = parameter.scalar();
      light->spot_cutoff_cosine = static_cast<float>(std::cos(parameter.scalar() * std::numbers::pi / 180));
      break;
    case GL_CONSTANT_ATTENUATION:
    case GL_LINEAR_ATTENUATION:
    case GL_QUADRATIC_ATTENUATION:
      light->attenuation[parameter.name - GL_CONSTANT_ATTENUATION] = parameter.scalar();
      break;
    default:
      return ctx.error(GL_INVALID_ENUM, "pname is not a parameter of a light that this function sets");
  }
  ctx.touch(kDirtyFixedFunction | kDirtyBuiltinUniforms);
}

bool query_light(Context& ctx, GLenum name, GLenum pname, StateValue& value) {
  const Light* light = find_light(ctx, name);
  if (!light) return false;
  switch (pname) {
    case GL_AMBIENT:
      return value.set_normalized(light->ambient);
    case GL_DIFFUSE:
      return value.set_normalized(light->diffuse);
    case GL_SPECULAR:
      return value.set_normalized(light->specular);
    case GL_POSITION:
      return value.set_all(light->position);
    case GL_SPOT_DIRECTION:
      return value.set_all(light->spot_direction);
    case GL_SPOT_EXPONENT:
      return value.set(light->spot_exponent);
    case GL_SPOT_CUTOFF:
      return value.set(light->spot_cutoff);
    case GL_CONSTANT_ATTENUATION:
    case GL_LINEAR_ATTENUATION:
    case GL_QUADRATIC_ATTENUATION:
      return value.set(light->attenuation[pname - GL_CONSTANT_ATTENUATION]);
    default:
      return ctx.fail(GL_INVALID_ENUM, "pname is not a parameter of a light");
  }
}

void set_light_model(Context& ctx, const Parameter& parameter) {
  legacy::LightingState& lighting = legacy::state_of(ctx).lighting;
  switch (parameter.name) {
    case GL_LIGHT_MODEL_AMBIENT:
      return set_uniform_state(ctx, lighting.ambient, parameter.values);
    case GL_LIGHT_MODEL_LOCAL_VIEWER:
      return set_key_state(ctx, lighting.local_viewer, parameter.truth());
    case GL_LIGHT_MODEL_TWO_SIDE:
      return set_key_state(ctx, lighting.two_sided, parameter.truth());
    case GL_LIGHT_MODEL_COLOR_CONTROL:
      if (!is_among(parameter.enumerant(), {GL_SINGLE_COLOR, GL_SEPARATE_SPECULAR_COLOR})) {
        return ctx.error(GL_INVALID_ENUM, "the value is not a colour control");
      }
      return set_key_state(ctx, lighting.color_control, parameter.enumerant());
    default:
      return ctx.error(GL_INVALID_ENUM, "pname is not a parameter of the light model that this function sets");
  }
}

void set_material_parameter(Context& ctx, GLenum face, const Parameter& parameter) {
  if (!is_among(face, {GL_FRONT, GL_BACK, GL_FRONT_AND_BACK})) return ctx.error(GL_INVALID_ENUM, "face is not a face");
  if (parameter.name == GL_COLOR_INDEXES) {
    if (face != GL_BACK) legacy::state_of(ctx).lighting.color_indexes[0] = parameter.vector3();
    if (face != GL_FRONT) legacy::state_of(ctx).lighting.color_indexes[1] = parameter.vector3();
    return;
  }
  const uint16_t indices = legacy::material_bits(face, parameter.name);
  if (indices == 0) return ctx.error(GL_INVALID_ENUM, "pname is not a parameter of a material that this function sets");
  if (parameter.name == GL_SHININESS && !(parameter.scalar() >= 0 && parameter.scalar() <= legacy::kMaxShininess)) {
    return ctx.error(GL_INVALID_VALUE, "shininess lies outside 0 to 128");
  }
  legacy::set_material(ctx, indices, parameter.values);
}

bool query_material(Context& ctx, GLenum face, GLenum pname, StateValue& value) {
  if (face != GL_FRONT && face != GL_BACK) return ctx.fail(GL_INVALID_ENUM, "face is not GL_FRONT or GL_BACK");
  const legacy::LightingState& lighting = legacy::state_of(ctx).lighting;
  if (pname == GL_COLOR_INDEXES) return value.set_all(lighting.color_indexes[face == GL_BACK ? 1 : 0]);
  const uint16_t indices = legacy::material_bits(face, pname);
  if (!std::has_single_bit(indices)) return ctx.fail(GL_INVALID_ENUM, "pname is not one parameter of a material");
  const Float4& material = lighting.materials[std::countr_zero(indices)];
  return pname == GL_SHININESS ? value.set(material[0]) : value.set_normalized(material);
}

}  // namespace

void light(Context& ctx, GLenum name, Parameter parameter) { set_light(ctx, name, parameter); }

void get_light(Context& ctx, GLenum name, GLenum pname, Answer answer) {
  if (StateValue value; query_light(ctx, name, pname, value)) answer.give(value);
}

void light_model(Context& ctx, Parameter parameter) { set_light_model(ctx, parameter); }

void material(Context& ctx, GLenum face, Parameter parameter) { set_material_parameter(ctx, face, parameter); }

// Old programs pass a colour's name here, which other drivers take as its first component.
void materialf(Context& ctx, GLenum face, GLenum pname, GLfloat param) { material(ctx, face, {pname, {param}}); }
void materiali(Context& ctx, GLenum face, GLenum pname, GLint param) {
  materialf(ctx, face, pname, static_cast<float>(param));
}

void get_material(Context& ctx, GLenum face, GLenum pname, Answer answer) {
  if (StateValue value; query_material(ctx, face, pname, value)) answer.give(value);
}

void color_material(Context& ctx, GLenum face, GLenum mode) {
  if (mode == GL_SHININESS || legacy::material_bits(face, mode) == 0) {
    return ctx.error(GL_INVALID_ENUM, "face and mode do not name a material's colour");
  }
  set_key_state(ctx, legacy::state_of(ctx).lighting.color_material_face, face);
  set_key_state(ctx, legacy::state_of(ctx).lighting.color_material_mode, mode);
  legacy::track_color(ctx);
}

void shade_model(Context& ctx, GLenum mode) {
  if (mode != GL_FLAT && mode != GL_SMOOTH) return ctx.error(GL_INVALID_ENUM, "mode is not GL_FLAT or GL_SMOOTH");
  set_key_state(ctx, legacy::state_of(ctx).lighting.shade_model, mode);
}

}  // namespace penumbra::api
