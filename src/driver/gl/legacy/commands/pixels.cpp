// Commands that draw the program's pixels, or take its bitmaps: GL 3.3 compatibility, sections 3.6.2, 3.7, 3.8, 4.3.3.
#include <algorithm>
#include <cmath>
#include <optional>

#include "legacy/commands/parameters.hpp"
#include "legacy/raster.hpp"
#include "state/client_pixels.hpp"
#include "state/framebuffer_state.hpp"
#include "state/pack.hpp"
#include "state/unpack.hpp"

namespace penumbra::api {
namespace {

constexpr Extent kStippleExtent{32, 32};

// A raster position that transformation has left just short of a whole pixel counts as reaching it.
constexpr double kBitmapSlackPixels = 1.0 / 256;

bool check_pixel_drawing(Context& ctx, GLsizei width, GLsizei height) {
  if (width < 0 || height < 0) return ctx.fail(GL_INVALID_VALUE, "the size is negative");
  return check_complete(ctx, ctx.framebuffers().draw->completeness(ctx.api()));
}

bool check_draw_buffers_for(Context& ctx, bool depth, bool stencil) {
  const Framebuffer& framebuffer = *ctx.framebuffers().draw;
  if (depth && !framebuffer.plane(kDepthAttachment)) return ctx.fail(GL_INVALID_OPERATION, "there is no depth buffer");
  return !stencil || framebuffer.plane(kStencilAttachment) ||
         ctx.fail(GL_INVALID_OPERATION, "there is no stencil buffer");
}

// False if the command draws nothing. In feedback mode it is reported instead.
bool draws_at_raster_position(Context& ctx, GLenum token) {
  return legacy::state_of(ctx).raster.valid && !legacy::report_pixel_command(ctx, token);
}

// Cuts the pixels into parts that a surface can hold.
template <typename Visit>
void for_each_part(const PixelSource& source, Visit visit) {
  constexpr int kPartSize = 2048;
  const auto [width, height, depth] = source.extent;
  for (int y = 0, rows = 0; source.data && y < height; y += rows) {
    rows = std::min(kPartSize, height - y);
    for (int x = 0, columns = 0; x < width; x += columns) {
      columns = std::min(kPartSize, width - x);
      visit(Offset{x, y}, source.part({x, y}, {columns, rows}));
    }
  }
}

Surface bitmap_surface(const PixelSource& source) {
  Surface surface = make_surface(*find_internal_format(Api::kCompat, GL_R8), source.extent);
  for (int y = 0; y < source.extent.height; ++y) {
    std::byte* row = surface.image->texel(0, y);
    for (int x = 0; x < source.extent.width; ++x) row[x] = read_bit(source, x, y) ? ~std::byte{} : std::byte{};
  }
  return surface;
}

// Records `command(ctx, pixels)`, with a copy of the pixels as they are unpacked now.
template <typename Command>
void record_with_pixels(Context& ctx, GLenum format, GLenum type, const Extent& extent, const void* pixels,
                        Command command) {
  record_action(ctx, Gating::kOutsidePrimitives,
                [command, kept = KeptPixels(ctx, format, type, extent, 2, pixels)](Context& later) {
                  const TightUnpacking unpacking(later);
                  command(later, kept.data());
                });
}

void store_stipple(Context& ctx, size_t size_limit, GLubyte* pattern) {
  const std::optional<PixelDestination> destination =
      open_destination(ctx, kBitmapFormat, kStippleExtent, 2, pattern, size_limit);
  if (!destination || !destination->data) return;
  for (int y = 0; y < kStippleExtent.height; ++y) {
    const uint32_t row = legacy::state_of(ctx).polygon_stipple_pattern[y];
    for (int x = 0; x < kStippleExtent.width; ++x) write_bit(*destination, x, y, (row >> x & 1) != 0);
  }
}

}  // namespace

void raster_pos(Context& ctx, Float4 position) { legacy::set_raster_position(ctx, position); }
void window_pos(Context& ctx, Float4 position) { legacy::set_window_position(ctx, position); }
void pixel_zoom(Context& ctx, GLfloat xfactor, GLfloat yfactor) {
  legacy::state_of(ctx).pixel_zoom = {xfactor, yfactor};
}

void draw_pixels(Context& ctx, GLsizei width, GLsizei height, GLenum format, GLenum type, const void* pixels) {
  if (!check_pixel_drawing(ctx, width, height)) return;
  if (format == GL_RG_INTEGER || (format >= GL_RED_INTEGER && format <= GL_LUMINANCE_ALPHA_INTEGER_EXT)) {
    return ctx.error(GL_INVALID_OPERATION, "integer colours cannot be drawn");
  }
  const std::optional<ClientFormat> client = parse_client_format(ctx, format, type);
  if (!client || !check_draw_buffers_for(ctx, client->has_depth(), client->has_stencil())) return;
  const std::optional<PixelSource> source = open_source(ctx, *client, {width, height}, 2, pixels);
  if (!source || !draws_at_raster_position(ctx, GL_DRAW_PIXEL_TOKEN)) return;
  for_each_part(*source, [&](const Offset& start, const PixelSource& part) {
    legacy::draw_surface(ctx, unpack_to_new_surface(ctx, part), legacy::zoomed_placement(ctx, start));
  });
}

void copy_pixels(Context& ctx, GLint x, GLint y, GLsizei width, GLsizei height, GLenum type) {
  if (!is_among(type, {GL_COLOR, GL_DEPTH, GL_STENCIL, GL_DEPTH_STENCIL})) {
    return ctx.error(GL_INVALID_ENUM, "type is not a kind of buffer");
  }
  const bool color = type == GL_COLOR;
  const bool depth = !color && type != GL_STENCIL;
  const bool stencil = !color && type != GL_DEPTH;
  if (!check_pixel_drawing(ctx, width, height) || !check_readable(ctx) ||
      !check_read_buffers(ctx, color, depth, stencil) || !check_draw_buffers_for(ctx, depth, stencil)) {
    return;
  }
  const Framebuffer& read = *ctx.framebuffers().read;
  if (color && read.plane(read.read_attachment()).format->is_integer()) {
    return ctx.error(GL_INVALID_OPERATION, "integer colours cannot be copied");
  }
  if (!draws_at_raster_position(ctx, GL_COPY_PIXEL_TOKEN)) return;
  const Completeness shape = read.completeness(ctx.api());
  const Rect rect = saturated_rect(x, y, width, height).intersection({0, 0, shape.width, shape.height});
  if (rect.empty()) return;
  const GLenum format = color ? GL_RGBA : !stencil ? GL_DEPTH_COMPONENT : depth ? GL_DEPTH_STENCIL : GL_STENCIL_INDEX;
  legacy::draw_surface(ctx, copy_to_new_surface(ctx, rect, format),
                       legacy::zoomed_placement(ctx, {rect.x0 - x, rect.y0 - y}));
}

void bitmap(Context& ctx, GLsizei width, GLsizei height, GLfloat xorig, GLfloat yorig, GLfloat xmove, GLfloat ymove,
            const GLubyte* bits) {
  if (!check_pixel_drawing(ctx, width, height)) return;
  const std::optional<PixelSource> source = open_source(ctx, kBitmapFormat, {width, height}, 2, bits);
  legacy::RasterPosition& raster = legacy::state_of(ctx).raster;
  if (!source || !raster.valid) return;
  if (draws_at_raster_position(ctx, GL_BITMAP_TOKEN)) {
    const double x = std::floor(raster.window[0] + kBitmapSlackPixels - xorig);
    const double y = std::floor(raster.window[1] + kBitmapSlackPixels - yorig);
    for_each_part(*source, [&](const Offset& start, const PixelSource& part) {
      legacy::draw_bitmap(ctx, bitmap_surface(part), {{x + start.x, y + start.y}});
    });
  }
  raster.window[0] += xmove;
  raster.window[1] += ymove;
}

void polygon_stipple(Context& ctx, const GLubyte* mask) {
  const std::optional<PixelSource> source = open_source(ctx, kBitmapFormat, kStippleExtent, 2, mask);
  if (!source || !source->data) return;
  for (int y = 0; y < kStippleExtent.height; ++y) {
    uint32_t& row = legacy::state_of(ctx).polygon_stipple_pattern[y] = 0;
    for (int x = 0; x < kStippleExtent.width; ++x) row |= uint32_t{read_bit(*source, x, y)} << x;
  }
  ctx.touch(kDirtyRaster);
}

void get_polygon_stipple(Context& ctx, GLubyte* mask) { store_stipple(ctx, kNoSizeLimit, mask); }
void getn_polygon_stipple(Context& ctx, GLsizei size, GLubyte* pattern) {
  store_stipple(ctx, std::max(size, 0), pattern);
}

void record_draw_pixels(Context& ctx, GLsizei width, GLsizei height, GLenum format, GLenum type, const void* pixels) {
  record_with_pixels(ctx, format, type, {width, height}, pixels,
                     [=](Context& later, const void* kept) { draw_pixels(later, width, height, format, type, kept); });
}

void record_bitmap(Context& ctx, GLsizei width, GLsizei height, GLfloat xorig, GLfloat yorig, GLfloat xmove,
                   GLfloat ymove, const GLubyte* bits) {
  record_with_pixels(ctx, GL_COLOR_INDEX, GL_BITMAP, {width, height}, bits, [=](Context& later, const void* kept) {
    bitmap(later, width, height, xorig, yorig, xmove, ymove, static_cast<const GLubyte*>(kept));
  });
}

void record_polygon_stipple(Context& ctx, const GLubyte* mask) {
  record_with_pixels(ctx, GL_COLOR_INDEX, GL_BITMAP, kStippleExtent, mask, [](Context& later, const void* kept) {
    polygon_stipple(later, static_cast<const GLubyte*>(kept));
  });
}

}  // namespace penumbra::api
