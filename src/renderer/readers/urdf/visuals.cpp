// Boxes, cylinders, spheres, capsules and mesh files. As in RViz, a mesh's own materials come before the robot's, and a
// Collada file's unit counts while its up axis does not.
#include "readers/urdf/visuals.hpp"

#include "readers/common/shapes.hpp"
#include "readers/common/text.hpp"
#include "readers/readers.hpp"
#include "scene/pose.hpp"

namespace penumbra::scene::urdf {
namespace {

glm::dvec3 vector_in(XmlNode element, std::string_view attribute, double fallback) {
  // Simulators take one number for a scale.
  if (const std::optional<double> one = parse_number(attribute_of(element, attribute)); one && attribute == "scale")
    return glm::dvec3(*one);
  const std::vector<double> numbers = numbers_in(element, attribute, std::vector(3, fallback));
  return {numbers[0], numbers[1], numbers[2]};
}

bool describes_a_look(XmlNode material) { return child_of(material, "color") || child_of(material, "texture"); }

PhongMaterial read_material(XmlNode source) {
  const std::vector<double> rgba = numbers_in(child_of(source, "color"), "rgba", {0.8, 0.8, 0.8, 1});
  const glm::vec3 color(rgba[0], rgba[1], rgba[2]);
  constexpr float kOvershoot = 2;
  return {.diffuse = std::max({color.r, color.g, color.b}) > kOvershoot ? color / 255.0F : color,
          .opacity = rgba[3],
          .diffuse_map = {std::string(attribute_of(child_of(source, "texture"), "filename"))}};
}

// A texture is wrapped round a round shape, and covers each side of a box.
void add_uvs(Polygons& mesh, bool is_box) {
  Box bounds;
  for (const glm::dvec3& position : mesh.positions) bounds.add(position);
  constexpr std::array<glm::vec2, 4> kSquare{{{0, 0}, {1, 0}, {1, 1}, {0, 1}}};
  for (size_t corner = 0; corner < mesh.corners.size(); ++corner) {
    glm::vec2 uv = kSquare[corner % 4];
    if (!is_box) {
      const auto at = [&](size_t k) { return mesh.positions[mesh.corners[corner - corner % 3 + k]]; };
      const auto turns = [](const glm::dvec3& point) { return std::atan2(point.y, point.x) / glm::radians(360.0); };
      const double of_face = turns(at(0) + at(1) + at(2));
      const glm::dvec3 point = at(corner % 3);
      const double aside = point.x == 0 && point.y == 0 ? 0 : std::remainder(turns(point) - of_face, 1.0);
      uv = {of_face + aside + 0.5, (point.z - bounds.min.z) / bounds.size().z};
    }
    mesh.uvs[0].set(corner, append_item(mesh.uvs[0].values, uv));
  }
}

Polygons read_shape(XmlNode shape, bool textured) {
  constexpr int kSides = 64;
  const std::string_view kind = name_of(shape);
  Polygons mesh;
  if (kind == "box") {
    if (attribute_of(shape, "size").empty()) fail("a <box> has no 'size'");
    const glm::dvec3 half = glm::abs(vector_in(shape, "size", 0)) / 2.0;
    add_box(mesh, {-half, half});
  } else if (kind == "cylinder" || kind == "sphere" || kind == "capsule") {
    const double length = kind == "sphere" ? 0 : required_number_in(shape, "length");
    const Outline outline = rod_outline(length, glm::dvec2(required_number_in(shape, "radius")),
                                        glm::ivec2(kind == "cylinder" ? 0 : kSides / 4));
    add_revolved(mesh, outline, kSides, translation_by({0, 0, -length / 2}));
  } else {
    fail("<", kind, "> is not a box, cylinder, sphere, capsule or mesh");
  }
  if (textured) add_uvs(mesh, kind == "box");
  return mesh;
}

// Whether it is the look of a mesh without a material, here or in glTF.
bool is_placeholder(const Material& material) {
  const auto is_mapped = [](const Texture& texture) { return texture.image != kNone || texture.missing != kNone; };
  const auto resembles = [&material](const Material& other) {
    return material.base_color == other.base_color && material.roughness == other.roughness &&
           material.metallic == other.metallic;
  };
  return std::ranges::none_of(material.textures, is_mapped) &&
         (resembles({}) || resembles(kVertexColorMaterial) ||
          resembles({.base_color = glm::vec4(1), .metallic = 1, .roughness = 1}));
}

}  // namespace

glm::dmat4 origin_of(XmlNode element) {
  const XmlNode origin = child_of(element, "origin");
  const glm::dvec3 angles = vector_in(origin, "rpy", 0);
  return translation_by(vector_in(origin, "xyz", 0)) * rotation_about({0, 0, 1}, angles.z) *
         rotation_about({0, 1, 0}, angles.y) * rotation_about({1, 0, 0}, angles.x);
}

// A visual may name a material that the robot or another visual describes. What it describes itself comes first.
Visuals::Visuals(XmlNode robot, ModelFiles& files, Model& model)
    : files_(files), model_(model), materials_(files, model) {
  std::vector<XmlNode> visuals;
  for (const XmlNode link : children_of(robot, "link"))
    std::ranges::copy(children_of(link, "visual"), std::back_inserter(visuals));
  std::vector<XmlNode> described = children_of(robot, "material");
  for (const XmlNode visual : visuals) described.push_back(child_of(visual, "material"));
  std::map<std::string_view, XmlNode> by_name;
  for (const XmlNode material : described) {
    if (describes_a_look(material)) by_name.try_emplace(attribute_of(material, "name"), material);
    files.note_unread(std::string(attribute_of(child_of(material, "texture"), "filename")));
  }
  std::map<XmlNode, int> added;
  for (const XmlNode visual : visuals) {
    XmlNode material = child_of(visual, "material");
    if (material && !describes_a_look(material)) material = by_name[attribute_of(material, "name")];
    if (!added.contains(material)) added[material] = material ? materials_.add(read_material(material)) : kNone;
    material_by_visual_[visual] = added[material];
  }
  materials_.decode_images();
}

std::vector<Primitive> Visuals::read_link(XmlNode link) {
  std::vector<Primitive> primitives;
  for (const XmlNode visual : children_of(link, "visual")) {
    const XmlNode shape =
        child_of(visual, "geometry").find_child([](XmlNode child) { return child.type() == pugi::node_element; });
    if (!shape) continue;
    const int material = material_by_visual_.at(visual);
    std::vector<PlacedPrimitive> parts;
    if (name_of(shape) == "mesh") {
      parts = mesh_file(std::string(attribute_of(shape, "filename")));
    } else {
      const bool textured = material != kNone && model_.materials[material].textures[kBaseColorMap].image != kNone;
      std::string key = text(name_of(shape), textured ? " textured" : "");
      for (const char* measure : {"size", "radius", "length"}) key += text("/", attribute_of(shape, measure));
      if (!shapes_.contains(key)) shapes_[key] = build(read_shape(shape, textured));
      for (const Patch& patch : shapes_[key]) parts.push_back({patch.primitive});
    }
    const glm::dmat4 to_link = origin_of(visual) * scaling_by(vector_in(shape, "scale", 1));
    for (auto& [primitive, transform] : parts) {
      primitive.geometry = moved(primitive.geometry, to_link * transform);
      const bool has_own =
          primitive.material != kNone && (material == kNone || !placeholders_.contains(primitive.material));
      primitives.push_back(has_own ? primitive : materials_.apply({.primitive = primitive}, material));
    }
  }
  for (const XmlNode collision : children_of(link, "collision"))
    files_.note_unread(std::string(attribute_of(descendant_of(collision, "mesh"), "filename")));
  return primitives;
}

const std::vector<Visuals::PlacedPrimitive>& Visuals::mesh_file(const std::string& name) {
  const auto [known, is_new] = mesh_files_.try_emplace(name);
  if (!is_new) return known->second;
  try {
    if (format_of(name) == Format::kUrdf) fail("it is a robot, not a mesh");
    Bytes bytes = files_.read_referenced(name);
    const ModelFiles::Within within(files_, name);
    known->second = take_parts(read_by_ending(std::move(bytes), files_), name);
    if (known->second.empty()) fail("it has nothing to draw");
  } catch (const Error& error) {
    model_.missing.push_back({.what = text("mesh '", name, "'"), .reason = error.what(), .is_geometry = true});
  }
  return known->second;
}

// The mesh file's cameras, lights and animations are no part of the robot.
std::vector<Visuals::PlacedPrimitive> Visuals::take_parts(Model loaded, const std::string& name) {
  const Scene scene(std::move(loaded));
  const Snapshot& posed = *scene.snapshot();
  const auto shifted = [](int index, size_t first) { return index == kNone ? kNone : index + static_cast<int>(first); };
  std::vector<PlacedPrimitive> parts;
  for (const Part& part : posed.parts) {
    Material material = *part.material;
    for (Texture& texture : material.textures) {
      texture.image = shifted(texture.image, model_.images.size());
      texture.missing = shifted(texture.missing, model_.missing.size());
    }
    const int index = append_item(model_.materials, material);
    if (is_placeholder(*part.material)) placeholders_.insert(index);
    parts.push_back({{part.geometry, index, shifted(part.missing_material, model_.missing.size())},
                     scaling_by(glm::dvec3(scene.model().metres_per_unit)) * part.to_world *
                         translation_by(-part.geometry->origin)});
  }
  append_all(model_.images, posed.images);
  append_all(model_.missing, posed.missing);
  for (const std::string& warning : scene.model().warnings) model_.warnings.push_back(text(name, ": ", warning));
  return parts;
}

std::shared_ptr<const Geometry> Visuals::moved(const std::shared_ptr<const Geometry>& geometry,
                                               const glm::dmat4& transform) {
  if (!is_finite(transform)) fail("a visual's place is not finite");
  if (transform == glm::dmat4(1)) return geometry;
  std::shared_ptr<const Geometry>& known = moved_[{geometry, std::bit_cast<std::array<double, 16>>(transform)}];
  if (known) return known;
  Geometry copy = *geometry;
  std::vector<glm::dvec3> positions;
  for (size_t i = 0; i < copy.positions.size(); ++i) {
    positions.push_back(transform_point(transform, glm::dvec3(copy.positions[i]) + copy.origin));
    turn_vertex(copy, i, transform);
  }
  if (is_mirror(transform) && copy.topology == Topology::kTriangles) {
    copy.indices.resize(3 * element_count(*geometry));
    for (size_t i = 0; i < copy.indices.size(); ++i) copy.indices[i] = vertex_at(*geometry, i + 2 - 2 * (i % 3));
  }
  set_positions(copy, positions);
  return known = std::make_shared<const Geometry>(std::move(copy));
}

}  // namespace penumbra::scene::urdf
