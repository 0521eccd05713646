// Sampler objects, and the sampling parameters that they and textures hold.
#pragma once

#include <array>
#include <cstdint>

#include "state/gl.hpp"
#include "state/name_table.hpp"

namespace penumbra::state {

struct SamplerParameters {
  GLenum min_filter = GL_NEAREST_MIPMAP_LINEAR;
  GLenum mag_filter = GL_LINEAR;
  std::array<GLenum, 3> wrap{GL_REPEAT, GL_REPEAT, GL_REPEAT};
  float min_lod = -1000;
  float max_lod = 1000;
  float lod_bias = 0;
  float max_anisotropy = 1;
  std::array<uint32_t, 4> border{};  // Float or integer bits, whichever the program last gave.
  GLenum compare_mode = GL_NONE;
  GLenum compare_function = GL_LEQUAL;
  GLenum srgb_decode = GL_DECODE_EXT;
  bool seamless_cube = false;  // Even if RenderState::seamless_cube_maps is not set.

  [[nodiscard]] bool uses_mipmaps() const { return min_filter != GL_NEAREST && min_filter != GL_LINEAR; }
  bool operator==(const SamplerParameters&) const = default;
};

class Sampler : public Object {
 public:
  using Object::Object;

  SamplerParameters parameters;  // A change sets kDirtyTextures.
};

}  // namespace penumbra::state
