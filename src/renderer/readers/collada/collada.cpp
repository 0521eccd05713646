// The visual scene: nodes, and the meshes, cameras and lights that they hold.
#include "readers/collada/collada.hpp"

#include "readers/common/nodes.hpp"
#include "readers/common/text.hpp"
#include "readers/readers.hpp"

namespace penumbra::scene {
namespace collada {
namespace {

std::optional<double> number_below(XmlNode parent, std::string_view name) {
  const XmlNode element = descendant_of(parent, name);
  return element ? std::optional(numbers_of(element, 1)[0]) : std::nullopt;
}

// A camera gives any two of its width, its height and their ratio, or one side alone.
Lens read_lens(XmlNode camera) {
  const XmlNode optics = child_of(child_of(camera, "optics"), "technique_common");
  const bool orthographic = child_of(optics, "orthographic");
  const auto half_side = [&](const char* magnification, const char* angle) {
    const std::optional<double> value = number_below(optics, orthographic ? magnification : angle);
    return !value ? 0 : orthographic ? std::abs(*value) : std::tan(glm::radians(*value) / 2);
  };
  const double x = half_side("xmag", "xfov");
  double y = half_side("ymag", "yfov");
  Lens lens{.aspect = x > 0 && y > 0 ? x / y : number_below(optics, "aspect_ratio").value_or(0),
            .near = number_below(optics, "znear"),
            .far = number_below(optics, "zfar")};
  lens.is_horizontal = !(y > 0) && !(lens.aspect > 0);
  if (!(y > 0)) y = lens.is_horizontal ? x : x / lens.aspect;
  if (y > 0)
    (orthographic ? lens.orthographic_height : lens.view_angle_degrees) =
        orthographic ? 2 * y : glm::degrees(2 * std::atan(y));
  return lens;
}

std::optional<Light> read_light(XmlNode light) {
  for (const auto& [name, type] : {std::pair("directional", LightType::kDirectional),
                                   std::pair("point", LightType::kPoint), std::pair("spot", LightType::kSpot)}) {
    const XmlNode source = child_of(child_of(light, "technique_common"), name);
    if (!source) continue;
    const std::vector<double> color = numbers_of(child_of(source, "color"), 3);
    const double cone = number_below(source, "falloff_angle").value_or(180);
    constexpr double kFullShare = 0.8;
    return plain_light(type, {color[0], color[1], color[2]}, kFullShare * cone, cone);
  }
  return std::nullopt;
}

class SceneReader {
 public:
  explicit SceneReader(const Document& document) : document_(document), materials_(document.files(), model_) {}

  Model run() {
    read_asset(child_of(document_.root(), "asset"));
    for (const XmlNode image : document_.library("library_images", "image")) {
      if (const MapSource source = document_.image(image); !source.fetch) document_.files().note_unread(source.name);
    }
    for (const XmlNode camera : document_.library("library_cameras", "camera"))
      camera_numbers_[camera] = append_item(model_.cameras, read_lens(camera));
    for (const XmlNode node : children_of(visual_scene(), "node")) add_subtree(node, kNone, 1);
    for (const auto& [node, instance] : skinned_) add_skin(node, instance);
    materials_.decode_images();
    for (const std::vector<Binding>& bindings : meshes_) {
      Mesh& mesh = model_.meshes.emplace_back();
      for (const auto& [shape, materials] : bindings) {
        for (const Patch& patch : shape->patches)
          mesh.primitives.push_back(materials_.apply(patch, materials[patch.surface.material]));
      }
    }
    model_.animations = read_animations(document_, instances_);
    return std::move(model_);
  }

 private:
  // A shape, with a material for each of its symbols.
  using Binding = std::pair<const Shape*, std::vector<int>>;

  void read_asset(XmlNode asset) {
    const std::string_view up = text_of(child_of(asset, "up_axis"));
    model_.up = up == "Z_UP" ? glm::dvec3(0, 0, 1) : up == "X_UP" ? glm::dvec3(1, 0, 0) : glm::dvec3(0, 1, 0);
    const std::optional<double> metres = parse_number(attribute_of(child_of(asset, "unit"), "meter"));
    if (metres > 0) model_.metres_per_unit = *metres;
  }

  [[nodiscard]] XmlNode visual_scene() const {
    const XmlNode chosen = document_.find(
        "visual_scene", attribute_of(child_of(child_of(document_.root(), "scene"), "instance_visual_scene"), "url"));
    return chosen ? chosen : child_of(child_of(document_.root(), "library_visual_scenes"), "visual_scene");
  }

