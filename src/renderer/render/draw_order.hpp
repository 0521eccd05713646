// Which parts a pass draws, and in what order.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "render/resident.hpp"
#include "render/view.hpp"

namespace penumbra::render {

struct Draw {
  const scene::Part* part;
  size_t first_index = 0;
  size_t index_count = 0;  // 0 for the whole part; else a run of DrawList::indices.
};

struct DrawList {
  std::vector<Draw> draws;
  std::vector<uint32_t> indices;
};

struct DrawOrder {
  DrawList front_to_back;  // Opaque parts.
  DrawList back_to_front;  // Blended ones, triangle by triangle; all of them if there is no depth buffer.
};

bool is_blended(const scene::Material& material);

// What passing() in part.frag reads of a material that transmits.
inline constexpr std::array kMapsOfPassingLight{scene::kBaseColorMap, scene::kMetallicRoughnessMap,
                                                scene::kTransmissionMap, scene::kThicknessMap};

// Whether what lies behind it is bent or blurred, which blending cannot do.
bool is_refracting(const scene::Material& material);
inline bool refracts_light(const Options& options) {
  return !options.plain && options.depth_buffer != DepthBuffer::kNone;
}

// With `refraction`, a refracting part is sorted whole, by its nearest corner, and so comes after what it holds.
DrawOrder order_draws(const scene::Snapshot& scene, const View& view, Resident& resident, bool refraction = false);

// Whole parts, in the scene's order.
DrawList parts_in(const scene::Snapshot& scene, const glm::dmat4& to_clip);

}  // namespace penumbra::render
