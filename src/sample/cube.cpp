// Finds texels across the edges of a seamless cube map.
#include "sample/cube.hpp"

#include <array>
#include <cstdlib>

namespace penumbra::sample {
namespace {

// The axes of space along which a face's s and t run, and their signs. Face f looks along axis f / 2.
struct FaceAxes {
  int s_axis;
  int s_sign;
  int t_axis;
  int t_sign;
};

constexpr std::array<FaceAxes, 6> kFaceAxes = {
    {{2, -1, 1, -1}, {2, 1, 1, -1}, {0, 1, 2, 1}, {0, 1, 2, -1}, {0, 1, 1, -1}, {0, -1, 1, -1}}};

}  // namespace

CubeTexel cross_cube_edge(CubeTexel texel, int size) {
  // In half texels from the cube's centre. Folding over the edge brings the texel half a texel below the old face.
  const FaceAxes& from = kFaceAxes[texel.face];
  std::array<int, 3> point{};
  point[from.s_axis] = from.s_sign * (2 * texel.x + 1 - size);
  point[from.t_axis] = from.t_sign * (2 * texel.y + 1 - size);
  point[texel.face / 2] = texel.face % 2 == 0 ? size - 1 : 1 - size;
  const int axis = std::abs(point[from.s_axis]) > size ? from.s_axis : from.t_axis;
  const int face = 2 * axis + (point[axis] < 0 ? 1 : 0);
  const FaceAxes& to = kFaceAxes[face];
  return {face, (to.s_sign * point[to.s_axis] + size - 1) / 2, (to.t_sign * point[to.t_axis] + size - 1) / 2};
}

}  // namespace penumbra::sample
