// Depth, ids and normals against rays, and what sets each depth buffer apart.
#include <gtest/gtest.h>

#include <algorithm>
#include <set>
#include <span>

#include "render/rays.hpp"

namespace penumbra::render_test {
namespace {

using render::DepthBuffer;

constexpr render::Outputs kGeometry{.color = false, .depth = true, .ids = true, .normals = true};

void expect_true_geometry(const Scene& scene, const Camera& camera) {
  const Options options{.resolution = {640, 480}, .outputs = kGeometry};
  const Frame frame = renderer().render(scene, camera, options);
  const std::vector<Hit> hits = Rays(scene).trace(camera, options.resolution);
  const std::vector<bool> smooth = away_from_edges(options.resolution, 1, [&](size_t a, size_t b) {
    return hits[a].id != hits[b].id || (hits[a].id != 0 && glm::dot(hits[a].normal, hits[b].normal) < 0.9);
  });
  size_t surface = 0, wrong = 0;
  for (size_t i = 0; i < hits.size(); ++i) {
    if (!smooth[i]) continue;
    const glm::dvec3 normal(frame.normals[3 * i], frame.normals[3 * i + 1], frame.normals[3 * i + 2]);
    surface += hits[i].id != 0 ? 1 : 0;
    wrong += frame.ids[i] != hits[i].id || std::abs(frame.depth[i] - hits[i].depth) > 2e-6 * hits[i].depth ||
             glm::distance(normal, hits[i].normal) > 0.4;
  }
  EXPECT_GT(surface, 15'000U);
  EXPECT_LE(wrong, surface / 1000);
}

TEST(Depth, MatchesRaysForEveryCameraAndScale) {
  for (const double scale : {0.001, 1.0, 1000.0}) {
    SCOPED_TRACE(scale);
    const Scene scene = scene_of({floor_of(4), sphere({0, 1, 0}, 1), box({0.5, 0, -0.5}, {2, 0.75, 1}),
                                  sheet({-1.5, 1, 0}, {1, 0.25, 0}, {0, 0.5, 1})},
                                 scale);
    const glm::dvec3 from = glm::dvec3(3, 4, 8) * scale, at(0, scale, 0);
    expect_true_geometry(scene, looking(from, at));
    expect_true_geometry(scene, looking(from, at, 5 * scale));
    expect_true_geometry(scene, {.pose = looking(from, at).pose, .intrinsics = {{610, 540, 250.25, 301.5}}});
  }
}

TEST(Depth, MatchesRaysFromInsideAModelAndFarFromTheOrigin) {
  expect_true_geometry(scene_of({box({-50, 0, -50}, {50, 3, 50}), sphere({0, 1, -0.2}, 0.02)}),
                       looking({0, 1, 0}, {0, 1, -1}));
  const glm::dvec3 far(3000, 0, -2000);
  expect_true_geometry(scene_of({sphere(far, 1), box(far, far + 1.0)}), looking(far + glm::dvec3(1, 2, 7), far));
}

TEST(Depth, MatchesRaysForTheSampleModel) {
  const Scene scene = Scene::load(SAMPLE_MODEL);
  expect_true_geometry(scene, render::choose_camera(*scene.snapshot(), {}, {640, 480}));
}

TEST(Depth, IsTheSameWithAntialiasingAndLeavesOutTheGround) {
  const Scene scene = scene_of({sphere({0, 1, 0}, 1)});
  Options options{.resolution = {96, 64}, .outputs = {.depth = true, .ids = true}, .samples = 1, .ground = false};
  const Frame plain = renderer().render(scene, looking({0, 5, 6}, {0, 1, 0}), options);
  options.samples = 8;
  options.ground = true;
  const Frame fine = renderer().render(scene, looking({0, 5, 6}, {0, 1, 0}), options);
  EXPECT_NE(fine.color, plain.color);
  EXPECT_EQ(fine.depth, plain.depth);
  EXPECT_EQ(fine.ids, plain.ids);
}

Frame draw_with(DepthBuffer buffer, const Scene& scene, double near, double far) {
  return renderer().render(scene, {.near = near, .far = far},
                           {.resolution = {128, 128},
                            .outputs = {.color = false, .depth = true, .ids = true, .z_fighting = true},
                            .depth_buffer = buffer});
}

// The second lies behind the first. It is sorted later, so it wins a tie.
Scene two_walls(double distance, double gap) {
  const auto wall = [&](double z) { return sheet({0, 0, -z}, {distance, 0, distance / 10}, {0, distance, 0}); };
  return scene_of({wall(distance), wall(distance + gap)});
}

TEST(DepthBuffers, EachFightsExactlyWhereItIsTooCoarse) {
  struct Case {
    DepthBuffer buffer;
    double lost_gap, kept_gap;
  };
  for (const auto [buffer, lost_gap, kept_gap] :
       {Case{DepthBuffer::kZ8, 20, 0}, Case{DepthBuffer::kZ16, 0.3, 4}, Case{DepthBuffer::kZ24, 0.002, 0.04},
        Case{DepthBuffer::kZ32, 0, 0.04}, Case{DepthBuffer::kZ32F, 0.002, 0.04}, Case{DepthBuffer::kReversed, 0, 0.001},
        Case{DepthBuffer::kW, 0, 0.001}}) {
    SCOPED_TRACE(render::kDepthBufferNames[static_cast<size_t>(buffer)]);
    const Frame lost = draw_with(buffer, two_walls(100, lost_gap), 0.1, 1000);
    EXPECT_GT(std::ranges::count(lost.ids, 2), 1000);
    EXPECT_GT(std::ranges::count(lost.z_fighting, 1), 15'000);
    ASSERT_EQ(lost.fights.size(), 1U);
    EXPECT_EQ(std::pair(lost.fights[0].first_id, lost.fights[0].second_id), std::pair(1U, 2U));
    if (kept_gap == 0) continue;
    const Frame kept = draw_with(buffer, two_walls(100, kept_gap), 0.1, 1000);
    EXPECT_EQ(std::ranges::count(kept.ids, 2), 0);
    EXPECT_TRUE(kept.fights.empty());
  }
}

TEST(DepthBuffers, DepthIsWhatTheChosenBufferHolds) {
  const Scene ramp = scene_of({sheet({0, 0, -5}, {4, 0, 3}, {0, 9, 0})});
  const auto levels = [&](DepthBuffer buffer) {
    const Frame frame = draw_with(buffer, ramp, 0.5, 100);
    EXPECT_NEAR(frame.depth[64 * 128 + 64], 5, buffer == DepthBuffer::kZ8 ? 0.2 : 0.02);
    return std::set<float>(frame.depth.begin(), frame.depth.begin() + 128).size();
  };
  EXPECT_LT(levels(DepthBuffer::kZ8), 14U);
  for (const DepthBuffer buffer : {DepthBuffer::kNone, DepthBuffer::kZ16, DepthBuffer::kZ32, DepthBuffer::kW})
    EXPECT_EQ(levels(buffer), 128U);
}

TEST(DepthBuffers, OnlyThePaintersAlgorithmFailsOnACycle) {
  const auto slat = [](double degrees) {
    const glm::dvec3 out(std::cos(glm::radians(degrees)), std::sin(glm::radians(degrees)), 0);
    return sheet(out * 0.6 - glm::dvec3(0, 0, 10), {-2 * out.y, 2 * out.x, 0.5}, out * 0.25);
  };
  const Scene scene = scene_of({slat(0), slat(120), slat(240)});
  const std::vector<Hit> hits = Rays(scene).trace({}, {128, 128});
  const auto wrong_pixels = [&](DepthBuffer buffer) {
    const Frame frame = draw_with(buffer, scene, 1, 20);
    size_t wrong = 0;
    for (size_t i = 0; i < hits.size(); ++i) wrong += frame.ids[i] != hits[i].id ? 1 : 0;
    return wrong;
  };
  EXPECT_LT(wrong_pixels(DepthBuffer::kReversed), 10U);
  EXPECT_GT(wrong_pixels(DepthBuffer::kNone), 80U);
}

TEST(DepthBuffers, StepsFollowTheFormulaAndTheDriverAgrees) {
  constexpr double kNear = 0.1, kFar = 1000, kDistance = 50;
  for (const auto& [buffer, bits] :
       {std::pair(DepthBuffer::kZ16, 16), std::pair(DepthBuffer::kZ24, 24), std::pair(DepthBuffer::kZ32, 32)}) {
    const render::DepthRange range{buffer, false, kNear, kFar};
    const double step = (kFar - kNear) * kDistance * kDistance / ((std::exp2(bits) - 1) * kFar * kNear);
    EXPECT_NEAR(render::depth_step(range, kDistance) / step, 1, 1e-9);
    const double measured = renderer().measure_depth_step(range, kDistance) / step;
    bits < 32 ? [&] { EXPECT_NEAR(measured, 1, 0.3); }() : [&] { EXPECT_GT(measured, 100); }();
    const double near = render::near_that_resolves(range, kDistance, step / 10).value_or(0);
    EXPECT_NEAR(near, 10 * kNear, 0.01);
  }
}

TEST(Drivers, LlvmpipeDrawsTheSamePicture) {
  const Scene scene = Scene::load(SAMPLE_MODEL);
  const Options options{.resolution = {640, 360}, .outputs = {.depth = true}};
  const Camera camera = render::choose_camera(*scene.snapshot(), {}, options.resolution);
  render::Renderer system(render::Driver::kSystem);
  ASSERT_TRUE(system.driver().renderer.starts_with("llvmpipe"));
  const Frame ours = renderer().render(scene, camera, options), theirs = system.render(scene, camera, options);
  size_t different = 0;
  for (size_t i = 0; i < ours.depth.size(); ++i) {
    const auto differs = [&](size_t channel) {
      return std::abs(ours.color[4 * i + channel] - theirs.color[4 * i + channel]) > 12;
    };
    different += differs(0) || differs(1) || differs(2) || std::abs(ours.depth[i] - theirs.depth[i]) > 1e-4;
  }
  EXPECT_LE(different, ours.depth.size() / 200);
}

}  // namespace
}  // namespace penumbra::render_test
