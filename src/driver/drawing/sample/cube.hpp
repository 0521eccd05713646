// Cube maps: from a direction to a face (GL 4.6, table 8.19), and across the edges of a seamless one. Private to this
// layer.
#pragma once

#include <array>

#include "sample/texel_code.hpp"

namespace penumbra::sample {

using Vector3 = std::array<Float, 3>;

class CubeFace {
 public:
  explicit CubeFace(const Vector3& direction);

  [[nodiscard]] Int number() const;
  [[nodiscard]] Vector3 coordinates() const { return {s_ + 0.5F, t_ + 0.5F, 0.0F}; }
  // The step on the face for a step of the direction.
  [[nodiscard]] Vector3 step_on_face(const Vector3& step) const;

 private:
  [[nodiscard]] Float major_of(const Vector3& vector) const;
  [[nodiscard]] Vector3 turn(const Vector3& vector) const;

  Bool along_y_, along_z_, negative_;
  Float half_inverse_, s_, t_;
};

struct CubeTexel {
  Int face, x, y;
};

// The texel that stands at (x, y) of a face, where each may lie one step outside. Past a corner there is none, and one
// of the three that meet there stands in.
CubeTexel across_cube_edges(const CubeTexel& texel, Int size);

}  // namespace penumbra::sample
