// Finds transform feedback objects.
#pragma once

#include "api/common.hpp"
#include "state/feedback_state.hpp"

namespace penumbra::api {

// Name 0 is the default object. Null after an error.
inline Feedback* existing_feedback(Context& ctx, GLuint name) {
  if (name == 0) return ctx.feedback().default_object.get();
  return find_named(ctx, ctx.feedback().names, name, "no transform feedback object has that name").get();
}

}  // namespace penumbra::api
