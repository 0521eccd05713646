// The images that shaders load from and store to: GL 4.6, section 8.26.
#pragma once

#include <memory>

#include "glsl/value_type.hpp"
#include "pipeline/texture.hpp"
#include "state/texture.hpp"

namespace penumbra::state {

struct ImageUnit {
  std::shared_ptr<Texture> texture;
  GLint level = 0;
  bool layered = false;
  GLint layer = 0;
  GLenum access = GL_READ_ONLY;
  GLenum format = GL_NONE;  // Stands for the first value, which differs between the APIs.
};

// Whether an image unit can have that format, and a texture of that internal format can be seen through one.
bool is_image_format(Api api, GLenum name);

// What a shader's image of that type sees through the unit. It has no texels if the unit is not valid.
pipeline::Texture describe_image(Api api, const ImageUnit& unit, const glsl::ValueType& type);

}  // namespace penumbra::state
