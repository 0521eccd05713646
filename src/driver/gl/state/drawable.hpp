// The images of a window or pbuffer, which a window-system front owns and a default framebuffer shows.
#pragma once

#include <memory>

namespace penumbra::resource {
class Image;
}  // namespace penumbra::resource

namespace penumbra::state {

// All images have the same size and sample count, and any may be null. A front resizes a drawable by replacing them,
// on the thread where it is current, and then calls api::make_current again.
struct Drawable {
  int width = 0;
  int height = 0;
  int samples = 0;  // 0 unless multisampled.
  std::shared_ptr<resource::Image> front;
  std::shared_ptr<resource::Image> back;  // Null for a single-buffered drawable.
  std::shared_ptr<resource::Image> depth;
  std::shared_ptr<resource::Image> stencil;
  bool has_accumulation_buffer = false;
  std::shared_ptr<resource::Image> accumulation;  // A compatibility context makes it when it is first used.

  // If set, these are called with the drawable current.
  void (*on_flush)() = nullptr;     // At glFlush and glFinish, to show the front image.
  void (*on_viewport)() = nullptr;  // At glViewport, which programs call when their window has changed.
};

}  // namespace penumbra::state
