// The shapes of points and lines (GL 3.3 compatibility, sections 3.4 and 3.5).
#include "geometry/primitive_writer.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdlib>
#include <utility>

#include "base/settings.hpp"
#include "pipeline/target.hpp"

namespace penumbra::geometry {
namespace {

constexpr int kPixel = pipeline::kSubpixels;
constexpr int kHalfPixel = kPixel / 2;
constexpr float kWidestSize = kWidestPointOrLine - 1;

int32_t nearest_subpixel(double value) { return static_cast<int32_t>(std::nearbyint(value)); }

// NaN becomes `low`.
float limit_size(float size, float low, float high) { return size > low ? std::min(size, high) : low; }

void set_varying(float* varyings, RowIndex column, float value) {
  if (column != kAbsent) varyings[column] = value;
}

// Along a line's major axis: the first pixel whose diamond the line has yet to leave when it is at this point. The
// specification moves the point down and left by a hair. Like GPUs, we leave a point where two of the line's own
// diamonds touch outside both, so that a line from one side of a pixel to the other draws that pixel.
int first_pixel_ahead(int32_t major, int32_t minor, bool x_is_major, int direction) {
  const int pixel = (major - 1) >> pipeline::kSubpixelBits;
  const int from_centre = major - (pixel * kPixel + kHalfPixel);
  const int across = ((minor - 1) & (kPixel - 1)) + 1 - kHalfPixel;
  const int distance = std::abs(from_centre) + std::abs(across);
  const bool in_diamond =
      distance < kHalfPixel || (distance == kHalfPixel && across != 0 && (x_is_major ? from_centre : across) > 0);
  const bool before_centre = direction > 0 ? from_centre <= 0 : from_centre > 0;
  return in_diamond || before_centre ? pixel : pixel + direction;
}

// The coordinate nearest to `major` that lies strictly between the centres of `pixel` and of the pixel before it.
int32_t just_before_pixel(int32_t major, int pixel, int direction) {
  const int32_t low = std::min(pixel, pixel - direction) * kPixel + kHalfPixel;
  return std::clamp(major, low + 1, low + kPixel - 1);
}

}  // namespace

void PrimitiveWriter::begin_draw(const View& view, std::vector<pipeline::CapturedPrimitive>* captured) {
  view_ = &view;
  state_ = &view.setup->state->primitive;
  layout_ = &view.setup->program->varyings;
  captured_ = captured;
  varying_count_ = captured ? layout_->count() : builder_.varying_count();
  multisampled_ = view.setup->samples > 1;
  may_draw_dots_ = settings().shortcuts && !multisampled_ && !state_->smooth_points &&
                   (varying_count_ == 0 || (layout_->point_coord[0] == kAbsent && layout_->point_coord[1] == kAbsent));
}

void PrimitiveWriter::set_smoothing(float* varyings, const std::array<float, 4>& values) const {
  for (size_t i = 0; i < values.size() && varying_count_ != 0; ++i)
    set_varying(varyings, layout_->smoothing[i], values[i]);
}

void PrimitiveWriter::set_flat_varyings(const PrimitiveSource& source, float* varyings) const {
  if (varying_count_ == 0) return;
  for (const RowIndex column : layout_->flat) varyings[column] = source.provoking_varyings[column];
  set_varying(varyings, layout_->primitive_id, std::bit_cast<float>(source.primitive_id));
}

void PrimitiveWriter::capture(const PrimitiveSource& source, std::span<const Corner> corners) {
  pipeline::CapturedPrimitive& primitive = captured_->emplace_back();
  primitive.vertex_count = static_cast<int>(corners.size());
  primitive.resets_stipple = std::exchange(stipple_restarted_, false);
  std::vector<float>& values = primitive.values;
  for (const Corner& corner : corners) {
    const ScreenVertex& screen = corner.screen;
    values.insert(values.end(), {static_cast<float>(screen.x_subpixel()) / kPixel,
                                 static_cast<float>(screen.y_subpixel()) / kPixel, screen.z, 1 / screen.inverse_w});
    values.insert(values.end(), corner.varyings, corner.varyings + varying_count_);
    set_flat_varyings(source, values.data() + values.size() - varying_count_);
  }
}

// The corners are the builder's last four vertices, in the order of a strip.
void PrimitiveWriter::join_quad(const PrimitiveSource& source, const std::array<ScreenVertex, 4>& corners) {
  const uint32_t first = builder_.vertex_count() - 4;
  const auto flags = static_cast<uint16_t>(builder_.draw_index() | (source.back_facing ? Triangle::kBackFacing : 0));
  for (std::array<uint32_t, 3> part : {std::array{0U, 1U, 2U}, std::array{3U, 2U, 1U}}) {
    const int64_t area = doubled_area(corners[part[0]], corners[part[1]], corners[part[2]]);
    if (area == 0) continue;
    if (area < 0) std::swap(part[1], part[2]);
    const auto vertex = [&](int k) { return static_cast<uint16_t>(first + part[k]); };
    builder_.add_triangle({{vertex(0), vertex(1), vertex(2)}, flags}, view_->cells, source.layer);
  }
}

void PrimitiveWriter::polygon(const PrimitiveSource& source, std::span<const Corner> corners, bool clockwise) {
  if (captured_) return capture(source, corners);
  builder_.make_room();
  const uint32_t first = builder_.vertex_count();
  for (const Corner& corner : corners) {
    float* const varyings = builder_.add_vertex(corner.screen);
    std::copy_n(corner.varyings, varying_count_, varyings);
    set_flat_varyings(source, varyings);
  }
  const auto flags = static_cast<uint16_t>(builder_.draw_index() | Triangle::kFilled |
                                           (source.back_facing ? Triangle::kBackFacing : 0));
  for (size_t i = 1; i + 1 < corners.size(); ++i) {
    const size_t second = clockwise ? i + 1 : i, third = clockwise ? i : i + 1;
    if (doubled_area(corners[0].screen, corners[second].screen, corners[third].screen) <= 0) continue;
    const auto vertex = [&](size_t k) { return static_cast<uint16_t>(first + k); };
    builder_.add_triangle({{vertex(0), vertex(second), vertex(third)}, flags}, view_->polygon_cells, source.layer);
  }
}

void PrimitiveWriter::point(const PrimitiveSource& source, const Corner& centre, float size) {
  if (captured_) return capture(source, {&centre, 1});
  const bool smooth = state_->smooth_points;
  size = limit_size(size, state_->min_point_size, state_->max_point_size);
  size = limit_size(size, smooth || multisampled_ ? 0.0F : 1.0F, kWidestSize);
  const float fade = size < state_->point_fade_threshold ? size / state_->point_fade_threshold : 1;
  if (fade > 0) size = std::max(size, std::min(state_->point_fade_threshold, kWidestSize));
  Subpixel at{centre.screen.x_subpixel(), centre.screen.y_subpixel()};
  if (!state_->point_sprite && !smooth && !multisampled_) {
    size = std::floor(size + 0.5F);
    const int shift = static_cast<int>(size) % 2 ? kHalfPixel : 0;
    const auto snap = [&](int32_t value) { return ((value + kHalfPixel - shift) & -kPixel) + shift; };
    at = {snap(at.x), snap(at.y)};
  }
  const float half_side = 0.5F * (smooth ? size + 1 : size);
  const int32_t reach = nearest_subpixel(half_side * kPixel);
  if (size == 0 || reach == 0) return;

  builder_.make_room();
  if (reach == kHalfPixel && may_draw_dots_ && fade >= 1) return dot(source, centre, at);
  std::array<ScreenVertex, 4> corners;
  for (int k = 0; k < 4; ++k) {
    const int right = k % 2 ? 1 : -1, up = k / 2 ? 1 : -1;
    corners[k] =
        ScreenVertex::at_subpixel(at.x + right * reach, at.y + up * reach, centre.screen.z, centre.screen.inverse_w);
    float* const varyings = builder_.add_vertex(corners[k]);
    if (varying_count_ == 0) continue;
    std::copy_n(centre.varyings, varying_count_, varyings);
    set_flat_varyings(source, varyings);
    const float x = static_cast<float>(right) * half_side, y = static_cast<float>(up) * half_side;
    set_varying(varyings, layout_->point_coord[0], 0.5F + x / size);
    set_varying(varyings, layout_->point_coord[1], 0.5F + (state_->point_coord_upper_left ? -y : y) / size);
    if (smooth) set_smoothing(varyings, {x, y, 0.5F * size, 0.5F * size});
    if (fade < 1) set_smoothing(varyings, {1, 1, 1, -fade * fade});
  }
  join_quad(source, corners);
}

// A square of one pixel covers one sample, and has the same values all over, so one triangle around that sample does.
void PrimitiveWriter::dot(const PrimitiveSource& source, const Corner& centre, Subpixel at) {
  const int32_t x = ((at.x - 1) & -kPixel) + kPixel / 4, y = ((at.y - 1) & -kPixel) + kPixel / 4;
  const auto corner = [&](int32_t right, int32_t up) {
    float* const varyings =
        builder_.add_vertex(ScreenVertex::at_subpixel(x + right, y + up, centre.screen.z, centre.screen.inverse_w));
    for (uint32_t column = 0; column < varying_count_; ++column) varyings[column] = centre.varyings[column];
    set_flat_varyings(source, varyings);
    return static_cast<uint16_t>(builder_.vertex_count() - 1);
  };
  constexpr int32_t kLeg = 3 * kPixel / 4;
  Triangle triangle{{corner(0, 0), corner(kLeg, 0), corner(0, kLeg)}, 0};
  triangle.draw_and_flags = builder_.draw_index() | (source.back_facing ? Triangle::kBackFacing : 0);
  builder_.add_triangle(triangle, view_->cells, source.layer);
}

void PrimitiveWriter::line(const PrimitiveSource& source, const Corner& from, const Corner& to) {
  if (captured_) return capture(source, std::array{from, to});
  if (from.screen.x_subpixel() == to.screen.x_subpixel() && from.screen.y_subpixel() == to.screen.y_subpixel()) return;
  if (multisampled_ || state_->smooth_lines)
    rectangular_line({source, from, to});
  else
    aliased_line({source, from, to});
}

// Calls draw_run(first, end) for each run of the next `steps` fragments that the stipple keeps.
template <class DrawRun>
void PrimitiveWriter::for_each_dash(int steps, DrawRun draw_run) {
  if (!state_->line_stipple) return draw_run(0, steps);
  const uint32_t factor = std::max<uint32_t>(state_->line_stipple_factor, 1);
  const auto is_on = [&](int step) {
    return (state_->line_stipple_pattern >> ((stipple_counter_ + step) / factor % 16) & 1) != 0;
  };
  for (int first = 0, end = 0; first < steps; first = end) {
    const bool on = is_on(first);
    while (end < steps && is_on(end) == on) ++end;
    if (on) draw_run(first, end);
  }
  stipple_counter_ = (stipple_counter_ + steps) % (16 * factor);
}

// A fragment takes its varyings from the point of the line that is nearest to its centre, and the fragments in a column
// of a wide line all take those of the lowest. Depth goes by the column alone, as on other drivers.
void PrimitiveWriter::aliased_line(const Line& line) {
  const ScreenVertex &from = line.from.screen, &to = line.to.screen;
  const bool x_is_major =
      std::abs(to.x_subpixel() - from.x_subpixel()) >= std::abs(to.y_subpixel() - from.y_subpixel());
  const auto oriented = [&](int32_t a, int32_t b) { return x_is_major ? Subpixel{a, b} : Subpixel{b, a}; };
  const Subpixel a = oriented(from.x_subpixel(), from.y_subpixel()), b = oriented(to.x_subpixel(), to.y_subpixel());
  const int direction = b.x > a.x ? 1 : -1;
  const auto width = static_cast<int>(std::lround(limit_size(state_->line_width, 1, kWidestSize)));
  const int32_t lowest_fragment = (width - 1) * kHalfPixel;
  const int first_pixel = first_pixel_ahead(a.x, a.y - lowest_fragment, x_is_major, direction);
  const int steps = direction * (first_pixel_ahead(b.x, b.y - lowest_fragment, x_is_major, direction) - first_pixel);
  if (steps <= 0) return;

  // A wide line is so many narrow ones side by side, unless their values would not tell them from one that is wide.
  const double dx = b.x - a.x, dy = b.y - a.y;
  const bool is_whole =
      dy == 0 || std::equal(line.from.varyings, line.from.varyings + varying_count_, line.to.varyings);
  const int strands = is_whole ? 1 : width;
  const int32_t reach = is_whole ? width * kHalfPixel : kHalfPixel;
  const double slant = is_whole ? 0 : kHalfPixel * dy / (dx * dx + dy * dy);

  // Each is a parallelogram, whose ends move by less than a pixel to follow the diamond-exit rule.
  const auto end_at = [&](int step, int strand) {
    const int32_t major = just_before_pixel(step == steps ? b.x : a.x, first_pixel + direction * step, direction);
    const double share = (major - a.x) / dx;
    const int32_t minor = a.y + nearest_subpixel(share * dy) + (2 * strand + 1 - strands) * kHalfPixel;
    return LineEnd{share, oriented(major, minor), oriented(0, reach), slant};
  };
  for_each_dash(steps, [&](int first, int end) {
    for (int strand = 0; strand < strands; ++strand) line_part(line, end_at(first, strand), end_at(end, strand));
  });
}

void PrimitiveWriter::rectangular_line(Line line) {
  const ScreenVertex &from = line.from.screen, &to = line.to.screen;
  const double dx = to.x_subpixel() - from.x_subpixel(), dy = to.y_subpixel() - from.y_subpixel();
  const double length = std::sqrt(dx * dx + dy * dy) / kPixel;
  const double margin = state_->smooth_lines ? 0.5 : 0;
  line.length = static_cast<float>(length);
  line.width = limit_size(state_->line_width, 0, kWidestSize);
  const double across = (0.5 * line.width + margin) / length;
  const Subpixel reach{nearest_subpixel(-dy * across), nearest_subpixel(dx * across)};

  const auto steps = static_cast<int>(std::ceil(length));
  const auto end_at = [&](int step) {
    const double share = (step == 0 ? -margin : step == steps ? length + margin : step) / length;
    return LineEnd{share,
                   {from.x_subpixel() + nearest_subpixel(share * dx), from.y_subpixel() + nearest_subpixel(share * dy)},
                   reach};
  };
  for_each_dash(steps, [&](int first, int end) { line_part(line, end_at(first), end_at(end)); });
}

void PrimitiveWriter::line_part(const Line& line, const LineEnd& start, const LineEnd& end) {
  const ScreenVertex &from = line.from.screen, &to = line.to.screen;
  const auto mix = [](float a, float b, float share) { return share == 1 ? b : a + share * (b - a); };
  builder_.make_room();
  std::array<ScreenVertex, 4> corners;
  for (int k = 0; k < 4; ++k) {
    const LineEnd& at = k < 2 ? start : end;
    const int side = k % 2 ? 1 : -1;
    auto share = static_cast<float>(at.share + side * at.slant);
    // Beyond its ends, a line that runs steeply away from the eye soon reaches its vanishing point.
    if (mix(from.inverse_w, to.inverse_w, share) < 0.5F * std::min(from.inverse_w, to.inverse_w))
      share = std::clamp(share, 0.0F, 1.0F);
    const float inverse_w = mix(from.inverse_w, to.inverse_w, share);
    corners[k] = ScreenVertex::at_subpixel(at.centre.x + side * at.reach.x, at.centre.y + side * at.reach.y,
                                           mix(from.z, to.z, static_cast<float>(at.share)), inverse_w);
    float* const varyings = builder_.add_vertex(corners[k]);
    if (varying_count_ == 0) continue;

    const float *const a = line.from.varyings, *const b = line.to.varyings;
    const float weight = share * to.inverse_w / inverse_w;
    for (uint32_t i = 0; i < varying_count_; ++i) varyings[i] = mix(a[i], b[i], weight);
    for (const RowIndex column : layout_->linear) varyings[column] = mix(a[column], b[column], share);
    set_flat_varyings(line.source, varyings);
    if (!state_->smooth_lines) continue;
    set_smoothing(varyings,
                  {static_cast<float>(at.share - 0.5) * line.length, static_cast<float>(side) * 0.5F * (line.width + 1),
                   0.5F * line.length, 0.5F * line.width});
  }
  join_quad(line.source, corners);
}

}  // namespace penumbra::geometry
