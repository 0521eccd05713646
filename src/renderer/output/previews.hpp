// Pictures of a frame's data, for people to look at. Both give opaque RGBA.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace penumbra::output {

// From yellow at the nearest distance to violet at the farthest; black where nothing is hit.
std::vector<uint8_t> depth_preview(std::span<const float> depth);

// The picture in pale grey, and red where surfaces fight.
std::vector<uint8_t> fights_preview(std::span<const uint8_t> rgba, std::span<const uint8_t> fighting);

}  // namespace penumbra::output
