// Vertex array objects: GL 4.6, sections 10.3 and 10.5.
#include "api/vertex_arrays.hpp"

#include "api/buffers.hpp"
#include "state/enumerants.hpp"
#include "state/share_group.hpp"
#include "state/vertex_state.hpp"

namespace penumbra::api {
namespace {

// Null after an error.

VertexArray* bound_arrays(Context& ctx) {
  VertexArray* arrays = ctx.vertices().bound.get();
  if (arrays->name != 0 || ctx.is_compat()) return arrays;
  ctx.error(GL_INVALID_OPERATION, "no vertex array object is bound");
  return nullptr;
}

bool check_binding_index(Context& ctx, GLuint index) {
  return index < kMaxVertexAttribBindings ||
         ctx.fail(GL_INVALID_VALUE, "the index is not less than GL_MAX_VERTEX_ATTRIB_BINDINGS");
}

bool check_stride(Context& ctx, GLsizei stride) {
  // Versions before 4.4 have no limit, and their programs still run.
  const bool is_too_long =
      stride > kMaxVertexAttribStride && !ctx.is_compat() && ctx.config().version >= (ctx.is_es() ? 31 : 44);
  return (stride >= 0 && !is_too_long) ||
         ctx.fail(GL_INVALID_VALUE, "stride is not from 0 to GL_MAX_VERTEX_ATTRIB_STRIDE");
}

bool is_attribute_type(const Context& ctx, const ArrayFormat& format) {
  if (format.keeps_doubles) return format.type == GL_DOUBLE;
  if (format.integer) return format.type >= GL_BYTE && format.type <= GL_UNSIGNED_INT;
  if (format.type == GL_HALF_FLOAT_OES) return ctx.is_es();
  if (format.type == GL_UNSIGNED_INT_10F_11F_11F_REV) return ctx.has(Feature::kVertexType10F11F11F);
  return index_in(kAttributeTypes, format.type) >= 0 && !(ctx.is_es() && format.type == GL_DOUBLE);
}

bool check_attribute_format(Context& ctx, const ArrayFormat& format) {
  if (!is_attribute_type(ctx, format)) return ctx.fail(GL_INVALID_ENUM, "type is not a type that this array takes");
  if (format.size == GL_BGRA && !format.integer && !format.keeps_doubles && ctx.has(Feature::kVertexArrayBgra)) {
    return (format.normalized && (format.type == GL_UNSIGNED_BYTE || is_packed_attribute_type(format.type))) ||
           ctx.fail(GL_INVALID_OPERATION, "GL_BGRA needs normalised unsigned bytes or a normalised packed type");
  }
  if (format.size < 1 || format.size > 4) return ctx.fail(GL_INVALID_VALUE, "size is not 1, 2, 3 or 4");
  if (format.type == GL_UNSIGNED_INT_10F_11F_11F_REV)
    return format.size == 3 || ctx.fail(GL_INVALID_OPERATION, "packed floats need a size of 3");
  return format.size == 4 || !is_packed_attribute_type(format.type) ||
         ctx.fail(GL_INVALID_OPERATION, "a packed type needs a size of 4");
}

void point_generic_array(Context& ctx, GLuint index, const ArrayFormat& format, GLsizei stride, const void* pointer) {
  VertexArray& arrays = *ctx.vertices().bound;
  const std::shared_ptr<Buffer>& buffer = ctx.buffers().array;
  if (!check_attribute_index(ctx, index) || (ctx.is_core() && !bound_arrays(ctx)) || !check_stride(ctx, stride)) return;
  if (arrays.name != 0 && pointer && !buffer)
    return ctx.error(GL_INVALID_OPERATION, "a vertex array object cannot point into the program's own memory");
  if (!check_attribute_format(ctx, format)) return;
  arrays.arrays[index].format = format;
  arrays.arrays[index].stride = stride;
  arrays.choices[index] = {index, 0, pointer};
  VertexBinding& binding = arrays.bindings[index];
  if (binding.buffer != buffer) binding.buffer = buffer;
  binding.offset = reinterpret_cast<GLintptr>(pointer);
  binding.stride = stride != 0 ? stride : static_cast<GLsizei>(format.bytes());
  binding.is_address = !buffer;
  arrays.resolve_binding(index);
  ctx.touch(kDirtyVertexArray);
}

// In these, `arrays` is null after an error.
void switch_generic_array(Context& ctx, VertexArray* arrays, GLuint index, bool on) {
  if (!arrays || !check_attribute_index(ctx, index)) return;
  arrays->set_enabled(static_cast<int>(index), on);
  ctx.touch(kDirtyVertexArray);
}

void set_attribute_format(Context& ctx, VertexArray* arrays, GLuint index, const ArrayFormat& format, GLuint offset) {
  if (!arrays || !check_attribute_index(ctx, index) || !check_attribute_format(ctx, format)) return;
  if (offset > kMaxVertexAttribRelativeOffset)
    return ctx.error(GL_INVALID_VALUE, "relativeoffset exceeds GL_MAX_VERTEX_ATTRIB_RELATIVE_OFFSET");
  arrays->arrays[index].format = format;
  arrays->choices[index].relative_offset = offset;
  arrays->resolve_attribute(index);
  ctx.touch(kDirtyVertexArray);
}

void choose_binding(Context& ctx, VertexArray* arrays, GLuint attribute, GLuint binding) {
  if (!arrays || !check_attribute_index(ctx, attribute) || !check_binding_index(ctx, binding)) return;
  arrays->choices[attribute].binding = binding;
  arrays->resolve_attribute(attribute);
  ctx.touch(kDirtyVertexArray);
}

void set_binding_divisor(Context& ctx, VertexArray* arrays, GLuint index, GLuint divisor) {
  if (!arrays || !check_binding_index(ctx, index)) return;
  arrays->bindings[index].divisor = divisor;
  arrays->resolve_binding(index);
  ctx.touch(kDirtyVertexArray);
}

void set_binding_buffer(Context& ctx, VertexArray* arrays, GLuint index, GLuint name, GLintptr offset, GLsizei stride) {
  if (!arrays || !check_binding_index(ctx, index)) return;
  if (offset < 0 || stride < 0 || stride > kMaxVertexAttribStride)
    return ctx.error(GL_INVALID_VALUE, "offset is negative, or stride is not from 0 to GL_MAX_VERTEX_ATTRIB_STRIDE");
  NameTable<Buffer>& buffers = ctx.shared().buffers;
  if (name != 0 && !ctx.is_compat() && !buffers.is_reserved(name))
    return ctx.error(GL_INVALID_OPERATION, "the name does not come from glGenBuffers");
  VertexBinding& binding = arrays->bindings[index];
  binding = {name == 0 ? nullptr : buffers.find_or_create(name), offset, stride, binding.divisor};
  arrays->resolve_binding(index);
  ctx.touch(kDirtyVertexArray);
}

void set_binding_buffers(Context& ctx, VertexArray* arrays, GLuint first, GLsizei count, const GLuint* names,
                         const GLintptr* offsets, const GLsizei* strides) {
  if (!arrays || !check_binding_run(ctx, first, count, kMaxVertexAttribBindings)) return;
  for (GLsizei i = 0; i < count; ++i) {
    if (!names) {
      set_binding_buffer(ctx, arrays, first + i, 0, 0, VertexBinding().stride);
    } else if (existing_buffer(ctx, names[i])) {
      set_binding_buffer(ctx, arrays, first + i, names[i], offsets[i], strides[i]);
    }
  }
}

}  // namespace

VertexArray* named_arrays(Context& ctx, GLuint name) {
  if (name == 0 && ctx.is_compat()) return ctx.vertices().default_array.get();
  return find_named(ctx, ctx.vertices().names, name, "no vertex array object has that name").get();
}

void gen_vertex_arrays(Context& ctx, GLsizei count, GLuint* names) {
  generate_names(ctx, ctx.vertices().names, count, names);
}

void create_vertex_arrays(Context& ctx, GLsizei count, GLuint* names) {
  create_objects(ctx, ctx.vertices().names, count, names);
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
  point_generic_array(ctx, index, {size, type, normalized != GL_FALSE}, stride, pointer);
}
void vertex_attrib_i_pointer(Context& ctx, GLuint index, GLint size, GLenum type, GLsizei stride, const void* pointer) {
  point_generic_array(ctx, index, {.size = size, .type = type, .integer = true}, stride, pointer);
}
void vertex_attrib_l_pointer(Context& ctx, GLuint index, GLint size, GLenum type, GLsizei stride, const void* pointer) {
  point_generic_array(ctx, index, {.size = size, .type = type, .keeps_doubles = true}, stride, pointer);
}

void enable_vertex_attrib_array(Context& ctx, GLuint index) {
  switch_generic_array(ctx, ctx.vertices().bound.get(), index, true);
}
void disable_vertex_attrib_array(Context& ctx, GLuint index) {
  switch_generic_array(ctx, ctx.vertices().bound.get(), index, false);
}
void enable_vertex_array_attrib(Context& ctx, GLuint name, GLuint index) {
  switch_generic_array(ctx, named_arrays(ctx, name), index, true);
}
void disable_vertex_array_attrib(Context& ctx, GLuint name, GLuint index) {
  switch_generic_array(ctx, named_arrays(ctx, name), index, false);
}

void vertex_attrib_format(Context& ctx, GLuint index, GLint size, GLenum type, GLboolean normalized, GLuint offset) {
  set_attribute_format(ctx, bound_arrays(ctx), index, {size, type, normalized != GL_FALSE}, offset);
}
void vertex_attrib_i_format(Context& ctx, GLuint index, GLint size, GLenum type, GLuint offset) {
  set_attribute_format(ctx, bound_arrays(ctx), index, {.size = size, .type = type, .integer = true}, offset);
}
void vertex_attrib_l_format(Context& ctx, GLuint index, GLint size, GLenum type, GLuint offset) {
  set_attribute_format(ctx, bound_arrays(ctx), index, {.size = size, .type = type, .keeps_doubles = true}, offset);
}
void vertex_array_attrib_format(Context& ctx, GLuint name, GLuint index, GLint size, GLenum type, GLboolean normalized,
                                GLuint offset) {
  set_attribute_format(ctx, named_arrays(ctx, name), index, {size, type, normalized != GL_FALSE}, offset);
}
void vertex_array_attrib_i_format(Context& ctx, GLuint name, GLuint index, GLint size, GLenum type, GLuint offset) {
  set_attribute_format(ctx, named_arrays(ctx, name), index, {.size = size, .type = type, .integer = true}, offset);
}
void vertex_array_attrib_l_format(Context& ctx, GLuint name, GLuint index, GLint size, GLenum type, GLuint offset) {
  set_attribute_format(ctx, named_arrays(ctx, name), index, {.size = size, .type = type, .keeps_doubles = true},
                       offset);
}

void vertex_attrib_binding(Context& ctx, GLuint attribute, GLuint binding) {
  choose_binding(ctx, bound_arrays(ctx), attribute, binding);
}
void vertex_array_attrib_binding(Context& ctx, GLuint name, GLuint attribute, GLuint binding) {
  choose_binding(ctx, named_arrays(ctx, name), attribute, binding);
}

void vertex_attrib_divisor(Context& ctx, GLuint index, GLuint divisor) {
  if (!check_attribute_index(ctx, index)) return;
  ctx.vertices().bound->choices[index].binding = index;
  set_binding_divisor(ctx, ctx.vertices().bound.get(), index, divisor);
}
void vertex_binding_divisor(Context& ctx, GLuint index, GLuint divisor) {
  set_binding_divisor(ctx, bound_arrays(ctx), index, divisor);
}
void vertex_array_binding_divisor(Context& ctx, GLuint name, GLuint index, GLuint divisor) {
  set_binding_divisor(ctx, named_arrays(ctx, name), index, divisor);
}

void bind_vertex_buffer(Context& ctx, GLuint index, GLuint buffer, GLintptr offset, GLsizei stride) {
  set_binding_buffer(ctx, bound_arrays(ctx), index, buffer, offset, stride);
}
void vertex_array_vertex_buffer(Context& ctx, GLuint name, GLuint index, GLuint buffer, GLintptr offset,
                                GLsizei stride) {
  set_binding_buffer(ctx, named_arrays(ctx, name), index, buffer, offset, stride);
}
void bind_vertex_buffers(Context& ctx, GLuint first, GLsizei count, const GLuint* buffers, const GLintptr* offsets,
                         const GLsizei* strides) {
  set_binding_buffers(ctx, bound_arrays(ctx), first, count, buffers, offsets, strides);
}
void vertex_array_vertex_buffers(Context& ctx, GLuint name, GLuint first, GLsizei count, const GLuint* buffers,
                                 const GLintptr* offsets, const GLsizei* strides) {
  set_binding_buffers(ctx, named_arrays(ctx, name), first, count, buffers, offsets, strides);
}

void vertex_array_element_buffer(Context& ctx, GLuint name, GLuint buffer_name) {
  VertexArray* arrays = named_arrays(ctx, name);
  if (const auto buffer = arrays ? existing_buffer(ctx, buffer_name) : std::nullopt) arrays->element_buffer = *buffer;
}

void primitive_restart_index(Context& ctx, GLuint index) { ctx.vertices().restart.index = index; }

}  // namespace penumbra::api
