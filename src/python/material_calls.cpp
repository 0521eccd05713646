// Materials to Python and back, under the names of the fields of its Material and Sampler.
#include <cstring>

#include "python/bridge.hpp"

namespace penumbra::scene {

inline constexpr std::array<std::string_view, 3> kAlphaModeNames{"opaque", "mask", "blend"};
inline constexpr std::array<std::string_view, 3> kWrapNames{"repeat", "clamp", "mirror"};
inline constexpr std::array<std::string_view, 3> kMipmapsNames{"blended", "nearest", "off"};
PENUMBRA_JSON_ENUM(AlphaMode, kAlphaModeNames)
PENUMBRA_JSON_ENUM(Wrap, kWrapNames)
PENUMBRA_JSON_ENUM(Mipmaps, kMipmapsNames)

// The base colour is "color", and the textures are "maps".
PENUMBRA_JSON_MEMBERS(Material, emissive, metallic, roughness, transmission, normal_scale, occlusion_strength,
                      alpha_cutoff, alpha_mode, double_sided, unlit, ior, specular, specular_color, thickness,
                      attenuation_distance, attenuation_color, clearcoat, clearcoat_roughness, clearcoat_normal_scale,
                      sheen_color, sheen_roughness, iridescence, iridescence_ior, iridescence_thickness_min,
                      iridescence_thickness_max, anisotropy, anisotropy_rotation)
PENUMBRA_JSON_MEMBERS(Texture, uv_set, wrap_u, wrap_v, nearest, nearest_minified, mipmaps)

}  // namespace penumbra::scene

