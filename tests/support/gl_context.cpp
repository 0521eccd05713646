#include "support/gl_context.hpp"

#include <cstdlib>
#include <stdexcept>

namespace gl_support {
namespace {

void attach_source(GLuint program, GLenum stage, const std::string& body) {
  if (body.empty()) return;
  const std::string source = body.starts_with("#version") ? body : "#version 330 compatibility\n" + body;
  const char* text = source.c_str();
  const GLuint shader = glCreateShader(stage);
  glShaderSource(shader, 1, &text, nullptr);
  glCompileShader(shader);
  glAttachShader(program, shader);
  glDeleteShader(shader);
  std::array<char, 1024> log{};
  glGetShaderInfoLog(shader, log.size(), nullptr, log.data());
  if (log[0] != '\0') throw std::runtime_error(log.data());
}

}  // namespace

Context::Context(Profile profile, const Context* share) {
  const std::array attributes{OSMESA_DEPTH_BITS,
                              24,
                              OSMESA_STENCIL_BITS,
                              8,
                              OSMESA_PROFILE,
                              profile == Profile::kCore ? OSMESA_CORE_PROFILE : OSMESA_COMPAT_PROFILE,
                              0};
  handle_ = OSMesaCreateContextAttribs(attributes.data(), share ? share->handle_ : nullptr);
  make_current();
}

Context::~Context() { OSMesaDestroyContext(handle_); }

void Context::make_current() {
  if (!OSMesaMakeCurrent(handle_, pixels_.data(), GL_UNSIGNED_BYTE, kSide, kSide))
    throw std::runtime_error("no context");
}

GLuint use_program(const std::string& vertex, const std::string& fragment, const std::string& geometry,
                   const char* captured) {
  const GLuint program = glCreateProgram();
  attach_source(program, GL_VERTEX_SHADER, vertex);
  attach_source(program, GL_GEOMETRY_SHADER, geometry);
  attach_source(program, GL_FRAGMENT_SHADER, fragment);
  if (captured) glTransformFeedbackVaryings(program, 1, &captured, GL_INTERLEAVED_ATTRIBS);
  glLinkProgram(program);
  std::array<char, 1024> log{};
  glGetProgramInfoLog(program, log.size(), nullptr, log.data());
  if (log[0] != '\0') throw std::runtime_error(log.data());
  glUseProgram(program);
  glDeleteProgram(program);  // It goes when the next one is used.
  return program;
}

GLuint bind_new_framebuffer(int width, int height, GLenum color, GLenum depth, int samples) {
  GLuint framebuffer = 0;
  glGenFramebuffers(1, &framebuffer);
  glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
  const bool has_stencil = depth == GL_DEPTH24_STENCIL8 || depth == GL_DEPTH32F_STENCIL8;
  for (const auto& [format, point] :
       {std::pair(color, GL_COLOR_ATTACHMENT0),
        std::pair(depth, has_stencil ? GL_DEPTH_STENCIL_ATTACHMENT : GL_DEPTH_ATTACHMENT)}) {
    if (format == GL_NONE) continue;
    GLuint storage = 0;
    glGenRenderbuffers(1, &storage);
    glBindRenderbuffer(GL_RENDERBUFFER, storage);
    glRenderbufferStorageMultisample(GL_RENDERBUFFER, samples, format, width, height);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, point, GL_RENDERBUFFER, storage);
  }
  if (color == GL_NONE) {
    glDrawBuffer(GL_NONE);
    glReadBuffer(GL_NONE);
  }
  glViewport(0, 0, width, height);
  return framebuffer;
}

GLuint bind_new_texture(GLenum internal_format, int width, int height, GLenum format, GLenum type, const void* texels,
                        GLint filter) {
  GLuint texture = 0;
  glGenTextures(1, &texture);
  glBindTexture(GL_TEXTURE_2D, texture);
  glTexImage2D(GL_TEXTURE_2D, 0, static_cast<GLint>(internal_format), width, height, 0, format, type, texels);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, filter);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, filter);
  return texture;
}

void draw_plane(float z) {
  glBegin(GL_TRIANGLE_STRIP);
  for (int corner = 0; corner < 4; ++corner) glVertex3f(corner % 2 ? 1 : -1, corner < 2 ? -1 : 1, z);
  glEnd();
}

uint32_t color_at(int x, int y) {
  uint32_t pixel = 0;
  glReadPixels(x, y, 1, 1, GL_BGRA, GL_UNSIGNED_BYTE, &pixel);
  return pixel & 0xFFFFFFU;
}

float depth_at(int x, int y) {
  float depth = -1;
  glReadPixels(x, y, 1, 1, GL_DEPTH_COMPONENT, GL_FLOAT, &depth);
  return depth;
}

GLint integer_state(GLenum name) {
  GLint value = -1;
  glGetIntegerv(name, &value);
  return value;
}

int test_effort() {
  const char* text = std::getenv("PENUMBRA_TEST_EFFORT");
  return text ? std::atoi(text) : 1;
}

}  // namespace gl_support
