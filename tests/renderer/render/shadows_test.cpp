// Shadow masks against rays, and what sets each mode and fit apart.
#include <gtest/gtest.h>

#include <algorithm>
#include <set>
#include <span>

#include "render/rays.hpp"

namespace penumbra::render_test {
namespace {

using render::ShadowFit;
using render::ShadowMode;

constexpr render::Outputs kMask{.color = false, .shadow_mask = true};

// Of the pixels more than `reach` from a true edge, the share that is not lit or dark as a ray says.
double wrong_share(const Scene& scene, const Camera& camera, Options options = {}, int reach = 8) {
  options.outputs = kMask;
  if (options.lights.empty()) options.lights = {{.direction = -render::bearing({0, 1, 0}, -32, 52)}};
  const Frame frame = renderer().render(scene, camera, options);
  const Rays rays(scene);
  const std::vector<Hit> hits = rays.trace(camera, options.resolution);
  const scene::Light light = options.lights.front();
  std::vector<bool> lit(hits.size());
  for (size_t i = 0; i < hits.size(); ++i) lit[i] = hits[i].id == 0 || rays.reaches(hits[i], light);
  const std::vector<bool> away =
      away_from_edges(options.resolution, reach, [&](size_t a, size_t b) { return lit[a] != lit[b]; });
  double judged = 0, dark = 0, wrong = 0;
  for (size_t i = 0; i < hits.size(); ++i) {
    if (!away[i] || hits[i].id == 0) continue;
    ++judged;
    dark += lit[i] ? 0 : 1;
    wrong += std::abs(frame.shadow_mask[i] - (lit[i] ? 1.0F : 0.0F)) > 0.02 ? 1 : 0;
  }
  EXPECT_GT(dark, 500);
  return wrong / judged;
}

Scene still_life(double floor_half_side, double scale = 1) {
  return scene_of({floor_of(floor_half_side), sphere({-0.3, 0.5, 0}, 0.5), box({0.3, 0, -0.2}, {0.7, 0.6, 0.4})},
                  scale);
}

TEST(Shadows, MatchRaysAtAnyScale) {
  for (const double scale : {0.001, 1.0, 1000.0}) {
    EXPECT_LE(wrong_share(still_life(2, scale), looking(glm::dvec3(3, 3, 1) * scale, {0, 0, 0})), 0.001) << scale;
  }
  EXPECT_LE(wrong_share(still_life(2), looking({3, 3, 1}, {0, 0, 0}, 2)), 0.001);
}

TEST(Shadows, MatchRaysOnTheSampleModel) {
  Scene scene = Scene::load(SAMPLE_MODEL);
  const Camera camera = render::choose_camera(*scene.snapshot(), {}, {});
  scene.add_mesh("floor", floor_of(0.5));
  EXPECT_LE(wrong_share(scene, camera), 0.001);
}

TEST(Shadows, MatchRaysCloseUpOnAFloorAThousandTimesTheSize) {
  EXPECT_LE(wrong_share(still_life(750), looking({3, 2, 1}, {0, 0.2, 0})), 0.001);
  EXPECT_LE(wrong_share(still_life(750), looking({4, 0.7, -1}, {0, 0.4, 0})), 0.001);
}

TEST(Shadows, MatchRaysForPointAndSpotLights) {
  using enum scene::LightType;
  const Camera camera = looking({3, 4, 2}, {0, 0, 0});
  for (const scene::Light& light :
       {scene::Light{.type = kPoint, .position = {-3, 4, 2}},
        scene::Light{.type = kPoint, .position = {0.25, 0.9, 0.6}},
        scene::Light{.type = kSpot, .position = {-2, 3, 1}, .direction = {2, -3, -1}, .outer_cone_degrees = 25}}) {
    EXPECT_LE(wrong_share(still_life(3), camera, {.lights = {light}}), 0.001) << light.position.x;
  }
}

TEST(Shadows, NoAcneUnderLightFiveDegreesAboveAPlane) {
  for (const double scale : {0.001, 1.0, 1000.0}) {
    for (size_t mode = 1; mode < render::kShadowModeNames.size(); ++mode) {
      const glm::dvec3 direction(0.8, -std::tan(glm::radians(5.0)), 0.6);
      const Frame frame =
          renderer().render(scene_of({floor_of(2)}, scale), looking(glm::dvec3(1, 3, 3) * scale, {0, 0, 0}),
                            {.resolution = {320, 180},
                             .outputs = kMask,
                             .ground = false,
                             .lights = {{.direction = direction}},
                             .shadows = static_cast<ShadowMode>(mode)});
      EXPECT_GE(std::ranges::min(frame.shadow_mask), 0.999F) << scale << " " << render::kShadowModeNames[mode];
    }
  }
}

TEST(Shadows, NoGapAtContact) {
  for (const double scale : {0.001, 1.0, 1000.0}) {
    const Scene scene = scene_of({floor_of(2), box({-1, 0, -1}, {0, 1, 1})}, scale);
    const Frame frame = renderer().render(scene, looking(glm::dvec3(0, 5, 0) * scale, {0, 0, 0}, 2 * scale),
                                          {.outputs = kMask, .lights = {{.direction = {1, -1, 0}}}});
    const float* beside_the_box = &frame.shadow_mask[size_t{360} * 1280 + 640];
    EXPECT_LT(*std::max_element(beside_the_box, beside_the_box + 200), 0.05F) << scale;
  }
}

// From above: the floor under the edge of a roof, which runs along z, or at a slant, and is itself out of sight.
std::vector<float> edge_mask(Options options, double seen_width, double roof_height = 1, double slant = 0) {
  const Scene scene = scene_of({floor_of(4), sheet({-1, roof_height, 0}, {1, 0, 0}, {slant, 0, 1})});
  options.outputs = kMask;
  if (options.lights.empty()) options.lights = {{.direction = {0, -1, 0}}};
  const double height = seen_width * options.resolution.height / options.resolution.width;
  return renderer().render(scene, looking({0, roof_height / 2, 0}, {0, 0, 0}, height), options).shadow_mask;
}

double share_between(std::span<const float> mask, float low, float high) {
  return static_cast<double>(std::ranges::count_if(mask, [&](float lit) { return lit > low && lit < high; })) /
         static_cast<double>(mask.size());
}

// Sixteen pixels to a texel.
std::vector<float> magnified_edge(ShadowMode mode, double slant = 0) {
  return edge_mask({.resolution = {256, 64}, .shadows = mode, .shadow_fit = ShadowFit::kFitted, .shadow_map_size = 262},
                   0.5, 1, slant);
}

TEST(ShadowModes, OffAndHardHaveNoPenumbra) {
  EXPECT_EQ(std::ranges::min(magnified_edge(ShadowMode::kOff)), 1);
  const std::vector<float> hard = magnified_edge(ShadowMode::kHard);
  EXPECT_EQ(std::set(hard.begin(), hard.end()), std::set({0.0F, 1.0F}));
}

TEST(ShadowModes, Pcf1RampsOverOneTexelAndPcf16OverFour) {
  EXPECT_NEAR(share_between(magnified_edge(ShadowMode::kPcf1), 0, 1) * 256, 16, 1.5);
  EXPECT_NEAR(share_between(magnified_edge(ShadowMode::kPcf16), 0, 1) * 256, 64, 1.5);
}

TEST(ShadowModes, EachBlockOfPcf4AveragesToPcf16) {
  const std::vector<float> four = magnified_edge(ShadowMode::kPcf4, 0.4),
                           sixteen = magnified_edge(ShadowMode::kPcf16, 0.4);
  float largest_dither = 0;
  for (size_t y = 0; y < 64; y += 2) {
    for (size_t at = y * 256; at < (y + 1) * 256; at += 2) {
      const auto block = [at](const std::vector<float>& mask) {
        return (mask[at] + mask[at + 1] + mask[at + 256] + mask[at + 257]) / 4;
      };
      ASSERT_NEAR(block(four), block(sixteen), 0.02);
      largest_dither = std::max(largest_dither, std::abs(four[at] - sixteen[at]));
    }
  }
  EXPECT_GT(largest_dither, 0.1);
}

TEST(ShadowModes, StochasticAveragesOverThePixelsFootprintFromAFixedSeed) {
  // Eight texels to a pixel: a filter in texels would leave most edge pixels wholly lit or dark.
  const auto partly_lit = [](ShadowMode mode) {
    const Options options{
        .resolution = {64, 64}, .shadows = mode, .shadow_fit = ShadowFit::kFitted, .shadow_map_size = 4096};
    EXPECT_EQ(edge_mask(options, 1, 1, 0.3), edge_mask(options, 1, 1, 0.3));
    return share_between(edge_mask(options, 1, 1, 0.3), 0.01F, 0.99F) * 64;
  };
  EXPECT_NEAR(partly_lit(ShadowMode::kStochastic), 1.2, 0.4);
  EXPECT_LT(partly_lit(ShadowMode::kPcf1), 0.3);
}

TEST(ShadowModes, Pcf16IsASmoothRampAcrossAThousandPixels) {
  const Options options{.resolution = {2048, 16}, .shadow_fit = ShadowFit::kFitted, .shadow_map_size = 262};
  const std::vector<float> mask = edge_mask(options, 0.25, 1, 0.2);
  EXPECT_GT(share_between(mask, 0, 1) * 2048, 1000);
  for (size_t i = 0; i + 2048 < mask.size(); ++i) {
    if (i % 2048 != 2047) ASSERT_LE(std::abs(mask[i + 1] - mask[i]), 1.0 / 255);
    ASSERT_LE(std::abs(mask[i + 2048] - mask[i]), 1.0 / 255);
  }
}

TEST(ShadowModes, SoftPenumbraIsAsWideAsAnAreaLights) {
  using enum scene::LightType;
  constexpr render::Resolution kSize{400, 8};
  constexpr int kLightSamples = 400;
  for (const double roof_height : {0.5, 2.0}) {
    for (const scene::Light& light : {scene::Light{.direction = {0, -1, 0}, .size = 8},
                                      scene::Light{.type = kPoint, .position = {0, 8, 0}, .size = 1}}) {
      const Rays rays(scene_of({floor_of(4), sheet({-1, roof_height, 0}, {1, 0, 0}, {0, 0, 1})}));
      std::vector<float> traced;
      for (const Hit& hit :
           rays.trace(looking({0, roof_height / 2, 0}, {0, 0, 0}, 1.0 / kSize.width), {kSize.width, 1})) {
        traced.push_back(0);
        for (int i = 0; i < kLightSamples; ++i) {
          const glm::dvec3 on_disc =
              glm::dvec3(std::cos(i * 2.39996), 0, std::sin(i * 2.39996)) * std::sqrt((i + 0.5) / kLightSamples);
          scene::Light point = light;
          point.position += on_disc * light.size / 2.0;
          point.direction += on_disc * std::tan(glm::radians(light.size / 2));
          traced.back() += rays.reaches(hit, point) ? 1.0F / kLightSamples : 0;
        }
      }
      const std::vector<float> drawn =
          edge_mask({.resolution = kSize, .lights = {light}, .shadows = ShadowMode::kSoft, .shadow_map_size = 2048}, 1,
                    roof_height);
      EXPECT_NEAR(share_between(drawn, 0.1F, 0.9F) / share_between(traced, 0.1F, 0.9F), 1, 0.25)
          << roof_height << " " << light.size;
    }
  }
}

TEST(ShadowFits, CascadesAndPerspectiveSpendTheirTexelsNearTheCamera) {
  const auto blurred_share = [](ShadowFit fit) {
    const Options options{.resolution = {640, 360},
                          .outputs = kMask,
                          .lights = {{.direction = {0.5, -1, 0.2}}},
                          .shadow_fit = fit,
                          .shadow_map_size = 1024};
    const Frame frame = renderer().render(still_life(60), looking({0, 1.2, 5}, {0, 0.3, 0}), options);
    return share_between(frame.shadow_mask, 0.02F, 0.98F);
  };
  const double fitted = blurred_share(ShadowFit::kFitted), perspective = blurred_share(ShadowFit::kPerspective);
  EXPECT_LT(perspective, fitted / 2);
  EXPECT_LT(blurred_share(ShadowFit::kCascaded), fitted / 4);
  EXPECT_LT(blurred_share(ShadowFit::kAuto), fitted / 4);
  for (const ShadowFit fit : {ShadowFit::kFitted, ShadowFit::kCascaded, ShadowFit::kPerspective}) {
    EXPECT_LE(wrong_share(still_life(2), looking({3, 2, 1}, {0, 0, 0}), {.resolution = {640, 360}, .shadow_fit = fit}),
              0.001);
  }
}

}  // namespace
}  // namespace penumbra::render_test
