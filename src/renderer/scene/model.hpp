// A model as plain data, whatever file it came from. It follows glTF 2.0; references are indices, and kNone is absent.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "scene/math.hpp"
#include "scene/source_file.hpp"

namespace penumbra::scene {

inline constexpr int kNone = -1;

struct Image {
  int width = 0;
  int height = 0;
  std::vector<uint8_t> rgba;  // Top row first, where v = 0.
};

enum class Wrap : uint8_t { kRepeat, kClamp, kMirror };

// How a texture that is seen from afar uses its smaller copies.
enum class Mipmaps : uint8_t { kBlended, kNearest, kOff };

struct Texture {
  int image = kNone;
  int missing = kNone;  // In place of an image that could not be had: which of Model::missing it is.
  int uv_set = 0;       // 0 or 1.
  glm::mat3 uv_transform{1};
  Wrap wrap_u = Wrap::kRepeat;
  Wrap wrap_v = Wrap::kRepeat;
  bool nearest = false;           // Magnify without filtering.
  bool nearest_minified = false;  // Take one texel from a mipmap, not four.
  Mipmaps mipmaps = Mipmaps::kBlended;
};

// Pickles store textures in this order, so a new role goes last.
enum TextureRole : uint8_t {
  kBaseColorMap,
  kMetallicRoughnessMap,
  kNormalMap,
  kOcclusionMap,
  kEmissiveMap,
  kTransmissionMap,
  kOpacityMap,  // Its alpha multiplies the base colour's.
  // The rest are as glTF's extensions define them.
  kSpecularMap,
  kSpecularColorMap,
  kGlossinessMap,  // Its alpha multiplies 1 - roughness.
  kThicknessMap,
  kClearcoatMap,
  kClearcoatRoughnessMap,
  kClearcoatNormalMap,
  kSheenColorMap,
  kSheenRoughnessMap,
  kIridescenceMap,
  kIridescenceThicknessMap,
  kAnisotropyMap,
  kTextureRoleCount
};

// Whether a map's red, green and blue are in sRGB.
constexpr bool holds_color(TextureRole role) {
  return role == kBaseColorMap || role == kEmissiveMap || role == kSpecularColorMap || role == kSheenColorMap;
}

enum class AlphaMode : uint8_t { kOpaque, kMask, kBlend };

// Colours are linear. The defaults are the look of a mesh that has no material.
struct Material {
  glm::vec4 base_color{0.42F, 0.47F, 0.56F, 1};
  glm::vec3 emissive{0};
  float metallic = 0;
  float roughness = 0.5F;
  float transmission = 0;
  float normal_scale = 1;
  float occlusion_strength = 1;
  float alpha_cutoff = 0.5F;
  AlphaMode alpha_mode = AlphaMode::kOpaque;
  bool double_sided = true;
  bool unlit = false;
  std::array<Texture, kTextureRoleCount> textures;

