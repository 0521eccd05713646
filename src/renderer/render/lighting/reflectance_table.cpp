// Sums over a Fibonacci lattice of directions. Both lobes are the same to the left and the right, so it covers half.
#include "render/lighting/reflectance_table.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <span>

namespace penumbra::render {
namespace {

// x and y: a heading; z: from 0 to 1.
std::vector<glm::vec3> half_lattice(int count) {
  std::vector<glm::vec3> points;
  for (int i = 0; i < count; ++i) {
    const double turn = std::numbers::pi * std::fmod(0.5 + i * std::numbers::phi, 1);
    points.emplace_back(std::cos(turn), std::sin(turn), (i + 0.5) / count);
  }
  return points;
}

// It picks facets as often as the eye sees them: Dupuy and Benyoub, "Sampling visible GGX normals with spherical caps",
// 2023.
glm::vec2 gloss_factors(const glm::vec3& to_eye, float alpha, std::span<const glm::vec3> lattice) {
  const auto slant = [alpha](float cosine) { return std::sqrt(glm::mix(cosine * cosine, 1.0F, alpha * alpha)); };
  const glm::vec3 stretch(alpha, alpha, 1);
  const glm::vec3 stretched = glm::normalize(to_eye * stretch);
  const float eye_slant = slant(to_eye.z);
  glm::vec2 sum(0);
  for (const glm::vec3& point : lattice) {
    const float height = 1 - point.z * (1 + stretched.z);
    const glm::vec3 facet =
        glm::normalize((glm::vec3(glm::vec2(point) * std::sqrt(1 - height * height), height) + stretched) * stretch);
    const float aligned = glm::dot(facet, to_eye);
    const float rise = 2 * aligned * facet.z - to_eye.z;
    if (rise <= 0) continue;
    const float unmasked = rise * (to_eye.z + eye_slant) / (rise * eye_slant + to_eye.z * slant(rise));
    const float rest = 1 - aligned;
    const float fresnel = rest * rest * rest * rest * rest;
    sum += unmasked * glm::vec2(1 - fresnel, fresnel);
  }
  return sum / static_cast<float>(lattice.size());
}

// As sheen_lobe() in shading.glsl.
float sheen_share(const glm::vec3& to_eye, double roughness, std::span<const glm::vec3> lattice) {
  const double sharpness = 1 / std::max(roughness * roughness, 0.01);
  double sum = 0;
  for (const glm::vec3& point : lattice) {
    const float rise = point.z * point.z;  // Crowded near the surface, where the lobe is.
    const double aligned = glm::normalize(to_eye + glm::vec3(glm::vec2(point) * std::sqrt(1 - rise * rise), rise)).z;
    const double fibres = (1 + sharpness / 2) * std::pow(1 - aligned * aligned, sharpness / 2);
    sum += 2 * point.z * fibres * rise / (4 * glm::mix(rise, 1.0F, to_eye.z));
  }
  return static_cast<float>(std::min(2 * sum / static_cast<double>(lattice.size()), 1.0));
}

}  // namespace

std::vector<glm::vec4> make_reflectance_table(bool with_sheen) {
  const std::vector<glm::vec3> lattice = half_lattice(89);
  std::vector<glm::vec4> table;
  for (int row = 0; row < kReflectanceTableSide; ++row) {
    const float roughness = static_cast<float>(row) / (kReflectanceTableSide - 1);
    for (int column = 0; column < kReflectanceTableSide; ++column) {
      const float root = std::max(static_cast<float>(column) / (kReflectanceTableSide - 1), 0.01F);
      const glm::vec3 to_eye(std::sqrt(1 - root * root * root * root), 0, root * root);
      table.emplace_back(gloss_factors(to_eye, std::max(roughness * roughness, 1e-4F), lattice),
                         with_sheen ? sheen_share(to_eye, roughness, lattice) : 0, 0);
    }
  }
  return table;
}

}  // namespace penumbra::render
