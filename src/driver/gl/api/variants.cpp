#include "api/variants.hpp"

#include <bit>

#include "state/enumerants.hpp"

namespace penumbra::api {

GLsizei parameter_count(GLenum pname) {
  switch (pname) {
    case GL_AMBIENT:
    case GL_AMBIENT_AND_DIFFUSE:
    case GL_COLOR:
    case GL_DIFFUSE:
    case GL_EMISSION:
    case GL_EYE_PLANE:
    case GL_FOG_COLOR:
    case GL_LIGHT_MODEL_AMBIENT:
    case GL_OBJECT_PLANE:
    case GL_POSITION:
    case GL_SPECULAR:
    case GL_TEXTURE_BORDER_COLOR:
    case GL_TEXTURE_ENV_COLOR:
    case GL_TEXTURE_SWIZZLE_RGBA:
      return 4;
    case GL_COLOR_INDEXES:
    case GL_POINT_DISTANCE_ATTENUATION:
    case GL_SPOT_DIRECTION:
      return 3;
    default:
      return 1;
  }
}

bool Parameter::is_color(GLenum pname) {
  return is_among(pname, {GL_AMBIENT, GL_DIFFUSE, GL_SPECULAR, GL_EMISSION, GL_AMBIENT_AND_DIFFUSE,
                          GL_LIGHT_MODEL_AMBIENT, GL_FOG_COLOR, GL_TEXTURE_ENV_COLOR, GL_TEXTURE_BORDER_COLOR});
}

Parameter Parameter::raw(GLenum pname, const void* given) {
  Parameter parameter = of(pname, static_cast<const GLint*>(given));
  if (is_color(pname)) parameter.values = std::bit_cast<Float4>(parameter.integers);
  return parameter;
}

void Answer::give(const StateValue& value) const {
  std::visit(
      [&](auto* first) {
        if (first) value.store(first);
      },
      out);
}

}  // namespace penumbra::api
