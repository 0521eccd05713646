// Culling and sorting. The sorts are stable, so that ties go by the scene's order.
#include "render/draw_order.hpp"

#include <algorithm>
#include <cmath>

namespace penumbra::render {
namespace {

constexpr uint32_t kWholePart = UINT32_MAX;

// A triangle, line or point.
struct SortedElement {
  float view_z;
  uint32_t draw;
  uint32_t index;
};

std::vector<SortedElement> elements_back_to_front(std::span<const Draw> draws, const View& view, bool refraction) {
  std::vector<SortedElement> elements;
  for (uint32_t draw = 0; draw < draws.size(); ++draw) {
    if (const scene::Part& part = *draws[draw].part; refraction && is_refracting(*part.material)) {
      elements.push_back(
          {static_cast<float>(part.local_bounds.transformed(view.from_world * part.to_world).max.z), draw, kWholePart});
      continue;
    }
    const scene::Geometry& geometry = *draws[draw].part->geometry;
    const glm::dvec4 to_z = glm::transpose(view.from_world * draws[draw].part->to_world)[2];
    const size_t corners = scene::vertices_per_element(geometry.topology);
    const size_t count = scene::element_count(geometry);
    for (uint32_t i = 0; i < count; ++i) {
      glm::dvec3 sum(0);
      for (size_t corner = 0; corner < corners; ++corner)
        sum += geometry.positions[scene::vertex_at(geometry, i * corners + corner)];
      const auto z = static_cast<float>(glm::dot(to_z, glm::dvec4(sum / static_cast<double>(corners), 1)));
      if (std::isfinite(z)) elements.push_back({z, draw, i});
    }
  }
  std::ranges::stable_sort(elements, {}, &SortedElement::view_z);
  return elements;
}

DrawList sort_back_to_front(std::span<const Draw> whole_parts, const View& view, Resident& resident, bool refraction) {
  DrawList list;
  std::span<const uint32_t> indices;
  for (const SortedElement& element : elements_back_to_front(whole_parts, view, refraction)) {
    const scene::Part* part = whole_parts[element.draw].part;
    if (element.index == kWholePart) {
      list.draws.push_back({part});
      continue;
    }
    if (list.draws.empty() || list.draws.back().part != part) {
      list.draws.push_back({part, list.indices.size()});
      indices = resident.indices(*part);
    }
    const size_t corners = scene::vertices_per_element(part->geometry->topology);
    for (size_t corner = element.index * corners; corner < (element.index + 1) * corners; ++corner) {
      list.indices.push_back(indices.empty() ? static_cast<uint32_t>(corner) : indices[corner]);
    }
    list.draws.back().index_count += corners;
  }
  return list;
}

DrawList sort_front_to_back(std::span<const Draw> draws, const View& view) {
  std::vector<std::pair<double, Draw>> keyed;
  for (const Draw& draw : draws) {
    const glm::dvec3 centre = scene::transform_point(draw.part->to_world, draw.part->local_bounds.centre());
    keyed.emplace_back(-scene::transform_point(view.from_world, centre).z, draw);
  }
  std::ranges::stable_sort(keyed, {}, &std::pair<double, Draw>::first);
  DrawList list;
  for (const auto& [distance, draw] : keyed) list.draws.push_back(draw);
  return list;
}

}  // namespace

bool is_blended(const scene::Material& material) {
  return material.alpha_mode == scene::AlphaMode::kBlend || (material.transmission > 0 && !material.unlit);
}

bool is_refracting(const scene::Material& material) {
  constexpr float kLeastBlurring = 0.12F;  // Below this roughness, the blur is about a pixel.
  return material.transmission > 0 && !material.unlit && material.ior != 1 &&
         (material.thickness > 0 || material.roughness > kLeastBlurring);
}

DrawOrder order_draws(const scene::Snapshot& scene, const View& view, Resident& resident, bool refraction) {
  std::vector<Draw> draws = parts_in(scene, view.world_to_clip()).draws;
  const auto sorted_finely = std::ranges::stable_partition(draws, [&](const Draw& draw) {
    return view.range.buffer != DepthBuffer::kNone && !is_blended(*draw.part->material);
  });
  return {sort_front_to_back({draws.begin(), sorted_finely.begin()}, view),
          sort_back_to_front(sorted_finely, view, resident, refraction)};
}

DrawList parts_in(const scene::Snapshot& scene, const glm::dmat4& to_clip) {
  DrawList list;
  for (const scene::Part& part : scene.parts) {
    if (may_be_seen(part.local_bounds, to_clip * part.to_world)) list.draws.push_back({&part});
  }
  return list;
}

}  // namespace penumbra::render
