// From a node hierarchy to the parts, cameras and lights that it places.
#pragma once

#include "scene/scene.hpp"

namespace penumbra::scene {

glm::dmat4 to_matrix(const Transform& transform);

// Turns the normal and the tangent of a vertex as `affine` turns its surface.
void turn_vertex(Geometry& geometry, size_t vertex, const glm::dmat4& affine);

// Everything but the inputs. The model must be valid, and have its numbering. `memory` is what the last call has worked
// out, or null; it is replaced. With it, a mesh that is bent as before stays the same object, and is not uploaded
// again.
Snapshot pose(const Model& model, std::shared_ptr<const PoseMemory>& memory);

// The node must have that primitive.
const Material& material_of(const Model& model, const Node& node, int primitive);

// Its own, or else its mesh's.
const std::string& name_of(const Model& model, const Node& node);

// The box around the finite vertices that are drawn, after `affine` and without the geometry's origin.
Box drawn_bounds(const Geometry& geometry, const glm::dmat4& affine);

}  // namespace penumbra::scene
