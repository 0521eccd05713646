#include "gl/rejections.hpp"

#include <gtest/gtest.h>

#include <numeric>

#include "gl/observed_state.hpp"

namespace gl_support {

std::array<GLint64, 512> scratch_memory;

namespace {

GLuint generated(void (*generate)(GLsizei, GLuint*)) {
  GLuint name = 0;
  generate(1, &name);
  return name;
}

void make_objects() {
  std::array<uint8_t, 64> bytes{};
  std::iota(bytes.begin(), bytes.end(), 1);
  glBindVertexArray(generated(glGenVertexArrays));
  glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, bind_new_buffer(GL_ARRAY_BUFFER, bytes));
  glVertexAttribPointer(0, 4, GL_UNSIGNED_BYTE, GL_TRUE, 0, nullptr);
  glEnableVertexAttribArray(0);
  glBindBuffer(GL_COPY_WRITE_BUFFER, generated(glGenBuffers));
  glBufferStorage(GL_COPY_WRITE_BUFFER, bytes.size(), bytes.data(), 0);
  bind_new_texture(GL_RGBA8, 4, 4, GL_RGBA, GL_UNSIGNED_BYTE, bytes.data(), GL_NEAREST);
  glBindTexture(GL_TEXTURE_2D_ARRAY, generated(glGenTextures));
  glTexStorage3D(GL_TEXTURE_2D_ARRAY, 2, GL_RGBA8, 4, 4, 2);
  glBindTexture(GL_TEXTURE_CUBE_MAP, generated(glGenTextures));
  generated(glGenSamplers);
  glBindRenderbuffer(GL_RENDERBUFFER, generated(glGenRenderbuffers));
  glRenderbufferStorage(GL_RENDERBUFFER, GL_RGBA8, 4, 4);
  glBindFramebuffer(GL_FRAMEBUFFER, generated(glGenFramebuffers));
  glFramebufferRenderbuffer(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER, kRenderbuffer);
  glClearColor(1, 0, 1, 0);  // So that a clear that should not happen shows.
  glBeginQuery(GL_SAMPLES_PASSED, generated(glGenQueries));
  glEndQuery(GL_SAMPLES_PASSED);
  generated(glGenQueries);
  glBindTransformFeedback(GL_TRANSFORM_FEEDBACK, generated(glGenTransformFeedbacks));
  glBindBufferBase(GL_TRANSFORM_FEEDBACK_BUFFER, 0, kBuffer);
  ASSERT_EQ(
      use_program("#version 330\nin vec4 p; uniform Block { vec4 shift; }; void main() { gl_Position = p + shift; }",
                  R"(#version 330
      uniform vec4 tint; uniform sampler2D image; uniform samplerCube cube; out vec4 color;
      void main() { color = tint + texture(image, tint.xy) + texture(cube, tint.xyz); })",
                  "", "gl_Position"),
      kProgram);
  glUniform1i(uniform("cube"), 1);
  ASSERT_EQ(glCreateShader(GL_VERTEX_SHADER), kShader);
  ASSERT_EQ(glCreateProgram(), kEmptyProgram);
}

}  // namespace

void expect_rejections(std::initializer_list<Rejection> rows) {
  for (const Rejection& row : rows) {
    SCOPED_TRACE(row.text);
    const Context context(Profile::kCore);
    make_objects();
    observe_state();  // The first time, this learns which names to ask for, so all objects must be as they were made.
    row.prepare();
    ASSERT_EQ(glGetError(), GL_NO_ERROR);
    scratch_memory = {};
    const ObservedState before = observe_state();
    row.call();
    EXPECT_EQ(glGetError(), row.error);
    const ObservedState after = observe_state();
    EXPECT_EQ(after.size(), before.size());
    for (const auto& [question, answer] : before)
      EXPECT_TRUE(after.contains(question) && after.at(question) == answer) << question << " has changed";
  }
}

}  // namespace gl_support
