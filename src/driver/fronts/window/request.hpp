// Which GL context answers a program's request. The rules are the same in EGL, GLX and OSMesa.
#pragma once

#include <string>
#include <string_view>

#include "state/context.hpp"

namespace penumbra::window {

struct ContextRequest {
  bool es = false;
  int major = 1;
  int minor = 0;
  bool core_profile = true;  // Counts from version 3.1.
  bool forward_compatible = false;
  bool debug = false;
  bool robust_access = false;
  bool lose_on_reset = false;
  bool no_error = false;
  bool flush_on_release = true;
};

// False for a version that Khronos never defined, or one before 3.0 that is to be forward-compatible.
bool is_defined(const ContextRequest& request);

// Why the request cannot be met, or nothing if it can.
std::string refusal(const ContextRequest& request);

// Why its flags do not go together, or with those of a context to share with, which may be null. Nothing if they do.
std::string_view conflict(const ContextRequest& request, const state::Context* share);

state::ContextConfig context_config(const ContextRequest& request);

}  // namespace penumbra::window
