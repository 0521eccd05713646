// The checks that make a model safe to pose and draw.
#include "scene/model.hpp"

#include <algorithm>
#include <cmath>

#include "scene/error.hpp"
#include "scene/limits.hpp"

namespace penumbra::scene {
namespace {

void check_reference(int index, size_t count, std::string_view kind) {
  if (index < kNone || index >= static_cast<int64_t>(count)) fail(kind, " ", index, " does not exist");
}

void check_required_reference(int index, size_t count, std::string_view kind) {
  if (index == kNone) fail("a ", kind, " is missing");
  check_reference(index, count, kind);
}

void check_attribute_length(size_t length, const Geometry& geometry, std::string_view name) {
  if (length != 0 && length != geometry.positions.size()) {
    fail("a mesh has ", geometry.positions.size(), " positions but ", length, " ", name);
  }
}

void validate_primitive(const Primitive& primitive, const Model& model) {
  if (!primitive.geometry) fail("a mesh has no geometry");
  const Geometry& geometry = *primitive.geometry;
  validate(geometry);
  check_reference(primitive.material, model.materials.size(), "material");
  for (const auto& [variant, material] : primitive.variant_materials) {
    check_reference(variant, model.variants.size(), "variant");
    check_reference(material, model.materials.size(), "material");
  }
  check_reference(primitive.missing_material, model.missing.size(), "missing file");
  for (const MorphTarget& target : primitive.targets) {
    check_attribute_length(target.positions.size(), geometry, "morphed positions");
    check_attribute_length(target.normals.size(), geometry, "morphed normals");
    check_attribute_length(target.tangents.size(), geometry, "morphed tangents");
  }
  for (const JointSet& set : primitive.joint_sets) {
    if (set.joints.size() != geometry.positions.size() || set.weights.size() != geometry.positions.size()) {
      fail("a mesh's joints and weights do not match its positions");
    }
  }
}

void validate_nodes(const Model& model) {
  size_t parts = 0;
  size_t elements = 0;
  for (const Node& node : model.nodes) {
    check_reference(node.parent, model.nodes.size(), "node");
    check_reference(node.mesh, model.meshes.size(), "mesh");
    check_reference(node.skin, model.skins.size(), "skin");
    check_reference(node.camera, model.cameras.size(), "camera");
    check_reference(node.light, model.lights.size(), "light");
    for (const auto& [primitive, material] : node.materials) validate(material, model.images.size());
    if (node.mesh == kNone || !node.visible) continue;
    const size_t copies = std::max<size_t>(node.instances.size(), 1);
    for (const Primitive& primitive : model.meshes[node.mesh].primitives) {
      parts += copies;
      elements += copies * element_count(*primitive.geometry);
    }
    if (parts > kMaxParts) fail("the model has more parts than the limit of ", kMaxParts);
    if (elements > kMaxTriangles) fail("the model has more triangles than the limit of ", kMaxTriangles);
  }
  for (const Node& node : model.nodes) {
    size_t depth = 1;
    for (int above = node.parent; above != kNone; above = model.nodes[above].parent) {
      if (++depth > kMaxNodeDepth) fail("nodes form a cycle, or nest deeper than the limit of ", kMaxNodeDepth);
    }
  }
}

void validate_channel(const Channel& channel, const Model& model) {
  check_required_reference(channel.node, model.nodes.size(), "node");
  const size_t slots = channel.times.size() * (channel.interpolation == Interpolation::kCubicSpline ? 3 : 1);
  const size_t width = channel.property == Property::kRotation ? 4 : channel.property == Property::kVisibility ? 1 : 3;
  if (channel.first_weight < 0 || channel.first_weight > kMaxMorphTargets) fail("an animation names no morph target");
  const bool matched = channel.property == Property::kMorphWeights ? slots != 0 && channel.values.size() % slots == 0
                                                                   : channel.values.size() == slots * width;
  if (slots == 0 || !matched) fail("an animation's values do not match its times");
  const auto finite = [](float time) { return std::isfinite(time); };
  if (!std::all_of(channel.times.begin(), channel.times.end(), finite) ||
      !std::is_sorted(channel.times.begin(), channel.times.end())) {
    fail("an animation's times do not ascend");
  }
}

// Scanners write 0, 0, 0 for the points that they missed, which stretch a survey's box all the way to zero. This is a
// point among the others if most lie close together and far from zero, and else zero.
glm::dvec3 origin_despite_strays(const Geometry& geometry, std::span<const glm::dvec3> positions) {
  constexpr size_t kSamples = 31;
  constexpr double kFar = 1000;  // Times their spread.
  const size_t corners = geometry.indices.empty() ? positions.size() : geometry.indices.size();
  std::vector<glm::dvec3> samples;
  for (size_t i = 0; i < std::min(kSamples, corners); ++i) {
    const uint32_t vertex = vertex_at(geometry, i * corners / std::min(kSamples, corners));
    if (vertex < positions.size() && is_finite(positions[vertex]) && positions[vertex] != glm::dvec3(0))
      samples.push_back(positions[vertex]);
  }
  if (samples.size() < 3) return glm::dvec3(0);
  Box box;
  for (const glm::dvec3& sample : samples) box.add(sample);
  return glm::length(box.centre()) > kFar * box.radius() && box.radius() > 0 ? box.centre() : glm::dvec3(0);
}

}  // namespace

void validate(const Geometry& geometry) {
  const size_t count = geometry.positions.size();
  if (count > kMaxVertices) fail("a mesh has more vertices than the limit of ", kMaxVertices);
  if (geometry.topology > Topology::kPoints) fail("a mesh is not made of triangles, lines or points");
  if (element_count(geometry) > kMaxTriangles) fail("a mesh has more triangles than the limit of ", kMaxTriangles);
  check_attribute_length(geometry.normals.size(), geometry, "normals");
  check_attribute_length(geometry.tangents.size(), geometry, "tangents");
  check_attribute_length(geometry.colors.size(), geometry, "colours");
  for (const auto& uvs : geometry.uvs) check_attribute_length(uvs.size(), geometry, "texture coordinates");
  for (const uint32_t index : geometry.indices) {
    if (index >= count) fail("a mesh of ", count, " vertices uses vertex ", index);
  }
}

void validate(const Material& material, size_t image_count) {
  for (const Texture& texture : material.textures) {
    check_reference(texture.image, image_count, "image");
    if (texture.uv_set != 0 && texture.uv_set != 1) fail("a texture's coordinate set must be 0 or 1");
    if (std::max(texture.wrap_u, texture.wrap_v) > Wrap::kMirror) fail("a texture has an unknown wrap mode");
    if (texture.mipmaps > Mipmaps::kOff) fail("a texture has an unknown filter");
  }
}

void validate(const Image& image) {
  if (std::min(image.width, image.height) < 1 || std::max(image.width, image.height) > kMaxImageSide) {
    fail("an image is ", image.width, "x", image.height, "; each side must be from 1 to ", kMaxImageSide);
  }
  if (image.rgba.size() != size_t{4} * image.width * image.height) fail("an image's size does not match its pixels");
}

void validate(const Model& model) {
  for (const auto& image : model.images) validate(*image);
  for (const Material& material : model.materials) {
    validate(material, model.images.size());
    for (const Texture& texture : material.textures)
      check_reference(texture.missing, model.missing.size(), "missing file");
  }
  for (const Mesh& mesh : model.meshes) {
    for (const Primitive& primitive : mesh.primitives) validate_primitive(primitive, model);
  }
  validate_nodes(model);
  for (const Skin& skin : model.skins) {
    for (const int joint : skin.joints) check_required_reference(joint, model.nodes.size(), "node");
    if (skin.inverse_bind_matrices.size() < skin.joints.size()) fail("a skin has fewer bind matrices than joints");
  }
  for (const Animation& animation : model.animations) {
    for (const Channel& channel : animation.channels) validate_channel(channel, model);
  }
  for (const Joint& joint : model.joints) {
    check_required_reference(joint.node, model.nodes.size(), "node");
    check_reference(joint.mimics, model.joints.size(), "joint");
  }
  for (const int node : model.numbering) check_reference(node, model.nodes.size(), "node");
  for (const auto& rest : model.rest_poses) check_required_reference(rest.first, model.nodes.size(), "node");
}

size_t element_count(const Geometry& geometry) {
  const size_t corners = geometry.indices.empty() ? geometry.positions.size() : geometry.indices.size();
  return corners / vertices_per_element(geometry.topology);
}

void set_positions(Geometry& geometry, std::span<const glm::dvec3> positions) {
  std::vector<uint8_t> is_drawn(positions.size(), geometry.indices.empty() ? 1 : 0);
  for (const uint32_t index : geometry.indices) {
    if (index < is_drawn.size()) is_drawn[index] = 1;
  }
  Box drawn;
  for (size_t i = 0; i < positions.size(); ++i) {
    if (is_drawn[i] != 0 && is_finite(positions[i])) drawn.add(positions[i]);
  }
  geometry.origin = drawn.is_far_from_zero() ? drawn.centre() : origin_despite_strays(geometry, positions);
  geometry.positions.resize(positions.size());
  for (size_t i = 0; i < positions.size(); ++i) geometry.positions[i] = positions[i] - geometry.origin;
}

void divide_by_alpha(std::span<uint8_t> rgba) {
  for (size_t i = 0; i < rgba.size(); i += 4) {
    const int alpha = rgba[i + 3];
    if (alpha == 0 || alpha == 255) continue;
    for (size_t channel = i; channel < i + 3; ++channel)
      rgba[channel] = std::min((rgba[channel] * 255 + alpha / 2) / alpha, 255);
  }
}

float srgb_to_linear(float encoded) {
  return encoded <= 0.04045F ? encoded / 12.92F : std::pow((encoded + 0.055F) / 1.055F, 2.4F);
}

glm::vec3 srgb_to_linear(const glm::vec3& encoded) {
  return {srgb_to_linear(encoded.r), srgb_to_linear(encoded.g), srgb_to_linear(encoded.b)};
}

}  // namespace penumbra::scene
