// The rays of a lens that is no pinhole, one through each pixel's centre, sorted for the rasteriser of ray_caster.cpp.
//
// They are shared out among *faces*: pinholes at the camera's place. A narrow lens has one; a wide one has those sides
// of a cube that it looks through. On each face a grid lists the rays that pass through each cell, so that a triangle
// finds the few that it may cover, as in the irregular Z-buffer of Johnson and others (2005).
#pragma once

#include <vector>

#include "render/optics.hpp"

namespace penumbra::render {

struct LensFace {
  struct Ray {
    glm::vec3 direction;
    uint32_t pixel;
  };

  glm::dmat3 axes{1};  // From the face's to the camera's. It looks down its -Z.
  glm::dvec2 low{0};   // The rays' extent, at distance 1 along that axis.
  glm::dvec2 high{0};
  double finest_step = 0;  // There, the least distance from one pixel to the next.

  glm::ivec2 cells{0};
  glm::dvec2 cell_size{0};
  std::vector<Ray> rays;         // Cell by cell, and row by row.
  std::vector<uint32_t> starts;  // Of each cell's rays, and then their end.

  // Where a direction in the camera's axes crosses the plane at distance 1.
  [[nodiscard]] glm::dvec2 place_of(const glm::dvec3& direction) const {
    const glm::dvec3 turned = direction * axes;
    return glm::dvec2(turned) / -turned.z;
  }
  // The nearest one, for a place outside the grid.
  [[nodiscard]] glm::ivec2 cell_of(const glm::dvec2& place) const {
    return glm::clamp((place - low) / cell_size, glm::dvec2(0), glm::dvec2(cells - 1));
  }
};

class LensRays {
 public:
  static constexpr uint8_t kNoFace = 255;

  LensRays(const Camera& camera, Resolution resolution);

  // Whether another camera has the same rays, wherever it stands.
  [[nodiscard]] bool suits(const Camera& camera, Resolution resolution) const;
  // How far a pixel's place on its face moves for a step to the right, and for one down.
  [[nodiscard]] glm::dmat2 footprint(int x, int y) const;

  Resolution resolution;
  Optics optics;
  std::vector<glm::vec3> directions;  // For each pixel: of unit length, or zero if it has no ray.
  std::vector<uint8_t> face_of;       // For each pixel.
  std::vector<LensFace> faces;

 private:
  void share_out();
  void measure(uint8_t face);
  void sort_into_cells(uint8_t face);

  Camera camera_;
};

}  // namespace penumbra::render
