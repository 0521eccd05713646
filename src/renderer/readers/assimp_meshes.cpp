// Assimp's meshes, which often have a vertex for every corner, to welded primitives.
#include <assimp/mesh.h>
#include <meshoptimizer.h>

#include <algorithm>

#include "readers/assimp.hpp"
#include "scene/error.hpp"

namespace penumbra::scene::assimp {
namespace {

std::vector<glm::vec3> to_vectors(const aiVector3D* values, size_t count) {
  std::vector<glm::vec3> vectors(values ? count : 0);
  // Adding zero turns -0 into 0, so that equal vertices have equal bytes.
  for (size_t i = 0; i < vectors.size(); ++i) vectors[i] = glm::vec3(values[i].x, values[i].y, values[i].z) + 0.0F;
  return vectors;
}

Geometry read_vertices(const aiMesh& mesh, bool keep_normals) {
  Geometry geometry{.positions = to_vectors(mesh.mVertices, mesh.mNumVertices),
                    .normals = to_vectors(keep_normals ? mesh.mNormals : nullptr, mesh.mNumVertices)};
  if (std::count(geometry.normals.begin(), geometry.normals.end(), glm::vec3(0)) > mesh.mNumVertices / 2) {
    geometry.normals.clear();  // Some programs write zeros in place of normals.
  }
  for (const glm::vec3& uv : to_vectors(mesh.mTextureCoords[0], mesh.mNumVertices)) {
    geometry.uvs[0].emplace_back(uv.x, 1 - uv.y);
  }
  // Outside glTF, vertex colours are as a screen shows them.
  for (size_t i = 0; mesh.mColors[0] && i < mesh.mNumVertices; ++i) {
    const aiColor4D& color = mesh.mColors[0][i];
    geometry.colors.emplace_back(srgb_to_linear(color.r), srgb_to_linear(color.g), srgb_to_linear(color.b), color.a);
  }
  return geometry;
}

std::vector<JointSet> read_joint_sets(const aiMesh& mesh, uint32_t first_joint) {
  std::vector<JointSet> sets;
  std::vector<uint32_t> used(mesh.mNumBones == 0 ? 0 : mesh.mNumVertices);
  for (uint32_t bone = 0; bone < mesh.mNumBones; ++bone) {
    for (size_t i = 0; i < mesh.mBones[bone]->mNumWeights; ++i) {
      const aiVertexWeight& weight = mesh.mBones[bone]->mWeights[i];
      const uint32_t slot = used.at(weight.mVertexId)++;
      if (slot / 4 == sets.size()) {
        sets.push_back({std::vector(used.size(), glm::uvec4(0)), std::vector(used.size(), glm::vec4(0))});
      }
      sets[slot / 4].joints[weight.mVertexId][static_cast<int>(slot % 4)] = first_joint + bone;
      sets[slot / 4].weights[weight.mVertexId][static_cast<int>(slot % 4)] = weight.mWeight;
    }
  }
  return sets;
}

void weld(Geometry& geometry) {
  const auto for_each_attribute = [&geometry](const auto& visit) {
    visit(geometry.positions);
    if (!geometry.normals.empty()) visit(geometry.normals);
    if (!geometry.colors.empty()) visit(geometry.colors);
    if (!geometry.uvs[0].empty()) visit(geometry.uvs[0]);
  };
  std::vector<meshopt_Stream> streams;
  for_each_attribute([&](auto& values) { streams.push_back({values.data(), sizeof values[0], sizeof values[0]}); });
  std::vector<uint32_t>& indices = geometry.indices;
  std::vector<uint32_t> remap(geometry.positions.size());
  const size_t count = meshopt_generateVertexRemapMulti(remap.data(), indices.data(), indices.size(), remap.size(),
                                                        streams.data(), streams.size());
  meshopt_remapIndexBuffer(indices.data(), indices.data(), indices.size(), remap.data());
  for_each_attribute([&](auto& values) {
    meshopt_remapVertexBuffer(values.data(), values.data(), values.size(), sizeof values[0], remap.data());
    values.resize(count);
  });
}

}  // namespace

glm::dmat4 to_matrix(const aiMatrix4x4& matrix) {
  glm::dmat4 result;
  for (int row = 0; row < 4; ++row) {
    for (int column = 0; column < 4; ++column) result[column][row] = matrix[row][column];
  }
  return result;
}

std::vector<Primitive> read_primitives(const aiMesh& mesh, int material, uint32_t first_joint, bool keep_normals) {
  const bool only_points = mesh.mNumFaces == 0 || !mesh.mFaces;
  std::vector<Primitive> primitives;
  for (const Topology topology : {Topology::kTriangles, Topology::kLines, Topology::kPoints}) {
    std::vector<uint32_t> indices;
    for (size_t i = 0; !only_points && i < mesh.mNumFaces; ++i) {
      const aiFace& face = mesh.mFaces[i];
      if (face.mNumIndices != vertices_per_element(topology)) continue;
      indices.insert(indices.end(), face.mIndices, face.mIndices + face.mNumIndices);
    }
    if (indices.empty() && !(only_points && topology == Topology::kPoints)) continue;
    Geometry geometry = read_vertices(mesh, keep_normals);
    geometry.topology = topology;
    geometry.indices = std::move(indices);
    validate(geometry);
    if (topology == Topology::kTriangles && mesh.mNumBones == 0) weld(geometry);
    primitives.push_back({.geometry = std::make_shared<Geometry>(std::move(geometry)),
                          .material = material,
                          .joint_sets = read_joint_sets(mesh, first_joint)});
  }
  return primitives;
}

}  // namespace penumbra::scene::assimp
