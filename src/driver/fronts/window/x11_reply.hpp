// Owns what XCB returns.
#pragma once

#include <xcb/xcb.h>

#include <cstdlib>
#include <memory>

#include "window/x11_library.hpp"

namespace penumbra::window {

template <class Reply>
auto own_reply(Reply* reply) {
  return std::unique_ptr<Reply, decltype(&std::free)>(reply, &std::free);
}

// Waits for the server's verdict on a checked request.
inline bool succeeded(xcb_connection_t* xcb, xcb_void_cookie_t request) {
  return !own_reply(PENUMBRA_X11(xcb_request_check)(xcb, request));
}

}  // namespace penumbra::window
