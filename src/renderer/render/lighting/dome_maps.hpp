// The depth textures of a Dome.
#pragma once

#include <memory>

#include "render/lighting/dome.hpp"
#include "render/scene_drawer.hpp"

namespace penumbra::render {

class DomeMaps {
 public:
  // Draws them, unless they are those of the last call. They stay bound to their texture unit.
  void update(const std::shared_ptr<const scene::Snapshot>& scene, const Dome& dome, SceneDrawer& drawer);

  // How far above its surface a receiver must lie, in radii, for the maps not to hold that surface above it.
  [[nodiscard]] double lift() const { return lift_; }

 private:
  gl::Texture texture_;
  gl::Framebuffer framebuffer_;
  gl::VertexArray vertex_array_;
  gl::Buffer positions_;
  gl::Buffer indices_;
  int size_ = 0;
  std::shared_ptr<const scene::Snapshot> scene_;
  Dome dome_;
  double lift_ = 0;
};

}  // namespace penumbra::render
