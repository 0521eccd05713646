// Uploads. Geometry and images never change, so their addresses identify them.
#include "render/resident.hpp"

#include <algorithm>
#include <optional>
#include <set>

#include "base/assert.hpp"
#include "base/tasks.hpp"
#include "scene/normals.hpp"

namespace penumbra::render {
namespace {

template <class Vector>
void upload_attribute(MeshBuffers& buffers, GLuint location, const std::vector<Vector>& values) {
  if (values.empty()) return;
  glBindBuffer(GL_ARRAY_BUFFER, buffers.attributes.emplace_back().name());
  glBufferData(GL_ARRAY_BUFFER, static_cast<GLsizeiptr>(std::span(values).size_bytes()), values.data(), GL_STATIC_DRAW);
  glVertexAttribPointer(location, Vector::length(), GL_FLOAT, GL_FALSE, 0, nullptr);
  glEnableVertexAttribArray(location);
}

void upload_mesh(const scene::Geometry& geometry, const std::vector<glm::vec3>& positions, MeshBuffers& buffers) {
  glBindVertexArray(buffers.vertex_array.name());
  upload_attribute(buffers, 0, positions);
  upload_attribute(buffers, 1, geometry.normals);
  upload_attribute(buffers, 2, geometry.colors);
  upload_attribute(buffers, 3, geometry.uvs[0]);
  upload_attribute(buffers, 4, geometry.uvs[1]);
  upload_attribute(buffers, 5, geometry.tangents);
  glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, buffers.indices.name());
  glBufferData(GL_ELEMENT_ARRAY_BUFFER, static_cast<GLsizeiptr>(std::span(geometry.indices).size_bytes()),
               geometry.indices.data(), GL_STATIC_DRAW);
  gl::check_errors("storing a mesh");
}

gl::Texture upload_image(const scene::Image& image, bool srgb) {
  gl::Texture texture;
  glBindTexture(GL_TEXTURE_2D, texture.name());
  glTexImage2D(GL_TEXTURE_2D, 0, srgb ? GL_SRGB8_ALPHA8 : GL_RGBA8, image.width, image.height, 0, GL_RGBA,
               GL_UNSIGNED_BYTE, image.rgba.data());
  glGenerateMipmap(GL_TEXTURE_2D);
  gl::check_errors("storing a texture");
  return texture;
}

void configure_sampler(GLuint sampler, const scene::Texture& texture) {
  constexpr std::array<GLint, 3> kWraps{GL_REPEAT, GL_CLAMP_TO_EDGE, GL_MIRRORED_REPEAT};
  glSamplerParameteri(sampler, GL_TEXTURE_WRAP_S, kWraps[static_cast<size_t>(texture.wrap_u)]);
  glSamplerParameteri(sampler, GL_TEXTURE_WRAP_T, kWraps[static_cast<size_t>(texture.wrap_v)]);
  // In the order of scene::Mipmaps.
  constexpr std::array<GLint, 3> kLinear{GL_LINEAR_MIPMAP_LINEAR, GL_LINEAR_MIPMAP_NEAREST, GL_LINEAR};
  constexpr std::array<GLint, 3> kNearest{GL_NEAREST_MIPMAP_LINEAR, GL_NEAREST_MIPMAP_NEAREST, GL_NEAREST};
  glSamplerParameteri(sampler, GL_TEXTURE_MIN_FILTER,
                      (texture.nearest_minified ? kNearest : kLinear)[static_cast<size_t>(texture.mipmaps)]);
  glSamplerParameteri(sampler, GL_TEXTURE_MAG_FILTER, texture.nearest ? GL_NEAREST : GL_LINEAR);
}

}  // namespace

// Joins small meshes that have the same attributes.
class Resident::Packer {
 public:
  static constexpr size_t kSmallMesh = 256;  // Vertices.

  void add(const scene::Geometry& geometry, const std::vector<glm::vec3>& positions, ResidentMesh& mesh) {
    constexpr size_t kFullPack = 4096;
    unsigned attributes = 0;
    scene::for_each_attribute(geometry, [&](const auto& values) { attributes = 2 * attributes + !values.empty(); });
    Pack& pack = packs_[attributes];
    scene::Geometry& joined = pack.geometry;
    mesh.buffers = pack.buffers;
    mesh.first_index = joined.indices.size();
    mesh.indexed = true;
    const size_t corners = scene::element_count(geometry) * scene::vertices_per_element(geometry.topology);
    for (size_t i = 0; i < corners; ++i)
      joined.indices.push_back(static_cast<uint32_t>(joined.positions.size()) + scene::vertex_at(geometry, i));
    scene::append_all(joined.positions, positions);
    scene::append_all(joined.normals, geometry.normals);
    scene::append_all(joined.tangents, geometry.tangents);
    scene::append_all(joined.colors, geometry.colors);
    for (size_t set = 0; set < joined.uvs.size(); ++set) scene::append_all(joined.uvs[set], geometry.uvs[set]);
    if (joined.positions.size() >= kFullPack) upload(packs_.extract(attributes).mapped());
  }

