// Bezier curves and surfaces that make vertices: GL 3.3 compatibility, section 5.1.
#pragma once

#include <array>
#include <vector>

#include "legacy/fixed_state.hpp"
#include "state/context.hpp"

namespace penumbra::legacy {

inline constexpr std::array<int, kMapKinds> kMapComponents{4, 1, 3, 1, 2, 3, 4, 3, 4};

struct MapAxis {
  int order = 1;
  float from = 0;
  float to = 1;
};

// A curve is a surface of order 1 in v.
struct EvaluatorMap {
  MapAxis u, v;
  std::vector<Float4> points;  // With v varying fastest. Components that the map lacks are as in (0, 0, 0, 1).
};

EvaluatorMap initial_map(MapKind kind);

// Issues the vertex of the enabled curves (`dimensions` 1) or surfaces (2), and leaves the current values alone.
void evaluate(Context& ctx, int dimensions, float u, float v);

// The coordinate of a grid's line, which is exact at both ends.
float grid_coordinate(const GridAxis& axis, int line);

}  // namespace penumbra::legacy
