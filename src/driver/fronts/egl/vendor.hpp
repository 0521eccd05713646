// The driver's side of libglvnd's interface for EGL vendors.
#pragma once

#include <EGL/egl.h>

namespace penumbra::egl {

// What this thread last gave to eglBindAPI. libglvnd keeps it.
EGLenum bound_api();

}  // namespace penumbra::egl
