// Default lights are fixed to the model, not the camera, so that many views show one and the same scene.
#include "render/lights.hpp"

#include <algorithm>
#include <cmath>

namespace penumbra::render {
namespace {

// From outside the model, the distance to its centre; from inside, its radius.
double typical_distance(const scene::Light& light, const scene::Box& bounds) {
  if (bounds.empty()) return 1;
  const double distance = std::max(glm::distance(light.position, bounds.centre()), bounds.radius());
  return distance > 0 ? distance : 1;
}

double brightness_at_model(const scene::Light& light, const scene::Box& bounds) {
  const double peak = light.intensity * std::max({light.color.r, light.color.g, light.color.b});
  if (light.type == scene::LightType::kDirectional || light.reference_distance == 0) return peak;
  return peak * std::pow(light.reference_distance / typical_distance(light, bounds), 2);
}

// Files give lights in units of all kinds, so the exposure is set as a camera would set it. Their balance is kept.
std::vector<scene::Light> exposed_scene_lights(const scene::Snapshot& scene) {
  const auto brightness = [&](const scene::Light& light) { return brightness_at_model(light, scene.bounds); };
  std::vector<scene::Light> lights = scene.lights;
  std::erase_if(lights, [&](const scene::Light& light) {
    return !(std::isnormal(brightness(light)) && brightness(light) > 0 &&
             scene::is_finite(light.position + light.direction));
  });
  if (lights.size() > kMaxLights) {
    std::ranges::stable_sort(lights, std::greater(), brightness);
    lights.resize(kMaxLights);
  }
  double total = 0;
  for (const scene::Light& light : lights) total += brightness(light);
  for (scene::Light& light : lights) light.intensity *= kKeyBrightness / total;
  return lights;
}

}  // namespace

std::vector<scene::Light> choose_lights(const scene::Snapshot& scene, const Options& options) {
  std::vector<scene::Light> lights = options.lights;
  if (lights.empty() && options.scene_lights) lights = exposed_scene_lights(scene);
  if (lights.empty()) lights.push_back({.direction = -bearing(scene.up, -32, 52), .intensity = kKeyBrightness});
  for (scene::Light& light : lights) {
    constexpr double kDefaultDegrees = 5;
    const double distance = typical_distance(light, scene.bounds);
    const bool directional = light.type == scene::LightType::kDirectional;
    light.direction = glm::normalize(light.direction);
    light.intensity *= options.light_intensity;
    if (light.reference_distance == 0) light.reference_distance = distance;
    if (light.size == 0) light.size = options.light_size;
    if (light.size == 0) light.size = directional ? kDefaultDegrees : glm::radians(kDefaultDegrees) * distance;
  }
  return lights;
}

glm::dvec3 fill_direction(const scene::Snapshot& scene) { return bearing(scene.up, 75, 10); }

double ground_height(const scene::Snapshot& scene) {
  if (scene.bounds.empty()) return 0;
  return glm::dot(scene.bounds.centre(), scene.up) - glm::dot(scene.bounds.size() / 2.0, glm::abs(scene.up));
}

}  // namespace penumbra::render
