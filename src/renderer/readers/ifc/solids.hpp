// The items of a shape's representation, as meshes.
#pragma once

#include "readers/common/materials.hpp"
#include "readers/ifc/curves.hpp"

namespace penumbra::scene::ifc {

// Adds the faces of `part`. Those without a material get that one.
void append_mesh(Polygons& mesh, const Polygons& part, const glm::dmat4& transform = glm::dmat4(1),
                 int material = kNone);

// sweeps.cpp: false if the item is no swept solid.
bool add_swept_solid(const StepFile& file, CurveReader& curves, const Entity& item, Polygons& mesh);

// styles.cpp: colours become materials when they are first asked for.
class Styles {
 public:
  Styles(const StepFile& file, MaterialSet& materials);

  // An item's own; or a product's, from what it or its type is made of. kNone if there is none.
  int of(uint64_t id);
  // For each face of a tessellated item; empty if they have no colours of their own.
  std::vector<int> of_faces(uint64_t item);

 private:
  int search(const Value& value, size_t depth);
  int material_of(const glm::dvec3& color, double opacity);

  const StepFile& file_;
  MaterialSet& materials_;
  std::unordered_map<uint64_t, Value> sources_;  // Where the search for an entity's colour goes on.
  std::unordered_map<uint64_t, Entity> color_maps_;
  std::unordered_map<uint64_t, int> found_;
  std::map<std::array<double, 4>, int> by_color_;
};

// The methods throw Unsupported, and Error for what is malformed.
class SolidReader {
 public:
  SolidReader(const StepFile& file, CurveReader& curves, Styles& styles)
      : file_(file), curves_(curves), styles_(styles) {}

  // One mesh for each item, with mapped items spelled out, because only single solids can be cut.
  std::vector<Polygons> representation(const Value& reference);
  [[nodiscard]] glm::dmat4 mapping_of(const Entity& mapped_item) const;

 private:
  Polygons solid(const Entity& item);
  Polygons boolean(Entity result);
  Polygons operand(const Entity& item, const Box& around);
  void add_faces(const Value& face_set, Polygons& mesh);
  void add_tessellation(const Entity& item, Polygons& mesh);
  bool add_primitive(const Entity& item, Polygons& mesh) const;

  const StepFile& file_;
  CurveReader& curves_;
  Styles& styles_;
  size_t depth_ = 0;
};

}  // namespace penumbra::scene::ifc
