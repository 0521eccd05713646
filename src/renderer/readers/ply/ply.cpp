// What the elements and properties of a PLY file mean, as scanners and their tools name them.
#include "readers/common/materials.hpp"
#include "readers/ply/ply_file.hpp"
#include "readers/readers.hpp"
#include "scene/paths.hpp"

namespace penumbra::scene {
namespace ply {
namespace {

// Properties that are read together. Without any of them, there are none.
template <int kCount>
struct Columns {
  std::array<int, kCount> places;

  explicit operator bool() const { return std::ranges::min(places) >= 0; }
  [[nodiscard]] glm::vec<kCount, double> in(const Record& record) const {
    glm::vec<kCount, double> values;
    for (int i = 0; i < kCount; ++i) values[i] = record.numbers[places[i]];
    return values;
  }
};

// Three channels; or PCL's one number that packs them; or the constant term of a Gaussian splat's harmonics.
class ColorColumns {
 public:
  explicit ColorColumns(const Element& element)
      : element_(element),
        channels_{{element.find({"red", "r", "diffuse_red", "scalar_red"}),
                   element.find({"green", "g", "diffuse_green", "scalar_green"}),
                   element.find({"blue", "b", "diffuse_blue", "scalar_blue"})}},
        harmonics_{{element.find({"f_dc_0"}), element.find({"f_dc_1"}), element.find({"f_dc_2"})}},
        packed_(element.find({"rgb", "rgba"})) {}

  explicit operator bool() const { return channels_ || harmonics_ || packed_ >= 0; }

  [[nodiscard]] glm::vec4 in(const Record& record) const {
    if (channels_) {
      glm::dvec3 color = channels_.in(record);
      // Bytes and shorts that are declared with a sign are meant without.
      const double wrap = type() == Type::kInt8 ? 256 : type() == Type::kInt16 ? 65536 : 0;
      for (int i = 0; i < 3; ++i) color[i] += color[i] < 0 ? wrap : 0;
      return {color, 1};
    }
    constexpr double kConstantHarmonic = 0.28209479177387814;  // 1 / (2 sqrt(pi)).
    if (harmonics_) return {glm::clamp(0.5 + kConstantHarmonic * harmonics_.in(record), 0.0, 1.0), 1};
    const double number = record.numbers[packed_];
    const bool is_bits = element_.properties[packed_].type == Type::kFloat && !(number >= 1 && number < 0x1p32);
    const uint32_t bits =
        is_bits ? std::bit_cast<uint32_t>(static_cast<float>(number)) : to_index(number < 0 ? number + 0x1p32 : number);
    return {glm::vec3((bits >> 16U) & 255U, (bits >> 8U) & 255U, bits & 255U) / 255.0F, 1};
  }

  // Wide integers mostly hold bytes, so their values decide their scale.
  void finish(std::vector<glm::vec4>& colors) const {
    double scale = channels_ && type() < Type::kFloat ? 255 : 1;
    const auto is_wide = [](const glm::vec4& color) { return std::max({color.r, color.g, color.b}) > 65536; };
    if (scale > 1 && std::ranges::any_of(colors, is_wide)) scale = type() == Type::kInt32 ? 0x1p31 : 0x1p32;
    make_linear(colors, scale);
  }

 private:
  [[nodiscard]] Type type() const { return element_.properties[channels_.places[0]].type; }

  const Element& element_;
  Columns<3> channels_;
  Columns<3> harmonics_;
  int packed_;
};

class PlyReader {
 public:
  explicit PlyReader(File& file) : file_(file) {}

  Polygons run() {
    for (const Element& element : file_.elements()) {
      if (element.properties.empty() || element.count == 0) continue;
      if (element.name == "vertex" && mesh_.positions.empty()) {
        read_vertices(element);
      } else if (element.name == "face") {
        read_faces(element);
      } else {
        read_other(element);
      }
    }
    if (mesh_.corners.empty()) add_edges_or_points();
    if (!corner_uvs_.values.empty()) mesh_.uvs[0] = std::move(corner_uvs_);
    if (!shared_uvs_.values.empty() && !shared_uvs_.indices.empty()) mesh_.uvs[0] = std::move(shared_uvs_);
    if (mesh_.colors.values.empty() && !material_colors_.empty()) {
      for (const uint32_t material : vertex_materials_) mesh_.colors.values.push_back(material_color(material));
    }
    if (face_colors_.values.empty() && !material_colors_.empty()) color_faces_by_material();
    mesh_.offer_face_colors(std::move(face_colors_));
    return std::move(mesh_);
  }

