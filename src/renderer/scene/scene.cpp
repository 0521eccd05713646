// Edits to a scene.
#include "scene/scene.hpp"

#include <cmath>
#include <utility>

#include "scene/animation.hpp"
#include "scene/error.hpp"
#include "scene/limits.hpp"
#include "scene/load.hpp"
#include "scene/pose.hpp"

namespace penumbra::scene {
namespace {

template <class T>
int append_item(std::vector<T>& items, T item) {
  items.push_back(std::move(item));
  return static_cast<int>(items.size()) - 1;
}

// Moves a reference to follow its target, which is about to be appended to `existing`.
template <class T>
void shift_reference(int& index, const std::vector<T>& existing) {
  if (index != kNone) index += static_cast<int>(existing.size());
}

template <class T>
void append_all(std::vector<T>& items, const std::vector<T>& more) {
  items.insert(items.end(), more.begin(), more.end());
}

void check_transform(const glm::dmat4& transform) {
  if (!is_finite(transform)) fail("a transform must be finite");
  if (glm::dvec4(transform[0].w, transform[1].w, transform[2].w, transform[3].w) != glm::dvec4(0, 0, 0, 1)) {
    fail("a transform's last row must be 0, 0, 0, 1");
  }
}

}  // namespace

Scene::Scene(Model model) : model_(std::move(model)) {
  validate(model_);
  for (Image& image : model_.images) images_.push_back(std::make_shared<const Image>(std::move(image)));
  model_.images.clear();
}

Scene Scene::load(const std::string& path, const LoadOptions& options) {
  try {
    Scene scene(load_model(path, options.confine));
    if (scene.snapshot()->parts.empty()) fail("the file has nothing to draw");
    return scene;
  } catch (const Error& error) {
    fail(one_line(path), ": ", one_line(error.what()));
  }
}

int Scene::add_image(Image image) {
  validate(image);
  return append_item(images_, std::make_shared<const Image>(std::move(image)));
}

int Scene::add_material(const Material& material) {
  validate(material, images_.size());
  return append_item(model_.materials, material);
}

int Scene::add_node(std::string name, const glm::dmat4& transform, int parent) {
  if (parent != kNone) check_node(parent);
  check_transform(transform);
  size_t depth = 1;
  for (int above = parent; above != kNone; above = model_.nodes[above].parent) ++depth;
  if (depth > kMaxNodeDepth) fail("nodes nest deeper than the limit of ", kMaxNodeDepth);
  snapshot_.reset();
  return append_item(model_.nodes, Node{.name = std::move(name), .parent = parent, .transform = {.matrix = transform}});
}

int Scene::add_mesh(std::string name, Geometry geometry, int material, const glm::dmat4& transform, int parent) {
  validate(geometry);
  if (material < kNone || std::cmp_greater_equal(material, model_.materials.size())) {
    fail("material ", material, " does not exist");
  }
  const int node = add_node(name, transform, parent);
  const Primitive primitive{.geometry = std::make_shared<const Geometry>(std::move(geometry)), .material = material};
  model_.nodes[node].mesh = append_item(model_.meshes, Mesh{std::move(name), {primitive}});
  return node;
}

int Scene::add_scene(std::string name, const Scene& other, const glm::dmat4& transform) {
  Model added = other.model_;
  const std::vector<std::shared_ptr<const Image>> added_images = other.images_;
  const int root = add_node(std::move(name), transform);
  for (Material& material : added.materials) {
    for (Texture& texture : material.textures) shift_reference(texture.image, images_);
  }
  for (Mesh& mesh : added.meshes) {
    for (Primitive& primitive : mesh.primitives) shift_reference(primitive.material, model_.materials);
  }
  for (Node& node : added.nodes) {
    shift_reference(node.parent, model_.nodes);
    if (node.parent == kNone) node.parent = root;
    shift_reference(node.mesh, model_.meshes);
    shift_reference(node.skin, model_.skins);
    shift_reference(node.camera, model_.cameras);
    shift_reference(node.light, model_.lights);
  }
  for (Skin& skin : added.skins) {
    for (int& joint : skin.joints) shift_reference(joint, model_.nodes);
  }
  for (Animation& animation : added.animations) {
    for (Channel& channel : animation.channels) shift_reference(channel.node, model_.nodes);
  }
  append_all(images_, added_images);
  append_all(model_.materials, added.materials);
  append_all(model_.meshes, added.meshes);
  append_all(model_.nodes, added.nodes);
  append_all(model_.skins, added.skins);
  append_all(model_.animations, added.animations);
  append_all(model_.cameras, added.cameras);
  append_all(model_.lights, added.lights);
  append_all(model_.warnings, added.warnings);
  append_all(model_.source_files, added.source_files);
  return root;
}

int Scene::find_node(std::string_view name) const {
  for (size_t i = 0; i < model_.nodes.size(); ++i) {
    if (model_.nodes[i].name == name) return static_cast<int>(i);
  }
  fail("no node is named '", name, "'");
}

glm::dmat4 Scene::transform(int node) const {
  check_node(node);
  return to_matrix(model_.nodes[node].transform);
}

void Scene::set_transform(int node, const glm::dmat4& transform) {
  check_node(node);
  check_transform(transform);
  model_.nodes[node].transform.matrix = transform;
  snapshot_.reset();
}

void Scene::set_visible(int node, bool visible) {
  check_node(node);
  model_.nodes[node].visible = visible;
  snapshot_.reset();
}

void Scene::set_vertices(int node, std::vector<glm::vec3> positions, std::vector<glm::vec3> normals, int primitive) {
  check_node(node);
  const int mesh = model_.nodes[node].mesh;
  if (mesh == kNone) fail("node ", node, " has no mesh");
  std::vector<Primitive>& primitives = model_.meshes[mesh].primitives;
  if (primitive < 0 || std::cmp_greater_equal(primitive, primitives.size())) {
    fail("node ", node, " has no primitive ", primitive);
  }
  Geometry geometry = *primitives[primitive].geometry;
  if (positions.size() != geometry.positions.size()) {
    fail("the mesh has ", geometry.positions.size(), " vertices, but ", positions.size(), " were given");
  }
  geometry.positions = std::move(positions);
  geometry.normals = std::move(normals);
  validate(geometry);
  primitives[primitive].geometry = std::make_shared<const Geometry>(std::move(geometry));
  snapshot_.reset();
}

void Scene::set_up(const glm::dvec3& up) {
  if (!is_finite(up) || glm::length(up) == 0) fail("the up direction must be finite and not zero");
  model_.up = glm::normalize(up);
  snapshot_.reset();
}

void Scene::animate(double seconds, int animation) {
  if (!std::isfinite(seconds)) fail("the animation time must be finite");
  if (animation < 0 || std::cmp_greater_equal(animation, model_.animations.size())) {
    fail("there is no animation ", animation, ": the model has ", model_.animations.size());
  }
  for (const Channel& channel : model_.animations[animation].channels) {
    apply_channel(channel, seconds, model_.nodes[channel.node]);
  }
  snapshot_.reset();
}

const std::shared_ptr<const Snapshot>& Scene::snapshot() const {
  if (!snapshot_) {
    Snapshot posed = pose(model_);
    posed.images = images_;
    snapshot_ = std::make_shared<const Snapshot>(std::move(posed));
  }
  return snapshot_;
}

void Scene::check_node(int node) const {
  if (node < 0 || std::cmp_greater_equal(node, model_.nodes.size())) fail("node ", node, " does not exist");
}

}  // namespace penumbra::scene