  // The rest are as glTF's extensions define them, and at these values they change nothing.
  float ior = 1.5F;  // 0 makes `specular_color` the reflectance itself, as in a specular-glossiness material.
  float specular = 1;
  glm::vec3 specular_color{1};
  float thickness = 0;             // Of what transmits, in the mesh's units. 0: a thin wall, which bends no light.
  float attenuation_distance = 0;  // In model units: where white light has become `attenuation_color`. 0: never.
  glm::vec3 attenuation_color{1};
  float clearcoat = 0;
  float clearcoat_roughness = 0;
  float clearcoat_normal_scale = 1;
  glm::vec3 sheen_color{0};
  float sheen_roughness = 0;
  float iridescence = 0;
  float iridescence_ior = 1.3F;
  float iridescence_thickness_min = 100;  // Nanometres. Without a map, the film has the greater thickness.
  float iridescence_thickness_max = 400;
  float anisotropy = 0;
  float anisotropy_rotation = 0;  // Radians, anticlockwise from the tangent.
};

// The look of a mesh that has colours at its vertices and no material.
inline const Material kVertexColorMaterial{.base_color = glm::vec4(1), .roughness = 0.9F};

enum class Topology : uint8_t { kTriangles, kLines, kPoints };

// Each attribute is empty, or has one element for each position.
struct Geometry {
  Topology topology = Topology::kTriangles;
  std::vector<glm::vec3> positions;
  std::vector<glm::vec3> normals;
  std::vector<glm::vec4> colors;  // Linear.
  std::array<std::vector<glm::vec2>, 2> uvs;
  std::vector<uint32_t> indices;    // Empty: the vertices in order.
  glm::dvec3 origin{0};             // Is added to every position, so that floats keep their digits far from zero.
  std::vector<glm::vec4> tangents;  // Towards greater u. The bitangent is cross(normal, tangent) times w.
  bool flat = false;                // Without normals, each face is flat. Otherwise only creases are sharp.
};

// Displacements; each may be empty.
struct MorphTarget {
  std::vector<glm::vec3> positions;
  std::vector<glm::vec3> normals;
  std::vector<glm::vec3> tangents;
};

// Four of the joints that move each vertex.
struct JointSet {
  std::vector<glm::uvec4> joints;
  std::vector<glm::vec4> weights;
};

struct Primitive {
  std::shared_ptr<const Geometry> geometry;
  int material = kNone;
  int missing_material = kNone;  // Which of Model::missing may have held its material.
  std::vector<MorphTarget> targets;
  std::vector<JointSet> joint_sets;
  std::map<int, int> variant_materials;  // By the index in Model::variants. At kNone is the one for no variant.
};

struct Mesh {
  std::string name;
  std::vector<Primitive> primitives;
};

struct Transform {
  glm::dvec3 translation{0};
  glm::dvec4 rotation{0, 0, 0, 1};  // A quaternion: x, y, z, w.
  glm::dvec3 scale{1};
  std::optional<glm::dmat4> matrix;  // Replaces the three above.
};

struct Node {
  std::string name;
  int parent = kNone;
  Transform transform;
  bool visible = true;  // False hides its children too, as for a node outside the file's default scene.
  int mesh = kNone;
  int skin = kNone;
  int camera = kNone;
  int light = kNone;
  std::vector<double> morph_weights;
  std::vector<glm::dmat4> instances;  // If there are any, the mesh is drawn once for each.

  // A Scene keeps the rest.
  int key = kNone;          // What its methods call the node. Keys ascend, and are never used twice.
  int instance_id = kNone;  // These two hold for the nodes below it too, unless those have their own.
  int class_id = kNone;
  std::map<int, Material> materials;  // By primitive, in place of the mesh's.
};

struct Skin {
  std::vector<int> joints;  // Nodes.
  std::vector<glm::dmat4> inverse_bind_matrices;
};

enum class Property : uint8_t { kTranslation, kRotation, kScale, kMorphWeights, kVisibility };
enum class Interpolation : uint8_t { kStep, kLinear, kCubicSpline };

struct Channel {
  int node = kNone;
  Property property = Property::kTranslation;
  Interpolation interpolation = Interpolation::kLinear;
  std::vector<float> times;   // Seconds, ascending.
  std::vector<float> values;  // For each key: the value, or in-tangent, value and out-tangent.
  glm::dvec3 origin{0};       // Is added to a translation, so that floats keep their digits far from zero.
  int first_weight = 0;       // The morph target that a key's first weight is for.
};

struct Animation {
  std::string name;
  std::vector<Channel> channels;
  int owner = kNone;  // The node below which its model was added to a scene. Each model has one pose at a time.
};

// What a node goes back to when the animation that has moved it gives way to another.
struct RestPose {
  int owner = kNone;  // That animation's.
  Transform transform;
  std::vector<double> morph_weights;
  std::optional<bool> visible;  // If the animation shows or hides it.
};

enum class JointType : uint8_t { kRevolute, kPrismatic };

// A joint of a robot, which moves one node. Positions are in radians or in model units.
struct Joint {
  std::string name;
  int node = kNone;
  JointType type = JointType::kRevolute;
  glm::dmat4 origin{1};  // The node's transform at position 0.
  glm::dvec3 axis{1, 0, 0};
  double position = 0;
  int mimics =
      kNone;  // A joint that mimics no other. This one's position is then multiplier times that's, plus offset.
  double multiplier = 1;
  double offset = 0;
};

// A camera in a file. It looks down its node's -Z axis.
struct Lens {
  double view_angle_degrees = 30;  // Vertical.
  double orthographic_height = 0;  // 0 for perspective.
  double aspect = 0;               // Width over height; 0 if the file does not say.
  std::optional<double> near;
  std::optional<double> far;
  bool is_horizontal = false;  // The angle or the height is really across the picture, whatever its shape.
};

enum class LightType : uint8_t { kDirectional, kPoint, kSpot };

struct Light {
  LightType type = LightType::kDirectional;
  glm::dvec3 position{0};
  glm::dvec3 direction{0, 0, -1};  // The way the light travels.
  glm::dvec3 color{1};             // Linear.
  // In lux if it is directional, else in candela, with a model unit for a metre. Pi lux make white paper white.
  double intensity = 2.5;
  bool is_unitless = false;       // From a format that has no unit of light. The renderer then chooses its brightness.
  double range = 0;               // 0: unbounded.
  double inner_cone_degrees = 0;  // From the axis.
  double outer_cone_degrees = 45;
  double size = 0;  // Diameter for soft shadows: degrees if directional, else model units. 0: chosen.
};

// A texture, material file or shape that is absent, damaged or out of reach. It is an error for the outputs that depend
// on it.
struct MissingFile {
  std::string model;  // The path of the model that names it.
  std::string what;   // Such as "texture 'skin.png'".
  std::string reason;
  bool is_geometry = false;  // A robot's mesh, or a shape that is not drawn: every output depends on it.

