// Base materials, colour groups, textures, composites and layers of them.
#include <charconv>

#include "readers/3mf/3mf.hpp"
#include "readers/common/text.hpp"
#include "scene/paths.hpp"

namespace penumbra::scene::threemf {
namespace {

glm::vec4 parse_color(std::string_view word) {
  uint32_t bits = 0;
  const char* end = word.data() + word.size();
  if ((word.size() != 7 && word.size() != 9) || word[0] != '#' || std::from_chars(&word[1], end, bits, 16).ptr != end) {
    fail(in_quotes(word), " is not a colour such as #RRGGBB");
  }
  if (word.size() == 7) bits = bits << 8U | 255U;
  return glm::vec4(bits >> 24U, (bits >> 16U) & 255U, (bits >> 8U) & 255U, bits & 255U) / 255.0F;
}

uint32_t packed(const glm::vec4& color) {
  uint32_t bits = 0;
  for (int i = 0; i < 4; ++i)
    bits = bits << 8U | (color[i] > 0 ? static_cast<uint32_t>(std::lround(std::min(color[i], 1.0F) * 255)) : 0);
  return bits;
}

glm::vec3 layered(const glm::vec3& under, const glm::vec4& over, bool multiplies) {
  return multiplies ? under * glm::vec3(over) : glm::mix(under, glm::vec3(over), over.a);
}

Wrap tile_style(std::string_view name) {
  return name == "mirror" ? Wrap::kMirror : name == "clamp" || name == "none" ? Wrap::kClamp : Wrap::kRepeat;
}

std::vector<double> list_in(XmlNode element, std::string_view attribute) {
  return parse_numbers(attribute_of(element, attribute), attribute);
}

}  // namespace

void Palette::read_groups(XmlNode resources, const std::string& part) {
  part_ = part;
  groups_.clear();
  material_by_paint_.clear();
  std::map<uint32_t, XmlNode> textures;
  for (const XmlNode texture : children_of(resources, "texture2d")) textures[index_in(texture, "id")] = texture;
  for (const XmlNode group : resources) {
    const std::string_view kind = name_of(group);
    std::vector<Paint> paints;
    if (kind == "basematerials") {
      for (const XmlNode base : children_of(group, "base")) {
        const std::string_view color = attribute_of(base, "displaycolor");
        paints.push_back(color.empty() ? Paint() : Paint{parse_color(color), true});
      }
    } else if (kind == "colorgroup") {
      for (const XmlNode color : children_of(group, "color"))
        paints.push_back({parse_color(attribute_of(color, "color"))});
    } else if (kind == "texture2dgroup") {
      const XmlNode texture = textures[index_in(group, "texid")];
      if (!texture) fail("texture ", in_quotes(attribute_of(group, "texid")), " does not exist");
      for (const XmlNode uv : children_of(group, "tex2coord"))
        paints.push_back({.texture = texture, .uv = {required_number_in(uv, "u"), required_number_in(uv, "v")}});
    } else if (kind == "compositematerials") {
      paints = mix_composites(group);
    } else if (kind == "multiproperties") {
      paints = stack_layers(group);
    }
    if (!paints.empty()) groups_[index_in(group, "id")] = std::move(paints);
  }
}

const Paint& Palette::paint(uint32_t group, uint32_t index) {
  const auto found = groups_.find(group);
  if (found == groups_.end() || index >= found->second.size()) {
    static const Paint plain;
    warn("some faces name a property that does not exist, and are drawn plain");
    return plain;
  }
  return found->second[index];
}

std::vector<Paint> Palette::mix_composites(XmlNode group) {
  const std::vector<double> bases = list_in(group, "matindices");
  std::vector<Paint> paints;
  for (const XmlNode composite : children_of(group, "composite")) {
    std::vector<double> shares = list_in(composite, "values");
    shares.resize(bases.size());
    if (std::ranges::all_of(shares, [](double share) { return share == 0; })) shares.assign(bases.size(), 1);
    glm::dvec4 sum(0);
    double total = 0;
    for (size_t i = 0; i < bases.size(); ++i) {
      sum += glm::dvec4(paint(index_in(group, "matid"), to_index(bases[i])).color) * shares[i];
      total += shares[i];
    }
    paints.push_back(total > 0 ? Paint{sum / total, true} : Paint());
  }
  return paints;
}

// Colours under a texture become its backdrop. One texture is drawn, and nothing over it.
std::vector<Paint> Palette::stack_layers(XmlNode group) {
  const std::vector<double> layers = list_in(group, "pids");
  std::vector<Paint> paints;
  bool is_exact = true;
  for (const XmlNode multi : children_of(group, "multi")) {
    std::vector<double> indices = list_in(multi, "pindices");
    indices.resize(layers.size());
    Scanner methods(attribute_of(group, "blendmethods"));
    Paint& stack = paints.emplace_back();
    for (size_t i = 0; i < layers.size(); ++i) {
      const Paint& layer = paint(to_index(layers[i]), to_index(indices[i]));
      const bool multiplies = i > 0 && methods.word_on_any_line() == "multiply";
      if (i == 0) {
        stack = layer;
      } else if (stack.texture) {
        is_exact = false;
      } else if (layer.texture) {
        stack = {stack.color, false, layer.texture, layer.uv, multiplies};
      } else {
        stack = {{layered(stack.color, layer.color, multiplies), 1}};
      }
    }
  }
  if (!is_exact) warn("layers over a texture are left out");
  return paints;
}

void Palette::warn(const std::string& warning) {
  if (std::ranges::count(model_.warnings, warning) == 0) model_.warnings.push_back(warning);
}

MapSource Palette::map_of(XmlNode texture) const {
  std::string name(attribute_of(texture, "path"));
  if (!name.starts_with('/') && !archive_.contains(name)) name = text(folder_of(part_), "/", name);
  const bool nearest = attribute_of(texture, "filter") == "nearest";
  return {name,
          [this, name] { return archive_.read(name); },
          {.wrap_u = tile_style(attribute_of(texture, "tilestyleu")),
           .wrap_v = tile_style(attribute_of(texture, "tilestylev")),
           .nearest = nearest}};
}

int Palette::material_for(const Paint& paint) {
  if (!paint.texture && !paint.is_base) return kNone;
  // Each backdrop costs a copy of the texture, so a gradient under one shares the last.
  constexpr size_t kMaxBackdrops = 16;
  const bool has_backdrop = paint.texture && paint.color.a >= 0;
  const uint32_t color = has_backdrop && backdrops_.size() >= kMaxBackdrops ? 0 : packed(paint.color);
  const auto [known, is_new] = material_by_paint_.try_emplace({paint.texture, color, paint.multiplies});
  if (!is_new) return known->second;
  known->second = materials_.add(paint.texture ? PhongMaterial{.diffuse_map = map_of(paint.texture)}
                                               : PhongMaterial{.diffuse = paint.color, .opacity = paint.color.a});
  if (has_backdrop) backdrops_[known->second] = paint;
  return known->second;
}

MaterialSet& Palette::finish() {
  materials_.decode_images();
  for (const auto& [material, paint] : backdrops_) {
    int& index = model_.materials[material].textures[kBaseColorMap].image;
    if (index == kNone) continue;
    Image image = *model_.images[index];
    for (size_t i = 0; i < image.rgba.size(); i += 4) {
      const glm::vec4 texel(image.rgba[i], image.rgba[i + 1], image.rgba[i + 2], image.rgba[i + 3]);
      const uint32_t bits = packed({layered(paint.color, texel / 255.0F, paint.multiplies), 1});
      for (size_t k = 0; k < 4; ++k) image.rgba[i + k] = bits >> (24 - 8 * k);
    }
    index = append_item(model_.images, std::make_shared<const Image>(std::move(image)));
  }
  return materials_;
}

}  // namespace penumbra::scene::threemf
