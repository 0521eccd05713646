// An EGL display, and short ways to make contexts and surfaces on it.
#pragma once

#include "fronts/x_server.hpp"

// These come after GoogleTest too.
#include <EGL/egl.h>
#include <EGL/eglext.h>

#include <vector>

#include <array>
#include "fronts/pictures.hpp"

namespace fronts {

using List = std::vector<EGLint>;

inline List ended(List attributes) {
  attributes.push_back(EGL_NONE);
  return attributes;
}

// An initialised display, with desktop GL bound.
class EglDisplay {
 public:
  explicit EglDisplay(EGLenum platform = EGL_PLATFORM_SURFACELESS_MESA, void* native = nullptr)
      : handle_(eglGetPlatformDisplay(platform, native, nullptr)) {
    EXPECT_TRUE(eglInitialize(handle_, nullptr, nullptr));
    EXPECT_STREQ(eglQueryString(handle_, EGL_VENDOR), "Penumbra");
    eglBindAPI(EGL_OPENGL_API);
  }
  ~EglDisplay() {
    eglReleaseThread();
    eglTerminate(handle_);
  }
  EglDisplay(const EglDisplay&) = delete;
  EglDisplay& operator=(const EglDisplay&) = delete;

  operator EGLDisplay() const { return handle_; }

  [[nodiscard]] EGLConfig config(List wishes = {}, EGLint surface_type = EGL_PBUFFER_BIT) const {
    wishes.insert(wishes.end(), {EGL_SURFACE_TYPE, surface_type, EGL_RENDERABLE_TYPE, EGL_OPENGL_BIT, EGL_NONE});
    EGLConfig best = nullptr;
    EGLint count = 0;
    EXPECT_TRUE(eglChooseConfig(handle_, wishes.data(), &best, 1, &count));
    return best;
  }

  [[nodiscard]] EGLint attribute(EGLConfig config, EGLint name) const {
    EGLint value = -1;
    EXPECT_TRUE(eglGetConfigAttrib(handle_, config, name, &value));
    return value;
  }

  [[nodiscard]] EGLContext context(const List& wishes = {}, EGLContext share = EGL_NO_CONTEXT) const {
    return eglCreateContext(handle_, EGL_NO_CONFIG_KHR, share, ended(wishes).data());
  }

  [[nodiscard]] EGLSurface pbuffer(int width, int height) const {
    return eglCreatePbufferSurface(handle_, config(), ended({EGL_WIDTH, width, EGL_HEIGHT, height}).data());
  }

  [[nodiscard]] EGLContext es_context(List wishes = {}) const {
    wishes.insert(wishes.end(), {EGL_CONTEXT_MAJOR_VERSION, 3});
    eglBindAPI(EGL_OPENGL_ES_API);
    EGLContext made = context(wishes);
    eglBindAPI(EGL_OPENGL_API);
    return made;
  }

  bool bind(EGLContext context, EGLSurface surface = EGL_NO_SURFACE) const {
    return eglMakeCurrent(handle_, surface, surface, context);
  }

 private:
  EGLDisplay handle_;
};

// Shaders in GLSL ES 3.00, without their first lines.
inline void use_es_program(const std::string& vertex, const std::string& fragment) {
  const GLuint program = glCreateProgram();
  for (const auto& [stage, text] : {std::pair{GL_VERTEX_SHADER, &vertex}, {GL_FRAGMENT_SHADER, &fragment}}) {
    const std::array parts{"#version 300 es\nprecision highp float;\n", text->c_str()};
    const GLuint shader = glCreateShader(stage);
    glShaderSource(shader, parts.size(), parts.data(), nullptr);
    glCompileShader(shader);
    glAttachShader(program, shader);
  }
  glLinkProgram(program);
  glUseProgram(program);
  ASSERT_EQ(glGetError(), GL_NO_ERROR);
}

// Runs the body of a fragment shader, which has the texture `t` and writes `c`, all over the viewport.
inline void shade_all(const std::string& body) {
  use_es_program("void main() { gl_Position = vec4(gl_VertexID == 1 ? 3 : -1, gl_VertexID == 2 ? 3 : -1, 0, 1); }",
                 "uniform sampler2D t; out vec4 c; void main() {" + body + "}");
  glDrawArrays(GL_TRIANGLES, 0, 3);
}

inline GLuint bind_new_texture(GLenum target = GL_TEXTURE_2D) {
  GLuint name = 0;
  glGenTextures(1, &name);
  glBindTexture(target, name);
  glTexParameteri(target, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
  return name;
}

}  // namespace fronts
