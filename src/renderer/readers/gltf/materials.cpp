// Materials, textures and samplers (sections 3.8 and 3.9).
#include <algorithm>

#include "readers/common/materials.hpp"
#include "readers/gltf/gltf.hpp"

namespace penumbra::scene::gltf {
namespace {

float factor(const Value& value, float fallback) { return static_cast<float>(value.number(fallback)); }

// The codes are GL's.
Wrap wrap_mode(size_t code) { return code == 33071 ? Wrap::kClamp : code == 33648 ? Wrap::kMirror : Wrap::kRepeat; }

void apply_sampler(const Value& sampler, Texture& texture) {
  enum Filter : uint16_t {
    kNearest = 9728,
    kLinear,
    kNearestMipmapNearest = 9984,
    kLinearMipmapNearest,
    kNearestMipmapLinear
  };
  texture.wrap_u = wrap_mode(sampler["wrapS"].count());
  texture.wrap_v = wrap_mode(sampler["wrapT"].count());
  texture.nearest = sampler["magFilter"].index() == kNearest;
  const int filter = sampler["minFilter"].index();
  texture.nearest_minified = filter == kNearest || filter == kNearestMipmapNearest || filter == kNearestMipmapLinear;
  if (filter == kNearest || filter == kLinear) texture.mipmaps = Mipmaps::kOff;
  if (filter == kNearestMipmapNearest || filter == kLinearMipmapNearest) texture.mipmaps = Mipmaps::kNearest;
}

class MaterialReader {
 public:
  MaterialReader(Document& document, Model& model) : document_(document), model_(model) {}

  UvSets run() {
    UvSets uv_sets;
    std::vector<Value> sources = document_["materials"].elements();
    sources.emplace_back();  // Section 3.9.6: the default material is one with nothing set.
    for (const Value& source : sources) {
      model_.materials.push_back(read(source));
      uv_sets.push_back(assign_uv_sets(model_.materials.back()));
    }
    images_.finish(model_);
    return uv_sets;
  }

 private:
  int image(int index) {
    const Value source = document_["images"].element(index);
    const std::string_view uri = source["uri"].word();
    if (!uri.empty() && !is_data_uri(uri))
      return images_.add_file(file_named_by(uri, document_.files()), document_.files());
    return images_.add(text("image ", index), [&] {
      if (!uri.empty()) return decode_data_uri(uri);
      const std::string_view bytes = document_.view_bytes(source["bufferView"].index());
      return Bytes(bytes.begin(), bytes.end());
    });
  }

  Texture missing_texture(std::string what, std::string reason) {
    return {.missing = append_item(model_.missing, {.what = std::move(what), .reason = std::move(reason)})};
  }

  // Its uv_set is still the file's.
  Texture texture(const Value& info) {
    const int index = info["index"].index();
    if (index == kNone) return {};
    const Value source = document_["textures"].element(index);
    const int image_index = source.extension("EXT_texture_webp")["source"].index(source["source"].index());
    if (image_index == kNone) {
      const auto others = source["extensions"].members();
      if (others.empty()) return missing_texture(text("texture ", index), "it has no image");
      return missing_texture(text("texture ", index),
                             text("its only image needs ", others[0].first, ", which is not supported"));
    }
    // KHR_texture_transform turns anticlockwise as seen with v pointing down.
    const Value transform = info.extension("KHR_texture_transform");
    Texture result{
        .image = image(image_index),
        .uv_set = transform["texCoord"].index(info["texCoord"].index(0)),
        .uv_transform = uv_transform_of(transform["offset"].vector(glm::vec2(0)),
                                        transform["scale"].vector(glm::vec2(1)), -factor(transform["rotation"], 0))};
    if (source["sampler"].index() != kNone)
      apply_sampler(document_["samplers"].element(source["sampler"].index()), result);
    return result;
  }

  std::array<int, 2> assign_uv_sets(Material& material) {
    std::vector<int> used;
    for (const Texture& map : material.textures) {
      if (map.image != kNone && std::ranges::count(used, map.uv_set) == 0) used.push_back(map.uv_set);
    }
    if (std::ranges::all_of(used, [](int set) { return set < 2; })) return {0, 1};
    for (Texture& map : material.textures) {
      if (map.image == kNone) continue;
      map.uv_set = static_cast<int>(std::ranges::find(used, map.uv_set) - used.begin());
      if (map.uv_set > 1) map = missing_texture("a texture", "its material needs more than two sets of coordinates");
    }
    return {used[0], used.size() > 1 ? used[1] : 1};
  }

