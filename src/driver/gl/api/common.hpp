// What every file of entry points needs.
//
// glTexImage2D is served by the function `tex_image_2d`, defined at the start of a line in any file of this folder,
// with a first parameter `Context&` and then those of the registry. The generator finds it there, ignoring underscores.
// Aliases share it, unless one has a function of its own name. Type variants share one function, such as
// `color(Context&, Float4)`: generator/calls.py lists these families.
#pragma once

#include "state/context.hpp"  // IWYU pragma: export
#include "state/gl.hpp"       // IWYU pragma: export

namespace penumbra::api {

// This layer is the public face of `state`, and names it on nearly every line.
using namespace state;  // NOLINT(google-build-using-namespace)

constexpr GLboolean to_boolean(bool value) { return value ? GL_TRUE : GL_FALSE; }

}  // namespace penumbra::api
