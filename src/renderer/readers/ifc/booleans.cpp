// Each solid becomes a binary space partition, which tells the pieces of the other's faces that lie inside it from
// those outside (Thibault and Naylor, "Set operations on polyhedra using binary space partitioning trees").
#include "readers/ifc/booleans.hpp"

#include <algorithm>

#include "readers/common/triangulate.hpp"

namespace penumbra::scene::ifc {
namespace {

// A convex polygon.
struct Facet {
  std::vector<glm::dvec3> points;
  glm::dvec3 normal;  // Outwards, of unit length.
  Surface surface;
};
using Facets = std::vector<Facet>;

bool overlap(const Box& one, const Box& other, double tolerance) {
  return glm::all(glm::lessThanEqual(one.min, other.max + tolerance)) &&
         glm::all(glm::lessThanEqual(other.min, one.max + tolerance));
}

void flip(Facet& facet) {
  std::ranges::reverse(facet.points);
  facet.normal = -facet.normal;
}

Facets facets_of(const Polygons& mesh, double tolerance) {
  Facets facets;
  double volume = 0;
  uint32_t first = 0;
  for (const Polygons::Face& face : mesh.faces) {
    std::vector<glm::dvec3> ring;
    std::vector<uint32_t> holes;
    for (uint32_t corner = first; corner < face.end; ++corner) {
      if (corner > first && std::ranges::binary_search(mesh.hole_starts, corner)) holes.push_back(corner - first);
      ring.push_back(mesh.positions[mesh.corners[corner]]);
    }
    std::vector<uint32_t> triangles;
    triangulate(ring, holes, triangles);
    for (size_t i = 0; i < triangles.size(); i += 3) {
      std::vector points{ring[triangles[i]], ring[triangles[i + 1]], ring[triangles[i + 2]]};
      const glm::dvec3 area = area_vector(points);
      // A sliver has no plane that can be trusted.
      if (!(glm::length(area) >
            tolerance * (glm::distance(points[0], points[1]) + glm::distance(points[1], points[2]))) ||
          !is_finite(area))
        continue;
      volume += glm::dot(area, points[0] - mesh.positions[0]);
      facets.push_back({std::move(points), glm::normalize(area), mesh.surfaces[face.surface]});
    }
    first = face.end;
  }
  if (volume < 0) std::ranges::for_each(facets, flip);
  return facets;
}

// Which of a facet's two sides is asked about, where it lies in the solid's own surface.
enum Side : int8_t { kBehind = -1, kInFront = 1 };

class Solid {
 public:
  Solid(const Polygons& mesh, double tolerance)
      : facets_(facets_of(mesh, tolerance)), bounds_(bounds_of(mesh)), tolerance_(tolerance) {}

  [[nodiscard]] const Facets& facets() const { return facets_; }

  // The pieces that have the solid on that side of them, or those that do not.
  Facets keep(Facets facets, bool inside, Side side) {
    Facets kept;
    for (Facet& facet : facets) {
      Box box;
      for (const glm::dvec3& point : facet.points) box.add(point);
      const size_t held = kept.size();
      const bool is_whole =
          facets_.empty() || !overlap(box, bounds_, tolerance_) ? !inside : clip(facet, inside, side, kept);
      if (!is_whole) continue;
      kept.resize(held);
      kept.push_back(std::move(facet));
    }
    return kept;
  }

 private:
  // Without a child, what is in front of it is outside and what is behind is inside.
  struct Cell {
    glm::dvec3 point;
    glm::dvec3 normal;
    std::array<int, 2> children{kNone, kNone};  // Behind, and in front.
  };

  // The parts behind and in front of the cell's plane. Both are empty for a facet in that plane.
  [[nodiscard]] std::array<Facet, 2> split(const Facet& facet, const Cell& cell) const {
    std::array<Facet, 2> parts{Facet{{}, facet.normal, facet.surface}, Facet{{}, facet.normal, facet.surface}};
    const auto height = [&](const glm::dvec3& point) {
      const double distance = glm::dot(point - cell.point, cell.normal);
      return std::abs(distance) > tolerance_ ? distance : 0;
    };
    std::array<bool, 2> reaches{};
    for (size_t i = 0; i < facet.points.size(); ++i) {
      const glm::dvec3& from = facet.points[i];
      const glm::dvec3& to = facet.points[(i + 1) % facet.points.size()];
      const double here = height(from);
      if (here != 0) reaches[here > 0] = true;
      if (here <= 0) parts[0].points.push_back(from);
      if (here >= 0) parts[1].points.push_back(from);
      if (const double there = height(to); here * there < 0) {
        for (Facet& part : parts) part.points.push_back(glm::mix(from, to, here / (here - there)));
      }
    }
    for (size_t i = 0; i < 2; ++i) {
      if (!reaches[i]) parts[i].points.clear();
    }
    return parts;
  }

