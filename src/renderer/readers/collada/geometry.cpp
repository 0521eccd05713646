// Meshes, and the skins and morphs that deform them.
#include "readers/collada/collada.hpp"
#include "readers/common/text.hpp"

namespace penumbra::scene::collada {
namespace {

// Where one <input> of a primitive finds its values.
struct Stream {
  size_t offset = 0;   // Among a corner's indices.
  uint32_t first = 0;  // In the list that its source was added to.
  uint32_t count = 0;
};

class ShapeReader {
 public:
  explicit ShapeReader(const Document& document) : document_(document) {}

  Shape run(XmlNode element) {
    const XmlNode skin = child_of(element, "skin");
    if (skin) element = deformed_by(skin);
    const XmlNode morph = child_of(element, "morph");
    if (morph) element = deformed_by(morph);
    if (child_of(element, "brep")) fail("it has a boundary representation, which is not drawn; export it as polygons");
    const XmlNode mesh = child_of(element, "mesh");
    vertices_ = child_of(mesh, "vertices");
    if (!vertices_) return {};
    mesh_.positions = positions_of(vertices_);
    for (const XmlNode primitive : mesh) read_primitive(primitive);
    make_linear(mesh_.colors.values);
    if (morph) read_morph(morph);
    if (skin) read_skin(skin);
    mesh_.find_two_sided_faces = true;
    shape_.patches = build(std::move(mesh_));
    return std::move(shape_);
  }

 private:
  [[nodiscard]] XmlNode deformed_by(XmlNode deformer) const {
    const std::string_view id = attribute_of(deformer, "source");
    const XmlNode controller = document_.find("controller", id);
    return controller && controller != deformer.parent() ? controller : document_.require("geometry", id);
  }

  [[nodiscard]] std::vector<glm::dvec3> positions_of(XmlNode vertices) const {
    const Source source = document_.numbers_of(input_of(vertices, "POSITION"));
    std::vector<glm::dvec3> positions;
    for (size_t i = 0; i < source.count(); ++i)
      positions.emplace_back(source.at(i, 0), source.at(i, 1), source.at(i, 2));
    return positions;
  }

  // An input of <vertices> goes by the vertex's index.
  template <class Vector>
  Stream open(XmlNode input, size_t vertex_offset, CornerAttribute<Vector>& attribute) {
    if (!input) return {};
    const auto [known, is_new] = streams_.try_emplace({document_.source_of(input), &attribute});
    if (is_new) {
      const Source source = document_.numbers_of(input);
      known->second = {0, static_cast<uint32_t>(attribute.values.size()), static_cast<uint32_t>(source.count())};
      for (size_t i = 0; i < source.count(); ++i)
        attribute.values.emplace_back(glm::dvec4(source.at(i, 0), source.at(i, 1), source.at(i, 2), 1));
    }
    known->second.offset = input.parent() == vertices_ ? vertex_offset : offset_of(input);
    return known->second;
  }

  static size_t offset_of(XmlNode input) { return to_index(number_in(input, "offset", 0)); }

  static size_t indices_per_corner(XmlNode primitive) {
    size_t width = 1;
    for (const XmlNode input : children_of(primitive, "input")) width = std::max(width, offset_of(input) + 1);
    return width;
  }

  void open_inputs(XmlNode primitive) {
    width_ = indices_per_corner(primitive);
    vertex_offset_ = offset_of(input_of(primitive, "VERTEX"));
    const auto either = [&](const char* semantic) {
      return input_of(input_of(primitive, semantic) ? primitive : vertices_, semantic);
    };
    normals_ = open(either("NORMAL"), vertex_offset_, mesh_.normals);
    colors_ = open(either("COLOR"), vertex_offset_, mesh_.colors);
    uvs_ = {};
    size_t sets = 0;
    for (const XmlNode holder : {vertices_, primitive}) {
      for (const XmlNode input : children_of(holder, "input")) {
        if (attribute_of(input, "semantic") != "TEXCOORD" || sets == uvs_.size()) continue;
        uvs_[sets] = open(input, vertex_offset_, mesh_.uvs[sets]);
        if (sets++ == 1) shape_.second_uv_set = attribute_of(input, "set");
      }
    }
  }

  void add_corner(std::span<const double> indices, size_t number) {
    if ((number + 1) * width_ > indices.size()) fail("a primitive has fewer indices than it says");
    const size_t corner = mesh_.corners.size();
    mesh_.corners.push_back(to_index(indices[number * width_ + vertex_offset_]));
    const auto add = [&](const Stream& stream, auto& attribute) {
      if (stream.count == 0) return;
      const uint32_t index = to_index(indices[number * width_ + stream.offset]);
      if (index != kAbsent && index >= stream.count)
        fail("a primitive uses element ", index, " of a source that has ", stream.count);
      attribute.set(corner, index == kAbsent ? kAbsent : stream.first + index);
    };
    add(normals_, mesh_.normals);
    add(colors_, mesh_.colors);
    add(uvs_[0], mesh_.uvs[0]);
    add(uvs_[1], mesh_.uvs[1]);
  }

  void add_corners(std::span<const double> indices, size_t first, size_t count) {
    for (size_t i = first; i < first + count; ++i) add_corner(indices, i);
  }

  void add_ring(XmlNode list) {
    const std::vector<double> indices = numbers_of(list);
    add_corners(indices, 0, indices.size() / width_);
  }

