// A framebuffer of textures, which a later pass samples.
#pragma once

#include <array>

#include "render/shader_cache.hpp"

namespace penumbra::render {

// Leaves the unit active. The texture is clamped at its edges, and magnified linearly unless `filter` is GL_NEAREST.
void bind_texture(Unit unit, GLenum target, const gl::Texture& texture, GLint filter);

class SampledTarget {
 public:
  struct Layout {
    Resolution resolution{0, 0};
    std::array<GLenum, 2> colors{};  // Internal formats; GL_NONE where there is no attachment.
    bool has_depth = false;          // It is reversed.
    bool operator==(const Layout&) const = default;
  };

  // Binds the target, with new storage if the layout has changed. Clears its depth, and sets the depth test to suit.
  void begin(const Layout& layout);

  void bind_color(size_t attachment, Unit unit, GLint filter = GL_LINEAR) const;
  void bind_depth(Unit unit) const;

 private:
  Layout layout_;
  gl::Framebuffer framebuffer_;
  std::array<gl::Texture, 2> colors_;
  gl::Texture depth_;
};

}  // namespace penumbra::render
