// Coverage, depth, interpolation and shading of triangles, a 2x2 quad at a time.
#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>
#include <optional>

#include "format/channel.hpp"
#include "ir/shader.hpp"
#include "jit/options.hpp"
#include "pipeline/target.hpp"
#include "reference/scalar.hpp"

namespace penumbra::reference {
namespace {

namespace slot = ir::slot;
using ir::Interpolation;

constexpr int kPixel = pipeline::kSubpixels, kTile = 64 * kPixel;

ir::FlatShader lower_all_outputs(const ir::Shader& shader) {
  std::vector<ir::Slot> all(slot::kCount);
  std::iota(all.begin(), all.end(), 0);
  return ir::lower(shader, all, false);
}

// NaN becomes `low`.
float limit(float value, float low, float high) { return value > low ? std::min(value, high) : low; }

// a * d - b * c, by Kahan's method.
float determinant(float a, float b, float c, float d) { return std::fma(a, d, -(b * c)) + std::fma(-b, c, b * c); }

// Left and bottom edges belong to the triangle.
bool covers(const WindowTriangle& triangle, int64_t x, int64_t y) {
  for (int k = 0; k < 3; ++k) {
    const WindowVertex &from = triangle.vertices[k], &to = triangle.vertices[(k + 1) % 3];
    const int64_t side = (to.x - from.x) * (y - from.y) - (to.y - from.y) * (x - from.x);
    const bool owns_edge = to.y < from.y || (to.y == from.y && to.x > from.x);
    if (side < 0 || (side == 0 && !owns_edge)) return false;
  }
  return true;
}

// A small triangle's plane starts at its first vertex; a large one's, in double precision, at the corner of the tile.
struct DepthPlane {
  DepthPlane(const WindowTriangle& triangle, int64_t tile_x, int64_t tile_y) {
    const auto& [a, b, c] = triangle.vertices;
    lowest = std::min({a.z, b.z, c.z});
    highest = std::max({a.z, b.z, c.z});
    const auto extent = [](int64_t p, int64_t q, int64_t r) { return std::max({p, q, r}) - std::min({p, q, r}); };
    const double dx1 = b.true_x() - a.true_x(), dy1 = b.true_y() - a.true_y();
    const double dx2 = c.true_x() - a.true_x(), dy2 = c.true_y() - a.true_y();
    if (extent(a.x, b.x, c.x) < kTile && extent(a.y, b.y, c.y) < kTile) {
      const float x1 = dx1, y1 = dy1, x2 = dx2, y2 = dy2, dz1 = b.z - a.z, dz2 = c.z - a.z;
      const float area = determinant(x1, x2, y1, y2), inverse_area = area == 0 ? 0 : 1 / area;
      slope_x = (dz1 * y2 - dz2 * y1) * inverse_area, slope_y = (dz2 * x1 - dz1 * x2) * inverse_area;
      x = a.true_x(), y = a.true_y(), z = a.z;
      return;
    }
    const double dz1 = double{b.z} - a.z, dz2 = double{c.z} - a.z;
    const double area = dx1 * dy2 - dx2 * dy1, inverse_area = area == 0 ? 0 : 1 / area;
    const double by_x = (dz1 * dy2 - dz2 * dy1) * inverse_area, by_y = (dz2 * dx1 - dz1 * dx2) * inverse_area;
    slope_x = static_cast<float>(by_x), slope_y = static_cast<float>(by_y);
    x = static_cast<double>(tile_x), y = static_cast<double>(tile_y);
    z = static_cast<float>(a.z - by_x * (a.true_x() - x) - by_y * (a.true_y() - y));
  }

