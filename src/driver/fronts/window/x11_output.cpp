#include "window/x11_output.hpp"

#include <sys/mman.h>
#include <unistd.h>
#include <xcb/shm.h>
#include <xcb/xcb.h>

#include <algorithm>
#include <utility>
#include <vector>

#include <cstring>
#include "resource/image.hpp"
#include "window/x11_library.hpp"
#include "window/x11_reply.hpp"

namespace penumbra::window {
namespace {

auto query_geometry(xcb_connection_t* xcb, uint32_t drawable) {
  xcb_generic_error_t* error = nullptr;
  auto* reply = PENUMBRA_X11(xcb_get_geometry_reply)(xcb, PENUMBRA_X11(xcb_get_geometry)(xcb, drawable), &error);
  own_reply(error);
  return own_reply(reply);
}

// Memory that the server has mapped too.
class SharedSegment {
 public:
  // On failure, data() is null.
  SharedSegment(const X11Connection& connection, size_t size) : connection_(connection), size_(size) {
    const int file = memfd_create("penumbra-window", MFD_CLOEXEC);
    if (file < 0) return;
    void* mapped = MAP_FAILED;
    if (ftruncate(file, static_cast<off_t>(size)) == 0)
      mapped = mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    if (mapped == MAP_FAILED) {
      close(file);
      return;
    }
    xcb_connection_t* xcb = connection.xcb();
    id_ = PENUMBRA_X11(xcb_generate_id)(xcb);
    // XCB closes the file.
    if (succeeded(xcb, PENUMBRA_X11(xcb_shm_attach_fd_checked)(xcb, id_, file, 1))) {
      data_ = static_cast<uint8_t*>(mapped);
    } else {
      munmap(mapped, size);
    }
  }
  ~SharedSegment() {
    if (!data_) return;
    if (xcb_connection_t* xcb = connection_.xcb()) succeeded(xcb, PENUMBRA_X11(xcb_shm_detach_checked)(xcb, id_));
    munmap(data_, size_);
  }
  SharedSegment(const SharedSegment&) = delete;
  SharedSegment& operator=(const SharedSegment&) = delete;

  [[nodiscard]] uint8_t* data() const { return data_; }
  [[nodiscard]] size_t size() const { return size_; }
  [[nodiscard]] uint32_t id() const { return id_; }

 private:
  const X11Connection& connection_;
  size_t size_;
  uint8_t* data_ = nullptr;
  uint32_t id_ = 0;
};

class X11Output final : public Output {
 public:
  X11Output(std::shared_ptr<X11Connection> connection, uint32_t drawable, uint8_t depth, format::PixelLayout layout)
      : connection_(std::move(connection)),
        drawable_(drawable),
        depth_(depth),
        layout_(layout),
        shares_memory_(connection_->shares_memory()),
        graphics_context_(PENUMBRA_X11(xcb_generate_id)(connection_->xcb())) {
    xcb_connection_t* xcb = connection_->xcb();
    succeeded(xcb, PENUMBRA_X11(xcb_create_gc_checked)(xcb, graphics_context_, drawable, 0, nullptr));
  }
  ~X11Output() override {
    if (xcb_connection_t* xcb = connection_->xcb())
      succeeded(xcb, PENUMBRA_X11(xcb_free_gc_checked)(xcb, graphics_context_));
  }

  std::optional<Size> size() override {
    if (!connection_->xcb()) return std::nullopt;
    const auto geometry = query_geometry(connection_->xcb(), drawable_);
    return geometry ? std::optional(Size{geometry->width, geometry->height}) : std::nullopt;
  }

  bool show(exec::Queue& queue, const std::shared_ptr<resource::Image>& image) override {
    if (!connection_->xcb()) return false;
    const Size size{image->width(), image->height()};
    const size_t pitch = (size.width * format::pixel_bytes(layout_) + 3) & ~size_t{3};
    uint8_t* top_row = memory_for(pitch * size.height);
    copy_image(queue, image, layout_, {top_row + pitch * (size.height - 1), -static_cast<ptrdiff_t>(pitch)});
    return segment_ ? put_shared(size) : put_through_socket(size, pitch);
  }

