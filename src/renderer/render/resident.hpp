// A scene's meshes and images, as the driver holds them.
#pragma once

#include <array>
#include <map>
#include <memory>
#include <span>
#include <tuple>
#include <vector>

#include "render/gl.hpp"
#include "scene/scene.hpp"

namespace penumbra::render {

// Small meshes share one, because a set of buffers costs the driver kilobytes.
struct MeshBuffers {
  gl::VertexArray vertex_array;
  std::vector<gl::Buffer> attributes;
  gl::Buffer indices;
};

struct ResidentMesh {
  std::shared_ptr<MeshBuffers> buffers;
  size_t first_index = 0;
  bool indexed = false;
  bool has_normals = false;
  glm::dvec3 origin{0};                // Has been subtracted from the positions.
  std::vector<uint32_t> index_values;  // Read back when first needed for sorting.
};

class Resident {
 public:
  // Uploads what is new in the scene, and frees what it no longer has.
  void update(const std::shared_ptr<const scene::Snapshot>& scene);

  [[nodiscard]] ResidentMesh& mesh(const scene::Part& part) { return meshes_.at(part.geometry); }
  // In drawing order; empty if the vertices are drawn as they come.
  std::span<const uint32_t> indices(const scene::Part& part);
  // Binds the texture to the unit of its role.
  void bind(const scene::Texture& texture, scene::TextureRole role);

 private:
  class Packer;

  void add_meshes(std::span<const scene::Part* const> parts, Packer* packer);

  std::shared_ptr<const scene::Snapshot> scene_;
  std::map<std::shared_ptr<const scene::Geometry>, ResidentMesh> meshes_;
  std::map<std::pair<std::shared_ptr<const scene::Image>, bool>, gl::Texture> textures_;  // And whether it is sRGB.
  std::map<std::tuple<scene::Wrap, scene::Wrap, bool, bool, scene::Mipmaps>, gl::Sampler> samplers_;
};

}  // namespace penumbra::render
