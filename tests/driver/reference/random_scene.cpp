#include "reference/random_scene.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <initializer_list>
#include <limits>
#include <numbers>
#include <random>

#include "reference/shaders.hpp"

namespace penumbra::reference {
namespace {

using format::Format;
using pipeline::Primitive;

class Generator {
 public:
  Generator(uint32_t seed, uint32_t features) : engine_(seed), features_(features) {}

  Scene run() {
    scene_.width = pick({7, 64, 84, 128, 150, 260});
    scene_.height = pick({5, 64, 70, 131});
    if (has(kMultisampling)) scene_.samples = pick({1, 2, 4, 4, 8});
    scene_.depth_format = pick({Format::kZ16, Format::kZ24, Format::kZ24, Format::kZ32, Format::kZ32F, Format::kNone});
    if (has(kBlending))
      scene_.color_format = pick({Format::kRgba8, Format::kRgba8, Format::kBgra8, Format::kRgbx8, Format::kSrgba8,
                                  Format::kRgb565, Format::kRgb10A2, Format::kRgba16F, Format::kRgba32F});
    if (scene_.depth_format != Format::kNone && one_in(6)) scene_.color_format = Format::kNone;
    scene_.has_stencil = has(kStencil);
    usual_compare_ = pick({pipeline::Compare::kLess, pipeline::Compare::kLessEqual, pipeline::Compare::kGreaterEqual});
    for (int step = 0, steps = 2 + below(6); step < steps; ++step) {
      Step& next = scene_.steps.emplace_back();
      if (step == 0 ? !one_in(8) : one_in(8)) next.clear = clear(step == 0);
      next.draw = draw();
      next.ends_pass = one_in(4);
    }
    return scene_;
  }

 private:
  // The engine's output is the same in every standard library; that of the distributions is not.
  int below(size_t count) { return static_cast<int>(engine_() % count); }
  bool one_in(int count) { return below(count) == 0; }
  float between(float low, float high) { return low + (high - low) * static_cast<float>(engine_() >> 8) * 0x1p-24F; }
  Float4 color() { return {between(0, 1), between(0, 1), between(0, 1), between(0, 1)}; }
  template <class T>
  T pick(std::initializer_list<T> choices) {
    return choices.begin()[below(choices.size())];
  }
  template <class Enum>
  Enum any_of(int count) {
    return static_cast<Enum>(below(count));
  }
  [[nodiscard]] bool has(Feature feature) const { return features_ & feature; }
  bool sometimes(Feature feature, int count) { return has(feature) && one_in(count); }

  Rect rect() {
    const int x = below(scene_.width), y = below(scene_.height);
    return {x / 2, y / 2, x + below(scene_.width), y + below(scene_.height)};
  }

  exec::Clear clear(bool whole) {
    exec::Clear clear{.scissor = whole || one_in(2) ? kEverywhere : rect()};
    clear.colors[0] = {std::bit_cast<format::Word4>(color()), static_cast<uint8_t>(whole ? 15 : pick({15, 15, 5, 0}))};
    if (whole || one_in(2))
      clear.depth = one_in(4) ? 0.5F : usual_compare_ == pipeline::Compare::kGreaterEqual ? 0.0F : 1.0F;
    clear.stencil = pick({0, 1, 254});
    clear.stencil_write_mask = whole ? 255 : pick({0, 15, 255});
    return clear;
  }

  float wild(float value) {
    constexpr float kInfinity = std::numeric_limits<float>::infinity();
    return pick({value * 300, value * 1e4F, value * 1e9F, value * 3e38F, value * 1e-38F, 0.0F, kInfinity, -kInfinity,
                 std::numeric_limits<float>::quiet_NaN()});
  }

  // `snapped` puts it on a pixel's centre or corner, where edges go through samples.
  Vertex vertex(float x, float y, float z, bool snapped) {
    const auto snap = [](float value, int size) {
      return std::round(value * static_cast<float>(size)) / static_cast<float>(size);
    };
    if (snapped) x = snap(x, scene_.width), y = snap(y, scene_.height);
    const float w = has(kClipping) && !snapped ? between(one_in(12) ? -1.0F : 0.5F, 2) : 1;
    Vertex result{{x * std::abs(w), y * std::abs(w), z * std::abs(w), w}, color()};
    if (is_wild_ && one_in(8)) result.position[below(4)] = wild(between(-1, 1));
    return result;
  }

