// What every file of entry points needs.
//
// glTexImage2D is served by the function `tex_image_2d`, defined at the start of a line in any file of this folder
// or of legacy/commands, with a first parameter `Context&` and then those of the registry. The generator finds it
// there, ignoring underscores. Aliases share it, unless one has a function of its own name. Type variants share one
// function, such as `color(Context&, Float4)`: dispatch/generator/calls.py lists these families.
#pragma once

#include <span>

#include "state/context.hpp"  // IWYU pragma: export
#include "state/gl.hpp"       // IWYU pragma: export
#include "state/name_table.hpp"

namespace penumbra::api {

// This layer is the public face of `state`, and names it on nearly every line.
using namespace state;  // NOLINT(google-build-using-namespace)

constexpr GLboolean to_boolean(bool value) { return value ? GL_TRUE : GL_FALSE; }

// glGen* of any kind of object.
inline void generate_names(Context& ctx, UntypedNameTable& table, GLsizei count, GLuint* names) {
  if (count < 0) return ctx.error(GL_INVALID_VALUE, "n is negative");
  table.generate(count, names);
}

// glCreate* of any kind. Each object is made as T(name, arguments...).
template <typename T, typename... Arguments>
void create_objects(Context& ctx, NameTable<T>& table, GLsizei count, GLuint* names, const Arguments&... arguments) {
  generate_names(ctx, table, count, names);
  for (GLsizei i = 0; i < count; ++i) table.find_or_create(names[i], arguments...);
}

// Null after an error, whose cause is `absence`.
template <typename T>
std::shared_ptr<T> find_named(Context& ctx, const NameTable<T>& table, GLuint name, std::string_view absence,
                              GLenum error = GL_INVALID_OPERATION) {
  std::shared_ptr<T> object = table.find(name);
  if (!object) ctx.error(error, absence);
  return object;
}

// For the commands that set a run of binding points, of which there are `limit`.
inline bool check_binding_run(Context& ctx, GLuint first, GLsizei count, size_t limit) {
  if (count < 0) return ctx.fail(GL_INVALID_VALUE, "count is negative");
  return size_t{first} + count <= limit || ctx.fail(GL_INVALID_OPERATION, "there are not so many binding points");
}

// glDelete* of any kind. Calls unbind(object) for each name that had one.
template <typename T, typename Unbind>
void delete_names(Context& ctx, NameTable<T>& table, GLsizei count, const GLuint* names, Unbind unbind) {
  if (count < 0) return ctx.error(GL_INVALID_VALUE, "n is negative");
  for (const GLuint name : std::span(names, count)) {
    if (const std::shared_ptr<T> object = table.remove(name)) unbind(object);
  }
}

}  // namespace penumbra::api
