#include "state/vertex_sources.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <utility>
#include <vector>

#include "state/buffer.hpp"
#include "state/enumerants.hpp"
#include "state/vertex_state.hpp"

namespace penumbra::state {
namespace {

// Calls visit(attribute, array) for each of those attributes that an array feeds.
template <typename Visit>
void for_each_source(const VertexArray& arrays, uint32_t attributes, Visit visit) {
  const uint32_t fed = arrays.enabled | (arrays.is_enabled(kPositionArray) ? 1 : 0);
  for (uint32_t rest = fed & attributes; rest != 0; rest &= rest - 1) {
    const int attribute = std::countr_zero(rest);
    const AttributeArray& array = arrays.arrays[arrays.is_enabled(attribute) ? attribute : kPositionArray];
    visit(attribute, array);
    if (array.format.keeps_doubles && array.format.size > 2) visit(ir::kAttributes + attribute, array);
  }
}

// An array that has lost its buffer has no pointer, and its attribute takes the current value.
bool is_client_array(const AttributeArray& array) { return !array.buffer && array.pointer; }

pipeline::AttributeFormat describe_array_format(const ArrayFormat& format) {
  using enum pipeline::AttributeConversion;
  const int type = index_in(kAttributeTypes, format.type == GL_HALF_FLOAT_OES ? GL_HALF_FLOAT : format.type);
  const pipeline::AttributeConversion to_float = format.normalized ? kNormalize : kToFloat;
  return {static_cast<pipeline::AttributeType>(type), format.integer ? kKeepInteger : to_float,
          static_cast<uint8_t>(format.size == GL_BGRA ? 4 : format.size), format.size == GL_BGRA};
}

// All but its buffer.
pipeline::AttributeArray describe_array_layout(int attribute, const AttributeArray& array) {
  pipeline::AttributeArray layout{
      nullptr,       reinterpret_cast<intptr_t>(array.pointer), array.step(),
      array.divisor, describe_array_format(array.format),       static_cast<uint8_t>(attribute)};
  if (!array.format.keeps_doubles) return layout;
  // Doubles are fetched as words, four at a time.
  const int first_word = attribute < ir::kAttributes ? 0 : 4;
  layout.offset = std::min(layout.offset, INT64_MAX / 2) + int64_t{4} * first_word;
  layout.format = {pipeline::AttributeType::kUint32, pipeline::AttributeConversion::kKeepInteger,
                   static_cast<uint8_t>(std::min(2 * array.format.size - first_word, 4))};
  return layout;
}

bool still_describes(const pipeline::VertexArrays& description, const VertexArray& arrays, uint32_t attributes) {
  size_t next = 0;
  bool same = true;
  for_each_source(arrays, attributes, [&](int attribute, const AttributeArray& array) {
    if (!array.buffer) return;
    same = same && next < description.arrays.size();
    if (!same) return;
    const pipeline::AttributeArray& before = description.arrays[next++];
    const pipeline::AttributeArray now = describe_array_layout(attribute, array);
    same = before.buffer == array.buffer->storage() && before.offset == now.offset && before.stride == now.stride &&
           before.divisor == now.divisor && before.format == now.format && before.attribute == now.attribute;
  });
  return same && next == description.arrays.size();
}

std::shared_ptr<pipeline::VertexArrays> list_buffer_arrays(const VertexArray& arrays, uint32_t attributes) {
  auto description = std::make_shared<pipeline::VertexArrays>();
  description->arrays.reserve(std::popcount(attributes));
  for_each_source(arrays, attributes, [&](int attribute, const AttributeArray& array) {
    if (array.buffer)
      description->arrays.emplace_back(describe_array_layout(attribute, array)).buffer = array.buffer->storage();
  });
  return description;
}

struct ElementRange {
  int64_t first, last;
};

template <typename Index>
ElementRange scan_indices(const pipeline::DrawCall& call, const std::byte* indices) {
  uint32_t lowest = UINT32_MAX, highest = 0;
  for (size_t i = 0; i < call.count; ++i) {
    Index index;
    std::memcpy(&index, indices + (i * sizeof index), sizeof index);
    if (call.restart && index == call.restart_index) continue;
    lowest = std::min<uint32_t>(lowest, index);
    highest = std::max<uint32_t>(highest, index);
  }
  return {lowest, highest};
}

ElementRange used_vertices(const pipeline::DrawCall& call, const std::byte* indices) {
  ElementRange range{0, int64_t{call.count} - 1};
  if (call.index_size == 1) range = scan_indices<uint8_t>(call, indices);
  if (call.index_size == 2) range = scan_indices<uint16_t>(call, indices);
  if (call.index_size == 4) range = scan_indices<uint32_t>(call, indices);
  return {std::max<int64_t>(range.first + call.base_vertex, 0), range.last + call.base_vertex};
}

// The bytes that an array in the program's memory supplies, by address.
struct ClientSpan {
  int64_t begin, end;
  size_t array;
};

// Interleaved arrays share one copy.
void copy_client_spans(std::span<ClientSpan> spans, std::vector<pipeline::AttributeArray>& arrays) {
  std::ranges::sort(spans, {}, &ClientSpan::begin);
  for (size_t first = 0, next = 0; first < spans.size(); first = next) {
    const int64_t begin = spans[first].begin;
    int64_t end = begin;
    for (; next < spans.size() && spans[next].begin <= end; ++next) end = std::max(end, spans[next].end);
    // NOLINTNEXTLINE(performance-no-int-to-ptr)
    const auto copy = std::make_shared<resource::Buffer>(end - begin, reinterpret_cast<const void*>(begin));
    for (const ClientSpan& span : spans.subspan(first, next - first)) {
      arrays[span.array].buffer = copy;
      arrays[span.array].offset -= begin;
    }
  }
}

}  // namespace

bool has_client_arrays(const VertexArray& arrays, uint32_t attributes) {
  bool found = false;
  for_each_source(arrays, attributes, [&](int, const AttributeArray& array) { found |= is_client_array(array); });
  return found;
}

void describe_buffer_arrays(const VertexArray& arrays, uint32_t attributes,
                            std::shared_ptr<const pipeline::VertexArrays>& description) {
  if (!description || !still_describes(*description, arrays, attributes))
    description = list_buffer_arrays(arrays, attributes);
}

std::shared_ptr<const pipeline::VertexArrays> copy_client_arrays(const VertexArray& arrays, uint32_t attributes,
                                                                 const pipeline::DrawCall& call,
                                                                 const std::byte* indices) {
  const ElementRange vertices = used_vertices(call, indices);
  std::shared_ptr<pipeline::VertexArrays> description = list_buffer_arrays(arrays, attributes);
  std::array<ClientSpan, ir::kAttributesWithHalves> spans;
  size_t span_count = 0;
  for_each_source(arrays, attributes, [&](int attribute, const AttributeArray& array) {
    const int64_t base = call.base_instance;
    const ElementRange used =
        array.divisor == 0 ? vertices : ElementRange{base, base + (call.instances - 1) / array.divisor};
    if (!is_client_array(array) || used.last < used.first) return;
    const pipeline::AttributeArray layout = describe_array_layout(attribute, array);
    spans[span_count++] = {layout.offset + (used.first * layout.stride),
                           layout.offset + (used.last * layout.stride) + layout.format.bytes(),
                           description->arrays.size()};
    description->arrays.push_back(layout);
  });
  copy_client_spans(std::span(spans).first(span_count), description->arrays);
  return description;
}

}  // namespace penumbra::state
