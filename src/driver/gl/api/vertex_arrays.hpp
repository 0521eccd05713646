// What the commands of vertex arrays and of generic attributes share.
#pragma once

#include <optional>

#include "api/common.hpp"
#include "state/limits.hpp"
#include "state/state_value.hpp"
#include "state/vertex_state.hpp"

namespace penumbra::api {

inline bool check_attribute_index(Context& ctx, GLuint index) {
  return index < kMaxVertexAttribs || ctx.fail(GL_INVALID_VALUE, "index is not less than GL_MAX_VERTEX_ATTRIBS");
}

constexpr bool is_packed_attribute_type(GLenum type) {
  return type == GL_INT_2_10_10_10_REV || type == GL_UNSIGNED_INT_2_10_10_10_REV;
}

// Null after an error.
VertexArray* named_arrays(Context& ctx, GLuint name);

// glGet's indexed names for the bindings of the bound vertex array. Nothing, and no error, for another name.
std::optional<bool> get_vertex_binding_state(Context& ctx, GLenum pname, GLuint index, StateValue& value);

}  // namespace penumbra::api
