// Emitted vertex m of lane i is vertex 16 * m + i of its vector's rows, so nothing is copied.
#include "geometry/geometry_shading.hpp"

#include <algorithm>

namespace penumbra::geometry {
namespace {

constexpr uint32_t kCachedOutputRows = 1024;

uint32_t rows_per_vertex(const GeometryKernel& kernel) {
  return static_cast<uint32_t>(kernel.code->outputs().size()) + 1;
}

}  // namespace

Assembler::Limits GeometryShading::limits_for(const GeometryKernel& kernel) {
  const uint32_t vectors = std::max(kCachedOutputRows / kernel.code->output_rows(), 1U);
  return {.primitives = std::min(vectors * kLanes, Chunk::kMaxPrimitives)};
}

uint32_t GeometryShading::run(const Draw& draw, const Chunk& chunk) {
  kernel_ = &draw.setup->program->geometry;
  invocations_ = chunk.primitive_count;
  first_provokes_ = draw.setup->state->primitive.first_vertex_provokes;
  if (kernel_->vertices_in != corner_count(draw.call.primitive)) return 0;
  const size_t vectors = (invocations_ + kLanes - 1) / kLanes;
  Row* const inputs = inputs_.reserve(vectors * kernel_->vertices_in * kernel_->input_sources.size());
  PENUMBRA_FOR_ISA(gather_corners)(*kernel_, feeder_.run(kernel_->feeder, draw, chunk.ids()), chunk, inputs);
  kernel_->code->run({draw.resources, inputs, outputs_.reserve(vectors * kernel_->code->output_rows()),
                      static_cast<uint32_t>(vectors)});
  return vectors;
}

GeometryShading::Emitted GeometryShading::emitted_by(uint32_t vector) {
  const Row* const counts = outputs_.data() + size_t{vector} * kernel_->code->output_rows();
  const size_t room = size_t{kLanes} * (kernel_->max_vertices + 1);
  const std::array corners{corners_[0].reserve(room), corners_[1].reserve(room), corners_[2].reserve(room)};
  uint8_t* const flags = flags_.reserve(room);
  const auto shared = static_cast<uint32_t>(kernel_->corners_out - 1);

  VertexRows vertices{counts + 1, rows_per_vertex(*kernel_), 0};
  const auto starts_strip = static_cast<RowIndex>(vertices.stride - 1);
  uint32_t count = 0;
  for (uint32_t lane = 0; lane < std::min<uint32_t>(invocations_ - vector * kLanes, kLanes); ++lane) {
    const uint32_t end = std::min<uint32_t>(counts->bits[lane], kernel_->max_vertices) * kLanes;
    vertices.count = std::max(vertices.count, end);
    for (uint32_t vertex = lane, in_strip = 0; vertex < end; vertex += kLanes, ++in_strip) {
      if (vertices.word(vertex, starts_strip)) in_strip = 0;
      if (in_strip < shared) continue;
      for (uint32_t k = 0; k <= shared; ++k) corners[k][count] = static_cast<uint16_t>(vertex - (shared - k) * kLanes);
      if (shared == 2 && in_strip % 2) std::swap(corners[1][count], corners[first_provokes_ ? 2 : 0][count]);
      flags[count++] = kAllEdges | (shared == 2 || in_strip == shared ? kStartsFigure : 0);
    }
  }
  for (uint16_t* const list : corners) std::fill_n(list + count, kLanes, 0);
  return {vertices, {kernel_->corners_out, count, {corners[0], corners[1], corners[2]}, flags}};
}

}  // namespace penumbra::geometry
