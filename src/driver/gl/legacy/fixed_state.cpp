// The initial lights and materials, and the naming of material properties.
#include "legacy/fixed_state.hpp"

namespace penumbra::legacy {

using fixedfn::Material;
using fixedfn::material_index;

LightingState::LightingState() {
  lights[0].diffuse = lights[0].specular = {1, 1, 1, 1};
  materials.fill({0, 0, 0, 1});
  for (int side = 0; side < 2; ++side) {
    materials[material_index(side, Material::kAmbient)] = {0.2F, 0.2F, 0.2F, 1};
    materials[material_index(side, Material::kDiffuse)] = {0.8F, 0.8F, 0.8F, 1};
  }
}

uint16_t LightingState::tracked_materials() const {
  return color_material ? material_bits(color_material_face, color_material_mode) : 0;
}

uint16_t material_bits(GLenum face, GLenum parameter) {
  const auto bit = [parameter](GLenum name, Material property) {
    return parameter == name ? 1U << material_index(0, property) : 0U;
  };
  const unsigned front = bit(GL_EMISSION, Material::kEmission) | bit(GL_AMBIENT, Material::kAmbient) |
                         bit(GL_DIFFUSE, Material::kDiffuse) | bit(GL_SPECULAR, Material::kSpecular) |
                         bit(GL_SHININESS, Material::kShininess) | bit(GL_AMBIENT_AND_DIFFUSE, Material::kAmbient) |
                         bit(GL_AMBIENT_AND_DIFFUSE, Material::kDiffuse);
  const unsigned back = front << fixedfn::kMaterialProperties;
  return static_cast<uint16_t>((face == GL_FRONT || face == GL_FRONT_AND_BACK ? front : 0U) |
                               (face == GL_BACK || face == GL_FRONT_AND_BACK ? back : 0U));
}

}  // namespace penumbra::legacy
