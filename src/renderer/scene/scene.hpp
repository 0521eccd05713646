// A model that can be built, moved and animated, and the parts that it then draws.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "scene/memo.hpp"
#include "scene/model.hpp"

namespace penumbra::scene {

struct LoadOptions {
  // No file outside this folder is read, whether by `..` or by a link. If it is empty, the model may read its own
  // folder, and the `textures` and `materials` folders beside that.
  std::string confine;
  // Turns a texture or material file that cannot be had into a warning. Otherwise it is an error to render an output
  // that depends on it.
  bool allow_missing = false;
  bool digests = false;  // Fills in the digest of each source file.
};

// What a node is in a data set. Whatever is absent stays as it is.
struct Label {
  std::optional<int> class_id;
  // Nodes with the same one are one instance, and 0 is no instance. A node that is given a class, and is no part of an
  // instance yet, gets the lowest that is free.
  std::optional<int> instance_id;
  std::string class_name;
};

// Tells the same part in two poses of a scene.
struct PartKey {
  int node = kNone;
  int primitive = 0;
  int copy = 0;  // Among Node::instances.
  auto operator<=>(const PartKey&) const = default;
};

// One primitive at one place.
struct Part {
  std::shared_ptr<const Geometry> geometry;  // Morphed and skinned.
  glm::dmat4 to_world{1};                    // Includes the geometry's origin.
  Box local_bounds;
  std::shared_ptr<const Material> material;  // Never null.
  int missing_material = kNone;
  uint32_t id = 0;  // Its value in the ids output, from 1. The primitives of one node or instance share it.
  // 0 for none. Until a scene is given its first label, both are `id`.
  uint32_t instance_id = 0;
  uint32_t class_id = 0;
  PartKey key;
};

// The first node that has an instance's id.
struct InstanceRoot {
  std::string name;
  uint32_t class_id = 0;
  glm::dmat4 to_world{1};
};

struct PlacedLens {
  Lens lens;
  std::optional<glm::dmat4> pose;  // Camera to world, rigid, in OpenGL's axes. Absent if no node holds the camera.
};

// A scene at one moment, in the model's own units and axes. It never changes: an edit leads to a new one.
struct Snapshot {
  std::vector<Part> parts;
  std::vector<std::shared_ptr<const Image>> images;
  std::vector<std::string> id_names;  // The name of id i is element i - 1, empty if free. A hidden node keeps its ids.
  std::vector<PlacedLens> cameras;    // As Model::cameras, each at its first node; then those at any further nodes.
  std::vector<Light> lights;
  Box bounds;  // Of the vertices that are drawn.
  glm::dvec3 up{0, 1, 0};
  std::vector<MissingFile> missing;
  InputPaths inputs;  // The models' files, and those that they name.

  std::vector<std::shared_ptr<const Geometry>> hidden;  // Of hidden nodes, for a renderer to hold on to.
  bool is_labelled = false;
  std::map<uint32_t, InstanceRoot> instance_roots;
  std::map<int, std::string> class_names;
  std::optional<glm::dmat4> normalization;  // What Scene::normalize has done to the model.
  Memo<std::vector<glm::dvec2>> profile;    // For render/view_patterns.cpp.
};

struct PoseMemory;

// Every method throws Error on bad input, and then changes nothing. Use a Scene from one thread at a time. A copy
// shares the meshes and images, so it is cheap. A node's number is its place in model().nodes until a node is removed;
// it never changes, and index_of gives the place.
class Scene {
 public:
  Scene() = default;
  explicit Scene(Model model);

  // Reads the file in a process of its own, so that no file can crash or hang the caller.
  static Scene load(const std::string& path, const LoadOptions& options = {});

  // Each returns the new thing's index.
  int add_image(Image image);
  int add_material(const Material& material);
  int add_node(std::string name, const glm::dmat4& transform = glm::dmat4(1), int parent = kNone);
  // Adds a node that draws `geometry`, and returns the node.
  int add_mesh(std::string name, Geometry geometry, int material = kNone, const glm::dmat4& transform = glm::dmat4(1),
               int parent = kNone);
  // Adds all of another scene below a new node, and returns that node.
  int add_scene(std::string name, const Scene& other, const glm::dmat4& transform = glm::dmat4(1));

  // Adds the node and all below it again, beside it, and returns the new one. They follow the same animations, and are
  // new instances of the same classes. If they share meshes, set_vertices moves both.
  int copy_node(int node, std::string name, bool shares_meshes = false);
  // With all below it. No other node's number or id changes, but materials and images get new indices.
  void remove_node(int node);
  // Adds a node above all others, and returns it.
  int add_root(std::string name = {});
  // Centres what is drawn on the origin, and makes the longest side of its box 1. Returns the new node above it all.
  int normalize();

  void label(int node, const Label& label);
  // Labels each node whose name matches a shell pattern, and that lies below no other that does. Returns those nodes,
  // and adds a warning if there are none.
  std::vector<int> label_matching(const std::string& pattern, const Label& label);

  [[nodiscard]] Material material(int node, int primitive = 0) const;
  // For this node alone, even if others share its mesh.
  void set_material(int node, const Material& material, int primitive = 0);
  // Frees the images that no material uses. The rest get new indices.
  void drop_unused_images();

  [[nodiscard]] int index_of(int node) const;
  [[nodiscard]] int find_node(std::string_view name) const;  // The first of that name.
  [[nodiscard]] glm::dmat4 transform(int node) const;        // Relative to its parent.
  void set_transform(int node, const glm::dmat4& transform);
  void set_visible(int node, bool visible);
  [[nodiscard]] const std::shared_ptr<const Geometry>& geometry(int node, int primitive = 0) const;  // Before any pose.
  // Moves the vertices of a node's mesh, for every node that shares it. Without `normals`, they are computed.
  void set_vertices(int node, const std::vector<glm::vec3>& positions, std::vector<glm::vec3> normals = {},
                    int primitive = 0);
  // The same from doubles, which keep their digits however far from zero the mesh lies.
  void set_precise_vertices(int node, std::span<const glm::dvec3> positions, std::vector<glm::vec3> normals = {},
                            int primitive = 0);
  void set_up(const glm::dvec3& up);
  // Gives the meshes the materials of one of Model::variants. An empty name brings back their own.
  void set_variant(std::string_view name);
  // Poses the nodes as an animation has them at that time, held at its first and last keys. That undoes the pose of any
  // other animation of the same model, and leaves alone what the animation does not move.
  void animate(double seconds, int animation = 0);
  // Moves joints of a robot by name, in radians or model units; the others stay. `below` picks one robot of several.
  void set_joints(const std::map<std::string, double>& positions, int below = kNone);
  [[nodiscard]] std::vector<int> joints(int below = kNone) const;  // Indices into Model::joints.

  // The model as edited. A Scene that is made from it is the same as this one.
  [[nodiscard]] const Model& model() const { return model_; }
  [[nodiscard]] const std::shared_ptr<const Snapshot>& snapshot() const;

 private:
  [[nodiscard]] int index_or_none(int node) const { return node == kNone ? kNone : index_of(node); }
  [[nodiscard]] const Primitive& primitive_of(int node, int primitive) const;
  int append_node(Node node);  // Returns its index.
  void give_ids(int index);
  void renew_instance_ids(size_t first_index);
  void apply_label(std::span<const int> indices, const Label& label);

  Model model_;
  size_t free_ids_ = 0;
  mutable std::shared_ptr<const PoseMemory> memory_;
  mutable InputPaths inputs_;
  mutable std::shared_ptr<const Snapshot> snapshot_;
};

}  // namespace penumbra::scene
