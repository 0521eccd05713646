// Draws batches of vertices, at once or from the buffers of a display list.
#pragma once

#include <cstdint>
#include <vector>

#include "legacy/vertex_batch.hpp"
#include "state/context.hpp"
#include "state/vertex_state.hpp"

namespace penumbra::legacy {

// Runs count indices in the element buffer.
struct Mesh {
  VertexArray arrays;
  std::vector<Run> runs;
  std::vector<Run> joined;  // The same primitives as lists of triangles, lines and points. Empty if that gains nothing.
};

// Vertices that agree in the position and in `streams`, which hold no material, become one.
Mesh make_static_mesh(Context& ctx, const VertexBatch& batch, uint64_t streams);
void draw_mesh(Context& ctx, const Mesh& mesh);

void draw_batch(Context& ctx, const VertexBatch& batch);

}  // namespace penumbra::legacy