  void read_primitive(XmlNode primitive) {
    const std::string_view kind = name_of(primitive);
    const bool is_lines = kind == "lines" || kind == "linestrips";
    if (!is_lines && kind != "triangles" && kind != "polylist" && kind != "polygons" && kind != "trifans" &&
        kind != "tristrips")
      return;
    if (!child_of(primitive, "p") && !child_of(primitive, "ph")) return;
    open_inputs(primitive);
    const auto [symbol, is_new] =
        symbol_numbers_.try_emplace(attribute_of(primitive, "material"), static_cast<int>(shape_.symbols.size()));
    if (is_new) shape_.symbols.push_back(symbol->first);
    const Surface surface{symbol->second, 0, is_lines ? Topology::kLines : Topology::kTriangles};
    for (const XmlNode holder : children_of(primitive, "ph")) {
      add_ring(child_of(holder, "p"));
      for (const XmlNode hole : children_of(holder, "h")) {
        mesh_.hole_starts.push_back(static_cast<uint32_t>(mesh_.corners.size()));
        add_ring(hole);
      }
      mesh_.end_face(surface);
    }
    for (const XmlNode list : children_of(primitive, "p")) add_faces(primitive, numbers_of(list), surface);
  }

  void add_faces(XmlNode primitive, std::span<const double> indices, const Surface& surface) {
    const std::string_view kind = name_of(primitive);
    const size_t count = indices.size() / width_;
    if (kind == "trifans" || kind == "tristrips") {
      for (size_t i = 0; i + 2 < count; ++i) {
        for (const size_t corner :
             kind == "trifans" ? std::array<size_t, 3>{0, i + 1, i + 2} : std::array{i + i % 2, i + 1 - i % 2, i + 2}) {
          add_corner(indices, corner);
        }
        mesh_.end_face(surface);
      }
      return;
    }
    std::vector<double> sizes(1, static_cast<double>(count));
    if (kind == "polylist") sizes = numbers_of(child_of(primitive, "vcount"));
    if (kind == "triangles") sizes.assign(count / 3, 3);
    if (kind == "lines") sizes.assign(count / 2, 2);
    size_t first = 0;
    for (const double size : sizes) {
      add_corners(indices, first, to_index(size));
      first += to_index(size);
      mesh_.end_face(surface);
    }
  }

  void read_morph(XmlNode morph) {
    const XmlNode targets = child_of(morph, "targets");
    const double of_base = attribute_of(morph, "method") == "RELATIVE" ? 0 : 1;
    shape_.morph_weights = document_.numbers_of(input_of(targets, "MORPH_WEIGHT")).numbers;
    for (const std::string_view id : document_.words_of(input_of(targets, "MORPH_TARGET"))) {
      const std::vector<glm::dvec3> target = positions_of(descendant_of(document_.require("geometry", id), "vertices"));
      if (target.size() != mesh_.positions.size()) fail("the morph target ", in_quotes(id), " does not match its mesh");
      std::vector<glm::vec3>& displacements = mesh_.morphs.emplace_back();
      for (size_t i = 0; i < target.size(); ++i) displacements.emplace_back(target[i] - of_base * mesh_.positions[i]);
    }
  }

  void read_skin(XmlNode skin) {
    const XmlNode joints = child_of(skin, "joints");
    const XmlNode shape_matrix = child_of(skin, "bind_shape_matrix");
    const glm::dmat4 to_bind_pose = shape_matrix ? matrix_from_rows(numbers_of(shape_matrix, 16)) : glm::dmat4(1);
    shape_.joints = document_.words_of(input_of(joints, "JOINT"));
    const std::vector<double> matrices = document_.numbers_of(input_of(joints, "INV_BIND_MATRIX")).numbers;
    if (matrices.size() < 16 * shape_.joints.size()) fail("a skin has fewer bind matrices than joints");
    for (size_t i = 0; i < shape_.joints.size(); ++i)
      shape_.inverse_bind_matrices.push_back(matrix_from_rows(std::span(matrices).subspan(16 * i)) * to_bind_pose);

    const XmlNode table = child_of(skin, "vertex_weights");
    const std::vector<double> weights = document_.numbers_of(input_of(table, "WEIGHT")).numbers;
    const std::vector<double> counts = numbers_of(child_of(table, "vcount"));
    const std::vector<double> indices = numbers_of(child_of(table, "v"));
    const size_t width = indices_per_corner(table);
    const size_t joint_offset = offset_of(input_of(table, "JOINT"));
    const size_t weight_offset = offset_of(input_of(table, "WEIGHT"));
    mesh_.influences.resize(mesh_.positions.size());
    size_t at = 0;
    for (size_t vertex = 0; vertex < std::min(counts.size(), mesh_.positions.size()); ++vertex) {
      for (size_t i = 0; i < to_index(counts[vertex]); ++i, at += width) {
        if (at + width > indices.size() || to_index(indices[at + weight_offset]) >= weights.size())
          fail("a skin has fewer weights than it says");
        const uint32_t joint = to_index(indices[at + joint_offset]);
        if (joint != kAbsent)
          mesh_.influences[vertex].push_back(
              {joint, static_cast<float>(weights[to_index(indices[at + weight_offset])])});
      }
    }
  }

  const Document& document_;
  Shape shape_;
  Polygons mesh_;
  XmlNode vertices_;
  std::map<std::pair<XmlNode, const void*>, Stream> streams_;  // By source and by the list that holds its values.
  std::map<std::string_view, int> symbol_numbers_;

  // Of the primitive that is being read.
  size_t width_ = 1;
  size_t vertex_offset_ = 0;
  Stream normals_;
  Stream colors_;
  std::array<Stream, 2> uvs_;
};

}  // namespace

Shape read_shape(const Document& document, XmlNode geometry_or_controller) {
  return ShapeReader(document).run(geometry_or_controller);
}

}  // namespace penumbra::scene::collada
