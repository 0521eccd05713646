// The driver's side of libglvnd's interface for GLX vendors.
#pragma once

namespace penumbra::glx {

// The function that libGLX_penumbra exports as __glx_Main.
void* vendor_main();

}  // namespace penumbra::glx
