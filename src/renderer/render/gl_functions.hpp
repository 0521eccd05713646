// The OpenGL functions that the renderer calls. They go through a table for each context, so that one process can use
// Penumbra's driver and the system's side by side.
#pragma once

#define GL_GLEXT_PROTOTYPES
#include <GL/glcorearb.h>

// clang-format off
#define PENUMBRA_GL_FUNCTIONS(X) \
  X(glActiveTexture) X(glAttachShader) X(glBindBuffer) X(glBindBufferBase) X(glBindFramebuffer) \
  X(glBindRenderbuffer) X(glBindSampler) X(glBindTexture) X(glBindVertexArray) X(glBlendFunc) X(glBlitFramebuffer) \
  X(glFramebufferTexture2D) \
  X(glBufferData) X(glCheckFramebufferStatus) X(glClearBufferfv) X(glClearBufferuiv) X(glClipControl) \
  X(glCompileShader) X(glCreateProgram) X(glCreateShader) X(glDeleteBuffers) X(glDeleteFramebuffers) \
  X(glDeleteRenderbuffers) X(glDeleteSamplers) X(glDeleteShader) X(glDeleteTextures) X(glDeleteVertexArrays) \
  X(glDepthFunc) X(glDepthMask) X(glDisable) X(glDrawArrays) X(glDrawBuffer) X(glDrawBuffers) X(glDrawElements) \
  X(glEnable) X(glEnableVertexAttribArray) X(glFramebufferRenderbuffer) X(glFramebufferTextureLayer) \
  X(glFrontFace) X(glGenBuffers) X(glGenFramebuffers) X(glGenRenderbuffers) X(glGenSamplers) X(glGenTextures) \
  X(glGenVertexArrays) X(glGenerateMipmap) X(glGetBufferSubData) X(glGetError) X(glGetIntegerv) \
  X(glGetProgramInfoLog) X(glGetProgramiv) X(glGetShaderInfoLog) X(glGetShaderiv) X(glGetString) X(glGetStringi) \
  X(glGetUniformLocation) X(glLinkProgram) X(glPolygonOffset) X(glReadBuffer) X(glReadPixels) \
  X(glRenderbufferStorageMultisample) X(glSamplerParameteri) X(glScissor) X(glShaderSource) X(glTexImage2D) \
  X(glTexImage3D) X(glTexParameteri) X(glUniform1i) X(glUniform2f) X(glUniform2ui) X(glUniform4fv) \
  X(glUniformMatrix3fv) X(glUniformMatrix4fv) X(glUseProgram) X(glVertexAttribPointer) X(glViewport) \
  X(glPixelStorei)
// clang-format on

namespace penumbra::render {
namespace gl {

struct Functions {
#define PENUMBRA_MEMBER(name) decltype(&::name) name;
  PENUMBRA_GL_FUNCTIONS(PENUMBRA_MEMBER)
#undef PENUMBRA_MEMBER
};

// Those of this thread's current context.
inline constinit thread_local const Functions* current_functions = nullptr;

template <auto kMember>
struct Call;
template <class Result, class... Parameters, Result (*Functions::*kMember)(Parameters...)>
struct Call<kMember> {
  Result operator()(Parameters... arguments) const { return (current_functions->*kMember)(arguments...); }
};

}  // namespace gl

// These hide the global declarations.
#define PENUMBRA_CALL(name) inline constexpr gl::Call<&gl::Functions::name> name;
PENUMBRA_GL_FUNCTIONS(PENUMBRA_CALL)
#undef PENUMBRA_CALL

}  // namespace penumbra::render
