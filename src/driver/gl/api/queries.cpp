// Query objects and conditional rendering: GL 4.6, sections 4.2 and 10.9.
#include <algorithm>
#include <cstring>
#include <limits>

#include "api/buffers.hpp"
#include "state/enumerants.hpp"
#include "state/query_state.hpp"

namespace penumbra::api {
namespace {

struct QueryTarget {
  GLenum name;
  Feature feature;
  bool has_streams = false;
  bool is_occlusion = false;  // Only one of these may be active.
};

constexpr QueryTarget kQueryTargets[] = {
    {GL_SAMPLES_PASSED, Feature::kDesktop, false, true},
    {GL_ANY_SAMPLES_PASSED, Feature::kEveryContext, false, true},
    {GL_ANY_SAMPLES_PASSED_CONSERVATIVE, Feature::kEveryContext, false, true},
    {GL_PRIMITIVES_GENERATED, Feature::kGeometryShader, true},
    {GL_TRANSFORM_FEEDBACK_PRIMITIVES_WRITTEN, Feature::kEveryContext, true},
    {GL_TRANSFORM_FEEDBACK_OVERFLOW, Feature::kFeedbackOverflowQuery},
    {GL_TRANSFORM_FEEDBACK_STREAM_OVERFLOW, Feature::kFeedbackOverflowQuery, true},
    {GL_TIME_ELAPSED, Feature::kTimerQuery},
    {GL_TIMESTAMP, Feature::kTimerQuery},
    {GL_VERTICES_SUBMITTED, Feature::kPipelineStatisticsQuery},
    {GL_PRIMITIVES_SUBMITTED, Feature::kPipelineStatisticsQuery},
    {GL_VERTEX_SHADER_INVOCATIONS, Feature::kPipelineStatisticsQuery},
    {GL_TESS_CONTROL_SHADER_PATCHES, Feature::kPipelineStatisticsQuery},
    {GL_TESS_EVALUATION_SHADER_INVOCATIONS, Feature::kPipelineStatisticsQuery},
    {GL_GEOMETRY_SHADER_INVOCATIONS, Feature::kPipelineStatisticsQuery},
    {GL_GEOMETRY_SHADER_PRIMITIVES_EMITTED, Feature::kPipelineStatisticsQuery},
    {GL_CLIPPING_INPUT_PRIMITIVES, Feature::kPipelineStatisticsQuery},
    {GL_CLIPPING_OUTPUT_PRIMITIVES, Feature::kPipelineStatisticsQuery},
    {GL_FRAGMENT_SHADER_INVOCATIONS, Feature::kPipelineStatisticsQuery},
    {GL_COMPUTE_SHADER_INVOCATIONS, Feature::kPipelineStatisticsQuery},
};

const QueryTarget* row_of_target(GLenum name) { return std::ranges::find(kQueryTargets, name, &QueryTarget::name); }

bool check_query_target(Context& ctx, GLenum name, GLuint stream) {
  const QueryTarget* target = row_of_target(name);
  if (target == std::end(kQueryTargets) || !ctx.has(target->feature))
    return ctx.fail(GL_INVALID_ENUM, "target is not a kind of query");
  return stream < (target->has_streams ? kMaxVertexStreams : 1) ||
         ctx.fail(GL_INVALID_VALUE, "queries of that target have no such index");
}

bool check_span_target(Context& ctx, GLenum name, GLuint stream) {
  return name == GL_TIMESTAMP ? ctx.fail(GL_INVALID_ENUM, "a timestamp neither begins nor ends")
                              : check_query_target(ctx, name, stream);
}

std::shared_ptr<Query> active_query(Context& ctx, GLenum target, GLuint stream) {
  for (const std::shared_ptr<Query>& query : ctx.queries().active) {
    if (query->target() == target && query->stream() == stream) return query;
  }
  return nullptr;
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

void end_active_query(Context& ctx, const std::shared_ptr<Query>& query) {
  std::erase(ctx.queries().active, query);
  query->end(ctx);
  ctx.queries().note_change(ctx);
}

// Null after an error.
std::shared_ptr<Query> ended_query(Context& ctx, GLuint name, GLenum pname) {
  std::shared_ptr<Query> query = ctx.queries().names.find(name);
  if (!query || query->is_active()) {
    ctx.error(GL_INVALID_OPERATION, "no query that has ended has that name");
  } else if (!is_among(pname, {GL_QUERY_RESULT, GL_QUERY_RESULT_AVAILABLE}) &&
             (ctx.is_es() || !is_among(pname, {GL_QUERY_RESULT_NO_WAIT, GL_QUERY_TARGET}))) {
    ctx.error(GL_INVALID_ENUM, "pname is not a parameter of queries");
  } else {
    return query;
  }
  return nullptr;
}

template <typename T>
T saturated_result(uint64_t value) {
  return static_cast<T>(std::min<uint64_t>(value, std::numeric_limits<T>::max()));
}

// The buffer is written in order with the queued work, so the result is always available, and this never waits for it.
template <typename T>
void store_query_result(Context& ctx, GLuint name, Buffer* buffer, GLenum pname, GLintptr offset) {
  const std::shared_ptr<Query> query = buffer ? ended_query(ctx, name, pname) : nullptr;
  if (!query) return;
  if (offset < 0) return ctx.error(GL_INVALID_VALUE, "offset is negative");
  if (!buffer->contains(offset, sizeof(T)) || buffer->is_locked())
    return ctx.error(GL_INVALID_OPERATION, "the buffer is mapped, or the result would lie outside it");
  std::function<uint64_t()> result = [answer = pname == GL_QUERY_TARGET ? query->target() : GL_TRUE] { return answer; };
  if (pname == GL_QUERY_RESULT || pname == GL_QUERY_RESULT_NO_WAIT) result = query->later_result(ctx);
  ctx.queue().write_after_work(*buffer->storage(), [bytes = buffer->overwrite(ctx, offset, sizeof(T)), result] {
    const T value = saturated_result<T>(result());
    std::memcpy(bytes, &value, sizeof value);
  });
}

template <typename T>
void answer_query(Context& ctx, GLuint name, GLenum pname, T* out) {
  if (Buffer* buffer = ctx.buffers().query.get())
    return store_query_result<T>(ctx, name, buffer, pname, reinterpret_cast<GLintptr>(out));
  const std::shared_ptr<Query> query = ended_query(ctx, name, pname);
  if (!query) return;
  if (pname == GL_QUERY_TARGET) {
    *out = query->target();
  } else if (pname == GL_QUERY_RESULT_AVAILABLE) {
    *out = to_boolean(query->is_available(ctx));
  } else if (pname == GL_QUERY_RESULT || query->is_available(ctx)) {
    *out = saturated_result<T>(query->result(ctx));
  }
}

}  // namespace

void gen_queries(Context& ctx, GLsizei count, GLuint* names) { generate_names(ctx, ctx.queries().names, count, names); }

void create_queries(Context& ctx, GLenum target, GLsizei count, GLuint* names) {
  if (check_query_target(ctx, target, 0)) create_objects(ctx, ctx.queries().names, count, names, target);
}

void delete_queries(Context& ctx, GLsizei count, const GLuint* names) {
  delete_names(ctx, ctx.queries().names, count, names, [&](const std::shared_ptr<Query>& query) {
    if (query->is_active()) end_active_query(ctx, query);
  });
}

GLboolean is_query(Context& ctx, GLuint name) { return to_boolean(ctx.queries().names.find(name) != nullptr); }

void begin_query_indexed(Context& ctx, GLenum target, GLuint stream, GLuint name) {
  if (!check_span_target(ctx, target, stream)) return;
  QueryState& state = ctx.queries();
  const auto is_occlusion = [](const std::shared_ptr<Query>& query) {
    return row_of_target(query->target())->is_occlusion;
  };
  if (row_of_target(target)->is_occlusion ? std::ranges::any_of(state.active, is_occlusion)
                                          : active_query(ctx, target, stream) != nullptr)
    return ctx.error(GL_INVALID_OPERATION, "a query of that kind is already active");
  const std::shared_ptr<Query> query = query_to_begin(ctx, target, name);
  if (!query) return;
  state.active.reserve(state.active.size() + 1);
  query->begin(ctx, stream);
  state.active.push_back(query);
  state.note_change(ctx);
}

void end_query_indexed(Context& ctx, GLenum target, GLuint stream) {
  if (!check_span_target(ctx, target, stream)) return;
  const std::shared_ptr<Query> query = active_query(ctx, target, stream);
  if (!query) return ctx.error(GL_INVALID_OPERATION, "no query of that target is active");
  end_active_query(ctx, query);
}

void begin_query(Context& ctx, GLenum target, GLuint name) { begin_query_indexed(ctx, target, 0, name); }
void end_query(Context& ctx, GLenum target) { end_query_indexed(ctx, target, 0); }

void query_counter(Context& ctx, GLuint name, GLenum target) {
  if (target != GL_TIMESTAMP) return ctx.error(GL_INVALID_ENUM, "target is not GL_TIMESTAMP");
  const std::shared_ptr<Query> query = query_to_begin(ctx, target, name);
  if (!query) return;
  query->begin(ctx);
  query->end(ctx);
}

void get_query_indexediv(Context& ctx, GLenum target, GLuint stream, GLenum pname, GLint* out) {
  if (!check_query_target(ctx, target, stream)) return;
  if (pname == GL_CURRENT_QUERY) {
    *out = static_cast<GLint>(name_of(active_query(ctx, target, stream)));
  } else if (pname == GL_QUERY_COUNTER_BITS && !ctx.is_es()) {
    *out = Query(0, target).is_boolean() ? 1 : 64;
  } else {
    ctx.error(GL_INVALID_ENUM, "pname is not a parameter of query targets");
  }
}

void get_queryiv(Context& ctx, GLenum target, GLenum pname, GLint* out) {
  get_query_indexediv(ctx, target, 0, pname, out);
}

void get_query_objectiv(Context& ctx, GLuint name, GLenum pname, GLint* out) { answer_query(ctx, name, pname, out); }
void get_query_objectuiv(Context& ctx, GLuint name, GLenum pname, GLuint* out) { answer_query(ctx, name, pname, out); }
void get_query_objecti64v(Context& ctx, GLuint name, GLenum pname, GLint64* out) {
  answer_query(ctx, name, pname, out);
}
void get_query_objectui64v(Context& ctx, GLuint name, GLenum pname, GLuint64* out) {
  answer_query(ctx, name, pname, out);
}

void get_query_buffer_objectiv(Context& ctx, GLuint name, GLuint buffer, GLenum pname, GLintptr offset) {
  store_query_result<GLint>(ctx, name, find_buffer(ctx, {buffer, true}), pname, offset);
}
void get_query_buffer_objectuiv(Context& ctx, GLuint name, GLuint buffer, GLenum pname, GLintptr offset) {
  store_query_result<GLuint>(ctx, name, find_buffer(ctx, {buffer, true}), pname, offset);
}
void get_query_buffer_objecti64v(Context& ctx, GLuint name, GLuint buffer, GLenum pname, GLintptr offset) {
  store_query_result<GLint64>(ctx, name, find_buffer(ctx, {buffer, true}), pname, offset);
}
void get_query_buffer_objectui64v(Context& ctx, GLuint name, GLuint buffer, GLenum pname, GLintptr offset) {
  store_query_result<GLuint64>(ctx, name, find_buffer(ctx, {buffer, true}), pname, offset);
}

// Every mode waits, or the picture would depend on how far the other threads had got.
void begin_conditional_render(Context& ctx, GLuint name, GLenum mode) {
  QueryState& state = ctx.queries();
  if (state.conditional) return ctx.error(GL_INVALID_OPERATION, "conditional rendering has already begun");
  const std::shared_ptr<Query> query = find_named(ctx, state.names, name, "no query has that name", GL_INVALID_VALUE);
  if (!query) return;
  const bool is_inverted = mode >= GL_QUERY_WAIT_INVERTED && ctx.has(Feature::kConditionalRenderInverted);
  if (mode < GL_QUERY_WAIT || mode > (is_inverted ? GL_QUERY_BY_REGION_NO_WAIT_INVERTED : GL_QUERY_BY_REGION_NO_WAIT))
    return ctx.error(GL_INVALID_ENUM, "mode is not a way of waiting for a query");
  if ((query->target() != GL_SAMPLES_PASSED && !query->is_boolean()) || query->is_active())
    return ctx.error(GL_INVALID_OPERATION, "the query is active, or is not of samples or of an overflow");
  state.condition_holds = (query->result(ctx) != 0) != is_inverted;
  state.conditional = true;
}

void end_conditional_render(Context& ctx) {
  QueryState& state = ctx.queries();
  if (!std::exchange(state.conditional, false))
    return ctx.error(GL_INVALID_OPERATION, "conditional rendering has not begun");
  state.condition_holds = true;
}

}  // namespace penumbra::api
