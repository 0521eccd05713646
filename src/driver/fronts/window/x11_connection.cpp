#include "window/x11_connection.hpp"

#include <sys/socket.h>
#include <xcb/shm.h>
#include <xcb/xcb.h>

#include <cstdlib>
#include <span>

#include "window/x11_library.hpp"
#include "window/x11_reply.hpp"

namespace penumbra::window {
namespace {

bool can_draw_to(const xcb_visualtype_t& visual, int depth) {
  // Blue is in the lowest bits of every layout that we make.
  return visual._class == XCB_VISUAL_CLASS_TRUE_COLOR && (visual.blue_mask & 1) != 0 && x11_pixel_layout(depth);
}

bool is_local(xcb_connection_t* xcb) {
  sockaddr_storage address{};
  socklen_t size = sizeof address;
  const int socket = PENUMBRA_X11(xcb_get_file_descriptor)(xcb);
  return getsockname(socket, reinterpret_cast<sockaddr*>(&address), &size) == 0 && address.ss_family == AF_UNIX;
}

}  // namespace

std::shared_ptr<X11Connection> X11Connection::open_default() {
  if (!std::getenv("DISPLAY") || !PENUMBRA_X11(xcb_connect)) return nullptr;
  int screen = 0;
  xcb_connection_t* xcb = PENUMBRA_X11(xcb_connect)(nullptr, &screen);
  auto connection = std::make_shared<X11Connection>(xcb, screen, true);
  return PENUMBRA_X11(xcb_connection_has_error)(xcb) ? nullptr : connection;
}

std::shared_ptr<X11Connection> X11Connection::of_xlib(void* display) {
  // Declared here because the macros of Xlib's headers would reach the whole layer in a unity build.
  auto* get_connection = reinterpret_cast<xcb_connection_t* (*)(void*)>(find_x11_function("XGetXCBConnection"));
  auto* get_screen = reinterpret_cast<int (*)(void*)>(find_x11_function("XDefaultScreen"));
  if (!get_connection || !get_screen) return nullptr;
  return std::make_shared<X11Connection>(get_connection(display), get_screen(display), false);
}

std::shared_ptr<X11Connection> X11Connection::of_xcb(void* connection) {
  if (!PENUMBRA_X11(xcb_connect)) return nullptr;
  return std::make_shared<X11Connection>(static_cast<xcb_connection_t*>(connection), 0, false);
}

X11Connection::X11Connection(xcb_connection_t* xcb, int default_screen, bool owned)
    : xcb_(xcb), default_screen_(default_screen), owned_(owned) {}

X11Connection::~X11Connection() {
  if (owned_) PENUMBRA_X11(xcb_disconnect)(xcb_);
}

int X11Connection::screen_count() const { return PENUMBRA_X11(xcb_get_setup)(xcb_)->roots_len; }

std::vector<uint32_t> X11Connection::visuals(int screen) const {
  if (screen < 0 || screen >= screen_count()) return {};
  auto screens = PENUMBRA_X11(xcb_setup_roots_iterator)(PENUMBRA_X11(xcb_get_setup)(xcb_));
  for (int skipped = 0; skipped < screen; ++skipped) PENUMBRA_X11(xcb_screen_next)(&screens);

  std::vector<uint32_t> found;
  for (auto depths = PENUMBRA_X11(xcb_screen_allowed_depths_iterator)(screens.data); depths.rem > 0;
       PENUMBRA_X11(xcb_depth_next)(&depths)) {
    const xcb_visualtype_t* visuals = PENUMBRA_X11(xcb_depth_visuals)(depths.data);
    for (const xcb_visualtype_t& visual : std::span(visuals, depths.data->visuals_len)) {
      if (depths.data->depth != screens.data->root_depth || !can_draw_to(visual, depths.data->depth)) continue;
      found.insert(visual.visual_id == screens.data->root_visual ? found.begin() : found.end(), visual.visual_id);
    }
  }
  return found;
}

bool X11Connection::shares_memory() const {
  auto* extension = static_cast<xcb_extension_t*>(find_x11_function("xcb_shm_id"));
  if (!extension || !is_local(xcb_)) return false;
  const xcb_query_extension_reply_t* offer = PENUMBRA_X11(xcb_get_extension_data)(xcb_, extension);
  if (!offer || !offer->present) return false;
  const auto version =
      own_reply(PENUMBRA_X11(xcb_shm_query_version_reply)(xcb_, PENUMBRA_X11(xcb_shm_query_version)(xcb_), nullptr));
  return version && (version->major_version > 1 || version->minor_version >= 2);
}

std::optional<format::PixelLayout> x11_pixel_layout(int depth) {
  using format::Components;
  using format::PixelType;
  switch (depth) {
    case 16:
      return format::PixelLayout{Components::kRgb, PixelType::k565};
    case 24:
    case 32:
      return format::PixelLayout{Components::kBgra, PixelType::kUint8};
    case 30:
      return format::PixelLayout{Components::kBgra, PixelType::k2101010Rev};
    default:
      return std::nullopt;
  }
}

}  // namespace penumbra::window
