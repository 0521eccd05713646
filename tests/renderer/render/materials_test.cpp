// Transparency, and each of glTF's layers, against values that can be worked out by hand.
#include <gtest/gtest.h>

#include <algorithm>
#include <numbers>
#include <random>

#include "render/looks.hpp"

namespace penumbra::render_test {
namespace {

using scene::AlphaMode;

const Camera kHeadOn = looking({0, 0, 5}, {0, 0, 0});
const glm::vec4 kWhite(1);
const glm::vec4 kBlack(0, 0, 0, 1);

scene::Geometry pane_at(double z, double x = 0) {
  scene::Geometry pane = sheet({x, 0, z}, {1, 0, 0}, {0, 1, 0});
  pane.uvs[0] = {{0, 1}, {1, 1}, {1, 0}, {0, 0}};
  return pane;
}

Material veil(const glm::vec4& color) { return {.base_color = color, .alpha_mode = AlphaMode::kBlend, .unlit = true}; }

// Of even light, at that angle from the normal.
glm::dvec3 share_returned(const Material& material, double degrees = 0) {
  static const SkyFile file(even_sky(1));
  const Camera camera =
      looking(5.0 * glm::dvec3(std::sin(glm::radians(degrees)), 0, std::cos(glm::radians(degrees))), {0, 0, 0});
  return centre_of(scene_with({{pane_at(0), material}}), camera, {.hdri_file = file.path()});
}

TEST(Layers, IorAndSpecularSetTheReflectance) {
  EXPECT_NEAR(share_returned({.base_color = kBlack, .roughness = 0}).g, 0.04, 0.002);
  EXPECT_NEAR(share_returned({.base_color = kBlack, .roughness = 0, .ior = 3}).g, 0.25, 0.002);
  EXPECT_RGB_NEAR(
      share_returned({.base_color = kBlack, .roughness = 0, .specular = 0.5F, .specular_color = {10, 1, 0}}),
      glm::dvec3(0.2, 0.02, 0), 0.002);
}

TEST(Layers, ASpecularGlossinessMetalIsThatMetal) {
  const glm::vec3 gold(1, 0.77, 0.34);
  EXPECT_RGB_NEAR(share_returned({.base_color = kBlack, .ior = 0, .specular_color = gold}, 50),
                  share_returned({.base_color = {gold, 1}, .metallic = 1}, 50), 0.002);
}

TEST(Layers, AClearcoatReflectsWhiteAndDimsWhatIsBelow) {
  EXPECT_RGB_NEAR(share_returned({.base_color = {1, 0, 0, 1}, .emissive = {0, 1, 0}, .specular = 0, .clearcoat = 1}),
                  glm::dvec3(1, 1, 0.04), 0.003);
}

TEST(Layers, SheenShowsAtAGraze) {
  const Material velvet{.base_color = kBlack, .specular = 0, .sheen_color = {0, 0, 1}, .sheen_roughness = 0.4F};
  EXPECT_GT(share_returned(velvet, 80).b, 0.3);
  EXPECT_LT(share_returned(velvet).b, 0.1);
  EXPECT_EQ(share_returned(velvet, 80).r, 0);
}

TEST(Layers, AFilmReflectsTheColourOfFourTimesItsOpticalThickness) {
  // On a base of a lower index, a quarter of a wave reflects most.
  const auto film = [](float wavelength) {
    return share_returned({.base_color = kBlack,
                           .roughness = 0,
                           .iridescence = 1,
                           .iridescence_ior = 2,
                           .iridescence_thickness_max = 3 * wavelength / 8});
  };
  EXPECT_GT(film(450).b, 1.5 * film(450).r);
  EXPECT_GT(film(640).r, 1.5 * film(640).b);
  EXPECT_NEAR(film(540).g, std::pow((4 - 1.5) / (4 + 1.5), 2), 0.03);
}

TEST(Layers, AnisotropyStretchesAHighlightAlongItsDirection) {
  const auto glint = [](float rotation, const glm::dvec3& aside) {
    const Material brushed{
        .base_color = kWhite, .metallic = 1, .roughness = 0.2F, .anisotropy = 0.8F, .anisotropy_rotation = rotation};
    return centre_of(scene_with({{pane_at(0), brushed}}), kHeadOn,
                     {.lights = {{.direction = -aside - glm::dvec3(0, 0, 2)}}, .ambient = 0})
        .g;
  };
  EXPECT_GT(glint(0, {1, 0, 0}), 100 * glint(0, {0, 1, 0}));
  constexpr float kEighth = std::numbers::pi_v<float> / 4;
  EXPECT_GT(glint(kEighth, {1, 1, 0}), 100 * glint(kEighth, {1, -1, 0}));
}

TEST(Layers, EachMapScalesItsFactor) {
  const Material all{.base_color = {0.5, 0.5, 0.5, 1},
                     .roughness = 0.4F,
                     .transmission = 0.5F,
                     .thickness = 1,
                     .attenuation_distance = 1,
                     .attenuation_color = glm::vec3(0.5),
                     .clearcoat = 1,
                     .clearcoat_roughness = 0.5F,
                     .sheen_color = glm::vec3(1),
                     .sheen_roughness = 0.5F,
                     .iridescence = 0.5F,
                     .anisotropy = 0.5F};
  const auto drawn = [](Material material, scene::TextureRole role = scene::kTextureRoleCount,
                        const std::vector<uint8_t>& texel = {}) {
    Scene scene;
    if (!texel.empty()) material.textures[role].image = scene.add_image({1, 1, texel});
    scene.add_mesh("pane", pane_at(0), scene.add_material(material));
    return centre_of(scene, looking({3, 1, 3}, {0, 0, 0}), {.lights = {{.direction = {2, 0, -3}}}});
  };
  const auto expect_same = [&](scene::TextureRole role, const std::vector<uint8_t>& texel, auto Material::* factor,
                               auto value) {
    Material scaled = all;
    scaled.*factor = value;
    EXPECT_LT(glm::distance(drawn(all, role, texel), drawn(scaled)), 2e-3) << int{role};
    EXPECT_GT(glm::distance(drawn(all), drawn(scaled)), 4e-3) << int{role};
  };
  expect_same(scene::kSpecularMap, {255, 255, 255, 0}, &Material::specular, 0.0F);
  expect_same(scene::kSpecularColorMap, {0, 188, 0, 255}, &Material::specular_color, glm::vec3(0, 0.5, 0));
  expect_same(scene::kGlossinessMap, {255, 255, 255, 0}, &Material::roughness, 1.0F);
  expect_same(scene::kThicknessMap, {255, 51, 255, 255}, &Material::thickness, 0.2F);
  expect_same(scene::kClearcoatMap, {0, 255, 255, 255}, &Material::clearcoat, 0.0F);
  expect_same(scene::kClearcoatRoughnessMap, {255, 0, 255, 255}, &Material::clearcoat_roughness, 0.0F);
  expect_same(scene::kSheenColorMap, {188, 0, 0, 255}, &Material::sheen_color, glm::vec3(0.5, 0, 0));
  expect_same(scene::kSheenRoughnessMap, {255, 255, 255, 51}, &Material::sheen_roughness, 0.1F);
  expect_same(scene::kIridescenceMap, {0, 255, 255, 255}, &Material::iridescence, 0.0F);
  expect_same(scene::kIridescenceThicknessMap, {255, 0, 255, 255}, &Material::iridescence_thickness_max, 100.0F);
  expect_same(scene::kAnisotropyMap, {255, 128, 0, 255}, &Material::anisotropy, 0.0F);
  EXPECT_GT(glm::distance(drawn(all, scene::kClearcoatNormalMap, {40, 128, 220, 255}), drawn(all)), 6e-3);
}

TEST(Layers, AnyMixOfLayersMapsAndLooksIsDrawn) {
  std::mt19937 generator(17);
  const auto coin = [&generator] { return generator() % 2 == 0; };
  const auto half_or_none = [&coin] { return coin() ? 0.5F : 0.0F; };
  for (int trial = 0; trial < 24; ++trial) {
    Scene scene = scene_of({floor_of(2)});
    Material material{.metallic = half_or_none(),
                      .transmission = half_or_none(),
                      .alpha_mode = static_cast<AlphaMode>(generator() % 3),
                      .thickness = half_or_none(),
                      .clearcoat = half_or_none(),
                      .sheen_color = glm::vec3(half_or_none()),
                      .iridescence = half_or_none(),
                      .anisotropy = half_or_none()};
    for (scene::Texture& texture : material.textures) {
      if (trial == 0 || coin()) texture.image = scene.add_image({1, 1, {128, 128, 255, 200}});
    }
    scene::Geometry shape = pane_at(1);
    shape.topology = static_cast<scene::Topology>(trial % 4 == 3 ? 1 + generator() % 2 : 0);
    if (coin()) shape.normals.assign(4, {0, 0, 1});
    if (coin()) shape.tangents.assign(4, {1, 0, 0, 1});
    scene.add_mesh("shape", shape, scene.add_material(material));
    const Frame frame = renderer().render(
        scene, looking({1, 2, 5}, {0, 0, 0}, coin() ? 4 : 0),
        {.resolution = {16, 16},
         .outputs = {.color = false, .linear_color = true, .shadow_mask = coin(), .ambient_occlusion = coin()},
         .plain = coin(),
         .shadows = static_cast<render::ShadowMode>(trial % render::kShadowModeNames.size())});
    EXPECT_TRUE(std::ranges::all_of(frame.linear_color, [](float value) { return value >= 0 && value < 100; }))
        << trial;
  }
}

TEST(Transparency, BlendsInLinearLight) {
  const Scene scene = scene_with({{pane_at(0), veil({0, 0, 0, 0.5})}});
  for (const int samples : {1, 4, 6}) {
    Options options{.resolution = {1, 1}, .samples = samples, .background_color = glm::dvec3(1), .ground = false};
    const Camera narrow{.pose = kHeadOn.pose, .view_angle_degrees = 5};
    EXPECT_NEAR(renderer().render(scene, narrow, options).color[0], 188, 1);
    options.background = false;
    const Frame cut_out = renderer().render(scene_with({{pane_at(0), veil({0.5, 0, 0, 0.25})}}), narrow, options);
    EXPECT_NEAR(cut_out.color[0], 188, 1);
    EXPECT_NEAR(cut_out.color[3], 64, 1);
  }
}

TEST(Transparency, LessThanHalfOpaqueOwnsNoDepthIdOrNormal) {
  const auto labels = [](const Material& front) {
    const Scene scene = scene_with({{pane_at(0), {}}, {sheet({0, 0, 1}, {1, 0, 0.5}, {0, 1, 0}), front}});
    const Frame frame = renderer().render(
        scene, kHeadOn,
        {.resolution = {1, 1}, .outputs = {.color = false, .depth = true, .ids = true, .normals = true}});
    return std::tuple(std::lround(frame.depth[0]), frame.ids[0], frame.normals[2] > 0.99);
  };
  EXPECT_EQ(labels(veil({1, 1, 1, 0.49})), std::tuple(5, 1, true));
  EXPECT_EQ(labels(veil({1, 1, 1, 0.5})), std::tuple(4, 2, false));
  EXPECT_EQ(labels({.base_color = kWhite, .transmission = 1}), std::tuple(4, 2, false));
}

TEST(Transparency, GlassTintsAndASolidAbsorbs) {
  const auto through = [](Material glass, bool plain = false) {
    glass.roughness = glass.specular = 0;
    glass.transmission = 1;
    return centre_of(scene_with({{pane_at(0), glass}}), kHeadOn, {.background_color = glm::dvec3(1), .plain = plain});
  };
  for (const bool plain : {false, true}) {
    EXPECT_RGB_NEAR(through({.base_color = {1, 0.5, 0, 1}}, plain), glm::dvec3(1, 0.5, 0), 0.005);
    EXPECT_RGB_NEAR(
        through(
            {.base_color = kWhite, .thickness = 0.2F, .attenuation_distance = 0.1F, .attenuation_color = {1, 0.5, 0.1}},
            plain),
        glm::dvec3(1, 0.25, 0.01), 0.005);
  }
}

// Along the middle row, behind which black lies to the left of x = 0, and white to its right.
std::vector<double> edge_through(const scene::Geometry& shape, const Material& glass) {
  const Scene scene = scene_with({{pane_at(-1, -1), {.base_color = kBlack, .unlit = true}}, {shape, glass}});
  const Frame frame = renderer().render(
      scene, looking({0, 0, 5}, {0, 0, 0}, 1),
      {.resolution = {100, 100}, .outputs = kLinear, .background_color = glm::dvec3(1), .ground = false});
  std::vector<double> row(100);
  for (int x = 0; x < 100; ++x) row[x] = linear_at(frame, x, 50).g;
  return row;
}

TEST(Transparency, ASlabShiftsWhatIsBehindBySnellsLaw) {
  const std::vector<double> row =
      edge_through(sheet({0, 0, 0}, {0.7, 0, 0.7}, {0, 1, 0}),
                   {.base_color = kWhite, .roughness = 0, .transmission = 1, .specular = 0, .thickness = 0.5F});
  const double bend = std::numbers::pi / 4 - std::asin(std::sqrt(0.5) / 1.5);
  EXPECT_NEAR(std::ranges::count_if(row, [](double value) { return value < 0.5; }), 50 - 100 * 0.5 * std::sin(bend), 1);
}

TEST(Transparency, ABallShowsTheSurroundingsAtItsRimAndASlabDoesNot) {
  const SkyFile file(even_sky(0.25));
  const Material glass{.base_color = kWhite, .roughness = 0, .transmission = 1, .specular = 0, .thickness = 1};
  const auto through = [&](const scene::Geometry& shape, double x) {
    return centre_of(scene_with({{shape, glass}}), looking({x, 0, 5}, {x, 0, 0}),
                     {.background_color = glm::dvec3(1), .hdri_file = file.path()})
        .g;
  };
  EXPECT_NEAR(through(sphere({0, 0, 0}, 1), 0), 1, 0.01);
  EXPECT_NEAR(through(sphere({0, 0, 0}, 1), 0.92), 0.25, 0.01);
  EXPECT_NEAR(through(sheet({0, 0, 0}, {0.39, 0, 0.92}, {0, 1, 0}), 0), 1, 0.01);
}

TEST(Transparency, RoughGlassBlursUnlessItBendsNoLight) {
  const auto blurred_pixels = [](float roughness, float ior) {
    const std::vector<double> row = edge_through(
        pane_at(0), {.base_color = kWhite, .roughness = roughness, .transmission = 1, .ior = ior, .specular = 0});
    return std::ranges::count_if(row, [](double value) { return value > 0.05 && value < 0.95; });
  };
  EXPECT_EQ(blurred_pixels(0, 1.5F), 0);
  EXPECT_GT(blurred_pixels(0.4F, 1.5F), 2);
  EXPECT_GT(blurred_pixels(0.8F, 1.5F), 2 * blurred_pixels(0.4F, 1.5F));
  EXPECT_EQ(blurred_pixels(0.8F, 1), 0);
}

TEST(Transparency, GlassShowsTheGlassAndTheVeilsBehindIt) {
  const auto solid = [](const glm::vec4& color) {
    return Material{.base_color = color, .roughness = 0, .transmission = 1, .specular = 0, .thickness = 0.1F};
  };
  const Scene scene = scene_with(
      {{pane_at(1), solid({0.5, 1, 1, 1})}, {pane_at(0), solid({1, 0.5, 1, 1})}, {pane_at(-1), veil({1, 1, 0, 0.5})}});
  EXPECT_RGB_NEAR(centre_of(scene, kHeadOn, {.background_color = glm::dvec3(1)}), glm::dvec3(0.5), 0.005);
}

// The share of a light from above that reaches a floor at x, under roofs.
glm::dvec3 light_under(Scene roofs, render::ShadowMode mode, double x = 0, AlphaMode floor_mode = AlphaMode::kOpaque) {
  roofs.add_mesh("floor", floor_of(2),
                 roofs.add_material({.base_color = kWhite, .alpha_mode = floor_mode, .specular = 0}));
  return centre_of(
      roofs, looking({x, 0.5, 0.001}, {x, 0, 0}),
      {.lights = {{.direction = {0, -1, 0}, .intensity = std::numbers::pi}}, .ambient = 0, .shadows = mode});
}

scene::Geometry roof_at(double height) {
  scene::Geometry roof = sheet({0, height, 0}, {1, 0, 0}, {0, 0, -1});
  roof.uvs[0] = {{0, 1}, {1, 1}, {1, 0}, {0, 0}};
  return roof;
}

TEST(Transparency, CastsPartialAndTintedShadowsInEveryMode) {
  const Material red_glass{.base_color = {1, 0.5, 0, 1}, .transmission = 1};
  for (size_t i = 1; i < render::kShadowModeNames.size(); ++i) {
    const auto mode = static_cast<render::ShadowMode>(i);
    EXPECT_RGB_NEAR(light_under(scene_with({{roof_at(1), veil({1, 0, 0, 0.25})}}), mode), glm::dvec3(0.75), 0.01);
    EXPECT_RGB_NEAR(light_under(scene_with({{roof_at(1), veil({1, 0, 0, 0.5})}, {roof_at(1.5), red_glass}}), mode),
                    0.48 * glm::dvec3(1, 0.5, 0), 0.01);
    EXPECT_RGB_NEAR(light_under(scene_with({{roof_at(-1), red_glass}}), mode), glm::dvec3(1), 0.01);
  }
}

TEST(Transparency, ItsShadowFallsOnTheOpaquePartsOfABlendedMaterial) {
  const Scene roof = scene_with({{roof_at(1), veil({1, 0, 0, 0.25})}});
  EXPECT_RGB_NEAR(light_under(roof, render::ShadowMode::kAuto, 0, AlphaMode::kBlend), glm::dvec3(0.75), 0.01);
}

TEST(Transparency, ItsShadowFollowsItsTexture) {
  Scene scene;
  Material window{.base_color = kWhite, .transmission = 1};
  window.textures[scene::kBaseColorMap] = {
      .image = scene.add_image({3, 1, {255, 0, 0, 255, 0, 255, 0, 255, 0, 0, 255, 255}}), .nearest = true};
  window.textures[scene::kTransmissionMap] = {
      .image = scene.add_image({3, 1, {255, 0, 0, 255, 255, 0, 0, 255, 0, 0, 0, 255}}), .nearest = true};
  scene.add_mesh("window", roof_at(1), scene.add_material(window));
  EXPECT_RGB_NEAR(light_under(scene, render::ShadowMode::kAuto, -0.66), glm::dvec3(0.96, 0, 0), 0.01);
  EXPECT_RGB_NEAR(light_under(scene, render::ShadowMode::kAuto, 0), glm::dvec3(0, 0.96, 0), 0.01);
  EXPECT_RGB_NEAR(light_under(scene, render::ShadowMode::kAuto, 0.66), glm::dvec3(0), 0.01);
}

Scene showcase() {
  return scene_with(
      {{sphere({-2.2, 1, 0}, 1, 16),
        {.base_color = {0.5, 0, 0, 1}, .clearcoat = 1, .sheen_color = {0, 0, 1}, .sheen_roughness = 0.5F}},
       {sphere({0, 1, 1}, 1, 16),
        {.base_color = {0.6, 1, 0.8, 1}, .roughness = 0.3F, .transmission = 1, .thickness = 1}},
       {sphere({2.2, 1, 0}, 1, 16), {.base_color = kWhite, .metallic = 1, .roughness = 0.2F, .iridescence = 1}},
       {sheet({0, 1, -2}, {2, 0, 0}, {0, 1, 0}), {.base_color = {1, 0.5, 0, 1}, .roughness = 0, .transmission = 1}}});
}

TEST(Look, IsTheSameOnLlvmpipe) {
  const Scene scene = showcase();
  const Options options{.resolution = {240, 135}, .outputs = {.ids = true, .normals = true}};
  const Camera camera = render::choose_camera(*scene.snapshot(), {}, options.resolution);
  const Frame ours = renderer().render(scene, camera, options),
              theirs = render::Renderer(render::Driver::kSystem).render(scene, camera, options);
  double difference = 0;
  for (size_t i = 0; i < ours.color.size(); ++i) difference += std::abs(ours.color[i] - theirs.color[i]);
  EXPECT_LT(difference / static_cast<double>(ours.color.size()), 0.5);
}

TEST(Look, DoesNotDependOnEarlierFrames) {
  const Scene scene = showcase();
  const SkyFile file(even_sky(2));
  const Options options{.resolution = {160, 90}};
  const Camera camera = render::choose_camera(*scene.snapshot(), {}, options.resolution);
  render::Renderer fresh;
  const Frame first = fresh.render(scene, camera, options);
  fresh.render(scene, looking({0, 2, 3}, {0, 1, 0}),
               {.resolution = {90, 90},
                .outputs = {.linear_color = true, .ambient_occlusion = true},
                .lights = {{}, {}},
                .hdri_file = file.path(),
                .hdri_rotation = 30,
                .hdri_skybox = true});
  fresh.render(scene_of({floor_of(1)}), camera, options);
  EXPECT_EQ(fresh.render(scene, camera, options).color, first.color);
}

}  // namespace
}  // namespace penumbra::render_test
