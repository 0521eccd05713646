// World transforms, morphing and skinning.
#include "scene/pose.hpp"

#include <algorithm>
#include <cmath>
#include <unordered_map>

#include "base/assert.hpp"
#include "scene/error.hpp"

namespace penumbra::scene {

struct PoseMemory {
  struct Deformation {
    std::shared_ptr<const Geometry> rest;
    std::vector<double> morph_weights;
    std::vector<glm::dmat4> joints;  // If there are any, the node's own transform follows them.
    bool operator==(const Deformation&) const = default;
  };
  struct Deformed {
    Deformation cause;
    std::shared_ptr<const Geometry> geometry;
    glm::dmat4 to_world;
  };

  std::unordered_map<std::shared_ptr<const Geometry>, Box> local_bounds;
  std::map<PartKey, Deformed> deformed;
};

namespace {

struct PlacedNode {
  glm::dmat4 to_world{1};
  bool visible = true;
  int instance_id = 0;
  int class_id = 0;
  bool done = false;
};

// Recurses no deeper than kMaxNodeDepth.
const PlacedNode& place_node(const Model& model, size_t index, std::vector<PlacedNode>& placed) {
  if (placed[index].done) return placed[index];
  const Node& node = model.nodes[index];
  const PlacedNode parent = node.parent == kNone ? PlacedNode{} : place_node(model, node.parent, placed);
  placed[index] = {parent.to_world * to_matrix(node.transform), parent.visible && node.visible,
                   node.instance_id == kNone ? parent.instance_id : node.instance_id,
                   node.class_id == kNone ? parent.class_id : node.class_id, true};
  if (!is_finite(placed[index].to_world)) fail("the transform of node ", index, " is not finite");
  return placed[index];
}

template <class Vector>
void displace(std::vector<Vector>& values, const std::vector<glm::vec3>& displacements, float weight) {
  for (size_t i = 0; i < std::min(values.size(), displacements.size()); ++i) {
    for (int axis = 0; axis < 3; ++axis) values[i][axis] += weight * displacements[i][axis];
  }
}

// The weighted mean of a vertex's joints; nothing if it has no weights.
std::optional<glm::dmat4> blend_joints(std::span<const JointSet> sets, size_t vertex,
                                       std::span<const glm::dmat4> joints) {
  glm::dmat4 blend(0);
  double total = 0;
  for (const JointSet& set : sets) {
    for (int i = 0; i < 4; ++i) {
      const double weight = set.weights[vertex][i];
      if (weight == 0) continue;
      const uint32_t joint = set.joints[vertex][i];
      if (joint >= joints.size()) fail("a skin of ", joints.size(), " joints has no joint ", joint);
      blend += joints[joint] * weight;
      total += weight;
    }
  }
  return total == 0 ? std::nullopt : std::optional(blend / total);
}

// Joints alone place a skinned vertex; its node places only those that have no weights. Returns the transform from the
// result's axes to the world's: a mirror if the joints mirror most of the mesh, so that its faces keep their fronts.
glm::dmat4 apply_skin(Geometry& geometry, std::span<const JointSet> sets, std::span<const glm::dmat4> joints,
                      const glm::dmat4& node_to_world) {
  std::vector<glm::dvec3> positions(geometry.positions.size());
  size_t mirrored = 0;
  for (size_t i = 0; i < positions.size(); ++i) {
    const glm::dmat4 to_world = blend_joints(sets, i, joints).value_or(node_to_world);
    mirrored += is_mirror(to_world) ? 1 : 0;
    positions[i] = transform_point(to_world, glm::dvec3(geometry.positions[i]) + geometry.origin);
    turn_vertex(geometry, i, to_world);
  }
  const glm::dmat4 frame = scaling_by({2 * mirrored > positions.size() ? -1 : 1, 1, 1});
  for (size_t i = 0; frame[0].x < 0 && i < positions.size(); ++i) {
    positions[i].x *= -1;
    turn_vertex(geometry, i, frame);
  }
  set_positions(geometry, positions);
  return frame;
}

// Sets the part's geometry. Skinning also replaces its transform.
void deform(const Primitive& primitive, std::span<const double> morph_weights, std::span<const glm::dmat4> joints,
            Part& part) {
  Geometry geometry = *primitive.geometry;
  for (size_t i = 0; i < morph_weights.size(); ++i) {
    const auto weight = static_cast<float>(morph_weights[i]);
    displace(geometry.positions, primitive.targets[i].positions, weight);
    displace(geometry.normals, primitive.targets[i].normals, weight);
    displace(geometry.tangents, primitive.targets[i].tangents, weight);
  }
  if (!joints.empty()) part.to_world = apply_skin(geometry, primitive.joint_sets, joints, part.to_world);
  part.geometry = std::make_shared<const Geometry>(std::move(geometry));
}

class Poser {
 public:
  Poser(const Model& model, const PoseMemory& before, PoseMemory& now)
      : model_(model), before_(before), now_(now), placed_(model.nodes.size()) {}