  // Triangles, or the path of a strip, of one size.
  void fill_with_scatter(Mesh& mesh) {
    const float reach = pick({0.02F, 0.1F, 0.1F, 0.5F, 1.5F, 4.0F});
    const bool snapped = one_in(3), level = one_in(4);
    const float depth_reach = level ? 0 : sometimes(kClipping, 2) ? 1.0F : 0.2F;
    Float4 centre{};
    for (int i = 0, count = 3 + below(static_cast<int>(25 / reach)); i < count; ++i) {
      if (i % (mesh.primitive == Primitive::kTriangles ? 3 : 24) == 0)
        centre = {between(-1.1F, 1.1F), between(-1.1F, 1.1F), level ? pick({0.0F, 0.5F}) : between(-0.8F, 0.8F)};
      mesh.vertices.push_back(vertex(centre[0] + between(-reach, reach), centre[1] + between(-reach, reach),
                                     centre[2] + between(-depth_reach, depth_reach), snapped));
      if (i > 0 && one_in(40)) mesh.vertices.back() = mesh.vertices[i - 1];
      mesh.indices.push_back(i);
    }
  }

  void index_grid(Mesh& mesh, int side) {
    const auto at = [&](int column, int row) { return static_cast<uint32_t>(row * (side + 1) + column); };
    for (int row = 0; row < side; ++row)
      for (int column = 0; column < side; ++column)
        mesh.indices.insert(mesh.indices.end(), {at(column, row), at(column + 1, row), at(column, row + 1),
                                                 at(column, row + 1), at(column + 1, row), at(column + 1, row + 1)});
  }

  void fill_with_sheet(Mesh& mesh) {
    const int side = pick({1, 3, 8, 20});
    const float cell = pick({0.6F, 2.0F, 3.0F}) / static_cast<float>(side);
    const bool snapped = one_in(2);
    const auto place = [&](int step) {
      return cell * (static_cast<float>(2 * step - side) / 2 + (side > 1 ? between(-0.3F, 0.3F) : 0));
    };
    for (int row = 0; row <= side; ++row)
      for (int column = 0; column <= side; ++column) {
        const float x = place(column), y = place(row);
        mesh.vertices.push_back(vertex(x, y, between(-0.9F, 0.9F), snapped));
      }
    index_grid(mesh, side);
  }

  // Closed, so that half of it faces away.
  void fill_with_torus(Mesh& mesh) {
    const int side = pick({12, 40, 75});
    const float step = 2 * std::numbers::pi_v<float> / static_cast<float>(side);
    for (int row = 0; row <= side; ++row)
      for (int column = 0; column <= side; ++column) {
        const float around = step * static_cast<float>(row % side), through = step * static_cast<float>(column % side);
        const float radius = 0.6F + 0.25F * std::cos(through);
        mesh.vertices.push_back(
            {{radius * std::cos(around), radius * std::sin(around), 0.25F * std::sin(through), 1}, color()});
        if (is_wild_ && one_in(500)) mesh.vertices.back().position[below(4)] = wild(1);
      }
    index_grid(mesh, side);
  }

  void choose_indices(Mesh& mesh) {
    if (one_in(3)) {
      std::vector<Vertex> in_order;
      for (const uint32_t index : std::exchange(mesh.indices, {})) in_order.push_back(mesh.vertices[index]);
      mesh.vertices = in_order;
      return;
    }
    mesh.index_size = mesh.vertices.size() < 250 && one_in(2) ? 1 : pick({2, 4});
    mesh.restarts = sometimes(kTopologies, 2);
    for (uint32_t& index : mesh.indices) {
      if (mesh.restarts && one_in(mesh.indices.size() > 2000 ? 2000 : 12)) index = mesh.restart_index();
      if (is_wild_ && one_in(300)) index = mesh.restart_index() - 1;
    }
  }

