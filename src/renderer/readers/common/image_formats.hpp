// The formats of textures. Each is known by its first bytes, whatever the file is called.
#pragma once

#include <glm/ext/vector_int2_sized.hpp>
#include <string_view>

#include "scene/model.hpp"

namespace penumbra::scene {

// Both functions throw Error with the reason alone. Colour profiles and EXIF's orientation are ignored, as glTF asks.
struct ImageFormat {
  std::string_view signature;
  glm::i64vec2 (*measure)(std::string_view bytes);
  void (*decode)(std::string_view bytes, Image& image);  // The image has its size and its storage.
};

const ImageFormat& image_format_of(std::string_view bytes);

}  // namespace penumbra::scene
