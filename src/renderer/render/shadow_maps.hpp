// The depth textures of a ShadowPlan. If the scene has translucent casters, each layer has a twin with the depth of the
// nearest of those, and a picture of what they let through.
#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "render/scene_drawer.hpp"
#include "render/shadow_fit.hpp"

namespace penumbra::render {

class ShadowMaps {
 public:
  ShadowMaps();

  // Draws the layers that differ from the last call's, and binds them all to their texture units.
  void update(const std::shared_ptr<const scene::Snapshot>& scene, const ShadowPlan& plan, ShadowMode mode,
              SceneDrawer& drawer);

 private:
  void allocate(int size, size_t layers, bool tinted);
  void begin_layer(size_t layer) const;
  void draw_tints(size_t layer, size_t twin, Pass pass, const DrawList& casters, SceneDrawer& drawer) const;

  gl::Texture texture_;
  gl::Texture tints_;
  gl::Framebuffer framebuffer_;
  gl::Framebuffer tint_framebuffer_;
  gl::Sampler comparing_;
  gl::Sampler plain_;
  int size_ = 0;
  bool tinted_ = false;
  std::shared_ptr<const scene::Snapshot> scene_;
  std::vector<std::optional<glm::dmat4>> drawn_;  // For each layer, the projection of `scene_` that it holds.
};

}  // namespace penumbra::render
