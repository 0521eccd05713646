// The errors of shaders, programs, queries, transform feedback, sync objects and plain state.
#include <gtest/gtest.h>

#include "gl/rejections.hpp"

namespace gl_support {
namespace {

void record_points() { glBeginTransformFeedback(GL_POINTS); }
GLsync new_fence() { return glFenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0); }

TEST(Rejections, OfShadersAndPrograms) {
  expect_rejections({
      REJECT(ENUM, glCreateShader(GL_TEXTURE_2D)),
      REJECT(VALUE, glDeleteShader(kUnknown)),
      REJECT(OPERATION, glDeleteShader(kProgram)),
      REJECT(OPERATION, glDeleteProgram(kShader)),
      REJECT(VALUE, glShaderSource(kShader, -1, nullptr, nullptr)),
      REJECT(OPERATION, glCompileShader(kProgram)),
      REJECT(ENUM, glGetShaderiv(kShader, GL_LINK_STATUS, scratch())),
      REJECT(VALUE, glGetShaderInfoLog(kShader, -1, nullptr, scratch<char>())),
      REJECT_AFTER(glAttachShader(kEmptyProgram, kShader), OPERATION, glAttachShader(kEmptyProgram, kShader)),
      REJECT(OPERATION, glDetachShader(kProgram, kShader)),
      REJECT(VALUE, glLinkProgram(kUnknown)),
      REJECT(OPERATION, glUseProgram(kEmptyProgram)),
      REJECT(VALUE, glBindAttribLocation(kProgram, 16, "p")),
      REJECT(OPERATION, glBindAttribLocation(kProgram, 0, "gl_Vertex")),
      REJECT(VALUE, glBindFragDataLocationIndexed(kProgram, 1, 1, "color")),
      REJECT(OPERATION, glGetProgramiv(kProgram, GL_GEOMETRY_VERTICES_OUT, scratch())),
      REJECT(VALUE, glGetActiveAttrib(kProgram, 1, 0, nullptr, scratch(), scratch<GLenum>(), nullptr)),
      REJECT(OPERATION, glGetAttribLocation(kEmptyProgram, "p")),
  });
}

TEST(Rejections, OfUniforms) {
  expect_rejections({
      REJECT(OPERATION, glUniform1f(kUnknown, 1)),
      REJECT(OPERATION, glUniform3f(uniform("tint"), 1, 1, 1)),
      REJECT(OPERATION, glUniform4i(uniform("tint"), 1, 1, 1, 1)),
      REJECT(OPERATION, glUniform4fv(uniform("tint"), 2, std::array<float, 8>{1}.data())),
      REJECT(VALUE, glUniform4fv(uniform("tint"), -1, scratch<float>())),
      REJECT(OPERATION, glUniform1f(uniform("image"), 1)),
      REJECT(VALUE, glUniform1i(uniform("image"), integer_state(GL_MAX_COMBINED_TEXTURE_IMAGE_UNITS))),
      REJECT_AFTER(glUseProgram(0), OPERATION, glUniform1i(0, 2)),
      REJECT(OPERATION, glGetnUniformfvARB(kProgram, uniform("tint"), 15, scratch<float>())),
      REJECT(VALUE, glUniformBlockBinding(kProgram, 1, 1)),
      REJECT(VALUE, glUniformBlockBinding(kProgram, 0, integer_state(GL_MAX_UNIFORM_BUFFER_BINDINGS))),
      REJECT(VALUE, glGetActiveUniformsiv(kProgram, 1, &kUnknown, GL_UNIFORM_TYPE, scratch())),
      REJECT(ENUM, glGetActiveUniformBlockiv(kProgram, 0, GL_UNIFORM_TYPE, scratch())),
  });
}

TEST(Rejections, OfQueries) {
  expect_rejections({
      REJECT(VALUE, glGenQueries(-1, scratch<GLuint>())),
      REJECT(VALUE, glDeleteQueries(-1, &kQuery)),
      REJECT(ENUM, glBeginQuery(GL_TIMESTAMP, kFreshQuery)),
      REJECT(OPERATION, glBeginQuery(GL_SAMPLES_PASSED, 0)),
      REJECT(OPERATION, glBeginQuery(GL_SAMPLES_PASSED, kUnknown)),
      REJECT(OPERATION, glBeginQuery(GL_TIME_ELAPSED, kQuery)),
      REJECT_AFTER(glBeginQuery(GL_SAMPLES_PASSED, kQuery), OPERATION,
                   glBeginQuery(GL_ANY_SAMPLES_PASSED, kFreshQuery)),
      REJECT(OPERATION, glEndQuery(GL_SAMPLES_PASSED)),
      REJECT(ENUM, glQueryCounter(kFreshQuery, GL_TIME_ELAPSED)),
      REJECT(OPERATION, glGetQueryObjectiv(kFreshQuery, GL_QUERY_RESULT, scratch())),
      REJECT(ENUM, glGetQueryObjectiv(kQuery, GL_CURRENT_QUERY, scratch())),
      REJECT(VALUE, glBeginConditionalRender(kUnknown, GL_QUERY_WAIT)),
      REJECT(ENUM, glBeginConditionalRender(kQuery, GL_FLOAT)),
      REJECT(OPERATION, glEndConditionalRender()),
  });
}

TEST(Rejections, OfTransformFeedback) {
  expect_rejections({
      REJECT(ENUM, glBeginTransformFeedback(GL_LINE_LOOP)),
      REJECT_AFTER(glBindBufferBase(GL_TRANSFORM_FEEDBACK_BUFFER, 0, 0), OPERATION, record_points()),
      REJECT_AFTER(glUseProgram(0), OPERATION, record_points()),
      REJECT_AFTER(record_points(), OPERATION, record_points()),
      REJECT_AFTER(record_points(), OPERATION, glDrawArrays(GL_LINES, 0, 2)),
      REJECT_AFTER(record_points(), OPERATION, glUseProgram(0)),
      REJECT_AFTER(record_points(), OPERATION, glLinkProgram(kProgram)),
      REJECT_AFTER(record_points(), OPERATION, glBindBufferBase(GL_TRANSFORM_FEEDBACK_BUFFER, 0, 0)),
      REJECT_AFTER(record_points(), OPERATION, glBindTransformFeedback(GL_TRANSFORM_FEEDBACK, 0)),
      REJECT_AFTER(record_points(), OPERATION, glDeleteTransformFeedbacks(1, &kFeedback)),
      REJECT_AFTER(record_points(), OPERATION, glResumeTransformFeedback()),
      REJECT(OPERATION, glPauseTransformFeedback()),
      REJECT(OPERATION, glEndTransformFeedback()),
      REJECT(OPERATION, glBindTransformFeedback(GL_TRANSFORM_FEEDBACK, kUnknown)),
      REJECT(OPERATION, glDrawTransformFeedback(GL_POINTS, kFeedback)),
      REJECT(VALUE, glDrawTransformFeedback(GL_POINTS, kUnknown)),
      REJECT(VALUE, glTransformFeedbackVaryings(kProgram, 5, scratch<const char*>(), GL_SEPARATE_ATTRIBS)),
  });
}

TEST(Rejections, OfSyncObjects) {
  expect_rejections({
      REJECT(ENUM, glFenceSync(GL_SIGNALED, 0)),
      REJECT(VALUE, glFenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 1)),
      REJECT(VALUE, glDeleteSync(scratch<std::remove_pointer_t<GLsync>>())),
      REJECT(VALUE, glClientWaitSync(new_fence(), 2, 0)),
      REJECT(VALUE, glWaitSync(new_fence(), 0, 1)),
      REJECT(ENUM, glGetSynciv(new_fence(), GL_QUERY_RESULT, 1, nullptr, scratch())),
  });
}

