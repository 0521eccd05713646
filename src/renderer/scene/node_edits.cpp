// Edits to the tree of nodes: copying, removing, and adding a node above all.
#include <algorithm>
#include <cmath>
#include <set>
#include <utility>

#include "scene/error.hpp"
#include "scene/limits.hpp"
#include "scene/scene.hpp"

namespace penumbra::scene {
namespace {

// Whether each node is `top` or lies below it.
std::vector<bool> subtree_of(const Model& model, int top) {
  std::vector<bool> inside;
  for (int i = 0; i < std::ssize(model.nodes); ++i) {
    int above = i;
    while (above != top && above != kNone) above = model.nodes[above].parent;
    inside.push_back(above == top);
  }
  return inside;
}

// Drops the items that are not kept. Returns each item's new index, or kNone.
template <class T>
std::vector<int> keep_only(std::vector<T>& items, const std::vector<bool>& kept) {
  std::vector<T> left;
  std::vector<int> moved;
  for (size_t i = 0; i < items.size(); ++i) moved.push_back(kept[i] ? append_item(left, std::move(items[i])) : kNone);
  items = std::move(left);
  return moved;
}

void follow(int& index, const std::vector<int>& moved) {
  if (index != kNone) index = moved[index];
}

// `references` calls its argument with every index into `items` that there is.
template <class T>
void drop_unreferenced(std::vector<T>& items, const auto& references) {
  std::vector<bool> used(items.size());
  references([&](const int& index) {
    if (index != kNone) used[index] = true;
  });
  const std::vector<int> moved = keep_only(items, used);
  references([&](int& index) { follow(index, moved); });
}

void drop_what_no_node_uses(Model& model) {
  const auto members = [&](int Node::* member) {
    return [&model, member](const auto& visit) {
      for (Node& node : model.nodes) visit(node.*member);
    };
  };
  drop_unreferenced(model.meshes, members(&Node::mesh));
  drop_unreferenced(model.skins, members(&Node::skin));
  drop_unreferenced(model.lights, members(&Node::light));
  drop_unreferenced(model.materials, [&](const auto& visit) {
    for (Mesh& mesh : model.meshes) {
      for (Primitive& primitive : mesh.primitives) {
        visit(primitive.material);
        for (auto& [variant, material] : primitive.variant_materials) visit(material);
      }
    }
  });
}

// A model that is added and removed in a loop would leave these again and again.
void drop_repeated_records(Model& model) {
  std::set<std::string> seen;
  std::erase_if(model.source_files, [&](const SourceFile& file) { return !seen.insert(file.path).second; });
  std::erase_if(model.warnings, [&](const std::string& warning) { return !seen.insert(warning).second; });
}

void check_no_skin_needs(const Model& model, const std::vector<bool>& doomed) {
  for (size_t i = 0; i < model.nodes.size(); ++i) {
    const Node& node = model.nodes[i];
    if (doomed[i] || node.skin == kNone) continue;
    if (std::ranges::any_of(model.skins[node.skin].joints, [&](int joint) { return doomed[joint]; })) {
      fail("the node cannot be removed, because it holds a joint of the skin of '", one_line(node.name), "'");
    }
  }
}

// The ids of doomed nodes stay in the numbering as free ones, so that no later id changes.
std::vector<int> numbering_without(const Model& model, const std::vector<bool>& doomed) {
  std::vector<int> numbering;
  for (const int index : model.numbering) {
    if (index == kNone || !doomed[index]) {
      numbering.push_back(index);
    } else if (const Node& node = model.nodes[index]; node.mesh != kNone) {
      numbering.insert(numbering.end(), std::max<size_t>(node.instances.size(), 1), kNone);
    }
  }
  while (!numbering.empty() && numbering.back() == kNone) numbering.pop_back();
  return numbering;
}

void follow_nodes(Model& model, const std::vector<int>& moved) {
  const auto is_gone = [&](int index) { return index != kNone && moved[index] == kNone; };
  for (Node& node : model.nodes) follow(node.parent, moved);
  for (int& index : model.numbering) follow(index, moved);
  for (Skin& skin : model.skins) {
    for (int& joint : skin.joints) follow(joint, moved);
  }
  std::erase_if(model.animations, [&](const Animation& animation) { return is_gone(animation.owner); });
  for (Animation& animation : model.animations) {
    follow(animation.owner, moved);
    std::erase_if(animation.channels, [&](const Channel& channel) { return is_gone(channel.node); });
    for (Channel& channel : animation.channels) follow(channel.node, moved);
  }
  for (auto& [node, rest] : std::exchange(model.rest_poses, {})) {
    if (is_gone(node) || is_gone(rest.owner)) continue;
    follow(rest.owner, moved);
    model.rest_poses.emplace(moved[node], std::move(rest));
  }
  std::vector<bool> kept;
  for (const Joint& joint : model.joints) kept.push_back(!is_gone(joint.node));
  const std::vector<int> moved_joints = keep_only(model.joints, kept);
  for (Joint& joint : model.joints) {
    follow(joint.node, moved);
    follow(joint.mimics, moved_joints);
  }
}

using Copies = std::map<int, int>;  // From the index of each original to its copy's.

void to_copy(int& index, const Copies& copies) {
  if (const auto found = copies.find(index); found != copies.end()) index = found->second;
}

// Each item is copied once, however many nodes use it.
template <class T>
void copy_item(int& index, std::vector<T>& items, Copies& copies) {
  if (index != kNone && !copies.contains(index)) copies[index] = append_item(items, items[index]);
  to_copy(index, copies);
}

// A model that is copied whole gets animations of its own. The copy of a part of one follows that model's.
void copy_motions(Model& model, const Copies& nodes) {
  for (size_t i = 0, count = model.animations.size(); i < count; ++i) {
    Animation copy{model.animations[i].name, {}, model.animations[i].owner};
    for (const Channel& channel : model.animations[i].channels) {
      if (nodes.contains(channel.node)) to_copy(copy.channels.emplace_back(channel).node, nodes);
    }
    if (!nodes.contains(copy.owner)) {
      append_all(model.animations[i].channels, copy.channels);
      continue;
    }
    to_copy(copy.owner, nodes);
    model.animations.push_back(std::move(copy));
  }
  for (const auto& [original, copy] : nodes) {
    const auto rest = model.rest_poses.find(original);
    if (rest != model.rest_poses.end()) to_copy((model.rest_poses[copy] = rest->second).owner, nodes);
  }
  Copies joints;
  for (int i = 0, count = static_cast<int>(model.joints.size()); i < count; ++i) {
    if (nodes.contains(model.joints[i].node)) joints[i] = append_item(model.joints, model.joints[i]);
  }
  for (const auto& [original, copy] : joints) {
    to_copy(model.joints[copy].node, nodes);
    to_copy(model.joints[copy].mimics, joints);
  }
}

// Lengths that the nodes' transforms do not reach.
void scale_world_lengths(Model& model, double factor) {
  for (Lens& lens : model.cameras) {
    lens.orthographic_height *= factor;
    if (lens.near) *lens.near *= factor;
    if (lens.far) *lens.far *= factor;
  }
  for_each_material(model,
                    [factor](Material& material) { material.attenuation_distance *= static_cast<float>(factor); });
  for (Light& light : model.lights) {
    if (light.type == LightType::kDirectional) continue;
    for (double* length : {&light.range, &light.size}) *length *= factor;
    light.intensity *= factor * factor;
  }
}

}  // namespace

int Scene::copy_node(int node, std::string name, bool shares_meshes) {
  const int top = index_of(node);
  const std::vector<bool> inside = subtree_of(model_, top);
  const size_t first_copy = model_.nodes.size();
  Copies nodes;
  for (int i = 0; i < std::ssize(inside); ++i) {
    if (inside[i]) nodes[i] = append_node(model_.nodes[i]);
  }
  Copies meshes;
  Copies skins;
  for (Node& copy : std::span(model_.nodes).subspan(first_copy)) {
    to_copy(copy.parent, nodes);
    if (!shares_meshes) copy_item(copy.mesh, model_.meshes, meshes);
    copy_item(copy.skin, model_.skins, skins);
  }
  for (const auto& [original, copy] : skins) {
    for (int& joint : model_.skins[copy].joints) to_copy(joint, nodes);
  }
  for (const auto& [original, copy] : nodes) give_ids(copy);
  copy_motions(model_, nodes);
  if (model_.is_labelled) renew_instance_ids(first_copy);
  if (!name.empty()) model_.nodes[nodes[top]].name = std::move(name);
  return model_.nodes[nodes[top]].key;
}

void Scene::remove_node(int node) {
  std::vector<bool> marked = subtree_of(model_, index_of(node));
  check_no_skin_needs(model_, marked);
  model_.numbering = numbering_without(model_, marked);
  free_ids_ = std::ranges::count(model_.numbering, kNone);
  marked.flip();
  const std::vector<int> moved = keep_only(model_.nodes, marked);
  drop_what_no_node_uses(model_);
  follow_nodes(model_, moved);
  drop_repeated_records(model_);
  drop_unused_images();
}

void Scene::drop_unused_images() {
  drop_unreferenced(model_.images, [this](const auto& visit) {
    for_each_material(model_, [&](Material& material) {
      for (Texture& texture : material.textures) visit(texture.image);
    });
  });
  snapshot_.reset();
}

int Scene::add_root(std::string name) {
  for (const Node& node : model_.nodes) {
    size_t depth = 2;
    for (int above = node.parent; above != kNone; above = model_.nodes[above].parent) ++depth;
    if (depth > kMaxNodeDepth) fail("nodes nest deeper than the limit of ", kMaxNodeDepth);
  }
  const int root = add_node(std::move(name));
  const int index = index_of(root);
  for (Node& node : std::span(model_.nodes).first(index)) {
    if (node.parent == kNone) node.parent = index;
  }
  return root;
}

int Scene::normalize() {
  const Box bounds = snapshot()->bounds;
  const glm::dvec3 size = bounds.empty() ? glm::dvec3(0) : bounds.size();
  const double factor = 1 / std::max({size.x, size.y, size.z});
  if (!std::isnormal(factor)) fail("the model has no size, so it cannot be normalised");
  const glm::dmat4 transform = scaling_by(glm::dvec3(factor)) * translation_by(-bounds.centre());
  const int root = add_root();
  set_transform(root, transform);
  scale_world_lengths(model_, factor);
  model_.normalization = transform * model_.normalization.value_or(glm::dmat4(1));
  return root;
}

}  // namespace penumbra::scene
