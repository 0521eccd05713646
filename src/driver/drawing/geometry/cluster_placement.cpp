#include "geometry/cluster_placement.hpp"

#include <algorithm>
#include <array>
#include <bit>

#include "base/stats.hpp"

namespace penumbra::geometry {
namespace {

constinit Counter clusters_met{"geometry: clusters"};
constinit Counter clusters_culled{"geometry: clusters culled by their boxes"};

constexpr uint32_t kTrianglesWorthBoxes = 512;
// The outputs of so many stay in the first-level cache.
constexpr uint32_t kMostClustersInRun = 8;

}  // namespace

void ClusterPlacement::begin_instance(const Draw& draw, const View& view, const FixedRows& fixed, uint32_t instance,
                                      uint32_t triangles) {
  draw_ = &draw;
  view_ = &view;
  fixed_ = &fixed;
  kernel_ = &draw.setup->program->placement_kernel;
  instance_ = instance;
  shared_inputs_ = nullptr;
  if (fixed.count < kernel_->inputs) {
    // Only the rows that are not fixed will be read, but the vertex must be one that the draw may read.
    std::array<uint32_t, kLanes> vertices, instances;
    vertices.fill(first_vertex_id(draw));
    instances.fill(instance);
    shared_inputs_ = shared_fetch_.fetch(*kernel_, draw, {vertices.data(), instances.data(), 1}).rows;
  }
  is_affine_ = triangles >= kTrianglesWorthBoxes && analysis_.run(draw, view, fixed, shared_inputs_, affine_);
}

const Row* ClusterPlacement::inputs_of(const ClusterGroup& group, uint32_t first_vector, uint32_t vectors) {
  const Row* fixed = &group.rows[first_vector * fixed_->count];
  if (!shared_inputs_) return fixed;
  Row* const inputs = inputs_.reserve(size_t{vectors} * kernel_->inputs);
  for (size_t vector = 0; vector < vectors; ++vector) {
    Row* const rows = inputs + vector * kernel_->inputs;
    std::copy_n(shared_inputs_, kernel_->inputs, rows);
    for (const RowIndex row : fixed_->list()) rows[row] = *fixed++;
  }
  return inputs;
}

TriangleCorners ClusterPlacement::find_candidates(const ClusterGroup& group, CullLists& lists) {
  uint32_t left = is_affine_ ? PENUMBRA_FOR_ISA(clusters_in_sight)(*view_, affine_, group)
                             : first_lanes(static_cast<int>(group.cluster_count));
  clusters_met.add(group.cluster_count);
  clusters_culled.add(group.cluster_count - std::popcount(left));
  Row* const outputs = outputs_.reserve(size_t{kMostClustersInRun} * kClusterSize / kLanes * kernel_->outputs);
  lists.candidate_count = 0;
  while (left) {
    const uint32_t first = std::countr_zero(left);
    const uint32_t end = first + std::min<uint32_t>(std::countr_one(left >> first), kMostClustersInRun);
    const uint32_t vectors = group.first_vectors[end] - group.first_vectors[first];
    kernel_->code->run({draw_->resources, inputs_of(group, group.first_vectors[first], vectors), outputs, vectors});
    PENUMBRA_FOR_ISA(find_candidates_in_clusters)(*view_, group, first, end,
                                                  {outputs, kernel_->outputs, vectors * kLanes}, lists);
    left &= ~0U << end;
  }
  return {.point_corners = group.by_corner(group.point_corners),
          .vertex_corners = group.by_corner(group.vertex_corners.empty() ? group.point_corners : group.vertex_corners),
          .cluster_mask = ~(kClusterSize - 1),
          .first_vertices = group.first_vertices.data(),
          .vertex_ids = group.vertex_ids.data(),
          .instance_ids = nullptr,
          .instance = instance_};
}

}  // namespace penumbra::geometry
