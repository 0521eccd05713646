// Renderbuffers, and reading them.
#include "render/target.hpp"

#include <algorithm>
#include <limits>

namespace penumbra::render {
namespace {

GLenum depth_format(DepthBuffer buffer) {
  switch (fixed_point_bits(buffer)) {
    case 8:  // Every 8-bit value is exact in 16 bits.
    case 16:
      return GL_DEPTH_COMPONENT16;
    case 24:
      return GL_DEPTH_COMPONENT24;
    case 32:
      return GL_DEPTH_COMPONENT32;
    default:
      return GL_DEPTH_COMPONENT32F;
  }
}

}  // namespace

void Target::allocate(const Layout& layout) {
  layout_ = {.resolution = {0, 0}};
  framebuffer_ = {};
  storage_.clear();
  glBindFramebuffer(GL_FRAMEBUFFER, framebuffer_.name());
  const auto attach = [&](GLenum attachment, GLenum format) {
    const GLuint name = storage_.emplace_back().name();
    glBindRenderbuffer(GL_RENDERBUFFER, name);
    glRenderbufferStorageMultisample(GL_RENDERBUFFER, layout.samples, format, layout.resolution.width,
                                     layout.resolution.height);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, attachment, GL_RENDERBUFFER, name);
  };
  if (layout.depth) attach(GL_DEPTH_ATTACHMENT, depth_format(*layout.depth));
  decltype(layout.colors) drawn{};
  for (GLenum i = 0; i < drawn.size(); ++i) {
    if (layout.colors[i] == GL_NONE) continue;
    drawn[i] = GL_COLOR_ATTACHMENT0 + i;
    attach(drawn[i], layout.colors[i]);
  }
  glDrawBuffers(drawn.size(), drawn.data());
  glReadBuffer(drawn[0]);
  gl::check_framebuffer("making room for the picture");
  layout_ = layout;
}

void Target::begin(const Layout& layout) {
  if (layout != layout_) allocate(layout);
  glBindFramebuffer(GL_FRAMEBUFFER, framebuffer_.name());
  glViewport(0, 0, layout.resolution.width, layout.resolution.height);
  if (!layout.depth) return;
  const bool reversed = is_reversed(*layout.depth);
  const float farthest = reversed ? 0 : 1;
  glDepthMask(GL_TRUE);
  glClearBufferfv(GL_DEPTH, 0, &farthest);
  const GLenum nearer = reversed ? GL_GEQUAL : GL_LEQUAL;
  glDepthFunc(layout.depth == DepthBuffer::kNone ? GL_ALWAYS : nearer);
}

void Target::resolve_into(Target& other) const {
  other.begin({.resolution = layout_.resolution, .colors = {layout_.colors[0]}});
  glBindFramebuffer(GL_READ_FRAMEBUFFER, framebuffer_.name());
  const auto [width, height] = layout_.resolution;
  glBlitFramebuffer(0, 0, width, height, 0, 0, width, height, GL_COLOR_BUFFER_BIT, GL_NEAREST);
}

void Target::read_into(void* values, int attachment, GLenum format, GLenum type) const {
  glBindFramebuffer(GL_READ_FRAMEBUFFER, framebuffer_.name());
  if (format != GL_DEPTH_COMPONENT) glReadBuffer(GL_COLOR_ATTACHMENT0 + attachment);
  glPixelStorei(GL_PACK_ALIGNMENT, 1);
  glReadPixels(0, 0, layout_.resolution.width, layout_.resolution.height, format, type, values);
  gl::check_errors("drawing");
}

std::vector<uint32_t> Target::read_depth_bits() const {
  const bool fixed = layout_.depth && fixed_point_bits(*layout_.depth) > 0;
  return read<uint32_t>(0, GL_DEPTH_COMPONENT, fixed ? GL_UNSIGNED_INT : GL_FLOAT, 1);
}

std::vector<float> Target::read_distances(const DepthRange& range) const {
  const DepthDecoder decode(range);
  if (fixed_point_bits(range.buffer) == 0) {
    std::vector<float> values = read<float>(0, GL_DEPTH_COMPONENT, GL_FLOAT, 1);
    const float empty = is_reversed(range.buffer) ? 0 : -1;
    for (float& value : values) value = value == empty ? 0 : static_cast<float>(decode(value));
    return values;
  }
  const std::vector<uint32_t> stored = read_depth_bits();
  std::vector<float> distances(stored.size());
  std::ranges::transform(stored, distances.begin(), [&](uint32_t value) {
    return static_cast<float>(decode(value / double{std::numeric_limits<uint32_t>::max()}));
  });
  return distances;
}

}  // namespace penumbra::render
