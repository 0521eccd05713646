// A GL context, the thread on which it is current, and its surfaces there.
#pragma once

#include <memory>

#include "state/context.hpp"
#include "window/request.hpp"
#include "window/surface.hpp"

namespace penumbra::window {

enum class SurfaceUse : bool { kShared, kOneThread };

// While it is current, a context keeps itself and its surfaces alive. A thread that ends releases its context.
class Context : public std::enable_shared_from_this<Context> {
 public:
  // The request has no refusal. Throws std::bad_alloc.
  Context(const ContextRequest& request, const Context* share);
  virtual ~Context();
  Context(const Context&) = delete;
  Context& operator=(const Context&) = delete;

  // Of whichever front; null if there is none.
  static Context* current();
  static void release_current();

  // The surfaces may be null. False, with nothing changed, if another thread has the context or a kOneThread surface.
  bool make_current(const std::shared_ptr<Surface>& draw, const std::shared_ptr<Surface>& read, SurfaceUse use);

  [[nodiscard]] state::Context& gl() const { return *gl_; }
  [[nodiscard]] std::shared_ptr<Surface> draw_surface() const;
  [[nodiscard]] std::shared_ptr<Surface> read_surface() const;

  [[nodiscard]] bool is_current_anywhere() const;

  // These are for the current context.
  void follow_windows();
  void show_front();
  bool swap_buffers();
  void finish();
  // Lets GL see what the window system has done to its surfaces.
  void follow_native_drawing();

 private:
  struct Binding {
    std::shared_ptr<Context> context;  // Null unless current.
    std::shared_ptr<Surface> draw, read;
  };

  Binding take_binding();
  void bind_drawables();

  state::Context* gl_;
  Binding binding_;  // Changed under front_mutex().
  std::shared_ptr<state::Drawable> draw_images_, read_images_;
};

}  // namespace penumbra::window
