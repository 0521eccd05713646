// Curves become paths of straight pieces.
#include "readers/ifc/curves.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "readers/common/binary.hpp"
#include "scene/paths.hpp"

namespace penumbra::scene::ifc {
namespace {

constexpr double kWholeTurn = 2 * std::numbers::pi;

// The ends of a curve's segments meet only as closely as they were printed.
double tolerance_for(const Path& path) {
  Box box;
  for (const glm::dvec3& point : path) box.add(point);
  return box.empty() ? 0 : 1e-6 * box.radius();
}

// From above 0 to a whole turn.
double anticlockwise_sweep(double from, double to) {
  const double sweep = to - from - kWholeTurn * std::floor((to - from) / kWholeTurn);
  return sweep > 1e-9 ? sweep : kWholeTurn;
}

Path arc_through(const glm::dvec3& first, const glm::dvec3& middle, const glm::dvec3& last) {
  const glm::dvec3 a = middle - first;
  const glm::dvec3 b = last - first;
  const glm::dvec3 normal = glm::cross(a, b);
  if (!(glm::length(normal) > 1e-9 * glm::length(a) * glm::length(b))) return {first, middle, last};
  const glm::dvec3 centre =
      first + glm::cross(glm::dot(a, a) * b - glm::dot(b, b) * a, normal) / (2 * glm::dot(normal, normal));
  const glm::dvec3 x = first - centre;
  const glm::dvec3 y = glm::cross(glm::normalize(normal), x);
  Path path =
      arc({1, 1}, 0, anticlockwise_sweep(0, std::atan2(glm::dot(last - centre, y), glm::dot(last - centre, x))));
  for (glm::dvec3& point : path) point = centre + x * point.x + y * point.y;
  return path;
}

void append(Path& path, const Path& more) {
  constexpr size_t kMaxPoints = 10'000'000;
  if (path.size() + more.size() > kMaxPoints) fail("a curve has more points than the limit of ", kMaxPoints);
  path.insert(path.end(), more.begin(), more.end());
}

}  // namespace

glm::dvec3 vector_of(const Value& list) { return {list[0].number(), list[1].number_or(0), list[2].number_or(0)}; }

Path arc(const glm::dvec2& radii, double first_radians, double sweep_radians) {
  if (!(std::abs(sweep_radians) <= 2 * kWholeTurn)) fail("an arc has an impossible angle");
  const int steps =
      std::max(2, static_cast<int>(std::ceil(std::abs(sweep_radians) / kWholeTurn * kCircleSides - 1e-6)));
  Path path;
  for (int i = 0; i <= steps; ++i) {
    const double angle = first_radians + sweep_radians * i / steps;
    path.emplace_back(radii.x * std::cos(angle), radii.y * std::sin(angle), 0);
  }
  return path;
}

Path circle(const glm::dvec2& radii) {
  Path path = arc(radii, 0, kWholeTurn);
  path.pop_back();
  return path;
}

CurveReader::CurveReader(const StepFile& file) : file_(file) {
  for (const Entity& assignment : file.all_of("UNITASSIGNMENT")) {
    for (const Value& reference : assignment[0].items) {
      const Entity unit = file[reference];
      if (unit.type == "CONVERSIONBASEDUNIT" && unit[1].word == "PLANEANGLEUNIT")
        radians_per_unit_ = file[unit[3]][0].number();
    }
  }
  // Degrees are often given to few digits.
  if (std::abs(radians_per_unit_ - glm::radians(1.0)) < 1e-4) radians_per_unit_ = glm::radians(1.0);
}

glm::dvec3 CurveReader::direction(const Value& reference, const glm::dvec3& fallback) const {
  const glm::dvec3 unit = reference ? glm::normalize(point(reference)) : fallback;
  return is_finite(unit) ? unit : fallback;
}

Path CurveReader::point_list(const Value& reference) const {
  const Entity list = file_[reference];
  Path points;
  for (const Value& point : list[0].items) points.push_back(vector_of(point));
  return points;
}

glm::dmat4 CurveReader::frame(const Value& reference) const {
  if (!reference) return glm::dmat4(1);
  const Entity source = file_[reference];
  const bool is_operator = source.type.starts_with("CARTESIANTRANSFORMATIONOPERATOR");
  if (!is_operator && source.type != "AXIS1PLACEMENT" && source.type != "AXIS2PLACEMENT2D" &&
      source.type != "AXIS2PLACEMENT3D")
    throw Unsupported{source.type};
  const bool is_flat = source.type.find("2D") != std::string::npos;
  const glm::dvec3 z = is_flat ? glm::dvec3(0, 0, 1) : direction(source[is_operator ? 4 : 1]);
  const glm::dvec3 x = direction(source[is_operator ? 0 : is_flat ? 1 : 2], {1, 0, 0});
  const glm::dvec3 y = glm::length(glm::cross(z, x)) > 1e-9 ? glm::cross(z, x) : glm::cross(z, glm::dvec3(0, 1, 0));
  const glm::dmat4 rigid =
      frame_towards(point(source[is_operator ? 2 : 0]), -z, glm::length(y) > 1e-9 ? y : glm::dvec3(0, 0, 1));
  if (!is_operator) return rigid;
  // Its second axis may point the other way, which mirrors.
  const double scale = source[3].number_or(1);
  const double mirror = glm::dot(direction(source[1], rigid[1]), glm::dvec3(rigid[1])) < 0 ? -1 : 1;
  return rigid * scaling_by({scale, mirror * source[is_flat ? 4 : 5].number_or(scale),
                             is_flat ? 1 : source[6].number_or(scale)});
}

Path CurveReader::curve(const Value& reference) {
  const Nesting nesting(depth_);
  Path path = curve_points(file_[reference]);
  const double tolerance = tolerance_for(path);
  const auto are_same = [tolerance](const glm::dvec3& a, const glm::dvec3& b) {
    return glm::distance(a, b) <= tolerance;
  };
  path.erase(std::unique(path.begin(), path.end(), are_same), path.end());
  return path;
}

Path CurveReader::ring(const Value& reference) {
  Path path = curve(reference);
  if (path.size() > 1 && glm::distance(path.front(), path.back()) <= tolerance_for(path)) path.pop_back();
  return path;
}

Path CurveReader::curve_points(const Entity& source) {
  Path path;
  if (source.type == "POLYLINE" || source.type == "POLYLOOP") {
    for (const Value& reference : source[0].items) path.push_back(point(reference));
  } else if (source.type == "CIRCLE" || source.type == "ELLIPSE") {
    path = arc({source[1].number(), source[2].number_or(source[1].number())}, 0, kWholeTurn);
    transform_path(path, frame(source[0]));
  } else if (source.type == "COMPOSITECURVE") {
    for (const Value& reference : source[0].items) {
      const Entity segment = file_[reference];
      if (!segment.type.ends_with("COMPOSITECURVESEGMENT")) throw Unsupported{segment.type};
      Path piece = curve(segment[2]);
      if (segment[1].is_false()) std::ranges::reverse(piece);
      append(path, piece);
    }
  } else if (source.type == "EDGELOOP") {
    for (const Value& reference : source[0].items) append(path, edge(file_[reference]));
  } else if (source.type == "TRIMMEDCURVE") {
    path = trimmed_curve(source);
  } else if (source.type == "INDEXEDPOLYCURVE") {
    path = indexed_curve(source);
  } else if (source.type.ends_with("BSPLINECURVEWITHKNOTS")) {
    path = spline(source);
  } else {
    throw Unsupported{source.type};
  }
  return path;
}

// An oriented edge between two vertices, along a line or a circle, or along the whole of some other curve.
Path CurveReader::edge(const Entity& oriented) {
  const Entity source = file_[oriented[2]];
  Path path{point(file_[source[0]][0]), point(file_[source[1]][0])};
  const Entity basis = source[2] ? file_[source[2]] : Entity{.type = "LINE"};
  if (basis.type == "CIRCLE" || basis.type == "ELLIPSE") {
    path = conic_between(basis, file_[source[0]][0], file_[source[1]][0], source[3].is_false());
  } else if (basis.type != "LINE") {
    path = curve(source[2]);
    if (source[3].is_false()) std::ranges::reverse(path);
  }
  if (oriented[3].is_false()) std::ranges::reverse(path);
  return path;
}

// Each end is given as a point, as a parameter, or as both.
Path CurveReader::trimmed_curve(const Entity& source) const {
  const Entity basis = file_[source[0]];
  const bool is_line = basis.type == "LINE";
  if (!is_line && basis.type != "CIRCLE" && basis.type != "ELLIPSE")
    throw Unsupported{"TRIMMEDCURVE of an IFC" + basis.type};
  const auto end_of = [&](const Value& trim) -> const Value& {
    const auto found = std::ranges::find(trim.items, Value::Kind::kReference, &Value::kind);
    return found == trim.items.end() ? trim[0] : *found;
  };
  if (is_line) {
    const Entity step = file_[basis[1]];
    const auto at = [&](const Value& end) {
      return end.kind == Value::Kind::kReference
                 ? point(end)
                 : point(basis[0]) + direction(step[0]) * step[1].number() * end.number();
    };
    return {at(end_of(source[1])), at(end_of(source[2]))};
  }
  return conic_between(basis, end_of(source[1]), end_of(source[2]), source[3].is_false());
}

Path CurveReader::conic_between(const Entity& basis, const Value& first, const Value& last, bool clockwise) const {
  const glm::dmat4 placement = frame(basis[0]);
  const glm::dvec2 radii(basis[1].number(), basis[2].number_or(basis[1].number()));
  const auto angle_at = [&](const Value& end) {
    if (end.kind != Value::Kind::kReference) return radians(end);
    const glm::dvec3 local = transform_point(glm::inverse(placement), point(end));
    return std::atan2(local.y / radii.y, local.x / radii.x);
  };
  const double from = angle_at(first);
  const double to = angle_at(last);
  Path path = arc(radii, from, clockwise ? -anticlockwise_sweep(to, from) : anticlockwise_sweep(from, to));
  transform_path(path, placement);
  return path;
}

Path CurveReader::indexed_curve(const Entity& source) const {
  Path points = point_list(source[0]);
  if (!source[1]) return points;
  Path path;
  for (const Value& segment : source[1].items) {
    Path piece;
    for (const Value& index : segment[0].items) {
      if (to_index(index.number() - 1) >= points.size()) fail("a curve has no point ", index.number());
      piece.push_back(points[to_index(index.number() - 1)]);
    }
    append(path, equals_ignoring_case(segment.word, "IFCARCINDEX") && piece.size() == 3
                     ? arc_through(piece[0], piece[1], piece[2])
                     : piece);
  }
  return path;
}

// De Boor's algorithm, at eight places in each span.
Path CurveReader::spline(const Entity& source) const {
  constexpr int kSteps = 8;
  constexpr size_t kMaxDegree = 25;
  const size_t degree = to_index(source[0].number());
  std::vector<glm::dvec4> controls;
  for (const Value& reference : source[1].items)
    controls.push_back(glm::dvec4(point(reference), 1) * source[8][controls.size()].number_or(1));
  std::vector<double> knots;
  for (size_t i = 0; i < source[6].items.size(); ++i)
    knots.insert(knots.end(), std::min<size_t>(to_index(source[5][i].number()), kMaxDegree + 1), source[6][i].number());
  if (degree > kMaxDegree || knots.size() != controls.size() + degree + 1)
    fail("a spline's knots do not match its points");
  Path path;
  for (size_t span = degree; span < controls.size(); ++span) {
    for (int step = 0; step <= kSteps && knots[span] < knots[span + 1]; ++step) {
      const double t = glm::mix(knots[span], knots[span + 1], static_cast<double>(step) / kSteps);
      std::vector<glm::dvec4> blend(&controls[span - degree], &controls[span] + 1);
      for (size_t round = 1; round <= degree; ++round) {
        for (size_t i = degree; i >= round; --i) {
          const double low = knots[span - degree + i];
          blend[i] = glm::mix(blend[i - 1], blend[i], (t - low) / (knots[span + 1 + i - round] - low));
        }
      }
      path.push_back(glm::dvec3(blend.back()) / blend.back().w);
    }
  }
  return path;
}

}  // namespace penumbra::scene::ifc
