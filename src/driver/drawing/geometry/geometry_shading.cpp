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

void GeometryShading::begin(const Draw& draw, const Chunk& chunk) {
  draw_ = &draw;
  chunk_ = &chunk;
  kernel_ = &draw.setup->program->geometry;
  first_provokes_ = draw.setup->state->primitive.first_vertex_provokes;
  next_invocation_ = 0;
  end_ = kernel_->vertices_in == corner_count(draw.call.primitive) ? chunk.primitive_count * kernel_->invocations : 0;
  vertices_ = feeder_.run(kernel_->feeder, draw, chunk.ids());
}

uint32_t GeometryShading::run_next() {
  const uint32_t most_vectors = std::clamp(kCachedOutputRows / kernel_->code->output_rows(), 1U, kMaxVectorsInRun);
  invocations_ = std::min(end_ - next_invocation_, most_vectors * kLanes);
  const uint32_t vectors = (invocations_ + kLanes - 1) / kLanes;
  if (vectors == 0) return 0;
  Row* const inputs = inputs_.reserve(size_t{vectors} * kernel_->code->input_rows());
  PENUMBRA_FOR_ISA(gather_corners)(*kernel_, vertices_, *chunk_, next_invocation_, vectors, inputs);
  kernel_->code->run({draw_->resources, inputs, outputs_.reserve(size_t{vectors} * kernel_->code->output_rows()),
                      vectors, lanes_of_run(invocations_).data()});
  next_invocation_ += invocations_;
  return vectors;
}

GeometryShading::Emitted GeometryShading::emitted_by(uint32_t vector, uint32_t stream) {
  const Row* const counts = outputs_.data() + size_t{vector} * kernel_->code->output_rows();
  const size_t room = size_t{kLanes} * (kernel_->max_vertices + 1);
  const std::array corners{corners_[0].reserve(room), corners_[1].reserve(room), corners_[2].reserve(room)};
  uint8_t* const flags = flags_.reserve(room);
  const auto shared = static_cast<uint32_t>(kernel_->corners_out - 1);

  VertexRows vertices{counts + 1, rows_per_vertex(*kernel_), 0};
  const auto mark_row = static_cast<RowIndex>(vertices.stride - 1);
  uint32_t count = 0;
  for (uint32_t lane = 0; lane < std::min<uint32_t>(invocations_ - vector * kLanes, kLanes); ++lane) {
    const uint32_t end = std::min<uint32_t>(counts->bits[lane], kernel_->max_vertices) * kLanes;
    vertices.count = std::max(vertices.count, end);
    for (uint32_t vertex = lane, in_strip = 0; vertex < end; vertex += kLanes, ++in_strip) {
      const uint32_t mark = vertices.word(vertex, mark_row);
      if (mark) in_strip = 0;
      if (in_strip < shared || (mark == ir::kTrueBits ? 0 : mark) != stream) continue;
      for (uint32_t k = 0; k <= shared; ++k) corners[k][count] = static_cast<uint16_t>(vertex - (shared - k) * kLanes);
      if (shared == 2 && in_strip % 2) std::swap(corners[1][count], corners[first_provokes_ ? 2 : 0][count]);
      flags[count++] = kAllEdges | (shared == 2 || in_strip == shared ? kRestartsStipple : 0);
    }
  }
  for (uint16_t* const list : corners) std::fill_n(list + count, kLanes, 0);
  return {vertices, {kernel_->corners_out, count, {corners[0], corners[1], corners[2]}, flags}};
}

}  // namespace penumbra::geometry
