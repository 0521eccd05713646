// The depth textures of a ShadowPlan.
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
  void allocate(int size, size_t layers);

  gl::Texture texture_;
  gl::Framebuffer framebuffer_;
  gl::Sampler comparing_;
  gl::Sampler plain_;
  int size_ = 0;
  std::shared_ptr<const scene::Snapshot> scene_;
  std::vector<std::optional<glm::dmat4>> drawn_;  // For each layer, the projection of `scene_` that it holds.
};

}  // namespace penumbra::render
