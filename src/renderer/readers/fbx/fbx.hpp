// The steps of turning FBX's objects into a model.
#pragma once

#include <functional>

#include "readers/common/materials.hpp"
#include "readers/fbx/objects.hpp"

namespace penumbra::scene::fbx {

// geometry.cpp: a surface's material is a place among those of the node that draws it.
struct Shape {
  std::vector<Patch> patches;
  std::string_view second_uv_set;       // Its name.
  std::vector<const Object*> clusters;  // One for each joint.
  std::vector<const Object*> morphs;    // The blend shapes' channels.
};
Shape read_shape(const Object& geometry);

// materials.cpp
class MaterialReader {
 public:
  MaterialReader(const Document& document, ModelFiles& files);

  // In version 6 a diffuse texture belongs to the node, and is given here.
  PhongMaterial read(const Object& material, const Object* node_texture, std::string_view second_uv_set);

 private:
  MapSource map_of(const Object* texture, std::string_view second_uv_set);

  const Document& document_;
  ModelFiles& files_;
  std::map<std::string_view, const Record*> contents_;  // By file name: only one video of a name holds the bytes.
};

// transforms.cpp. `value_of` gives a node's translation, rotation or scaling, by the property's name.
using PropertyValue = std::function<glm::dvec3(const Object& node, std::string_view property, double fallback)>;
const Object* parent_of(const Object& node);
glm::dmat4 local_transform(const Object& node, const PropertyValue& value_of = &Object::vector);
glm::dmat4 world_transform(const Object& node);
// It moves a node's mesh, but not its children.
glm::dmat4 geometric_transform(const Object& node);

// For a blend shape's channel: each node that has it, and its place among that node's weights.
using MorphUsers = std::multimap<const Object*, std::pair<int, int>>;
Animation read_take(const Object& stack, const std::map<const Object*, int>& nodes, const MorphUsers& morphs);

// cameras.cpp
Lens read_lens(const Document& document, const Object& camera);
// From our cameras' axes to the node's.
glm::dmat4 camera_transform(const Object& node);

}  // namespace penumbra::scene::fbx