  void finish() {
    for (const auto& [attributes, pack] : packs_) upload(pack);
  }

 private:
  struct Pack {
    scene::Geometry geometry;
    std::shared_ptr<MeshBuffers> buffers = std::make_shared<MeshBuffers>();
  };

  static void upload(const Pack& pack) { upload_mesh(pack.geometry, pack.geometry.positions, *pack.buffers); }

  std::map<unsigned, Pack> packs_;
};

void Resident::update(const std::shared_ptr<const scene::Snapshot>& scene) {
  if (scene == scene_) return;
  scene_.reset();
  std::set<const void*> used;
  std::vector<const scene::Part*> missing;
  for (const scene::Part& part : scene->parts) {
    if (used.insert(part.geometry.get()).second && !meshes_.contains(part.geometry)) missing.push_back(&part);
  }
  for (const auto& geometry : scene->hidden) used.insert(geometry.get());
  for (const auto& image : scene->images) used.insert(image.get());
  std::erase_if(meshes_, [&](const auto& entry) { return !used.contains(entry.first.get()); });
  std::erase_if(textures_, [&](const auto& entry) { return !used.contains(entry.first.first.get()); });

  constexpr size_t kMeshesAtOnce = 16;  // Bounds the memory for copies with normals.
  constexpr size_t kManyMeshes = 256;
  Packer packer;
  try {
    for (size_t first = 0; first < missing.size(); first += kMeshesAtOnce) {
      add_meshes(std::span(missing).subspan(first, std::min(kMeshesAtOnce, missing.size() - first)),
                 missing.size() > kManyMeshes ? &packer : nullptr);
    }
    packer.finish();
  } catch (...) {
    meshes_.clear();  // Some of them were still waiting for their buffers.
    throw;
  }
  scene_ = scene;
}

void Resident::add_meshes(std::span<const scene::Part* const> parts, Packer* packer) {
  std::vector<std::optional<scene::Geometry>> smoothed(parts.size());
  parallel_for(static_cast<uint32_t>(parts.size()), [&](uint32_t i) {
    const scene::Geometry& geometry = *parts[i]->geometry;
    if (geometry.topology == scene::Topology::kTriangles && geometry.normals.empty()) {
      smoothed[i] = scene::with_normals(geometry);
    }
  });
  for (size_t i = 0; i < parts.size(); ++i) {
    const std::optional<scene::Geometry> held = std::move(smoothed[i]);
    const scene::Geometry& geometry = held ? *held : *parts[i]->geometry;
    ResidentMesh mesh{.indexed = !geometry.indices.empty(), .has_normals = !geometry.normals.empty()};
    // Far from its origin, a mesh would lose digits in the shader's matrix product. This subtraction is exact.
    std::vector<glm::vec3> moved;
    if (parts[i]->local_bounds.is_far_from_zero()) {
      const glm::vec3 origin = parts[i]->local_bounds.centre();
      moved = geometry.positions;
      for (glm::vec3& position : moved) position -= origin;
      mesh.origin = origin;
    }
    const std::vector<glm::vec3>& positions = moved.empty() ? geometry.positions : moved;
    if (packer && positions.size() <= Packer::kSmallMesh) {
      packer->add(geometry, positions, mesh);
    } else {
      upload_mesh(geometry, positions, *(mesh.buffers = std::make_shared<MeshBuffers>()));
    }
    meshes_.emplace(parts[i]->geometry, std::move(mesh));
  }
}

std::span<const uint32_t> Resident::indices(const scene::Part& part) {
  ResidentMesh& held = mesh(part);
  if (held.indexed && held.index_values.empty()) {
    held.index_values.resize(scene::element_count(*part.geometry) *
                             scene::vertices_per_element(part.geometry->topology));
    glBindBuffer(GL_COPY_READ_BUFFER, held.buffers->indices.name());
    glGetBufferSubData(GL_COPY_READ_BUFFER, static_cast<GLintptr>(held.first_index * sizeof(uint32_t)),
                       static_cast<GLsizeiptr>(std::span(held.index_values).size_bytes()), held.index_values.data());
  }
  return held.index_values;
}

void Resident::bind(const scene::Texture& texture, scene::TextureRole role) {
  PENUMBRA_ASSERT(scene_ && texture.image != scene::kNone);
  glActiveTexture(GL_TEXTURE0 + role);
  const std::pair key(scene_->images[texture.image], scene::holds_color(role));
  auto image = textures_.find(key);
  if (image == textures_.end()) image = textures_.emplace(key, upload_image(*key.first, key.second)).first;
  glBindTexture(GL_TEXTURE_2D, image->second.name());
  const auto [sampler, is_new] = samplers_.try_emplace(
      {texture.wrap_u, texture.wrap_v, texture.nearest, texture.nearest_minified, texture.mipmaps});
  if (is_new) configure_sampler(sampler->second.name(), texture);
  glBindSampler(role, sampler->second.name());
}

}  // namespace penumbra::render
