// The 3D model of each class in a BOP data set.
#pragma once

#include "output/json_forms.hpp"
#include "render/instance.hpp"
#include "scene/instances.hpp"

namespace penumbra::dataset {

// Enough of an instance to tell whether a model is its own.
struct Shape {
  scene::Box box;
  glm::dvec4 fingerprint{0};

  // To within the rounding of poses that were floats.
  [[nodiscard]] bool matches(const Shape& other) const;
};

PENUMBRA_JSON_FORM(Shape);

struct BopModel {
  output::File file;  // A PLY with normals and colours, in millimetres and in the body's own axes.
  output::Json info;  // Its entry in models_info.json.
};

BopModel bop_model(const scene::Snapshot& scene, const scene::Body& body, double millimetres_per_unit);

// The greatest distance between two of them. It puts them in another order.
double diameter_of(std::span<glm::dvec3> points);

}  // namespace penumbra::dataset
