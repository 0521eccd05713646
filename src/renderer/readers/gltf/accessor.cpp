// Decoding components.
#include "readers/gltf/accessor.hpp"

#include <algorithm>
#include <limits>

#include "readers/common/binary.hpp"
#include "scene/limits.hpp"

namespace penumbra::scene::gltf {
namespace {

struct Elements {
  Value place;  // Has `bufferView` and `byteOffset`.
  size_t count;
  size_t width;
  size_t component_type;
  bool normalized;
  std::span<const uint32_t> rows;
};

template <class Stored, class Out>
std::vector<Out> decode_as(Document& document, const Elements& elements) {
  if (elements.count == 0) return {};
  const int view = elements.place["bufferView"].index();
  const std::string_view bytes = document.view_bytes(view);
  const size_t offset = elements.place["byteOffset"].count();
  const size_t size = elements.width * sizeof(Stored);
  const size_t declared_stride = document["bufferViews"].element(view)["byteStride"].count();
  const size_t stride = declared_stride == 0 ? size : declared_stride;
  // Subtract and divide: sums and products could overflow.
  if (offset > bytes.size() || size > bytes.size() - offset ||
      elements.count - 1 > (bytes.size() - offset - size) / stride) {
    fail("an accessor reaches past the end of buffer view ", view);
  }
  const size_t count = elements.rows.empty() ? elements.count : elements.rows.size();
  std::vector<Out> values(count * elements.width);
  for (size_t i = 0; i < count; ++i) {
    const size_t first = offset + (elements.rows.empty() ? i : elements.rows[i]) * stride;
    for (size_t k = 0; k < elements.width; ++k) {
      values[i * elements.width + k] = static_cast<Out>(+load_little_endian<Stored>(bytes, first + k * sizeof(Stored)));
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

// The component types are GL's.
template <class Out>
std::vector<Out> decode_elements(Document& document, const Elements& elements) {
  const size_t type = elements.component_type;
  if (type == 5121) return decode_as<uint8_t, Out>(document, elements);
  if (type == 5123) return decode_as<uint16_t, Out>(document, elements);
  if (type == 5125) return decode_as<uint32_t, Out>(document, elements);
  if constexpr (std::is_floating_point_v<Out>) {
    if (type == 5120) return decode_as<int8_t, Out>(document, elements);
    if (type == 5122) return decode_as<int16_t, Out>(document, elements);
    if (type == 5126) return decode_as<float, Out>(document, elements);
  }
  fail("an accessor's component type ", type, " is not allowed where it is used");
}

size_t width_of(std::string_view type) {
  static const std::map<std::string_view, size_t> widths{
      {"SCALAR", 1}, {"VEC2", 2}, {"VEC3", 3}, {"VEC4", 4}, {"MAT4", 16}};
  const auto found = widths.find(type);
  if (found == widths.end()) fail("an accessor's type is not allowed where it is used");
  return found->second;
}

}  // namespace

Accessor::Accessor(Document& document, int index)
    : document_(document),
      json_(document["accessors"].element(index)),
      count_(json_["count"].count()),
      width_(width_of(json_["type"].word())),
      normalized_(json_["normalized"].flag()) {
  if (count_ > (width_ == 1 ? 3 * kMaxTriangles : kMaxVertices))
    fail("accessor ", index, " has more elements than the limits allow");
}

template <class Out>
std::vector<Out> Accessor::read(std::span<const uint32_t> rows) const {
  PENUMBRA_ASSERT(std::ranges::is_sorted(rows) && (rows.empty() || rows.back() < count_));
  const size_t type = json_["componentType"].count();
  std::vector<Out> values = json_["bufferView"]
                                ? decode_elements<Out>(document_, {json_, count_, width_, type, normalized_, rows})
                                : std::vector<Out>((rows.empty() ? count_ : rows.size()) * width_);
  const Value sparse = json_["sparse"];
  if (!sparse) return values;
  const size_t count = sparse["count"].count();
  const auto substitutes = decode_elements<Out>(document_, {sparse["values"], count, width_, type, normalized_});
  const auto places =
      decode_elements<uint32_t>(document_, {sparse["indices"], count, 1, sparse["indices"]["componentType"].count()});
  for (size_t i = 0; i < count; ++i) {
    if (places[i] >= count_) fail("a sparse accessor has no element ", places[i]);
    const size_t at = rows.empty() ? places[i] : std::ranges::lower_bound(rows, places[i]) - rows.begin();
    if (rows.empty() || (at < rows.size() && rows[at] == places[i]))
      std::copy_n(&substitutes[i * width_], width_, &values[at * width_]);
  }
  return values;
}

std::vector<float> Accessor::floats(std::span<const uint32_t> rows) const { return read<float>(rows); }

std::vector<uint32_t> Accessor::integers() const { return read<uint32_t>({}); }

}  // namespace penumbra::scene::gltf
