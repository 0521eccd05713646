// Shapes, cameras and one renderer for all tests.
#pragma once

#include "render/renderer.hpp"
#include "scene/scene.hpp"

namespace penumbra::render_test {

using render::Camera;
using render::Frame;
using render::Options;
using scene::Scene;

scene::Geometry sphere(const glm::dvec3& centre, double radius, int rings = 48);
scene::Geometry box(const glm::dvec3& low, const glm::dvec3& high);
// The parallelogram at `centre` that reaches `u` and `v` to each side.
scene::Geometry sheet(const glm::dvec3& centre, const glm::dvec3& u, const glm::dvec3& v);
scene::Geometry floor_of(double half_side);

Scene scene_of(std::initializer_list<scene::Geometry> shapes, double scale = 1);
Camera looking(const glm::dvec3& from, const glm::dvec3& at, double orthographic_height = 0);

render::Renderer& renderer();

}  // namespace penumbra::render_test
