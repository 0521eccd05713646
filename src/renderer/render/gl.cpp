// Turning the driver's errors into ours.
#include "render/gl.hpp"

#include "scene/error.hpp"

namespace penumbra::render::gl {

void check_errors(std::string_view activity) {
  const GLenum error = glGetError();
  if (error == GL_NO_ERROR) return;
  while (glGetError() != GL_NO_ERROR) {
  }
  if (error == GL_OUT_OF_MEMORY) scene::fail("out of memory while ", activity);
  scene::fail("the driver raised OpenGL error ", error, " while ", activity);
}

void check_framebuffer(std::string_view activity) {
  check_errors(activity);
  const GLenum status = glCheckFramebufferStatus(GL_FRAMEBUFFER);
  if (status != GL_FRAMEBUFFER_COMPLETE)
    scene::fail("the driver refused a framebuffer (status ", status, ") while ", activity);
}

bool has_extension(std::string_view name) {
  GLint count = 0;
  glGetIntegerv(GL_NUM_EXTENSIONS, &count);
  for (GLint i = 0; i < count; ++i) {
    if (reinterpret_cast<const char*>(glGetStringi(GL_EXTENSIONS, i)) == name) return true;
  }
  return false;
}

}  // namespace penumbra::render::gl
