// A mesh as most formats store it: polygons whose corners pick from separate lists. `build` makes it drawable.
#pragma once

#include <map>
#include <vector>

#include "readers/common/binary.hpp"
#include "scene/model.hpp"

namespace penumbra::scene {

template <class T>
struct CornerAttribute {
  std::vector<T> values;
  // One for each corner, or kAbsent. If there are none, a corner's value has the index of its position.
  std::vector<uint32_t> indices;

  // For formats in which only some corners have one.
  void set(size_t corner, uint32_t index) {
    indices.resize(corner, kAbsent);
    indices.push_back(index);
  }
};

// What faces must share to be drawn together. `material` and `group` mean what their reader likes.
struct Surface {
  int material = kNone;
  int group = 0;
  Topology topology = Topology::kTriangles;  // A face of lines is a path through its corners.

  auto operator<=>(const Surface&) const = default;
};

struct Influence {
  uint32_t joint;
  float weight;
};

// The faces of one surface that have the same attributes.
struct Patch {
  Surface surface;
  bool one_sided = false;
  Primitive primitive;  // Without a material.
};

struct Polygons {
  std::vector<glm::dvec3> positions;
  CornerAttribute<glm::vec3> normals;
  CornerAttribute<glm::vec4> colors;               // Linear. A negative alpha is no colour.
  std::array<CornerAttribute<glm::vec2>, 2> uvs;   // v runs up the picture.
  std::vector<std::vector<Influence>> influences;  // For each position, or empty.
  std::vector<std::vector<glm::vec3>> morphs;      // For each target, a displacement for each position.

  std::vector<uint32_t> corners;      // Indices of positions.
  std::vector<uint32_t> hole_starts;  // The corners at which a face's inner rings begin, ascending.
  // Exporters give a face two looks by repeating it with the other winding. This makes each seen from its front alone.
  bool find_two_sided_faces = false;
  bool flat = false;  // As Geometry::flat.

  struct Face {
    uint32_t end;  // One past its last corner.
    uint32_t surface;
  };
  std::vector<Face> faces;
  std::vector<Surface> surfaces;
  std::map<Surface, uint32_t> surface_numbers;

  // Makes a face of the corners since the last one.
  void end_face(const Surface& surface = {});
  void add_face(std::initializer_list<uint32_t> indices, const Surface& surface = {});
  // Every position that is finite becomes a point.
  void add_all_as_points();
  // MeshLab writes colours for both vertices and faces if either was ever used. This keeps those that vary; failing
  // that, those that are no grey.
  void offer_face_colors(CornerAttribute<glm::vec4> of_faces);
};

// In the order in which surfaces first appear. Throws Error for an index that is out of range.
std::vector<Patch> build(Polygons polygons);

// Gives equal positions one index, for formats that repeat them at each corner.
class Welder {
 public:
  // `expected` is a guess at the number of different positions.
  explicit Welder(std::vector<glm::dvec3>& positions, size_t expected = 0);

  uint32_t index_of(const glm::dvec3& position);
  // Says that it will soon be asked for. A large table's time is mostly the wait for memory.
  void prefetch(const glm::dvec3& position) const;

 private:
  uint32_t& slot_of(const glm::dvec3& position);

  std::vector<glm::dvec3>& positions_;
  std::vector<uint32_t> slots_;
};

// Outside glTF, colours are as a screen shows them, on a scale that the file may leave open. This takes the least of 1,
// 255 and 65,535 that holds them all and is at least `least_scale`, and makes them linear and opaque.
void make_linear(std::vector<glm::vec4>& colors, double least_scale = 1);

}  // namespace penumbra::scene
