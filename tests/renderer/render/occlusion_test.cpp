// Ambient occlusion against rays, and the default view.
#include <gtest/gtest.h>

#include <algorithm>
#include <random>

#include "render/looks.hpp"

namespace penumbra::render_test {
namespace {

constexpr render::Resolution kSmall{320, 240};

std::vector<float> occlusion_of(const Scene& scene, const Camera& camera, render::Resolution size = kSmall) {
  return renderer()
      .render(scene, camera,
              {.resolution = size, .outputs = {.color = false, .ambient_occlusion = true}, .ground = false})
      .ambient_occlusion;
}

// Over the pixels that show the model. Drawing none would be off by more than twice the tolerance.
double mean_occlusion_error(const Scene& scene, const Camera& camera, render::Resolution size = kSmall) {
  const std::vector<float> drawn = occlusion_of(scene, camera, size);
  const Rays rays(scene);
  const std::vector<Hit> hits = rays.trace(camera, size);
  double error = 0, hidden = 0, count = 0;
  for (size_t i = 0; i < hits.size(); i += hits.size() / 8000 | 1U) {
    if (hits[i].id == 0) continue;
    const double traced = traced_occlusion(rays, hits[i], 128);
    error += std::abs(drawn[i] - traced);
    hidden += 1 - traced;
    ++count;
  }
  EXPECT_GT(hidden / count, 0.1);
  testing::Test::RecordProperty("error", scene::text(error / count));
  return error / count;
}

Scene ball_and_block(double floor_half_side, double scale = 1) {
  return scene_of({floor_of(floor_half_side), sphere({-0.3, 0.5, 0}, 0.5), box({0.3, 0, -0.2}, {0.7, 0.6, 0.4})},
                  scale);
}

Scene town() {
  Scene scene = scene_of({floor_of(2)});
  std::mt19937 generator(3);
  const auto random = [&](double low, double high) {
    return std::lerp(low, high, static_cast<double>(generator()) / 0x1p32);
  };
  for (int i = 0; i < 40; ++i) {
    const glm::dvec3 foot{random(-1.7, 1.4), 0, random(-1.7, 1.4)};
    scene.add_mesh("house", box(foot, foot + glm::dvec3{random(0.1, 0.4), random(0.1, 0.8), random(0.1, 0.4)}));
  }
  return scene;
}

Scene table_with_fruit() {
  Scene scene = scene_of({floor_of(1.3), box({-1, 0.7, -0.6}, {1, 0.76, 0.6})});
  for (int i = 0; i < 4; ++i) {
    const glm::dvec3 foot(i % 2 == 0 ? -0.9 : 0.82, 0, i < 2 ? -0.5 : 0.42);
    scene.add_mesh("leg", box(foot, foot + glm::dvec3(0.08, 0.7, 0.08)));
    scene.add_mesh("fruit", sphere({0.25 * i - 0.4, 0.88, 0.1 * (i % 2)}, 0.12));
  }
  return scene;
}

Camera default_camera(const Scene& scene, render::Resolution size = kSmall) {
  return render::choose_camera(*scene.snapshot(), {}, size);
}

TEST(Occlusion, MatchesRaysOnAStillLife) {
  EXPECT_LT(mean_occlusion_error(ball_and_block(1), looking({2, 2, 3}, {0, 0.2, 0})), 0.05);
}

TEST(Occlusion, MatchesRaysInATown) { EXPECT_LT(mean_occlusion_error(town(), looking({4, 5, 6}, {0, 0, 0})), 0.05); }

TEST(Occlusion, MatchesRaysUnderATableInALargePicture) {
  const Scene scene = table_with_fruit();
  EXPECT_LT(mean_occlusion_error(scene, default_camera(scene, {}), {}), 0.05);
}

TEST(Occlusion, MatchesRaysCloseUpOnAFloorAThousandTimesTheSize) {
  const Scene scene = scene_of({floor_of(750), sphere({-0.3, 0.5, 0}, 0.5), box({0.3, 0, -0.2}, {0.7, 0.6, 0.4})});
  EXPECT_LT(mean_occlusion_error(scene, looking({2, 2, 3}, {0, 0.2, 0})), 0.05);
}

TEST(Occlusion, IsTheSameAtAnyScale) {
  const auto at = [](double scale) {
    return occlusion_of(ball_and_block(1, scale), looking(glm::dvec3(2, 2, 3) * scale, {0, 0, 0}));
  };
  const std::vector<float> usual = at(1);
  for (const double scale : {0.001, 1000.0}) {
    const std::vector<float> scaled = at(scale);
    double difference = 0;
    for (size_t i = 0; i < usual.size(); ++i) difference += std::abs(scaled[i] - usual[i]);
    EXPECT_LT(difference / static_cast<double>(usual.size()), 0.001) << scale;
  }
}

TEST(Occlusion, LeavesNoHaloOnAWallFarBehind) {
  const Scene scene = scene_of({sphere({0, 0, 0}, 0.1), sheet({0, 0, -2}, {1, 0, 0}, {0, 1, 0})});
  const Camera camera = looking({0, 0, 1}, {0, 0, 0});
  const std::vector<Hit> hits = Rays(scene).trace(camera, kSmall);
  const std::vector<float> drawn = occlusion_of(scene, camera);
  const std::vector<bool> away =
      away_from_edges(kSmall, 8, [&](size_t a, size_t b) { return hits[a].id != hits[b].id; });
  double hidden = 0, count = 0;
  for (size_t i = 0; i < hits.size(); ++i) {
    if (hits[i].id != 2) continue;
    // One blocked ray is 2% of the light, and at an edge fewer pixels share their rays.
    ASSERT_GT(drawn[i], away[i] ? 0.95 : 0.9) << i;
    if (away[i]) continue;
    hidden += 1 - drawn[i];
    ++count;
  }
  EXPECT_LT(hidden / count, 0.01);
}

TEST(Occlusion, HasNoNoiseOnAFloor) {
  const Scene scene = ball_and_block(1);
  const Camera camera = looking({2, 2, 3}, {0, 0.2, 0});
  const std::vector<Hit> hits = Rays(scene).trace(camera, kSmall);
  const std::vector<bool> away =
      away_from_edges(kSmall, 4, [&](size_t a, size_t b) { return hits[a].id != hits[b].id; });
  const std::vector<float> drawn = occlusion_of(scene, camera);
  double squares = 0, count = 0;
  for (size_t i = 1; i + 1 < hits.size(); ++i) {
    if (hits[i].id != 1 || !away[i]) continue;
    squares += std::pow(drawn[i] - (drawn[i - 1] + drawn[i + 1]) / 2, 2);
    ++count;
  }
  EXPECT_LT(std::sqrt(squares / count), 1.0 / 255);
}

TEST(Occlusion, DarkensTheCornersOfAClosedRoomAndNotAllOfIt) {
  const Scene room = scene_of({box({-2, 0, -2}, {2, 2.5, 2})});
  const auto towards = [&](const glm::dvec3& point) {
    return occlusion_of(room, looking({0.5, 1.2, 1}, point))[120 * 320 + 160];
  };
  EXPECT_GT(towards({0, 1.2, -2}), 0.95);
  EXPECT_LT(towards({-1.97, 0, -1.97}), 0.7);
}

TEST(Occlusion, FollowsTheHolesOfATexture) {
  const auto under = [](uint8_t alpha) {
    Scene scene = scene_of({floor_of(1)});
    scene::Geometry roof = sheet({0, 0.3, 0}, {1, 0, 0}, {0, 0, 1});
    roof.uvs[0] = {{0, 0}, {1, 0}, {1, 1}, {0, 1}};
    Material leaf{.alpha_mode = scene::AlphaMode::kMask};
    leaf.textures[scene::kBaseColorMap].image = scene.add_image({1, 1, {255, 255, 255, alpha}});
    scene.add_mesh("roof", roof, scene.add_material(leaf));
    return occlusion_of(scene, looking({0, 0.5, 5}, {0, 0, 0}))[120 * 320 + 160];
  };
  EXPECT_LT(under(255), 0.2);
  EXPECT_GT(under(0), 0.99);
}

TEST(Occlusion, DarkensTheDefaultPictureUnlessItIsSwitchedOff) {
  const Scene scene = ball_and_block(1);
  const Camera crease = looking({3, 1, 0}, {0.72, 0, 0});
  const double with = centre_of(scene, crease, {.default_light = false}).g;
  EXPECT_LT(with, 0.8 * centre_of(scene, crease, {.default_light = false, .ambient_occlusion = false}).g);
  EXPECT_LT(with, 0.8 * centre_of(scene, crease, {.default_light = false, .plain = true}).g);
}

Scene beside_its_own_low_lamp() {
  scene::Model model = scene_of({box({0, 0, 0}, {1, 1, 1})}).model();
  model.nodes[0].light = scene::append_item(
      model.lights, scene::Light{.type = scene::LightType::kPoint, .position = {-1, 1.1, 2}, .intensity = 10});
  return Scene(model);
}

TEST(Framing, FillsThePictureWithTheModelAndItsWholeShadow) {
  for (const Scene& scene : {Scene::load(SAMPLE_MODEL), scene_of({box({0, 0, 0}, {1, 8, 1})}),
                             scene_of({box({0, 0, 0}, {8, 1, 1})}), scene_of({box({0, 0, 0}, {1, 1, 1})}),
                             scene_of({sphere({9, 9, 9}, 1)}), table_with_fruit(), beside_its_own_low_lamp()}) {
    for (const render::Resolution size : {render::Resolution{192, 108}, {128, 128}, {96, 160}}) {
      const Frame frame = renderer().render(scene, default_camera(scene, size),
                                            {.resolution = size, .background_color = glm::dvec3(1)});
      scene::Box seen;
      for (size_t i = 0; i < size.pixels(); ++i) {
        if (frame.color[4 * i + 2] < 252) seen.add(glm::dvec3(i % size.width, i / size.width, 0));
      }
      EXPECT_GT(std::min(seen.min.x, seen.min.y), 0) << size.width;
      EXPECT_LT(seen.max.x, size.width - 1) << size.width;
      EXPECT_LT(seen.max.y, size.height - 1) << size.width;
      EXPECT_GT(std::max(seen.size().x / size.width, seen.size().y / size.height), 0.75) << size.width;
    }
  }
}

}  // namespace
}  // namespace penumbra::render_test
