// Vertex array objects and generic attributes: GL 3.3, sections 2.7, 2.8 and 2.10.
#include <algorithm>
#include <bit>
#include <span>

#include "api/variants.hpp"
#include "state/buffer.hpp"
#include "state/buffer_bindings.hpp"
#include "state/compatibility.hpp"
#include "state/enumerants.hpp"
#include "state/state_value.hpp"
#include "state/vertex_state.hpp"

namespace penumbra::api {
namespace {

bool check_attribute_index(Context& ctx, GLuint index) {
  return index < kMaxVertexAttribs || ctx.fail(GL_INVALID_VALUE, "index is not less than GL_MAX_VERTEX_ATTRIBS");
}

bool is_packed_attribute_type(GLenum type) {
  return type == GL_INT_2_10_10_10_REV || type == GL_UNSIGNED_INT_2_10_10_10_REV;
}

bool is_attribute_type(const Context& ctx, const ArrayFormat& format) {
  if (format.integer) return format.type >= GL_BYTE && format.type <= GL_UNSIGNED_INT;
  if (format.type == GL_HALF_FLOAT_OES) return ctx.is_es();
  return index_in(kAttributeTypes, format.type) >= 0 && !(ctx.is_es() && format.type == GL_DOUBLE);
}

bool check_attribute_format(Context& ctx, const ArrayFormat& format) {
  if (!is_attribute_type(ctx, format)) return ctx.fail(GL_INVALID_ENUM, "type is not a type that this array takes");
  if (format.size == GL_BGRA && !format.integer && !ctx.is_es()) {
    return (format.normalized && (format.type == GL_UNSIGNED_BYTE || is_packed_attribute_type(format.type))) ||
           ctx.fail(GL_INVALID_OPERATION, "GL_BGRA needs normalised unsigned bytes or a normalised packed type");
  }
  if (format.size < 1 || format.size > 4) return ctx.fail(GL_INVALID_VALUE, "size is not 1, 2, 3 or 4");
  return format.size == 4 || !is_packed_attribute_type(format.type) ||
         ctx.fail(GL_INVALID_OPERATION, "a packed type needs a size of 4");
}

void specify_generic_array(Context& ctx, GLuint index, const ArrayFormat& format, GLsizei stride, const void* pointer) {
  if (!check_attribute_index(ctx, index)) return;
  VertexArray& bound = *ctx.vertices().bound;
  if (ctx.is_core() && bound.name == 0) return ctx.error(GL_INVALID_OPERATION, "no vertex array object is bound");
  if (stride < 0) return ctx.error(GL_INVALID_VALUE, "stride is negative");
  if (bound.name != 0 && pointer && !ctx.buffers().array) {
    return ctx.error(GL_INVALID_OPERATION, "a vertex array object cannot point into the program's own memory");
  }
  if (!check_attribute_format(ctx, format)) return;
  AttributeArray& array = bound.arrays[index];
  array = {format, stride, pointer, ctx.buffers().array, array.divisor};
  ctx.touch(kDirtyVertexArray);
}

void switch_generic_array(Context& ctx, GLuint index, bool on) {
  if (!check_attribute_index(ctx, index)) return;
  ctx.vertices().bound->set_enabled(static_cast<int>(index), on);
  ctx.touch(kDirtyVertexArray);
}

bool find_array_parameter(const VertexArray& arrays, int index, GLenum pname, StateValue& value) {
  const AttributeArray& array = arrays.arrays[index];
  switch (pname) {
    case GL_VERTEX_ATTRIB_ARRAY_BUFFER_BINDING:
      return value.set(array.buffer ? array.buffer->name : 0U);
    case GL_VERTEX_ATTRIB_ARRAY_DIVISOR:
      return value.set(array.divisor);
    case GL_VERTEX_ATTRIB_ARRAY_ENABLED:
      return value.set(arrays.is_enabled(index));
    case GL_VERTEX_ATTRIB_ARRAY_INTEGER:
      return value.set(array.format.integer);
    case GL_VERTEX_ATTRIB_ARRAY_NORMALIZED:
      return value.set(array.format.normalized);
    case GL_VERTEX_ATTRIB_ARRAY_SIZE:
      return value.set(array.format.size);
    case GL_VERTEX_ATTRIB_ARRAY_STRIDE:
      return value.set(array.stride);
    case GL_VERTEX_ATTRIB_ARRAY_TYPE:
      return value.set(array.format.type);
    default:
      return false;
  }
}

// `Stored` is the type that the caller takes the current value to have.
template <typename Stored, typename T>
void answer_attribute_parameter(Context& ctx, GLuint index, GLenum pname, T* out) {
  if (!check_attribute_index(ctx, index)) return;
  StateValue value;
  if (pname == GL_CURRENT_VERTEX_ATTRIB) {
    if (index == 0 && ctx.is_compat()) return ctx.error(GL_INVALID_OPERATION, "attribute 0 has no current value");
    value.set_all(std::bit_cast<std::array<Stored, 4>>(ctx.vertices().current[index]));
  } else if (!find_array_parameter(*ctx.vertices().bound, static_cast<int>(index), pname, value)) {
    return ctx.error(GL_INVALID_ENUM, "pname is not a parameter of attributes");
  }
  value.store(out);
}

}  // namespace

void gen_vertex_arrays(Context& ctx, GLsizei count, GLuint* names) {
  generate_names(ctx, ctx.vertices().names, count, names);
}

void bind_vertex_array(Context& ctx, GLuint name) {
  VertexState& state = ctx.vertices();
  if (name == state.bound->name) return;
  std::shared_ptr<VertexArray> chosen = name == 0 ? state.default_array : state.names.find(name);
  if (!chosen && !state.names.is_reserved(name)) {
    return ctx.error(GL_INVALID_OPERATION, "the name does not come from glGenVertexArrays");
  }
  state.bound = chosen ? std::move(chosen) : state.names.find_or_create(name);
  ctx.touch(kDirtyVertexArray);
}

void delete_vertex_arrays(Context& ctx, GLsizei count, const GLuint* names) {
  delete_names(ctx, ctx.vertices().names, count, names, [&](const std::shared_ptr<VertexArray>& arrays) {
    if (arrays == ctx.vertices().bound) bind_vertex_array(ctx, 0);
  });
}

GLboolean is_vertex_array(Context& ctx, GLuint name) { return to_boolean(ctx.vertices().names.find(name) != nullptr); }

void vertex_attrib_pointer(Context& ctx, GLuint index, GLint size, GLenum type, GLboolean normalized, GLsizei stride,
                           const void* pointer) {
  specify_generic_array(ctx, index, {size, type, normalized != GL_FALSE}, stride, pointer);
}

void vertex_attrib_i_pointer(Context& ctx, GLuint index, GLint size, GLenum type, GLsizei stride, const void* pointer) {
  specify_generic_array(ctx, index, {.size = size, .type = type, .integer = true}, stride, pointer);
}

void enable_vertex_attrib_array(Context& ctx, GLuint index) { switch_generic_array(ctx, index, true); }
void disable_vertex_attrib_array(Context& ctx, GLuint index) { switch_generic_array(ctx, index, false); }

void vertex_attrib_divisor(Context& ctx, GLuint index, GLuint divisor) {
  if (!check_attribute_index(ctx, index)) return;
  ctx.vertices().bound->arrays[index].divisor = divisor;
  ctx.touch(kDirtyVertexArray);
}

void primitive_restart_index(Context& ctx, GLuint index) { ctx.vertices().restart.index = index; }

void vertex_attrib(Context& ctx, GLuint index, Float4 value) {
  if (!check_attribute_index(ctx, index)) return;
  if (ctx.is_compat()) return ctx.compatibility().set_generic_attribute(ctx, static_cast<int>(index), value);
  ctx.vertices().current[index] = value;
  ctx.touch(kDirtyCurrentAttributes);
}

void vertex_attrib_i(Context& ctx, GLuint index, Int4 value) {
  vertex_attrib(ctx, index, std::bit_cast<Float4>(value));
}

bool unpack_attribute(Context& ctx, GLenum type, bool normalized, int count, GLuint word, Float4& out) {
  if (!is_packed_attribute_type(type)) return ctx.fail(GL_INVALID_ENUM, "type is not a 2_10_10_10 type");
  const bool is_signed = type == GL_INT_2_10_10_10_REV;
  out = {0, 0, 0, 1};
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

void get_vertex_attribfv(Context& ctx, GLuint index, GLenum pname, GLfloat* out) {
  answer_attribute_parameter<float>(ctx, index, pname, out);
}
void get_vertex_attribdv(Context& ctx, GLuint index, GLenum pname, GLdouble* out) {
  answer_attribute_parameter<float>(ctx, index, pname, out);
}
void get_vertex_attribiv(Context& ctx, GLuint index, GLenum pname, GLint* out) {
  answer_attribute_parameter<float>(ctx, index, pname, out);
}
void get_vertex_attrib_iiv(Context& ctx, GLuint index, GLenum pname, GLint* out) {
  answer_attribute_parameter<GLint>(ctx, index, pname, out);
}
void get_vertex_attrib_iuiv(Context& ctx, GLuint index, GLenum pname, GLuint* out) {
  answer_attribute_parameter<GLuint>(ctx, index, pname, out);
}

void get_vertex_attrib_pointerv(Context& ctx, GLuint index, GLenum pname, void** out) {
  if (!check_attribute_index(ctx, index)) return;
  if (pname != GL_VERTEX_ATTRIB_ARRAY_POINTER)
    return ctx.error(GL_INVALID_ENUM, "pname is not GL_VERTEX_ATTRIB_ARRAY_POINTER");
  *out = const_cast<void*>(ctx.vertices().bound->arrays[index].pointer);
}

}  // namespace penumbra::api
