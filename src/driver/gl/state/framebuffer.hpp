// Renderbuffers and framebuffers: what is attached where, and whether it is complete.
#pragma once

#include <array>
#include <cstdint>
#include <memory>

#include "pipeline/target.hpp"
#include "resource/image.hpp"
#include "state/context.hpp"
#include "state/drawable.hpp"
#include "state/limits.hpp"
#include "state/name_table.hpp"
#include "state/surface.hpp"

namespace penumbra::state {

class Texture;

class Renderbuffer : public Object {
 public:
  using Object::Object;

  Surface surface;
};

// Attachment points are numbered, colours first. The default framebuffer has two of those.
inline constexpr int kFrontAttachment = 0;
inline constexpr int kBackAttachment = 1;
inline constexpr int kDepthAttachment = kMaxColorAttachments;
inline constexpr int kStencilAttachment = kDepthAttachment + 1;
inline constexpr int kAttachmentCount = kStencilAttachment + 1;
inline constexpr int kNoAttachment = -1;

struct Attachment {
  std::shared_ptr<Renderbuffer> renderbuffer;
  std::shared_ptr<Texture> texture;
  int level = 0;
  int face = 0;
  int layer = 0;
  bool layered = false;

  [[nodiscard]] bool is_attached() const { return renderbuffer || texture; }
  [[nodiscard]] const Surface* surface() const;  // Null if nothing is attached.
  [[nodiscard]] int layer_count() const;
  bool operator==(const Attachment&) const = default;
};

// The image at an attachment point. Both members are null if there is none.
struct Plane {
  resource::ImageLayer texels;
  const InternalFormat* format = nullptr;

  explicit operator bool() const { return texels.image != nullptr; }
};

struct Completeness {
  GLenum status = GL_FRAMEBUFFER_COMPLETE;
  const char* cause = "";
  // Of a complete framebuffer.
  int width = 0;
  int height = 0;
  int layers = 1;
  int samples = 0;

  [[nodiscard]] bool is_complete() const { return status == GL_FRAMEBUFFER_COMPLETE; }
};

// A change to the one bound for drawing sets kDirtyFramebuffer.
class Framebuffer : public Object {
 public:
  explicit Framebuffer(GLuint object_name);

  [[nodiscard]] bool is_default() const { return name == 0; }
  [[nodiscard]] Completeness completeness(Api api) const;

  [[nodiscard]] Plane plane(int attachment) const;  // Takes kNoAttachment too.
  // The attachment points that a name for glDrawBuffer or glReadBuffer selects, a bit each.
  [[nodiscard]] uint32_t select(GLenum buffer) const;
  // By draw buffer; kNoAttachment for none. GL_FRONT_AND_BACK takes the first two.
  [[nodiscard]] std::array<int, kMaxDrawBuffers> draw_attachments() const;
  [[nodiscard]] int read_attachment() const;
  // Detaches a texture or renderbuffer from every point.
  void detach(const Object& image_owner);

  // Makes a default framebuffer show that drawable, or none.
  void show(std::shared_ptr<Drawable> drawable);
  [[nodiscard]] const std::shared_ptr<Drawable>& drawable() const { return drawable_; }

  std::array<Attachment, kAttachmentCount> attachments;
  std::array<GLenum, kMaxDrawBuffers> draw_buffers{};
  GLenum read_buffer = GL_NONE;
  // Its shape while nothing is attached.
  GLint default_width = 0;
  GLint default_height = 0;
  GLint default_layers = 0;
  GLint default_samples = 0;
  GLint default_fixed_sample_locations = GL_FALSE;

 private:
  std::shared_ptr<Drawable> drawable_;
};

}  // namespace penumbra::state
