// Programs of any stages, and what they leave in buffers.
#pragma once

#include <string>
#include <utility>
#include <vector>

#include "support/gl_context.hpp"

namespace gl_support {

using Stages = std::vector<std::pair<GLenum, std::string>>;

// In GLSL 4.50, of the context's profile. It is linked and in use; else it throws the log.
GLuint use_stages(const Stages& stages, const std::vector<const char*>& captured = {});
inline GLuint use_compute(const std::string& source) { return use_stages({{GL_COMPUTE_SHADER, source}}); }

template <class Values>
GLuint bind_new_range(GLenum target, GLuint index, const Values& values) {
  const GLuint name = bind_new_buffer(target, values, GL_DYNAMIC_COPY);
  glBindBufferBase(target, index, name);
  return name;
}

inline GLuint bind_new_storage(GLuint index, size_t words, GLuint fill = 0) {
  return bind_new_range(GL_SHADER_STORAGE_BUFFER, index, std::vector<GLuint>(words, fill));
}

template <class T = GLuint>
std::vector<T> contents_of(GLuint buffer) {
  GLint bytes = 0;
  glBindBuffer(GL_COPY_READ_BUFFER, buffer);
  glGetBufferParameteriv(GL_COPY_READ_BUFFER, GL_BUFFER_SIZE, &bytes);
  std::vector<T> values(bytes / sizeof(T));
  glMemoryBarrier(GL_BUFFER_UPDATE_BARRIER_BIT);
  glGetBufferSubData(GL_COPY_READ_BUFFER, 0, static_cast<GLsizeiptr>(values.size() * sizeof(T)), values.data());
  return values;
}

}  // namespace gl_support
