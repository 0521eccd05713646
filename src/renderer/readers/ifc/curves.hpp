// Points, placements, curves and profiles. Arguments go by their places, which IFC 2x3, 4 and 4.3 share.
#pragma once

#include "readers/common/shapes.hpp"
#include "readers/ifc/step.hpp"

namespace penumbra::scene::ifc {

inline constexpr int kCircleSides = 32;

// A list of two or three numbers.
glm::dvec3 vector_of(const Value& list);

// The methods throw Unsupported, and Error for what is malformed.
class CurveReader {
 public:
  explicit CurveReader(const StepFile& file);

  [[nodiscard]] glm::dvec3 point(const Value& reference) const { return vector_of(file_[reference][0]); }
  [[nodiscard]] glm::dvec3 direction(const Value& reference, const glm::dvec3& fallback = {0, 0, 1}) const;
  [[nodiscard]] Path point_list(const Value& reference) const;
  // An IfcAxis1Placement, IfcAxis2Placement or IfcCartesianTransformationOperator. Null is no change.
  [[nodiscard]] glm::dmat4 frame(const Value& reference) const;
  [[nodiscard]] double radians(const Value& angle) const { return angle.number() * radians_per_unit_; }

  // No point follows itself. A closed curve ends where it began.
  Path curve(const Value& reference);
  // A closed curve without that last point.
  Path ring(const Value& reference);
  std::vector<Region> profile(const Value& reference);

 private:
  Path curve_points(const Entity& curve);
  Path edge(const Entity& oriented);
  [[nodiscard]] Path trimmed_curve(const Entity& curve) const;
  [[nodiscard]] Path conic_between(const Entity& basis, const Value& first, const Value& last, bool clockwise) const;
  [[nodiscard]] Path indexed_curve(const Entity& curve) const;
  [[nodiscard]] Path spline(const Entity& curve) const;

  const StepFile& file_;
  double radians_per_unit_ = 1;
  size_t depth_ = 0;
};

// Points of an ellipse about the origin, both ends included.
Path arc(const glm::dvec2& radii, double first_radians, double sweep_radians);
Path circle(const glm::dvec2& radii);

}  // namespace penumbra::scene::ifc
