// Framebuffer completeness (GL 3.3, section 4.4.4), and the selection of colour buffers.
#include "state/framebuffer.hpp"

#include <algorithm>
#include <bit>
#include <optional>
#include <utility>

#include "state/texture.hpp"

namespace penumbra::state {
namespace {

bool are_faces_alike(const Texture& texture, int level) {
  for (int face = 1; face < texture.faces(); ++face) {
    if (texture.surface(level, face).image != texture.surface(level).image) return false;
  }
  return true;
}

// ES lets a texture's pixel type stand in for a sized format, but only so that it can be sampled. Half floats, and red
// and green alone, are the exception (EXT_color_buffer_half_float).
bool is_sampled_only(const Surface& surface, Api api) {
  const int red_bits = surface.format->info().bits[0];
  return api == Api::kEs && surface.format->info().bits[2] > 0 && surface.internal_format != surface.format->name &&
         red_bits > 8 && red_bits != 16;
}

// Null if the attachment is complete.
const char* attachment_fault(const Attachment& attachment, int point, Api api) {
  const Surface& surface = *attachment.surface();
  if (!surface.has_texels()) return "an attached image is undefined or empty";
  if (attachment.layer >= surface.extent.depth) return "an attached layer lies outside its texture";
  if (attachment.layered && !are_faces_alike(*attachment.texture, attachment.level)) {
    return "the faces of an attached cube map differ";
  }
  const InternalFormat& format = *surface.format;
  if (point == kDepthAttachment) return format.has_depth() ? nullptr : "the depth attachment holds no depth";
  if (point == kStencilAttachment) return format.has_stencil() ? nullptr : "the stencil attachment holds no stencil";
  return format.is_color() && format.is_renderable(api) && !is_sampled_only(surface, api)
             ? nullptr
             : "a colour attachment's format is not renderable";
}

// Why two complete attachments do not go together. `first` has the lower attachment point.
std::optional<Completeness> attachment_conflict(const Attachment& first, const Attachment& other, bool both_color) {
  const Surface& a = *first.surface();
  const Surface& b = *other.surface();
  if (a.samples != b.samples || a.fixed_sample_locations != b.fixed_sample_locations) {
    return Completeness{GL_FRAMEBUFFER_INCOMPLETE_MULTISAMPLE, "the attachments differ in their samples"};
  }
  if (first.layered != other.layered) {
    return Completeness{GL_FRAMEBUFFER_INCOMPLETE_LAYER_TARGETS, "only some attachments are layered"};
  }
  if (first.layered && both_color && first.texture->target() != other.texture->target()) {
    return Completeness{GL_FRAMEBUFFER_INCOMPLETE_LAYER_TARGETS, "layered colour attachments differ in their targets"};
  }
  return std::nullopt;
}

Attachment attach_drawable_image(const std::shared_ptr<resource::Image>& image, int samples) {
  if (!image) return {};
  auto renderbuffer = std::make_shared<Renderbuffer>();
  Surface& surface = renderbuffer->surface;
  surface = describe_surface(internal_format_of_storage(image->format()), {image->width(), image->height()}, samples);
  (surface.format->has_stencil() ? surface.stencil : surface.image) = image;
  return {std::move(renderbuffer)};
}

}  // namespace

const Surface* Attachment::surface() const {
  if (renderbuffer) return &renderbuffer->surface;
  return texture ? &texture->surface(level, face) : nullptr;
}

int Attachment::layer_count() const { return layered ? surface()->extent.depth * texture->faces() : 1; }

Framebuffer::Framebuffer(GLuint object_name) : Object(object_name) {
  if (!is_default()) draw_buffers[0] = read_buffer = GL_COLOR_ATTACHMENT0;
}

Completeness Framebuffer::completeness(Api api) const {
  if (is_default()) {
    if (!drawable_) return {GL_FRAMEBUFFER_UNDEFINED, "the context has no default framebuffer"};
    return {.width = drawable_->width, .height = drawable_->height, .samples = drawable_->samples};
  }
  Completeness result{.width = kMaxTextureSize, .height = kMaxTextureSize, .layers = kMaxArrayTextureLayers};
  const Attachment* first = nullptr;
  for (int point = 0; point < kAttachmentCount; ++point) {
    const Attachment& attachment = attachments[point];
    if (!attachment.is_attached()) continue;
    if (const char* fault = attachment_fault(attachment, point, api)) {
      return {GL_FRAMEBUFFER_INCOMPLETE_ATTACHMENT, fault};
    }
    if (!first) first = &attachment;
    if (const auto conflict = attachment_conflict(*first, attachment, point < kMaxColorAttachments)) return *conflict;
    const Surface& surface = *attachment.surface();
    result.width = std::min(result.width, surface.extent.width);
    result.height = std::min(result.height, surface.extent.height);
    result.layers = std::min(result.layers, attachment.layer_count());
    result.samples = surface.samples;
  }
  if (!first && (default_width == 0 || default_height == 0))
    return {GL_FRAMEBUFFER_INCOMPLETE_MISSING_ATTACHMENT, "the framebuffer has no attachment, and no default size"};
  if (!first) {
    return {.width = default_width,
            .height = default_height,
            .layers = std::max(default_layers, 1),
            .samples = round_up_samples(default_samples)};
  }
  const Attachment& depth = attachments[kDepthAttachment];
  const Attachment& stencil = attachments[kStencilAttachment];
  if (api == Api::kEs && depth.is_attached() && stencil.is_attached() && depth != stencil) {
    return {GL_FRAMEBUFFER_UNSUPPORTED, "OpenGL ES needs depth and stencil in one image"};
  }
  return result;
}

Plane Framebuffer::plane(int attachment) const {
  const Surface* surface = attachment == kNoAttachment ? nullptr : attachments[attachment].surface();
  if (!surface) return {};
  const std::shared_ptr<resource::Image>& image = attachment == kStencilAttachment ? surface->stencil : surface->image;
  if (!image) return {};
  return {{image, surface->first_layer + attachments[attachment].layer}, surface->format};
}

uint32_t Framebuffer::select(GLenum buffer) const {
  if (!is_default()) {
    const GLenum index = buffer - GL_COLOR_ATTACHMENT0;
    return index < kMaxColorAttachments ? 1U << index : 0;
  }
  // Programs call a pbuffer's only colour buffer by either name.
  const uint32_t front = 1U << (drawable_ && !drawable_->front ? kBackAttachment : kFrontAttachment);
  const uint32_t back = drawable_ && !drawable_->back ? front : 1U << kBackAttachment;
  switch (buffer) {
    case GL_FRONT:
    case GL_FRONT_LEFT:
      return front;
    case GL_BACK:
    case GL_BACK_LEFT:
      return back;
    case GL_LEFT:
    case GL_FRONT_AND_BACK:
      return front | back;
    default:
      return 0;
  }
}

std::array<int, kMaxDrawBuffers> Framebuffer::draw_attachments() const {
  std::array<int, kMaxDrawBuffers> points;
  std::ranges::transform(draw_buffers, points.begin(), [&](GLenum buffer) {
    const uint32_t selected = select(buffer);
    return selected == 0 ? kNoAttachment : std::countr_zero(selected);
  });
  if (std::popcount(select(draw_buffers[0])) == 2) points[1] = kBackAttachment;
  return points;
}

int Framebuffer::read_attachment() const {
  const uint32_t selected = select(read_buffer);
  return selected == 0 ? kNoAttachment : std::countr_zero(selected);
}

void Framebuffer::detach(const Object& image_owner) {
  for (Attachment& attachment : attachments) {
    if (attachment.texture.get() == &image_owner || attachment.renderbuffer.get() == &image_owner) attachment = {};
  }
}

void Framebuffer::show(std::shared_ptr<Drawable> drawable) {
  drawable_ = std::move(drawable);
  attachments = {};
  if (!drawable_) return;
  attachments[kFrontAttachment] = attach_drawable_image(drawable_->front, drawable_->samples);
  attachments[kBackAttachment] = attach_drawable_image(drawable_->back, drawable_->samples);
  attachments[kDepthAttachment] = attach_drawable_image(drawable_->depth, drawable_->samples);
  attachments[kStencilAttachment] = attach_drawable_image(drawable_->stencil, drawable_->samples);
}

}  // namespace penumbra::state
