// Evaluates maps by de Casteljau's algorithm.
#include "legacy/evaluator.hpp"

#include <algorithm>
#include <utility>

#include "legacy/immediate.hpp"
#include "legacy/legacy_state.hpp"

namespace penumbra::legacy {
namespace {

using ControlPoints = std::array<Float4, kMaxEvalOrder>;

struct CurvePoint {
  Float4 value;
  Float4 slope{};
};

struct SurfacePoint {
  Float4 value, slope_u, slope_v;
};

CurvePoint point_on_curve(ControlPoints points, const MapAxis& axis, float coordinate) {
  const float t = (coordinate - axis.from) / (axis.to - axis.from);
  CurvePoint result;
  for (int remaining = axis.order - 1; remaining > 0; --remaining) {
    for (size_t c = 0; c < 4; ++c) {
      result.slope[c] = (points[1][c] - points[0][c]) * static_cast<float>(axis.order - 1) / (axis.to - axis.from);
      for (int i = 0; i < remaining; ++i) points[i][c] = (1 - t) * points[i][c] + t * points[i + 1][c];
    }
  }
  result.value = points[0];
  return result;
}

SurfacePoint point_on_map(const EvaluatorMap& map, float u, float v) {
  ControlPoints values{};
  ControlPoints slopes{};
  for (int i = 0; i < map.u.order; ++i) {
    ControlPoints row{};
    std::copy_n(map.points.begin() + std::ptrdiff_t{i} * map.v.order, map.v.order, row.begin());
    const CurvePoint along_v = point_on_curve(row, map.v, v);
    values[i] = along_v.value;
    slopes[i] = along_v.slope;
  }
  const CurvePoint along_u = point_on_curve(values, map.u, u);
  return {along_u.value, along_u.slope, point_on_curve(slopes, map.u, u).value};
}

// The slopes of (x, y, z) / w, but for a common positive factor.
Float4 analytic_normal(const SurfacePoint& point) {
  Float3 du;
  Float3 dv;
  for (size_t c = 0; c < 3; ++c) {
    du[c] = point.slope_u[c] * point.value[3] - point.value[c] * point.slope_u[3];
    dv[c] = point.slope_v[c] * point.value[3] - point.value[c] * point.slope_v[3];
  }
  const Float3 normal =
      normalize({du[1] * dv[2] - du[2] * dv[1], du[2] * dv[0] - du[0] * dv[2], du[0] * dv[1] - du[1] * dv[0]});
  return {normal[0], normal[1], normal[2], 1};
}

}  // namespace

EvaluatorMap initial_map(MapKind kind) {
  Float4 point{0, 0, 0, 1};
  if (kind == kColorMap) point = {1, 1, 1, 1};
  if (kind == kIndexMap) point[0] = 1;
  if (kind == kNormalMap) point[2] = 1;
  return {.points = {point}};
}

void evaluate(Context& ctx, int dimensions, float u, float v) {
  const LegacyState& state = state_of(ctx);
  const auto& enabled = state.evaluators.enabled[dimensions - 1];
  const auto at = [&](int kind) { return point_on_map(state.maps[dimensions - 1][kind], u, v); };
  if ((!enabled[kVertex3Map] && !enabled[kVertex4Map]) || !is_inside_primitive(ctx)) return;

  const std::array<Float4, ir::kAttributes> saved = ctx.vertices().current;
  const SurfacePoint position = at(enabled[kVertex4Map] ? kVertex4Map : kVertex3Map);
  if (enabled[kColorMap]) set_attribute(ctx, ir::kColorAttribute, at(kColorMap).value);
  if (dimensions == 2 && state.evaluators.auto_normal) {
    set_attribute(ctx, ir::kNormalAttribute, analytic_normal(position));
  } else if (enabled[kNormalMap]) {
    set_attribute(ctx, ir::kNormalAttribute, at(kNormalMap).value);
  }
  for (int kind = kTexCoord1Map; kind <= kTexCoord4Map; ++kind) {
    if (enabled[kind]) set_attribute(ctx, ir::kTexCoordAttribute, at(kind).value);
  }
  add_vertex(ctx, position.value);
  for (const int attribute : {ir::kColorAttribute, ir::kNormalAttribute, ir::kTexCoordAttribute}) {
    set_attribute(ctx, attribute, saved[attribute]);
  }
}

float grid_coordinate(const GridAxis& axis, int line) {
  if (line == axis.segments) return axis.to;
  return axis.from + static_cast<float>(line) * ((axis.to - axis.from) / static_cast<float>(axis.segments));
}

}  // namespace penumbra::legacy
