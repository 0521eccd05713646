#include "support/stages.hpp"

#include <stdexcept>

namespace gl_support {

GLuint use_stages(const Stages& stages, const std::vector<const char*>& captured) {
  const GLuint program = glCreateProgram();
  std::string logs;
  std::array<char, 2048> log{};
  for (const auto& [stage, body] : stages) {
    const GLuint shader = glCreateShader(stage);
    const bool is_core = integer_state(GL_CONTEXT_PROFILE_MASK) == GL_CONTEXT_CORE_PROFILE_BIT;
    const std::array sources{is_core ? "#version 450\n" : "#version 450 compatibility\n", body.c_str()};
    glShaderSource(shader, 2, sources.data(), nullptr);
    glCompileShader(shader);
    glGetShaderInfoLog(shader, log.size(), nullptr, log.data());
    logs += log.data();
    glAttachShader(program, shader);
  }
  glTransformFeedbackVaryings(program, static_cast<GLsizei>(captured.size()), captured.data(), GL_INTERLEAVED_ATTRIBS);
  glLinkProgram(program);
  GLint linked = 0;
  glGetProgramiv(program, GL_LINK_STATUS, &linked);
  glGetProgramInfoLog(program, log.size(), nullptr, log.data());
  if (!linked) throw std::runtime_error(logs + log.data());
  glUseProgram(program);
  return program;
}

}  // namespace gl_support
