// Clips primitives, decides their facing and polygon mode, and hands them on.
#include "geometry/primitive_stage.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

#include "base/stats.hpp"
#include "format/format.hpp"
#include "pipeline/polygon_offset.hpp"
#include "pipeline/target.hpp"

namespace penumbra::geometry {
namespace {

using pipeline::PolygonMode;

constinit Counter clipped_polygons{"geometry: polygons clipped"};

double outline_offset_by_units(format::Format depth_format, float largest_z, double units) {
  const double offset = pipeline::offset_by_units(depth_format, units);
  if (depth_format != format::Format::kZ32F) return offset;
  return largest_z == 0 ? 0 : std::ldexp(offset, std::ilogb(largest_z));
}

}  // namespace

void PrimitiveStage::begin_draw(const View& view, std::vector<pipeline::CapturedPrimitive>* captured) {
  view_ = &view;
  state_ = &view.setup->state->primitive;
  program_ = view.setup->program;
  writer_.begin_draw(view, captured);
}

bool PrimitiveStage::select(const VertexRows& placements, const PrimitiveList& primitives) {
  placements_ = placements;
  primitives_ = primitives;
  const size_t lanes = size_t{placements.vectors()} * kLanes;
  const ProjectedVertices projected{screen_.reserve(lanes), outcodes_.reserve(lanes)};
  PENUMBRA_FOR_ISA(project_vertices)(*view_, placements, projected);
  uint32_t* const selected = selected_.reserve(primitives.count + kLanes);
  plain_triangles_ = primitives.corner_count == 3 && view_->fills_polygons && !writer_.captures();
  if (plain_triangles_)
    selected_count_ = PENUMBRA_FOR_ISA(select_triangles)(*view_, projected, primitives, selected);
  else
    select_by_outcodes();
  if (!program_->placement_rows.cull_distances.empty()) drop_by_cull_distances();
  return selected_count_ != 0;
}

void PrimitiveStage::drop_by_cull_distances() {
  const auto is_culled = [&](uint32_t entry) {
    const Corners corners = corners_of(entry & kPrimitiveNumber);
    return std::ranges::any_of(program_->placement_rows.cull_distances, [&](RowIndex row) {
      return std::all_of(corners.begin(), corners.begin() + primitives_.corner_count,
                         [&](uint32_t vertex) { return placements_.value(vertex, row) < 0; });
    });
  };
  selected_count_ -= std::ranges::remove_if(std::span(selected_.data(), selected_count_), is_culled).size();
}

void PrimitiveStage::select_by_outcodes() {
  selected_count_ = 0;
  for (uint32_t primitive = 0; primitive < primitives_.count; ++primitive) {
    Outcode all_outside = ~0U, any_outside = 0;
    for (int k = 0; k < primitives_.corner_count; ++k) {
      all_outside &= outcode_of(primitives_.corners[k][primitive]);
      any_outside |= outcode_of(primitives_.corners[k][primitive]);
    }
    if (state_->keeps_wide_primitives_past_view) all_outside &= ~kViewPlanes;
    const bool rejected = all_outside || (any_outside & kNotFinite);
    // A strip or polygon that starts out of sight must still restart the stipple.
    const bool restarts = primitives_.corner_count > 1 && (state_->line_stipple || writer_.captures()) &&
                          (primitives_.flags[primitive] & kRestartsStipple);
    selected_.data()[selected_count_] = primitive | (rejected ? kOnlyRestartsStipple : 0);
    selected_count_ += !rejected || restarts;
  }
}

void PrimitiveStage::draw(const VertexRows& varyings) {
  if (const size_t count = writer_.varying_count()) {
    float* const records = varyings_.reserve(record_room(placements_.count, count));
    PENUMBRA_FOR_ISA(store_records)(varyings, program_->varyings.sources, records, count);
    clipped_varyings_.reserve(ClipPolygon::kMaxVertices * count);
  }
  if (plain_triangles_) std::fill_n(serials_.reserve(placements_.count), placements_.count, 0);

  for (const uint32_t entry : std::span(selected_.data(), selected_count_)) {
    const uint32_t primitive = entry & kPrimitiveNumber;
    if (plain_triangles_ && !(entry & kNeedsClipping)) {
      draw_plain_triangle(primitive, entry & kIsClockwise);
      continue;
    }
    if (primitives_.flags[primitive] & kRestartsStipple) writer_.restart_stipple();
    if (entry & kOnlyRestartsStipple) continue;
    if (primitives_.corner_count == 3) {
      draw_polygon(primitive);
    } else if (primitives_.corner_count == 2) {
      draw_line(primitive);
    } else {
      const Corners corners = corners_of(primitive);
      writer_.point(source_of(primitive, corners), corner_of(corners[0]), point_size_of(corners[0]));
    }
  }
}

PrimitiveStage::Corners PrimitiveStage::corners_of(uint32_t primitive) const {
  Corners corners{};
  for (int k = 0; k < primitives_.corner_count; ++k) corners[k] = primitives_.corners[k][primitive];
  return corners;
}

PrimitiveSource PrimitiveStage::source_of(uint32_t primitive, const Corners& corners) const {
  const uint32_t provoking = corners[state_->first_vertex_provokes ? 0 : primitives_.corner_count - 1];
  const uint32_t layer = placements_.word(provoking, program_->placement_rows.layer);
  return {.provoking_varyings = varyings_of(provoking),
          .primitive_id = primitives_.ids ? primitives_.ids[primitive] : 0,
          .layer = layer < static_cast<uint32_t>(view_->setup->layers) ? layer : 0,
          .back_facing = false};
}

const float* PrimitiveStage::varyings_of(uint32_t vertex) const {
  return varyings_.data() + size_t{vertex} * writer_.varying_count();
}

float PrimitiveStage::point_size_of(uint32_t vertex) const {
  const RowIndex row = program_->placement_rows.point_size;
  return state_->shader_point_size && row != kAbsent ? placements_.value(vertex, row) : state_->point_size;
}

ClipVertex PrimitiveStage::clip_vertex_of(uint32_t vertex, int corner) const {
  const PlacementRows& rows = program_->placement_rows;
  ClipVertex result{.values = {}, .corner = corner, .outcode = outcode_of(vertex), .starts_edge = true};
  for (int k = 0; k < 4; ++k) result.values[k] = placements_.value(vertex, rows.position[k]);
  for (uint32_t left = view_->clip_distances; left; left &= left - 1) {
    const int plane = std::countr_zero(left);
    result.values[ClipVertex::kDistances + plane] = placements_.value(vertex, rows.clip_distances[plane]);
  }
  result.values[ClipVertex::kWeights + corner] = 1;
  return result;
}

// Filled polygons may reach past the viewport, where the rasteriser cuts them.
Outcode PrimitiveStage::planes_for(bool filled) const {
  const Outcode depth = view_->clips_depth ? 1U << kNearPlane | 1U << kFarPlane : 0;
  return 1U << kEyePlane | depth | Outcode{view_->clip_distances} << kFirstUserPlane | kGuardPlanes |
         (filled || state_->keeps_wide_primitives_past_view ? 0 : kViewPlanes);
}

// A new vertex keeps its varyings in the given slot of clipped_varyings_.
Corner PrimitiveStage::corner_after_clipping(const ClipVertex& vertex, std::span<const uint32_t> corners, int slot) {
  if (vertex.corner != ClipVertex::kNew) return corner_of(corners[vertex.corner]);
  const uint32_t count = writer_.varying_count();
  float* const varyings = clipped_varyings_.data() + size_t{count} * slot;
  const Corner result{project_clipped(*view_, vertex), varyings};
  if (count == 0) return result;

  std::array<double, 3> weights{}, window_weights{};
  for (size_t k = 0; k < corners.size(); ++k) {
    weights[k] = vertex.values[ClipVertex::kWeights + k];
    window_weights[k] = weights[k] * placements_.value(corners[k], program_->placement_rows.position[3]) /
                        std::max<double>(vertex.values[ClipVertex::kW], kSmallestW);
  }
  const auto blend = [&](const std::array<double, 3>& by, uint32_t column) {
    double sum = 0;
    for (size_t k = 0; k < corners.size(); ++k) sum += by[k] * varyings_of(corners[k])[column];
    varyings[column] = static_cast<float>(sum);
  };
  for (uint32_t column = 0; column < count; ++column) blend(weights, column);
  for (const RowIndex column : program_->varyings.linear) blend(window_weights, column);
  return result;
}

void PrimitiveStage::draw_line(uint32_t primitive) {
  const Corners corners = corners_of(primitive);
  const PrimitiveSource source = source_of(primitive, corners);
  if ((outcode_of(corners[0]) | outcode_of(corners[1])) == 0)
    return writer_.line(source, corner_of(corners[0]), corner_of(corners[1]));
  ClipVertex from = clip_vertex_of(corners[0], 0), to = clip_vertex_of(corners[1], 1);
  if (!clip_line(*view_, planes_for(false), from, to)) return;
  const std::span ends(corners.data(), 2);
  writer_.line(source, corner_after_clipping(from, ends, 0), corner_after_clipping(to, ends, 1));
}

uint16_t PrimitiveStage::batch_vertex(uint32_t vertex) {
  uint32_t& serial = serials_.data()[vertex];
  if (serial <= builder_.first_serial()) {
    std::copy_n(varyings_of(vertex), writer_.varying_count(), builder_.add_vertex(screen_.data()[vertex]));
    serial = builder_.first_serial() + builder_.vertex_count();
  }
  return static_cast<uint16_t>(serial - 1 - builder_.first_serial());
}

void PrimitiveStage::draw_plain_triangle(uint32_t primitive, bool clockwise) {
  Corners corners = corners_of(primitive);
  const PrimitiveSource source = source_of(primitive, corners);
  if (!state_->first_vertex_provokes) corners = {corners[2], corners[0], corners[1]};
  if (clockwise) std::swap(corners[1], corners[2]);

  builder_.make_room();
  Triangle triangle{{0, batch_vertex(corners[1]), batch_vertex(corners[2])}, 0};
  if (const RowIndex id = program_->varyings.primitive_id; id != kAbsent && needs_varyings()) {
    triangle.vertices[0] = static_cast<uint16_t>(builder_.vertex_count());
    float* const varyings = builder_.add_vertex(screen_.data()[corners[0]]);
    std::copy_n(source.provoking_varyings, writer_.varying_count(), varyings);
    varyings[id] = std::bit_cast<float>(source.primitive_id);
  } else {
    triangle.vertices[0] = batch_vertex(corners[0]);
  }
  const bool back_facing = clockwise == view_->counter_clockwise_is_front;
  triangle.draw_and_flags = builder_.draw_index() | Triangle::kFilled | (back_facing ? Triangle::kBackFacing : 0);
  builder_.add_triangle(triangle, view_->polygon_cells, source.layer);
}

void PrimitiveStage::make_outline(uint32_t primitive, const Corners& corners, Outcode planes, Outline& outline) {
  const RowIndex edge_flag = primitives_.obeys_edge_flags ? program_->placement_rows.edge_flag : kAbsent;
  for (int k = 0; k < 3; ++k) {
    outline.corners[k] = corner_of(corners[k]);
    outline.origins[k] = k;
    outline.starts_edge[k] = (primitives_.flags[primitive] >> k & 1) &&
                             (edge_flag == kAbsent || placements_.value(corners[k], edge_flag) != 0);
  }
  outline.count = 3;
  if (((outcode_of(corners[0]) | outcode_of(corners[1]) | outcode_of(corners[2])) & planes) == 0) return;

  clipped_polygons.add();
  ClipPolygon polygon;
  for (int k = 0; k < 3; ++k) {
    polygon.vertices[k] = clip_vertex_of(corners[k], k);
    polygon.vertices[k].starts_edge = outline.starts_edge[k];
  }
  polygon.count = 3;
  clip_polygon(*view_, planes, polygon);
  outline.count = polygon.count;
  for (int i = 0; i < polygon.count; ++i) {
    outline.corners[i] = corner_after_clipping(polygon.vertices[i], corners, i);
    outline.origins[i] = polygon.vertices[i].corner;
    outline.starts_edge[i] = polygon.vertices[i].starts_edge;
  }
}

// Positive if counter-clockwise in the window. An outline that rounding has flattened goes by its clip coordinates.
double PrimitiveStage::winding_of(const Outline& outline, const Corners& corners) const {
  int64_t area = 0;
  for (int i = 1; i + 1 < outline.count; ++i)
    area += doubled_area(outline.corners[0].screen, outline.corners[i].screen, outline.corners[i + 1].screen);
  if (area != 0) return static_cast<double>(area);
  const auto at = [&](int k, int component) -> double {
    return placements_.value(corners[k % 3], program_->placement_rows.position[component]);
  };
  double determinant = 0;
  for (int k = 0; k < 3; ++k) determinant += at(k, 3) * (at(k + 1, 0) * at(k + 2, 1) - at(k + 2, 0) * at(k + 1, 1));
  return view_->scale[1] < 0 ? -determinant : determinant;
}

void PrimitiveStage::offset_outline(Outline& outline) const {
  // Newell's normal of the polygon.
  std::array<double, 3> normal{};
  float largest_z = 0;
  const ScreenVertex& origin = outline.corners[0].screen;
  for (int i = 0; i < outline.count; ++i) {
    const ScreenVertex &a = outline.corners[i].screen, &b = outline.corners[(i + 1) % outline.count].screen;
    const double a_z = double{a.z} - origin.z, b_z = double{b.z} - origin.z;
    normal[0] += (a.y_subpixel() - origin.y_subpixel()) * b_z - (b.y_subpixel() - origin.y_subpixel()) * a_z;
    normal[1] += (b.x_subpixel() - origin.x_subpixel()) * a_z - (a.x_subpixel() - origin.x_subpixel()) * b_z;
    normal[2] += static_cast<double>(doubled_area(origin, a, b));
    largest_z = std::max(largest_z, std::abs(a.z));
  }
  const double steepest = std::max(std::abs(normal[0]), std::abs(normal[1])) * pipeline::kSubpixels;
  const double slope = normal[2] == 0 ? 0 : steepest / std::abs(normal[2]);
  const pipeline::PolygonOffset& state = state_->offset;
  double offset = state.factor * slope + outline_offset_by_units(view_->setup->depth_format, largest_z, state.units);
  if (state.clamp > 0) offset = std::min<double>(offset, state.clamp);
  if (state.clamp < 0) offset = std::max<double>(offset, state.clamp);
  offset = std::isnan(offset) ? 0 : std::clamp<double>(offset, -kLargestDepth, kLargestDepth);
  for (Corner& corner : std::span(outline.corners.data(), outline.count))
    corner.screen.z = static_cast<float>(corner.screen.z + offset);
}

void PrimitiveStage::draw_polygon(uint32_t primitive) {
  const Corners corners = corners_of(primitive);
  Outline outline;
  make_outline(primitive, corners, planes_for(plain_triangles_), outline);
  if (outline.count < 3) return;

  const double winding = winding_of(outline, corners);
  const bool clockwise = winding < 0;
  PrimitiveSource source = source_of(primitive, corners);
  // Without area, a polygon is not front-facing.
  source.back_facing = winding == 0 || clockwise == view_->counter_clockwise_is_front;
  if (source.back_facing ? state_->cull_back : state_->cull_front) return;

  const PolygonMode mode = source.back_facing ? state_->back_mode : state_->front_mode;
  if (mode == PolygonMode::kFill) {
    if (state_->smooth_polygons && !writer_.captures()) {
      return writer_.smooth_polygon(source, std::span(outline.corners.data(), outline.count),
                                    std::span(outline.starts_edge.data(), outline.count), clockwise);
    }
    // A triangle that nothing cut goes on as it would have on the other paths.
    if (!writer_.captures() && !state_->first_vertex_provokes && outline.count == 3)
      std::rotate(outline.corners.begin(), outline.corners.begin() + 2, outline.corners.begin() + 3);
    return writer_.polygon(source, std::span(outline.corners.data(), outline.count), clockwise);
  }
  if (mode == PolygonMode::kLine ? state_->offset.lines : state_->offset.points) offset_outline(outline);
  for (int i = 0; i < outline.count; ++i) {
    if (!outline.starts_edge[i]) continue;
    if (mode == PolygonMode::kLine)
      writer_.line(source, outline.corners[i], outline.corners[(i + 1) % outline.count]);
    else if (outline.origins[i] != ClipVertex::kNew)
      writer_.point(source, outline.corners[i], point_size_of(corners[outline.origins[i]]));
  }
}

}  // namespace penumbra::geometry
