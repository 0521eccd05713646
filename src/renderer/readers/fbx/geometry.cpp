// Meshes and lines, with their layers, skins and blend shapes.
#include "readers/fbx/fbx.hpp"

namespace penumbra::scene::fbx {
namespace {

// For each corner, the place of its value in a layer's list; kAbsent where the layer has none.
std::vector<uint32_t> layer_indices(const Record& layer, const Record& index_list, size_t value_count,
                                    const Polygons& mesh) {
  const std::string_view mapping = layer["MappingInformationType"].word();
  const bool by_position = mapping.starts_with("ByVert") || mapping == "ByControlPoint";
  const bool by_face = mapping == "ByPolygon";
  const bool is_indexed = layer["ReferenceInformationType"].word() != "Direct" && index_list;
  if (!by_position && !by_face && mapping != "ByPolygonVertex" && mapping != "AllSame") return {};
  std::vector<uint32_t> indices(mesh.corners.size());
  uint32_t face = 0;
  for (uint32_t corner = 0; corner < indices.size(); ++corner) {
    while (corner >= mesh.faces[face].end) ++face;
    uint32_t index = by_position ? mesh.corners[corner] : by_face ? face : mapping == "AllSame" ? 0 : corner;
    if (is_indexed) index = index < index_list.numbers.size() ? to_index(index_list.numbers[index]) : kAbsent;
    indices[corner] = index < value_count ? index : kAbsent;
  }
  return indices;
}

template <class Vector>
void read_layer(const Record& layer, const char* values_name, const char* indices_name, const Polygons& mesh,
                CornerAttribute<Vector>& into) {
  const std::vector<double>& numbers = layer[values_name].numbers;
  constexpr int kWidth = Vector::length();
  if (numbers.empty()) return;
  into.indices = layer_indices(layer, layer[indices_name], numbers.size() / kWidth, mesh);
  if (into.indices.empty()) return;
  into.values.resize(numbers.size() / kWidth);
  for (size_t i = 0; i < into.values.size() * kWidth; ++i)
    into.values[i / kWidth][static_cast<int>(i % kWidth)] = static_cast<float>(numbers[i]);
}

// The last index of each face is stored with its bits inverted.
void read_faces(const Record& source, bool is_line, Polygons& mesh) {
  const Record& layer = source["LayerElementMaterial"];
  const std::vector<double>& materials = layer["Materials"].numbers;
  const bool by_face = layer["MappingInformationType"].word() == "ByPolygon";
  const std::vector<double>& indices = source[is_line ? "PointsIndex" : "PolygonVertexIndex"].numbers;
  for (size_t i = 0; i < indices.size(); ++i) {
    mesh.corners.push_back(to_index(indices[i] < 0 ? -indices[i] - 1 : indices[i]));
    if (indices[i] >= 0 && i + 1 < indices.size()) continue;
    const uint32_t material =
        materials.empty() ? 0 : to_index(materials[by_face ? std::min(mesh.faces.size(), materials.size() - 1) : 0]);
    mesh.end_face(
        {material > INT32_MAX ? 0 : static_cast<int>(material), 0, is_line ? Topology::kLines : Topology::kTriangles});
  }
}

void read_skin(const Object& skin, Polygons& mesh, Shape& shape) {
  mesh.influences.resize(mesh.positions.size());
  for (const Object* cluster : skin.inputs_of("Deformer", "Cluster")) {
    if (cluster->inputs_of("Model").empty()) continue;
    const auto joint = static_cast<uint32_t>(append_item(shape.clusters, cluster));
    const std::vector<double>& vertices = (*cluster->record)["Indexes"].numbers;
    const std::vector<double>& weights = (*cluster->record)["Weights"].numbers;
    for (size_t i = 0; i < std::min(vertices.size(), weights.size()); ++i) {
      if (to_index(vertices[i]) < mesh.positions.size())
        mesh.influences[to_index(vertices[i])].push_back({joint, static_cast<float>(weights[i])});
    }
  }
}

// A channel's last shape is the one at full weight.
void read_morphs(const Object& deformer, Polygons& mesh, Shape& shape) {
  for (const Object* channel : deformer.inputs_of("Deformer", "BlendShapeChannel")) {
    const std::vector<const Object*> targets = channel->inputs_of("Geometry");
    if (targets.empty()) continue;
    shape.morphs.push_back(channel);
    std::vector<glm::vec3>& displacements = mesh.morphs.emplace_back(mesh.positions.size(), glm::vec3(0));
    const std::vector<double>& vertices = (*targets.back()->record)["Indexes"].numbers;
    const std::vector<double>& steps = (*targets.back()->record)["Vertices"].numbers;
    for (size_t i = 0; i < std::min(vertices.size(), steps.size() / 3); ++i) {
      if (to_index(vertices[i]) < displacements.size())
        displacements[to_index(vertices[i])] = {steps[3 * i], steps[3 * i + 1], steps[3 * i + 2]};
    }
  }
}

}  // namespace

Shape read_shape(const Object& geometry) {
  const Record& source = *geometry.record;
  const bool is_line = geometry.subtype == "Line";
  Shape shape;
  Polygons mesh{.find_two_sided_faces = true};
  const std::vector<double>& numbers = source[is_line ? "Points" : "Vertices"].numbers;
  for (size_t i = 0; i + 2 < numbers.size(); i += 3)
    mesh.positions.emplace_back(numbers[i], numbers[i + 1], numbers[i + 2]);
  read_faces(source, is_line, mesh);
  read_layer(source["LayerElementNormal"], "Normals", "NormalsIndex", mesh, mesh.normals);
  read_layer(source["LayerElementColor"], "Colors", "ColorIndex", mesh, mesh.colors);
  make_linear(mesh.colors.values);
  size_t sets = 0;
  for (const Record& layer : source.children) {
    if (layer.name != "LayerElementUV" || sets == mesh.uvs.size()) continue;
    read_layer(layer, "UV", "UVIndex", mesh, mesh.uvs[sets]);
    if (sets++ == 1 && layer["Name"].word() != source["LayerElementUV"]["Name"].word())
      shape.second_uv_set = layer["Name"].word();
  }
  if (const auto skins = geometry.inputs_of("Deformer", "Skin"); !skins.empty()) read_skin(*skins.front(), mesh, shape);
  for (const Object* deformer : geometry.inputs_of("Deformer", "BlendShape")) read_morphs(*deformer, mesh, shape);
  shape.patches = build(std::move(mesh));
  return shape;
}

}  // namespace penumbra::scene::fbx