 private:
  void read_vertices(const Element& element) {
    if (element.find({"packed_position"}) >= 0) fail("it holds compressed splats, which are not read");
    const Columns<2> across{{element.find({"x"}), element.find({"y"})}};
    const int z = element.find({"z"});
    if (!across) fail("its vertices have no x and y");
    const Columns<3> normal{
        {element.find({"nx", "normal_x"}), element.find({"ny", "normal_y"}), element.find({"nz", "normal_z"})}};
    const Columns<2> uv{
        {element.find({"texture_u", "s", "u", "texture_s"}), element.find({"texture_v", "t", "v", "texture_t"})}};
    const ColorColumns color(element);
    const int material = element.find({"material_index"});
    mesh_.positions.reserve(element.count);
    for (size_t i = 0; i < element.count; ++i) {
      file_.read(element, record_);
      mesh_.positions.emplace_back(across.in(record_), z < 0 ? 0 : record_.numbers[z]);
      if (normal) mesh_.normals.values.emplace_back(normal.in(record_));
      if (uv) mesh_.uvs[0].values.emplace_back(uv.in(record_));
      if (color) mesh_.colors.values.push_back(color.in(record_));
      if (material >= 0) vertex_materials_.push_back(to_index(record_.numbers[material]));
    }
    if (color) color.finish(mesh_.colors.values);
  }

  void read_faces(const Element& element) {
    const int indices = element.find({"vertex_indices", "vertex_index"}, true);
    if (indices < 0) fail("its faces have no list of vertex_indices");
    const int uvs = element.find({"texcoord"}, true);
    const int texture = element.find({"texnumber"});
    const int material = element.find({"material_index"});
    const ColorColumns color(element);
    mesh_.faces.reserve(element.count);
    for (size_t i = 0; i < element.count; ++i) {
      file_.read(element, record_);
      const size_t first = mesh_.corners.size();
      const size_t count = record_.lists[indices].size();
      for (const double index : record_.lists[indices]) mesh_.corners.push_back(to_index(index));
      for (size_t k = 0; uvs >= 0 && record_.lists[uvs].size() == 2 * count && k < count; ++k) {
        corner_uvs_.set(first + k, append_item(corner_uvs_.values,
                                               glm::vec2(record_.lists[uvs][2 * k], record_.lists[uvs][2 * k + 1])));
      }
      if (color) {
        const int index = append_item(face_colors_.values, color.in(record_));
        for (size_t k = 0; k < count; ++k) face_colors_.set(first + k, index);
      }
      for (size_t k = 0; material >= 0 && k < count; ++k)
        corner_materials_.set(first + k, to_index(record_.numbers[material]));
      mesh_.end_face({texture_numbered(texture < 0 ? 0 : record_.numbers[texture])});
    }
    if (color) color.finish(face_colors_.values);
  }

  [[nodiscard]] glm::vec4 material_color(uint32_t index) const {
    return index < material_colors_.size() ? material_colors_[index] : glm::vec4(-1);
  }

  void color_faces_by_material() {
    if (corner_materials_.indices.empty()) return;
    face_colors_ = {material_colors_, std::move(corner_materials_.indices)};
    std::ranges::replace_if(
        face_colors_.indices, [this](uint32_t index) { return index >= material_colors_.size(); }, kAbsent);
  }

  [[nodiscard]] int texture_numbered(double number) const {
    const size_t count = file_.texture_names().size();
    if (count == 0 || !(number >= 0)) return kNone;
    if (to_index(number) >= count) fail("a face uses texture ", number, ", but the header names only ", count);
    return static_cast<int>(number);
  }

