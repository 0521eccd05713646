// The default surroundings. Metal and glass have no look of their own, only that of the room, so it has bright panels
// with dark walls between them on every side.
#include <algorithm>
#include <cmath>

#include "render/lighting/surroundings.hpp"
#include "scene/memo.hpp"

namespace penumbra::render {
namespace {

// Angles are in degrees, as the camera's are. The default camera stands at an azimuth of 30.
struct SoftBox {
  double azimuth;
  double half_width;
  double bottom;
  double top;
  double feather;  // The width of its edges.
  glm::vec3 color;
};

constexpr std::array kSoftBoxes{
    SoftBox{-34, 14, 4, 40, 3, {2.7F, 2.62F, 2.5F}},  // The main one, to the camera's left.
    SoftBox{104, 7, -10, 42, 3, {1.7F, 1.8F, 2.0F}},  // The fill, to its right.
    SoftBox{-100, 5, 0, 55, 2, {2.6F, 2.65F, 2.8F}},  // Two strips that pick out the rims.
    SoftBox{158, 6, 0, 55, 2, {2.8F, 2.8F, 2.8F}},
    SoftBox{-150, 30, -5, 42, 30, {0.6F, 0.6F, 0.62F}},  // The lit backdrop.
    SoftBox{38, 24, -8, 22, 22, {0.2F, 0.2F, 0.2F}},     // A card behind the camera.
};

// A pale floor that fades into dark walls, under a dim ceiling.
glm::vec3 bare_room(double elevation) {
  const auto ramp = [&](double from, double to) { return static_cast<float>(glm::smoothstep(from, to, elevation)); };
  const glm::vec3 floor = glm::mix(glm::vec3(0.46F, 0.45F, 0.43F), glm::vec3(0.24F), ramp(-45, 0));
  const glm::vec3 above = glm::mix(glm::vec3(0.07F), glm::vec3(0.3F, 0.31F, 0.34F), ramp(10, 75));
  return glm::mix(floor, above, ramp(-6, 1));
}

double inside(double value, double low, double high, double feather) {
  return glm::smoothstep(low - feather / 2, low + feather / 2, value) *
         glm::smoothstep(-high - feather / 2, -high + feather / 2, -value);
}

scene::Panorama paint_studio() {
  constexpr int kWidth = 512;
  constexpr int kHeight = kWidth / 2;
  const auto elevation_of = [](int y) { return 90 - 180 * (y + 0.5) / kHeight; };
  scene::Panorama panorama{kWidth, kHeight};
  panorama.texels.reserve(size_t{kWidth} * kHeight);
  for (int y = 0; y < kHeight; ++y) panorama.texels.insert(panorama.texels.end(), kWidth, bare_room(elevation_of(y)));
  for (const SoftBox& box : kSoftBoxes) {
    std::array<float, kWidth> across{};
    for (int x = 0; x < kWidth; ++x) {
      const double aside = std::remainder(270 - 360 * (x + 0.5) / kWidth - box.azimuth, 360);
      // Cloth is brightest in front of its lamp.
      across[x] = static_cast<float>(inside(aside, -box.half_width, box.half_width, box.feather) *
                                     (1.1 - 0.3 * std::min(std::pow(aside / box.half_width, 2), 1.0)));
    }
    for (int y = 0; y < kHeight; ++y) {
      const double height = std::clamp((elevation_of(y) - box.bottom) / (box.top - box.bottom), 0.0, 1.0);
      const auto share =
          static_cast<float>(inside(elevation_of(y), box.bottom, box.top, box.feather) * (0.7 + 0.6 * height));
      for (int x = 0; share > 0 && x < kWidth; ++x) panorama.texels[y * kWidth + x] += box.color * (share * across[x]);
    }
  }
  return panorama;
}

}  // namespace

const Surroundings& studio() {
  // No lock guards it, because a process may fork while another thread is here.
  static constinit scene::Memo<Surroundings> made;
  return made.get([] {
    Surroundings surroundings{.rest = paint_studio()};
    sum_up(surroundings);
    return surroundings;
  });
}

}  // namespace penumbra::render
