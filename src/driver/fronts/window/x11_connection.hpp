// A connection to an X server. We speak XCB on it, which is safe on any thread and never calls an error handler.
#pragma once

#include <atomic>
#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "format/pixel_layout.hpp"

struct xcb_connection_t;

namespace penumbra::window {

class X11Connection {
 public:
  // Each gives null if there is no such server, or X11 is not installed.
  static std::shared_ptr<X11Connection> open_default();
  static std::shared_ptr<X11Connection> of_xlib(void* display);
  static std::shared_ptr<X11Connection> of_xcb(void* connection);

  X11Connection(xcb_connection_t* xcb, int default_screen, bool owned);
  ~X11Connection();
  X11Connection(const X11Connection&) = delete;
  X11Connection& operator=(const X11Connection&) = delete;

  // Null once the program has closed its connection.
  [[nodiscard]] xcb_connection_t* xcb() const { return xcb_; }
  void mark_closed() { xcb_ = nullptr; }

  [[nodiscard]] int default_screen() const { return default_screen_; }
  [[nodiscard]] int screen_count() const;
  // The visuals of the root's depth that we can draw to, the root's own first.
  [[nodiscard]] std::vector<uint32_t> visuals(int screen) const;
  // Whether the server can map memory that we hand it (MIT-SHM 1.2 on a local socket).
  [[nodiscard]] bool shares_memory() const;

 private:
  std::atomic<xcb_connection_t*> xcb_;
  int default_screen_;
  bool owned_;
};

// The pixels of a drawable of that depth, if we can make them.
std::optional<format::PixelLayout> x11_pixel_layout(int depth);

}  // namespace penumbra::window
