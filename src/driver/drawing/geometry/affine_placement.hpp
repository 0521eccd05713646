// Most vertex shaders place a vertex by matrices alone. This finds their product, so that a box around many vertices
// can be placed in their stead.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "base/settings.hpp"
#include "geometry/clusters.hpp"
#include "geometry/view.hpp"

namespace penumbra::geometry {

// factors . (inputs, 1). The shader's own float result differs from that by less than errors . (|inputs|, 1), which
// also leaves room for evaluating the form itself in float.
struct AffineForm {
  std::array<float, kBoxAxes + 1> factors, errors;
};

struct AffinePlacement {
  AffineForm x, y, w;
  // A primitive is not drawn if one of these is negative at all its vertices.
  std::array<AffineForm, 6 + ir::kClipDistances> planes;
  size_t plane_count = 0;
};

class AffineAnalysis {
 public:
  // The inputs are the fixed rows; lane 0 of `inputs` holds the values of the other rows. False if the position is not
  // affine in them.
  bool run(const Draw& draw, const View& view, const FixedRows& fixed, const Row* inputs, AffinePlacement& placement);

  struct Term {
    enum class Kind : uint8_t { kSameBits, kAffine, kUnknown };
    using Factors = std::array<double, kBoxAxes + 1>;

    Kind kind;
    uint32_t bits;       // If they are the same for all vertices.
    uint32_t roundings;  // On the longest way here.
    Factors factors;
    Factors sizes;  // What the factors would be if nothing cancelled.
  };

 private:
  bool follow(const Draw& draw, const FixedRows& fixed, const Row* inputs);

  std::vector<Term> terms_, outputs_;
};

// The clusters that may cover a sample.
PENUMBRA_DECLARE_PER_ISA(LaneBits clusters_in_sight(const View& view, const AffinePlacement& placement,
                                                    const ClusterGroup& group))

}  // namespace penumbra::geometry
