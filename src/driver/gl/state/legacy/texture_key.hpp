// Reduces texture environments to the keys of `fixedfn`.
#pragma once

#include <array>

#include "fixedfn/key.hpp"
#include "state/context.hpp"

namespace penumbra::state::legacy {

std::array<fixedfn::TextureStage, glsl::kMaxTextureUnits> texture_stages(Context& ctx);

}  // namespace penumbra::state::legacy
