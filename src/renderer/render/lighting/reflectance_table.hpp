// How much of even light a lobe reflects, for reflectance_at() in surface.glsl.
#pragma once

#include <vector>

#include "scene/math.hpp"

namespace penumbra::render {

inline constexpr int kReflectanceTableSide = 24;

// Along a row, the square root of the cosine to the eye runs from 0 to 1; from row to row, the roughness does.
// Each entry has the factors of the reflectance head on and at a graze in what GGX reflects, and what sheen reflects.
std::vector<glm::vec4> make_reflectance_table(bool with_sheen);

}  // namespace penumbra::render