namespace penumbra::python {
namespace {

// In the order of scene::TextureRole.
constexpr std::array kMapNames{"texture",
                               "metallic_roughness_texture",
                               "normal_texture",
                               "occlusion_texture",
                               "emissive_texture",
                               "transmission_texture",
                               "opacity_texture",
                               "specular_texture",
                               "specular_color_texture",
                               "glossiness_texture",
                               "thickness_texture",
                               "clearcoat_texture",
                               "clearcoat_roughness_texture",
                               "clearcoat_normal_texture",
                               "sheen_color_texture",
                               "sheen_roughness_texture",
                               "iridescence_texture",
                               "iridescence_thickness_texture",
                               "anisotropy_texture"};
static_assert(kMapNames.size() == scene::kTextureRoleCount);

using MatrixRows = std::array<glm::vec3, 3>;

// An image that the scene has already is not uploaded again.
int image_for(scene::Scene& scene, const Json& map) {
  const auto* texels = reinterpret_cast<const uint8_t*>(map.at("rgba").at(0).get<uintptr_t>());
  const size_t bytes = map.at("rgba").at(1);
  const int width = map.at("width");
  const auto& images = scene.model().images;
  auto found = std::ranges::find(images, texels, [](const auto& image) { return image->rgba.data(); });
  if (found == images.end()) {
    found = std::ranges::find_if(images, [&](const auto& image) {
      return image->width == width && image->rgba.size() == bytes &&
             std::memcmp(image->rgba.data(), texels, bytes) == 0;
    });
  }
  if (found != images.end() && (*found)->width == width && (*found)->rgba.size() == bytes)
    return static_cast<int>(found - images.begin());
  return scene.add_image({width, map.at("height"), copy_array<uint8_t>(map.at("rgba"))});
}

void check_not_missing(const scene::Model& model, int missing) {
  if (missing == scene::kNone) return;
  const scene::MissingFile& file = model.missing[missing];
  scene::fail(scene::one_line(scene::text(file.model, ": cannot use ", file.what, ": ", file.reason)),
              "; allow_missing=True goes without it");
}

Json lend_material(const scene::Model& model, const scene::Material& material) {
  Json form = material;
  form["color"] = material.base_color;
  Json& maps = form["maps"] = Json::object();
  for (size_t role = 0; role < kMapNames.size(); ++role) {
    const scene::Texture& texture = material.textures[role];
    if (texture.image == scene::kNone) continue;
    const auto& image = model.images[texture.image];
    const glm::mat3 rows = glm::transpose(texture.uv_transform);
    (maps[kMapNames[role]] = texture)
        .update({{"uv_transform", MatrixRows{rows[0], rows[1], rows[2]}},
                 {"handle", give_to_python(image)},
                 {"rgba", lend_array(image->rgba)},
                 {"shape", {image->height, image->width, 4}}});
  }
  return form;
}

// Each primitive at or below the node: its node, and its place in that node's mesh.
std::vector<std::pair<const scene::Node*, int>> primitives_below(const scene::Scene& scene, int node) {
  const scene::Model& model = scene.model();
  const int top = scene.index_of(node);
  std::vector<std::pair<const scene::Node*, int>> found;
  for (int i = 0; i < std::ssize(model.nodes); ++i) {
    if (model.nodes[i].mesh == scene::kNone) continue;
    int above = i;
    while (above != top && above != scene::kNone) above = model.nodes[above].parent;
    for (int primitive = 0; above == top && primitive < std::ssize(model.meshes[model.nodes[i].mesh].primitives);
         ++primitive) {
      found.emplace_back(&model.nodes[i], primitive);
    }
  }
  return found;
}

Json lend_materials(const Json& arguments) {
  const scene::Scene& scene = scene_of(arguments);
  const scene::Model& model = scene.model();
  std::vector<scene::Material> materials;
  // Python could not say that a texture is missing, so the material would come back without it, and with no error.
  for (const auto& [node, primitive] : primitives_below(scene, arguments.at("node"))) {
    if (!node->materials.contains(primitive))
      check_not_missing(model, model.meshes[node->mesh].primitives[primitive].missing_material);
    materials.push_back(scene.material(node->key, primitive));
    for (const scene::Texture& texture : materials.back().textures) check_not_missing(model, texture.missing);
  }
  Json forms = Json::array();
  for (const scene::Material& material : materials) forms.push_back(lend_material(model, material));
  return forms;
}

Json set_materials(const Json& arguments) {
  scene::Scene& scene = scene_of(arguments);
  const auto primitives = primitives_below(scene, arguments.at("node"));
  const Json& forms = arguments.at("materials");
  if (primitives.empty()) scene::fail("the node has no mesh, and none below it");
  if (forms.size() != primitives.size())
    scene::fail("the node has ", primitives.size(), " materials, but ", forms.size(), " were given");
  const size_t images = scene.model().images.size();
  std::vector<scene::Material> materials;
  for (const Json& form : forms) materials.push_back(material_from(scene, form));
  const auto has_uvs = [&](const auto& place) {
    const auto& sets = scene.model().meshes[place.first->mesh].primitives[place.second].geometry->uvs;
    return !sets[0].empty() || !sets[1].empty();
  };
  if (scene.model().images.size() > images && std::ranges::none_of(primitives, has_uvs)) {
    scene.drop_unused_images();
    scene::fail("the node's meshes have no texture coordinates, so they cannot show a texture");
  }
  for (size_t i = 0; i < primitives.size(); ++i)
    scene.set_material(primitives[i].first->key, materials[i], primitives[i].second);
  if (scene.model().images.size() > images) scene.drop_unused_images();
  return {};
}

}  // namespace

scene::Material material_from(scene::Scene& scene, const Json& form) {
  auto material = form.get<scene::Material>();
  output::read_member(form, "color", material.base_color);
  for (size_t role = 0; role < kMapNames.size(); ++role) {
    const auto map = form.at("maps").find(kMapNames[role]);
    if (map == form["maps"].end()) continue;
    scene::Texture& texture = material.textures[role] = map->get<scene::Texture>();
    if (const auto rows = output::optional_member<MatrixRows>(*map, "uv_transform")) {
      texture.uv_transform = glm::transpose(glm::mat3((*rows)[0], (*rows)[1], (*rows)[2]));
    }
    texture.image = image_for(scene, *map);
  }
  scene::validate(material, scene.model().images.size());
  return material;
}

void add_material_calls(Calls& calls) {
  calls["materials"] = lend_materials;
  calls["set_materials"] = set_materials;
  calls["count_materials"] = [](const Json& arguments) -> Json {
    return primitives_below(scene_of(arguments), arguments.at("node")).size();
  };
}

}  // namespace penumbra::python
