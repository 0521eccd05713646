// Keeps a Connection for each Display, until the program closes it.
#include "glx/objects.hpp"

// Declares the hook for a closing display.
#include <X11/Xlibint.h>
#undef min
#undef max

namespace penumbra::glx {
namespace {

window::Handles<Connection>& connections() { return window::process_wide<window::Handles<Connection>>(); }

// A surface that is still current outlives its connection, and then shows nothing.
int close_connection(Display* display, XExtCodes* /*codes*/) {
  if (const std::shared_ptr<Connection> closing = connections().remove(display)) closing->x11->mark_closed();
  return 0;
}

}  // namespace

std::shared_ptr<Connection> connection_of(Display* display) {
  if (std::shared_ptr<Connection> known = connections().find(display)) return known;
  const auto made = std::make_shared<Connection>();
  made->x11 = window::X11Connection::of_xlib(display);
  if (!made->x11) fail(BadImplementation);
  std::shared_ptr<Connection> kept = connections().add(display, made);
  if (kept == made)
    if (const XExtCodes* codes = PENUMBRA_X11(XAddExtension)(display))
      PENUMBRA_X11(XESetCloseDisplay)(display, codes->extension, close_connection);
  return kept;
}

}  // namespace penumbra::glx
