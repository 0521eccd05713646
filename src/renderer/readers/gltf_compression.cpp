// EXT_meshopt_compression and KHR_draco_mesh_compression.
#include <draco/compression/decode.h>
#include <meshoptimizer.h>

#include <cstring>

#include "readers/gltf.hpp"
#include "scene/limits.hpp"

namespace penumbra::scene::gltf {
namespace {

void point_view_at(tinygltf::Model& document, tinygltf::BufferView& view, Bytes bytes) {
  view.buffer = static_cast<int>(document.buffers.size());
  view.byteOffset = 0;
  view.byteLength = bytes.size();
  document.buffers.emplace_back().data = std::move(bytes);
}

std::string word(const tinygltf::Value& value) { return value.IsString() ? value.Get<std::string>() : ""; }

void apply_meshopt_filter(const std::string& filter, Bytes& bytes, size_t count, size_t stride) {
  if (filter == "OCTAHEDRAL" && (stride == 4 || stride == 8)) {
    meshopt_decodeFilterOct(bytes.data(), count, stride);
  } else if (filter == "QUATERNION" && stride == 8) {
    meshopt_decodeFilterQuat(bytes.data(), count, stride);
  } else if (filter == "EXPONENTIAL" && stride % 4 == 0) {
    meshopt_decodeFilterExp(bytes.data(), count, stride);
  } else if (!filter.empty() && filter != "NONE") {
    fail("the meshopt filter '", filter, "' cannot have a stride of ", stride);
  }
}

// meshoptimizer asserts its preconditions, so they are checked here.
Bytes decode_meshopt(const tinygltf::Model& document, const tinygltf::Value& settings) {
  const auto size = [&](const char* key) { return static_cast<size_t>(integer(member(settings, key), 0)); };
  const auto source =
      buffer_range(document, integer(member(settings, "buffer")), size("byteOffset"), size("byteLength"));
  const size_t count = size("count");
  const size_t stride = size("byteStride");
  if (count > 3 * kMaxTriangles || stride == 0 || stride > 256) fail("a meshopt view has an impossible size");
  Bytes bytes(count * stride);
  const std::string mode = word(member(settings, "mode"));
  const bool index_sized = stride == 2 || stride == 4;
  int status = -1;
  if (mode == "ATTRIBUTES" && stride % 4 == 0) {
    status = meshopt_decodeVertexBuffer(bytes.data(), count, stride, source.data(), source.size());
  } else if (mode == "TRIANGLES" && index_sized && count % 3 == 0) {
    status = meshopt_decodeIndexBuffer(bytes.data(), count, stride, source.data(), source.size());
  } else if (mode == "INDICES" && index_sized) {
    status = meshopt_decodeIndexSequence(bytes.data(), count, stride, source.data(), source.size());
  }
  if (status != 0) fail("its meshopt data is corrupt");
  apply_meshopt_filter(word(member(settings, "filter")), bytes, count, stride);
  return bytes;
}

// Appends an accessor like `accessor` over 32-bit values, and returns its index.
template <class T>
int add_accessor(tinygltf::Model& document, tinygltf::Accessor accessor, const std::vector<T>& values) {
  const auto* first = reinterpret_cast<const uint8_t*>(values.data());
  point_view_at(document, document.bufferViews.emplace_back(), Bytes(first, first + values.size() * sizeof(T)));
  accessor.bufferView = static_cast<int>(document.bufferViews.size()) - 1;
  accessor.byteOffset = 0;
  accessor.componentType = std::is_integral_v<T> ? TINYGLTF_COMPONENT_TYPE_UNSIGNED_INT : TINYGLTF_COMPONENT_TYPE_FLOAT;
  accessor.normalized = false;
  accessor.count = values.size() / tinygltf::GetNumComponentsInType(accessor.type);
  document.accessors.push_back(std::move(accessor));
  return static_cast<int>(document.accessors.size()) - 1;
}

template <class T>
std::vector<T> draco_values(const draco::Mesh& mesh, const draco::PointAttribute& attribute, size_t width) {
  std::vector<T> values(mesh.num_points() * width);
  for (draco::PointIndex point(0); point < mesh.num_points(); ++point) {
    if (!attribute.ConvertValue(attribute.mapped_index(point), static_cast<int8_t>(width),
                                &values[point.value() * width])) {
      fail("its Draco data is corrupt");
    }
  }
  return values;
}

void decode_draco(tinygltf::Model& document, tinygltf::Primitive& primitive, const tinygltf::Value& settings) {
  const std::span<const uint8_t> source = view_bytes(document, integer(member(settings, "bufferView")));
  draco::DecoderBuffer buffer;
  buffer.Init(reinterpret_cast<const char*>(source.data()), source.size());
  auto decoded = draco::Decoder().DecodeMeshFromBuffer(&buffer);
  if (!decoded.ok()) fail("its Draco data is corrupt: ", decoded.status().error_msg());
  const std::unique_ptr<draco::Mesh> mesh = std::move(decoded).value();

  std::vector<uint32_t> indices;
  for (draco::FaceIndex face(0); face < mesh->num_faces(); ++face) {
    for (const draco::PointIndex point : mesh->face(face)) indices.push_back(point.value());
  }
  tinygltf::Accessor scalars;
  scalars.type = TINYGLTF_TYPE_SCALAR;
  primitive.indices = add_accessor(document, scalars, indices);
  primitive.mode = TINYGLTF_MODE_TRIANGLES;

  for (auto& [name, accessor] : primitive.attributes) {
    const int id = integer(member(member(settings, "attributes"), name));
    if (id == kNone) continue;
    const size_t width = accessor_width(document, accessor);
    const tinygltf::Accessor declared = document.accessors[accessor];
    draco::PointAttribute* attribute = mesh->attribute(std::max(mesh->GetAttributeIdByUniqueId(id), 0));
    if (attribute->unique_id() != static_cast<uint32_t>(id)) fail("its Draco data lacks ", name);
    attribute->set_normalized(declared.normalized);
    accessor = name.starts_with("JOINTS_")
                   ? add_accessor(document, declared, draco_values<uint32_t>(*mesh, *attribute, width))
                   : add_accessor(document, declared, draco_values<float>(*mesh, *attribute, width));
  }
}

}  // namespace

void decompress(tinygltf::Model& document) {
  for (tinygltf::BufferView& view : document.bufferViews) {
    const tinygltf::Value& settings = extension(view.extensions, kMeshopt);
    if (settings.IsObject()) point_view_at(document, view, decode_meshopt(document, settings));
  }
  for (tinygltf::Mesh& mesh : document.meshes) {
    for (tinygltf::Primitive& primitive : mesh.primitives) {
      const tinygltf::Value& settings = extension(primitive.extensions, kDraco);
      if (settings.IsObject()) decode_draco(document, primitive, settings);
    }
  }
}

}  // namespace penumbra::scene::gltf
