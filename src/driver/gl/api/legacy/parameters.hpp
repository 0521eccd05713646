// Reduces the scalar and vector, float and integer forms of commands such as glLight to one.
#pragma once

#include <type_traits>

#include "api/common.hpp"
#include "api/recording.hpp"
#include "api/variants.hpp"
#include "state/enumerants.hpp"           // IWYU pragma: export
#include "state/legacy/legacy_state.hpp"  // IWYU pragma: export

namespace penumbra::api {

struct FixedParameter {
  GLenum name;  // GL_NONE, which no command takes, if a scalar form named a vector.
  Float4 values{};

  [[nodiscard]] float scalar() const { return values[0]; }
  [[nodiscard]] bool truth() const { return values[0] != 0; }
  // Enumerants are small enough to be exact as floats. Any other number gives one that no parameter takes.
  [[nodiscard]] GLenum enumerant() const {
    return values[0] >= 0 && values[0] <= 0x10000 ? static_cast<GLenum>(values[0]) : ~GLenum{0};
  }
  [[nodiscard]] legacy::Float3 vector3() const { return {values[0], values[1], values[2]}; }
};

constexpr bool is_color_parameter(GLenum pname) {
  return pname == GL_AMBIENT || pname == GL_DIFFUSE || pname == GL_SPECULAR || pname == GL_EMISSION ||
         pname == GL_AMBIENT_AND_DIFFUSE || pname == GL_LIGHT_MODEL_AMBIENT || pname == GL_FOG_COLOR ||
         pname == GL_TEXTURE_ENV_COLOR;
}

// `given` is a number or a pointer to numbers. Integer colours are normalised.
template <typename Given>
FixedParameter fixed_parameter(GLenum pname, Given given) {
  const GLsizei count = parameter_count(pname);
  if constexpr (std::is_pointer_v<Given>) {
    FixedParameter parameter{pname};
    for (GLsizei i = 0; i < count; ++i) {
      parameter.values[i] = is_color_parameter(pname) ? normalized_float(given[i]) : static_cast<float>(given[i]);
    }
    return parameter;
  } else {
    return {count == 1 ? pname : GL_NONE, {static_cast<float>(given)}};
  }
}

// Sets state that decides which shaders run.
template <typename Value>
void set_key_state(Context& ctx, Value& state, std::type_identity_t<Value> value) {
  if (state == value) return;
  state = value;
  ctx.touch(kDirtyFixedFunction);
}

// Sets state that shaders only read.
template <typename Value>
void set_uniform_state(Context& ctx, Value& state, const std::type_identity_t<Value>& value) {
  state = value;
  ctx.touch(kDirtyBuiltinUniforms);
}

}  // namespace penumbra::api
