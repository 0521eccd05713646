// Ambient occlusion and a soft shadow take hundreds of rays for a smooth result. So each pixel follows a few, in a pass
// of its own, and then shares them with its neighbours on the same surface. These passes may have fewer pixels than the
// picture; the drawer's uniforms must be those of their own view.
#pragma once

#include "render/lighting/sampled_target.hpp"
#include "render/scene_drawer.hpp"

namespace penumbra::render {

// Each works out the shares that `variant` asks for, within the rectangle, and binds them to their texture units.
class ShareTargets {
 public:
  // For what hides nearly all behind it.
  void draw_for_model(SceneDrawer& drawer, const View& view, const DrawOrder& order, Variant variant,
                      const glm::ivec4& rectangle);
  void draw_for_ground(SceneDrawer& drawer, const View& view, Variant variant, const glm::ivec4& rectangle);

 private:
  SampledTarget receivers_;
  std::array<SampledTarget, 2> model_;
  std::array<SampledTarget, 2> ground_;
};

}  // namespace penumbra::render
