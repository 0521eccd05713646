// Through meshoptimizer and Draco.
#include "readers/gltf/compression.hpp"

#include <draco/compression/decode.h>
#include <meshoptimizer.h>

#include "readers/common/text.hpp"
#include "scene/limits.hpp"

namespace penumbra::scene::gltf {
namespace {

constexpr const char* kDracoDamaged = "its Draco data is damaged";

void apply_meshopt_filter(std::string_view filter, Bytes& bytes, size_t count, size_t stride) {
  if (filter == "OCTAHEDRAL" && (stride == 4 || stride == 8)) {
    meshopt_decodeFilterOct(bytes.data(), count, stride);
  } else if (filter == "QUATERNION" && stride == 8) {
    meshopt_decodeFilterQuat(bytes.data(), count, stride);
  } else if (filter == "EXPONENTIAL" && stride % 4 == 0) {
    meshopt_decodeFilterExp(bytes.data(), count, stride);
  } else if (filter != "NONE") {
    fail("the meshopt filter ", in_quotes(filter), " cannot have a stride of ", stride);
  }
}

}  // namespace

// meshoptimizer asserts its preconditions, so they are checked here.
Bytes decode_meshopt(std::string_view source, const Value& settings) {
  constexpr size_t kBestRatio = 1024;  // Far above what any of its codecs can reach.
  const size_t count = settings["count"].count();
  const size_t stride = settings["byteStride"].count();
  if (stride == 0 || stride > 256 || count > kBestRatio * source.size() / stride)
    fail("a meshopt view has an impossible size");
  Bytes bytes(count * stride);
  const auto* encoded = reinterpret_cast<const uint8_t*>(source.data());
  const std::string_view mode = settings["mode"].word();
  const bool index_sized = stride == 2 || stride == 4;
  int status = -1;
  if (mode == "ATTRIBUTES" && stride % 4 == 0) {
    status = meshopt_decodeVertexBuffer(bytes.data(), count, stride, encoded, source.size());
  } else if (mode == "TRIANGLES" && index_sized && count % 3 == 0) {
    status = meshopt_decodeIndexBuffer(bytes.data(), count, stride, encoded, source.size());
  } else if (mode == "INDICES" && index_sized) {
    status = meshopt_decodeIndexSequence(bytes.data(), count, stride, encoded, source.size());
  }
  if (status != 0) fail("its meshopt data is damaged");
  apply_meshopt_filter(settings["filter"].word("NONE"), bytes, count, stride);
  return bytes;
}

DracoMesh::DracoMesh(std::string_view source) {
  draco::DecoderBuffer buffer;
  buffer.Init(source.data(), source.size());
  auto decoded = draco::Decoder().DecodeMeshFromBuffer(&buffer);
  if (!decoded.ok()) fail(kDracoDamaged);
  mesh_ = std::move(decoded).value();
}

std::vector<uint32_t> DracoMesh::indices() const {
  std::vector<uint32_t> indices;
  for (draco::FaceIndex face(0); face < mesh_->num_faces(); ++face) {
    for (const draco::PointIndex point : mesh_->face(face)) indices.push_back(point.value());
  }
  return indices;
}

std::vector<float> DracoMesh::attribute(int id, size_t width, bool normalized) const {
  const int place = mesh_->GetAttributeIdByUniqueId(id);
  if (place < 0) fail("its Draco data lacks attribute ", id);
  draco::PointAttribute& stored = *mesh_->attribute(place);
  stored.set_normalized(normalized);
  std::vector<float> values(mesh_->num_points() * width);
  for (draco::PointIndex point(0); point < mesh_->num_points(); ++point) {
    if (!stored.ConvertValue(stored.mapped_index(point), static_cast<int8_t>(width), &values[point.value() * width]))
      fail(kDracoDamaged);
  }
  return values;
}

}  // namespace penumbra::scene::gltf
