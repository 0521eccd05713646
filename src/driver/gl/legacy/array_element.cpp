// Converts attributes one at a time, by the rules that the geometry stage follows.
#include "legacy/array_element.hpp"

#include <algorithm>
#include <bit>
#include <cstring>
#include <limits>
#include <utility>

#include "format/channel.hpp"
#include "format/texel.hpp"
#include "legacy/vertex_batch.hpp"
#include "state/buffer.hpp"

namespace penumbra::legacy {
namespace {

template <typename Number>
Number load_number(const std::byte* element, int component) {
  Number number;
  std::memcpy(&number, element + sizeof number * component, sizeof number);
  return number;
}

float from_integer(const ArrayFormat& format, int64_t value, double largest) {
  if (format.integer) return std::bit_cast<float>(static_cast<uint32_t>(value));
  const auto real = static_cast<double>(value);
  return static_cast<float>(format.normalized ? std::max(real / largest, -1.0) : real);
}

template <typename Integer>
float load_integer(const ArrayFormat& format, const std::byte* element, int component) {
  return from_integer(format, load_number<Integer>(element, component), std::numeric_limits<Integer>::max());
}

float load_packed(const ArrayFormat& format, const std::byte* element, int component) {
  const int bits = component == 3 ? 2 : 10;
  const uint32_t at_top = load_number<uint32_t>(element, 0) << (32 - 10 * component - bits);
  if (format.type == GL_UNSIGNED_INT_2_10_10_10_REV)
    return from_integer(format, at_top >> (32 - bits), (1 << bits) - 1);
  return from_integer(format, static_cast<int32_t>(at_top) >> (32 - bits), (1 << (bits - 1)) - 1);
}

float load_component(const ArrayFormat& format, const std::byte* element, int component) {
  switch (format.type) {
    case GL_BYTE:
      return load_integer<int8_t>(format, element, component);
    case GL_UNSIGNED_BYTE:
      return load_integer<uint8_t>(format, element, component);
    case GL_SHORT:
      return load_integer<int16_t>(format, element, component);
    case GL_UNSIGNED_SHORT:
      return load_integer<uint16_t>(format, element, component);
    case GL_INT:
      return load_integer<int32_t>(format, element, component);
    case GL_UNSIGNED_INT:
      return load_integer<uint32_t>(format, element, component);
    case GL_HALF_FLOAT:
      return format::half_to_float(load_number<uint16_t>(element, component));
    case GL_FLOAT:
      return load_number<float>(element, component);
    case GL_DOUBLE:
      return static_cast<float>(load_number<double>(element, component));
    case GL_FIXED:
      return static_cast<float>(load_number<int32_t>(element, component)) / 65536;
    case GL_UNSIGNED_INT_10F_11F_11F_REV:
      return format::unpack_floats(format::Format::kR11G11B10F, element)[component];
    default:
      return load_packed(format, element, component);
  }
}

// Null outside its buffer.
const std::byte* find_element(Context& ctx, const AttributeArray& array, int64_t index) {
  const int64_t distance = array.divisor == 0 ? index * array.step() : 0;
  if (!array.buffer) return array.pointer ? static_cast<const std::byte*>(array.pointer) + distance : nullptr;
  const auto offset = static_cast<GLintptr>(reinterpret_cast<uintptr_t>(array.pointer) + distance);
  const GLsizeiptr size = array.format.bytes();
  return array.buffer->contains(offset, size) ? array.buffer->read(ctx, offset, size) : nullptr;
}

Float4 load_element(Context& ctx, const AttributeArray& array, int64_t index) {
  const ArrayFormat& format = array.format;
  Float4 value{0, 0, 0, format.integer ? std::bit_cast<float>(1) : 1};
  const std::byte* element = find_element(ctx, array, index);
  if (!element) return value;
  const bool is_bgra = format.size == GL_BGRA;
  for (int component = 0; component < (is_bgra ? 4 : format.size); ++component) {
    value[component] = load_component(format, element, component);
  }
  if (is_bgra) std::swap(value[0], value[2]);
  return value;
}

}  // namespace

bool check_arrays_readable(Context& ctx) {
  const VertexArray& bound = *ctx.vertices().bound;
  bool is_locked = false;
  for_each_bit(bound.enabled, [&](int array) {
    is_locked = is_locked || (bound.arrays[array].buffer && bound.arrays[array].buffer->is_locked());
  });
  return !is_locked || ctx.fail(GL_INVALID_OPERATION, "an enabled array lies in a mapped buffer");
}

void read_array_element(Context& ctx, int64_t index, AttributeSink sink) {
  const VertexArray& bound = *ctx.vertices().bound;
  constexpr uint32_t kOtherAttributes = (1U << ir::kAttributes) - 2;
  for_each_bit(bound.enabled & kOtherAttributes,
               [&](int attribute) { sink(ctx, attribute, load_element(ctx, bound.arrays[attribute], index)); });
  const int position = bound.is_enabled(0) ? 0 : kPositionArray;
  if (bound.is_enabled(position)) sink(ctx, 0, load_element(ctx, bound.arrays[position], index));
}

}  // namespace penumbra::legacy
