// Derives a View from a draw's state.
#include "geometry/view.hpp"

#include <algorithm>
#include <bit>

#include "base/settings.hpp"
#include "geometry/kernels.hpp"
#include "pipeline/target.hpp"

namespace penumbra::geometry {
namespace {

static_assert(pipeline::kSubpixelBits == 8);

SampleGrid grid_for(int samples) {
  if (!settings().shortcuts) return {};  // Every subpixel counts as a line.
  const int shift = pipeline::kSubpixelBits - std::countr_zero(static_cast<unsigned>(samples));
  return {.bias = (1 << (shift - 1)) - 1, .shift = shift};
}

Rect cells_in(const Rect& pixels, const SampleGrid& grid) {
  if (pixels.empty()) return {};
  const int bits = pipeline::kSubpixelBits - grid.shift;
  return {pixels.x0 << bits, pixels.y0 << bits, pixels.x1 << bits, pixels.y1 << bits};
}

void set_transform(View& view, const pipeline::Viewport& viewport) {
  constexpr float kHalfPixel = pipeline::kSubpixels * kFinePerSubpixel / 2.0F;
  const auto width = static_cast<float>(viewport.width), height = static_cast<float>(viewport.height);
  const float depth = viewport.far - viewport.near;
  view.scale = {kHalfPixel * width, kHalfPixel * (viewport.upper_left_origin ? -height : height),
                viewport.zero_to_one_depth ? depth : 0.5F * depth};
  view.offset = {kHalfPixel * (2 * static_cast<float>(viewport.x) + width),
                 kHalfPixel * (2 * static_cast<float>(viewport.y) + height),
                 viewport.zero_to_one_depth ? viewport.near : 0.5F * (viewport.near + viewport.far)};
  view.near_plane = viewport.zero_to_one_depth ? 0.0F : -1.0F;
  view.lowest_z = view.clips_depth ? std::min(viewport.near, viewport.far) : -kLargestDepth;
  view.highest_z = view.clips_depth ? std::max(viewport.near, viewport.far) : kLargestDepth;
  for (size_t axis = 0; axis < 2; ++axis) {
    const float scale = view.scale[axis] == 0 ? kHalfPixel : view.scale[axis];
    const float from = (static_cast<float>(kLowestFine) - view.offset[axis]) / scale;
    const float to = (static_cast<float>(kHighestFine) - view.offset[axis]) / scale;
    view.guard[2 * axis] = std::min(from, to);
    view.guard[2 * axis + 1] = std::max(from, to);
  }
  view.inner_guard = std::min({-view.guard[0], view.guard[1], -view.guard[2], view.guard[3]});
}

}  // namespace

View::View(const Setup& setup) : setup(&setup) {
  const pipeline::Viewport& viewport = setup.state->viewport;
  const pipeline::PrimitiveState& state = setup.state->primitive;
  clips_depth = !state.depth_clamp;
  clip_distances = state.clip_distances & setup.program->placement_rows.written_clip_distances;
  set_transform(*this, viewport);

  counter_clockwise_is_front = state.front_is_ccw != viewport.upper_left_origin;
  keeps_counter_clockwise = !(counter_clockwise_is_front ? state.cull_front : state.cull_back);
  keeps_clockwise = !(counter_clockwise_is_front ? state.cull_back : state.cull_front);
  fills_polygons = (state.cull_front || state.front_mode == pipeline::PolygonMode::kFill) &&
                   (state.cull_back || state.back_mode == pipeline::PolygonMode::kFill) && !state.smooth_polygons;
  const PlacementRows& rows = setup.program->placement_rows;
  allows_plain_triangles = setup.program->is_split && fills_polygons && rows.layer == kAbsent &&
                           rows.cull_distances.empty() &&
                           std::count(rows.position.begin(), rows.position.end(), kAbsent) == 0 &&
                           !(setup.needs_varyings && setup.program->varyings.primitive_id != kAbsent);

  grid = grid_for(setup.samples);
  for (int sample = 0; sample < setup.samples; ++sample) {
    const pipeline::SamplePosition position = pipeline::sample_position(setup.samples, sample);
    for (int row = position.y * setup.samples / pipeline::kSubpixels; row < kLanes; row += setup.samples)
      sample_x_by_row[row] = position.x;
  }
  cells = cells_in(setup.bounds, grid);
  polygon_cells = cells_in(setup.bounds.intersection(viewport.rect()), grid);
  is_empty = state.discard || setup.bounds.intersection(viewport.rect(kWidestPointOrLine)).empty();
}

}  // namespace penumbra::geometry
