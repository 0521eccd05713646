// The common profile, with the extras of Maya, 3ds Max and Blender for tiling and normal maps.
#include "readers/collada/collada.hpp"
#include "readers/common/text.hpp"

namespace penumbra::scene::collada {
namespace {

class EffectReader {
 public:
  EffectReader(const Document& document, XmlNode effect, std::span<const std::string_view> second_set_names)
      : document_(document), effect_(effect), second_set_names_(second_set_names) {}

  PhongMaterial run() {
    const XmlNode technique = child_of(child_of(effect_, "profile_COMMON"), "technique");
    PhongMaterial material;
    XmlNode shader;
    for (const char* kind : {"constant", "lambert", "phong", "blinn"})
      shader = shader ? shader : child_of(technique, kind);
    material.unlit = name_of(shader) == "constant";
    const XmlNode diffuse = child_of(shader, material.unlit && !child_of(shader, "diffuse") ? "emission" : "diffuse");
    material.diffuse = color(diffuse, glm::vec4(material.unlit ? glm::vec3(0) : material.diffuse, 1));
    material.diffuse_map = map(diffuse);
    if (!material.unlit) {
      material.emissive = color(child_of(shader, "emission"), glm::vec4(0));
      material.emissive_map = map(child_of(shader, "emission"));
    }
    if (const std::vector<double> exponent = values(child_of(shader, "shininess")); !exponent.empty())
      material.shininess = exponent[0];
    if (const XmlNode bump = descendant_of(effect_, "bump"); attribute_of(bump, "bumptype") != "HEIGHTFIELD")
      material.normal_map = map(bump);
    read_transparency(shader, material);
    return material;
  }

 private:
  [[nodiscard]] XmlNode parameter(std::string_view sid) const {
    return effect_.find_node(
        [sid](XmlNode node) { return name_of(node) == "newparam" && attribute_of(node, "sid") == sid; });
  }

  // Of a <color> or a <float>, or of the parameter that stands for one.
  [[nodiscard]] std::vector<double> values(XmlNode holder) const {
    if (const XmlNode reference = child_of(holder, "param")) holder = parameter(attribute_of(reference, "ref"));
    return numbers_of(holder.find_child(
        [](XmlNode child) { return name_of(child) == "color" || name_of(child).starts_with("float"); }));
  }

  [[nodiscard]] glm::vec4 color(XmlNode holder, const glm::vec4& fallback) const {
    const std::vector<double> numbers = values(holder);
    return numbers.size() < 3 ? fallback
                              : glm::vec4(numbers[0], numbers[1], numbers[2], numbers.size() > 3 ? numbers[3] : 1);
  }

  // "Determining Transparency" in the specification's chapter 7.
  void read_transparency(XmlNode shader, PhongMaterial& material) const {
    const XmlNode transparent = child_of(shader, "transparent");
    const std::string_view mode = attribute_of(transparent, "opaque");
    const std::vector<double> amount = values(child_of(shader, "transparency"));
    const glm::vec4 filter = color(transparent, glm::vec4(1));
    const double share =
        (amount.empty() ? 1 : amount[0]) *
        (mode.starts_with("RGB") ? glm::dot(glm::vec3(filter), {0.212671F, 0.71516F, 0.072169F}) : filter.a);
    material.opacity_map = map(transparent);
    if (mode.ends_with("ZERO")) material.opacity_source = AlphaSource::kAlphaOrDarkness;
    material.opacity = !mode.ends_with("ZERO") ? share : material.opacity_map.name.empty() ? 1 - share : 1;
  }

  static Wrap wrap_of(XmlNode sampler, XmlNode texture, const std::string& axis, const char* sampler_name) {
    const std::string_view mode = text_of(child_of(sampler, sampler_name));
    const auto says = [texture](const std::string& name, bool value) {
      const std::string_view word = text_of(descendant_of(texture, name));
      return !word.empty() && (word == "1" || word == "true" || word == "TRUE") == value;
    };
    if (mode == "MIRROR" || says("mirror" + axis, true)) return Wrap::kMirror;
    return mode == "CLAMP" || mode == "BORDER" || says("wrap" + axis, false) ? Wrap::kClamp : Wrap::kRepeat;
  }

  // A texture names a sampler, which names a surface, which names an image. Exporters leave out any of the steps.
  [[nodiscard]] MapSource map(XmlNode holder) const {
    const XmlNode texture = child_of(holder, "texture");
    if (!texture) return {};
    std::string_view name = attribute_of(texture, "texture");
    const XmlNode sampler = child_of(parameter(name), "sampler2D");
    if (const XmlNode instance = child_of(sampler, "instance_image")) name = attribute_of(instance, "url");
    if (const XmlNode source = child_of(sampler, "source")) name = text_of(source);
    if (const XmlNode surface = child_of(parameter(name), "surface")) name = text_of(child_of(surface, "init_from"));
    if (name.empty()) return {};
    const XmlNode image = document_.find("image", name);
    MapSource source =
        image ? document_.image(image)
              : MapSource{std::string(name), []() -> Bytes { fail("the file has no <image> of that id"); }};

    const auto extra = [texture](const char* key, float fallback) {
      return static_cast<float>(parse_number(text_of(descendant_of(texture, key))).value_or(fallback));
    };
    source.sampling = {
        .uv_set = std::ranges::count(second_set_names_, attribute_of(texture, "texcoord")) > 0 ? 1 : 0,
        .uv_transform = uv_transform_of({extra("offsetU", 0), extra("offsetV", 0)},
                                        {extra("repeatU", 1), extra("repeatV", 1)}, glm::radians(extra("rotateUV", 0))),
        .wrap_u = wrap_of(sampler, texture, "U", "wrap_s"),
        .wrap_v = wrap_of(sampler, texture, "V", "wrap_t"),
        .nearest = text_of(child_of(sampler, "magfilter")) == "NEAREST"};
    return source;
  }

  const Document& document_;
  XmlNode effect_;
  std::span<const std::string_view> second_set_names_;
};

}  // namespace

PhongMaterial read_material(const Document& document, XmlNode material,
                            std::span<const std::string_view> second_set_names) {
  return EffectReader(document, document.find("effect", attribute_of(child_of(material, "instance_effect"), "url")),
                      second_set_names)
      .run();
}

}  // namespace penumbra::scene::collada
