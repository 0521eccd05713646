// Tables of calls that the specification forbids. Each must raise its error and change nothing else.
#pragma once

#include <initializer_list>

#include "support/gl_context.hpp"

namespace gl_support {

// The names of what the core context has when a row starts. All are bound, unless a comment says otherwise.
inline constexpr GLuint kUnknown = 77;      // Of no object of any kind.
inline constexpr GLuint kBuffer = 1;        // 64 bytes, to GL_ARRAY_BUFFER. It feeds attribute 0 and the indices.
inline constexpr GLuint kFixedBuffer = 2;   // 64 immutable bytes that allow nothing, to GL_COPY_WRITE_BUFFER.
inline constexpr GLuint kTexture = 1;       // 4x4 of GL_RGBA8, to GL_TEXTURE_2D.
inline constexpr GLuint kFixedTexture = 2;  // 4x4x2 of GL_RGBA8 in two immutable levels, to GL_TEXTURE_2D_ARRAY.
inline constexpr GLuint kCube = 3;          // With no faces.
inline constexpr GLuint kSampler = 1;       // Not bound.
inline constexpr GLuint kRenderbuffer = 1;  // 4x4 of GL_RGBA8, the colour of kFramebuffer.
inline constexpr GLuint kFramebuffer = 1;
inline constexpr GLuint kVertexArray = 1;
inline constexpr GLuint kQuery = 1;       // Of GL_SAMPLES_PASSED; it has ended.
inline constexpr GLuint kFreshQuery = 2;  // Never begun.
inline constexpr GLuint kFeedback = 1;    // With kBuffer at index 0.
inline constexpr GLuint kProgram = 1;     // It records gl_Position, and has one uniform block.
inline constexpr GLuint kShader = 4;      // A vertex shader with no source, attached to nothing.
inline constexpr GLuint kEmptyProgram = 5;
inline GLint uniform(const char* name) { return glGetUniformLocation(kProgram, name); }  // tint, image or cube.

// Memory for a call to read or write: zeros, when a row starts.
template <typename T = GLint>
T* scratch() {
  extern std::array<GLint64, 512> scratch_memory;
  return reinterpret_cast<T*>(scratch_memory.data());
}

struct Rejection {
  GLenum error;
  const char* text;
  void (*prepare)();
  void (*call)();
};

void expect_rejections(std::initializer_list<Rejection> rows);

}  // namespace gl_support

// REJECT(VALUE, glLineWidth(0)) expects GL_INVALID_VALUE. REJECT_AFTER first runs statements that must succeed.
#define REJECT_AFTER(prepare, error, ...)                                  \
  ::gl_support::Rejection {                                                \
    GL_INVALID_##error, #__VA_ARGS__, [] { prepare; }, [] { __VA_ARGS__; } \
  }
#define REJECT(error, ...) REJECT_AFTER(, error, __VA_ARGS__)
