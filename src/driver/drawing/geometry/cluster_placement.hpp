// Takes groups of clusters through the box test and the placement kernel, to the first steps of culling.
#pragma once

#include <cstdint>

#include "geometry/affine_placement.hpp"
#include "geometry/clusters.hpp"
#include "geometry/triangle_culling.hpp"
#include "geometry/vertex_shading.hpp"

namespace penumbra::geometry {

class ClusterPlacement {
 public:
  // The arguments must last while groups are culled. Boxes pay only if there are many `triangles`.
  void begin_instance(const Draw& draw, const View& view, const FixedRows& fixed, uint32_t instance,
                      uint32_t triangles);
  // Leaves the candidates in `lists`.
  TriangleCorners find_candidates(const ClusterGroup& group, CullLists& lists);

 private:
  const Row* inputs_of(const ClusterGroup& group, uint32_t first_vector, uint32_t vectors);

  const Draw* draw_ = nullptr;
  const View* view_ = nullptr;
  const FixedRows* fixed_ = nullptr;
  const VertexKernel* kernel_ = nullptr;
  uint32_t instance_ = 0;
  const Row* shared_inputs_ = nullptr;  // One vector, if some rows are not fixed.
  bool is_affine_ = false;
  AffinePlacement affine_;

  AffineAnalysis analysis_;
  VertexShading shared_fetch_;
  Scratch<Row> inputs_, outputs_;
};

}  // namespace penumbra::geometry
