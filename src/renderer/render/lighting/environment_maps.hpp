// The surroundings, as the driver holds them. Each texture is made when it is first needed, and stays bound to its
// unit.
#pragma once

#include <optional>
#include <string>

#include "render/lighting/surroundings.hpp"
#include "render/scene_drawer.hpp"

namespace penumbra::render {

inline constexpr int kReflectionLevels = 6;

class EnvironmentMaps {
 public:
  // Those of a panorama's file, or the studio if the path is empty. The file is read again once it has changed.
  const Surroundings& choose(const std::string& hdri_file);

  // These are for the surroundings that were last chosen. The first changes the framebuffer.
  void prepare_reflections(SceneDrawer& drawer);
  void prepare_sky();

  void prepare_reflectance_table(bool with_sheen);

 private:
  [[nodiscard]] const Surroundings& chosen() const { return from_file_ ? *from_file_ : studio(); }

  std::optional<Surroundings> from_file_;
  std::string path_;
  scene::FileStamp stamp_;
  std::optional<gl::Texture> reflections_;
  std::optional<gl::Texture> sky_;
  std::optional<gl::Texture> table_;
  bool table_has_sheen_ = false;
};

}  // namespace penumbra::render
