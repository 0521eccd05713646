// From a parsed glTF document to a Model: meshes, nodes, skins, animations, cameras and lights.
#include "readers/gltf.hpp"

#include <algorithm>
#include <numbers>
#include <numeric>

#include "readers/readers.hpp"
#include "scene/limits.hpp"

namespace penumbra::scene {
namespace gltf {
namespace {

using Document = tinygltf::Model;

// Components that the accessor lacks come from `fill`; it must have at least `least_width`.
template <class Vector>
std::vector<Vector> read_vectors(const Document& document, int accessor, Vector fill = Vector(0),
                                 size_t least_width = Vector::length()) {
  if (accessor < 0) return {};
  const size_t width = accessor_width(document, accessor);
  if (width < least_width || width > Vector::length()) fail("accessor ", accessor, " has the wrong type for its use");
  if (document.accessors[accessor].count > kMaxVertices)
    fail("a mesh has more vertices than the limit of ", kMaxVertices);
  std::vector<typename Vector::value_type> values;
  if constexpr (std::is_integral_v<typename Vector::value_type>) {
    values = read_integers(document, accessor);
  } else {
    values = read_floats(document, accessor);
  }
  std::vector<Vector> vectors(values.size() / width, fill);
  for (size_t i = 0; i < vectors.size(); ++i) std::copy_n(&values[i * width], width, &vectors[i].x);
  return vectors;
}

int attribute(const std::map<std::string, int>& attributes, const std::string& name) {
  const auto found = attributes.find(name);
  return found == attributes.end() ? kNone : found->second;
}

// Turns strips, fans and loops into lists (section 3.7.2.1).
void set_topology(Geometry& geometry, int mode) {
  if (mode < 0 || mode == TINYGLTF_MODE_TRIANGLES) return;
  if (mode > TINYGLTF_MODE_TRIANGLE_FAN) fail("a primitive has the unknown mode ", mode);
  if (mode < TINYGLTF_MODE_TRIANGLES)
    geometry.topology = mode == TINYGLTF_MODE_POINTS ? Topology::kPoints : Topology::kLines;
  if (mode == TINYGLTF_MODE_POINTS || mode == TINYGLTF_MODE_LINE) return;

  std::vector<uint32_t> run = std::exchange(geometry.indices, {});
  if (run.empty()) {
    run.resize(geometry.positions.size());
    std::iota(run.begin(), run.end(), 0);
  }
  if (mode == TINYGLTF_MODE_LINE_LOOP && !run.empty()) run.push_back(run.front());
  std::vector<uint32_t>& list = geometry.indices;
  for (size_t i = 0; i + vertices_per_element(geometry.topology) <= run.size(); ++i) {
    if (geometry.topology == Topology::kLines) {
      list.insert(list.end(), {run[i], run[i + 1]});
    } else if (mode == TINYGLTF_MODE_TRIANGLE_FAN) {
      list.insert(list.end(), {run[i + 1], run[i + 2], run[0]});
    } else {
      list.insert(list.end(), {run[i], run[i + 1 + i % 2], run[i + 2 - i % 2]});
    }
  }
  if (list.empty()) list = run;
}

Primitive read_primitive(const Document& document, const tinygltf::Primitive& source) {
  const auto named = [&](const std::string& name) { return attribute(source.attributes, name); };
  Geometry geometry{
      .positions = read_vectors<glm::vec3>(document, named("POSITION")),
      .normals = read_vectors<glm::vec3>(document, named("NORMAL")),
      .colors = read_vectors(document, named("COLOR_0"), glm::vec4(1), 3),
      .uvs = {read_vectors<glm::vec2>(document, named("TEXCOORD_0")),
              read_vectors<glm::vec2>(document, named("TEXCOORD_1"))},
  };
  if (source.indices >= 0) geometry.indices = read_integers(document, source.indices);
  set_topology(geometry, source.mode);

  Primitive primitive{.geometry = std::make_shared<Geometry>(std::move(geometry)), .material = source.material};
  for (const auto& target : source.targets) {
    primitive.targets.push_back({read_vectors<glm::vec3>(document, attribute(target, "POSITION")),
                                 read_vectors<glm::vec3>(document, attribute(target, "NORMAL"))});
  }
  for (int set = 0; named(text("JOINTS_", set)) >= 0; ++set) {
    primitive.joint_sets.push_back({read_vectors<glm::uvec4>(document, named(text("JOINTS_", set))),
                                    read_vectors<glm::vec4>(document, named(text("WEIGHTS_", set)))});
  }
  return primitive;
}

Mesh read_mesh(const Document& document, const tinygltf::Mesh& source) {
  Mesh mesh{.name = source.name};
  for (const tinygltf::Primitive& primitive : source.primitives) {
    if (attribute(primitive.attributes, "POSITION") >= 0)
      mesh.primitives.push_back(read_primitive(document, primitive));
  }
  return mesh;
}

// Leaves `into` as it is if there are no values.
template <class Doubles>
void copy_doubles(const std::vector<double>& values, Doubles& into, std::string_view name) {
  constexpr size_t kCount = sizeof(Doubles) / sizeof(double);
  if (!values.empty() && values.size() != kCount) fail("a ", name, " has ", values.size(), " numbers, not ", kCount);
  std::copy(values.begin(), values.end(), reinterpret_cast<double*>(&into));
}

std::vector<glm::dmat4> read_instances(const Document& document, const tinygltf::Node& node) {
  const tinygltf::Value& attributes = member(extension(node.extensions, "EXT_mesh_gpu_instancing"), "attributes");
  auto translations = read_vectors<glm::vec3>(document, integer(member(attributes, "TRANSLATION")));
  auto rotations = read_vectors<glm::vec4>(document, integer(member(attributes, "ROTATION")));
  auto scales = read_vectors<glm::vec3>(document, integer(member(attributes, "SCALE")));
  const size_t count = std::max({translations.size(), rotations.size(), scales.size()});
  if (count > kMaxParts) fail("the model has more parts than the limit of ", kMaxParts);
  translations.resize(count, glm::vec3(0));
  rotations.resize(count, glm::vec4(0, 0, 0, 1));
  scales.resize(count, glm::vec3(1));
  std::vector<glm::dmat4> instances(count);
  for (size_t i = 0; i < count; ++i) instances[i] = compose(translations[i], rotations[i], scales[i]);
  return instances;
}

Node read_node(const Document& document, const tinygltf::Node& source) {
  Node node{.name = source.name,
            .mesh = source.mesh,
            .skin = source.skin,
            .camera = source.camera,
            .light = integer(member(extension(source.extensions, "KHR_lights_punctual"), "light")),
            .morph_weights = source.weights,
            .instances = read_instances(document, source)};
  copy_doubles(source.translation, node.transform.translation, "translation");
  copy_doubles(source.rotation, node.transform.rotation, "rotation");
  copy_doubles(source.scale, node.transform.scale, "scale");
  if (!source.matrix.empty()) copy_doubles(source.matrix, node.transform.matrix.emplace(1), "matrix");
  if (node.morph_weights.empty() && node.mesh >= 0)
    node.morph_weights = element(document.meshes, node.mesh, "mesh").weights;
  return node;
}

void link_nodes(const Document& document, std::vector<Node>& nodes) {
  for (size_t parent = 0; parent < nodes.size(); ++parent) {
    for (const int index : document.nodes[parent].children) {
      Node& child = element(nodes, index, "node");
      if (child.parent != kNone) fail("node ", index, " has two parents");
      child.parent = static_cast<int>(parent);
    }
  }
  if (document.scenes.empty()) return;
  for (Node& node : nodes) node.visible = node.parent != kNone;
  for (const int root : element(document.scenes, std::max(document.defaultScene, 0), "scene").nodes) {
    element(nodes, root, "node").visible = true;
  }
}

Skin read_skin(const Document& document, const tinygltf::Skin& source) {
  Skin skin{source.joints, std::vector<glm::dmat4>(source.joints.size(), glm::dmat4(1))};
  if (source.inverseBindMatrices < 0) return skin;
  const std::vector<float> values = read_floats(document, source.inverseBindMatrices);
  if (values.size() < 16 * skin.joints.size()) fail("a skin has fewer bind matrices than joints");
  for (size_t i = 0; i < skin.joints.size(); ++i) std::copy_n(&values[16 * i], 16, &skin.inverse_bind_matrices[i][0].x);
  return skin;
}

Animation read_animation(const Document& document, const tinygltf::Animation& source) {
  static constexpr std::array<std::string_view, 4> kProperties{"translation", "rotation", "scale", "weights"};
  Animation animation{.name = source.name};
  for (const tinygltf::AnimationChannel& target : source.channels) {
    const auto* property = std::find(kProperties.begin(), kProperties.end(), target.target_path);
    if (property == kProperties.end() || target.target_node < 0) continue;  // An extension's target.
    const tinygltf::AnimationSampler& sampler = element(source.samplers, target.sampler, "animation sampler");
    Channel channel{.node = target.target_node,
                    .property = static_cast<Property>(property - kProperties.begin()),
                    .times = read_floats(document, sampler.input),
                    .values = read_floats(document, sampler.output)};
    if (sampler.interpolation == "STEP") channel.interpolation = Interpolation::kStep;
    if (sampler.interpolation == "CUBICSPLINE") channel.interpolation = Interpolation::kCubicSpline;
    animation.channels.push_back(std::move(channel));
  }
  return animation;
}

Lens read_lens(const tinygltf::Camera& camera) {
  if (camera.type == "orthographic") return {.orthographic_height = 2 * std::abs(camera.orthographic.ymag)};
  return {.view_angle_degrees = glm::degrees(camera.perspective.yfov)};
}

Light read_light(const tinygltf::Light& source) {
  Light light{.intensity = source.intensity / std::numbers::pi, .reference_distance = 1, .range = source.range};
  copy_doubles(source.color, light.color, "light's colour");
  if (source.type == "point") light.type = LightType::kPoint;
  if (source.type == "spot") {
    light.type = LightType::kSpot;
    light.inner_cone_degrees = glm::degrees(source.spot.innerConeAngle);
    light.outer_cone_degrees = glm::degrees(source.spot.outerConeAngle);
  }
  return light;
}

}  // namespace
}  // namespace gltf

Model read_gltf(Bytes file, ModelFiles& files) {
  tinygltf::Model document = gltf::parse_document(std::move(file), files);
  gltf::decompress(document);
  Model model;
  for (const auto& mesh : document.meshes) model.meshes.push_back(gltf::read_mesh(document, mesh));
  for (const auto& node : document.nodes) model.nodes.push_back(gltf::read_node(document, node));
  gltf::link_nodes(document, model.nodes);
  for (const auto& skin : document.skins) model.skins.push_back(gltf::read_skin(document, skin));
  for (const auto& animation : document.animations)
    model.animations.push_back(gltf::read_animation(document, animation));
  for (const auto& camera : document.cameras) model.cameras.push_back(gltf::read_lens(camera));
  for (const auto& light : document.lights) model.lights.push_back(gltf::read_light(light));
  gltf::read_materials(document, files, model);
  return model;
}

}  // namespace penumbra::scene
