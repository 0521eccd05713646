// glGet's names for textures, framebuffers and pixel transfers.
#include <algorithm>
#include <array>
#include <bit>
#include <vector>

#include "format/channel.hpp"
#include "state/buffer.hpp"
#include "state/client_format.hpp"
#include "state/framebuffer_state.hpp"
#include "state/image_hooks.hpp"
#include "state/pixel_parameters.hpp"
#include "state/pixel_store.hpp"
#include "state/state_value.hpp"
#include "state/texture_state.hpp"

namespace penumbra::state {
namespace {

std::vector<GLenum> listed_compressed_formats(Api api) {
  std::vector<GLenum> names;
  for (const InternalFormat& format : internal_formats()) {
    // Desktop GL lists only formats for general use, which DXT1 with its one bit of alpha is not; ES lists all.
    const bool is_listed = format.has(InternalFormat::kListed) && format.name != GL_COMPRESSED_RGBA_S3TC_DXT1_EXT;
    if (is_in_api(format, api) && (api == Api::kEs ? format.is_compressed() : is_listed)) names.push_back(format.name);
  }
  return names;
}

bool get_texture_state(Context& ctx, GLenum pname, StateValue& value) {
  const TextureState& state = ctx.textures();
  for (const std::shared_ptr<Texture>& texture : state.units[state.active_unit].textures) {
    const TextureTargetInfo& info = target_info(texture->target());
    if (info.binding == pname && ctx.has(info.feature)) return value.set(texture->name);
  }
  const Texture& buffer_texture = state.bound(TextureTarget::kBuffer);
  switch (pname) {
    case GL_ACTIVE_TEXTURE:
      return value.set(GL_TEXTURE0 + state.active_unit);
    case GL_SAMPLER_BINDING:
      return value.set(name_of(state.units[state.active_unit].sampler));
    case GL_TEXTURE_BUFFER_DATA_STORE_BINDING:
      return !ctx.is_es() && value.set(name_of(buffer_texture.buffer_range().buffer));
    case GL_TEXTURE_BUFFER_FORMAT_ARB:
      return !ctx.is_es() && value.set(buffer_texture.buffer_format().name);
    case GL_NUM_COMPRESSED_TEXTURE_FORMATS:
      return value.set(listed_compressed_formats(ctx.api()).size());
    case GL_COMPRESSED_TEXTURE_FORMATS:
      return value.set_all(listed_compressed_formats(ctx.api()));
    default:
      return false;
  }
}

// That of the first draw buffer that has an image, or else of the first colour attachment.
const InternalFormat* draw_color_format(const Framebuffer& framebuffer) {
  for (const int point : framebuffer.draw_attachments()) {
    if (const Plane plane = framebuffer.plane(point)) return plane.format;
  }
  for (int point = 0; point < kMaxColorAttachments; ++point) {
    if (const Plane plane = framebuffer.plane(point)) return plane.format;
  }
  return nullptr;
}

std::array<bool, 4> signed_components(const InternalFormat* format) {
  std::array<bool, 4> result{};
  if (!format || format->storage == format::Format::kR11G11B10F) return result;
  const format::Kind kind = format->info().kind;
  for (int channel = 0; channel < 4; ++channel) {
    result[channel] = kind != format::Kind::kUnorm && kind != format::Kind::kUint &&
                      framebuffer_bits(format, static_cast<Component>(channel)) > 0;
  }
  return result;
}

bool get_draw_format_state(Context& ctx, GLenum pname, StateValue& value) {
  const Framebuffer& draw = *ctx.framebuffers().draw;
  switch (pname) {
    case GL_RED_BITS:
    case GL_GREEN_BITS:
    case GL_BLUE_BITS:
    case GL_ALPHA_BITS:
      return !ctx.is_core() &&
             value.set(framebuffer_bits(draw_color_format(draw), static_cast<Component>(pname - GL_RED_BITS)));
    case GL_DEPTH_BITS:
      return !ctx.is_core() && value.set(framebuffer_bits(draw.plane(kDepthAttachment).format, Component::kDepth));
    case GL_STENCIL_BITS:
      return !ctx.is_core() && value.set(framebuffer_bits(draw.plane(kStencilAttachment).format, Component::kStencil));
    default:
      if (get_framebuffer_shape(ctx, draw, pname, value)) return true;
  }
  if (ctx.is_es()) return false;
  switch (pname) {
    case GL_FRAMEBUFFER_SRGB_CAPABLE_EXT: {
      const InternalFormat* format = draw_color_format(draw);
      return value.set(format && format->info().srgb);
    }
    case GL_RGBA_FLOAT_MODE_ARB:
    case GL_RGBA_INTEGER_MODE_EXT:
      return value.set(std::ranges::any_of(draw.draw_attachments(), [&](int point) {
        const InternalFormat* format = draw.plane(point).format;
        return format && !format->is_normalized() && format->is_integer() == (pname == GL_RGBA_INTEGER_MODE_EXT);
      }));
    case GL_RGBA_SIGNED_COMPONENTS_EXT:
      return value.set_all(signed_components(draw.plane(draw.draw_attachments()[0]).format));
    default:
      return false;
  }
}

bool get_read_format(Context& ctx, const Framebuffer& read, GLenum pname, StateValue& value) {
  const Plane plane = read.plane(read.read_attachment());
  if (!plane || !read.completeness(ctx.api()).is_complete()) {
    ctx.error(GL_INVALID_OPERATION, "the read framebuffer is incomplete or has no read buffer");
    return value.set(GL_NONE);
  }
  const ClientFormat natural = natural_client_format(ctx.api(), *plane.format);
  return value.set(pname == GL_IMPLEMENTATION_COLOR_READ_FORMAT ? natural.format : natural.type);
}

bool get_framebuffer_state(Context& ctx, GLenum pname, StateValue& value) {
  const FramebufferState& state = ctx.framebuffers();
  if (pname - GL_DRAW_BUFFER0 < kMaxDrawBuffers) return value.set(state.draw->draw_buffers[pname - GL_DRAW_BUFFER0]);
  switch (pname) {
    case GL_DRAW_FRAMEBUFFER_BINDING:
      return value.set(state.draw->name);
    case GL_READ_FRAMEBUFFER_BINDING:
      return value.set(state.read->name);
    case GL_RENDERBUFFER_BINDING:
      return value.set(name_of(state.renderbuffer));
    case GL_DRAW_BUFFER:
      return !ctx.is_es() && value.set(state.draw->draw_buffers[0]);
    case GL_READ_BUFFER:
      return value.set(state.read->read_buffer);
    case GL_IMPLEMENTATION_COLOR_READ_FORMAT:
    case GL_IMPLEMENTATION_COLOR_READ_TYPE:
      return get_read_format(ctx, *state.read, pname, value);
    case GL_COLOR_CLEAR_VALUE: {
      auto color = std::bit_cast<std::array<float, 4>>(state.clear.color);
      if (ctx.is_compat() && clamps_color(ctx, state.clamping.fragment)) {
        std::ranges::transform(color, color.begin(), format::saturate);
      }
      return value.set_normalized(color);
    }
    case GL_DEPTH_CLEAR_VALUE:
      return value.set_normalized({state.clear.depth});
    case GL_STENCIL_CLEAR_VALUE:
      return value.set(state.clear.stencil);
    case GL_CLAMP_VERTEX_COLOR:
      return ctx.is_compat() && value.set(state.clamping.vertex);
    case GL_CLAMP_FRAGMENT_COLOR:
      return ctx.is_compat() && value.set(state.clamping.fragment);
    case GL_CLAMP_READ_COLOR:
      return !ctx.is_es() && value.set(state.clamping.read);
    default:
      return get_draw_format_state(ctx, pname, value);
  }
}

bool get_pixel_state(Context& ctx, GLenum pname, StateValue& value) {
  if (const PixelParameter parameter = find_store_parameter(ctx, pname)) return parameter.get(value);
  if (!ctx.is_compat()) return false;
  if (const PixelParameter parameter = find_transfer_parameter(ctx, pname)) return parameter.get(value);
  const GLenum map = pname - GL_PIXEL_MAP_I_TO_I_SIZE;
  return map < kPixelMapCount && value.set(ctx.pixel_store().maps[map].values.size());
}

}  // namespace

bool get_framebuffer_shape(Context& ctx, const Framebuffer& framebuffer, GLenum pname, StateValue& value) {
  switch (pname) {
    case GL_SAMPLES:
      return value.set(framebuffer.completeness(ctx.api()).samples);
    case GL_SAMPLE_BUFFERS:
      return value.set(framebuffer.completeness(ctx.api()).samples > 0);
    case GL_DOUBLEBUFFER:
      return !ctx.is_es() && value.set(framebuffer.drawable() && framebuffer.drawable()->back);
    case GL_STEREO:
      return !ctx.is_es() && value.set(false);
    case GL_IMPLEMENTATION_COLOR_READ_FORMAT:
    case GL_IMPLEMENTATION_COLOR_READ_TYPE:
      return get_read_format(ctx, framebuffer, pname, value);
    default:
      return false;
  }
}

bool get_image_state(Context& ctx, GLenum pname, StateValue& value) {
  return get_texture_state(ctx, pname, value) || get_framebuffer_state(ctx, pname, value) ||
         get_pixel_state(ctx, pname, value);
}

}  // namespace penumbra::state
