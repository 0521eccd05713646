// EXT_meshopt_compression and KHR_draco_mesh_compression.
#pragma once

#include <memory>

#include "readers/common/files.hpp"
#include "readers/gltf/json.hpp"

namespace draco {
class Mesh;
}

namespace penumbra::scene::gltf {

inline constexpr const char* kDraco = "KHR_draco_mesh_compression";
inline constexpr const char* kMeshopt = "EXT_meshopt_compression";

// `settings` is the extension's object in the buffer view.
Bytes decode_meshopt(std::string_view source, const Value& settings);

class DracoMesh {
 public:
  explicit DracoMesh(std::string_view source);

  [[nodiscard]] std::vector<uint32_t> indices() const;
  // `width` numbers for each vertex.
  [[nodiscard]] std::vector<float> attribute(int id, size_t width, bool normalized) const;

 private:
  std::shared_ptr<draco::Mesh> mesh_;
};

}  // namespace penumbra::scene::gltf
