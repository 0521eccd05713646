// The steps of reading a 3MF package, which is a ZIP archive of XML parts.
#pragma once

#include <map>
#include <optional>
#include <set>

#include "readers/common/archive.hpp"
#include "readers/common/materials.hpp"
#include "readers/common/xml.hpp"

namespace penumbra::scene::threemf {

// What a property group says of one corner.
struct Paint {
  glm::vec4 color{-1};   // sRGB. A negative alpha is no colour.
  bool is_base = false;  // A base material, whose alpha shows.
  XmlNode texture;
  glm::vec2 uv{0};
  bool multiplies = false;  // How a texture meets the colour under it: otherwise its alpha mixes them.
};

// properties.cpp: the Materials extension.
class Palette {
 public:
  Palette(const Archive& archive, ModelFiles& files, Model& model)
      : archive_(archive), model_(model), materials_(files, model) {}

  // Forgets the groups of the part before.
  void read_groups(XmlNode resources, const std::string& part);
  // One that does not exist has no colour, with a warning. The consortium's own samples name such.
  const Paint& paint(uint32_t group, uint32_t index);
  // kNone if it needs none.
  int material_for(const Paint& paint);

  // Decodes the textures. Then the set can be applied.
  MaterialSet& finish();

 private:
  std::vector<Paint> mix_composites(XmlNode group);
  std::vector<Paint> stack_layers(XmlNode group);
  void warn(const std::string& warning);
  MapSource map_of(XmlNode texture) const;

  const Archive& archive_;
  Model& model_;
  MaterialSet materials_;
  std::string part_;
  std::map<uint32_t, std::vector<Paint>> groups_;
  std::map<std::tuple<XmlNode, uint32_t, bool>, int> material_by_paint_;
  std::map<int, Paint> backdrops_;  // For materials whose texture lies over a colour.
};

// slicers.cpp: what slicers keep beside the model. Their modifiers and support volumes are meshes, but no part of it.
struct SlicerNotes {
  std::map<uint32_t, std::string> names;                      // By object.
  std::set<std::pair<uint32_t, uint32_t>> helper_components;  // An object, and the object of its component.
  std::multimap<uint32_t, std::pair<uint32_t, uint32_t>> helper_triangles;  // By object: the first and the last.
  bool has_negative_volumes = false;
  std::string problem;  // A warning, if they are damaged.
};
SlicerNotes read_slicer_notes(const Archive& archive);

// beams.cpp: the Beam Lattice extension. The beams join the mesh's first vertices.
void add_beams(XmlNode lattice, const Surface& surface, Polygons& mesh);

// slices.cpp: the Slice extension. `height` is the bottom of the stack, and becomes its top.
void add_slices(XmlNode stack, double& height, Polygons& mesh);

// kAbsent if the attribute is. Throws Error for another word.
uint32_t index_in(XmlNode element, std::string_view attribute);

}  // namespace penumbra::scene::threemf