  std::shared_ptr<const Mesh> mesh(bool large, bool may_have_lines) {
    auto mesh = std::make_shared<Mesh>();
    using enum Primitive;
    is_wild_ = sometimes(kWildVertices, 2);
    if (!large && sometimes(kTopologies, 2))
      mesh->primitive = pick({kTriangleStrip, kTriangleFan, kQuads, kQuadStrip, kPolygon, kTrianglesAdjacency});
    if (sometimes(kPointsAndLines, large ? 8 : 2))
      mesh->primitive = may_have_lines ? pick({kPoints, kLines, kLineStrip}) : kPoints;
    if (large)
      fill_with_torus(*mesh);
    else if (mesh->primitive == kTriangles && one_in(3))
      fill_with_sheet(*mesh);
    else
      fill_with_scatter(*mesh);
    choose_indices(*mesh);
    for (int instance = 0; instance < 5; ++instance)
      mesh->instance_offsets.push_back(instance ? Float4{between(-2, 2), between(-2, 2), between(-1, 1), 0} : Float4{});
    return mesh;
  }

  // Turned, scaled and moved, and half the time in perspective.
  std::array<float, 16> matrix() {
    const float turn = between(0, 6.3F), tilt = between(0, 6.3F), scale = pick({0.02F, 0.1F, 0.4F, 1.0F, 1.0F, 3.0F});
    const float c = scale * std::cos(turn), s = scale * std::sin(turn), tc = std::cos(tilt), ts = std::sin(tilt);
    std::array<float, 16> m{c,
                            s * tc,
                            s * ts / 2,
                            0,
                            -s,
                            c * tc,
                            c * ts / 2,
                            0,
                            0,
                            -scale * ts,
                            scale * tc / 2,
                            0,
                            between(-1, 1),
                            between(-1, 1),
                            between(-0.3F, 0.3F),
                            1};
    if (one_in(2))
      for (int column = 0; column < 3; ++column) m[4 * column + 3] = m[4 * column + 2];
    return m;
  }

  void choose_view(pipeline::State& state) {
    pipeline::Viewport& port = state.viewport = {.width = scene_.width, .height = scene_.height};
    if (sometimes(kClipping, 4)) port = {below(40) - 20, below(40) - 20, 1 + below(300), 1 + below(200)};
    if (sometimes(kClipping, 12)) port = {-4000, -8100, 8192, 16384};
    if (sometimes(kClipping, 4)) port.near = between(0, 1), port.far = between(0, 1);
    port.upper_left_origin = sometimes(kClipping, 6);
    port.zero_to_one_depth = sometimes(kClipping, 4);
    state.primitive.depth_clamp = sometimes(kClipping, 5);
    state.primitive.clip_distances = sometimes(kClipping, 5);
    if (one_in(5)) state.coverage.scissor = rect();
  }

  void choose_points_and_lines(pipeline::PrimitiveState& state) {
    state.front_is_ccw = one_in(2);
    state.cull_back = one_in(2);
    state.cull_front = one_in(8);
    if (one_in(5))
      state.offset = {between(-2, 2), between(-200, 200), pick({0.0F, 0.0F, 0.001F, -0.001F}), true, true, true};
    state.first_vertex_provokes = sometimes(kTopologies, 2);
    state.point_size = pick({1.0F, 1.0F, 0.6F, 2.0F, 3.3F, 12.0F});
    state.shader_point_size = one_in(3);
    state.point_coord_upper_left = one_in(2);
    state.line_width = pick({1.0F, 1.0F, 0.5F, 2.0F, 4.6F});
    if (!has(kBeyondTheReference)) return;
    state.front_mode = any_of<pipeline::PolygonMode>(3);
    state.back_mode = any_of<pipeline::PolygonMode>(3);
    state.point_sprite = one_in(2);
    state.smooth_points = state.smooth_lines = state.smooth_polygons = one_in(4);
    state.line_stipple = one_in(3);
    state.line_stipple_pattern = static_cast<uint16_t>(engine_());
  }

