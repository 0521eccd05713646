// A current context, and short ways to make programs and framebuffers in it.
#pragma once

#include <GL/osmesa.h>
// It needs gl.h first.
#include <GL/glext.h>

#include <array>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

namespace gl_support {

enum class Profile : uint8_t { kCompatibility, kCore };

// Its own framebuffer is kSide pixels square, with depth and stencil.
class Context {
 public:
  static constexpr int kSide = 32;

  explicit Context(Profile profile = Profile::kCompatibility, const Context* share = nullptr);
  Context(const Context&) = delete;
  Context& operator=(const Context&) = delete;
  ~Context();

  void make_current();

 private:
  OSMesaContext handle_;
  std::array<uint32_t, size_t{kSide} * kSide> pixels_{};
};

// A source with no #version line gets GLSL 3.30 with compatibility. It is linked and in use; else it throws the log.
GLuint use_program(const std::string& vertex, const std::string& fragment, const std::string& geometry = "",
                   const char* captured = nullptr);
inline constexpr const char* kPassThrough = "void main() { gl_Position = gl_Vertex; }";

// Bound, with its viewport set. GL_NONE leaves an attachment out.
GLuint bind_new_framebuffer(int width, int height, GLenum color, GLenum depth, int samples = 0);

// Bound to GL_TEXTURE_2D, without mipmaps.
GLuint bind_new_texture(GLenum internal_format, int width, int height, GLenum format, GLenum type, const void* texels,
                        GLint filter);

template <class Values>
GLuint bind_new_buffer(GLenum target, const Values& values, GLenum usage = GL_STATIC_DRAW) {
  GLuint name = 0;
  glGenBuffers(1, &name);
  glBindBuffer(target, name);
  glBufferData(target, static_cast<GLsizeiptr>(std::span(values).size_bytes()), std::data(values), usage);
  return name;
}

inline const void* buffer_offset(uintptr_t bytes) { return reinterpret_cast<const void*>(bytes); }

// Fills the viewport at that depth in clip space.
void draw_plane(float z = 0);

// As 0xRRGGBB.
uint32_t color_at(int x, int y);
float depth_at(int x, int y);
GLint integer_state(GLenum name);

// PENUMBRA_TEST_EFFORT, which multiplies the rounds of seeded tests; 1 by default.
int test_effort();

}  // namespace gl_support
