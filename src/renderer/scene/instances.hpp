// The instances that a scene shows, each as a body with axes of its own.
#pragma once

#include <string>
#include <vector>

#include "scene/scene.hpp"

namespace penumbra::scene {

struct Body {
  uint32_t instance_id = 0;
  uint32_t class_id = 0;
  std::string name;
  std::string class_name;
  std::vector<const Part*> parts;
  glm::dmat4 to_world{1};  // Rigid: its node's origin and axes. Any scale or mirror counts as part of its shape.
};

// In the order of their ids. They point into the snapshot.
std::vector<Body> bodies_of(const Snapshot& scene);

// Around its vertices, in its own axes.
Box box_of(const Body& body);

// Four numbers that tell bodies of different shapes apart, even where their boxes are alike: the number of vertices,
// and a point in its own axes that moves with each of its parts.
glm::dvec4 fingerprint_of(const Body& body);

}  // namespace penumbra::scene