  void choose_coverage(pipeline::CoverageState& state) {
    if (sometimes(kMultisampling, 6)) state.sample_mask = static_cast<uint8_t>(engine_());
    state.alpha_to_coverage = sometimes(kMultisampling, 8);
    state.alpha_to_one = sometimes(kMultisampling, 8);
    state.polygon_stipple = sometimes(kStencil, 10);
    for (uint32_t& row : state.stipple_rows) row = engine_();
  }

  void choose_tests(pipeline::State& state) {
    state.depth = {
        .test = !one_in(8), .write = !one_in(6), .compare = one_in(3) ? any_of<pipeline::Compare>(8) : usual_compare_};
    if (sometimes(kStencil, 8))
      state.depth = {state.depth.test, true, state.depth.compare, true, between(0, 0.5F), between(0.5F, 1)};
    state.stencil.test = sometimes(kStencil, 2);
    for (pipeline::StencilFace* face : {&state.stencil.front, &state.stencil.back})
      *face = {one_in(2) ? pipeline::Compare::kAlways : any_of<pipeline::Compare>(8),
               pick<uint8_t>({0, 1, 2, 255}),
               pick<uint8_t>({255, 255, 1}),
               pick<uint8_t>({255, 255, 3, 0}),
               any_of<pipeline::StencilOp>(one_in(2) ? 1 : 8),
               any_of<pipeline::StencilOp>(one_in(2) ? 1 : 8),
               any_of<pipeline::StencilOp>(8)};
  }

  pipeline::BlendEquation equation() {
    using enum pipeline::BlendFactor;
    if (one_in(2)) return {{}, pick({kSrcAlpha, kOne}), pick({kOneMinusSrcAlpha, kOne, kZero})};
    return {any_of<pipeline::BlendOp>(5), one_in(8) ? kSrcAlphaSaturate : any_of<pipeline::BlendFactor>(14),
            any_of<pipeline::BlendFactor>(14)};
  }

  void choose_color(pipeline::ColorState& state) {
    if (!has(kBlending)) return;
    state.blended = one_in(2);
    auto& [rgb, alpha] = state.blends[0];
    rgb = equation();
    alpha = one_in(2) ? rgb : equation();
    state.constant = color();
    if (one_in(5)) state.write_masks[0] = below(16);
    state.encode_srgb = one_in(2);
    state.logic = one_in(8);
    state.logic_op = below(16);
  }

  Draw draw() {
    Draw draw;
    const bool always_multisampled = has(kPointsAndLines) && scene_.samples > 1;
    const bool large = sometimes(kLargeMeshes, 2);
    std::shared_ptr<const Mesh>& last = large ? last_large_mesh_ : last_mesh_;
    if (!last || (large ? one_in(6) : !one_in(4))) last = mesh(large, always_multisampled || has(kBeyondTheReference));
    draw.mesh = last;
    if (large) draw.matrix = matrix();
    if (sometimes(kLargeMeshes, 3)) draw.instances = 2 + below(5);
    const Placing placing =
        large || draw.instances > 1 ? (one_in(4) ? Placing::kWarped : Placing::kByMatrix) : Placing::kAsGiven;
    const auto shaders = make_shaders(placing, has(kShaders) ? any_of<Shading>(kShadings) : Shading::kColor);
    if (sometimes(kShaders, 2) || sometimes(kTopologies, 2))
      for (int varying = 0; varying < 6; ++varying)
        shaders->interpolation[ir::slot::kVarying + varying] = any_of<ir::Interpolation>(5);
    draw.shaders = shaders;
    draw.counts_samples = sometimes(kStencil, 4);
    draw.state.coverage.multisample = always_multisampled || !one_in(6);
    choose_view(draw.state);
    choose_points_and_lines(draw.state.primitive);
    choose_coverage(draw.state.coverage);
    choose_tests(draw.state);
    choose_color(draw.state.color);
    return draw;
  }

  std::mt19937 engine_;
  uint32_t features_;
  Scene scene_;
  pipeline::Compare usual_compare_ = pipeline::Compare::kLess;
  bool is_wild_ = false;
  std::shared_ptr<const Mesh> last_mesh_, last_large_mesh_;
};

}  // namespace

Scene random_scene(uint32_t seed, uint32_t features) { return Generator(seed, features).run(); }

}  // namespace penumbra::reference
