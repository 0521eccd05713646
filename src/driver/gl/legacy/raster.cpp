// Both the raster position and rectangles of pixels are ordinary draws, with programs made for the purpose.
#include "legacy/raster.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "exec/queue.hpp"
#include "legacy/legacy_state.hpp"
#include "legacy/plane_copy.hpp"
#include "state/at_exit.hpp"
#include "state/draw.hpp"
#include "state/framebuffer_state.hpp"
#include "state/render_state.hpp"
#include "state/texture_state.hpp"

namespace penumbra::legacy {
namespace {

using fixedfn::Purpose;

// A pixel's centre that lies on the edge between two of the surface's pixels belongs to the one after it.
constexpr double kTieBreakPixels = 1.0 / 256;

void draw_for(Context& ctx, Purpose purpose, const DrawCall& call, const VertexArray& arrays) {
  const auto set_purpose = [&ctx](Purpose next) {
    state_of(ctx).purpose = next;
    ctx.touch(kDirtyFixedFunction | kDirtyRaster | kDirtyTextures | kDirtyCurrentAttributes);
  };
  set_purpose(purpose);
  const AtExit restore([&] { set_purpose(Purpose::kDraw); });
  draw(ctx, call, arrays);
}

void feed_array(VertexArray& arrays, int attribute, const Float4* values) {
  arrays.arrays[attribute] = {.pointer = values};
  arrays.set_enabled(attribute, true);
}

// The pixels whose centres lie under the surface.
Rect covered_pixels(const Extent& extent, const Placement& placement) {
  const auto span = [&](size_t axis, int size) {
    const auto pixel = [](double edge) {
      return static_cast<int>(std::fmin(std::fmax(std::ceil(edge - 0.5 - kTieBreakPixels), 0), kMaxViewportSize));
    };
    const int from = pixel(placement.origin[axis]);
    const int to = pixel(placement.origin[axis] + placement.zoom[axis] * size);
    return std::pair{std::min(from, to), std::max(from, to)};
  };
  const auto [x0, x1] = span(0, extent.width);
  const auto [y0, y1] = span(1, extent.height);
  return {x0, y0, x1, y1};
}

double surface_coordinate(const Placement& placement, size_t axis, double window) {
  return (window + kTieBreakPixels - placement.origin[axis]) / placement.zoom[axis];
}

std::shared_ptr<Texture> pixel_texture(const Surface& surface) {
  auto texture = std::make_shared<Texture>(0, TextureTarget::kRectangle, Api::kCompat);
  texture->parameters.sampler.min_filter = texture->parameters.sampler.mag_filter = GL_NEAREST;
  texture->describe(0, 0, surface);
  return texture;
}

void draw_fragments(Context& ctx, Purpose purpose, const Surface& surface, const Placement& placement) {
  const Rect rect = covered_pixels(surface.extent, placement);
  if (rect.empty()) return;
  const RasterPosition& raster = state_of(ctx).raster;
  std::array<Float4, 4> positions;
  std::array<Float4, 4> coords;
  for (size_t corner = 0; corner < 4; ++corner) {
    const int x = corner % 2 == 0 ? rect.x0 : rect.x1;
    const int y = corner < 2 ? rect.y0 : rect.y1;
    constexpr float kToClipSpace = 2.0F / kMaxViewportSize;
    positions[corner] = {static_cast<float>(x) * kToClipSpace - 1, static_cast<float>(y) * kToClipSpace - 1,
                         raster.window[2], 1};
    coords[corner] = {static_cast<float>(surface_coordinate(placement, 0, x)),
                      static_cast<float>(surface_coordinate(placement, 1, y)), 0, 1};
  }
  VertexArray arrays;
  feed_array(arrays, 0, positions.data());
  feed_array(arrays, fixedfn::kPixelCoordAttribute, coords.data());

  std::array<Float4, ir::kAttributes> values = ctx.vertices().current;
  values[ir::kColorAttribute] = raster.color;
  values[ir::kSecondaryColorAttribute] = raster.secondary_color;
  values[ir::kFogCoordAttribute][0] = raster.distance;
  std::ranges::copy(raster.tex_coords, values.begin() + ir::kTexCoordAttribute);
  TextureUnit& bound = ctx.textures().units[fixedfn::kPixelTextureUnit];
  TextureUnit unit{.textures = bound.textures};
  unit.textures[static_cast<size_t>(TextureTarget::kRectangle)] = pixel_texture(surface);
  const auto exchange = [&] {
    std::swap(ctx.vertices().current, values);
    std::swap(bound, unit);
  };
  exchange();
  const AtExit restore(exchange);
  draw_for(ctx, purpose, {GL_TRIANGLE_STRIP, 4}, arrays);
}

// Stencil indices, and depths that come with them, meet no test. `write_mask` applies to each of their bytes.
void write_directly(Context& ctx, resource::Image& source, const Placement& placement, int attachment,
                    std::byte write_mask) {
  const Plane plane = ctx.framebuffers().draw->plane(attachment);
  if (!plane || write_mask == std::byte{}) return;
  const Rect rect = covered_pixels({source.width(), source.height()}, placement)
                        .intersection(scissor_rect(ctx))
                        .intersection(plane.texels.image->bounds());
  if (rect.empty()) return;
  const auto nearest = [&](size_t axis, int pixel, int size) {
    return static_cast<int>(std::clamp<double>(surface_coordinate(placement, axis, pixel + 0.5), 0, size - 1));
  };
  ctx.queue().access(source, exec::ImageAccess::kRead);
  const std::shared_ptr<resource::Image> copy = copy_from_plane(ctx, plane, rect, source.format());
  for (int y = rect.y0; y < rect.y1; ++y) {
    const int row = nearest(1, y, source.height());
    for (int x = rect.x0; x < rect.x1; ++x) {
      const std::byte* from = source.texel(nearest(0, x, source.width()), row);
      std::byte* to = copy->texel(x - rect.x0, y - rect.y0);
      for (size_t i = 0; i < source.texel_size(); ++i) to[i] = (from[i] & write_mask) | (to[i] & ~write_mask);
    }
  }
  copy_to_plane(ctx, copy, plane, rect);
}

}  // namespace

void set_raster_position(Context& ctx, const Float4& position) {
  LegacyState& state = state_of(ctx);
  state.raster.valid = false;  // Unless the point survives clipping, and comes to take_primitives.
  VertexArray arrays;
  feed_array(arrays, 0, &position);
  draw_for(ctx, Purpose::kCapture, {GL_POINTS, 1}, arrays);
  if (state.raster.valid && state.render_mode.mode == GL_SELECT) note_hit(state.render_mode, state.raster.window[2]);
}

void set_window_position(Context& ctx, const Float4& position) {
  LegacyState& state = state_of(ctx);
  const auto& current = ctx.vertices().current;
  const ViewportState& viewport = ctx.render().viewports[0];
  const double depth = std::lerp(viewport.near_depth, viewport.far_depth, std::clamp<double>(position[2], 0, 1));
  RasterPosition& raster = state.raster;
  raster = {.window = {position[0], position[1], static_cast<float>(depth), 1},
            .distance = state.fog.source == GL_FOG_COORD ? current[ir::kFogCoordAttribute][0] : 0,
            .color = current[ir::kColorAttribute],
            .secondary_color = current[ir::kSecondaryColorAttribute]};
  std::copy_n(current.begin() + ir::kTexCoordAttribute, raster.tex_coords.size(), raster.tex_coords.begin());
  if (clamps_color(ctx, ctx.framebuffers().clamping.vertex)) {
    raster.color = saturate(raster.color);
    raster.secondary_color = saturate(raster.secondary_color);
  }
  if (state.render_mode.mode == GL_SELECT) note_hit(state.render_mode, raster.window[2]);
}

Placement zoomed_placement(Context& ctx, const Offset& start) {
  const LegacyState& state = state_of(ctx);
  const std::array<double, 2> zoom{state.pixel_zoom[0], state.pixel_zoom[1]};
  return {{state.raster.window[0] + zoom[0] * start.x, state.raster.window[1] + zoom[1] * start.y}, zoom};
}

void draw_surface(Context& ctx, const Surface& surface, const Placement& placement) {
  if (!surface.stencil) {
    return draw_fragments(ctx, surface.format->is_color() ? Purpose::kColorPixels : Purpose::kDepthPixels, surface,
                          placement);
  }
  const RenderState& render = ctx.render();
  if (render.rasterizer_discard || !passes_render_condition(ctx)) return;
  write_directly(ctx, *surface.stencil, placement, kStencilAttachment,
                 static_cast<std::byte>(render.stencil.faces[kFrontFace].write_mask));
  if (surface.image && render.depth.write)
    write_directly(ctx, *surface.image, placement, kDepthAttachment, ~std::byte{});
}

void draw_bitmap(Context& ctx, const Surface& surface, const Placement& placement) {
  draw_fragments(ctx, Purpose::kBitmap, surface, placement);
}

}  // namespace penumbra::legacy