  [[nodiscard]] std::string warning() const { return one_line(text(what, " is left out: ", reason)); }
};

struct Model {
  std::vector<std::shared_ptr<const Image>> images;
  std::vector<Material> materials;
  std::vector<Mesh> meshes;
  std::vector<Node> nodes;
  std::vector<Skin> skins;
  std::vector<Animation> animations;
  std::vector<Lens> cameras;
  std::vector<Light> lights;  // In their nodes' axes.
  glm::dvec3 up{0, 1, 0};
  std::vector<std::string> variants;  // The names of other sets of materials.
  std::vector<std::string> warnings;
  std::vector<MissingFile> missing;
  std::vector<SourceFile> source_files;

  // A Scene keeps these two.
  std::vector<int> numbering;          // Every node, in the order in which ids are counted. kNone is a free id.
  std::map<int, RestPose> rest_poses;  // Of the nodes that an animation has moved.

  std::vector<Joint> joints;
  double metres_per_unit = 1;  // As a Collada file states it. Only a robot's meshes are ever scaled by it.

  // A Scene keeps these too.
  int next_key = 0;
  bool is_labelled = false;  // Whether it has ever been given a label.
  std::map<int, std::string> class_names;
  std::optional<glm::dmat4> normalization;
};

// These throw Error for a reference out of range, a cycle, attributes of unequal length, or a limit passed.
void validate(const Geometry& geometry);
void validate(const Material& material, size_t image_count);
void validate(const Image& image);
void validate(const Model& model);

constexpr size_t vertices_per_element(Topology topology) { return 3 - static_cast<size_t>(topology); }

// Triangles, lines or points.
size_t element_count(const Geometry& geometry);

// The index of the vertex at that place in drawing order.
inline uint32_t vertex_at(const Geometry& geometry, size_t corner) {
  return geometry.indices.empty() ? static_cast<uint32_t>(corner) : geometry.indices[corner];
}

// Sets the positions, and an origin near them if they lie far from zero. Set the indices first: only what is drawn
// counts.
void set_positions(Geometry& geometry, std::span<const glm::dvec3> positions);

// Calls `visit` with each of the attributes, empty or not.
template <class SomeGeometry, class Visit>
void for_each_attribute(SomeGeometry& geometry, const Visit& visit) {
  visit(geometry.positions);
  visit(geometry.normals);
  visit(geometry.tangents);
  visit(geometry.colors);
  for (auto& uvs : geometry.uvs) visit(uvs);
}

// Calls `visit` with each of the model's materials, and with those of its nodes.
template <class Visit>
void for_each_material(Model& model, const Visit& visit) {
  for (Material& material : model.materials) visit(material);
  for (Node& node : model.nodes) {
    for (auto& [primitive, material] : node.materials) visit(material);
  }
}

// Appends an item, and returns its index.
template <class T>
int append_item(std::vector<T>& items, T item) {
  items.push_back(std::move(item));
  return static_cast<int>(items.size()) - 1;
}

template <class T>
void append_all(std::vector<T>& items, const std::vector<T>& more) {
  items.insert(items.end(), more.begin(), more.end());
}

void divide_by_alpha(std::span<uint8_t> rgba);
float srgb_to_linear(float encoded);
glm::vec3 srgb_to_linear(const glm::vec3& encoded);

}  // namespace penumbra::scene
