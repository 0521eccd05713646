// From a glTF document to a Model: nodes, scenes, skins, cameras and lights.
#include "readers/gltf/gltf.hpp"

#include <algorithm>
#include <numbers>

#include "readers/gltf/accessor.hpp"
#include "readers/readers.hpp"
#include "scene/limits.hpp"

namespace penumbra::scene {
namespace gltf {
namespace {

std::vector<glm::dmat4> read_instances(Document& document, const Value& node) {
  const Value attributes = node.extension("EXT_mesh_gpu_instancing")["attributes"];
  size_t count = 0;
  for (const auto& [name, index] : attributes.members())
    count = std::max(count, Accessor(document, index.index()).count());
  if (count > kMaxParts) fail("the model has more parts than the limit of ", kMaxParts);
  const auto read = [&]<class Vector>(const char* name, Vector fallback) {
    std::vector<Vector> values;
    if (attributes[name]) {
      const Accessor accessor(document, attributes[name].index());
      values = to_vectors<Vector>(accessor.floats(), accessor.width(), name);
    }
    values.resize(count, fallback);
    return values;
  };
  const auto translations = read("TRANSLATION", glm::vec3(0));
  const auto rotations = read("ROTATION", glm::vec4(0, 0, 0, 1));
  const auto scales = read("SCALE", glm::vec3(1));
  std::vector<glm::dmat4> instances(count);
  for (size_t i = 0; i < count; ++i) instances[i] = compose(translations[i], rotations[i], scales[i]);
  return instances;
}

Node read_node(Document& document, const Value& source) {
  Node node{.name = std::string(source["name"].word()),
            .transform = {source["translation"].vector(glm::dvec3(0)),
                          source["rotation"].vector(glm::dvec4(0, 0, 0, 1)), source["scale"].vector(glm::dvec3(1))},
            .visible = source.extension("KHR_node_visibility")["visible"].flag(true),
            .mesh = source["mesh"].index(),
            .skin = source["skin"].index(),
            .camera = source["camera"].index(),
            .light = source.extension("KHR_lights_punctual")["light"].index(),
            .morph_weights = source["weights"].numbers(),
            .instances = read_instances(document, source)};
  if (source["matrix"]) node.transform.matrix = matrix_from_columns(source["matrix"].exactly(16));
  if (node.morph_weights.empty() && node.mesh != kNone)
    node.morph_weights = document["meshes"].element(node.mesh)["weights"].numbers();
  return node;
}

size_t node_index(const Value& reference, const std::vector<Node>& nodes) {
  if (reference.count() >= nodes.size()) fail("node ", reference.count(), " does not exist");
  return reference.count();
}

// Hides the roots of other scenes, and returns which nodes are not among those.
std::vector<bool> link_nodes(const Document& document, std::vector<Node>& nodes) {
  for (int parent = 0; static_cast<size_t>(parent) < nodes.size(); ++parent) {
    for (const Value& reference : document["nodes"].element(parent)["children"].elements()) {
      Node& child = nodes[node_index(reference, nodes)];
      if (child.parent != kNone) fail("node ", reference.count(), " has two parents");
      child.parent = parent;
    }
  }
  std::vector<bool> is_in_scene(nodes.size(), true);
  if (document["scenes"].size() == 0) return is_in_scene;
  for (size_t i = 0; i < nodes.size(); ++i) is_in_scene[i] = nodes[i].parent != kNone;
  for (const Value& root : document["scenes"].element(document["scene"].index(0))["nodes"].elements())
    is_in_scene[node_index(root, nodes)] = true;
  for (size_t i = 0; i < nodes.size(); ++i) nodes[i].visible = nodes[i].visible && is_in_scene[i];
  return is_in_scene;
}

// Surveys keep their floats small by naming a centre.
void move_to_centre(const Value& centre, std::vector<Node>& nodes) {
  if (!centre) return;
  for (Node& node : nodes) {
    if (node.parent == kNone) node.parent = static_cast<int>(nodes.size());
  }
  // It is given with +Z up.
  const glm::dvec3 at = centre.vector(glm::dvec3(0));
  nodes.push_back({.transform = {.translation = {at.x, at.z, -at.y}}});
}

Skin read_skin(Document& document, const Value& source) {
  Skin skin;
  for (const Value& joint : source["joints"].elements()) skin.joints.push_back(joint.index());
  skin.inverse_bind_matrices.resize(skin.joints.size(), glm::dmat4(1));
  if (source["inverseBindMatrices"].index() == kNone) return skin;
  const std::vector<float> values = Accessor(document, source["inverseBindMatrices"].index()).floats();
  if (values.size() < 16 * skin.joints.size()) fail("a skin has fewer bind matrices than joints");
  for (size_t i = 0; i < skin.joints.size(); ++i)
    skin.inverse_bind_matrices[i] = matrix_from_columns(std::span(values).subspan(16 * i));
  return skin;
}

Lens read_lens(const Value& camera) {
  const bool orthographic = camera["type"].word() == "orthographic";
  const Value source = camera[orthographic ? "orthographic" : "perspective"];
  Lens lens{.aspect = source["aspectRatio"].number(0)};
  if (orthographic) {
    lens.orthographic_height = 2 * std::abs(source["ymag"].number(1));
    lens.aspect = std::abs(source["xmag"].number(0) / source["ymag"].number(1));
  } else if (source["yfov"]) {
    lens.view_angle_degrees = glm::degrees(source["yfov"].number(0));
  }
  if (source["znear"]) lens.near = source["znear"].number(0);
  if (source["zfar"]) lens.far = source["zfar"].number(0);
  return lens;
}

Light read_light(const Value& source) {
  const std::string_view type = source["type"].word();
  return {.type = type == "point"  ? LightType::kPoint
                  : type == "spot" ? LightType::kSpot
                                   : LightType::kDirectional,
          .color = source["color"].vector(glm::dvec3(1)),
          .intensity = source["intensity"].number(1),
          .range = source["range"].number(0),
          .inner_cone_degrees = glm::degrees(source["spot"]["innerConeAngle"].number(0)),
          .outer_cone_degrees = glm::degrees(source["spot"]["outerConeAngle"].number(std::numbers::pi / 4))};
}

}  // namespace
}  // namespace gltf

Model read_gltf(Bytes file, ModelFiles& files) {
  using gltf::Value;
  gltf::Document document(std::move(file), files);
  document.note_unread_files();
  Model model;
  model.meshes = gltf::read_meshes(document, gltf::read_materials(document, model), model);
  for (const Value& variant : document.root().extension("KHR_materials_variants")["variants"].elements())
    model.variants.emplace_back(variant["name"].word());
  for (const Value& node : document["nodes"].elements()) model.nodes.push_back(gltf::read_node(document, node));
  gltf::read_animations(document, gltf::link_nodes(document, model.nodes), model);
  gltf::move_to_centre(document.root().extension("CESIUM_RTC")["center"], model.nodes);
  for (const Value& skin : document["skins"].elements()) model.skins.push_back(gltf::read_skin(document, skin));
  for (const Value& camera : document["cameras"].elements()) model.cameras.push_back(gltf::read_lens(camera));
  for (const Value& light : document.root().extension("KHR_lights_punctual")["lights"].elements())
    model.lights.push_back(gltf::read_light(light));
  return model;
}

}  // namespace penumbra::scene
