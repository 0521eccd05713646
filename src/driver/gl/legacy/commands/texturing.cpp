// Texture environments and generated coordinates: GL 3.3 compatibility, sections 2.12.3 and 3.9.16.
#include "legacy/commands/parameters.hpp"
#include "state/state_value.hpp"
#include "state/texture_state.hpp"

namespace penumbra::api {
namespace {

using legacy::FixedTextureUnit;

// The enumerant of an environment that `pname` names, or null.
GLenum* environment_enumerant(FixedTextureUnit& unit, GLenum pname) {
  if (pname - GL_SRC0_RGB < 3) return &unit.rgb.sources[pname - GL_SRC0_RGB];
  if (pname - GL_SRC0_ALPHA < 3) return &unit.alpha.sources[pname - GL_SRC0_ALPHA];
  if (pname - GL_OPERAND0_RGB < 3) return &unit.rgb.operands[pname - GL_OPERAND0_RGB];
  if (pname - GL_OPERAND0_ALPHA < 3) return &unit.alpha.operands[pname - GL_OPERAND0_ALPHA];
  if (pname == GL_COMBINE_RGB) return &unit.rgb.function;
  if (pname == GL_COMBINE_ALPHA) return &unit.alpha.function;
  return pname == GL_TEXTURE_ENV_MODE ? &unit.mode : nullptr;
}

// For a `pname` that environment_enumerant knows.
bool suits_environment(GLenum pname, GLenum value) {
  if (pname == GL_TEXTURE_ENV_MODE) {
    return is_among(value, {GL_REPLACE, GL_REPLACE_EXT, GL_MODULATE, GL_DECAL, GL_BLEND, GL_ADD, GL_COMBINE});
  }
  if (pname == GL_COMBINE_RGB || pname == GL_COMBINE_ALPHA) {
    return is_among(value, {GL_REPLACE, GL_MODULATE, GL_ADD, GL_ADD_SIGNED, GL_INTERPOLATE, GL_SUBTRACT}) ||
           (pname == GL_COMBINE_RGB && is_among(value, {GL_DOT3_RGB, GL_DOT3_RGBA}));
  }
  if (pname >= GL_OPERAND0_RGB) {
    return value >= (pname >= GL_OPERAND0_ALPHA ? GL_SRC_ALPHA : GL_SRC_COLOR) && value <= GL_ONE_MINUS_SRC_ALPHA;
  }
  return is_among(value, {GL_TEXTURE, GL_CONSTANT, GL_PRIMARY_COLOR, GL_PREVIOUS}) ||
         value - GL_TEXTURE0 < kMaxTextureUnits;
}

void set_environment_value(Context& ctx, FixedTextureUnit& unit, const Parameter& parameter) {
  if (parameter.name == GL_TEXTURE_ENV_COLOR) return set_uniform_state(ctx, unit.color, parameter.values);
  if (parameter.name == GL_RGB_SCALE || parameter.name == GL_ALPHA_SCALE) {
    if (parameter.scalar() != 1 && parameter.scalar() != 2 && parameter.scalar() != 4)
      return ctx.error(GL_INVALID_VALUE, "the scale is not 1, 2 or 4");
    return set_key_state(ctx, (parameter.name == GL_RGB_SCALE ? unit.rgb : unit.alpha).scale, parameter.scalar());
  }
  GLenum* stored = environment_enumerant(unit, parameter.name);
  if (!stored) return ctx.error(GL_INVALID_ENUM, "pname is not a parameter of the environment that this function sets");
  if (!suits_environment(parameter.name, parameter.enumerant())) {
    return ctx.error(GL_INVALID_ENUM, "the value does not suit pname");
  }
  set_key_state(ctx, *stored, parameter.enumerant());
}

// Every unit takes an environment, though only the fixed pipeline's use and keep it.
void set_environment(Context& ctx, GLenum target, const Parameter& parameter) {
  legacy::LegacyState& state = legacy::state_of(ctx);
  const int unit = ctx.textures().active_unit;
  if (target == GL_TEXTURE_ENV) {
    FixedTextureUnit discarded;
    set_environment_value(ctx, unit < kMaxTextureUnits ? state.units[unit] : discarded, parameter);
  } else if (target == GL_TEXTURE_FILTER_CONTROL && parameter.name == GL_TEXTURE_LOD_BIAS) {
    ctx.textures().units[unit].lod_bias = parameter.scalar();
    ctx.touch(kDirtyTextures);
  } else if (target == GL_POINT_SPRITE && parameter.name == GL_COORD_REPLACE) {
    if (legacy::active_fixed_unit(ctx) < 0) return;
    if (parameter.enumerant() > GL_TRUE) return ctx.error(GL_INVALID_VALUE, "the value is not GL_TRUE or GL_FALSE");
    set_key_state(ctx, state.point.replaces_coords[unit], parameter.truth());
  } else {
    ctx.error(GL_INVALID_ENUM, "target and pname do not name a parameter of a texture unit");
  }
}

bool query_environment(Context& ctx, GLenum target, GLenum pname, StateValue& value) {
  legacy::LegacyState& state = legacy::state_of(ctx);
  const int index = ctx.textures().active_unit;
  if (target == GL_TEXTURE_FILTER_CONTROL && pname == GL_TEXTURE_LOD_BIAS) {
    return value.set(ctx.textures().units[index].lod_bias);
  }
  if (target == GL_POINT_SPRITE && pname == GL_COORD_REPLACE) {
    return legacy::active_fixed_unit(ctx) >= 0 && value.set(state.point.replaces_coords[index]);
  }
  if (target == GL_TEXTURE_ENV) {
    FixedTextureUnit& unit = index < kMaxTextureUnits ? state.units[index] : state.absent_unit;
    if (pname == GL_TEXTURE_ENV_COLOR) return value.set_normalized(legacy::fragment_color_constant(ctx, unit.color));
    if (pname == GL_RGB_SCALE) return value.set(unit.rgb.scale);
    if (pname == GL_ALPHA_SCALE) return value.set(unit.alpha.scale);
    if (const GLenum* stored = environment_enumerant(unit, pname)) return value.set(*stored);
  }
  return ctx.fail(GL_INVALID_ENUM, "target and pname do not name a parameter of a texture unit");
}

legacy::TexGenState* find_generator(Context& ctx, GLenum coord) {
  const int unit = legacy::active_fixed_unit(ctx);
  if (unit < 0) return nullptr;
  if (coord - GL_S < 4) return &legacy::state_of(ctx).units[unit].texgen[coord - GL_S];
  ctx.error(GL_INVALID_ENUM, "coord is not GL_S, GL_T, GL_R or GL_Q");
  return nullptr;
}

bool suits_coordinate(GLenum coord, GLenum mode) {
  if (mode == GL_SPHERE_MAP) return coord == GL_S || coord == GL_T;
  if (mode == GL_REFLECTION_MAP || mode == GL_NORMAL_MAP) return coord != GL_Q;
  return mode == GL_OBJECT_LINEAR || mode == GL_EYE_LINEAR;
}

void set_generator(Context& ctx, GLenum coord, const Parameter& parameter) {
  legacy::TexGenState* generator = find_generator(ctx, coord);
  if (!generator) return;
  switch (parameter.name) {
    case GL_OBJECT_PLANE:
      return set_uniform_state(ctx, generator->object_plane, parameter.values);
    case GL_EYE_PLANE:
      return set_uniform_state(ctx, generator->eye_plane,
                               legacy::transform_plane(legacy::state_of(ctx).model_view.back(), parameter.values));
    case GL_TEXTURE_GEN_MODE:
      if (!suits_coordinate(coord, parameter.enumerant()))
        return ctx.error(GL_INVALID_ENUM, "the mode does not suit coord");
      return set_key_state(ctx, generator->mode, parameter.enumerant());
    default:
      return ctx.error(GL_INVALID_ENUM, "pname is not a parameter of coordinate generation that this function sets");
  }
}

}  // namespace

void get_tex_gen(Context& ctx, GLenum coord, GLenum pname, Answer answer) {
  const legacy::TexGenState* generator = find_generator(ctx, coord);
  if (!generator) return;
  StateValue value;
  if (pname == GL_TEXTURE_GEN_MODE) {
    value.set(generator->mode);
  } else if (pname == GL_OBJECT_PLANE || pname == GL_EYE_PLANE) {
    value.set_all(pname == GL_EYE_PLANE ? generator->eye_plane : generator->object_plane);
  } else {
    return ctx.error(GL_INVALID_ENUM, "pname is not a parameter of coordinate generation");
  }
  answer.give(value);
}

void tex_gen(Context& ctx, GLenum coord, Parameter parameter) { set_generator(ctx, coord, parameter); }

void tex_env(Context& ctx, GLenum target, Parameter parameter) { set_environment(ctx, target, parameter); }

void get_tex_env(Context& ctx, GLenum target, GLenum pname, Answer answer) {
  if (StateValue value; query_environment(ctx, target, pname, value)) answer.give(value);
}

}  // namespace penumbra::api
