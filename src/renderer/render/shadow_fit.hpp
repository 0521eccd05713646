// Decides which shadow maps to draw, and what each looks at. It makes no GL calls.
#pragma once

#include <functional>
#include <span>
#include <vector>

#include "render/view.hpp"

namespace penumbra::render {

inline constexpr size_t kMaxShadowLayers = 128;

// One shadow map. Its depth is reversed: 1 is nearest to the light, and an empty texel holds 0.
struct ShadowLayer {
  size_t light = 0;
  glm::dmat4 to_clip{1};  // From the world.
  glm::dvec2 span{0};     // The map's width and height in model units, where clip w is 1.
  glm::dvec2 margin{0};   // The border, as a share of the map, in which a filter would reach outside.
  double spread =
      0;  // A penumbra's radius, in the units of `span`, for each unit of depth between caster and receiver.
  double widest_gap = 0;  // The difference in depth whose penumbra the map still has room for.
  bool warped = false;    // By the perspective fit.
};

struct ShadowPlan {
  int map_size = 1;
  double reach_texels = 0;  // Of the filter, unless it is soft.
  // In the order of their lights. A point uses the last of its light's layers that holds it, and is lit if none does.
  std::vector<ShadowLayer> layers;
  bool tinted = false;  // Whether any caster is translucent.
};

// Whether its soft shadow has no sharp edge, and so needs fewer texels and pixels.
inline bool is_wide(const scene::Light& light) {
  return light.type == scene::LightType::kDirectional && light.size > 15;
}

// A point of the model or the ground that the camera sees.
struct SeenPoint {
  glm::dvec3 position;
  double distance;
};

// `look` costs a pass over the scene. It is called at most once, and only if the fit depends on the view. Lights get
// layers in their order, for as long as there is room.
ShadowPlan plan_shadows(const scene::Snapshot& scene, const View& view, std::span<const scene::Light> lights,
                        const Options& options, ShadowMode mode, const std::function<std::vector<SeenPoint>()>& look);

}  // namespace penumbra::render
