#include "render/stage.hpp"

#include <numbers>

namespace penumbra::render_test {

scene::Geometry sphere(const glm::dvec3& centre, double radius, int rings) {
  scene::Geometry shape;
  const int around = 2 * rings;
  for (int ring = 0; ring <= rings; ++ring) {
    for (int step = 0; step < around; ++step) {
      const double down = std::numbers::pi * ring / rings, turn = std::numbers::pi * step / rings;
      const glm::dvec3 normal(std::sin(down) * std::cos(turn), std::cos(down), std::sin(down) * std::sin(turn));
      shape.positions.emplace_back(centre + normal * radius);
      shape.normals.emplace_back(normal);
      const uint32_t here = ring * around + step, next = ring * around + (step + 1) % around;
      if (ring < rings)
        shape.indices.insert(shape.indices.end(), {here, next, next + around, here, next + around, here + around});
    }
  }
  return shape;
}

scene::Geometry sheet(const glm::dvec3& centre, const glm::dvec3& u, const glm::dvec3& v) {
  return {.positions = {centre - u - v, centre + u - v, centre + u + v, centre - u + v}, .indices = {0, 1, 2, 0, 2, 3}};
}

scene::Geometry box(const glm::dvec3& low, const glm::dvec3& high) {
  scene::Geometry shape;
  const auto half = [&](int axis) { return glm::dmat3(1)[axis % 3] * (high - low) / 2.0; };
  for (int face = 0; face < 6; ++face) {
    const double side = face < 3 ? 1 : -1;
    const scene::Geometry quad = sheet((low + high) / 2.0 + side * half(face), side * half(face + 1), half(face + 2));
    for (const uint32_t index : quad.indices) shape.positions.push_back(quad.positions[index]);
  }
  return shape;
}

scene::Geometry floor_of(double half_side) { return sheet({0, 0, 0}, {0, 0, half_side}, {half_side, 0, 0}); }

Scene scene_of(std::initializer_list<scene::Geometry> shapes, double scale) {
  Scene scene;
  for (scene::Geometry shape : shapes) {
    for (glm::vec3& position : shape.positions) position *= scale;
    scene.add_mesh("shape", std::move(shape));
  }
  return scene;
}

Camera looking(const glm::dvec3& from, const glm::dvec3& at, double orthographic_height) {
  return {.pose = scene::frame_towards(from, at - from, {0, 1, 0}), .orthographic_height = orthographic_height};
}

render::Renderer& renderer() {
  static auto* const shared = new render::Renderer;
  return *shared;
}

}  // namespace penumbra::render_test