  // The server refuses for a window that is not wholly on the screen.
  bool fetch(resource::Image& image) override {
    xcb_connection_t* xcb = connection_->xcb();
    if (!xcb) return false;
    const int width = image.width(), height = image.height();
    xcb_generic_error_t* error = nullptr;
    const auto request =
        PENUMBRA_X11(xcb_get_image)(xcb, XCB_IMAGE_FORMAT_Z_PIXMAP, drawable_, 0, 0, width, height, ~0U);
    const auto reply = own_reply(PENUMBRA_X11(xcb_get_image_reply)(xcb, request, &error));
    own_reply(error);
    if (!reply) return false;
    const uint8_t* top_row = PENUMBRA_X11(xcb_get_image_data)(reply.get());
    const size_t pitch = PENUMBRA_X11(xcb_get_image_data_length)(reply.get()) / height;
    constexpr size_t kTexelBytes = 4, kColorBytes = 3;
    std::vector<uint8_t> texels(kTexelBytes * width);
    bool has_changed = false;
    for (int y = 0; y < height; ++y) {
      format::pixels_to_texels(layout_, {top_row + pitch * (height - 1 - y), 0}, format::without_srgb(image.format()),
                               {texels.data(), 0}, width, 1);
      for (int x = 0; x < width; ++x) {
        has_changed |= std::memcmp(image.texel(x, y), &texels[kTexelBytes * x], kColorBytes) != 0;
        std::memcpy(image.texel(x, y), &texels[kTexelBytes * x], kColorBytes);
      }
    }
    return has_changed;
  }

 private:
  uint8_t* memory_for(size_t size) {
    if (shares_memory_ && (!segment_ || segment_->size() != size)) {
      segment_.emplace(*connection_, size);
      shares_memory_ = segment_->data() != nullptr;
    }
    if (shares_memory_) return segment_->data();
    segment_.reset();
    pixels_.resize(size);
    return pixels_.data();
  }

  // The verdict comes after the server has read the segment, so the next frame may overwrite it.
  bool put_shared(Size size) {
    xcb_connection_t* xcb = connection_->xcb();
    return succeeded(xcb, PENUMBRA_X11(xcb_shm_put_image_checked)(
                              xcb, drawable_, graphics_context_, size.width, size.height, 0, 0, size.width, size.height,
                              0, 0, depth_, XCB_IMAGE_FORMAT_Z_PIXMAP, 0, segment_->id(), 0));
  }

  bool put_through_socket(Size size, size_t pitch) {
    xcb_connection_t* xcb = connection_->xcb();
    constexpr size_t kHeaderBytes = 32;
    const size_t longest = std::max(size_t{PENUMBRA_X11(xcb_get_maximum_request_length)(xcb)} * 4, kHeaderBytes);
    const int rows_per_request = static_cast<int>(std::clamp<size_t>((longest - kHeaderBytes) / pitch, 1, size.height));
    for (int y = 0; y < size.height; y += rows_per_request) {
      const int rows = std::min(rows_per_request, size.height - y);
      const xcb_void_cookie_t request = PENUMBRA_X11(xcb_put_image_checked)(
          xcb, XCB_IMAGE_FORMAT_Z_PIXMAP, drawable_, graphics_context_, size.width, rows, 0, static_cast<int16_t>(y), 0,
          depth_, rows * pitch, &pixels_[y * pitch]);
      if (!succeeded(xcb, request)) return false;
    }
    return true;
  }

  std::shared_ptr<X11Connection> connection_;
  uint32_t drawable_;
  uint8_t depth_;
  format::PixelLayout layout_;
  bool shares_memory_;
  uint32_t graphics_context_;
  std::optional<SharedSegment> segment_;
  std::vector<uint8_t> pixels_;
};

}  // namespace

X11DrawableInfo describe_x11_drawable(const X11Connection& connection, uint32_t drawable) {
  xcb_connection_t* xcb = connection.xcb();
  const auto geometry = query_geometry(xcb, drawable);
  if (!geometry) return {};
  xcb_generic_error_t* error = nullptr;
  const auto request = PENUMBRA_X11(xcb_get_window_attributes)(xcb, drawable);
  const auto window = own_reply(PENUMBRA_X11(xcb_get_window_attributes_reply)(xcb, request, &error));
  own_reply(error);
  return {window ? X11Drawable::kWindow : X11Drawable::kPixmap, geometry->depth};
}

std::unique_ptr<Output> open_x11_output(const std::shared_ptr<X11Connection>& connection, uint32_t drawable) {
  const auto geometry = query_geometry(connection->xcb(), drawable);
  const auto layout = geometry ? x11_pixel_layout(geometry->depth) : std::nullopt;
  return layout ? std::make_unique<X11Output>(connection, drawable, geometry->depth, *layout) : nullptr;
}

}  // namespace penumbra::window
