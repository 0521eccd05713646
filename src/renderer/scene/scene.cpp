// Edits to a scene.
#include "scene/scene.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <tuple>
#include <utility>

#include "scene/animation.hpp"
#include "scene/error.hpp"
#include "scene/joints.hpp"
#include "scene/limits.hpp"
#include "scene/load.hpp"
#include "scene/pose.hpp"

namespace penumbra::scene {
namespace {

// Moves a reference to follow its target, which is about to be appended to `existing`.
template <class T>
void shift_reference(int& index, const std::vector<T>& existing) {
  if (index != kNone) index += static_cast<int>(existing.size());
}

void check_transform(const glm::dmat4& transform) {
  if (!is_finite(transform)) fail("a transform must be finite");
  if (glm::dvec4(transform[0].w, transform[1].w, transform[2].w, transform[3].w) != glm::dvec4(0, 0, 0, 1)) {
    fail("a transform's last row must be 0, 0, 0, 1");
  }
}

void check_new_material(const Material& material, const Model& model) {
  validate(material, model.images.size());
  for (const Texture& texture : material.textures) {
    if (texture.missing < kNone || std::cmp_greater_equal(texture.missing, model.missing.size())) {
      fail("a material has a texture that is missing");
    }
  }
}

Node new_node(const Model& model, std::string name, const glm::dmat4& transform, int parent) {
  check_transform(transform);
  size_t depth = 1;
  for (int above = parent; above != kNone; above = model.nodes[above].parent) ++depth;
  if (depth > kMaxNodeDepth) fail("nodes nest deeper than the limit of ", kMaxNodeDepth);
  return {.name = std::move(name), .parent = parent, .transform = {.matrix = transform}};
}

// A file's hidden nodes come last, so that what it shows is numbered without gaps.
std::vector<int> shown_nodes_first(const std::vector<Node>& nodes) {
  std::vector<int> order(nodes.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_partition(order, [&](int node) {
    while (node != kNone && nodes[node].visible) node = nodes[node].parent;
    return node == kNone;
  });
  return order;
}

void turn_missing_into_warnings(Model& model) {
  for (const MissingFile& file : std::exchange(model.missing, {})) model.warnings.push_back(file.warning());
  for (Material& material : model.materials) {
    for (Texture& texture : material.textures) texture.missing = kNone;
  }
  for (Mesh& mesh : model.meshes) {
    for (Primitive& primitive : mesh.primitives) primitive.missing_material = kNone;
  }
}

}  // namespace

Scene::Scene(Model model) : model_(std::move(model)) {
  validate(model_);
  free_ids_ = std::ranges::count(model_.numbering, kNone);
  if (model_.numbering.size() == model_.nodes.size() + free_ids_ &&
      (model_.nodes.empty() || model_.nodes.back().key != kNone))
    return;
  model_.numbering = shown_nodes_first(model_.nodes);
  free_ids_ = 0;
  model_.next_key = 0;
  for (Node& node : model_.nodes) node.key = model_.next_key++;
}

Scene Scene::load(const std::string& path, const LoadOptions& options) {
  std::vector<SourceFile> files;
  const auto named = [&](const Error& error) { return text(one_line(path), ": ", one_line(error.what())); };
  try {
    Model model = load_model(path, options);
    files = model.source_files;
    for (MissingFile& file : model.missing) file.model = path;
    const auto lost = std::ranges::find(model.missing, true, &MissingFile::is_geometry);
    const std::string cause = lost == model.missing.end() ? "the file has nothing to draw"
                                                          : text("cannot use ", lost->what, ": ", lost->reason);
    if (options.allow_missing) turn_missing_into_warnings(model);
    Scene scene(std::move(model));
    if (scene.snapshot()->parts.empty()) fail(cause);
    return scene;
  } catch (const LoadError& error) {
    throw LoadError(named(error), error.source_files);
  } catch (const Error& error) {
    throw LoadError(named(error), std::move(files));
  }
}

int Scene::add_image(Image image) {
  validate(image);
  return append_item(model_.images, std::make_shared<const Image>(std::move(image)));
}

int Scene::add_material(const Material& material) {
  check_new_material(material, model_);
  return append_item(model_.materials, material);
}

int Scene::append_node(Node node) {
  snapshot_.reset();
  node.key = model_.next_key++;
  return append_item(model_.nodes, std::move(node));
}

// A loop that adds and removes nodes would otherwise run out of ids that fit a PNG.
void Scene::give_ids(int index) {
  const Node& node = model_.nodes[index];
  if (free_ids_ > 0 && node.mesh != kNone && node.instances.size() <= 1) {
    *std::ranges::find(model_.numbering, kNone) = index;
    --free_ids_;
  } else {
    model_.numbering.push_back(index);
  }
}

int Scene::add_node(std::string name, const glm::dmat4& transform, int parent) {
  give_ids(append_node(new_node(model_, std::move(name), transform, index_or_none(parent))));
  return model_.nodes.back().key;
}

int Scene::add_mesh(std::string name, Geometry geometry, int material, const glm::dmat4& transform, int parent) {
  validate(geometry);
  if (material < kNone || std::cmp_greater_equal(material, model_.materials.size())) {
    fail("material ", material, " does not exist");
  }
  Node node = new_node(model_, name, transform, index_or_none(parent));
  const Primitive primitive{.geometry = std::make_shared<const Geometry>(std::move(geometry)), .material = material};
  node.mesh = append_item(model_.meshes, Mesh{std::move(name), {primitive}});
  give_ids(append_node(std::move(node)));
  return model_.nodes.back().key;
}

int Scene::add_scene(std::string name, const Scene& other, const glm::dmat4& transform) {
  Model added = other.model_;
  const int root = index_of(add_node(std::move(name), transform));
  for_each_material(added, [&](Material& material) {
    for (Texture& texture : material.textures) {
      shift_reference(texture.image, model_.images);
      shift_reference(texture.missing, model_.missing);
    }
  });
  for (Mesh& mesh : added.meshes) {
    for (Primitive& primitive : mesh.primitives) {
      shift_reference(primitive.material, model_.materials);
      shift_reference(primitive.missing_material, model_.missing);
      for (auto [variant, material] : std::exchange(primitive.variant_materials, {})) {
        shift_reference(material, model_.materials);
        primitive.variant_materials[variant == kNone ? kNone : variant + static_cast<int>(model_.variants.size())] =
            material;
      }
    }
  }
  const auto shift_below_root = [root](int& node) { node += root + 1; };  // kNone becomes the root itself.
  for (Node& node : added.nodes) {
    shift_below_root(node.parent);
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
    shift_below_root(animation.owner);
  }
  for (auto& [node, rest] : added.rest_poses) {
    shift_below_root(rest.owner);
    model_.rest_poses.emplace(node + root + 1, std::move(rest));
  }
  for (Joint& joint : added.joints) {
    shift_reference(joint.node, model_.nodes);
    shift_reference(joint.mimics, model_.joints);
  }
  for (Node& node : added.nodes) append_node(std::move(node));
  for (const int node : added.numbering) {
    if (node != kNone) give_ids(node + root + 1);
  }
  if (added.is_labelled) renew_instance_ids(root + 1);
  model_.is_labelled |= added.is_labelled;
  model_.class_names.merge(added.class_names);
  append_all(model_.images, added.images);
  append_all(model_.materials, added.materials);
  append_all(model_.variants, added.variants);
  append_all(model_.meshes, added.meshes);
  append_all(model_.skins, added.skins);
  append_all(model_.animations, added.animations);
  append_all(model_.joints, added.joints);
  append_all(model_.cameras, added.cameras);
  append_all(model_.lights, added.lights);
  append_all(model_.warnings, added.warnings);
  append_all(model_.missing, added.missing);
  append_all(model_.source_files, added.source_files);
  inputs_.reset();
  return model_.nodes[root].key;
}

int Scene::find_node(std::string_view name) const {
  for (const Node& node : model_.nodes) {
    if (node.name == name) return node.key;
  }
  fail("no node is named '", name, "'");
}

glm::dmat4 Scene::transform(int node) const { return to_matrix(model_.nodes[index_of(node)].transform); }

void Scene::set_transform(int node, const glm::dmat4& transform) {
  node = index_of(node);
  check_transform(transform);
  model_.nodes[node].transform.matrix = transform;
  if (const auto rest = model_.rest_poses.find(node); rest != model_.rest_poses.end()) {
    rest->second.transform.matrix = transform;
  }
  snapshot_.reset();
}

void Scene::set_visible(int node, bool visible) {
  node = index_of(node);
  model_.nodes[node].visible = visible;
  if (const auto rest = model_.rest_poses.find(node); rest != model_.rest_poses.end()) rest->second.visible.reset();
  snapshot_.reset();
}

const Primitive& Scene::primitive_of(int node, int primitive) const {
  const int mesh = model_.nodes[index_of(node)].mesh;
  if (mesh == kNone || primitive < 0 || std::cmp_greater_equal(primitive, model_.meshes[mesh].primitives.size())) {
    fail("node ", node, " has no primitive ", primitive);
  }
  return model_.meshes[mesh].primitives[primitive];
}

const std::shared_ptr<const Geometry>& Scene::geometry(int node, int primitive) const {
  return primitive_of(node, primitive).geometry;
}

Material Scene::material(int node, int primitive) const {
  std::ignore = primitive_of(node, primitive);
  return material_of(model_, model_.nodes[index_of(node)], primitive);
}

void Scene::set_material(int node, const Material& material, int primitive) {
  std::ignore = primitive_of(node, primitive);
  check_new_material(material, model_);
  model_.nodes[index_of(node)].materials[primitive] = material;
  snapshot_.reset();
}

void Scene::set_vertices(int node, const std::vector<glm::vec3>& positions, std::vector<glm::vec3> normals,
                         int primitive) {
  set_precise_vertices(node, std::vector<glm::dvec3>(positions.begin(), positions.end()), std::move(normals),
                       primitive);
}

void Scene::set_precise_vertices(int node, std::span<const glm::dvec3> positions, std::vector<glm::vec3> normals,
                                 int primitive) {
  Geometry moved = *geometry(node, primitive);
  if (positions.size() != moved.positions.size()) {
    fail("the mesh has ", moved.positions.size(), " vertices, but ", positions.size(), " were given");
  }
  set_positions(moved, positions);
  moved.normals = std::move(normals);
  moved.tangents.clear();
  validate(moved);
  model_.meshes[model_.nodes[index_of(node)].mesh].primitives[primitive].geometry =
      std::make_shared<const Geometry>(std::move(moved));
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
  apply_animation(model_.animations[animation], seconds, model_);
  snapshot_.reset();
}

void Scene::set_joints(const std::map<std::string, double>& positions, int below) {
  move_joints(model_, positions, index_or_none(below));
  snapshot_.reset();
}

std::vector<int> Scene::joints(int below) const { return joints_below(model_, index_or_none(below)); }

const std::shared_ptr<const Snapshot>& Scene::snapshot() const {
  if (!snapshot_) {
    Snapshot posed = pose(model_, memory_);
    if (!inputs_) inputs_ = std::make_shared<const std::vector<std::string>>(paths_of(model_.source_files));
    posed.inputs = inputs_;
    snapshot_ = std::make_shared<const Snapshot>(std::move(posed));
  }
  return snapshot_;
}

int Scene::index_of(int node) const {
  const auto found = std::ranges::lower_bound(model_.nodes, node, {}, &Node::key);
  if (found != model_.nodes.end() && found->key == node) return static_cast<int>(found - model_.nodes.begin());
  fail("node ", node, node >= 0 && node < model_.next_key ? " has been removed" : " does not exist");
}

}  // namespace penumbra::scene
