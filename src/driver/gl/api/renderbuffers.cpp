// Renderbuffer objects (GL 3.3, section 4.4.2).
#include <algorithm>
#include <optional>
#include <span>

#include "api/common.hpp"
#include "api/variants.hpp"
#include "state/framebuffer_state.hpp"
#include "state/share_group.hpp"

namespace penumbra::api {
namespace {

// Null after an error.
Renderbuffer* find_renderbuffer(Context& ctx, Selector which) {
  if (which.is_name)
    return find_named(ctx, ctx.shared().renderbuffers, which.value, "no renderbuffer has that name").get();
  Renderbuffer* renderbuffer = ctx.framebuffers().renderbuffer.get();
  if (which.value != GL_RENDERBUFFER) {
    ctx.error(GL_INVALID_ENUM, "target is not GL_RENDERBUFFER");
    return nullptr;
  }
  if (!renderbuffer) ctx.error(GL_INVALID_OPERATION, "no renderbuffer is bound");
  return renderbuffer;
}

// Null after an error.
const InternalFormat* parse_renderable_format(Context& ctx, GLenum name) {
  const InternalFormat* format = find_internal_format(ctx.api(), name);
  // EXT_texture_shared_exponent allows the storage, though no framebuffer is complete with it.
  if (format && (format->is_renderable(ctx.api()) || (name == GL_RGB9_E5 && !ctx.is_es())) && name > 4) return format;
  ctx.error(GL_INVALID_ENUM, "internalformat is not renderable");
  return nullptr;
}

std::optional<Component> renderbuffer_component(GLenum pname) {
  if (pname - GL_RENDERBUFFER_RED_SIZE < 4) return static_cast<Component>(pname - GL_RENDERBUFFER_RED_SIZE);
  if (pname == GL_RENDERBUFFER_DEPTH_SIZE) return Component::kDepth;
  return pname == GL_RENDERBUFFER_STENCIL_SIZE ? std::optional(Component::kStencil) : std::nullopt;
}

}  // namespace

void gen_renderbuffers(Context& ctx, GLsizei count, GLuint* names) {
  generate_names(ctx, ctx.shared().renderbuffers, count, names);
}

void create_renderbuffers(Context& ctx, GLsizei count, GLuint* names) {
  create_objects(ctx, ctx.shared().renderbuffers, count, names);
}

void delete_renderbuffers(Context& ctx, GLsizei count, const GLuint* names) {
  delete_names(ctx, ctx.shared().renderbuffers, count, names, [&](const std::shared_ptr<Renderbuffer>& renderbuffer) {
    if (ctx.framebuffers().renderbuffer == renderbuffer) ctx.framebuffers().renderbuffer = nullptr;
    detach_from_bound_framebuffers(ctx, *renderbuffer);
  });
}

GLboolean is_renderbuffer(Context& ctx, GLuint name) {
  return to_boolean(ctx.shared().renderbuffers.find(name) != nullptr);
}

void bind_renderbuffer(Context& ctx, GLenum target, GLuint name) {
  if (target != GL_RENDERBUFFER) return ctx.error(GL_INVALID_ENUM, "target is not GL_RENDERBUFFER");
  NameTable<Renderbuffer>& names = ctx.shared().renderbuffers;
  if (ctx.is_core() && name != 0 && !names.is_reserved(name)) {
    return ctx.error(GL_INVALID_OPERATION, "the name does not come from glGenRenderbuffers");
  }
  ctx.framebuffers().renderbuffer = name == 0 ? nullptr : names.find_or_create(name);
}

void renderbuffer_storage_multisample(Context& ctx, Selector target, GLsizei samples, GLenum internal_format,
                                      GLsizei width, GLsizei height) {
  Renderbuffer* renderbuffer = find_renderbuffer(ctx, target);
  const InternalFormat* format = renderbuffer ? parse_renderable_format(ctx, internal_format) : nullptr;
  if (!format) return;
  if (std::min({width, height, samples}) < 0) return ctx.error(GL_INVALID_VALUE, "a size or samples is negative");
  if (std::max(width, height) > kMaxTextureSize) {
    return ctx.error(GL_INVALID_VALUE, "a size exceeds GL_MAX_RENDERBUFFER_SIZE");
  }
  if (samples > (format->is_renderable(ctx.api()) ? kMaxSamples : 0)) {
    return ctx.error(
        ctx.is_es() || format->is_integer() || ctx.config().version >= 42 ? GL_INVALID_OPERATION : GL_INVALID_VALUE,
        "that format cannot have so many samples");
  }
  if (!fits_in_memory(*format, {width, height}, round_up_samples(samples))) {
    return ctx.error(GL_OUT_OF_MEMORY, "the renderbuffer would take more than 8 GiB, or 2 GiB for each sample");
  }
  renderbuffer->surface = make_surface(*format, {width, height}, round_up_samples(samples));
  ctx.touch(kDirtyFramebuffer);
}

void renderbuffer_storage(Context& ctx, Selector target, GLenum internal_format, GLsizei width, GLsizei height) {
  renderbuffer_storage_multisample(ctx, target, 0, internal_format, width, height);
}

void get_renderbuffer_parameteriv(Context& ctx, Selector target, GLenum pname, GLint* value) {
  const Renderbuffer* renderbuffer = find_renderbuffer(ctx, target);
  if (!renderbuffer) return;
  const Surface& surface = renderbuffer->surface;
  if (const std::optional<Component> component = renderbuffer_component(pname)) {
    *value = framebuffer_bits(surface.format, *component);
  } else if (pname == GL_RENDERBUFFER_WIDTH) {
    *value = surface.extent.width;
  } else if (pname == GL_RENDERBUFFER_HEIGHT) {
    *value = surface.extent.height;
  } else if (pname == GL_RENDERBUFFER_SAMPLES) {
    *value = surface.samples;
  } else if (pname == GL_RENDERBUFFER_INTERNAL_FORMAT) {
    *value = static_cast<GLint>(ctx.is_es() && !surface.format ? GL_RGBA4 : surface.internal_format);
  } else {
    ctx.error(GL_INVALID_ENUM, "pname is not a parameter of renderbuffers");
  }
}

}  // namespace penumbra::api
