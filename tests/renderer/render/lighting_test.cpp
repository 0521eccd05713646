// Surroundings against a path tracer, and the units of light.
#include <gtest/gtest.h>

#include <numbers>

#include "render/looks.hpp"

namespace penumbra::render_test {
namespace {

using std::numbers::pi;
using enum scene::LightType;

const Camera kFromAbove = looking({0, 3, 0.001}, {0, 0, 0});

// The worst share by which the renderer is off the path tracer, in any channel of any of three rings about the centre.
double worst_error(const Scene& scene, const Material& material, const Camera& camera, const Sky& sky,
                   const SkyFile& file) {
  constexpr render::Resolution kSize{32, 32};
  const Frame frame = renderer().render(
      scene, camera,
      {.resolution = kSize, .outputs = kLinear, .samples = 1, .ground = false, .hdri_file = file.path()});
  const std::vector<glm::dvec3> traced = trace_paths(scene, material, camera, kSize, sky, 96);
  std::array<glm::dvec3, 3> drawn_sums{}, traced_sums{};
  for (int i = 0; i < 32 * 32; ++i) {
    const auto ring = static_cast<size_t>(glm::length(glm::dvec2(i % 32, i / 32) - 15.5) / 5);
    if (ring >= 3) continue;
    drawn_sums[ring] += linear_at(frame, i % 32, i / 32);
    traced_sums[ring] += traced[i];
  }
  double worst = 0;
  for (int i = 0; i < 9; ++i)
    worst = std::max(worst, std::abs(drawn_sums[i / 3][i % 3] / traced_sums[i / 3][i % 3] - 1));
  return worst;
}

TEST(Furnace, MatchesAPathTracerAtEveryRoughness) {
  const SkyFile file(even_sky(0.5));
  const scene::Geometry ball = sphere({0, 0, 0}, 1);
  for (int tenths = 0; tenths <= 10; ++tenths) {
    for (const float metallic : {0.0F, 1.0F}) {
      for (const glm::vec4& color : {glm::vec4(1), glm::vec4(0.9, 0.5, 0.1, 1)}) {
        const Material material{
            .base_color = color, .metallic = metallic, .roughness = static_cast<float>(tenths) / 10};
        EXPECT_LT(
            worst_error(scene_with({{ball, material}}), material, looking({0, 0, 3.8}, {0, 0, 0}), even_sky(0.5), file),
            0.02)
            << tenths << " " << metallic << " " << color.b;
      }
    }
  }
}

TEST(Furnace, MatchesAPathTracerWhereWhiteThingsLightEachOther) {
  const SkyFile file(even_sky(0.5));
  const Material white{.base_color = glm::vec4(1)};
  const Scene scene = scene_with(
      {{floor_of(2), white}, {sphere({-0.3, 0.5, 0}, 0.5), white}, {box({0.3, 0, -0.2}, {0.7, 0.6, 0.4}), white}});
  EXPECT_LT(worst_error(scene, white, looking({1, 3, 2}, {0, 0, 0}), even_sky(0.5), file), 0.02);
}

TEST(Furnace, HidesEveryWhiteMaterial) {
  const SkyFile file(even_sky(0.5));
  const glm::vec4 white(1);
  for (const Material& material :
       {Material{.base_color = white, .metallic = 0.5F, .roughness = 1}, Material{.base_color = white, .ior = 2.4F},
        Material{.base_color = white, .specular = 0.3F}, Material{.base_color = white, .clearcoat = 1},
        Material{.base_color = white, .sheen_color = white, .sheen_roughness = 0.5F},
        Material{.base_color = white, .metallic = 1, .anisotropy = 1},
        Material{.base_color = white, .transmission = 1, .thickness = 1}}) {
    const Frame frame = renderer().render(scene_with({{sphere({0, 0, 0}, 1), material}}), looking({0, 0, 5}, {0, 0, 0}),
                                          {.resolution = {32, 32},
                                           .outputs = {.linear_color = true},
                                           .ground = false,
                                           .hdri_file = file.path(),
                                           .hdri_skybox = true});
    for (int i = 0; i < 32 * 32; ++i)
      ASSERT_LT(glm::distance(linear_at(frame, i % 32, i / 32), glm::dvec3(0.5)), 0.005);
    EXPECT_NEAR(frame.color[size_t{4} * (16 * 32 + 16)], 188, 1);
  }
}

TEST(Hdri, ReflectionsAreBlurredAsAPathTracerBlursThem) {
  const Sky sky = [](const glm::dvec3& direction) {
    return glm::dvec3(0.6 + 0.4 * direction.y, direction.z > 0.5 ? 1 : 0.25, direction.z > -0.3 ? 0.25 : 1);
  };
  const SkyFile file(sky, 256);
  for (const float roughness : {0.0F, 0.25F, 0.5F, 0.75F, 1.0F}) {
    const Material metal{.base_color = glm::vec4(1), .metallic = 1, .roughness = roughness};
    EXPECT_LT(
        worst_error(scene_with({{sphere({0, 0, 0}, 1), metal}}), metal, looking({0, 0, 3.8}, {0, 0, 0}), sky, file),
        0.15)
        << roughness;
  }
}

TEST(Hdri, ItsSunCastsAShadowAndKeepsItsStrength) {
  // It stands 45 degrees high, towards +X.
  const Sky sky = [](const glm::dvec3& direction) {
    return glm::dvec3(glm::dot(direction, glm::normalize(glm::dvec3(1, 1, 0))) > 0.998 ? 256 : 0.125);
  };
  const SkyFile file(sky, 512);
  const Scene scene = scene_with({{floor_of(4), matt(glm::vec3(1))}, {sphere({0, 2, 0}, 0.3), matt(glm::vec3(1))}});
  const auto floor_at = [&](const glm::dvec3& point, double rotation) {
    return centre_of(scene, looking(point + glm::dvec3(0, 1, 0.001), point),
                     {.hdri_file = file.path(), .hdri_rotation = rotation})
        .g;
  };
  const double sunlit = 0.125 + 256 * 2 * 0.002 * std::sqrt(0.5);
  EXPECT_NEAR(floor_at({2, 0, 0}, 0), sunlit, 0.03);
  EXPECT_NEAR(floor_at({-2, 0, 0}, 0), 0.125, 0.02);
  EXPECT_NEAR(floor_at({-2, 0, 0}, 90), sunlit, 0.03);
  EXPECT_NEAR(floor_at({0, 0, 2}, 90), 0.125, 0.02);
}

TEST(Hdri, TheSkyboxAndAMirrorShowTheSameDirections) {
  const Sky sky = [](const glm::dvec3& direction) { return 0.5 + 0.4 * direction; };
  const SkyFile file(sky, 128);
  const Scene mirror =
      scene_with({{sphere({0, 0, 0}, 1), {.base_color = glm::vec4(1), .metallic = 1, .roughness = 0}}});
  const Options options{.hdri_file = file.path(), .hdri_skybox = true};
  for (const glm::dvec3& towards :
       {glm::dvec3(1, 0, 0), glm::dvec3(-1, 0, 0), glm::dvec3(0, 0.6, 0.8), glm::dvec3(0.36, -0.8, -0.48)}) {
    EXPECT_RGB_NEAR(centre_of(mirror, looking(towards * 3.0, towards * 4.0), options), sky(towards), 0.02);
    EXPECT_RGB_NEAR(centre_of(mirror, looking(towards * 3.0, {0, 0, 0}), options), sky(towards), 0.02);
  }
}

TEST(Studio, GivesAMirrorBrightAndDarkPartsFromEverySide) {
  const Scene mirror =
      scene_with({{sphere({0, 0, 0}, 1), {.base_color = glm::vec4(1), .metallic = 1, .roughness = 0}}});
  for (const glm::dvec3& eye : {glm::dvec3(0, 0, 5), glm::dvec3(5, 0, 0), glm::dvec3(0, 0, -5), glm::dvec3(-5, 0, 0)}) {
    const Frame frame =
        renderer().render(mirror, looking(eye, {0, 0, 0}),
                          {.resolution = {64, 64}, .outputs = kLinear, .ground = false, .default_light = false});
    scene::Box range;
    for (int i = 0; i < 64 * 64; ++i) range.add(linear_at(frame, i % 64, i / 64));
    EXPECT_LT(range.min.g, 0.2);
    EXPECT_GT(range.max.g, 2);
  }
}

TEST(Lights, AreInLuxAndCandela) {
  const Scene paper = scene_with({{floor_of(1), matt(glm::vec3(0.5))}});
  const auto under = [&](const scene::Light& light, std::optional<double> exposure = {}) {
    return centre_of(paper, kFromAbove, {.lights = {light}, .ambient = 0, .exposure = exposure}).g;
  };
  EXPECT_NEAR(under({.direction = {0, -1, 0}, .intensity = 10}), 0.5 * 10 / pi, 1e-3);
  EXPECT_NEAR(under({.type = kPoint, .position = {0, 2, 0}, .intensity = 10}), 0.5 * 10 / 4 / pi, 1e-3);
  EXPECT_NEAR(under({.type = kSpot, .position = {0, 4, 0}, .direction = {0, -1, 0}, .intensity = 10}),
              0.5 * 10 / 16 / pi, 1e-3);
  EXPECT_NEAR(under({.direction = {0, -1, 0}, .intensity = 10}, -2), 0.5 * 10 / 4 / pi, 1e-3);
  EXPECT_EQ(centre_of(paper, kFromAbove, {.default_light = false, .ambient = 0}).g, 0);
}

Scene lit_by_its_own(const scene::Light& light, double speck_distance) {
  scene::Model model =
      scene_with({{floor_of(1), matt(glm::vec3(0.5))}, {sphere({speck_distance, 0, 0}, 0.001, 4), {}}}).model();
  model.nodes[0].light = scene::append_item(model.lights, light);
  return Scene(model);
}

TEST(Lights, OfAFileDoNotFollowItsBounds) {
  for (const bool is_unitless : {false, true}) {
    const scene::Light lamp{.type = kPoint, .position = {0, 1, 0}, .is_unitless = is_unitless};
    EXPECT_NEAR(centre_of(lit_by_its_own(lamp, 0.9), kFromAbove, {.ambient = 0}).g,
                centre_of(lit_by_its_own(lamp, 50), kFromAbove, {.ambient = 0}).g, 1e-4);
  }
}

TEST(Lights, OfAFileThatWouldBlindAreDimmedOnScreenAlone) {
  const Scene scene = lit_by_its_own({.direction = {0, -1, 0}, .intensity = 50000}, 0.9);
  Options options{.resolution = {1, 1}, .outputs = {.linear_color = true}, .ambient = 0};
  const Frame frame = renderer().render(scene, kFromAbove, options);
  EXPECT_NEAR(frame.linear_color[0], 0.5 * 50000 / pi, 1);
  EXPECT_NEAR(frame.color[0], 145, 30);
  options.exposure = 0;
  EXPECT_EQ(renderer().render(scene, kFromAbove, options).color[0], 255);
}

TEST(Lights, AllShineHoweverMany) {
  const Scene paper = scene_with({{floor_of(1), matt(glm::vec3(1))}});
  for (const size_t count : {17, 40, 300}) {
    const std::vector lights(
        count, scene::Light{.type = kPoint, .position = {0, 2, 0}, .intensity = 4 * pi / static_cast<double>(count)});
    EXPECT_NEAR(centre_of(paper, kFromAbove, {.lights = lights, .ambient = 0}).g, 1, 0.005) << count;
  }
}

TEST(ToneMapping, EachCurveHasItsOwnValues) {
  const auto shown = [](float radiance, render::ToneMapping curve) {
    const Scene lamp =
        scene_with({{floor_of(1), {.base_color = {0, 0, 0, 1}, .emissive = glm::vec3(radiance), .specular = 0}}});
    return renderer().render(lamp, kFromAbove, {.resolution = {1, 1}, .tone_mapping = curve}).color[0];
  };
  using enum render::ToneMapping;
  EXPECT_NEAR(shown(0.5F, kPhoto), 188, 1);
  EXPECT_NEAR(shown(0.5F, kNone), 188, 1);
  EXPECT_NEAR(shown(0.5F, kNeutral), 181, 1);
  EXPECT_NEAR(shown(0.5F, kFilmic), 177, 1);
  EXPECT_EQ(shown(1.5F, kNone), 255);
  for (const render::ToneMapping curve : {kPhoto, kNeutral, kFilmic}) EXPECT_LT(shown(1.5F, curve), shown(3, curve));
}

}  // namespace
}  // namespace penumbra::render_test
