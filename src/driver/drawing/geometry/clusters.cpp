// Cuts a sequence of triangles into clusters, keeping their order.
#include "geometry/clusters.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>
#include <limits>
#include <memory>
#include <utility>

#include "base/stats.hpp"
#include "geometry/assembler.hpp"
#include "geometry/vertex_shading.hpp"

namespace penumbra::geometry {
namespace {

constinit Counter clustering_time{"time: making clusters (ns)"};
constinit Counter vertices_welded{"geometry: vertices welded in clusters"};

class ClusterMaker {
 public:
  explicit ClusterMaker(const FixedRows& fixed) : fixed_(fixed.list()) {}

  void add(const Chunk& chunk, const VertexRows& inputs, const std::array<int, 3>& order) {
    hash_vertices(inputs);
    for (uint32_t triangle = 0; triangle < chunk.primitive_count; ++triangle) {
      if (triangle_count_ == kClusterSize || point_count_ + 3 > kClusterSize) close_cluster();
      const uint32_t at = group_.cluster_count * kClusterSize + triangle_count_++;
      for (int k = 0; k < 3; ++k) {
        const uint32_t local = chunk.corners[order[k]][triangle];
        const uint8_t vertex = find_vertex(chunk.vertex_ids[local], inputs, local);
        vertex_corners_[k][at] = vertex;
        point_corners_[k][at] = point_of_vertex_[vertex];
      }
    }
  }

  std::vector<ClusterGroup> finish() {
    if (triangle_count_) close_cluster();
    if (group_.cluster_count) close_group();
    return std::move(groups_);
  }

 private:
  using Corners = std::array<std::array<uint8_t, kGroupSize>, 3>;
  static constexpr int kTableBits = 10;

  // The multiplier is a prime near 2^32 over the golden ratio, which mixes bits well.
  void hash_vertices(const VertexRows& inputs) {
    for (uint32_t v = 0; v < inputs.vectors(); ++v) {
      Row hash{};
      for (const RowIndex row : fixed_)
        for (int lane = 0; lane < kLanes; ++lane)
          hash.bits[lane] =
              (std::rotl(hash.bits[lane], 13) ^ inputs.rows[v * inputs.stride + row].bits[lane]) * 0x9E3779B1;
      std::memcpy(&hashes_[size_t{v} * kLanes], &hash, sizeof hash);
    }
  }

  // Both tables hold guesses, so they are never cleared, and a collision only costs a duplicate.
  uint8_t find_vertex(uint32_t id, const VertexRows& inputs, uint32_t local) {
    uint32_t* const ids = &vertex_ids_[group_.first_vertices[group_.cluster_count]];
    uint8_t& guess = recent_vertices_[id % recent_vertices_.size()];
    if (guess < vertex_count_ && ids[guess] == id) return guess;
    ids[vertex_count_] = id;
    point_of_vertex_[vertex_count_] = find_point(inputs, local);
    return guess = static_cast<uint8_t>(vertex_count_++);
  }

  uint8_t find_point(const VertexRows& inputs, uint32_t local) {
    uint8_t& guess = recent_points_[hashes_[local] >> (32 - kTableBits)];
    uint32_t differences = guess >= point_count_;
    for (size_t i = 0; i < fixed_.size(); ++i) {
      const uint32_t word = inputs.word(local, fixed_[i]);
      differences |= word ^ points_[i][guess];
      points_[i][point_count_] = word;
    }
    if (differences) guess = static_cast<uint8_t>(point_count_++);
    return guess;
  }

  // A NaN does not count: its vertex is never drawn, if the input matters.
  void bound_axis(size_t axis) {
    float low = std::numeric_limits<float>::infinity(), high = -low;
    for (const uint32_t word : std::span(points_[axis].data(), point_count_)) {
      low = std::min(low, std::bit_cast<float>(word));
      high = std::max(high, std::bit_cast<float>(word));
    }
    group_.centres[axis].bits[group_.cluster_count] = std::bit_cast<uint32_t>(0.5F * low + 0.5F * high);
    group_.half_extents[axis].bits[group_.cluster_count] = std::bit_cast<uint32_t>(0.5F * high - 0.5F * low);
    group_.largest[axis] = std::max({group_.largest[axis], std::abs(low), std::abs(high)});
  }

