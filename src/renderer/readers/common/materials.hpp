// The materials of the formats that came before glTF, and how they meet the colours of vertices.
#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>

#include "readers/common/images.hpp"
#include "readers/common/polygons.hpp"

namespace penumbra::scene {

// A material's use of an image.
struct MapSource {
  std::string name;              // Empty for none.
  std::function<Bytes()> fetch;  // For an image that is not the file of that name.
  Texture sampling;              // Its transform is for coordinates whose v runs up the picture.
};

// Colours are as a screen shows them.
struct PhongMaterial {
  glm::vec3 diffuse{0.8F};
  glm::vec3 emissive{0};
  double opacity = 1;
  std::optional<double> shininess;  // The exponent.
  std::optional<double> roughness;  // Replaces the shininess.
  double metallic = 0;
  bool unlit = false;
  MapSource diffuse_map;  // It replaces the diffuse colour.
  MapSource normal_map;
  MapSource emissive_map;
  MapSource opacity_map;
  AlphaSource opacity_source = AlphaSource::kAlphaOrBrightness;
};

// Scales, then turns anticlockwise, then moves.
glm::mat3 uv_transform_of(const glm::vec2& offset, const glm::vec2& scale, float radians = 0);

class MaterialSet {
 public:
  MaterialSet(ModelFiles& files, Model& model) : files_(files), model_(model) {}

  // Reads its images, and returns its index.
  int add(const PhongMaterial& source);

  // Call it once, after the last `add` and before the first `apply`.
  void decode_images();

  // The patch in that material, or in none. A diffuse map hides the colours of vertices. Otherwise those replace the
  // diffuse colour, unless they are all grey: exporters write white for no colour, and greys for shading.
  Primitive apply(const Patch& patch, int material);
  // For patches whose surfaces name materials of this set.
  std::vector<Primitive> apply(std::span<const Patch> patches);

 private:
  Texture texture(const MapSource& source, AlphaSource alpha = AlphaSource::kUnchanged);
  int variant(int material, bool white, bool one_sided);

  ModelFiles& files_;
  Model& model_;
  ImageSet images_;
  std::vector<std::pair<int, TextureRole>> cut_outs_;  // Materials whose alpha comes from that map.
  std::map<std::tuple<int, bool, bool>, int> variants_;
  std::map<std::shared_ptr<const Geometry>, std::shared_ptr<const Geometry>> uncolored_;
};

// A new node at the top of the model that draws those primitives.
int add_mesh_node(Model& model, std::string name, std::vector<Primitive> primitives);

// A whole model from patches whose surfaces name materials of the set, with a node for each group that has faces.
void add_groups(Model& model, MaterialSet& materials, std::span<const Patch> patches,
                std::span<const std::string> group_names);

}  // namespace penumbra::scene
