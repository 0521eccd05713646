// The steps of reading a glTF 2.0 file. tinygltf checks few references, so every one goes through `element`.
#pragma once

#include <tiny_gltf.h>

#include <span>
#include <utility>

#include "readers/files.hpp"
#include "scene/error.hpp"
#include "scene/model.hpp"

namespace penumbra::scene::gltf {

inline constexpr const char* kDraco = "KHR_draco_mesh_compression";
inline constexpr const char* kMeshopt = "EXT_meshopt_compression";

template <class Items>
auto& element(Items& items, int index, std::string_view kind) {
  if (index < 0 || std::cmp_greater_equal(index, items.size())) fail(kind, " ", index, " does not exist");
  return items[index];
}

// These give a null value, or the fallback, for what is absent or of another type.
const tinygltf::Value& extension(const tinygltf::ExtensionMap& extensions, const std::string& name);
const tinygltf::Value& member(const tinygltf::Value& object, const std::string& key);
double number(const tinygltf::Value& value, double fallback);
int integer(const tinygltf::Value& value, int fallback = kNone);

// gltf_document.cpp: the file as tinygltf parses it, with its buffers. Only images in data URIs are fetched.
tinygltf::Model parse_document(Bytes file, ModelFiles& files);

// gltf_compression.cpp: replaces meshopt buffer views and Draco primitives by plain ones.
void decompress(tinygltf::Model& document);

// gltf_accessors.cpp
std::span<const uint8_t> buffer_range(const tinygltf::Model& document, int buffer, size_t offset, size_t length);
std::span<const uint8_t> view_bytes(const tinygltf::Model& document, int view);
size_t accessor_width(const tinygltf::Model& document, int accessor);
// All components of all elements, with sparse substitution and normalisation applied.
std::vector<float> read_floats(const tinygltf::Model& document, int accessor);
std::vector<uint32_t> read_integers(const tinygltf::Model& document, int accessor);

// gltf_materials.cpp: fills in the model's materials and images.
void read_materials(const tinygltf::Model& document, ModelFiles& files, Model& model);

}  // namespace penumbra::scene::gltf
