// Query objects and conditional rendering: GL 3.3, sections 2.14, 2.15 and 6.1.6.
#include <algorithm>
#include <limits>
#include <span>
#include <utility>

#include "api/common.hpp"
#include "state/query_state.hpp"

namespace penumbra::api {
namespace {

// Where the active query of that target is kept. Null after an error.
std::shared_ptr<Query>* active_query_slot(Context& ctx, GLenum target) {
  QueryState& state = ctx.queries();
  if (target == GL_ANY_SAMPLES_PASSED || target == GL_ANY_SAMPLES_PASSED_CONSERVATIVE) return &state.occlusion;
  if (target == GL_TRANSFORM_FEEDBACK_PRIMITIVES_WRITTEN) return &state.primitives_written;
  switch (ctx.is_es() ? GL_NONE : target) {
    case GL_SAMPLES_PASSED:
      return &state.occlusion;
    case GL_PRIMITIVES_GENERATED:
      return &state.primitives_generated;
    case GL_TIME_ELAPSED:
      return &state.time_elapsed;
    default:
      ctx.error(GL_INVALID_ENUM, "target is not a kind of query");
      return nullptr;
  }
}

// Null after an error.
std::shared_ptr<Query> query_to_begin(Context& ctx, GLenum target, GLuint name) {
  NameTable<Query>& names = ctx.queries().names;
  const bool may_choose_name = ctx.is_compat() && name != 0 && target != GL_TIMESTAMP;
  if (!may_choose_name && !names.is_reserved(name)) {
    ctx.error(GL_INVALID_OPERATION, "the name does not come from glGenQueries");
    return nullptr;
  }
  std::shared_ptr<Query> query = names.find_or_create(name, target);
  if (query->target() == target && !query->is_active()) return query;
  ctx.error(GL_INVALID_OPERATION, query->is_active() ? "the query is active" : "the query has another target");
  return nullptr;
}

void end_active_query(Context& ctx, std::shared_ptr<Query>& slot) {
  ctx.touch(kDirtyQueries);
  std::exchange(slot, nullptr)->end(ctx);
}

template <typename T>
void answer_query(Context& ctx, GLuint name, GLenum pname, T* out) {
  const std::shared_ptr<Query> query = ctx.queries().names.find(name);
  if (!query || query->is_active()) return ctx.error(GL_INVALID_OPERATION, "no query that has ended has that name");
  if (pname == GL_QUERY_RESULT) {
    *out = static_cast<T>(std::min<uint64_t>(query->result(ctx), std::numeric_limits<T>::max()));
  } else if (pname == GL_QUERY_RESULT_AVAILABLE) {
    *out = to_boolean(query->is_available(ctx));
  } else {
    ctx.error(GL_INVALID_ENUM, "pname is not GL_QUERY_RESULT or GL_QUERY_RESULT_AVAILABLE");
  }
}

}  // namespace

void gen_queries(Context& ctx, GLsizei count, GLuint* names) { generate_names(ctx, ctx.queries().names, count, names); }

void delete_queries(Context& ctx, GLsizei count, const GLuint* names) {
  delete_names(ctx, ctx.queries().names, count, names, [&](const std::shared_ptr<Query>& query) {
    if (query->is_active()) end_active_query(ctx, *active_query_slot(ctx, query->target()));
  });
}

GLboolean is_query(Context& ctx, GLuint name) { return to_boolean(ctx.queries().names.find(name) != nullptr); }

void begin_query(Context& ctx, GLenum target, GLuint name) {
  std::shared_ptr<Query>* slot = active_query_slot(ctx, target);
  if (!slot) return;
  if (*slot) return ctx.error(GL_INVALID_OPERATION, "a query of that kind is already active");
  std::shared_ptr<Query> query = query_to_begin(ctx, target, name);
  if (!query) return;
  query->begin(ctx);
  *slot = std::move(query);
  ctx.touch(kDirtyQueries);
}

void end_query(Context& ctx, GLenum target) {
  std::shared_ptr<Query>* slot = active_query_slot(ctx, target);
  if (!slot) return;
  if (!*slot || (*slot)->target() != target)
    return ctx.error(GL_INVALID_OPERATION, "no query of that target is active");
  end_active_query(ctx, *slot);
}

void query_counter(Context& ctx, GLuint name, GLenum target) {
  if (target != GL_TIMESTAMP) return ctx.error(GL_INVALID_ENUM, "target is not GL_TIMESTAMP");
  const std::shared_ptr<Query> query = query_to_begin(ctx, target, name);
  if (!query) return;
  query->begin(ctx);
  query->end(ctx);
}

void get_queryiv(Context& ctx, GLenum target, GLenum pname, GLint* out) {
  const Query* active = nullptr;
  if (target != GL_TIMESTAMP || ctx.is_es()) {
    const std::shared_ptr<Query>* slot = active_query_slot(ctx, target);
    if (!slot) return;
    active = slot->get();
  }
  if (pname == GL_CURRENT_QUERY) {
    *out = active && active->target() == target ? static_cast<GLint>(active->name) : 0;
  } else if (pname == GL_QUERY_COUNTER_BITS && !ctx.is_es()) {
    *out = target == GL_ANY_SAMPLES_PASSED || target == GL_ANY_SAMPLES_PASSED_CONSERVATIVE ? 1 : 64;
  } else {
    ctx.error(GL_INVALID_ENUM, "pname is not a parameter of query targets");
  }
}

void get_query_objectiv(Context& ctx, GLuint name, GLenum pname, GLint* out) { answer_query(ctx, name, pname, out); }
void get_query_objectuiv(Context& ctx, GLuint name, GLenum pname, GLuint* out) { answer_query(ctx, name, pname, out); }
void get_query_objecti64v(Context& ctx, GLuint name, GLenum pname, GLint64* out) {
  answer_query(ctx, name, pname, out);
}
void get_query_objectui64v(Context& ctx, GLuint name, GLenum pname, GLuint64* out) {
  answer_query(ctx, name, pname, out);
}

// Every mode waits, or the picture would depend on how far the other threads had got.
void begin_conditional_render(Context& ctx, GLuint name, GLenum mode) {
  QueryState& state = ctx.queries();
  if (state.conditional) return ctx.error(GL_INVALID_OPERATION, "conditional rendering has already begun");
  const std::shared_ptr<Query> query = state.names.find(name);
  if (!query) return ctx.error(GL_INVALID_VALUE, "no query has that name");
  if (mode < GL_QUERY_WAIT || mode > GL_QUERY_BY_REGION_NO_WAIT)
    return ctx.error(GL_INVALID_ENUM, "mode is not a way of waiting for a query");
  if (!query->counts_samples() || query->is_active())
    return ctx.error(GL_INVALID_OPERATION, "the query is active, or does not count samples");
  state.condition_holds = query->result(ctx) != 0;
  state.conditional = true;
}

void end_conditional_render(Context& ctx) {
  QueryState& state = ctx.queries();
  if (!std::exchange(state.conditional, false))
    return ctx.error(GL_INVALID_OPERATION, "conditional rendering has not begun");
  state.condition_holds = true;
}

}  // namespace penumbra::api