  void partition() {
    std::vector<std::pair<int, Facets>> pending;
    pending.emplace_back(append_item(cells_, {}), facets_);
    while (!pending.empty()) {
      auto [index, facets] = std::move(pending.back());
      pending.pop_back();
      std::swap(facets[facets.size() / 2], facets.back());
      cells_[index] = {facets.back().points[0], facets.back().normal};
      facets.pop_back();
      std::array<Facets, 2> halves;
      for (const Facet& facet : facets) {
        std::array<Facet, 2> parts = split(facet, cells_[index]);
        for (size_t i = 0; i < 2; ++i) {
          if (!parts[i].points.empty()) halves[i].push_back(std::move(parts[i]));
        }
      }
      for (size_t i = 0; i < 2; ++i) {
        if (halves[i].empty()) continue;
        pending.emplace_back(append_item(cells_, {}), std::move(halves[i]));
        cells_[index].children[i] = pending.back().first;
      }
    }
  }

  // Returns whether all of it was kept.
  bool clip(const Facet& whole, bool inside, Side side, Facets& kept) {
    if (cells_.empty()) partition();
    bool is_whole = true;
    std::vector<std::pair<int, Facet>> pending{{0, whole}};
    while (!pending.empty()) {
      auto [index, facet] = std::move(pending.back());
      pending.pop_back();
      const Cell& cell = cells_[index];
      std::array<Facet, 2> parts = split(facet, cell);
      if (parts[0].points.empty() && parts[1].points.empty())
        parts[glm::dot(facet.normal, cell.normal) * static_cast<int>(side) > 0] = std::move(facet);
      for (size_t i = 0; i < 2; ++i) {
        if (parts[i].points.empty()) continue;
        if (cell.children[i] != kNone) {
          pending.emplace_back(cell.children[i], std::move(parts[i]));
        } else if ((i == 0) == inside) {
          kept.push_back(std::move(parts[i]));
        } else {
          is_whole = false;
        }
      }
    }
    return is_whole;
  }

  Facets facets_;
  Box bounds_;
  double tolerance_;
  std::vector<Cell> cells_;  // Made when first needed.
};

// Where one facet's corner lies on another's edge, that edge gets the corner too. Otherwise pixels would fall through.
Polygons mesh_of(const Facets& facets, double tolerance) {
  Polygons mesh;
  Welder welder(mesh.positions);
  const auto index_of = [&](const glm::dvec3& point) { return welder.index_of(point); };
  for (const Facet& facet : facets) std::ranges::for_each(facet.points, index_of);
  std::vector<glm::dvec3> by_x = mesh.positions;
  std::ranges::stable_sort(by_x, {}, [](const glm::dvec3& point) { return point.x; });
  for (const Facet& facet : facets) {
    for (size_t i = 0; i < facet.points.size(); ++i) {
      const glm::dvec3& from = facet.points[i];
      const glm::dvec3& to = facet.points[(i + 1) % facet.points.size()];
      const glm::dvec3 along = glm::normalize(to - from);
      std::map<double, glm::dvec3> on_edge{{0, from}};
      auto point = std::ranges::lower_bound(by_x, std::min(from.x, to.x) - tolerance, {},
                                            [](const glm::dvec3& one) { return one.x; });
      for (; point != by_x.end() && point->x <= std::max(from.x, to.x) + tolerance; ++point) {
        const double way = glm::dot(*point - from, along);
        if (way > tolerance && way < glm::distance(from, to) - tolerance &&
            glm::distance(*point, from + way * along) < tolerance)
          on_edge[way] = *point;
      }
      for (const auto& [way, corner] : on_edge) mesh.corners.push_back(index_of(corner));
    }
    mesh.end_face(facet.surface);
  }
  return mesh;
}

// An opening that ends within this of a wall's face goes through it.
double tolerance_for(const Polygons& body) { return 1e-6 * bounds_of(body).radius(); }

}  // namespace

Box bounds_of(const Polygons& mesh) {
  Box box;
  for (const glm::dvec3& position : mesh.positions) box.add(position);
  return box;
}

Polygons subtract(Polygons body, std::span<const Polygons> tools) {
  if (body.faces.empty()) return body;
  const double tolerance = tolerance_for(body);
  const Box bounds = bounds_of(body);
  std::vector<Solid> cutters;
  for (const Polygons& tool : tools) {
    if (overlap(bounds, bounds_of(tool), -tolerance)) cutters.emplace_back(tool, tolerance);
  }
  if (cutters.empty()) return body;
  Solid solid(body, tolerance);
  Facets result = solid.facets();
  for (Solid& cutter : cutters) result = cutter.keep(std::move(result), false, kBehind);
  for (Solid& cutter : cutters) {
    Facets walls = solid.keep(solid.keep(cutter.facets(), true, kInFront), true, kBehind);
    for (Solid& other : cutters) {
      if (&other != &cutter) walls = other.keep(std::move(walls), false, kInFront);
    }
    for (Facet& wall : walls) {
      flip(wall);
      wall.surface = body.surfaces[0];
      result.push_back(std::move(wall));
    }
  }
  return mesh_of(result, tolerance);
}

Polygons intersect(const Polygons& body, const Polygons& tool) {
  if (body.faces.empty()) return {};
  const double tolerance = tolerance_for(body);
  Solid solid(body, tolerance);
  Solid other(tool, tolerance);
  Facets result = other.keep(solid.facets(), true, kBehind);
  for (Facet& wall : solid.keep(solid.keep(other.facets(), true, kInFront), true, kBehind)) {
    wall.surface = body.surfaces[0];
    result.push_back(std::move(wall));
  }
  return mesh_of(result, tolerance);
}

}  // namespace penumbra::scene::ifc
