// Reduces texture environments to the keys of `fixedfn`.
#pragma once

#include <array>

#include "fixedfn/key.hpp"
#include "legacy/common.hpp"
#include "state/context.hpp"

namespace penumbra::legacy {

std::array<fixedfn::TextureStage, kMaxTextureUnits> texture_stages(Context& ctx);

}  // namespace penumbra::legacy
