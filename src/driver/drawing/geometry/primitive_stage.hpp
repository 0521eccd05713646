// The general path from shaded vertices to the triangles of a batch: any primitive, with clipping, polygon modes and
// layers.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "geometry/clipper.hpp"
#include "geometry/primitive_writer.hpp"
#include "geometry/vertex_shading.hpp"

namespace penumbra::geometry {

// Corners are in the order of a Chunk's.
struct PrimitiveList {
  int corner_count = 0;  // 1, 2 or 3.
  uint32_t count = 0;
  std::array<const uint16_t*, 3> corners{};  // Padded to whole vectors with valid ones.
  const uint8_t* flags = nullptr;
  const uint32_t* ids = nullptr;  // Null after a geometry shader.
  bool obeys_edge_flags = false;
  bool is_consecutive = false;  // The corners are the vertices, in order.

  [[nodiscard]] PrimitiveList part(uint32_t first, uint32_t end) const {
    PrimitiveList list{corner_count, end - first, {}, flags + first, ids ? ids + first : nullptr, obeys_edge_flags};
    for (int k = 0; k < corner_count; ++k) list.corners[k] = corners[k] + first;
    return list;
  }
};

// Each has room for whole vectors.
struct ProjectedVertices {
  ScreenVertex* screen;
  Outcode* outcodes;
};

PENUMBRA_DECLARE_PER_ISA(void project_vertices(const View& view, const VertexRows& placements,
                                               ProjectedVertices projected))

// What a selected primitive needs, in the bits above its number.
inline constexpr uint32_t kNeedsClipping = 1U << 31;
inline constexpr uint32_t kIsClockwise = 1U << 30;  // Known only if it needs no clipping.
inline constexpr uint32_t kOnlyRestartsStipple = 1U << 29;
inline constexpr uint32_t kPrimitiveNumber = kOnlyRestartsStipple - 1;

// Lists the filled triangles that may cover a sample, and returns how many. May write a vector more.
PENUMBRA_DECLARE_PER_ISA(uint32_t select_triangles(const View& view, ProjectedVertices projected,
                                                   const PrimitiveList& triangles, uint32_t* selected))

class PrimitiveStage {
 public:
  explicit PrimitiveStage(BatchBuilder& builder) : builder_(builder), writer_(builder) {}

  void begin_draw(const View& view, std::vector<pipeline::CapturedPrimitive>* captured);

  // Whether any of the primitives may be drawn. If so, `draw` follows, while the arguments still hold.
  bool select(const VertexRows& placements, const PrimitiveList& primitives);
  [[nodiscard]] bool needs_varyings() const { return writer_.varying_count() != 0; }
  // `varyings` are read only if they are needed.
  void draw(const VertexRows& varyings);

 private:
  using Corners = std::array<uint32_t, 3>;

  // A polygon after clipping.
  struct Outline {
    std::array<Corner, ClipPolygon::kMaxVertices> corners;
    std::array<bool, ClipPolygon::kMaxVertices> starts_edge;
    std::array<int, ClipPolygon::kMaxVertices> origins;  // As ClipVertex::corner.
    int count = 0;
  };

  void select_by_outcodes();
  void drop_by_cull_distances();
  [[nodiscard]] Corners corners_of(uint32_t primitive) const;
  [[nodiscard]] PrimitiveSource source_of(uint32_t primitive, const Corners& corners) const;
  [[nodiscard]] const float* varyings_of(uint32_t vertex) const;
  [[nodiscard]] Corner corner_of(uint32_t vertex) const { return {screen_.data()[vertex], varyings_of(vertex)}; }
  [[nodiscard]] Outcode outcode_of(uint32_t vertex) const { return outcodes_.data()[vertex]; }
  [[nodiscard]] float point_size_of(uint32_t vertex) const;
  [[nodiscard]] ClipVertex clip_vertex_of(uint32_t vertex, int corner) const;
  [[nodiscard]] Outcode planes_for(bool filled) const;
  Corner corner_after_clipping(const ClipVertex& vertex, std::span<const uint32_t> corners, int slot);

  void draw_line(uint32_t primitive);
  void draw_plain_triangle(uint32_t primitive, bool clockwise);
  uint16_t batch_vertex(uint32_t vertex);
  void draw_polygon(uint32_t primitive);
  [[nodiscard]] double winding_of(const Outline& outline, const Corners& corners) const;
  void make_outline(uint32_t primitive, const Corners& corners, Outcode planes, Outline& outline);
  void offset_outline(Outline& outline) const;

  BatchBuilder& builder_;
  PrimitiveWriter writer_;
  const View* view_ = nullptr;
  const pipeline::PrimitiveState* state_ = nullptr;
  const Kernels* program_ = nullptr;

  VertexRows placements_;
  PrimitiveList primitives_;
  bool plain_triangles_ = false;  // Filled, and not captured.
  Scratch<ScreenVertex> screen_;
  Scratch<Outcode> outcodes_;
  Scratch<uint32_t> selected_;
  uint32_t selected_count_ = 0;
  Scratch<float> varyings_, clipped_varyings_;
  Scratch<uint32_t> serials_;  // For each vertex: one more than its serial number in the builder, or 0.
};

}  // namespace penumbra::geometry