  Snapshot run() {
    PENUMBRA_ASSERT(model_.numbering.size() >= model_.nodes.size());
    for (const Lens& lens : model_.cameras) snapshot_.cameras.push_back({lens});
    snapshot_.up = model_.up;
    snapshot_.images = model_.images;
    snapshot_.missing = model_.missing;
    snapshot_.is_labelled = model_.is_labelled;
    snapshot_.class_names = model_.class_names;
    snapshot_.normalization = model_.normalization;
    for (const int i : model_.numbering) {
      if (i == kNone) {
        snapshot_.id_names.emplace_back();
        continue;
      }
      const PlacedNode& placed = place_node(model_, i, placed_);
      const Node& node = model_.nodes[i];
      // Ids and cameras go by number, so hidden ones still count.
      const uint32_t first_id = node.mesh == kNone ? 0 : add_ids(i);
      if (node.camera != kNone) add_camera(node.camera, placed.to_world);
      if (!placed.visible) {
        if (node.mesh != kNone) hold_hidden(model_.meshes[node.mesh]);
        continue;
      }
      if (node.mesh != kNone) add_parts(i, first_id);
      if (node.light != kNone) add_light(model_.lights[node.light], placed.to_world);
    }
    if (model_.is_labelled) add_instance_roots();
    return std::move(snapshot_);
  }

 private:
  // From the mesh's axes to the world's.
  std::vector<glm::dmat4> joint_matrices(const Node& node) {
    std::vector<glm::dmat4> joints;
    if (node.skin == kNone) return joints;
    const Skin& skin = model_.skins[node.skin];
    joints.reserve(skin.joints.size());
    for (size_t i = 0; i < skin.joints.size(); ++i) {
      joints.push_back(place_node(model_, skin.joints[i], placed_).to_world * skin.inverse_bind_matrices[i]);
    }
    return joints;
  }

  void deform_or_recall(const Primitive& primitive, std::span<const double> weights, std::span<const glm::dmat4> joints,
                        Part& part) {
    weights = weights.first(std::min(primitive.targets.size(), weights.size()));
    if (primitive.joint_sets.empty()) joints = {};
    if (joints.empty() && std::ranges::all_of(weights, [](double weight) { return weight == 0; })) return;
    PoseMemory::Deformation cause{primitive.geometry, {weights.begin(), weights.end()}, {joints.begin(), joints.end()}};
    if (!joints.empty()) cause.joints.push_back(part.to_world);
    const auto earlier = before_.deformed.find(part.key);
    if (earlier == before_.deformed.end() || earlier->second.cause != cause) {
      deform(primitive, weights, joints, part);
    } else {
      part.geometry = earlier->second.geometry;
      if (!joints.empty()) part.to_world = earlier->second.to_world;
    }
    now_.deformed.emplace(part.key, PoseMemory::Deformed{std::move(cause), part.geometry, part.to_world});
  }

  // A material is large, and may have a million parts.
  const std::shared_ptr<const Material>& shared_material(const Material& material) {
    std::shared_ptr<const Material>& shared = materials_[&material];
    if (!shared) shared = std::make_shared<const Material>(material);
    return shared;
  }

  void hold_hidden(const Mesh& mesh) {
    for (const Primitive& primitive : mesh.primitives) {
      snapshot_.hidden.push_back(primitive.geometry);
      if (const auto known = before_.local_bounds.find(primitive.geometry); known != before_.local_bounds.end()) {
        now_.local_bounds.insert(*known);
      }
    }
  }

  // Of the nodes that share an id, the highest gives the instance its axes, and of those the first.
  void add_instance_roots() {
    for (size_t i = 0; i < model_.nodes.size(); ++i) {
      const Node& node = model_.nodes[i];
      if (node.instance_id <= 0 || (node.parent != kNone && placed_[node.parent].instance_id == node.instance_id))
        continue;
      snapshot_.instance_roots.try_emplace(
          node.instance_id,
          InstanceRoot{name_of(model_, node), static_cast<uint32_t>(placed_[i].class_id), placed_[i].to_world});
    }
  }

  // Returns the first.
  uint32_t add_ids(size_t node_index) {
    const Node& node = model_.nodes[node_index];
    const auto first_id = static_cast<uint32_t>(snapshot_.id_names.size() + 1);
    std::string name = name_of(model_, node);
    if (name.empty()) name = text("node ", node.key);
    if (node.instances.empty()) snapshot_.id_names.push_back(name);
    for (size_t i = 0; i < node.instances.size(); ++i) snapshot_.id_names.push_back(text(name, "[", i, "]"));
    return first_id;
  }

