// Materials, textures and their transforms.
#include <algorithm>
#include <charconv>
#include <cmath>

#include "readers/gltf.hpp"
#include "readers/images.hpp"

namespace penumbra::scene::gltf {
namespace {

std::string decode_percents(std::string_view uri) {
  std::string name;
  for (size_t i = 0; i < uri.size(); ++i) {
    uint8_t code = 0;
    const bool escaped = uri[i] == '%' && i + 2 < uri.size() &&
                         std::from_chars(&uri[i + 1], &uri[i + 2] + 1, code, 16).ptr > &uri[i + 2];
    name += escaped ? static_cast<char>(code) : uri[i];
    if (escaped) i += 2;
  }
  return name;
}

float scalar(const tinygltf::Value& object, const char* key, float fallback) {
  return static_cast<float>(number(member(object, key), fallback));
}

template <class Vector>
Vector vector_member(const tinygltf::Value& object, const char* key, Vector fallback) {
  const tinygltf::Value& array = member(object, key);
  if (array.ArrayLen() != Vector::length()) return fallback;
  for (int i = 0; i < Vector::length(); ++i) fallback[i] = static_cast<float>(number(array.Get(i), fallback[i]));
  return fallback;
}

template <class Vector>
Vector factor(const std::vector<double>& values, Vector fallback) {
  if (values.size() != Vector::length()) return fallback;
  for (int i = 0; i < Vector::length(); ++i) fallback[i] = static_cast<float>(values[i]);
  return fallback;
}

Wrap wrap_mode(int code) {
  if (code == TINYGLTF_TEXTURE_WRAP_CLAMP_TO_EDGE) return Wrap::kClamp;
  return code == TINYGLTF_TEXTURE_WRAP_MIRRORED_REPEAT ? Wrap::kMirror : Wrap::kRepeat;
}

// KHR_texture_transform: scale, then turn anticlockwise as seen with v pointing down, then offset.
glm::mat3 uv_transform(const tinygltf::Value& settings) {
  const glm::vec2 scale = vector_member(settings, "scale", glm::vec2(1));
  const float angle = scalar(settings, "rotation", 0);
  return {glm::vec3(std::cos(angle), -std::sin(angle), 0) * scale.x,
          glm::vec3(std::sin(angle), std::cos(angle), 0) * scale.y,
          glm::vec3(vector_member(settings, "offset", glm::vec2(0)), 1)};
}

bool is_external(const tinygltf::Image& image) { return image.bufferView < 0 && image.image.empty(); }

class MaterialReader {
 public:
  MaterialReader(const tinygltf::Model& document, ModelFiles& files, Model& model)
      : document_(document), files_(files), model_(model) {}

  void run() {
    for (const tinygltf::Material& material : document_.materials) model_.materials.push_back(read(material));
    images_.finish(model_);
    for (const tinygltf::Image& image : document_.images) {
      if (is_external(image)) files_.note_unread(decode_percents(image.uri));
    }
  }

 private:
  int image(int index) {
    const tinygltf::Image& source = element(document_.images, index, "image");
    const bool external = is_external(source);
    const std::string name = external ? decode_percents(source.uri) : text("image ", index);
    return images_.add(name, [&] {
      if (external) return files_.read_referenced(name);
      if (source.bufferView < 0) return source.image;
      const std::span<const uint8_t> bytes = view_bytes(document_, source.bufferView);
      return Bytes(bytes.begin(), bytes.end());
    });
  }

  Texture texture(int index, int uv_set, const tinygltf::Value& transform) {
    if (index < 0) return {};
    const tinygltf::Texture& source = element(document_.textures, index, "texture");
    uv_set = integer(member(transform, "texCoord"), uv_set);
    if (source.source < 0 || uv_set < 0 || uv_set > 1) {
      model_.missing.push_back(
          {.what = text("texture ", index),
           .reason = source.source < 0 ? "it has no PNG or JPEG image" : "it needs a third UV set"});
      return {.missing = static_cast<int>(model_.missing.size()) - 1};
    }
    Texture result{.image = image(source.source), .uv_set = uv_set, .uv_transform = uv_transform(transform)};
    if (source.sampler >= 0) {
      const tinygltf::Sampler& sampler = element(document_.samplers, source.sampler, "sampler");
      result.wrap_u = wrap_mode(sampler.wrapS);
      result.wrap_v = wrap_mode(sampler.wrapT);
      result.nearest = sampler.magFilter == TINYGLTF_TEXTURE_FILTER_NEAREST;
    }
    return result;
  }

  template <class Info>
  Texture texture(const Info& info) {
    return texture(info.index, info.texCoord, extension(info.extensions, "KHR_texture_transform"));
  }

  Texture texture(const tinygltf::Value& info) {
    return texture(integer(member(info, "index")), integer(member(info, "texCoord"), 0),
                   member(member(info, "extensions"), "KHR_texture_transform"));
  }

  Material read(const tinygltf::Material& source) {
    const tinygltf::PbrMetallicRoughness& pbr = source.pbrMetallicRoughness;
    const tinygltf::Value& transmission = extension(source.extensions, "KHR_materials_transmission");
    const tinygltf::Value& strength = extension(source.extensions, "KHR_materials_emissive_strength");
    Material material{
        .base_color = factor(pbr.baseColorFactor, glm::vec4(1)),
        .emissive = factor(source.emissiveFactor, glm::vec3(0)) * scalar(strength, "emissiveStrength", 1),
        .metallic = static_cast<float>(pbr.metallicFactor),
        .roughness = static_cast<float>(pbr.roughnessFactor),
        .transmission = scalar(transmission, "transmissionFactor", 0),
        .normal_scale = static_cast<float>(source.normalTexture.scale),
        .occlusion_strength = static_cast<float>(source.occlusionTexture.strength),
        .alpha_cutoff = static_cast<float>(source.alphaCutoff),
        .double_sided = source.doubleSided,
        .unlit = source.extensions.contains("KHR_materials_unlit"),
        .textures = {texture(pbr.baseColorTexture), texture(pbr.metallicRoughnessTexture),
                     texture(source.normalTexture), texture(source.occlusionTexture), texture(source.emissiveTexture),
                     texture(member(transmission, "transmissionTexture"))},
    };
    if (source.alphaMode == "MASK") material.alpha_mode = AlphaMode::kMask;
    if (source.alphaMode == "BLEND") material.alpha_mode = AlphaMode::kBlend;

    // The older specular-glossiness model is drawn as a non-metal of the same colour and gloss.
    const tinygltf::Value& older = extension(source.extensions, "KHR_materials_pbrSpecularGlossiness");
    if (older.IsObject()) {
      material.base_color = vector_member(older, "diffuseFactor", glm::vec4(1));
      material.metallic = 0;
      const bool gloss_varies = member(older, "specularGlossinessTexture").IsObject();
      material.roughness = 1 - scalar(older, "glossinessFactor", 1) * (gloss_varies ? 0.5F : 1);
      material.textures[kBaseColorMap] = texture(member(older, "diffuseTexture"));
      material.textures[kMetallicRoughnessMap] = {};
    }
    return material;
  }

  const tinygltf::Model& document_;
  ModelFiles& files_;
  Model& model_;
  ImageSet images_;
};

}  // namespace

void read_materials(const tinygltf::Model& document, ModelFiles& files, Model& model) {
  MaterialReader(document, files, model).run();
}

}  // namespace penumbra::scene::gltf