  // Each extension is a step of its own, which sets factors and textures.
  Material read(const Value& source) {
    const std::string_view alpha_mode = source["alphaMode"].word();
    Material material{
        .emissive = source["emissiveFactor"].vector(glm::vec3(0)),
        .normal_scale = factor(source["normalTexture"]["scale"], 1),
        .occlusion_strength = factor(source["occlusionTexture"]["strength"], 1),
        .alpha_cutoff = factor(source["alphaCutoff"], 0.5F),
        .alpha_mode = alpha_mode == "MASK"    ? AlphaMode::kMask
                      : alpha_mode == "BLEND" ? AlphaMode::kBlend
                                              : AlphaMode::kOpaque,
        .double_sided = source["doubleSided"].flag(),
        .unlit = static_cast<bool>(source.extension("KHR_materials_unlit")),
    };
    if (const Value older = source.extension("KHR_materials_pbrSpecularGlossiness")) {
      read_specular_glossiness(older, material);
    } else {
      read_metallic_roughness(source["pbrMetallicRoughness"], material);
      read_specular(source.extension("KHR_materials_specular"), material);
      material.ior = factor(source.extension("KHR_materials_ior")["ior"], material.ior);
    }
    material.textures[kNormalMap] = texture(source["normalTexture"]);
    material.textures[kOcclusionMap] = texture(source["occlusionTexture"]);
    material.textures[kEmissiveMap] = texture(source["emissiveTexture"]);
    material.emissive *= factor(source.extension("KHR_materials_emissive_strength")["emissiveStrength"], 1);
    read_transmission(source.extension("KHR_materials_transmission"), material);
    read_volume(source.extension("KHR_materials_volume"), material);
    read_clearcoat(source.extension("KHR_materials_clearcoat"), material);
    read_sheen(source.extension("KHR_materials_sheen"), material);
    read_iridescence(source.extension("KHR_materials_iridescence"), material);
    read_anisotropy(source.extension("KHR_materials_anisotropy"), material);
    return material;
  }

  void read_metallic_roughness(const Value& source, Material& material) {
    material.base_color = source["baseColorFactor"].vector(glm::vec4(1));
    material.metallic = factor(source["metallicFactor"], 1);
    material.roughness = factor(source["roughnessFactor"], 1);
    material.textures[kBaseColorMap] = texture(source["baseColorTexture"]);
    material.textures[kMetallicRoughnessMap] = texture(source["metallicRoughnessTexture"]);
  }

  void read_specular_glossiness(const Value& source, Material& material) {
    material.base_color = source["diffuseFactor"].vector(glm::vec4(1));
    material.roughness = 1 - factor(source["glossinessFactor"], 1);
    material.ior = 0;
    material.specular_color = source["specularFactor"].vector(glm::vec3(1));
    material.textures[kSpecularColorMap] = material.textures[kGlossinessMap] =
        texture(source["specularGlossinessTexture"]);
    material.textures[kBaseColorMap] = texture(source["diffuseTexture"]);
  }

  void read_transmission(const Value& source, Material& material) {
    material.transmission = factor(source["transmissionFactor"], 0);
    material.textures[kTransmissionMap] = texture(source["transmissionTexture"]);
  }

  void read_specular(const Value& source, Material& material) {
    material.specular = factor(source["specularFactor"], 1);
    material.specular_color = source["specularColorFactor"].vector(glm::vec3(1));
    material.textures[kSpecularMap] = texture(source["specularTexture"]);
    material.textures[kSpecularColorMap] = texture(source["specularColorTexture"]);
  }

  void read_volume(const Value& source, Material& material) {
    material.thickness = factor(source["thicknessFactor"], 0);
    material.attenuation_distance = factor(source["attenuationDistance"], 0);
    material.attenuation_color = source["attenuationColor"].vector(glm::vec3(1));
    material.textures[kThicknessMap] = texture(source["thicknessTexture"]);
  }

  void read_clearcoat(const Value& source, Material& material) {
    material.clearcoat = factor(source["clearcoatFactor"], 0);
    material.clearcoat_roughness = factor(source["clearcoatRoughnessFactor"], 0);
    material.clearcoat_normal_scale = factor(source["clearcoatNormalTexture"]["scale"], 1);
    material.textures[kClearcoatMap] = texture(source["clearcoatTexture"]);
    material.textures[kClearcoatRoughnessMap] = texture(source["clearcoatRoughnessTexture"]);
    material.textures[kClearcoatNormalMap] = texture(source["clearcoatNormalTexture"]);
  }

  void read_sheen(const Value& source, Material& material) {
    material.sheen_color = source["sheenColorFactor"].vector(glm::vec3(0));
    material.sheen_roughness = factor(source["sheenRoughnessFactor"], 0);
    material.textures[kSheenColorMap] = texture(source["sheenColorTexture"]);
    material.textures[kSheenRoughnessMap] = texture(source["sheenRoughnessTexture"]);
  }

  void read_iridescence(const Value& source, Material& material) {
    material.iridescence = factor(source["iridescenceFactor"], 0);
    material.iridescence_ior = factor(source["iridescenceIor"], material.iridescence_ior);
    material.iridescence_thickness_min =
        factor(source["iridescenceThicknessMinimum"], material.iridescence_thickness_min);
    material.iridescence_thickness_max =
        factor(source["iridescenceThicknessMaximum"], material.iridescence_thickness_max);
    material.textures[kIridescenceMap] = texture(source["iridescenceTexture"]);
    material.textures[kIridescenceThicknessMap] = texture(source["iridescenceThicknessTexture"]);
  }

  void read_anisotropy(const Value& source, Material& material) {
    material.anisotropy = factor(source["anisotropyStrength"], 0);
    material.anisotropy_rotation = factor(source["anisotropyRotation"], 0);
    material.textures[kAnisotropyMap] = texture(source["anisotropyTexture"]);
  }

  Document& document_;
  Model& model_;
  ImageSet images_;
};

}  // namespace

UvSets read_materials(Document& document, Model& model) { return MaterialReader(document, model).run(); }

}  // namespace penumbra::scene::gltf
