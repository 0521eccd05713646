// The faces of a cube map (GL 3.3 core, table 3.19).
#pragma once

namespace penumbra::sample {

struct CubeTexel {
  int face;
  int x;
  int y;
};

// The texel of the next face, for one that lies a step beyond a single edge of its own.
CubeTexel cross_cube_edge(CubeTexel texel, int size);

}  // namespace penumbra::sample
