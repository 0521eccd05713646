// A window, pixmap or pbuffer as GL draws to it.
#pragma once

#include <cstdint>
#include <memory>

#include "base/fork.hpp"
#include "state/drawable.hpp"
#include "window/buffer_format.hpp"
#include "window/output.hpp"

namespace penumbra::window {

class Context;

class Surface {
 public:
  // A pbuffer has no output. Throws std::bad_alloc.
  Surface(const BufferFormat& format, Size size, std::unique_ptr<Output> output = nullptr);
  virtual ~Surface() = default;

  [[nodiscard]] const BufferFormat& format() const { return format_; }
  [[nodiscard]] Output* output() const { return output_.get(); }
  [[nodiscard]] Size size() const;
  [[nodiscard]] bool is_window_gone() const { return output_ && !output_->size(); }
  [[nodiscard]] std::shared_ptr<state::Drawable> drawable() const;

  // Takes new images, with what fits of the old pictures, if the output's size has changed. Contexts keep the old ones
  // until they ask again.
  void follow_output();
  // Shows the back buffer, which keeps its picture, and copies it to the front. False if the window is gone.
  bool swap(exec::Queue& queue);
  // Shows the front buffer if it has been drawn to since it was last shown.
  void show_front(exec::Queue& queue);
  // If the surface has only a front buffer, which it shares with the window system: takes what that has drawn.
  void fetch_front(exec::Queue& queue);

 protected:
  [[nodiscard]] std::shared_ptr<state::Drawable> make_drawable(Size size) const;
  // Contexts keep the old one until they ask again.
  void set_drawable(std::shared_ptr<state::Drawable> drawable);

 private:
  friend class Context;

  BufferFormat format_;
  std::unique_ptr<Output> output_;
  Mutex output_mutex_;         // GLX lets several threads draw to one window.
  uint64_t shown_writes_ = 0;  // The front image's write count when it was last shown.

  // Under front_mutex().
  Size size_;
  std::shared_ptr<state::Drawable> drawable_;
  const Context* user_ = nullptr;
};

}  // namespace penumbra::window
