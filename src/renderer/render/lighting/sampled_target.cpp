// Textures as attachments.
#include "render/lighting/sampled_target.hpp"

namespace penumbra::render {

void bind_texture(Unit unit, GLenum target, const gl::Texture& texture, GLint filter) {
  glActiveTexture(GL_TEXTURE0 + number_of(unit));
  glBindTexture(target, texture.name());
  glTexParameteri(target, GL_TEXTURE_MIN_FILTER, filter);
  glTexParameteri(target, GL_TEXTURE_MAG_FILTER, filter == GL_NEAREST ? GL_NEAREST : GL_LINEAR);
  glTexParameteri(target, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
  glTexParameteri(target, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
}

void SampledTarget::begin(const Layout& layout) {
  const auto [width, height] = layout.resolution;
  const auto attach = [&](const gl::Texture& texture, GLenum attachment, GLenum storage, GLenum format) {
    bind_texture(Unit::kSpare, GL_TEXTURE_2D, texture, GL_NEAREST);
    glTexImage2D(GL_TEXTURE_2D, 0, static_cast<GLint>(storage), layout.resolution.width, layout.resolution.height, 0,
                 format, GL_FLOAT, nullptr);
    glFramebufferTexture2D(GL_FRAMEBUFFER, attachment, GL_TEXTURE_2D, texture.name(), 0);
  };
  if (layout != layout_) *this = {};
  glBindFramebuffer(GL_FRAMEBUFFER, framebuffer_.name());
  if (layout != layout_) {
    if (layout.has_depth) attach(depth_, GL_DEPTH_ATTACHMENT, GL_DEPTH_COMPONENT32F, GL_DEPTH_COMPONENT);
    std::array<GLenum, 2> drawn{};
    for (GLenum i = 0; i < drawn.size() && layout.colors[i] != GL_NONE; ++i) {
      drawn[i] = GL_COLOR_ATTACHMENT0 + i;
      attach(colors_[i], drawn[i], layout.colors[i], GL_RGBA);
    }
    glDrawBuffers(drawn.size(), drawn.data());
    gl::check_framebuffer("making room for the picture");
    layout_ = layout;
  }
  glViewport(0, 0, width, height);
  if (!layout.has_depth) return;
  const float farthest = 0;
  glDepthMask(GL_TRUE);
  glClearBufferfv(GL_DEPTH, 0, &farthest);
  glDepthFunc(GL_GEQUAL);
}

void SampledTarget::bind_color(size_t attachment, Unit unit, GLint filter) const {
  bind_texture(unit, GL_TEXTURE_2D, colors_[attachment], filter);
}

void SampledTarget::bind_depth(Unit unit) const { bind_texture(unit, GL_TEXTURE_2D, depth_, GL_LINEAR); }

}  // namespace penumbra::render