  void add_parts(size_t node_index, uint32_t first_id) {
    const Node& node = model_.nodes[node_index];
    const std::vector<glm::dmat4> joints = joint_matrices(node);
    const PlacedNode& placed = placed_[node_index];
    const std::vector<Primitive>& primitives = model_.meshes[node.mesh].primitives;
    for (int i = 0; i < std::ssize(primitives); ++i) {
      Part part{.geometry = primitives[i].geometry,
                .to_world = placed.to_world,
                .material = shared_material(material_of(model_, node, i)),
                .missing_material = node.materials.contains(i) ? kNone : primitives[i].missing_material,
                .id = first_id,
                .instance_id = static_cast<uint32_t>(placed.instance_id),
                .class_id = static_cast<uint32_t>(placed.class_id),
                .key = {node.key, i}};
      deform_or_recall(primitives[i], node.morph_weights, joints, part);
      const glm::dmat4 to_world = part.to_world;
      if (node.instances.empty()) add_part(part);
      for (const glm::dmat4& instance : node.instances) {
        part.to_world = to_world * instance;
        add_part(part);
        ++part.id;
        ++part.key.copy;
      }
    }
  }

  void add_part(Part part) {
    part.to_world[3] = part.to_world * glm::dvec4(part.geometry->origin, 1);
    const auto [known, is_new] = now_.local_bounds.try_emplace(part.geometry);
    if (is_new) {
      const auto earlier = before_.local_bounds.find(part.geometry);
      known->second =
          earlier != before_.local_bounds.end() ? earlier->second : drawn_bounds(*part.geometry, glm::dmat4(1));
    }
    if (!model_.is_labelled) part.instance_id = part.class_id = part.id;
    part.local_bounds = known->second;
    if (part.local_bounds.empty() || !is_finite(part.to_world)) return;
    // The box around a turned box is loose, so vertices decide wherever that box would widen the scene's.
    Box widened = snapshot_.bounds;
    widened.add(part.local_bounds.transformed(part.to_world));
    if (widened.min != snapshot_.bounds.min || widened.max != snapshot_.bounds.max) {
      snapshot_.bounds.add(drawn_bounds(*part.geometry, part.to_world));
    }
    snapshot_.parts.push_back(std::move(part));
  }

  void add_camera(int index, const glm::dmat4& to_world) {
    if (snapshot_.cameras[index].pose) index = append_item(snapshot_.cameras, {model_.cameras[index]});
    snapshot_.cameras[index].pose = frame_towards(to_world[3], -to_world[2], to_world[1]);
  }

  void add_light(Light light, const glm::dmat4& to_world) {
    light.position = transform_point(to_world, light.position);
    light.direction = transform_direction(to_world, light.direction);
    if (glm::length(light.direction) > 0) snapshot_.lights.push_back(light);
  }

  const Model& model_;
  const PoseMemory& before_;
  PoseMemory& now_;
  std::vector<PlacedNode> placed_;
  std::unordered_map<const Material*, std::shared_ptr<const Material>> materials_;
  Snapshot snapshot_;
};

}  // namespace

glm::dmat4 to_matrix(const Transform& transform) {
  return transform.matrix ? *transform.matrix : compose(transform.translation, transform.rotation, transform.scale);
}

void turn_vertex(Geometry& geometry, size_t vertex, const glm::dmat4& affine) {
  if (!geometry.normals.empty()) geometry.normals[vertex] = normal_matrix(affine) * geometry.normals[vertex];
  if (geometry.tangents.empty()) return;
  glm::vec4& tangent = geometry.tangents[vertex];
  tangent = {glm::normalize(transform_direction(affine, tangent)), is_mirror(affine) ? -tangent.w : tangent.w};
}

Snapshot pose(const Model& model, std::shared_ptr<const PoseMemory>& memory) {
  const PoseMemory nothing;
  const auto now = std::make_shared<PoseMemory>();
  Snapshot snapshot = Poser(model, memory ? *memory : nothing, *now).run();
  memory = now;
  return snapshot;
}

const Material& material_of(const Model& model, const Node& node, int primitive) {
  if (const auto own = node.materials.find(primitive); own != node.materials.end()) return own->second;
  const Primitive& shared = model.meshes[node.mesh].primitives[primitive];
  if (shared.material != kNone) return model.materials[shared.material];
  static const Material kPlain;
  return shared.geometry->colors.empty() ? kPlain : kVertexColorMaterial;
}

const std::string& name_of(const Model& model, const Node& node) {
  return node.name.empty() && node.mesh != kNone ? model.meshes[node.mesh].name : node.name;
}

Box drawn_bounds(const Geometry& geometry, const glm::dmat4& affine) {
  std::vector<uint8_t> drawn(geometry.positions.size());
  const size_t corners = element_count(geometry) * vertices_per_element(geometry.topology);
  for (size_t corner = 0; corner < corners; ++corner) drawn[vertex_at(geometry, corner)] = 1;
  Box box;
  for (size_t i = 0; i < drawn.size(); ++i) {
    if (drawn[i] == 0) continue;
    const glm::dvec3 point = transform_point(affine, geometry.positions[i]);
    if (is_finite(point)) box.add(point);
  }
  return box;
}

}  // namespace penumbra::scene