  void close_cluster() {
    const uint32_t cluster = group_.cluster_count, vectors = (point_count_ + kLanes - 1) / kLanes;
    for (size_t i = 0; i < fixed_.size(); ++i) {
      if (i < kBoxAxes) bound_axis(i);
      std::fill(points_[i].begin() + point_count_, points_[i].end(), points_[i][point_count_ - 1]);
      for (size_t v = 0; v < vectors; ++v)
        std::memcpy(&rows_[(group_.first_vectors[cluster] + v) * fixed_.size() + i], &points_[i][v * kLanes],
                    sizeof(Row));
    }
    group_.triangle_counts[cluster] = static_cast<uint8_t>(triangle_count_);
    group_.first_vectors[cluster + 1] = static_cast<uint8_t>(group_.first_vectors[cluster] + vectors);
    group_vertices_ += vertex_count_;
    welded_ += vertex_count_ - point_count_;
    triangle_count_ = point_count_ = vertex_count_ = 0;
    if (++group_.cluster_count == kLanes) return close_group();
    group_.first_vertices[group_.cluster_count] = static_cast<uint16_t>(group_vertices_);
  }

  [[nodiscard]] std::vector<uint8_t> joined(const Corners& corners) const {
    const size_t count = size_t{group_.cluster_count} * kClusterSize;
    std::vector<uint8_t> bytes(3 * count);
    for (size_t k = 0; k < 3; ++k) std::memcpy(&bytes[k * count], corners[k].data(), count);
    return bytes;
  }

  void close_group() {
    group_.rows.assign(rows_.data(), rows_.data() + group_.first_vectors[group_.cluster_count] * fixed_.size());
    group_.point_corners = joined(point_corners_);
    if (welded_) group_.vertex_corners = joined(vertex_corners_);
    group_.vertex_ids.assign(vertex_ids_.data(), vertex_ids_.data() + std::exchange(group_vertices_, 0));
    groups_.push_back(std::exchange(group_, {}));
    vertices_welded.add(std::exchange(welded_, 0));
  }

  std::span<const RowIndex> fixed_;
  std::vector<ClusterGroup> groups_;
  std::array<uint32_t, Chunk::kMaxVertices> hashes_;

  ClusterGroup group_;
  uint32_t group_vertices_ = 0, welded_ = 0;
  Corners point_corners_{}, vertex_corners_{};
  std::array<Row, kGroupSize / kLanes * kMostFixedRows> rows_;
  std::array<uint32_t, size_t{3} * kGroupSize> vertex_ids_;

  // Of the open cluster.
  uint32_t triangle_count_ = 0, point_count_ = 0, vertex_count_ = 0;
  std::array<std::array<uint32_t, kClusterSize>, kMostFixedRows> points_{};
  std::array<uint8_t, size_t{3} * kClusterSize> point_of_vertex_;
  std::array<uint8_t, 1U << kTableBits> recent_vertices_{}, recent_points_{};
};

}  // namespace

FixedRows::FixedRows(const Draw& draw) {
  const VertexKernel& kernel = draw.setup->program->placement_kernel;
  const auto add = [&](RowIndex row) {
    if (row != kAbsent && count++ < kMostFixedRows) rows[count - 1] = row;
  };
  for (const AttributeRows& read : kernel.attributes)
    if (const Stream* stream = stream_of(draw, read.attribute); stream && !stream->divisor)
      for (const RowIndex row : read.rows) add(row);
  add(kernel.vertex_id);
  if (count > kMostFixedRows) count = 0;
}

std::vector<ClusterGroup> make_clusters(const Slice& slice, const FixedRows& fixed) {
  const ScopedTimer timer(clustering_time);
  const Draw& draw = *slice.draw;
  const auto maker = std::make_unique<ClusterMaker>(fixed);
  VertexShading shading;
  Chunk chunk;
  for (Assembler assembler(slice); assembler.fill(chunk);)
    maker->add(chunk, shading.fetch(draw.setup->program->placement_kernel, draw, chunk.ids()),
               provoking_corner_first(draw));
  return maker->finish();
}

}  // namespace penumbra::geometry
