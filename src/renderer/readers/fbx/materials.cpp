// Lambert and Phong materials, and the colours and maps of Maya's and 3ds Max's physical ones.
#include "readers/common/text.hpp"
#include "readers/fbx/fbx.hpp"

namespace penumbra::scene::fbx {
namespace {

// Textures spell one of these differently from videos.
std::array<std::string_view, 3> file_names_of(const Record& record) {
  return {record["RelativeFilename"].word(), record["FileName"].word(), record["Filename"].word()};
}

const Object* texture_on(const Object& material, std::initializer_list<std::string_view> properties) {
  for (const std::string_view property : properties) {
    const Object* texture = material.input_to(property);
    if (texture && texture->kind() == "LayeredTexture" && !texture->inputs_of("Texture").empty())
      return texture->inputs_of("Texture").front();
    if (texture && texture->kind() == "Texture") return texture;
  }
  return nullptr;
}

glm::vec2 pair_in(const Record& record, float fallback) {
  return record.numbers.size() < 2 ? glm::vec2(fallback) : glm::vec2(record.numbers[0], record.numbers[1]);
}

// Each is kept in a property, and in a record of the older kind.
glm::mat3 placement_of(const Object& texture) {
  const auto either = [&texture](const char* property, const char* record, float fallback) {
    const glm::vec2 value = texture.vector(property, fallback);
    return value != glm::vec2(fallback) ? value : pair_in((*texture.record)[record], fallback);
  };
  const glm::mat3 placement =
      uv_transform_of(either("Translation", "ModelUVTranslation", 0), either("Scaling", "ModelUVScaling", 1),
                      static_cast<float>(glm::radians(texture.vector("Rotation", 0).z)));
  return texture.number("UVSwap", 0) != 0 ? placement * glm::mat3(0, 1, 0, 1, 0, 0, 0, 0, 1) : placement;
}

double opacity_of(const Object& material) {
  if (material.has_own("Opacity")) return material.number("Opacity", 1);
  const glm::dvec3 filter = material.vector("TransparentColor", 1);
  return 1 - material.number("TransparencyFactor", 0) * (filter.r + filter.g + filter.b) / 3;
}

}  // namespace

MaterialReader::MaterialReader(const Document& document, ModelFiles& files) : document_(document), files_(files) {
  for (const Object& object : document.objects()) {
    const Record& content = (*object.record)["Content"];
    for (const std::string_view name : file_names_of(*object.record)) {
      if (object.kind() == "Video" && !name.empty() && !content.word().empty()) contents_.try_emplace(name, &content);
      if (object.kind() == "Texture") files.note_unread(std::string(name));
    }
  }
}

MapSource MaterialReader::map_of(const Object* texture, std::string_view second_uv_set) {
  if (!texture) return {};
  std::vector<std::string_view> names;
  std::ranges::copy(file_names_of(*texture->record), std::back_inserter(names));
  for (const Object* video : texture->inputs_of("Video"))
    std::ranges::copy(file_names_of(*video->record), std::back_inserter(names));
  std::erase(names, "");
  if (names.empty()) return {};

  const auto wrap = [texture](const char* key) { return texture->choice(key, 0) == 1 ? Wrap::kClamp : Wrap::kRepeat; };
  const std::vector<std::string>& uv_set = texture->property("UVSet").words;
  MapSource source{
      .sampling = {.uv_set = !second_uv_set.empty() && !uv_set.empty() && uv_set.back() == second_uv_set ? 1 : 0,
                   .uv_transform = placement_of(*texture),
                   .wrap_u = wrap("WrapModeU"),
                   .wrap_v = wrap("WrapModeV")}};
  auto name = std::ranges::find_if(names, [this](std::string_view one) { return contents_.contains(one); });
  if (name != names.end()) {
    source.fetch = [content = contents_[*name], is_binary = document_.is_binary()] {
      std::string whole;
      for (const std::string& piece : content->words) whole += piece;
      return is_binary ? Bytes(whole.begin(), whole.end()) : decode_base64(whole);
    };
  } else {
    name = std::ranges::find_if(names, [this](std::string_view one) { return files_.can_read(std::string(one)); });
  }
  source.name = name == names.end() ? names.front() : *name;
  return source;
}

PhongMaterial MaterialReader::read(const Object& material, const Object* node_texture, std::string_view second_uv_set) {
  const auto map = [&](std::initializer_list<std::string_view> properties) {
    return map_of(texture_on(material, properties), second_uv_set);
  };
  const bool has_only_older = material.has_own("Diffuse") && !material.has_own("DiffuseColor");
  PhongMaterial result{.diffuse = material.vector(has_only_older ? "Diffuse" : "DiffuseColor", 0.8),
                       .emissive = material.vector("EmissiveColor", 0) * material.number("EmissiveFactor", 1),
                       .opacity = opacity_of(material),
                       .diffuse_map = map({"DiffuseColor", "Maya|baseColor", "Maya|TEX_color_map",
                                           "3dsMax|Parameters|base_color_map", "3dsMax|main|base_color_map"}),
                       .normal_map = map({"NormalMap", "Maya|TEX_normal_map", "3dsMax|main|norm_map"}),
                       .emissive_map = map({"EmissiveColor", "Maya|TEX_emissive_map", "3dsMax|main|emit_color_map"}),
                       .opacity_map = map({"TransparentColor", "TransparencyFactor", "3dsMax|Parameters|cutout_map",
                                           "3dsMax|main|opacity_map"})};
  if (result.diffuse_map.name.empty()) result.diffuse_map = map_of(node_texture, second_uv_set);
  if (!result.opacity_map.name.empty()) result.opacity = 1;
  for (const char* key :
       {"Maya|baseColor", "Maya|base_color", "3dsMax|Parameters|base_color", "3dsMax|main|basecolor"}) {
    if (material.has_own(key)) result.diffuse = material.vector(key, 0.8);
  }
  for (const char* key : {"Shininess", "ShininessExponent"}) {
    if (material.has_own(key)) result.shininess = material.number(key, 0);
  }
  return result;
}

}  // namespace penumbra::scene::fbx
