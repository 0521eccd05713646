// From labelled parts to bodies.
#include "scene/instances.hpp"

#include <cmath>

#include "scene/pose.hpp"

namespace penumbra::scene {
namespace {

// The X and Y axes lead, so a mirror reverses Z.
glm::dmat4 rigid_frame(const glm::dmat4& affine) {
  const glm::dvec3 x = affine[0];
  const glm::dvec3 y = affine[1];
  const glm::dvec3 z = glm::length(glm::cross(x, y)) > 0 ? glm::cross(x, y) : glm::dvec3(affine[2]);
  return glm::length(z) > 0 ? frame_towards(affine[3], -z, y) : translation_by(affine[3]);
}

Body body_for(const Snapshot& scene, const Part& part) {
  if (!scene.is_labelled) {
    const std::string& name = scene.id_names[part.id - 1];
    return {part.id, part.id, name, name, {}, rigid_frame(part.to_world * translation_by(-part.geometry->origin))};
  }
  const InstanceRoot& root = scene.instance_roots.at(part.instance_id);
  const uint32_t class_id = root.class_id != 0 ? root.class_id : part.class_id;
  const auto name = scene.class_names.find(static_cast<int>(class_id));
  return {part.instance_id,
          class_id,
          root.name,
          name != scene.class_names.end() ? name->second : text("class ", class_id),
          {},
          rigid_frame(root.to_world)};
}

// Whether the box of a box is as tight as that of its contents, to within the rounding of floats.
bool keeps_axes(const glm::dmat4& affine) {
  for (int i = 0; i < 3; ++i) {
    const glm::dvec3 axis = glm::abs(glm::dvec3(affine[i]));
    if (axis.x + axis.y + axis.z > (1 + 1e-6) * std::max({axis.x, axis.y, axis.z})) return false;
  }
  return true;
}

}  // namespace

std::vector<Body> bodies_of(const Snapshot& scene) {
  std::map<uint32_t, Body> by_id;
  for (const Part& part : scene.parts) {
    if (part.instance_id == 0) continue;
    const auto [entry, is_new] = by_id.try_emplace(part.instance_id);
    if (is_new) entry->second = body_for(scene, part);
    entry->second.parts.push_back(&part);
  }
  std::vector<Body> bodies;
  for (auto& [id, body] : by_id) bodies.push_back(std::move(body));
  return bodies;
}

Box box_of(const Body& body) {
  const glm::dmat4 from_world = glm::inverse(body.to_world);
  Box box;
  for (const Part* part : body.parts) {
    const glm::dmat4 to_body = from_world * part->to_world;
    box.add(keeps_axes(to_body) ? part->local_bounds.transformed(to_body) : drawn_bounds(*part->geometry, to_body));
  }
  return box;
}

glm::dvec4 fingerprint_of(const Body& body) {
  constexpr size_t kSamples = 64;
  const glm::dmat4 from_world = glm::inverse(body.to_world);
  glm::dvec4 sum(0);
  size_t vertices = 0;
  for (const Part* part : body.parts) {
    const Geometry& geometry = *part->geometry;
    const glm::dmat4 to_body = from_world * part->to_world;
    vertices += geometry.positions.size();
    const size_t corners = element_count(geometry) * vertices_per_element(geometry.topology);
    for (size_t i = 0; i < kSamples; ++i) {
      const glm::dvec3 point =
          transform_point(to_body, geometry.positions[vertex_at(geometry, i * corners / kSamples)]);
      // Unequal weights, or a symmetrical part could turn unnoticed.
      if (is_finite(point)) sum += glm::dvec4(point, 1) * static_cast<double>(i + 1);
    }
  }
  return {static_cast<double>(vertices), glm::dvec3(sum) / std::max(sum.w, 1.0)};
}

}  // namespace penumbra::scene
