// Every triangle lies between two rows of vertices. Rows go into the chunk whole, so no vertex is ever looked up; the
// few that two rows share are evaluated twice, at the same coordinates.
#include "geometry/tessellation/tessellator.hpp"

#include <algorithm>
#include <cmath>
#include <span>
#include <utility>

#include "base/assert.hpp"

namespace penumbra::geometry {
namespace {

using ir::TessSpacing;

constexpr uint32_t kWhole = 1U << kTessCoordBits;
constexpr size_t kInnerLevels = 4;  // Where they start among TessLevels, after the outer ones.

// u and v of the point whose weights are those of a side's start, of its end, and of the opposite corner. The sides go
// counter-clockwise from u = 1.
std::array<uint32_t, 2> on_side(int side, uint32_t end, uint32_t opposite) {
  const uint32_t start = kWhole - end - opposite;
  return side == 0 ? std::array{start, end} : side == 1 ? std::array{opposite, start} : std::array{end, opposite};
}

}  // namespace

Tessellator::Tessellator(const ir::Layout& layout, Chunk& chunk, std::function<void()> take)
    : layout_(layout),
      chunk_(chunk),
      take_(std::move(take)),
      corners_{chunk.corners[0].data(), chunk.corners[1].data(), chunk.corners[2].data()} {
  if (layout.clockwise && layout.domain != ir::TessDomain::kIsolines) std::swap(corners_[1], corners_[2]);
  chunk_.vertex_count = chunk_.primitive_count = 0;
}

void Tessellator::add_patch(uint32_t patch, uint32_t primitive_id, const TessLevels& levels) {
  patch_bits_ = patch << kPatchShift;
  primitive_id_ = primitive_id;
  if (layout_.domain == ir::TessDomain::kIsolines) return add_isolines(levels);
  layout_.domain == ir::TessDomain::kQuads ? add_quad(levels) : add_triangle(levels);
}

// With fractional spacing, the two short segments lie at the middle, or beside the middle one.
void Tessellator::divide(float level, TessSpacing spacing, Division& division) {
  const bool is_even = spacing == TessSpacing::kFractionalEven, is_odd = spacing == TessSpacing::kFractionalOdd;
  level = std::min(std::max(is_even ? 2.0F : 1.0F, level), float{kMaxTessLevel} - (is_odd ? 1.0F : 0.0F));
  auto segments = static_cast<uint32_t>(level);
  segments += static_cast<float>(segments) < level;
  segments += (is_even && segments % 2 == 1) || (is_odd && segments % 2 == 0);
  const double step = double{kWhole} / (spacing == TessSpacing::kEqual ? static_cast<float>(segments) : level);
  const uint32_t half = segments / 2;
  division.segments = segments;
  for (uint32_t at = 0; at <= half; ++at) {
    const double exact = at < half ? at * step : segments % 2 ? (kWhole - step) / 2 : kWhole / 2.0;
    division.points[at] = static_cast<uint32_t>(std::lround(exact));
    division.points[segments - at] = kWhole - division.points[at];
  }
}

// Returns whether the patch is divided at all.
bool Tessellator::divide_all(const TessLevels& levels, size_t outer_count, size_t inner_count) {
  bool is_divided = false;
  for (size_t index = 0; index < kInnerLevels + inner_count; ++index) {
    if (index >= outer_count && index < kInnerLevels) continue;
    divide(levels[index], layout_.spacing, divisions_[index]);
    is_divided |= divisions_[index].segments > 1;
  }
  // An inner level of 1 then counts as a hair more. With odd spacing the two new points lie at the ends, so that the
  // inner triangles are the same as with outer levels of 1.
  for (Division& inner : std::span(divisions_).subspan(kInnerLevels, is_divided ? inner_count : 0)) {
    if (inner.segments > 1) continue;
    if (layout_.spacing == TessSpacing::kEqual)
      divide(2, TessSpacing::kEqual, inner);
    else
      inner.segments = 3, inner.points = {0, 0, kWhole, kWhole};
  }
  return is_divided;
}

void Tessellator::add_isolines(const TessLevels& levels) {
  if (!(levels[0] > 0 && levels[1] > 0)) return;
  const Division &across = divisions_[0], &along = divisions_[1];
  divide(levels[0], TessSpacing::kEqual, divisions_[0]);
  divide(levels[1], layout_.spacing, divisions_[1]);
  Line& line = lines_[0];
  for (uint32_t row = 0; row < across.segments; ++row) {
    line.count = along.segments + 1, line.chunk_number = 0;
    std::copy_n(along.points.begin(), line.count, line.u.begin());
    std::fill_n(line.v.begin(), line.count, across.points[row]);
    if (layout_.point_mode) {
      add_points(line, line.count);
      continue;
    }
    place({&line}, along.segments);
    for (uint32_t at = 0; at < along.segments; ++at)
      for (uint32_t k = 0; k < 2; ++k)
        corners_[k][chunk_.primitive_count + at] = static_cast<uint8_t>(line.first_vertex + at + k);
    commit(along.segments);
  }
}

void Tessellator::add_quad(const TessLevels& levels) {
  if (!(levels[0] > 0 && levels[1] > 0 && levels[2] > 0 && levels[3] > 0)) return;
  if (!divide_all(levels, 4, 2)) return add_polygon({{0, 0}, {kWhole, 0}, {kWhole, kWhole}, {0, kWhole}});
  auto& [outer, inner] = lines_;
  // Counter-clockwise, from the side where v = 0.
  for (size_t side = 0; side < 4; ++side) {
    const auto fill = [&](Line& line, const uint32_t* points, uint32_t count, uint32_t inset) {
      line.count = count, line.chunk_number = 0;
      uint32_t* const along = side % 2 ? line.v.data() : line.u.data();
      for (uint32_t at = 0; at < count; ++at) along[at] = side < 2 ? points[at] : kWhole - points[at];
      std::fill_n(side % 2 ? line.u.data() : line.v.data(), count, side == 1 || side == 2 ? kWhole - inset : inset);
    };
    const Division &edge = divisions_[(side + 1) % 4], &along = divisions_[kInnerLevels + side % 2];
    fill(outer, edge.points.data(), edge.segments + 1, 0);
    if (layout_.point_mode) {
      add_points(outer, edge.segments);
      continue;
    }
    fill(inner, &along.points[1], along.segments - 1, divisions_[kInnerLevels + 1 - side % 2].points[1]);
    stitch(outer, inner);
  }
  add_quad_interior();
}

void Tessellator::add_quad_interior() {
  const Division &across = divisions_[kInnerLevels], &down = divisions_[kInnerLevels + 1];
  const uint32_t cells = across.segments - 2;
  for (Line& line : lines_) std::copy_n(&across.points[1], line.count = cells + 1, line.u.begin());
  for (uint32_t row = 1; row < down.segments; ++row) {
    Line &lower = lines_[1 - row % 2], &upper = lines_[row % 2];
    std::fill_n(upper.v.begin(), upper.count, down.points[row]);
    upper.chunk_number = 0;
    if (layout_.point_mode) add_points(upper, upper.count);
    if (layout_.point_mode || row == 1 || cells == 0) continue;
    place({&lower, &upper}, 2 * cells);
    const auto count_up = [&](int corner, uint32_t first_triangle, uint32_t first_vertex) {
      uint8_t* const list = corners_[corner] + chunk_.primitive_count + first_triangle;
      for (uint32_t cell = 0; cell < cells; ++cell) list[cell] = static_cast<uint8_t>(first_vertex + cell);
    };
    const uint32_t low = lower.first_vertex, high = upper.first_vertex;
    count_up(0, 0, low), count_up(1, 0, low + 1), count_up(2, 0, high);
    count_up(0, cells, high + 1), count_up(1, cells, high), count_up(2, cells, low + 1);
    // Diagonals point at the patch's middle, as those of concentric rings would, so half of them are turned.
    const bool is_low_row = 2 * row <= down.segments;
    uint8_t* const third = corners_[2] + chunk_.primitive_count;
    for (uint32_t cell = is_low_row ? 0 : cells / 2; cell < (is_low_row ? cells / 2 : cells); ++cell)
      ++third[cell], --third[cells + cell];
    commit(2 * cells);
  }
}

void Tessellator::add_triangle(const TessLevels& levels) {
  if (!(levels[0] > 0 && levels[1] > 0 && levels[2] > 0)) return;
  if (!divide_all(levels, 3, 1)) return add_polygon({{0, kWhole}, {0, 0}, {kWhole, 0}});
  const uint32_t segments = divisions_[kInnerLevels].segments, last_ring = segments / 2;
  std::array<std::array<uint32_t, 2>, 3> middle;
  for (int side = 0; side < 3; ++side) {
    for (uint32_t ring = 0; ring <= last_ring; ++ring) {
      Line& line = lines_[ring % 2];
      make_ring_side(side, ring, line);
      if (layout_.point_mode)
        add_points(line, line.count == 1 && side == 0 ? 1 : line.count - 1);
      else if (ring > 0)
        stitch(lines_[1 - ring % 2], line);
      middle[side] = {line.u[0], line.v[0]};
    }
  }
  if (segments % 2 == 1 && !layout_.point_mode) add_polygon({middle[0], middle[1], middle[2]});
}

// An inner ring's corners lie where the perpendiculars from its outer ring's second points meet.
void Tessellator::make_ring_side(int side, uint32_t ring, Line& line) const {
  const Division& division = divisions_[ring == 0 ? (side + 2) % 3 : kInnerLevels];
  line.count = division.segments + 1 - 2 * ring, line.chunk_number = 0;
  if (line.count == 1) {
    line.u[0] = line.v[0] = kWhole / 3;
    return;
  }
  const uint32_t start = division.points[ring], inset = 2 * start / 3, last = kWhole - 2 * inset;
  for (uint32_t at = 0; at < line.count; ++at) {
    const auto [u, v] = on_side(side, at + 1 == line.count ? last : division.points[ring + at] - start + inset, inset);
    line.u[at] = u, line.v[at] = v;
  }
}

// Chunks

void Tessellator::add_polygon(std::initializer_list<std::array<uint32_t, 2>> corners) {
  Line& line = lines_[0];
  line.count = line.chunk_number = 0;
  for (const auto [u, v] : corners) line.u[line.count] = u, line.v[line.count++] = v;
  if (layout_.point_mode) return add_points(line, line.count);
  place({&line}, line.count - 2);
  for (uint32_t at = 0; at + 2 < line.count; ++at)
    for (uint32_t k = 0; k < 3; ++k)
      corners_[k][chunk_.primitive_count + at] = static_cast<uint8_t>(line.first_vertex + (k == 0 ? 0 : at + k));
  commit(line.count - 2);
}

void Tessellator::add_points(const Line& line, uint32_t count) {
  Line points = line;
  points.count = count;
  place({&points}, count);
  for (uint32_t at = 0; at < count; ++at)
    corners_[0][chunk_.primitive_count + at] = static_cast<uint8_t>(points.first_vertex + at);
  commit(count);
}

// The inner line lies to the left, and is shorter by a segment at each end. Of the next segments of the two, the one
// whose middle comes first makes the next triangle.
void Tessellator::stitch(Line& outer, Line& inner) {
  const uint32_t outer_segments = outer.count - 1, inner_segments = inner.count - 1;
  const uint32_t triangles = outer_segments + inner_segments;
  place({&outer, &inner}, triangles);
  const auto [first, second, third] = corners_;
  for (uint32_t at = chunk_.primitive_count, end = at + triangles, i = 0, j = 0; at < end; ++at) {
    const bool takes_outer = j == inner_segments || (2 * i + 1) * (inner_segments + 2) <= (2 * j + 3) * outer_segments;
    const uint32_t a = outer.first_vertex + i, b = inner.first_vertex + j;
    first[at] = static_cast<uint8_t>(a);
    second[at] = static_cast<uint8_t>(takes_outer ? a + 1 : b + 1);
    third[at] = static_cast<uint8_t>(b);
    i += takes_outer, j += !takes_outer;
  }
  commit(triangles);
}

// Makes room for the primitives, and brings the lines into the chunk.
void Tessellator::place(std::initializer_list<Line*> lines, uint32_t primitives) {
  uint32_t vertices = chunk_.vertex_count;
  for (const Line* line : lines) vertices += line->chunk_number == chunk_number_ ? 0 : line->count;
  if (vertices > Chunk::kMaxVertices || chunk_.primitive_count + primitives > Chunk::kMaxPrimitives) flush();
  for (Line* line : lines) {
    if (std::exchange(line->chunk_number, chunk_number_) == chunk_number_) continue;
    line->first_vertex = std::exchange(chunk_.vertex_count, chunk_.vertex_count + line->count);
    std::copy_n(line->u.begin(), line->count, &chunk_.vertex_ids[line->first_vertex]);
    std::transform(line->v.begin(), line->v.begin() + line->count, &chunk_.instance_ids[line->first_vertex],
                   [bits = patch_bits_](uint32_t v) { return v | bits; });
  }
}

void Tessellator::commit(uint32_t primitives) {
  PENUMBRA_ASSERT(chunk_.vertex_count <= Chunk::kMaxVertices &&
                  chunk_.primitive_count + primitives <= Chunk::kMaxPrimitives);
  std::fill_n(chunk_.primitive_ids.data() + chunk_.primitive_count, primitives, primitive_id_);
  std::fill_n(chunk_.flags.data() + chunk_.primitive_count, primitives, kAllEdges | kRestartsStipple);
  chunk_.primitive_count += primitives;
}

void Tessellator::flush() {
  if (chunk_.primitive_count > 0) {
    chunk_.pad(3);
    take_();
  }
  chunk_.vertex_count = chunk_.primitive_count = 0;
  ++chunk_number_;
}

}  // namespace penumbra::geometry
