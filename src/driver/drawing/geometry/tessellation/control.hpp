// The stages before the tessellator: the vertex shader on a patch's vertices, and the control shader. A lane is a patch
// and a vector is one vertex of sixteen patches, so gl_InvocationID is the same in all lanes and nothing is gathered.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "geometry/tessellation/tessellator.hpp"
#include "geometry/vertex_shading.hpp"
#include "shading/group_shader.hpp"

namespace penumbra::geometry {

// Sixteen patches lie in these rows, and then in the outputs of each vertex. Those of the whole patch go with the
// first.
inline constexpr uint32_t kPrimitiveIdRow = 0, kFirstLevelRow = 1, kPatchHeadRows = 7;

class ControlStage {
 public:
  using MakeFeeder = std::function<VertexKernel(std::span<const ir::Slot> wanted)>;
  ControlStage(const pipeline::Shaders& shaders, const MakeFeeder& make_feeder);

  // The row that holds a slot, for a patch's first vertex.
  [[nodiscard]] std::optional<uint32_t> row_of(ir::Slot slot) const;
  [[nodiscard]] uint32_t rows_in_vertex() const { return static_cast<uint32_t>(outputs_.size()); }

  ir::Layout layout;  // The evaluation shader's.
  VertexKernel feeder;
  std::optional<shading::GroupShader> shader;  // Without it, patches are as the vertex shader leaves them.

 private:
  shading::Surroundings surround(ir::KernelBuilder& code, const shading::GroupPlace& place) const;

  std::span<const ir::Slot> outputs_;
};

// The patches that a thread is tessellating. They must stay until the last of their vertices has been evaluated.
class Patches {
 public:
  static Patches& of_thread();

  // At most kMostPatches of the slice's, counted through its instances.
  void shade(const Slice& slice, uint64_t first, uint32_t count);
  void tessellate(Chunk& chunk, std::function<void()> take) const;

  [[nodiscard]] const Row* rows() const { return rows_.data(); }
  [[nodiscard]] uint32_t rows_in_group() const { return rows_in_group_; }  // Of sixteen.
  [[nodiscard]] uint32_t vertices() const { return vertices_; }            // Of each.

 private:
  const Row* shade_vertices(const Slice& slice, uint64_t first, uint32_t count, Row& primitive_ids);
  void fill_levels(const Draw& draw, Row* group) const;

  const ControlStage* stage_ = nullptr;
  uint32_t count_ = 0, vertices_ = 0, rows_in_group_ = 0;
  Scratch<Row> rows_;
  VertexShading shading_;
};

}  // namespace penumbra::geometry
