// Finds texels across the edges of a seamless cube map (GL 3.3 core, table 3.19).
#pragma once

#include <array>
#include <cstdint>

namespace penumbra::sample {

struct CubeTexel {
  int face;
  int x;
  int y;
};

// The axes of space along which a face's s and t run, and their signs. Face f looks along axis f / 2.
struct FaceAxes {
  int s_axis;
  int s_sign;
  int t_axis;
  int t_sign;
};

inline constexpr std::array<FaceAxes, 6> kFaceAxes = {
    {{2, -1, 1, -1}, {2, 1, 1, -1}, {0, 1, 2, 1}, {0, 1, 2, -1}, {0, 1, 1, -1}, {0, -1, 1, -1}}};

// The texel of the next face, for one that lies a step beyond a single edge of its own.
constexpr CubeTexel cross_cube_edge(CubeTexel texel, int size) {
  // In half texels from the cube's centre. Folding over the edge brings the texel half a texel below the old face.
  const FaceAxes& from = kFaceAxes[texel.face];
  std::array<int, 3> point{};
  point[from.s_axis] = from.s_sign * (2 * texel.x + 1 - size);
  point[from.t_axis] = from.t_sign * (2 * texel.y + 1 - size);
  point[texel.face / 2] = texel.face % 2 == 0 ? size - 1 : 1 - size;
  const int axis = texel.x < 0 || texel.x >= size ? from.s_axis : from.t_axis;
  const int face = 2 * axis + (point[axis] < 0 ? 1 : 0);
  const FaceAxes& to = kFaceAxes[face];
  return {face, (to.s_sign * point[to.s_axis] + size - 1) / 2, (to.t_sign * point[to.t_axis] + size - 1) / 2};
}

// Where a step over an edge lands: on `face`, with each coordinate at 0 or the last texel, and running along the edge
// by a slope of -1, 0 or 1. A nibble each for the face, x and y; a coordinate's is its end, plus 2 * (slope + 1).
// The index is 2 * face, plus 1 for the far edge; the lower half is for a step along x, the upper along y.
inline constexpr auto kCubeCrossings = [] {
  std::array<uint32_t, 16> table{};
  for (int edge = 0; edge < 12; ++edge)
    for (int axis = 0; axis < 2; ++axis) {
      const auto crossed = [&](int along) {
        const int beyond = edge % 2 == 0 ? -1 : 2;
        return cross_cube_edge({edge / 2, axis == 0 ? beyond : along, axis == 0 ? along : beyond}, 2);
      };
      const CubeTexel first = crossed(0), second = crossed(1);
      const uint32_t fields =
          first.face | (first.x | (second.x - first.x + 1) << 1) << 4 | (first.y | (second.y - first.y + 1) << 1) << 8;
      table[edge] |= fields << 16 * axis;
    }
  return table;
}();

}  // namespace penumbra::sample
