// Transform feedback: GL 3.3, section 2.16, and the objects of ARB_transform_feedback2 and ES 3.0, section 2.15.
#include <array>
#include <span>

#include "api/common.hpp"
#include "state/draw.hpp"
#include "state/enumerants.hpp"
#include "state/feedback_state.hpp"
#include "state/program.hpp"

namespace penumbra::api {

void begin_transform_feedback(Context& ctx, GLenum mode) {
  if (!is_among(mode, {GL_POINTS, GL_LINES, GL_TRIANGLES})) {
    return ctx.error(GL_INVALID_ENUM, "primitiveMode is not GL_POINTS, GL_LINES or GL_TRIANGLES");
  }
  Feedback& feedback = *ctx.feedback().bound;
  const std::shared_ptr<LoadedProgram>& program = ctx.programs().of_feedback();
  if (feedback.is_active()) return ctx.error(GL_INVALID_OPERATION, "transform feedback is already active");
  if (!program || program->interface().feedback.empty())
    return ctx.error(GL_INVALID_OPERATION, "no program with varyings to record is in use");
  std::array<GLsizeiptr, kMaxFeedbackBuffers> vertex_bytes{};
  for (size_t buffer = 0; buffer < vertex_bytes.size(); ++buffer) {
    vertex_bytes[buffer] = program->interface().feedback_buffers[buffer].stride_bytes;
    if (vertex_bytes[buffer] != 0 && !feedback.ranges[buffer].buffer)
      return ctx.error(GL_INVALID_OPERATION, "a binding point that the program uses has no buffer");
  }
  feedback.program = program;
  feedback.mode = mode;
  feedback.vertex_bytes = vertex_bytes;
  std::ranges::transform(program->interface().feedback_buffers, feedback.streams.begin(),
                         &glsl::FeedbackBuffer::stream);
  feedback.written_bytes = {};
  ctx.touch(kDirtyFeedback);
}

void end_transform_feedback(Context& ctx) {
  Feedback& feedback = *ctx.feedback().bound;
  if (!feedback.is_active()) return ctx.error(GL_INVALID_OPERATION, "transform feedback is not active");
  std::array<GLsizei, kMaxVertexStreams>& recorded = feedback.recorded_vertices.emplace();
  for (int buffer = 0; buffer < kMaxFeedbackBuffers; ++buffer) {
    if (feedback.vertex_bytes[buffer] == 0) continue;
    const GLsizeiptr vertices = feedback.written_bytes[buffer] / feedback.vertex_bytes[buffer];
    recorded[feedback.streams[buffer]] = static_cast<GLsizei>(std::min<GLsizeiptr>(vertices, INT32_MAX));
  }
  feedback.program = nullptr;
  feedback.paused = false;
  ctx.touch(kDirtyFeedback);
}

void pause_transform_feedback(Context& ctx) {
  Feedback& feedback = *ctx.feedback().bound;
  if (!feedback.is_recording())
    return ctx.error(GL_INVALID_OPERATION, "transform feedback is not active, or is already paused");
  feedback.paused = true;
  ctx.touch(kDirtyFeedback);
}

void resume_transform_feedback(Context& ctx) {
  Feedback& feedback = *ctx.feedback().bound;
  if (!feedback.paused) return ctx.error(GL_INVALID_OPERATION, "transform feedback is not paused");
  if (feedback.program != ctx.programs().of_feedback())
    return ctx.error(GL_INVALID_OPERATION, "transform feedback began with another program");
  feedback.paused = false;
  ctx.touch(kDirtyFeedback);
}

void gen_transform_feedbacks(Context& ctx, GLsizei count, GLuint* names) {
  generate_names(ctx, ctx.feedback().names, count, names);
}

void create_transform_feedbacks(Context& ctx, GLsizei count, GLuint* names) {
  create_objects(ctx, ctx.feedback().names, count, names);
}

void get_transform_feedbackiv(Context& ctx, GLuint name, GLenum pname, GLint* out) {
  const std::shared_ptr<Feedback> feedback = ctx.feedback().find(name);
  if (!feedback) return ctx.error(GL_INVALID_OPERATION, "no transform feedback object has that name");
  if (pname != GL_TRANSFORM_FEEDBACK_ACTIVE && pname != GL_TRANSFORM_FEEDBACK_PAUSED)
    return ctx.error(GL_INVALID_ENUM, "pname is not a parameter of transform feedback objects");
  *out = pname == GL_TRANSFORM_FEEDBACK_ACTIVE ? feedback->is_active() : feedback->paused;
}

void bind_transform_feedback(Context& ctx, GLenum target, GLuint name) {
  FeedbackState& state = ctx.feedback();
  if (target != GL_TRANSFORM_FEEDBACK) return ctx.error(GL_INVALID_ENUM, "target is not GL_TRANSFORM_FEEDBACK");
  if (state.bound->is_recording())
    return ctx.error(GL_INVALID_OPERATION, "transform feedback is active and not paused");
  if (name != 0 && !state.names.is_reserved(name))
    return ctx.error(GL_INVALID_OPERATION, "the name does not come from glGenTransformFeedbacks");
  state.bound = name == 0 ? state.default_object : state.names.find_or_create(name);
  ctx.touch(kDirtyFeedback);
}

void delete_transform_feedbacks(Context& ctx, GLsizei count, const GLuint* names) {
  if (count < 0) return ctx.error(GL_INVALID_VALUE, "n is negative");
  FeedbackState& state = ctx.feedback();
  for (const GLuint name : std::span(names, count)) {
    const std::shared_ptr<Feedback> feedback = state.names.find(name);
    if (feedback && feedback->is_active()) return ctx.error(GL_INVALID_OPERATION, "one of the objects is active");
  }
  for (const GLuint name : std::span(names, count)) {
    if (state.names.remove(name) == state.bound) bind_transform_feedback(ctx, GL_TRANSFORM_FEEDBACK, 0);
  }
}

void draw_transform_feedback_stream_instanced(Context& ctx, GLenum mode, GLuint name, GLuint stream,
                                              GLsizei instances) {
  const std::shared_ptr<Feedback> feedback = ctx.feedback().find(name);
  if (!feedback) return ctx.error(GL_INVALID_VALUE, "no transform feedback object has that name");
  if (stream >= kMaxVertexStreams || instances < 0)
    return ctx.error(GL_INVALID_VALUE, "there is no such stream, or instancecount is negative");
  if (!feedback->recorded_vertices) return ctx.error(GL_INVALID_OPERATION, "the object has never ended a recording");
  draw(ctx, {.mode = mode, .count = (*feedback->recorded_vertices)[stream], .instances = instances});
}

void draw_transform_feedback_stream(Context& ctx, GLenum mode, GLuint name, GLuint stream) {
  draw_transform_feedback_stream_instanced(ctx, mode, name, stream, 1);
}

void draw_transform_feedback_instanced(Context& ctx, GLenum mode, GLuint name, GLsizei instances) {
  draw_transform_feedback_stream_instanced(ctx, mode, name, 0, instances);
}

void draw_transform_feedback(Context& ctx, GLenum mode, GLuint name) {
  draw_transform_feedback_stream(ctx, mode, name, 0);
}

GLboolean is_transform_feedback(Context& ctx, GLuint name) {
  return to_boolean(ctx.feedback().names.find(name) != nullptr);
}

}  // namespace penumbra::api
