// A picture behind the model.
#pragma once

#include "render/frame.hpp"

namespace penumbra::render {

// Makes a transparent frame opaque. The picture is scaled to cover it, and cropped evenly.
void put_behind(const scene::Image& picture, Frame& frame);

}  // namespace penumbra::render
