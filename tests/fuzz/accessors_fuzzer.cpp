// Decoding a glTF accessor gives as many values as it declares, or an error. The input is its fields, then its buffer.
#include <cstdlib>
#include <cstring>

#include "readers/gltf.hpp"

namespace {

struct Fields {
  std::array<int64_t, 3> view_offsets, view_lengths;
  int64_t offset;
  std::array<uint8_t, 3> view_strides;
  uint16_t count;
  int32_t sparse_count, sparse_indices_offset, sparse_values_offset;
  int8_t view, sparse_indices_view, sparse_values_view;
  uint8_t type, component_type, sparse_component_type, flags;
};

tinygltf::Model make_document(const Fields& fields, std::span<const uint8_t> buffer) {
  constexpr std::array kTypes{TINYGLTF_TYPE_SCALAR, TINYGLTF_TYPE_VEC2, TINYGLTF_TYPE_VEC3,
                              TINYGLTF_TYPE_VEC4,   TINYGLTF_TYPE_MAT4, -1};
  tinygltf::Model document;
  document.buffers.emplace_back().data.assign(buffer.begin(), buffer.end());
  for (size_t i = 0; i < fields.view_offsets.size(); ++i) {
    tinygltf::BufferView& view = document.bufferViews.emplace_back();
    view.buffer = 0;
    view.byteOffset = fields.view_offsets[i];
    view.byteLength = buffer.size() - fields.view_lengths[i];  // So that zeros make a sound document.
    view.byteStride = fields.view_strides[i];
  }
  tinygltf::Accessor& accessor = document.accessors.emplace_back();
  accessor.bufferView = +fields.view;
  accessor.byteOffset = fields.offset;
  accessor.count = fields.count;
  accessor.type = kTypes[fields.type % kTypes.size()];
  accessor.componentType = TINYGLTF_COMPONENT_TYPE_BYTE + fields.component_type % 12;
  accessor.normalized = (fields.flags & 1) != 0;
  accessor.sparse.isSparse = (fields.flags & 2) != 0;
  accessor.sparse.count = fields.sparse_count;
  accessor.sparse.indices.bufferView = +fields.sparse_indices_view;
  accessor.sparse.indices.byteOffset = fields.sparse_indices_offset;
  accessor.sparse.indices.componentType = TINYGLTF_COMPONENT_TYPE_BYTE + fields.sparse_component_type % 12;
  accessor.sparse.values.bufferView = +fields.sparse_values_view;
  accessor.sparse.values.byteOffset = fields.sparse_values_offset;
  return document;
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  namespace gltf = penumbra::scene::gltf;
  Fields fields{};
  if (size < sizeof fields) return 0;
  std::memcpy(&fields, data, sizeof fields);
  const tinygltf::Model document = make_document(fields, std::span(data, size).subspan(sizeof fields));
  try {
    const size_t count =
        fields.flags & 4 ? gltf::read_integers(document, 0).size() : gltf::read_floats(document, 0).size();
    if (count != fields.count * gltf::accessor_width(document, 0)) std::abort();
  } catch (const penumbra::scene::Error& error) {
    if (error.what()[0] == '\0') std::abort();
  }
  return 0;
}