  void add_offset(const pipeline::PolygonOffset& state, format::Format format) {
    const float first_unit = limit(state.units, -1.0F, 1.0F);
    float by_units = state.units * 0x1p-23F;
    if (format == format::Format::kZ16) by_units = state.units / 65535 + first_unit * 0x1p-22F;
    if (format == format::Format::kZ32F)
      by_units =
          std::bit_cast<float>(std::bit_cast<uint32_t>(highest) & 0x7F800000) * ((state.units + first_unit) * 0x1p-23F);
    float offset = std::max(std::abs(slope_x), std::abs(slope_y)) * kPixel * state.factor + by_units;
    if (state.clamp != 0) offset = state.clamp > 0 ? std::min(offset, state.clamp) : std::max(offset, state.clamp);
    offset = limit(offset, -0x1p60F, 0x1p60F);
    z += offset, lowest += offset, highest += offset;
  }

  [[nodiscard]] float unlimited(int64_t at_x, int64_t at_y) const {
    return std::fma(slope_x, static_cast<float>(at_x - x), std::fma(slope_y, static_cast<float>(at_y - y), z));
  }

  double x, y;
  float z, slope_x, slope_y, lowest, highest;
};

// The areas that a point cuts a triangle into, each opposite its vertex.
using Areas = std::array<float, 3>;

// Each is a plane, from the corner of the point's tile.
Areas areas_at(const WindowTriangle& triangle, int64_t x, int64_t y) {
  const int64_t tile_x = x / kTile * kTile, tile_y = y / kTile * kTile;
  Areas areas;
  for (int k = 0; k < 3; ++k) {
    const WindowVertex &p = triangle.vertices[(k + 1) % 3], &q = triangle.vertices[(k + 2) % 3];
    const float at_corner = determinant(p.x - tile_x, q.x - tile_x, p.y - tile_y, q.y - tile_y);
    areas[k] = std::fmaf(p.y - q.y, x - tile_x, std::fmaf(q.x - p.x, y - tile_y, at_corner));
  }
  return areas;
}

Areas over_w(const WindowTriangle& triangle, Areas areas) {
  for (int k = 0; k < 3; ++k) areas[k] *= triangle.vertices[k].inverse_w;
  return areas;
}

float sum(const Areas& areas) { return areas[0] + areas[1] + areas[2]; }

class Rasteriser {
 public:
  Rasteriser(const Scene& scene, const Draw& draw, Picture& picture)
      : scene_(scene),
        draw_(draw),
        state_(draw.state),
        picture_(picture),
        multisampled_(scene.samples > 1 && state_.coverage.multisample) {
    if (draw.shaders->fragment) shader_.emplace(*draw.shaders->fragment, draw);
    if (!state_.primitive.depth_clamp) return;
    lowest_depth_ = std::min(state_.viewport.near, state_.viewport.far);
    highest_depth_ = std::max(state_.viewport.near, state_.viewport.far);
  }

  void draw(const WindowTriangle& triangle) {
    const auto& [a, b, c] = triangle.vertices;
    const auto pixel = [](int64_t subpixel) { return static_cast<int>(subpixel >> pipeline::kSubpixelBits); };
    const pipeline::Viewport& port = state_.viewport;
    bounds_ = state_.coverage.scissor.intersection({0, 0, scene_.width, scene_.height})
                  .intersection({pixel(std::min({a.x, b.x, c.x})), pixel(std::min({a.y, b.y, c.y})),
                                 pixel(std::max({a.x, b.x, c.x})) + 1, pixel(std::max({a.y, b.y, c.y})) + 1});
    if (triangle.filled) bounds_ = bounds_.intersection({port.x, port.y, port.x + port.width, port.y + port.height});
    triangle_ = &triangle;
    for (int y = bounds_.y0 & ~1; y < bounds_.y1; y += 2)
      for (int x = bounds_.x0 & ~1; x < bounds_.x1; x += 2) draw_quad(x, y);
  }

 private:
  [[nodiscard]] pipeline::SamplePosition position(int x, int y, int sample) const {
    const auto offset =
        multisampled_ ? pipeline::sample_position(scene_.samples, sample) : pipeline::sample_position(1, 0);
    return {x * kPixel + offset.x, y * kPixel + offset.y};
  }

