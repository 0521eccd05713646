// A file may hold any number, so whatever would make a shader divide by zero is clamped here.
#include "render/lighting/material_uniforms.hpp"

#include <algorithm>
#include <cmath>

namespace penumbra::render {

void add_layers(const scene::Material& material, Variant& variant) {
  const scene::Material plain;
  variant.specular = material.ior != plain.ior || material.specular != plain.specular ||
                     material.specular_color != plain.specular_color || variant.maps[scene::kSpecularMap] != 0 ||
                     variant.maps[scene::kSpecularColorMap] != 0;
  variant.glossy =
      variant.surface && !variant.plain &&
      (material.roughness < 0.4F || material.clearcoat > 0 || variant.maps[scene::kMetallicRoughnessMap] != 0);
  variant.clearcoat = material.clearcoat > 0;
  variant.sheen = material.sheen_color != plain.sheen_color;
  variant.iridescence = material.iridescence > 0;
  variant.anisotropy = material.anisotropy > 0 && variant.surface;
}

std::array<glm::vec4, 9> material_uniforms(const scene::Part& part, float least_alpha) {
  const scene::Material& material = *part.material;
  constexpr float kDensest = 1e6F;  // Stands for the endless index that 0 means.
  const float ior = material.ior == 0 ? kDensest : std::clamp(material.ior, 1.0F, kDensest);
  const float amplitude = (ior - 1) / (ior + 1);
  std::array<glm::vec4, 9> values{
      material.base_color,
      glm::vec4(material.emissive, least_alpha),
      glm::vec4(material.metallic, material.roughness, material.transmission,
                material.alpha_mode == scene::AlphaMode::kBlend),
      glm::vec4(glm::max(material.specular_color, 0.0F), std::clamp(material.specular, 0.0F, 1.0F)),
      glm::vec4(0),
      glm::vec4(glm::clamp(material.sheen_color, 0.0F, 1.0F), material.sheen_roughness),
      glm::vec4(material.iridescence, material.iridescence_ior, material.iridescence_thickness_min,
                material.iridescence_thickness_max),
      glm::vec4(material.clearcoat, material.clearcoat_roughness, ior, amplitude * amplitude),
      glm::vec4(0)};
  if (material.thickness > 0) {
    values[4].w =
        static_cast<float>(material.thickness * std::cbrt(std::abs(glm::determinant(glm::dmat3(part.to_world)))));
    for (int i = 0; i < 3 && material.attenuation_distance > 0; ++i) {
      const double absorption =
          -std::log(std::clamp<double>(material.attenuation_color[i], 1e-6, 1)) / material.attenuation_distance;
      values[4][i] = static_cast<float>(std::min(absorption, 1e30));
    }
  }
  if (material.anisotropy > 0) {
    const double turn = material.anisotropy_rotation;
    values[8] = {material.anisotropy, std::cos(turn), std::sin(turn), 0};
  }
  return values;
}

float strength_of(const scene::Material& material, scene::TextureRole role) {
  if (role == scene::kNormalMap) return material.normal_scale;
  return role == scene::kClearcoatNormalMap ? material.clearcoat_normal_scale : material.occlusion_strength;
}

}  // namespace penumbra::render
