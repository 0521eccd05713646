// The steps of reading a glTF file.
#pragma once

#include "readers/gltf/document.hpp"

namespace penumbra::scene::gltf {

// For each material, which of the file's sets of texture coordinates become our two.
using UvSets = std::vector<std::array<int, 2>>;

// materials.cpp: fills in the model's materials and images. The default material comes after the file's own.
UvSets read_materials(Document& document, Model& model);

// meshes.cpp
std::vector<Mesh> read_meshes(Document& document, const UvSets& uv_sets, Model& model);

// animations.cpp: `is_in_scene` says of each node whether anything can show it.
void read_animations(Document& document, const std::vector<bool>& is_in_scene, Model& model);

}  // namespace penumbra::scene::gltf
