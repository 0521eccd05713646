// Default lights are fixed to the model, not the camera, so that many views show one and the same scene.
#include "render/lights.hpp"

#include <algorithm>
#include <cmath>

#include "scene/error.hpp"

namespace penumbra::render {
namespace {

using scene::Light;
using scene::LightType;

constexpr double kKeyLux = 1.9;

double peak_of(const Light& light) { return light.intensity * std::max({light.color.r, light.color.g, light.color.b}); }

// On a surface that faces the light, if nothing is in the way. As beam_at() in lighting.glsl.
double lux_at(const Light& light, const glm::dvec3& point) {
  if (light.type == LightType::kDirectional) return peak_of(light);
  const double distance = std::max(glm::distance(point, light.position), 1e-15);
  const double cosine = glm::dot(point - light.position, glm::normalize(light.direction)) / distance;
  if (light.type == LightType::kSpot && cosine < std::cos(glm::radians(light.outer_cone_degrees))) return 0;
  const double window = light.range > 0 ? std::max(1 - std::pow(distance / light.range, 4), 0.0) : 1;
  return peak_of(light) * window / (distance * distance);
}

// What half of the lit surface gets at least. It goes by area, so that no speck changes it. 0 if nothing is lit.
double median_lux(const scene::Snapshot& scene, std::span<const Light> lights) {
  constexpr size_t kSamples = 2000;
  size_t elements = 0;
  for (const scene::Part& part : scene.parts) elements += scene::element_count(*part.geometry);
  const size_t part_stride = scene.parts.size() / kSamples + 1;
  std::vector<std::pair<double, double>> samples;  // Lux and area.
  double area_left = 0;
  for (size_t i = 0; i < scene.parts.size(); i += part_stride) {
    const scene::Part& part = scene.parts[i];
    const scene::Geometry& geometry = *part.geometry;
    const size_t count = scene::element_count(geometry);
    const size_t corners = scene::vertices_per_element(geometry.topology);
    const size_t stride = std::min(elements / kSamples, count / 4) + 1;
    for (size_t element = 0; element < count; element += stride) {
      const auto corner = [&](size_t k) {
        return scene::transform_point(part.to_world,
                                      geometry.positions[scene::vertex_at(geometry, element * corners + k % corners)]);
      };
      double lux = 0;
      for (const Light& light : lights) lux += lux_at(light, (corner(0) + corner(1) + corner(2)) / 3.0);
      const double area =
          glm::length(glm::cross(corner(1) - corner(0), corner(2) - corner(0))) * static_cast<double>(stride) + 1e-200;
      if (!std::isnormal(lux) || !std::isfinite(area)) continue;
      samples.emplace_back(lux, area);
      area_left += area / 2;
    }
  }
  std::ranges::sort(samples);
  for (const auto& [lux, area] : samples) {
    if (area >= area_left) return lux;
    area_left -= area;
  }
  return 0;
}

// Scales the lights by whole stops, until they are about as bright as the key light.
void meter(const scene::Snapshot& scene, std::span<Light> lights, double tolerated_lux) {
  if (lights.empty()) return;
  const double lux = median_lux(scene, lights);
  if (lux <= tolerated_lux) return;
  for (Light& light : lights) light.intensity *= std::exp2(std::round(std::log2(kKeyLux / lux)));
}

std::vector<Light> scene_lights(const scene::Snapshot& scene, bool dims_glare) {
  constexpr double kGlaringLux = 25;  // It turns a dark grey white.
  std::vector<Light> lights = scene.lights;
  std::erase_if(lights, [](const Light& light) {
    return !(std::isnormal(peak_of(light)) && peak_of(light) > 0 && scene::is_finite(light.position + light.direction));
  });
  if (lights.size() > kMaxLights) {
    scene::fail("the model has ", lights.size(), " lights, past the limit of ", kMaxLights,
                "; --no-scene-lights draws without them");
  }
  // The brightest get the shadow maps.
  if (lights.size() > kMaxShadowLights / 2) std::ranges::stable_sort(lights, std::greater(), peak_of);
  const auto unitless = std::ranges::stable_partition(lights, [](const Light& light) { return !light.is_unitless; });
  if (dims_glare) meter(scene, {lights.begin(), unitless.begin()}, kGlaringLux);
  meter(scene, unitless, 0);
  return lights;
}

// As if it were 5 degrees wide at the model's centre, or from within the model at its radius.
double default_size(const Light& light, const scene::Box& bounds) {
  constexpr double kDegrees = 5;
  if (light.type == LightType::kDirectional) return kDegrees;
  return bounds.empty()
             ? 0
             : glm::radians(kDegrees) * std::max(glm::distance(light.position, bounds.centre()), bounds.radius());
}

}  // namespace

Lighting choose_lighting(const scene::Snapshot& scene, const Options& options, std::span<const Light> sources,
                         bool for_screen) {
  const glm::dmat3 from_room = glm::transpose(world_to_room(scene.up, options.hdri_rotation));
  std::vector<Light> lights = options.lights;
  if (lights.empty() && options.scene_lights) lights = scene_lights(scene, for_screen && !options.exposure);
  const bool is_models_own = options.lights.empty() && !lights.empty();
  if (lights.empty() && options.default_light && options.hdri_file.empty()) {
    lights.push_back({.direction = from_room * -bearing({0, 1, 0}, kKeyAzimuthDegrees, kKeyElevationDegrees),
                      .intensity = kKeyLux,
                      .size = options.light_size > 0 ? 0 : kKeySizeDegrees});
  }
  for (Light& light : lights) {
    light.direction = glm::normalize(light.direction);
    light.intensity *= options.light_intensity;
    if (light.size == 0) light.size = options.light_size;
  }
  auto place = lights.begin() + static_cast<ptrdiff_t>(std::min(lights.size(), kMaxShadowLights / 2));
  for (Light source : sources) {
    source.direction = from_room * source.direction;
    source.intensity *= options.ambient;
    place = lights.insert(place, source) + 1;
  }

  ShadowMode shadows = options.shadows;
  if (shadows == ShadowMode::kAuto) {
    const bool has_size = std::ranges::any_of(lights, [](const Light& light) { return light.size > 0; });
    shadows = options.plain ? ShadowMode::kOff : has_size ? ShadowMode::kSoft : ShadowMode::kPcf16;
  }
  for (Light& light : lights) {
    if (light.size == 0 && shadows == ShadowMode::kSoft) light.size = default_size(light, scene.bounds);
  }
  return {std::move(lights), shadows, is_models_own};
}

glm::dmat3 world_to_room(const glm::dvec3& up, double rotation_degrees) {
  const glm::dvec3 front = bearing(up, rotation_degrees, 0);
  return glm::transpose(glm::dmat3(glm::cross(up, front), up, front));
}

double ground_height(const scene::Snapshot& scene) {
  if (scene.bounds.empty()) return 0;
  return glm::dot(scene.bounds.centre(), scene.up) - glm::dot(scene.bounds.size() / 2.0, glm::abs(scene.up));
}

}  // namespace penumbra::render
