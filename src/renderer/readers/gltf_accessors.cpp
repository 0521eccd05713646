// Accessors: strided, normalised, quantised and sparse (glTF 2.0, section 3.6.2).
#include <algorithm>
#include <cstring>
#include <limits>
#include <type_traits>

#include "readers/gltf.hpp"
#include "scene/limits.hpp"

namespace penumbra::scene::gltf {
namespace {

struct Elements {
  int view;
  size_t offset;
  size_t count;
  size_t width;
  int component_type;
  bool normalized;
};

template <class Stored, class Out>
std::vector<Out> decode_as(const tinygltf::Model& document, const Elements& elements) {
  if (elements.count == 0) return {};
  const std::span<const uint8_t> bytes = view_bytes(document, elements.view);
  const size_t size = elements.width * sizeof(Stored);
  const size_t declared_stride = document.bufferViews[elements.view].byteStride;
  const size_t stride = declared_stride == 0 ? size : declared_stride;
  // Subtract and divide: sums and products could overflow.
  if (elements.offset > bytes.size() || size > bytes.size() - elements.offset ||
      elements.count - 1 > (bytes.size() - elements.offset - size) / stride) {
    fail("an accessor reaches past the end of buffer view ", elements.view);
  }
  std::vector<Out> values(elements.count * elements.width);
  for (size_t i = 0; i < elements.count; ++i) {
    for (size_t component = 0; component < elements.width; ++component) {
      Stored stored;
      std::memcpy(&stored, &bytes[elements.offset + i * stride + component * sizeof stored], sizeof stored);
      values[i * elements.width + component] = static_cast<Out>(+stored);
    }
  }
  if constexpr (std::is_integral_v<Stored> && std::is_floating_point_v<Out>) {
    constexpr auto kLargest = static_cast<Out>(std::numeric_limits<Stored>::max());
    if (elements.normalized) {
      for (Out& value : values) value = std::max<Out>(value / kLargest, -1);
    }
  }
  return values;
}

template <class Out>
std::vector<Out> decode_elements(const tinygltf::Model& document, const Elements& elements) {
  const int type = elements.component_type;
  if (type == TINYGLTF_COMPONENT_TYPE_UNSIGNED_BYTE) return decode_as<uint8_t, Out>(document, elements);
  if (type == TINYGLTF_COMPONENT_TYPE_UNSIGNED_SHORT) return decode_as<uint16_t, Out>(document, elements);
  if (type == TINYGLTF_COMPONENT_TYPE_UNSIGNED_INT) return decode_as<uint32_t, Out>(document, elements);
  if constexpr (std::is_floating_point_v<Out>) {
    if (type == TINYGLTF_COMPONENT_TYPE_BYTE) return decode_as<int8_t, Out>(document, elements);
    if (type == TINYGLTF_COMPONENT_TYPE_SHORT) return decode_as<int16_t, Out>(document, elements);
    if (type == TINYGLTF_COMPONENT_TYPE_FLOAT) return decode_as<float, Out>(document, elements);
  }
  fail("an accessor's component type ", type, " is not allowed where it is used");
}

template <class Out>
std::vector<Out> read_accessor(const tinygltf::Model& document, int index) {
  const size_t width = accessor_width(document, index);
  const tinygltf::Accessor& accessor = document.accessors[index];
  if (accessor.count > 3 * kMaxTriangles) fail("accessor ", index, " has more elements than the limits allow");
  Elements elements{accessor.bufferView,    accessor.byteOffset, accessor.count, width,
                    accessor.componentType, accessor.normalized};
  std::vector<Out> values =
      accessor.bufferView < 0 ? std::vector<Out>(accessor.count * width) : decode_elements<Out>(document, elements);
  if (!accessor.sparse.isSparse) return values;

  const auto& sparse = accessor.sparse;
  elements.count = static_cast<size_t>(sparse.count);
  elements.view = sparse.values.bufferView;
  elements.offset = static_cast<size_t>(sparse.values.byteOffset);
  const std::vector<Out> substitutes = decode_elements<Out>(document, elements);
  const std::vector<uint32_t> places =
      decode_elements<uint32_t>(document, {sparse.indices.bufferView, static_cast<size_t>(sparse.indices.byteOffset),
                                           elements.count, 1, sparse.indices.componentType, false});
  for (size_t i = 0; i < places.size(); ++i) {
    if (places[i] >= accessor.count) fail("sparse accessor ", index, " has no element ", places[i]);
    std::copy_n(&substitutes[i * width], width, &values[places[i] * width]);
  }
  return values;
}

}  // namespace

std::span<const uint8_t> buffer_range(const tinygltf::Model& document, int buffer, size_t offset, size_t length) {
  const Bytes& bytes = element(document.buffers, buffer, "buffer").data;
  if (offset > bytes.size() || length > bytes.size() - offset) fail("a view reaches past the end of buffer ", buffer);
  return std::span(bytes).subspan(offset, length);
}

std::span<const uint8_t> view_bytes(const tinygltf::Model& document, int view) {
  const tinygltf::BufferView& range = element(document.bufferViews, view, "buffer view");
  return buffer_range(document, range.buffer, range.byteOffset, range.byteLength);
}

size_t accessor_width(const tinygltf::Model& document, int accessor) {
  const int width = tinygltf::GetNumComponentsInType(element(document.accessors, accessor, "accessor").type);
  if (width <= 0) fail("accessor ", accessor, " has an unknown type");
  return width;
}

std::vector<float> read_floats(const tinygltf::Model& document, int accessor) {
  return read_accessor<float>(document, accessor);
}

std::vector<uint32_t> read_integers(const tinygltf::Model& document, int accessor) {
  return read_accessor<uint32_t>(document, accessor);
}

}  // namespace penumbra::scene::gltf
