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

// glDelete* of any kind. Calls unbind(object) for each name that had one.
template <typename T, typename Unbind>
void delete_names(Context& ctx, NameTable<T>& table, GLsizei count, const GLuint* names, Unbind unbind) {
  if (count < 0) return ctx.error(GL_INVALID_VALUE, "n is negative");
  for (const GLuint name : std::span(names, count)) {
    if (const std::shared_ptr<T> object = table.remove(name)) unbind(object);
  }
}

}  // namespace penumbra::api
