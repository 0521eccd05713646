// glReadPixels (GL 3.3, section 4.3.1; ES 3.0, section 4.3.2).
#include <algorithm>

#include "api/common.hpp"
#include "state/enumerants.hpp"
#include "state/framebuffer_state.hpp"
#include "state/pack.hpp"

namespace penumbra::api {
namespace {

bool es_reads_as(const InternalFormat& buffer, const ClientFormat& client) {
  const ClientFormat natural = natural_client_format(Api::kEs, buffer);
  const GLenum type = client.type == GL_HALF_FLOAT_OES ? GL_HALF_FLOAT : client.type;
  if (client.format == natural.format && type == natural.type) return true;
  switch (buffer.info().kind) {
    case format::Kind::kSint:
      return client.format == GL_RGBA_INTEGER && type == GL_INT;
    case format::Kind::kUint:
      return client.format == GL_RGBA_INTEGER && type == GL_UNSIGNED_INT;
    case format::Kind::kFloat:
      return client.format == GL_RGBA && (type == GL_FLOAT || type == GL_HALF_FLOAT);
    default:
      return (client.format == GL_RGBA &&
              (type == GL_UNSIGNED_BYTE || (type == GL_UNSIGNED_SHORT && natural.type == type))) ||
             (client.format == GL_BGRA &&
              is_among(type, {GL_UNSIGNED_BYTE, GL_UNSIGNED_SHORT_4_4_4_4_REV, GL_UNSIGNED_SHORT_1_5_5_5_REV}));
  }
}

bool check_read_format(Context& ctx, const ClientFormat& client) {
  if (client.format == GL_COLOR_INDEX) return ctx.fail(GL_INVALID_OPERATION, "no framebuffer holds colour indices");
  if (!check_read_buffers(ctx, client.is_color(), client.has_depth(), client.has_stencil())) return false;
  if (!client.is_color()) return true;
  const Framebuffer& framebuffer = *ctx.framebuffers().read;
  const InternalFormat& buffer = *framebuffer.plane(framebuffer.read_attachment()).format;
  if (buffer.is_integer() != client.layout.integer) {
    return ctx.fail(GL_INVALID_OPERATION, "only one of the read buffer and format holds integers");
  }
  return !ctx.is_es() || es_reads_as(buffer, client) ||
         ctx.fail(GL_INVALID_OPERATION, "OpenGL ES does not read that buffer in that format and type");
}

void read_rectangle(Context& ctx, GLint x, GLint y, const Extent& extent, GLenum format, GLenum type, void* pixels,
                    size_t size_limit) {
  if (extent.width < 0 || extent.height < 0) return ctx.error(GL_INVALID_VALUE, "a size is negative");
  const std::optional<ClientFormat> client = parse_client_format(ctx, format, type);
  if (!client || !check_readable(ctx) || !check_read_format(ctx, *client)) return;
  const std::optional<PixelDestination> destination = open_destination(ctx, *client, extent, 2, pixels, size_limit);
  if (destination) pack_framebuffer(ctx, saturated_rect(x, y, extent.width, extent.height), *destination);
}

}  // namespace

void read_pixels(Context& ctx, GLint x, GLint y, GLsizei width, GLsizei height, GLenum format, GLenum type,
                 void* pixels) {
  read_rectangle(ctx, x, y, {width, height}, format, type, pixels, kNoSizeLimit);
}

void readn_pixels(Context& ctx, GLint x, GLint y, GLsizei width, GLsizei height, GLenum format, GLenum type,
                  GLsizei size, void* pixels) {
  read_rectangle(ctx, x, y, {width, height}, format, type, pixels, std::max(size, 0));
}

}  // namespace penumbra::api
