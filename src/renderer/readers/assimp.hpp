// Conversions from Assimp's types.
#pragma once

#include <assimp/matrix4x4.h>

#include "scene/model.hpp"

struct aiMesh;

namespace penumbra::scene::assimp {

glm::dmat4 to_matrix(const aiMatrix4x4& matrix);

// One welded primitive for each of triangles, lines and points that the mesh has. Its bones become the joints from
// `first_joint` on.
std::vector<Primitive> read_primitives(const aiMesh& mesh, int material, uint32_t first_joint, bool keep_normals);

}  // namespace penumbra::scene::assimp
