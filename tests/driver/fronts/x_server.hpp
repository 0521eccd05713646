// An Xvfb of the test's own, and a connection to it.
#pragma once

// GoogleTest has names that Xlib defines as macros, so it comes first.
// clang-format off
#include <gmock/gmock.h>
#include <X11/Xlib.h>
#include <X11/Xutil.h>
// clang-format on
#include <sys/types.h>

#include <cstdint>
#include <string>
#include <vector>

namespace fronts {

class XServer {
 public:
  // Throws if the server does not start.
  explicit XServer(const std::vector<std::string>& options = {});
  ~XServer();
  XServer(const XServer&) = delete;
  XServer& operator=(const XServer&) = delete;

  [[nodiscard]] Display* display() const { return display_; }
  // It is mapped, and lies above those made before it.
  [[nodiscard]] Window open_window(VisualID visual, int width, int height) const;
  // From the top left corner.
  void fill(Drawable drawable, unsigned width, unsigned height, uint32_t color) const;
  // What the server holds, as 0xRRGGBB. Row 0 is the top one.
  [[nodiscard]] uint32_t pixel(Drawable drawable, int x, int y) const;

 private:
  pid_t process_ = -1;
  Display* display_ = nullptr;
};

}  // namespace fronts
