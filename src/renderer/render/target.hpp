// A framebuffer to draw one pass into and read back.
#pragma once

#include <array>
#include <optional>
#include <vector>

#include "render/depth_buffer.hpp"
#include "render/gl.hpp"

namespace penumbra::render {

class Target {
 public:
  struct Layout {
    Resolution resolution;
    std::optional<DepthBuffer> depth;
    std::array<GLenum, 3> colors{};  // Internal formats; GL_NONE where there is no attachment.
    int samples = 0;
    bool operator==(const Layout&) const = default;
  };

  // Binds the target, with new storage if the layout has changed. Clears its depth, and sets the depth test to suit.
  void begin(const Layout& layout);

  void bind(GLenum binding) const { glBindFramebuffer(binding, framebuffer_.name()); }

  // Averages the samples of the first attachment into `other`.
  void resolve_into(Target& other) const;

  template <class T>
  [[nodiscard]] std::vector<T> read(int attachment, GLenum format, GLenum type, size_t channels) const {
    std::vector<T> values(layout_.resolution.pixels() * channels);
    read_into(values.data(), attachment, format, type);
    return values;
  }

  // The distances that the depth buffer holds. Where nothing was drawn, that is 0 if it is reversed, and else `far`.
  [[nodiscard]] std::vector<float> read_distances(const DepthRange& range) const;
  // The bits that it holds, in a form that is only good for telling values apart.
  [[nodiscard]] std::vector<uint32_t> read_depth_bits() const;

 private:
  void allocate(const Layout& layout);
  void read_into(void* values, int attachment, GLenum format, GLenum type) const;

  Layout layout_{.resolution = {0, 0}};
  gl::Framebuffer framebuffer_;
  std::vector<gl::Renderbuffer> storage_;
};

}  // namespace penumbra::render
