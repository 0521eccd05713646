// The ranges of options.
#include "render/options.hpp"

#include <string_view>

#include "scene/error.hpp"

namespace penumbra::render {
namespace {

constexpr double kHuge = 1e30;

void check_range(std::string_view name, double value, double least, double most) {
  if (value >= least && value <= most) return;
  if (most == kHuge) scene::fail(name, " is ", value, "; it must be finite and at least ", least);
  scene::fail(name, " is ", value, "; it must be from ", least, " to ", most);
}

void validate_light(const scene::Light& light) {
  if (!scene::is_finite(light.position)) scene::fail("a light's position must be finite");
  if (!scene::is_finite(light.direction) || glm::length(light.direction) == 0) {
    scene::fail("a light's direction must be finite and not zero");
  }
  for (int i = 0; i < 3; ++i) check_range("a light's colour", light.color[i], 0, kHuge);
  check_range("a light's intensity", light.intensity, 0, kHuge);
  check_range("a light's range", light.range, 0, kHuge);
  check_range("a light's size", light.size, 0, kHuge);
  if (light.type != scene::LightType::kSpot) return;
  check_range("a spot light's outer angle", light.outer_cone_degrees, 0.01, 90);
  check_range("a spot light's inner angle", light.inner_cone_degrees, 0, light.outer_cone_degrees);
}

}  // namespace

void validate(const Options& options) {
  validate(options.resolution);
  check_range("the number of samples", options.samples, 1, kMaxSamples);
  for (int i = 0; i < 3; ++i) check_range("a channel of the background colour", options.background_color[i], 0, 1);
  check_range("the depth scale", options.depth_scale, 1e-30, kHuge);
  if (options.background_image) scene::validate(*options.background_image);
  if (options.background_image && !options.background)
    scene::fail("a background picture cannot go with a transparent background");
  check_range("the point size", options.point_size, 0, 64);
  check_range("the number of lights", static_cast<double>(options.lights.size()), 0, kMaxLights);
  for (const scene::Light& light : options.lights) validate_light(light);
  check_range("the light intensity", options.light_intensity, 0, kHuge);
  check_range("the light size", options.light_size, 0, kHuge);
  check_range("the ambient light", options.ambient, 0, kHuge);
  check_range("the exposure", options.exposure.value_or(0), -kMaxExposure, kMaxExposure);
  check_range("the HDRI's rotation", options.hdri_rotation, -1e9, 1e9);
  if (options.hdri_skybox && options.hdri_file.empty()) scene::fail("a skybox needs an HDRI file");
  if (options.hdri_skybox && options.background_image) scene::fail("give a skybox or a background image, but not both");
  if (options.hdri_skybox && !options.background) scene::fail("a skybox is a background, so the picture must have one");
  if (options.shadow_map_size != 0) {
    check_range("the shadow map's size", options.shadow_map_size, kMinShadowMapSize, kMaxShadowMapSize);
  }
}

}  // namespace penumbra::render
