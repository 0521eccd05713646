// From Phong's terms to glTF's.
#include "readers/common/materials.hpp"

#include <algorithm>
#include <cmath>

namespace penumbra::scene {
namespace {

// A leaf has partial alpha only along its rim. A window has it all over.
bool is_translucent(const Image& image) {
  size_t partial = 0;
  size_t solid = 0;
  for (size_t i = 3; i < image.rgba.size(); i += 4) {
    solid += image.rgba[i] >= 240 ? 1 : 0;
    partial += image.rgba[i] > 16 && image.rgba[i] < 240 ? 1 : 0;
  }
  return 2 * partial > solid;
}

bool is_grey(const glm::vec4& color) { return color.r == color.g && color.g == color.b; }

}  // namespace

glm::mat3 uv_transform_of(const glm::vec2& offset, const glm::vec2& scale, float radians) {
  return {glm::vec3(std::cos(radians), std::sin(radians), 0) * scale.x,
          glm::vec3(-std::sin(radians), std::cos(radians), 0) * scale.y, glm::vec3(offset, 1)};
}

Texture MaterialSet::texture(const MapSource& source, AlphaSource alpha) {
  if (source.name.empty()) return {};
  Texture result = source.sampling;
  const glm::mat3 flip = uv_transform_of({0, 1}, {1, -1});
  result.uv_transform = flip * result.uv_transform * flip;
  result.image =
      source.fetch ? images_.add(source.name, source.fetch, alpha) : images_.add_file(source.name, files_, alpha);
  return result;
}

int MaterialSet::add(const PhongMaterial& source) {
  Material material{.base_color = {srgb_to_linear(glm::max(source.diffuse, 0.0F)), 1},
                    .emissive = srgb_to_linear(glm::max(source.emissive, 0.0F)),
                    .metallic = static_cast<float>(std::clamp(source.metallic, 0.0, 1.0)),
                    .unlit = source.unlit};
  // The GGX lobe that is as wide as a Blinn-Phong lobe of that exponent.
  if (source.shininess >= 0) material.roughness = static_cast<float>(std::pow(2 / (*source.shininess + 2), 0.25));
  if (source.roughness >= 0) material.roughness = static_cast<float>(std::min(*source.roughness, 1.0));
  // Exporters disagree on which way opacity runs, and nobody means a material to be invisible.
  if (source.opacity > 0 && source.opacity < 1) {
    material.base_color.a = static_cast<float>(source.opacity);
    material.alpha_mode = AlphaMode::kBlend;
  }
  material.textures[kBaseColorMap] = texture(source.diffuse_map);
  material.textures[kNormalMap] = texture(source.normal_map);
  material.textures[kEmissiveMap] = texture(source.emissive_map);
  if (!source.opacity_map.name.empty()) {
    const bool is_own = source.opacity_map.name != source.diffuse_map.name;
    if (is_own) material.textures[kOpacityMap] = texture(source.opacity_map, source.opacity_source);
    if (material.alpha_mode == AlphaMode::kOpaque) material.alpha_mode = AlphaMode::kMask;
    cut_outs_.emplace_back(model_.materials.size(), is_own ? kOpacityMap : kBaseColorMap);
  }
  return append_item(model_.materials, material);
}

void MaterialSet::decode_images() {
  images_.finish(model_);
  std::map<int, bool> translucent;
  for (const auto& [index, role] : cut_outs_) {
    const int image = model_.materials[index].textures[role].image;
    if (image == kNone) continue;
    if (!translucent.contains(image)) translucent[image] = is_translucent(*model_.images[image]);
    if (translucent[image]) model_.materials[index].alpha_mode = AlphaMode::kBlend;
  }
  for (Material& material : model_.materials) {
    if (material.textures[kEmissiveMap].image != kNone && material.emissive == glm::vec3(0))
      material.emissive = glm::vec3(1);
  }
}

int MaterialSet::variant(int material, bool white, bool one_sided) {
  if (!one_sided && (!white || material == kNone)) return material;
  const auto [known, is_new] = variants_.try_emplace({material, white, one_sided});
  if (!is_new) return known->second;
  Material changed = material != kNone ? model_.materials[material] : white ? kVertexColorMaterial : Material();
  if (white) changed.base_color = {1, 1, 1, changed.base_color.a};
  changed.double_sided = !one_sided;
  return known->second = append_item(model_.materials, changed);
}

Primitive MaterialSet::apply(const Patch& patch, int material) {
  Primitive primitive = patch.primitive;
  const std::vector<glm::vec4>& colors = patch.primitive.geometry->colors;
  bool white = !colors.empty();
  if (material != kNone) {
    const Texture& map = model_.materials[material].textures[kBaseColorMap];
    const bool mapped = map.image != kNone && !primitive.geometry->uvs[map.uv_set].empty();
    const bool black =
        std::ranges::all_of(colors, [](const glm::vec4& color) { return glm::vec3(color) == glm::vec3(0); });
    white = mapped || !std::ranges::all_of(colors, is_grey);
    if (!colors.empty() && (mapped || black)) {
      std::shared_ptr<const Geometry>& plain = uncolored_[primitive.geometry];
      if (!plain) {
        Geometry copy = *primitive.geometry;
        copy.colors = {};
        plain = std::make_shared<const Geometry>(std::move(copy));
      }
      primitive.geometry = plain;
    }
  }
  primitive.material = variant(material, white, patch.one_sided);
  return primitive;
}

std::vector<Primitive> MaterialSet::apply(std::span<const Patch> patches) {
  std::vector<Primitive> primitives;
  for (const Patch& patch : patches) primitives.push_back(apply(patch, patch.surface.material));
  return primitives;
}

int add_mesh_node(Model& model, std::string name, std::vector<Primitive> primitives) {
  const int mesh = append_item(model.meshes, Mesh{name, std::move(primitives)});
  return append_item(model.nodes, Node{.name = std::move(name), .mesh = mesh});
}

void add_groups(Model& model, MaterialSet& materials, std::span<const Patch> patches,
                std::span<const std::string> group_names) {
  materials.decode_images();
  std::vector<std::vector<Primitive>> groups(group_names.size());
  for (const Patch& patch : patches) {
    PENUMBRA_ASSERT(static_cast<size_t>(patch.surface.group) < groups.size());
    groups[patch.surface.group].push_back(materials.apply(patch, patch.surface.material));
  }
  for (size_t i = 0; i < groups.size(); ++i) {
    if (!groups[i].empty()) add_mesh_node(model, group_names[i], std::move(groups[i]));
  }
}

}  // namespace penumbra::scene
