// Between records in memory and rows: vertex fetch, and the storing of results. Lanes: one vertex each.
#include "geometry/vertex_shading.hpp"

#include <algorithm>
#include <array>
#include <bit>

#include "base/simd.hpp"
#include "format/texel_vector.hpp"

namespace penumbra::geometry::PENUMBRA_ISA {
namespace {

using namespace simd;
using format::half_to_float;
using pipeline::AttributeConversion;
using pipeline::AttributeFormat;
using pipeline::AttributeType;

alignas(64) constexpr std::array<std::byte, 32> kZeroElement{};

// The rows that one attribute fills.
struct AttributeTarget {
  const AttributeRows& read;
  Row* rows;
  size_t stride, vectors;

  void fill(int component, uint32_t word) const {
    if (read.rows[component] == kAbsent) return;
    for (size_t v = 0; v < vectors; ++v) store(&rows[v * stride + read.rows[component]], VUint(word));
  }
};

VFloat integer_to_value(VUint field, int bits, bool is_signed, AttributeConversion conversion) {
  if (conversion == AttributeConversion::kKeepInteger) return bit_cast<VFloat>(field);
  const bool normalize = conversion == AttributeConversion::kNormalize;
  const auto largest = static_cast<double>((uint64_t{1} << (bits - is_signed)) - 1);
  VFloat value;
  if (bits == 32) {
    const VDouble exact = is_signed ? convert<VDouble>(bit_cast<VInt>(field)) : convert<VDouble>(field);
    value = convert<VFloat>(normalize ? exact / largest : exact);
  } else {
    value = to_float(bit_cast<VInt>(field));
    if (normalize) value /= static_cast<float>(largest);
  }
  return normalize ? max(value, VFloat(-1.0F)) : value;
}

// `words` are the element's first 16 bytes.
VFloat decode_component(const AttributeFormat& format, const VFloat* words, int component) {
  using enum AttributeType;
  const AttributeType type = format.type;
  if (type == kFloat10_11_11) {
    // These are halves without the sign and the lowest bits.
    const int bits = component == 2 ? 10 : 11;
    return half_to_float((bit_cast<VUint>(words[0]) >> (11 * component) & ((1U << bits) - 1)) << (15 - bits));
  }
  const bool packed = type >= kInt2_10_10_10;
  const int size = packed ? 10 : type <= kUint8 ? 8 : type <= kUint16 || type == kHalf ? 16 : 32;
  const int bits = packed && component == 3 ? 2 : size;
  const int first_bit = size * (format.bgra && component < 3 ? 2 - component : component);
  const bool is_signed = type == kInt8 || type == kInt16 || type == kInt32 || type == kInt2_10_10_10;

  const VUint top = bit_cast<VUint>(words[first_bit / 32]) << (32 - bits - first_bit % 32);
  const VUint field = is_signed ? bit_cast<VUint>(bit_cast<VInt>(top) >> (32 - bits)) : top >> (32 - bits);
  if (type == kFloat) return bit_cast<VFloat>(field);
  if (type == kHalf) return half_to_float(field);
  if (type == kFixed) return to_float(bit_cast<VInt>(field)) * 0x1p-16F;
  return integer_to_value(field, bits, is_signed, format.conversion);
}

int stored_components(const AttributeFormat& format) {
  return format.type == AttributeType::kInt2_10_10_10 || format.type == AttributeType::kUint2_10_10_10
             ? 4
             : format.components;
}

void decode_elements(const AttributeFormat& format, const std::byte* const* elements, const AttributeRows& read,
                     Row* rows) {
  VFloat words[4];
  load_transposed([&](int lane) { return elements[lane]; }, words);
  for (int c = 0; c < stored_components(format); ++c) {
    if (read.rows[c] == kAbsent) continue;
    if (format.type != AttributeType::kDouble) {
      store(&rows[read.rows[c]], decode_component(format, words, c));
      continue;
    }
    for (int lane = 0; lane < kLanes; ++lane)
      store(&rows[read.rows[c]].bits[lane], static_cast<float>(load<double>(elements[lane] + c * sizeof(double))));
  }
}

// Null if the element is not wholly inside the buffer.
const std::byte* element_address(const Stream& stream, uint32_t element) {
  int64_t at = 0;
  const uint64_t distance = uint64_t{element} * stream.stride;
  if (__builtin_add_overflow(stream.offset, distance, &at) || at < 0) return nullptr;
  return static_cast<uint64_t>(at) + stream.format.bytes() <= stream.storage->size() ? stream.storage->data() + at
                                                                                     : nullptr;
}

void fetch_checked(const Stream& stream, const uint32_t* elements, const AttributeTarget& target) {
  for (size_t v = 0; v < target.vectors; ++v, elements += kLanes) {
    std::array<const std::byte*, kLanes> addresses;
    for (int lane = 0; lane < kLanes; ++lane) {
      const std::byte* const address = element_address(stream, elements[lane]);
      addresses[lane] = address ? address : kZeroElement.data();
    }
    decode_elements(stream.format, addresses.data(), target.read, target.rows + v * target.stride);
  }
}

// Element `origin_element` lies at `origin`, and none that is fetched lies before it.
void fetch_inside(const Stream& stream, const uint32_t* elements, const std::byte* origin, uint32_t origin_element,
                  const AttributeTarget& target) {
  const size_t stride = stream.stride;
  const uintptr_t base = std::bit_cast<uintptr_t>(origin) - origin_element * stride;
  const auto address = [&](int lane) { return std::bit_cast<const std::byte*>(base + elements[lane] * stride); };
  const AttributeFormat format = stream.format;
  const size_t vectors = target.vectors, row_stride = target.stride;
  Row* rows = target.rows;

  if (format.type != AttributeType::kFloat) {
    for (size_t v = 0; v < vectors; ++v, elements += kLanes, rows += row_stride) {
      std::array<const std::byte*, kLanes> addresses;
      for (int lane = 0; lane < kLanes; ++lane) addresses[lane] = address(lane);
      decode_elements(format, addresses.data(), target.read, rows);
    }
    return;
  }
  std::array<RowIndex, 4> wanted = target.read.rows;
  std::fill(wanted.begin() + format.components, wanted.end(), kAbsent);
  for (size_t v = 0; v < vectors; ++v, elements += kLanes, rows += row_stride) {
    VFloat words[4];
    load_transposed(address, words);
#pragma unroll
    for (int c = 0; c < 4; ++c)
      if (wanted[c] != kAbsent) store(&rows[wanted[c]], words[c]);
  }
}

struct ElementRange {
  uint32_t lowest, highest;
};

ElementRange range_of(const uint32_t* elements, size_t vectors) {
  auto low = load<VUint>(elements);
  VUint high = low;
  for (size_t v = 1; v < vectors; ++v) {
    const auto next = load<VUint>(elements + v * kLanes);
    low = min(low, next);
    high = max(high, next);
  }
  return {lowest(low), highest(high)};
}

void fetch_stream(const Stream& stream, const uint32_t* elements, ElementRange range, const AttributeTarget& target) {
  const std::byte* const first = element_address(stream, range.lowest);
  if (first && element_address(stream, range.highest))
    fetch_inside(stream, elements, first, range.lowest, target);
  else
    fetch_checked(stream, elements, target);

  const bool integer = stream.format.conversion == AttributeConversion::kKeepInteger;
  const uint32_t one = integer ? 1 : std::bit_cast<uint32_t>(1.0F);
  for (int c = stored_components(stream.format); c < 4; ++c) target.fill(c, c == 3 ? one : 0);
}

void fetch_by_instance(const Stream& stream, const uint32_t* instances, const AttributeTarget& target) {
  if (stream.divisor == 1) return fetch_stream(stream, instances, range_of(instances, target.vectors), target);
  std::array<uint32_t, size_t{kMaxVectorsInRun} * kLanes> elements;
  // A quotient of 32-bit numbers never rounds up to an integer in double.
  for (size_t at = 0; at < target.vectors * kLanes; at += kLanes)
    store(&elements[at],
          convert<VUint>(convert<VDouble>(load<VUint>(instances + at)) / static_cast<double>(stream.divisor)));
  fetch_stream(stream, elements.data(), range_of(elements.data(), target.vectors), target);
}

const uint32_t* constant_value(const Draw& draw, uint8_t attribute) {
  uint64_t earlier = draw.setup->program->attributes_read & ((uint64_t{1} << attribute) - 1);
  for (const Stream& stream : draw.streams) earlier &= ~(uint64_t{1} << stream.attribute);
  return draw.attribute_values + ptrdiff_t{4} * std::popcount(earlier);
}

void copy_ids(const uint32_t* ids, RowIndex row, Row* rows, size_t stride, size_t vectors) {
  if (row == kAbsent) return;
  for (size_t v = 0; v < vectors; ++v) store(&rows[v * stride + row], load<VUint>(ids + v * kLanes));
}

void fill_draw_parameters(const VertexKernel& kernel, const pipeline::DrawCall& call, Row* rows, size_t vectors) {
  const std::array values{call.index_size ? static_cast<uint32_t>(call.base_vertex) : 0, call.base_instance,
                          call.draw_id};
  for (size_t i = 0; i < values.size(); ++i)
    for (size_t v = 0; v < vectors && kernel.draw_parameters[i] != kAbsent; ++v)
      store(&rows[v * kernel.inputs + kernel.draw_parameters[i]], VUint(values[i]));
}

}  // namespace

void fetch_inputs(const VertexKernel& kernel, const Draw& draw, VertexIds ids, Row* inputs) {
  const size_t vectors = ids.vectors();
  const ElementRange vertex_range = range_of(ids.vertices, vectors);
  for (const AttributeRows& read : kernel.attributes) {
    const AttributeTarget target{read, inputs, kernel.inputs, vectors};
    const Stream* const stream = stream_of(draw, read.attribute);
    if (!stream) {
      const uint32_t* const value = constant_value(draw, read.attribute);
      for (int c = 0; c < 4; ++c) target.fill(c, value[c]);
    } else if (stream->divisor) {
      fetch_by_instance(*stream, ids.instances, target);
    } else {
      fetch_stream(*stream, ids.vertices, vertex_range, target);
    }
  }
  copy_ids(ids.vertices, kernel.vertex_id, inputs, kernel.inputs, vectors);
  copy_ids(ids.instances, kernel.instance_id, inputs, kernel.inputs, vectors);
  fill_draw_parameters(kernel, draw.call, inputs, vectors);
}

void store_records(const VertexRows& vertices, std::span<const RowIndex> sources, float* records, size_t stride) {
  const size_t count = sources.size();
  const Row* rows = vertices.rows;
  const size_t row_stride = vertices.stride;
  for (uint32_t left = vertices.vectors(); left; --left, rows += row_stride, records += kLanes * stride) {
    const auto word = [&](size_t k) {
      return k < count && sources[k] != kAbsent ? load<VFloat>(&rows[sources[k]]) : VFloat(0);
    };
    // The last four words go first, as they may spill into the start of the next record.
    for (size_t k = (count + 3) / 4 * 4; k != 0;) {
      k -= 4;
      store_transposed([&](int lane) { return records + lane * stride + k; }, word(k), word(k + 1), word(k + 2),
                       word(k + 3));
    }
  }
}

}  // namespace penumbra::geometry::PENUMBRA_ISA
