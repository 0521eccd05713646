// The memory that a program gives to OSMesaMakeCurrent.
#pragma once

#include <GL/osmesa.h>

#include <cstddef>
#include <memory>
#include <optional>
#include <vector>

#include "format/format.hpp"
#include "state/drawable.hpp"
#include "state/gl.hpp"
#include "window/output.hpp"

namespace penumbra::osmesa {

enum class Order : GLenum {
  kRgba = OSMESA_RGBA,
  kBgra = OSMESA_BGRA,
  kArgb = OSMESA_ARGB,
  kRgb = OSMESA_RGB,
  kBgr = OSMESA_BGR,
  kRgb565 = OSMESA_RGB_565
};

struct ClientFormat {
  format::Format storage;
  format::PixelLayout layout;
  format::Swizzle swizzle;
};

// Nothing if either is unknown, or the type does not suit the order.
std::optional<ClientFormat> client_format(Order order, GLenum type);

struct ClientBuffer {
  void* pixels = nullptr;
  GLenum type = GL_UNSIGNED_BYTE;
  window::Size size;
  ClientFormat format{};
  int row_length = 0;  // In pixels; 0 means the width.
  bool bottom_row_first = true;

  // Once the program has asked for the depth, each flush refreshes this copy of it.
  std::shared_ptr<state::Drawable> depth_source;
  std::vector<std::byte> depth;

  [[nodiscard]] int depth_bytes() const;
  void copy_depth(exec::Queue& queue);
};

class ClientOutput final : public window::Output {
 public:
  explicit ClientOutput(ClientBuffer& buffer) : buffer_(buffer) {}

  std::optional<window::Size> size() override { return buffer_.size; }
  bool show(exec::Queue& queue, const std::shared_ptr<resource::Image>& image) override;

 private:
  ClientBuffer& buffer_;
};

}  // namespace penumbra::osmesa