  // Geometry that an exporter wraps in nodes without names belongs to the nearest one that has a name.
  void add_subtree(XmlNode source, int parent, size_t depth) {
    std::string name(attribute_of(source, "name"));
    if (name.empty()) name = attribute_of(source, "id");
    if (name.empty() && parent != kNone) name = model_.nodes[parent].name;
    const int node =
        add_node(model_, {.name = name, .parent = parent, .transform = {.matrix = transform_of(source)}}, depth);
    instances_.emplace(source, node);

    std::vector<Binding> bindings;
    for (const XmlNode instance : children_of(source, "instance_geometry")) bindings.push_back(bind(instance));
    if (!bindings.empty()) model_.nodes[node].mesh = mesh_of(std::move(bindings));
    // A node holds one thing of each kind, so any others go below it.
    const auto holder_of = [&](int Node::* kind) {
      return model_.nodes[node].*kind == kNone ? node : add_node(model_, {.name = name, .parent = node}, depth + 1);
    };
    for (const XmlNode child : source) {
      const std::string_view kind = name_of(child);
      const std::string_view url = attribute_of(child, "url");
      if (kind == "node" || kind == "instance_node") {
        add_subtree(kind == "node" ? child : document_.require("node", url), node, depth + 1);
      } else if (kind == "instance_controller") {
        const int holder = holder_of(&Node::mesh);
        model_.nodes[holder].mesh = mesh_of({bind(child)});
        model_.nodes[holder].morph_weights = shape_of(child).morph_weights;
        if (!shape_of(child).joints.empty()) skinned_.emplace_back(holder, child);
      } else if (kind == "instance_camera" && camera_numbers_.contains(document_.find("camera", url))) {
        const int holder = holder_of(&Node::camera);
        model_.nodes[holder].camera = camera_numbers_[document_.find("camera", url)];
      } else if (const auto light =
                     kind == "instance_light" ? read_light(document_.find("light", url)) : std::nullopt) {
        const int holder = holder_of(&Node::light);
        model_.nodes[holder].light = append_item(model_.lights, *light);
      }
    }
  }

  const Shape& shape_of(XmlNode instance) {
    const XmlNode source = document_.require(name_of(instance) == "instance_geometry" ? "geometry" : "controller",
                                             attribute_of(instance, "url"));
    const auto [known, is_new] = shapes_.try_emplace(source);
    if (is_new) known->second = read_shape(document_, source);
    return known->second;
  }

  Binding bind(XmlNode instance) {
    const Shape& shape = shape_of(instance);
    std::map<std::string_view, XmlNode> uses;
    for (const XmlNode use :
         children_of(child_of(child_of(instance, "bind_material"), "technique_common"), "instance_material")) {
      uses.try_emplace(attribute_of(use, "symbol"), use);
    }
    Binding binding{&shape, {}};
    for (const std::string_view symbol : shape.symbols) {
      // Exporters also leave out the symbol, or the binding.
      const XmlNode use = uses.contains(symbol)                ? uses[symbol]
                          : symbol.empty() && uses.size() == 1 ? uses.begin()->second
                                                               : XmlNode();
      std::vector<std::string_view> second_set_names;
      for (const XmlNode input : children_of(use, "bind_vertex_input")) {
        if (!shape.second_uv_set.empty() && attribute_of(input, "input_set") == shape.second_uv_set)
          second_set_names.push_back(attribute_of(input, "semantic"));
      }
      const XmlNode material = document_.find("material", use ? attribute_of(use, "target") : symbol);
      const auto [known, is_new] = material_numbers_.try_emplace({material, second_set_names}, kNone);
      if (is_new && material) known->second = materials_.add(read_material(document_, material, second_set_names));
      binding.second.push_back(known->second);
    }
    return binding;
  }

  int mesh_of(std::vector<Binding> bindings) {
    const auto [known, is_new] = mesh_numbers_.try_emplace(bindings, static_cast<int>(meshes_.size()));
    if (is_new) meshes_.push_back(std::move(bindings));
    return known->second;
  }

  // A joint is named by its sid below a <skeleton>; failing that, by its sid, id or name anywhere.
  void add_skin(int node, XmlNode instance) {
    std::map<std::string_view, int> by_name;
    const auto note = [&](XmlNode element, const char* attribute) {
      if (const auto found = instances_.find(element); found != instances_.end())
        by_name.try_emplace(attribute_of(element, attribute), found->second);
      return false;
    };
    for (const XmlNode skeleton : children_of(instance, "skeleton")) {
      const XmlNode root = document_.find("node", text_of(skeleton));
      note(root, "sid");
      root.find_node([&](XmlNode element) { return note(element, "sid"); });
    }
    const Shape& shape = shape_of(instance);
    const auto is_known = [&by_name](std::string_view joint) { return by_name.contains(joint); };
    for (const char* attribute : {"sid", "id", "name"}) {
      if (!std::ranges::all_of(shape.joints, is_known))
        document_.root().find_node([&](XmlNode element) { return note(element, attribute); });
    }
    // A mesh that is exported without its skeleton is drawn as it was modelled.
    if (std::ranges::none_of(shape.joints, is_known)) return;
    Skin skin{.inverse_bind_matrices = shape.inverse_bind_matrices};
    for (const std::string_view joint : shape.joints) {
      if (!is_known(joint)) fail("the joint ", in_quotes(joint), " of a skin does not exist");
      skin.joints.push_back(by_name[joint]);
    }
    model_.nodes[node].skin = append_item(model_.skins, std::move(skin));
  }

  const Document& document_;
  Model model_;
  MaterialSet materials_;
  std::map<XmlNode, Shape> shapes_;
  std::map<XmlNode, int> camera_numbers_;
  std::map<std::pair<XmlNode, std::vector<std::string_view>>, int> material_numbers_;
  std::map<std::vector<Binding>, int> mesh_numbers_;
  std::vector<std::vector<Binding>> meshes_;
  std::multimap<XmlNode, int> instances_;
  std::vector<std::pair<int, XmlNode>> skinned_;  // A node, and its <instance_controller>.
};

}  // namespace
}  // namespace collada

Model read_collada(Bytes file, ModelFiles& files) {
  const collada::Document document(std::move(file), files);
  return collada::SceneReader(document).run();
}

}  // namespace penumbra::scene