TEST(Rejections, OfPlainState) {
  expect_rejections({
      REJECT(ENUM, glEnable(GL_LIGHTING)),
      REJECT(VALUE, glEnablei(GL_BLEND, 8)),
      REJECT(ENUM, glBlendFunc(GL_SRC_ALPHA, GL_LESS)),
      REJECT(ENUM, glBlendEquationSeparate(GL_MAX, GL_ONE)),
      REJECT(ENUM, glDepthFunc(GL_ONE)),
      REJECT(ENUM, glStencilFuncSeparate(GL_LEFT, GL_LESS, 1, 1)),
      REJECT(ENUM, glStencilOp(GL_INCR, GL_INCR, GL_LESS)),
      REJECT(VALUE, glViewport(1, 1, -1, 1)),
      REJECT(VALUE, glScissor(1, 1, 1, -1)),
      REJECT(VALUE, glLineWidth(0)),
      REJECT(VALUE, glPointSize(0)),
      REJECT(ENUM, glPolygonMode(GL_FRONT, GL_LINE)),
      REJECT(ENUM, glClipControl(GL_UPPER_LEFT, GL_ONE)),
      REJECT(VALUE, glObjectLabel(GL_BUFFER, kUnknown, -1, "label")),
      REJECT(OPERATION, glMatrixMode(GL_PROJECTION)),
  });
}

}  // namespace
}  // namespace gl_support
