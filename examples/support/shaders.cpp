// Compiles and links, and reports what went wrong.
#include "support/shaders.hpp"

#include <array>

namespace {

using Log = std::array<char, 4096>;

void attach_shader(GLuint program, GLenum type, const char* source) {
  const GLuint shader = glCreateShader(type);
  glShaderSource(shader, 1, &source, nullptr);
  glCompileShader(shader);
  GLint compiled = GL_FALSE;
  glGetShaderiv(shader, GL_COMPILE_STATUS, &compiled);
  if (!compiled) {
    Log log{};
    glGetShaderInfoLog(shader, log.size(), nullptr, log.data());
    fail(log.data());
  }
  glAttachShader(program, shader);
  glDeleteShader(shader);  // It lives on for as long as it is attached.
}

}  // namespace

GLuint link_program(const char* vertex_source, const char* fragment_source) {
  const GLuint program = glCreateProgram();
  attach_shader(program, GL_VERTEX_SHADER, vertex_source);
  attach_shader(program, GL_FRAGMENT_SHADER, fragment_source);
  glLinkProgram(program);
  GLint linked = GL_FALSE;
  glGetProgramiv(program, GL_LINK_STATUS, &linked);
  if (!linked) {
    Log log{};
    glGetProgramInfoLog(program, log.size(), nullptr, log.data());
    fail(log.data());
  }
  return program;
}
