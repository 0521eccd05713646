// The errors of buffers, vertex arrays and draws.
#include <gtest/gtest.h>

#include "gl/observed_state.hpp"
#include "gl/rejections.hpp"

namespace gl_support {
namespace {

constexpr GLenum kArray = GL_ARRAY_BUFFER;
constexpr GLenum kFixed = GL_COPY_WRITE_BUFFER;

void map_part() { glMapBufferRange(kArray, 16, 16, GL_MAP_WRITE_BIT); }

TEST(Rejections, AChangeOfAnyKindIsObserved) {
  const Context context(Profile::kCore);
  bind_new_buffer(kArray, std::array<uint8_t, 64>{});
  bind_new_texture(GL_RGBA8, 1, 1, GL_RGBA, GL_UNSIGNED_BYTE, "rgba", GL_NEAREST);
  bind_new_framebuffer(4, 4, GL_RGBA8, GL_NONE);
  glClearColor(1, 1, 1, 1);
  using Change = void (*)();
  for (const Change change : std::initializer_list<Change>{
           [] { glDepthFunc(GL_EQUAL); }, [] { glBufferSubData(kArray, 9, 1, "x"); },
           [] { glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAX_LEVEL, 2); }, [] { glClear(GL_COLOR_BUFFER_BIT); }}) {
    const ObservedState before = observe_state();
    EXPECT_TRUE(observe_state() == before);
    change();
    EXPECT_FALSE(observe_state() == before);
  }
}

TEST(Rejections, OfBufferNamesAndBindings) {
  expect_rejections({
      REJECT(VALUE, glGenBuffers(-1, scratch<GLuint>())),
      REJECT(VALUE, glDeleteBuffers(-1, &kBuffer)),
      REJECT(ENUM, glBindBuffer(GL_TEXTURE_2D, kBuffer)),
      REJECT(OPERATION, glBindBuffer(kArray, kUnknown)),
      REJECT(ENUM, glBindBufferBase(kArray, 0, kBuffer)),
      REJECT(VALUE, glBindBufferBase(GL_UNIFORM_BUFFER, integer_state(GL_MAX_UNIFORM_BUFFER_BINDINGS), kBuffer)),
      REJECT(OPERATION, glBindBufferBase(GL_UNIFORM_BUFFER, 0, kUnknown)),
      REJECT(VALUE, glBindBufferRange(GL_UNIFORM_BUFFER, 0, kBuffer, 0, 0)),
      REJECT(VALUE, glBindBufferRange(GL_UNIFORM_BUFFER, 0, kBuffer, -16, 16)),
      REJECT(VALUE, glBindBufferRange(GL_UNIFORM_BUFFER, 0, kBuffer, 4, 16)),
      REJECT(VALUE, glBindBufferRange(GL_TRANSFORM_FEEDBACK_BUFFER, 0, kBuffer, 0, 6)),
      REJECT(ENUM, glGetBufferParameteriv(kArray, GL_TEXTURE_WIDTH, scratch())),
      REJECT(ENUM, glGetBufferPointerv(kArray, GL_BUFFER_SIZE, scratch<void*>())),
  });
}

TEST(Rejections, OfBufferContents) {
  expect_rejections({
      REJECT(OPERATION, glBufferData(GL_UNIFORM_BUFFER, 4, nullptr, GL_STATIC_DRAW)),
      REJECT(VALUE, glBufferData(kArray, -1, nullptr, GL_STATIC_DRAW)),
      REJECT(ENUM, glBufferData(kArray, 4, nullptr, GL_FLOAT)),
      REJECT(OPERATION, glBufferData(kFixed, 4, nullptr, GL_STATIC_DRAW)),
      REJECT(VALUE, glBufferStorage(kArray, 0, nullptr, 0)),
      REJECT(VALUE, glBufferStorage(kArray, 4, nullptr, 1U << 20)),
      REJECT(VALUE, glBufferStorage(kArray, 4, nullptr, GL_MAP_PERSISTENT_BIT)),
      REJECT(VALUE, glBufferStorage(kArray, 4, nullptr, GL_MAP_READ_BIT | GL_MAP_COHERENT_BIT)),
      REJECT(OPERATION, glBufferStorage(kFixed, 4, nullptr, 0)),
      REJECT(VALUE, glBufferSubData(kArray, -1, 4, scratch())),
      REJECT(VALUE, glBufferSubData(kArray, 61, 4, scratch())),
      REJECT(VALUE, glBufferSubData(kArray, 4, INT64_MAX, scratch())),
      REJECT(OPERATION, glBufferSubData(kFixed, 0, 4, scratch())),
      REJECT_AFTER(map_part(), OPERATION, glBufferSubData(kArray, 14, 4, scratch())),
      REJECT(VALUE, glGetBufferSubData(kArray, 61, 4, scratch())),
      REJECT_AFTER(map_part(), OPERATION, glGetBufferSubData(kArray, 0, 4, scratch())),
      REJECT(VALUE, glCopyBufferSubData(kArray, kArray, 0, 4, 8)),
      REJECT(VALUE, glCopyBufferSubData(kArray, kFixed, 4, 0, 64)),
      REJECT(VALUE, glCopyBufferSubData(kArray, kFixed, 0, 4, 64)),
      REJECT_AFTER(map_part(), OPERATION, glCopyBufferSubData(kArray, kFixed, 0, 4, 4)),
      REJECT(ENUM, glClearBufferData(kArray, GL_RGB8, GL_RGB, GL_FLOAT, nullptr)),
      REJECT(VALUE, glClearBufferData(kArray, GL_R8, GL_DEPTH_COMPONENT, GL_FLOAT, nullptr)),
      REJECT(VALUE, glClearBufferSubData(kArray, GL_R32F, 2, 4, GL_RED, GL_FLOAT, nullptr)),
      REJECT(VALUE, glInvalidateBufferData(kUnknown)),
      REJECT(VALUE, glInvalidateBufferSubData(kBuffer, 60, 8)),
  });
}

TEST(Rejections, OfBufferMaps) {
  constexpr GLbitfield kRead = GL_MAP_READ_BIT;
  expect_rejections({
      REJECT(ENUM, glMapBuffer(kArray, GL_FLOAT)),
      REJECT(OPERATION, glMapBuffer(kFixed, GL_READ_ONLY)),
      REJECT_AFTER(map_part(), OPERATION, glMapBuffer(kArray, GL_READ_ONLY)),
      REJECT(VALUE, glMapBufferRange(kArray, 60, 8, kRead)),
      REJECT(OPERATION, glMapBufferRange(kArray, 0, 0, kRead)),
      REJECT(VALUE, glMapBufferRange(kArray, 0, 4, kRead | 1U << 20)),
      REJECT(OPERATION, glMapBufferRange(kArray, 0, 4, 0)),
      REJECT(OPERATION, glMapBufferRange(kArray, 0, 4, kRead | GL_MAP_INVALIDATE_BUFFER_BIT)),
      REJECT(OPERATION, glMapBufferRange(kArray, 0, 4, kRead | GL_MAP_FLUSH_EXPLICIT_BIT)),
      REJECT(OPERATION, glMapBufferRange(kArray, 0, 4, kRead | GL_MAP_PERSISTENT_BIT)),
      REJECT_AFTER(map_part(), OPERATION, glFlushMappedBufferRange(kArray, 0, 4)),
      REJECT_AFTER(glMapBufferRange(kArray, 8, 8, GL_MAP_WRITE_BIT | GL_MAP_FLUSH_EXPLICIT_BIT), VALUE,
                   glFlushMappedBufferRange(kArray, 6, 4)),
      REJECT(OPERATION, glUnmapBuffer(kArray)),
  });
}

TEST(Rejections, OfVertexArrays) {
  expect_rejections({
      REJECT(VALUE, glGenVertexArrays(-1, scratch<GLuint>())),
      REJECT(VALUE, glDeleteVertexArrays(-1, &kVertexArray)),
      REJECT(OPERATION, glBindVertexArray(kUnknown)),
      REJECT(VALUE, glVertexAttribPointer(16, 4, GL_FLOAT, GL_FALSE, 0, nullptr)),
      REJECT(VALUE, glVertexAttribPointer(0, 5, GL_FLOAT, GL_FALSE, 0, nullptr)),
      REJECT(ENUM, glVertexAttribPointer(0, 4, GL_RGBA, GL_FALSE, 0, nullptr)),
      REJECT(VALUE, glVertexAttribPointer(0, 4, GL_FLOAT, GL_FALSE, -4, nullptr)),
      REJECT(OPERATION, glVertexAttribPointer(0, GL_BGRA, GL_FLOAT, GL_TRUE, 0, nullptr)),
      REJECT(OPERATION, glVertexAttribPointer(0, 3, GL_INT_2_10_10_10_REV, GL_TRUE, 0, nullptr)),
      REJECT_AFTER(glBindBuffer(kArray, 0), OPERATION, glVertexAttribPointer(0, 4, GL_FLOAT, GL_FALSE, 0, scratch())),
      REJECT_AFTER(glBindVertexArray(0), OPERATION, glVertexAttribPointer(0, 4, GL_FLOAT, GL_FALSE, 0, nullptr)),
      REJECT(ENUM, glVertexAttribIPointer(0, 4, GL_FLOAT, 0, nullptr)),
      REJECT(VALUE, glEnableVertexAttribArray(16)),
      REJECT(VALUE, glVertexAttribDivisor(16, 1)),
      REJECT(VALUE, glVertexAttrib1f(16, 1)),
      REJECT(ENUM, glVertexAttribP4ui(1, GL_FLOAT, GL_FALSE, 1)),
      REJECT(ENUM, glGetVertexAttribiv(0, GL_BUFFER_SIZE, scratch())),
  });
}

TEST(Rejections, OfDraws) {
  expect_rejections({
      REJECT(ENUM, glDrawArrays(GL_QUADS, 0, 4)),
      REJECT(VALUE, glDrawArrays(GL_POINTS, -1, 4)),
      REJECT(VALUE, glDrawArrays(GL_POINTS, 0, -1)),
      REJECT(VALUE, glDrawArraysInstanced(GL_POINTS, 0, 1, -1)),
      REJECT(ENUM, glDrawElements(GL_POINTS, 1, GL_FLOAT, nullptr)),
      REJECT(VALUE, glDrawRangeElements(GL_POINTS, 2, 1, 1, GL_UNSIGNED_BYTE, nullptr)),
      REJECT(VALUE, glMultiDrawArrays(GL_POINTS, scratch(), scratch(), -1)),
      REJECT_AFTER(map_part(), OPERATION, glDrawArrays(GL_POINTS, 0, 1)),
      REJECT_AFTER(glBindVertexArray(0), OPERATION, glDrawArrays(GL_POINTS, 0, 1)),
      REJECT_AFTER(glUniform1i(uniform("cube"), 0), OPERATION, glDrawArrays(GL_POINTS, 0, 1)),
      REJECT_AFTER(glRenderbufferStorage(GL_RENDERBUFFER, GL_RGBA8, 0, 0), FRAMEBUFFER_OPERATION,
                   glDrawArrays(GL_POINTS, 0, 1)),
  });
}

}  // namespace
}  // namespace gl_support
