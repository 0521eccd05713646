// The vertex arrays that have names of their own: GL 3.3 compatibility, section 2.8.
#include <array>

#include "api/vertex_arrays.hpp"
#include "legacy/commands/parameters.hpp"
#include "state/buffer_bindings.hpp"

namespace penumbra::api {
namespace {

// One row of table 2.5. Every array also takes floats and doubles.
struct FixedArrayRules {
  GLint min_size, max_size;
  std::initializer_list<GLenum> types;
  bool normalized = false;
  bool is_color = false;
};

bool check_fixed_array(Context& ctx, const FixedArrayRules& rules, GLint size, GLenum type) {
  if (type != GL_FLOAT && type != GL_DOUBLE && !is_among(type, rules.types)) {
    return ctx.fail(GL_INVALID_ENUM, "this array does not take that type");
  }
  if (size == GL_BGRA && rules.is_color) {
    return type == GL_UNSIGNED_BYTE || is_packed_attribute_type(type) ||
           ctx.fail(GL_INVALID_OPERATION, "GL_BGRA needs unsigned bytes or a packed type");
  }
  if (size < rules.min_size || size > rules.max_size)
    return ctx.fail(GL_INVALID_VALUE, "this array does not take that size");
  return !is_packed_attribute_type(type) || size == rules.max_size ||
         ctx.fail(GL_INVALID_OPERATION, "a packed type needs a size of 4");
}

void point_fixed_array(Context& ctx, GLenum name, const ArrayFormat& format, GLsizei stride, const void* pointer) {
  if (stride < 0) return ctx.error(GL_INVALID_VALUE, "stride is negative");
  VertexArray& bound = *ctx.vertices().bound;
  if (bound.name != 0 && pointer && !ctx.buffers().array) {
    return ctx.error(GL_INVALID_OPERATION, "a vertex array object cannot point into the program's own memory");
  }
  bound.arrays[legacy::client_array(ctx, name)] = {format, stride, pointer, ctx.buffers().array};
  ctx.touch(kDirtyVertexArray);
}

void specify_fixed_array(Context& ctx, GLenum name, const FixedArrayRules& rules, GLint size, GLenum type,
                         GLsizei stride, const void* pointer) {
  if (check_fixed_array(ctx, rules, size, type))
    point_fixed_array(ctx, name, {size, type, rules.normalized}, stride, pointer);
}

void specify_coordinates(Context& ctx, GLenum name, GLint min_size, GLint size, GLenum type, GLsizei stride,
                         const void* pointer) {
  specify_fixed_array(
      ctx, name,
      {min_size, 4, {GL_SHORT, GL_INT, GL_HALF_FLOAT, GL_INT_2_10_10_10_REV, GL_UNSIGNED_INT_2_10_10_10_REV}}, size,
      type, stride, pointer);
}

void specify_colors(Context& ctx, GLenum name, GLint size, GLenum type, GLsizei stride, const void* pointer) {
  specify_fixed_array(ctx, name,
                      {3,
                       4,
                       {GL_BYTE, GL_UNSIGNED_BYTE, GL_SHORT, GL_UNSIGNED_SHORT, GL_INT, GL_UNSIGNED_INT, GL_HALF_FLOAT,
                        GL_INT_2_10_10_10_REV, GL_UNSIGNED_INT_2_10_10_10_REV},
                       true,
                       true},
                      size, type, stride, pointer);
}

void set_client_state(Context& ctx, GLenum name, bool on) {
  const int array = legacy::client_array(ctx, name);
  if (array < 0) return ctx.error(GL_INVALID_ENUM, "array is not a vertex array");
  ctx.vertices().bound->set_enabled(array, on);
  ctx.touch(kDirtyVertexArray);
}

// Table 2.6, from GL_V2F: the components of each array, in the order in which they lie.
struct InterleavedLayout {
  GLint tex_coord, color, normal, vertex;
  GLenum color_type = GL_FLOAT;
};
constexpr std::array<InterleavedLayout, 14> kInterleavedLayouts{{
    {0, 0, 0, 2},
    {0, 0, 0, 3},
    {0, 4, 0, 2, GL_UNSIGNED_BYTE},
    {0, 4, 0, 3, GL_UNSIGNED_BYTE},
    {0, 3, 0, 3},
    {0, 0, 3, 3},
    {0, 4, 3, 3},
    {2, 0, 0, 3},
    {4, 0, 0, 4},
    {2, 4, 0, 3, GL_UNSIGNED_BYTE},
    {2, 3, 0, 3},
    {2, 0, 3, 3},
    {2, 4, 3, 3},
    {4, 4, 3, 4},
}};

}  // namespace

void vertex_pointer(Context& ctx, GLint size, GLenum type, GLsizei stride, const void* pointer) {
  specify_coordinates(ctx, GL_VERTEX_ARRAY, 2, size, type, stride, pointer);
}

void tex_coord_pointer(Context& ctx, GLint size, GLenum type, GLsizei stride, const void* pointer) {
  specify_coordinates(ctx, GL_TEXTURE_COORD_ARRAY, 1, size, type, stride, pointer);
}

void color_pointer(Context& ctx, GLint size, GLenum type, GLsizei stride, const void* pointer) {
  specify_colors(ctx, GL_COLOR_ARRAY, size, type, stride, pointer);
}

void secondary_color_pointer(Context& ctx, GLint size, GLenum type, GLsizei stride, const void* pointer) {
  specify_colors(ctx, GL_SECONDARY_COLOR_ARRAY, size, type, stride, pointer);
}

void normal_pointer(Context& ctx, GLenum type, GLsizei stride, const void* pointer) {
  specify_fixed_array(
      ctx, GL_NORMAL_ARRAY,
      {3, 3, {GL_BYTE, GL_SHORT, GL_INT, GL_HALF_FLOAT, GL_INT_2_10_10_10_REV, GL_UNSIGNED_INT_2_10_10_10_REV}, true},
      3, type, stride, pointer);
}

void fog_coord_pointer(Context& ctx, GLenum type, GLsizei stride, const void* pointer) {
  specify_fixed_array(ctx, GL_FOG_COORD_ARRAY, {1, 1, {GL_HALF_FLOAT}}, 1, type, stride, pointer);
}

void index_pointer(Context& ctx, GLenum type, GLsizei stride, const void* pointer) {
  specify_fixed_array(ctx, GL_INDEX_ARRAY, {1, 1, {GL_UNSIGNED_BYTE, GL_SHORT, GL_INT}}, 1, type, stride, pointer);
}

void edge_flag_pointer(Context& ctx, GLsizei stride, const void* pointer) {
  point_fixed_array(ctx, GL_EDGE_FLAG_ARRAY, {1, GL_UNSIGNED_BYTE}, stride, pointer);
}

// The counts of GL_EXT_vertex_array are only hints.
void vertex_pointer_ext(Context& ctx, GLint size, GLenum type, GLsizei stride, GLsizei, const void* pointer) {
  vertex_pointer(ctx, size, type, stride, pointer);
}
void tex_coord_pointer_ext(Context& ctx, GLint size, GLenum type, GLsizei stride, GLsizei, const void* pointer) {
  tex_coord_pointer(ctx, size, type, stride, pointer);
}
void color_pointer_ext(Context& ctx, GLint size, GLenum type, GLsizei stride, GLsizei, const void* pointer) {
  color_pointer(ctx, size, type, stride, pointer);
}
void normal_pointer_ext(Context& ctx, GLenum type, GLsizei stride, GLsizei, const void* pointer) {
  normal_pointer(ctx, type, stride, pointer);
}
void index_pointer_ext(Context& ctx, GLenum type, GLsizei stride, GLsizei, const void* pointer) {
  index_pointer(ctx, type, stride, pointer);
}
void edge_flag_pointer_ext(Context& ctx, GLsizei stride, GLsizei, const GLboolean* pointer) {
  edge_flag_pointer(ctx, stride, pointer);
}

void enable_client_state(Context& ctx, GLenum array) { set_client_state(ctx, array, true); }
void disable_client_state(Context& ctx, GLenum array) { set_client_state(ctx, array, false); }

void client_active_texture(Context& ctx, GLenum texture) {
  if (texture - GL_TEXTURE0 >= kMaxTextureUnits) {
    return ctx.error(GL_INVALID_ENUM, "texture is not a unit that has texture coordinates");
  }
  legacy::state_of(ctx).client_active_unit = static_cast<int>(texture - GL_TEXTURE0);
}

void interleaved_arrays(Context& ctx, GLenum format, GLsizei stride, const void* pointer) {
  if (stride < 0) return ctx.error(GL_INVALID_VALUE, "stride is negative");
  if (format - GL_V2F >= kInterleavedLayouts.size())
    return ctx.error(GL_INVALID_ENUM, "format is not an interleaved format");
  const InterleavedLayout& layout = kInterleavedLayouts[format - GL_V2F];
  const std::array<std::pair<GLenum, ArrayFormat>, 4> parts{{{GL_TEXTURE_COORD_ARRAY, {layout.tex_coord}},
                                                             {GL_COLOR_ARRAY, {layout.color, layout.color_type, true}},
                                                             {GL_NORMAL_ARRAY, {layout.normal}},
                                                             {GL_VERTEX_ARRAY, {layout.vertex}}}};
  GLsizei packed_stride = 0;
  for (const auto& [name, part] : parts) packed_stride += static_cast<GLsizei>(part.bytes());
  for (const GLenum name : {GL_EDGE_FLAG_ARRAY, GL_INDEX_ARRAY, GL_SECONDARY_COLOR_ARRAY, GL_FOG_COORD_ARRAY}) {
    set_client_state(ctx, name, false);
  }
  auto address = reinterpret_cast<uintptr_t>(pointer);  // It may be an offset, and so null.
  for (const auto& [name, part] : parts) {
    set_client_state(ctx, name, part.size != 0);
    if (part.size == 0) continue;
    // NOLINTNEXTLINE(performance-no-int-to-ptr)
    point_fixed_array(ctx, name, part, stride != 0 ? stride : packed_stride, reinterpret_cast<const void*>(address));
    address += part.bytes();
  }
}

}  // namespace penumbra::api