  void read_other(const Element& element) {
    const int strips = element.name == "tristrips" ? element.find({"vertex_indices", "vertex_index"}, true) : -1;
    const Columns<2> edge{{element.name == "edge" ? element.find({"vertex1"}) : -1, element.find({"vertex2"})}};
    // Artec's scanners keep texture coordinates in two elements of their own.
    const Columns<2> uv{{element.name == "multi_texture_vertex" ? element.find({"u"}) : -1, element.find({"v"})}};
    const int uv_indices = element.name == "multi_texture_face" ? element.find({"texture_vertex_indices"}, true) : -1;
    const ColorColumns color(element);
    for (size_t i = 0; i < element.count; ++i) {
      file_.read(element, record_);
      if (strips >= 0) add_strips(record_.lists[strips]);
      if (edge) edges_.push_back({to_index(edge.in(record_).x), to_index(edge.in(record_).y)});
      if (edge && color) edge_colors_.push_back(color.in(record_));
      if (element.name == "material" && color) material_colors_.push_back(color.in(record_));
      if (uv) shared_uvs_.values.emplace_back(uv.in(record_));
      for (size_t k = 0; uv_indices >= 0 && k < record_.lists[uv_indices].size(); ++k) {
        shared_uvs_.indices.push_back(to_index(record_.lists[uv_indices][k]));
      }
    }
    if (edge && color) color.finish(edge_colors_);
    if (element.name == "material" && color) color.finish(material_colors_);
  }

  // A negative index starts a new strip.
  void add_strips(std::span<const double> indices) {
    size_t length = 0;
    for (size_t i = 0; i < indices.size(); ++i) {
      length = to_index(indices[i]) == kAbsent ? 0 : length + 1;
      if (length < 3) continue;
      const size_t odd = (length - 3) % 2;
      mesh_.add_face({to_index(indices[i - 2 + odd]), to_index(indices[i - 1 - odd]), to_index(indices[i])},
                     {texture_numbered(0)});
    }
  }

  // Beside faces, edges only repeat their sides.
  void add_edges_or_points() {
    if (edges_.empty()) return mesh_.add_all_as_points();
    for (const auto& [from, to] : edges_) mesh_.add_face({from, to}, {.topology = Topology::kLines});
    if (edge_colors_.size() != edges_.size()) return;
    mesh_.colors = {std::move(edge_colors_)};
    for (uint32_t i = 0; i < edges_.size(); ++i) mesh_.colors.indices.insert(mesh_.colors.indices.end(), 2, i);
  }

  File& file_;
  Record record_;
  Polygons mesh_;
  CornerAttribute<glm::vec4> face_colors_;
  CornerAttribute<glm::vec2> corner_uvs_;
  CornerAttribute<glm::vec2> shared_uvs_;
  std::vector<std::array<uint32_t, 2>> edges_;
  std::vector<glm::vec4> edge_colors_;
  std::vector<glm::vec4> material_colors_;
  std::vector<uint32_t> vertex_materials_;
  CornerAttribute<glm::vec4> corner_materials_;  // Indices alone, since the materials may come after the faces.
};

}  // namespace
}  // namespace ply

Model read_ply(Bytes file, ModelFiles& files) {
  ply::File contents(as_text(file));
  Polygons mesh = ply::PlyReader(contents).run();
  file = Bytes();
  std::vector<Patch> patches = build(std::move(mesh));

  Model model;
  if (contents.has_surplus())
    model.warnings.emplace_back("some lines have more numbers than the header describes; those are left out");
  MaterialSet materials(files, model);
  for (const std::string& name : contents.texture_names()) files.note_unread(unquoted(name));
  for (Patch& patch : patches) {
    // A point cloud's coordinates are for its one texture too.
    int& material = patch.surface.material;
    if (patch.surface.topology == Topology::kPoints && !contents.texture_names().empty()) material = 0;
    if (material == kNone) continue;
    const MapSource map{unquoted(contents.texture_names()[material])};
    material = patch.primitive.geometry->uvs[0].empty()
                   ? kNone
                   : materials.add({.roughness = kVertexColorMaterial.roughness, .diffuse_map = map});
  }
  add_groups(model, materials, patches, {{stem_of(files.current_path())}});
  return model;
}

}  // namespace penumbra::scene
