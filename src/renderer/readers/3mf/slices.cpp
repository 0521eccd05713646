// Each layer is a prism from the top of the one before.
#include <algorithm>

#include "readers/3mf/3mf.hpp"
#include "readers/common/shapes.hpp"
#include "readers/common/triangulate.hpp"

namespace penumbra::scene::threemf {
namespace {

bool encloses(const Path& ring, const glm::dvec3& point) {
  bool inside = false;
  for (size_t i = 0; i < ring.size(); ++i) {
    const glm::dvec3& a = ring[i];
    const glm::dvec3& b = ring[(i + 1) % ring.size()];
    if ((a.y > point.y) != (b.y > point.y) && point.x < a.x + (point.y - a.y) / (b.y - a.y) * (b.x - a.x))
      inside = !inside;
  }
  return inside;
}

// A hole runs clockwise, and belongs to the smallest outline around it.
std::vector<Region> regions_of(XmlNode slice) {
  Path points;
  for (const XmlNode vertex : children_of(child_of(slice, "vertices"), "vertex"))
    points.emplace_back(required_number_in(vertex, "x"), required_number_in(vertex, "y"), 0);
  std::multimap<double, Path> by_area;
  for (const XmlNode polygon : children_of(slice, "polygon")) {
    Path ring;
    for (const XmlNode segment : children_of(polygon, "segment")) {
      if (index_in(segment, "v2") >= points.size())
        fail("a slice uses a vertex that is not among the ", points.size(), " that there are");
      ring.push_back(points[index_in(segment, "v2")]);
    }
    if (const double area = area_vector(ring).z; std::isnormal(area)) by_area.emplace(area, std::move(ring));
  }
  std::vector<Region> regions;
  for (const auto& [area, ring] : by_area) {
    if (area > 0) regions.push_back({ring});
  }
  for (const auto& [area, ring] : by_area) {
    if (area > 0) break;
    const auto around =
        std::ranges::find_if(regions, [&ring](const Region& region) { return encloses(region[0], ring[0]); });
    around == regions.end() ? regions.push_back({ring}) : around->push_back(ring);
  }
  return regions;
}

}  // namespace

void add_slices(XmlNode stack, double& height, Polygons& mesh) {
  for (const XmlNode slice : children_of(stack, "slice")) {
    const double top = required_number_in(slice, "ztop");
    for (const Region& region : regions_of(slice))
      add_prism(region, translation_by({0, 0, height}), translation_by({0, 0, top}), mesh);
    height = top;
  }
}

}  // namespace penumbra::scene::threemf