  [[nodiscard]] uint32_t coverage(int x, int y) const {
    if (!bounds_.contains({x, y, x + 1, y + 1})) return 0;
    const pipeline::CoverageState& state = state_.coverage;
    if (triangle_->filled && state.polygon_stipple && !(state.stipple_rows[y % 32] >> x % 32 & 1)) return 0;
    uint32_t samples = 0;
    for (int sample = 0; sample < scene_.samples; ++sample)
      samples |= uint32_t{covers(*triangle_, position(x, y, sample).x, position(x, y, sample).y)} << sample;
    return multisampled_ ? samples & state.sample_mask : samples;
  }

  void draw_quad(int x, int y) {
    std::array<uint32_t, 4> covered{};
    for (int lane = 0; lane < 4; ++lane) covered[lane] = coverage(x + lane % 2, y + lane / 2);
    if (covered == std::array<uint32_t, 4>{}) return;
    DepthPlane plane(*triangle_, x * kPixel / kTile * kTile, y * kPixel / kTile * kTile);
    if (triangle_->filled && state_.primitive.offset.fill)
      plane.add_offset(state_.primitive.offset,
                       state_.depth.test || state_.depth.bounds_test ? scene_.depth_format : format::Format::kNone);
    const float overhang =
        std::min(std::abs(plane.slope_x) + std::abs(plane.slope_y), plane.highest - plane.lowest) / 2;
    plane.lowest -= overhang, plane.highest += overhang;
    plane.lowest = limit(plane.lowest, lowest_depth_, highest_depth_);
    plane.highest = limit(plane.highest, lowest_depth_, highest_depth_);

    LaneBits kept = kAllLanes;
    if (shader_) {
      for (int lane = 0; lane < 4; ++lane) fill_inputs(x + lane % 2, y + lane / 2, plane, lanes_[lane]);
      kept = shader_->run(lanes_);
    }
    for (int lane = 0; lane < 4; ++lane)
      if (covered[lane] && (kept >> lane & 1))
        write_pixel(x + lane % 2, y + lane / 2, covered[lane], plane, lanes_[lane]);
  }

  // The centre if that is inside, or else the first sample that is.
  [[nodiscard]] Areas centroid_areas(int x, int y, const Areas& centre) const {
    const auto is_inside = [](const Areas& areas) { return std::ranges::min(areas) >= 0; };
    for (int sample = 0; sample < scene_.samples && !is_inside(centre); ++sample)
      if (const Areas areas = areas_at(*triangle_, position(x, y, sample).x, position(x, y, sample).y);
          is_inside(areas))
        return areas;
    return centre;
  }

  [[nodiscard]] float interpolate(ir::Slot varying, int x, int y, const Areas& centre) const {
    const auto value = [&](int k) { return triangle_->vertices[k].varyings[varying]; };
    const Interpolation kind =
        varying >= slot::kPointCoord ? Interpolation::kNoPerspective : draw_.shaders->interpolation[varying];
    if (kind == Interpolation::kFlat || varying == slot::kPrimitiveId) return value(0);
    Areas areas = kind >= Interpolation::kSmoothCentroid ? centroid_areas(x, y, centre) : centre;
    if (kind == Interpolation::kSmooth || kind == Interpolation::kSmoothCentroid) areas = over_w(*triangle_, areas);
    const float scale = 1 / sum(areas);
    return std::fma(areas[2] * scale, value(2) - value(0), std::fma(areas[1] * scale, value(1) - value(0), value(0)));
  }

  void fill_inputs(int x, int y, const DepthPlane& plane, Slots& slots) const {
    const int centre_x = x * kPixel + kPixel / 2, centre_y = y * kPixel + kPixel / 2;
    const Areas areas = areas_at(*triangle_, centre_x, centre_y);
    for (const ir::Slot input : shader_->program().inputs)
      if (input < slot::kVaryingsEnd) slots[input] = interpolate(input, x, y, areas);
    const float z = plane.unlimited(centre_x, centre_y);
    slots[slot::kFragCoord] = static_cast<float>(x) + 0.5F;
    slots[slot::kFragCoord + 1] = static_cast<float>(y) + 0.5F;
    slots[slot::kFragCoord + 2] = shader_->program().facts.takes_derivatives ? limit(z, lowest_depth_, highest_depth_)
                                                                             : limit(z, plane.lowest, plane.highest);
    slots[slot::kFragCoord + 3] = sum(over_w(*triangle_, areas)) / sum(areas);
    slots[slot::kFrontFacing] = std::bit_cast<float>(triangle_->back_facing ? 0U : ~0U);
  }

