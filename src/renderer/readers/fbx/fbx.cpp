// Nodes, which FBX calls models, and what they hold.
#include "readers/fbx/fbx.hpp"

#include "readers/common/nodes.hpp"
#include "readers/common/text.hpp"
#include "readers/readers.hpp"

namespace penumbra::scene {
namespace fbx {
namespace {

// In version 6, a node is its own mesh, camera or light.
const Object* attribute_of(const Object& node, std::string_view kind, std::string_view subtype) {
  const std::vector<const Object*> found = node.inputs_of(kind, subtype);
  return !found.empty() ? found.front() : node.subtype == subtype ? &node : nullptr;
}

std::optional<Light> read_light(const Object& source) {
  constexpr std::array kTypes{LightType::kPoint, LightType::kDirectional, LightType::kSpot};
  const int type = source.choice("LightType", 0);
  if (type < 0 || type >= 3) return std::nullopt;
  const glm::dvec3 color = source.vector("Color", 1) * source.number("Intensity", 100) / 100.0;
  Light light = plain_light(kTypes[type], color, source.number("InnerAngle", 0), source.number("OuterAngle", 45));
  light.direction = {0, -1, 0};
  return light;
}

class SceneReader {
 public:
  SceneReader(const Document& document, ModelFiles& files)
      : document_(document), material_reader_(document, files), materials_(files, model_) {}

  Model run() {
    const int up = std::clamp(document_.settings().choice("UpAxis", 1), 0, 2);
    model_.up = glm::dmat3(document_.settings().number("UpAxisSign", 1) < 0 ? -1 : 1)[up] + 0.0;
    for (const Object& object : document_.objects()) {
      if (object.kind() == "Model")
        nodes_[&object] = add_node(model_, {.name = object.name, .transform = {.matrix = local_transform(object)}}, 1);
    }
    for (const Object& object : document_.objects()) {
      if (object.kind() == "Model") fill_node(object, nodes_[&object]);
    }
    materials_.decode_images();
    for (const auto& [shape, materials] : meshes_) {
      Mesh& mesh = model_.meshes.emplace_back();
      for (const Patch& patch : shape->patches) {
        const size_t place = patch.surface.material;
        mesh.primitives.push_back(
            materials_.apply(patch, materials.empty() ? kNone : materials[place < materials.size() ? place : 0]));
      }
    }
    for (const Object& object : document_.objects()) {
      if (object.kind() != "AnimationStack") continue;
      if (Animation take = read_take(object, nodes_, morph_users_); !take.channels.empty())
        model_.animations.push_back(std::move(take));
    }
    return std::move(model_);
  }

 private:
  using Binding = std::pair<const Shape*, std::vector<int>>;

  void fill_node(const Object& source, int node) {
    if (const Object* parent = parent_of(source)) {
      model_.nodes[node].parent = nodes_.at(parent);
      // Levels of detail would all be drawn in one place.
      if (parent->subtype == "LodGroup" && parent->inputs_of("Model").front() != &source)
        model_.nodes[node].visible = false;
    }
    for (const char* subtype : {"Mesh", "Line"}) {
      if (const Object* geometry = attribute_of(source, "Geometry", subtype)) add_mesh(source, *geometry, node);
    }
    if (source.subtype == "NurbsSurface" || source.subtype == "TrimNurbsSurface" || source.subtype == "Nurb" ||
        source.subtype == "Patch") {
      model_.missing.push_back({.what = text("surface ", in_quotes(source.name)),
                                .reason = "NURBS are not drawn, so export it as polygons",
                                .is_geometry = true});
    }
    // Version 6 lists the editor's own views as cameras.
    if (const Object* camera = attribute_of(source, "NodeAttribute", "Camera");
        camera && !source.name.starts_with("Producer ")) {
      const int lens = append_item(model_.cameras, read_lens(document_, *camera));
      add_node(model_, {.parent = node, .transform = {.matrix = camera_transform(source)}, .camera = lens}, 1);
    }
    if (const Object* lamp = attribute_of(source, "NodeAttribute", "Light")) {
      if (const std::optional<Light> light = read_light(*lamp))
        model_.nodes[node].light = append_item(model_.lights, *light);
    }
  }

  // Neither the geometric transform nor being hidden passes to a node's children, so such a mesh has a node of its own.
  void add_mesh(const Object& source, const Object& geometry, int node) {
    const auto [known, is_new] = shapes_.try_emplace(&geometry);
    if (is_new) known->second = read_shape(geometry);
    const Shape& shape = known->second;
    const glm::dmat4 offset = geometric_transform(source);
    const bool visible = source.number("Visibility", 1) != 0;
    if (offset != glm::dmat4(1) || (!visible && !source.inputs_of("Model").empty())) {
      node = add_node(model_, {.name = source.name, .parent = node, .transform = {.matrix = offset}}, 1);
    }
    Node& holder = model_.nodes[node];
    holder.visible = holder.visible && visible;
    const Binding binding{&shape, materials_of(source, shape)};
    holder.mesh = mesh_numbers_.try_emplace(binding, static_cast<int>(meshes_.size())).first->second;
    if (static_cast<size_t>(holder.mesh) == meshes_.size()) meshes_.push_back(binding);
    for (const Object* channel : shape.morphs) {
      const std::vector<double>& stored = (*channel->record)["DeformPercent"].numbers;
      const double percent =
          channel->has_own("DeformPercent") || stored.empty() ? channel->number("DeformPercent", 0) : stored[0];
      morph_users_.emplace(channel, std::pair(node, append_item(holder.morph_weights, percent / 100)));
    }
    if (!shape.clusters.empty()) holder.skin = append_item(model_.skins, read_skin(shape, offset));
  }

  std::vector<int> materials_of(const Object& node, const Shape& shape) {
    const std::vector<const Object*> textures = node.inputs_of("Texture");
    std::vector<int> materials;
    for (const Object* material : node.inputs_of("Material")) {
      const Object* texture = materials.size() < textures.size() ? textures[materials.size()] : nullptr;
      const auto [known, is_new] = material_numbers_.try_emplace({material, texture, shape.second_uv_set});
      if (is_new) known->second = materials_.add(material_reader_.read(*material, texture, shape.second_uv_set));
      materials.push_back(known->second);
    }
    return materials;
  }

  // A cluster's `Transform` leads from the mesh's node to its joint, as they stood when they were bound.
  [[nodiscard]] Skin read_skin(const Shape& shape, const glm::dmat4& offset) const {
    Skin skin;
    for (const Object* cluster : shape.clusters) {
      const std::vector<double>& numbers = (*cluster->record)["Transform"].numbers;
      skin.joints.push_back(nodes_.at(cluster->inputs_of("Model").front()));
      skin.inverse_bind_matrices.push_back((numbers.size() < 16 ? glm::dmat4(1) : matrix_from_columns(numbers)) *
                                           offset);
    }
    return skin;
  }

  const Document& document_;
  Model model_;
  MaterialReader material_reader_;
  MaterialSet materials_;
  std::map<const Object*, int> nodes_;
  std::map<const Object*, Shape> shapes_;
  std::map<std::tuple<const Object*, const Object*, std::string_view>, int> material_numbers_;
  std::map<Binding, int> mesh_numbers_;
  std::vector<Binding> meshes_;
  MorphUsers morph_users_;
};

}  // namespace
}  // namespace fbx

Model read_fbx(Bytes file, ModelFiles& files) {
  const fbx::Document document(as_text(file));
  return fbx::SceneReader(document, files).run();
}

}  // namespace penumbra::scene
