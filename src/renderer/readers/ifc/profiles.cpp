// The cross-sections of swept solids. Steel sections are drawn without their fillets and slopes.
#include <algorithm>
#include <numbers>

#include "readers/common/triangulate.hpp"
#include "readers/ifc/curves.hpp"

namespace penumbra::scene::ifc {
namespace {

Path flat_path(std::initializer_list<glm::dvec2> points) {
  Path path;
  for (const glm::dvec2& point : points) path.emplace_back(point, 0);
  return path;
}

Path rectangle(const glm::dvec2& half, double corner_radius) {
  Path corners = flat_path({half, {-half.x, half.y}, -half, {half.x, -half.y}});
  if (!(corner_radius > 0)) return corners;
  Path path;
  for (int i = 0; i < 4; ++i) {
    const glm::dvec3 centre = corners[i] - glm::sign(corners[i]) * corner_radius;
    for (const glm::dvec3& point : arc(glm::dvec2(corner_radius), i * std::numbers::pi / 2, std::numbers::pi / 2))
      path.push_back(centre + point);
  }
  return path;
}

// Adds the same points again, backwards, each multiplied by `mirror`.
Path with_mirror_image(Path half, const glm::dvec3& mirror) {
  for (size_t i = half.size(); i-- > 0;) half.push_back(half[i] * mirror);
  return half;
}

// Each is centred on its box. Its measures follow the profile's type, name and position.
Region measured_region(const Entity& source) {
  const auto measure = [&source](size_t index) { return source[3 + index].number(); };
  const std::string_view type = std::string_view(source.type).substr(0, source.type.rfind("PROFILEDEF"));
  if (type == "CIRCLE") return {circle(glm::dvec2(measure(0)))};
  if (type == "CIRCLEHOLLOW") return {circle(glm::dvec2(measure(0))), circle(glm::dvec2(measure(0) - measure(1)))};
  if (type == "ELLIPSE") return {circle({measure(0), measure(1)})};
  if (!type.ends_with("SHAPE") && type != "TRAPEZIUM" && type.find("RECTANGLE") == std::string_view::npos)
    throw Unsupported{source.type};

  const double a = measure(0) / 2;
  const double b = source[4].number_or(measure(0)) / 2;
  if (type == "RECTANGLE" || type == "ROUNDEDRECTANGLE") return {rectangle({a, b}, source[5].number_or(0))};
  const double wall = measure(2);
  if (type == "RECTANGLEHOLLOW")
    return {rectangle({a, b}, source[7].number_or(0)), rectangle({a - wall, b - wall}, source[6].number_or(0))};
  if (type == "LSHAPE")
    return {flat_path({{-b, -a}, {b, -a}, {b, wall - a}, {wall - b, wall - a}, {wall - b, a}, {-b, a}})};
  const double flange = measure(3);
  if (type == "TRAPEZIUM")
    return {flat_path({{-a, -wall / 2}, {a, -wall / 2}, {flange - a + 2 * b, wall / 2}, {flange - a, wall / 2}})};
  if (type == "ISHAPE" || type == "ASYMMETRICISHAPE") {
    const double top = type == "ISHAPE" ? a : measure(5) / 2;
    const double top_flange = type == "ISHAPE" ? flange : source[9].number_or(flange);
    return {with_mirror_image(flat_path({{a, -b},
                                         {a, flange - b},
                                         {wall / 2, flange - b},
                                         {wall / 2, b - top_flange},
                                         {top, b - top_flange},
                                         {top, b}}),
                              {-1, 1, 1})};
  }
  if (type == "TSHAPE")
    return {
        with_mirror_image(flat_path({{wall / 2, -a}, {wall / 2, a - flange}, {b, a - flange}, {b, a}}), {-1, 1, 1})};
  if (type == "USHAPE")
    return {with_mirror_image(flat_path({{-b, -a}, {b, -a}, {b, flange - a}, {wall - b, flange - a}}), {1, -1, 1})};
  if (type == "CSHAPE") {
    return {with_mirror_image(
        flat_path(
            {{-b, -a}, {b, -a}, {b, flange - a}, {b - wall, flange - a}, {b - wall, wall - a}, {wall - b, wall - a}}),
        {1, -1, 1})};
  }
  if (type != "ZSHAPE") throw Unsupported{source.type};
  const double tip = 2 * b - wall / 2;
  return {flat_path({{-wall / 2, -a},
                     {tip, -a},
                     {tip, flange - a},
                     {wall / 2, flange - a},
                     {wall / 2, a},
                     {-tip, a},
                     {-tip, a - flange},
                     {-wall / 2, a - flange}})};
}

// A band of that width along an open path, with mitred corners.
Path band_along(const Path& line, double width) {
  Path left;
  Path right;
  for (size_t i = 0; i < line.size() && line.size() > 1; ++i) {
    const glm::dvec3 before = glm::normalize(i > 0 ? line[i] - line[i - 1] : line[1] - line[0]);
    const glm::dvec3 after = i + 1 < line.size() ? glm::normalize(line[i + 1] - line[i]) : before;
    const glm::dvec3 aside = glm::cross({0, 0, 1}, before + after) * (width / 2 / (1 + glm::dot(before, after)));
    left.push_back(line[i] + aside);
    right.push_back(line[i] - aside);
  }
  right.insert(right.end(), left.rbegin(), left.rend());
  return right;
}

}  // namespace

std::vector<Region> CurveReader::profile(const Value& reference) {
  const Nesting nesting(depth_);
  const Entity source = file_[reference];
  std::vector<Region> regions;
  glm::dmat4 placement(1);
  if (source.type == "ARBITRARYCLOSEDPROFILEDEF" || source.type == "ARBITRARYPROFILEDEFWITHVOIDS") {
    regions = {{ring(source[2])}};
    for (const Value& hole : source[3].items) regions[0].push_back(ring(hole));
  } else if (source.type == "CENTERLINEPROFILEDEF") {
    regions = {{band_along(curve(source[2]), source[3].number())}};
  } else if (source.type == "COMPOSITEPROFILEDEF") {
    for (const Value& part : source[2].items) std::ranges::move(profile(part), std::back_inserter(regions));
  } else if (source.type == "DERIVEDPROFILEDEF" || source.type == "MIRROREDPROFILEDEF") {
    regions = profile(source[2]);
    placement = source.type == "DERIVEDPROFILEDEF" ? frame(source[3]) : scaling_by({-1, 1, 1});
  } else {
    regions = {measured_region(source)};
    placement = frame(source[2]);
  }
  for (Region& region : regions) {
    for (Path& path : region) {
      transform_path(path, placement);
      if ((area_vector(path).z > 0) != (&path == &region.front())) std::ranges::reverse(path);
    }
  }
  return regions;
}

}  // namespace penumbra::scene::ifc
