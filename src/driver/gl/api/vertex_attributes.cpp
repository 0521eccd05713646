// The current values of generic attributes, and queries of them and their arrays: GL 4.6, sections 10.2 and 10.5.
#include <algorithm>
#include <bit>

#include "api/variants.hpp"
#include "api/vertex_arrays.hpp"
#include "format/texel.hpp"
#include "state/buffer.hpp"
#include "state/compatibility.hpp"
#include "state/enumerants.hpp"

namespace penumbra::api {
namespace {

bool find_array_parameter(const Context& ctx, const VertexArray& arrays, GLuint index, GLenum pname,
                          StateValue& value) {
  const AttributeArray& array = arrays.arrays[index];
  switch (pname) {
    case GL_VERTEX_ATTRIB_ARRAY_BUFFER_BINDING:
      return value.set(name_of(array.buffer));
    case GL_VERTEX_ATTRIB_ARRAY_DIVISOR:
      return value.set(array.divisor);
    case GL_VERTEX_ATTRIB_ARRAY_ENABLED:
      return value.set(arrays.is_enabled(static_cast<int>(index)));
    case GL_VERTEX_ATTRIB_ARRAY_INTEGER:
      return value.set(array.format.integer);
    case GL_VERTEX_ATTRIB_ARRAY_LONG:
      return !ctx.is_es() && value.set(array.format.keeps_doubles);
    case GL_VERTEX_ATTRIB_ARRAY_NORMALIZED:
      return value.set(array.format.normalized);
    case GL_VERTEX_ATTRIB_ARRAY_SIZE:
      return value.set(array.format.size);
    case GL_VERTEX_ATTRIB_ARRAY_STRIDE:
      return value.set(array.stride);
    case GL_VERTEX_ATTRIB_ARRAY_TYPE:
      return value.set(array.format.type);
    case GL_VERTEX_ATTRIB_BINDING:
      return value.set(arrays.choices[index].binding);
    case GL_VERTEX_ATTRIB_RELATIVE_OFFSET:
      return value.set(arrays.choices[index].relative_offset);
    default:
      return false;
  }
}

std::optional<bool> find_binding_parameter(Context& ctx, const VertexArray& arrays, GLuint index, GLenum pname,
                                           StateValue& value) {
  if (!is_among(pname, {GL_VERTEX_BINDING_BUFFER, GL_VERTEX_BINDING_DIVISOR, GL_VERTEX_BINDING_OFFSET,
                        GL_VERTEX_BINDING_STRIDE}))
    return std::nullopt;
  if (index >= arrays.bindings.size()) return ctx.fail(GL_INVALID_VALUE, "there is no such binding point");
  const VertexBinding& binding = arrays.bindings[index];
  if (pname == GL_VERTEX_BINDING_BUFFER) return value.set(name_of(binding.buffer));
  if (pname == GL_VERTEX_BINDING_DIVISOR) return value.set(binding.divisor);
  return pname == GL_VERTEX_BINDING_OFFSET ? value.set(binding.offset) : value.set(binding.stride);
}

// `Stored` is the type that the caller takes the current value to have.
template <typename Stored>
void answer_attribute_parameter(Context& ctx, GLuint index, GLenum pname, Answer answer) {
  if (!check_attribute_index(ctx, index)) return;
  StateValue value;
  if (pname == GL_CURRENT_VERTEX_ATTRIB) {
    if (index == 0 && ctx.is_compat()) return ctx.error(GL_INVALID_OPERATION, "attribute 0 has no current value");
    const std::array halves{ctx.vertices().current[index], ctx.vertices().current_high[index]};
    const auto stored = std::bit_cast<std::array<Stored, sizeof halves / sizeof(Stored)>>(halves);
    value.set_all(std::span(stored).first(4));
  } else if (!find_array_parameter(ctx, *ctx.vertices().bound, index, pname, value)) {
    return ctx.error(GL_INVALID_ENUM, "pname is not a parameter of attributes");
  }
  answer.give(value);
}

}  // namespace

void vertex_attrib(Context& ctx, GLuint index, Float4 value) {
  if (!check_attribute_index(ctx, index)) return;
  if (ctx.is_compat()) return ctx.compatibility().set_generic_attribute(ctx, static_cast<int>(index), value);
  ctx.vertices().current[index] = value;
  ctx.touch(kDirtyCurrentAttributes);
}

void vertex_attrib_i(Context& ctx, GLuint index, Int4 value) {
  vertex_attrib(ctx, index, std::bit_cast<Float4>(value));
}

void vertex_attrib_l(Context& ctx, GLuint index, Double4 value) {
  if (!check_attribute_index(ctx, index)) return;
  const auto [low, high] = std::bit_cast<std::array<Float4, 2>>(value);
  ctx.vertices().current_high[index] = high;
  ctx.touch(kDirtyCurrentAttributes);
  vertex_attrib(ctx, index, low);
}

bool unpack_attribute(Context& ctx, GLenum type, bool normalized, int count, GLuint word, Float4& out) {
  out = {0, 0, 0, 1};
  if (type == GL_UNSIGNED_INT_10F_11F_11F_REV && count < 4) {
    std::copy_n(format::unpack_floats(format::Format::kR11G11B10F, &word).begin(), count, out.begin());
    return true;
  }
  if (!is_packed_attribute_type(type)) return ctx.fail(GL_INVALID_ENUM, "type is not a packed type");
  const bool is_signed = type == GL_INT_2_10_10_10_REV;
  for (int component = 0; component < count; ++component) {
    const int width = component == 3 ? 2 : 10;
    const GLuint at_top = word << (32 - width - 10 * component);
    const float value = is_signed ? static_cast<float>(static_cast<GLint>(at_top) >> (32 - width))
                                  : static_cast<float>(at_top >> (32 - width));
    const auto largest = static_cast<float>((1 << (is_signed ? width - 1 : width)) - 1);
    out[component] = normalized ? std::max(value / largest, -1.0F) : value;
  }
  return true;
}

std::optional<bool> get_vertex_binding_state(Context& ctx, GLenum pname, GLuint index, StateValue& value) {
  return find_binding_parameter(ctx, *ctx.vertices().bound, index, pname, value);
}

void get_vertex_attribfv(Context& ctx, GLuint index, GLenum pname, GLfloat* out) {
  answer_attribute_parameter<float>(ctx, index, pname, {out});
}
void get_vertex_attribdv(Context& ctx, GLuint index, GLenum pname, GLdouble* out) {
  answer_attribute_parameter<float>(ctx, index, pname, {out});
}
void get_vertex_attribiv(Context& ctx, GLuint index, GLenum pname, GLint* out) {
  answer_attribute_parameter<float>(ctx, index, pname, {out});
}
void get_vertex_attrib_ldv(Context& ctx, GLuint index, GLenum pname, GLdouble* out) {
  answer_attribute_parameter<double>(ctx, index, pname, {out});
}
void get_vertex_attrib_iiv(Context& ctx, GLuint index, GLenum pname, GLint* out) {
  answer_attribute_parameter<GLint>(ctx, index, pname, {out});
}
void get_vertex_attrib_iuiv(Context& ctx, GLuint index, GLenum pname, GLuint* out) {
  answer_attribute_parameter<GLuint>(ctx, index, pname, {out});
}

void get_vertex_attrib_pointerv(Context& ctx, GLuint index, GLenum pname, void** out) {
  if (!check_attribute_index(ctx, index)) return;
  if (pname != GL_VERTEX_ATTRIB_ARRAY_POINTER)
    return ctx.error(GL_INVALID_ENUM, "pname is not GL_VERTEX_ATTRIB_ARRAY_POINTER");
  *out = const_cast<void*>(ctx.vertices().bound->choices[index].stated_pointer);
}

void get_vertex_arrayiv(Context& ctx, GLuint name, GLenum pname, GLint* out) {
  const VertexArray* arrays = named_arrays(ctx, name);
  if (!arrays) return;
  if (pname != GL_ELEMENT_ARRAY_BUFFER_BINDING)
    return ctx.error(GL_INVALID_ENUM, "pname is not GL_ELEMENT_ARRAY_BUFFER_BINDING");
  *out = static_cast<GLint>(name_of(arrays->element_buffer));
}

void get_vertex_array_indexediv(Context& ctx, GLuint name, GLuint index, GLenum pname, GLint* out) {
  const VertexArray* arrays = named_arrays(ctx, name);
  if (!arrays || !check_attribute_index(ctx, index)) return;
  StateValue value;
  if (!find_array_parameter(ctx, *arrays, index, pname, value) &&
      !find_binding_parameter(ctx, *arrays, index, pname, value))
    return ctx.error(GL_INVALID_ENUM, "pname is not a parameter of attributes or of their bindings");
  value.store(out);
}

void get_vertex_array_indexed64iv(Context& ctx, GLuint name, GLuint index, GLenum pname, GLint64* out) {
  const VertexArray* arrays = named_arrays(ctx, name);
  if (!arrays) return;
  if (pname != GL_VERTEX_BINDING_OFFSET) return ctx.error(GL_INVALID_ENUM, "pname is not GL_VERTEX_BINDING_OFFSET");
  if (StateValue value; find_binding_parameter(ctx, *arrays, index, pname, value) == true) value.store(out);
}

}  // namespace penumbra::api
