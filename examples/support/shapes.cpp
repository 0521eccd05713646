// Faces that meet at an angle share no vertices, because their normals differ.
#include "support/shapes.hpp"

#include <cmath>
#include <initializer_list>
#include <numbers>

namespace {

// Appends triangles whose corners count from the next vertex to be added.
void add_triangles(Shape& shape, std::initializer_list<size_t> corners) {
  for (const size_t corner : corners) shape.indices.push_back(static_cast<uint16_t>(shape.vertices.size() + corner));
}

}  // namespace

Shape make_cube() {
  Shape cube;
  for (size_t axis = 0; axis < 3; ++axis) {
    for (const float side : {-1.0F, 1.0F}) {
      add_triangles(cube, {0, 1, 2, 2, 1, 3});
      for (int corner = 0; corner < 4; ++corner) {
        Vertex& vertex = cube.vertices.emplace_back();
        vertex.position[axis] = vertex.normal[axis] = side;
        vertex.position[(axis + 1) % 3] = corner % 2 == 0 ? -side : side;
        vertex.position[(axis + 2) % 3] = corner < 2 ? -1 : 1;
      }
    }
  }
  return cube;
}

Shape make_cone() {
  constexpr int kSlices = 48;
  const auto on_rim = [](double slice) {
    const double angle = 2 * std::numbers::pi * slice / kSlices;
    const auto x = static_cast<float>(std::sin(angle));
    const auto z = static_cast<float>(std::cos(angle));
    const float unit = 1 / std::sqrt(5.0F);  // The side rises by 2 over a radius of 1.
    return Vertex{{x, -1, z}, {2 * x * unit, unit, 2 * z * unit}};
  };
  constexpr std::array<float, 3> kDown{0, -1, 0};

  Shape cone;
  for (int slice = 0; slice < kSlices; ++slice) {
    const Vertex left = on_rim(slice);
    const Vertex right = on_rim((slice + 1) % kSlices);
    const Vertex tip{{0, 1, 0}, on_rim(slice + 0.5).normal};
    add_triangles(cone, {0, 1, 2, 3, 4, 5});
    cone.vertices.insert(cone.vertices.end(),
                         {left, right, tip, {right.position, kDown}, {left.position, kDown}, {kDown, kDown}});
  }
  return cone;
}