  void write_pixel(int x, int y, uint32_t covered, const DepthPlane& plane, const Slots& slots) {
    Float4 color;
    std::copy_n(&slots[slot::kFragColor], 4, color.begin());
    if (shader_ && multisampled_ && state_.coverage.alpha_to_coverage)
      covered &= (1U << std::lrint(format::saturate(color[3]) * static_cast<float>(scene_.samples))) - 1;
    if (multisampled_ && state_.coverage.alpha_to_one) color[3] = 1;
    const bool shader_sets_depth = shader_ && draw_.shaders->fragment->writes[slot::kFragDepth];
    for (int index = 0; index < scene_.samples; ++index) {
      if (!(covered >> index & 1)) continue;
      const pipeline::SamplePosition at = position(x, y, index);
      const float depth = shader_sets_depth ? limit(slots[slot::kFragDepth], lowest_depth_, highest_depth_)
                                            : limit(plane.unlimited(at.x, at.y), plane.lowest, plane.highest);
      Sample& sample = picture_.samples[(y * scene_.width + x) * scene_.samples + index];
      if (!test_sample(scene_, state_, depth, triangle_->back_facing, sample)) continue;
      picture_.samples_passed += draw_.counts_samples;
      if (shader_ && scene_.color_format != format::Format::kNone) write_color(scene_, state_.color, color, sample);
    }
  }

  const Scene& scene_;
  const Draw& draw_;
  const pipeline::State& state_;
  Picture& picture_;
  bool multisampled_;
  float lowest_depth_ = 0, highest_depth_ = 1;
  std::optional<InterpretedShader> shader_;

  const WindowTriangle* triangle_ = nullptr;
  Rect bounds_;
  std::array<Slots, 4> lanes_{};
};

}  // namespace

InterpretedShader::InterpretedShader(const ir::Shader& shader, const Draw& draw)
    : code_(lower_all_outputs(shader)),
      uniforms_(std::bit_cast<std::array<uint32_t, 16>>(draw.matrix)),
      inputs_(code_.inputs().size()),
      outputs_(code_.outputs().size()) {}

LaneBits InterpretedShader::run(std::span<Slots> lanes) {
  for (size_t row = 0; row < inputs_.size(); ++row)
    for (size_t lane = 0; lane < lanes.size(); ++lane)
      inputs_[row].bits[lane] = std::bit_cast<uint32_t>(lanes[lane][code_.inputs()[row]]);
  LaneBits live = first_lanes(static_cast<int>(lanes.size()));
  const jit::Tier tier = std::exchange(jit::options().tier, jit::Tier::kInterpreter);
  code_.run({{uniforms_.data()}, inputs_.data(), outputs_.data(), 1, &live});
  jit::options().tier = tier;
  for (size_t row = 0; row < outputs_.size(); ++row)
    for (size_t lane = 0; lane < lanes.size(); ++lane)
      lanes[lane][code_.outputs()[row]] = std::bit_cast<float>(outputs_[row].bits[lane]);
  return live;
}

void rasterise(const Scene& scene, const Draw& draw, std::span<const WindowTriangle> triangles, Picture& picture) {
  Rasteriser rasteriser(scene, draw, picture);
  for (const WindowTriangle& triangle : triangles) rasteriser.draw(triangle);
}

Picture draw_with_reference(const Scene& scene) {
  Picture picture{std::vector<Sample>(static_cast<size_t>(scene.width) * scene.height * scene.samples)};
  for (const Step& step : scene.steps) {
    if (step.clear) clear(scene, *step.clear, picture);
    if (step.draw) rasterise(scene, *step.draw, triangles_of(scene, *step.draw), picture);
  }
  return picture;
}

}  // namespace penumbra::reference
