// Smooth normals that keep creases sharp.
#include "scene/normals.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/assert.hpp"

namespace penumbra::scene {
namespace {

// The corners of vertex v are corners[starts[v]] up to corners[starts[v + 1]].
struct CornersByVertex {
  std::vector<uint32_t> starts;
  std::vector<uint32_t> corners;
};

CornersByVertex group_corners(const std::vector<uint32_t>& indices, size_t vertex_count) {
  CornersByVertex groups{std::vector<uint32_t>(vertex_count + 1), std::vector<uint32_t>(indices.size())};
  for (const uint32_t index : indices) ++groups.starts[index];
  std::partial_sum(groups.starts.begin(), groups.starts.end(), groups.starts.begin());
  for (size_t corner = indices.size(); corner-- > 0;) {
    groups.corners[--groups.starts[indices[corner]]] = static_cast<uint32_t>(corner);
  }
  return groups;
}

// Unit normal, and area relative to the largest face's. Both are zero for a degenerate face.
std::vector<glm::vec4> face_normals(const Geometry& mesh) {
  std::vector<glm::vec4> faces(mesh.indices.size() / 3, glm::vec4(0));
  float largest = 0;
  for (size_t face = 0; face < faces.size(); ++face) {
    const glm::dvec3 first = mesh.positions[mesh.indices[3 * face]];
    const glm::dvec3 normal = glm::cross(glm::dvec3(mesh.positions[mesh.indices[3 * face + 1]]) - first,
                                         glm::dvec3(mesh.positions[mesh.indices[3 * face + 2]]) - first);
    const double area = glm::length(normal);
    if (!std::isnormal(static_cast<float>(area))) continue;
    faces[face] = glm::vec4(normal * (1 / area), area);
    largest = std::max(largest, faces[face].w);
  }
  if (largest == 0) return faces;
  for (glm::vec4& face : faces) face.w /= largest;
  return faces;
}

uint32_t duplicate_vertex(Geometry& mesh, uint32_t vertex) {
  for_each_attribute(mesh, [vertex](auto& values) {
    if (!values.empty()) values.push_back(values[vertex]);
  });
  mesh.normals.back() = glm::vec3(0);
  return static_cast<uint32_t>(mesh.positions.size() - 1);
}

}  // namespace

Geometry with_normals(const Geometry& triangles) {
  PENUMBRA_ASSERT(triangles.topology == Topology::kTriangles);
  constexpr float kCreaseDegrees = 35;
  constexpr float kCoplanarDegrees = 0.03F;  // The least angle whose cosine a float tells from 1.
  constexpr size_t kSidesSearched = 32;      // The tip of a flat cone has a side for each face.
  Geometry mesh = triangles;
  if (mesh.indices.empty()) {
    mesh.indices.resize(mesh.positions.size());
    std::iota(mesh.indices.begin(), mesh.indices.end(), 0);
  }
  mesh.indices.resize(mesh.indices.size() / 3 * 3);
  mesh.normals.assign(mesh.positions.size(), glm::vec3(0));
  const std::vector<glm::vec4> faces = face_normals(mesh);
  const CornersByVertex groups = group_corners(mesh.indices, mesh.positions.size());
  const float least_cosine = std::cos(glm::radians(triangles.flat ? kCoplanarDegrees : kCreaseDegrees));

  // The faces around a vertex that lie within the crease angle of the first of them.
  struct Side {
    glm::vec3 first_normal;
    uint32_t vertex;
  };
  std::vector<Side> sides;
  for (uint32_t vertex = 0; vertex < triangles.positions.size(); ++vertex) {
    sides.clear();
    for (uint32_t i = groups.starts[vertex]; i < groups.starts[vertex + 1]; ++i) {
      const uint32_t corner = groups.corners[i];
      const glm::vec4& face = faces[corner / 3];
      if (face.w == 0) continue;
      const glm::vec3 normal(face);
      size_t side = sides.size() - std::min(sides.size(), kSidesSearched);
      while (side < sides.size() && glm::dot(sides[side].first_normal, normal) < least_cosine) ++side;
      if (side == sides.size()) sides.push_back({normal, side == 0 ? vertex : duplicate_vertex(mesh, vertex)});
      mesh.indices[corner] = sides[side].vertex;
      mesh.normals[sides[side].vertex] += normal * face.w;
    }
  }
  for (glm::vec3& normal : mesh.normals) {
    const double length = glm::length(glm::dvec3(normal));
    if (length > 0) normal = glm::dvec3(normal) * (1 / length);
  }
  return mesh;
}

}  // namespace penumbra::scene
