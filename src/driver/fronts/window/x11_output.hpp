// Shows pictures in an X window or pixmap.
#pragma once

#include <cstdint>
#include <memory>

#include "window/output.hpp"
#include "window/x11_connection.hpp"

namespace penumbra::window {

enum class X11Drawable : uint8_t { kNone, kWindow, kPixmap };

struct X11DrawableInfo {
  X11Drawable kind = X11Drawable::kNone;
  int depth = 0;
};

X11DrawableInfo describe_x11_drawable(const X11Connection& connection, uint32_t drawable);

// Null if there is no such drawable, or we cannot make pixels of its depth.
std::unique_ptr<Output> open_x11_output(const std::shared_ptr<X11Connection>& connection, uint32_t drawable);

}  // namespace penumbra::window
