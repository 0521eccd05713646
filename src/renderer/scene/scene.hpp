// A model that can be built, moved and animated, and the parts that it then draws.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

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

// One primitive at one place.
struct Part {
  std::shared_ptr<const Geometry> geometry;  // Morphed and skinned.
  glm::dmat4 to_world{1};                    // Includes the geometry's origin.
  Box local_bounds;
  Material material;
  int missing_material = kNone;
  uint32_t id = 0;  // Its value in the ids output, from 1. The primitives of one node or instance share it.
};

struct PlacedLens {
  Lens lens;
  std::optional<glm::dmat4> pose;  // Camera to world, rigid, in OpenGL's axes. Absent if no node holds the camera.
};

// A scene at one moment, in the model's own units and axes. It never changes: an edit leads to a new one.
struct Snapshot {
  std::vector<Part> parts;
  std::vector<std::shared_ptr<const Image>> images;
  std::vector<std::string> id_names;  // The name of id i is element i - 1. A hidden node keeps its ids.
  std::vector<PlacedLens> cameras;    // As Model::cameras, each at its first node; then those at any further nodes.
  std::vector<Light> lights;
  Box bounds;  // Of the vertices that are drawn.
  glm::dvec3 up{0, 1, 0};
  std::vector<MissingFile> missing;
  InputPaths inputs;  // The models' files, and those that they name.
};

// Every method throws Error on bad input, and then changes nothing. Use a Scene from one thread at a time.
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
  void check_node(int node) const;

  Model model_;
  mutable InputPaths inputs_;
  mutable std::shared_ptr<const Snapshot> snapshot_;
};

}  // namespace penumbra::scene
