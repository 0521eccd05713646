// The core specification, and the Production extension, which spreads objects over several parts.
#include "readers/3mf/3mf.hpp"

#include "readers/common/nodes.hpp"
#include "readers/common/text.hpp"
#include "readers/readers.hpp"
#include "scene/paths.hpp"

namespace penumbra::scene {
namespace threemf {
namespace {

// A build item or a component.
struct Placement {
  std::string part;
  uint32_t object;
  glm::dmat4 transform;
};

struct Object {
  std::string name;
  int mesh = kNone;
  std::vector<Placement> components;
};

struct ModelPart {
  double millimetres_per_unit = 1;
  std::map<uint32_t, Object> objects;
  std::vector<Placement> build;
};

double millimetres_in(std::string_view unit) {
  static const std::map<std::string_view, double> sizes{
      {"micron", 0.001}, {"centimeter", 10}, {"inch", 25.4}, {"foot", 304.8}, {"meter", 1000}};
  return sizes.contains(unit) ? sizes.at(unit) : 1;
}

// The others change shapes in ways that are not drawn.
void check_required_extensions(XmlNode model) {
  Scanner prefixes(attribute_of(model, "requiredextensions"));
  for (std::string_view prefix; !(prefix = prefixes.word_on_any_line()).empty();) {
    const std::string_view address = model.attribute(text("xmlns:", prefix).c_str()).value();
    const auto names = [address](const char* word) { return address.find(word) != std::string_view::npos; };
    if (std::ranges::none_of(
            std::array{"/core/", "/material/", "/production/", "/beamlattice/", "/slice/", "/trianglesets/"}, names)) {
      fail("it requires the extension ", address.empty() ? prefix : address, ", which is not supported");
    }
  }
}

// Some slicers write a box, and do not say that it is one.
bool is_stand_in_for_slices(XmlNode object) {
  if (attribute_of(object, "slicestackid").empty()) return false;
  return attribute_of(object, "meshresolution") == "lowres" ||
         children_of(descendant_of(object, "vertices"), "vertex").size() <= 8;
}

Placement read_placement(XmlNode element, const std::string& part) {
  const std::vector<double> numbers = numbers_in(element, "transform", {1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0});
  glm::dmat4 transform(1);
  for (int i = 0; i < 12; ++i) transform[i / 3][i % 3] = numbers[i];
  const std::string_view path = attribute_of(element, "path");
  return {path.empty() ? part : std::string(path), index_in(element, "objectid"), transform};
}

class PackageReader {
 public:
  PackageReader(Bytes file, ModelFiles& files)
      : archive_(std::move(file)),
        files_(files),
        palette_(archive_, files, model_),
        notes_(read_slicer_notes(archive_)) {}

  Model run() {
    model_.up = {0, 0, 1};
    root_ = find_root();
    const ModelPart& root = part_named(root_);
    for (const Placement& item : root.build) place(item, root, kNone, stem_of(files_.current_path()), 1);
    MaterialSet& materials = palette_.finish();
    for (const std::vector<Patch>& patches : meshes_) model_.meshes.push_back({.primitives = materials.apply(patches)});
    if (notes_.has_negative_volumes) model_.warnings.emplace_back("the slicer's negative volumes are not cut out");
    if (!notes_.problem.empty()) model_.warnings.push_back(notes_.problem);
    if (has_clipped_beams_) model_.warnings.emplace_back("its beams are drawn without their clipping mesh");
    return std::move(model_);
  }

 private:
  [[nodiscard]] std::string find_root() const {
    constexpr const char* kRelationships = "_rels/.rels";
    if (!archive_.contains(kRelationships)) fail("it is not a 3MF package: it has no ", kRelationships);
    try {
      const XmlDocument document(archive_.read(kRelationships), "Relationships");
      for (const XmlNode link : document.root()) {
        if (attribute_of(link, "Type").ends_with("/3dmodel")) return std::string(attribute_of(link, "Target"));
      }
    } catch (const Error& error) {
      fail("its part '", kRelationships, "': ", error.what());
    }
    fail("its package names no 3D model");
  }

  const ModelPart& part_named(const std::string& name) {
    const auto [known, is_new] = parts_.try_emplace(name);
    try {
      if (is_new) known->second = read_part(name);
    } catch (const Error& error) {
      fail("its part '", name, "': ", error.what());
    }
    return known->second;
  }

  ModelPart read_part(const std::string& name) {
    const XmlDocument document(archive_.read(name), "model");
    check_required_extensions(document.root());
    const XmlNode resources = child_of(document.root(), "resources");
    palette_.read_groups(resources, name);
    ModelPart part{millimetres_in(attribute_of(document.root(), "unit"))};
    for (const XmlNode source : children_of(resources, "object")) {
      const uint32_t id = index_in(source, "id");
      const uint32_t noted_id = name == root_ ? id : kAbsent;
      Object& object = part.objects[id];
      object.name = notes_.names.contains(noted_id) ? notes_.names[noted_id] : attribute_of(source, "name");
      if (child_of(source, "mesh")) {
        object.mesh = append_item(
            meshes_, build(is_stand_in_for_slices(source) ? read_slices(source) : read_mesh(source, noted_id)));
      }
      for (const XmlNode component : children_of(child_of(source, "components"), "component")) {
        const Placement placement = read_placement(component, name);
        if (!notes_.helper_components.contains({noted_id, placement.object})) object.components.push_back(placement);
      }
    }
    for (const XmlNode item : children_of(child_of(document.root(), "build"), "item"))
      part.build.push_back(read_placement(item, name));
    return part;
  }

  // For an object whose mesh is only a box around them. A stack holds its slices, or names stacks in other parts.
  [[nodiscard]] Polygons read_slices(XmlNode object) const {
    const auto stack_in = [](XmlNode resources, XmlNode user) {
      const uint32_t id = index_in(user, "slicestackid");
      const XmlNode stack = resources.find_child(
          [id](XmlNode child) { return name_of(child) == "slicestack" && index_in(child, "id") == id; });
      if (!stack) fail("slice stack ", id, " does not exist");
      return stack;
    };
    const XmlNode stack = stack_in(object.parent(), object);
    Polygons mesh;
    double height = number_in(stack, "zbottom", 0);
    add_slices(stack, height, mesh);
    for (const XmlNode reference : children_of(stack, "sliceref")) {
      const XmlDocument other(archive_.read(std::string(attribute_of(reference, "slicepath"))), "model");
      add_slices(stack_in(child_of(other.root(), "resources"), reference), height, mesh);
    }
    return mesh;
  }

  Polygons read_mesh(XmlNode object, uint32_t noted_id) {
    const XmlNode source = child_of(object, "mesh");
    Polygons mesh;
    for (const XmlNode vertex : children_of(child_of(source, "vertices"), "vertex")) {
      mesh.positions.emplace_back(required_number_in(vertex, "x"), required_number_in(vertex, "y"),
                                  required_number_in(vertex, "z"));
    }
    const uint32_t group = index_in(object, "pid");
    const uint32_t index = attribute_of(object, "pindex").empty() ? 0 : index_in(object, "pindex");
    std::vector<XmlNode> triangles = children_of(child_of(source, "triangles"), "triangle");
    for (auto [helper, end] = notes_.helper_triangles.equal_range(noted_id); helper != end; ++helper) {
      for (size_t i = helper->second.first; i <= helper->second.second && i < triangles.size(); ++i) triangles[i] = {};
    }
    for (const XmlNode triangle : triangles) {
      if (triangle) add_triangle(triangle, group, index, mesh);
    }
    make_linear(mesh.colors.values);
    if (const XmlNode lattice = child_of(source, "beamlattice")) {
      const Paint paint = group == kAbsent ? Paint() : palette_.paint(group, index);
      add_beams(lattice, {palette_.material_for({paint.color, paint.color.a >= 0})}, mesh);
      has_clipped_beams_ |=
          attribute_of(lattice, "clippingmode") == "inside" || attribute_of(lattice, "clippingmode") == "outside";
    }
    return mesh;
  }

  // A triangle without properties has its object's, and a corner without has the first corner's.
  void add_triangle(XmlNode triangle, uint32_t group, uint32_t index, Polygons& mesh) {
    const size_t first = mesh.corners.size();
    for (const char* name : {"v1", "v2", "v3"}) mesh.corners.push_back(index_in(triangle, name));
    if (const uint32_t own = index_in(triangle, "p1"); own != kAbsent) {
      index = own;
      if (const uint32_t own_group = index_in(triangle, "pid"); own_group != kAbsent) group = own_group;
    }
    if (group == kAbsent) return mesh.end_face();
    const Paint& leading = palette_.paint(group, index);
    for (size_t i = 0; i < 3 && !leading.is_base; ++i) {
      const uint32_t own = i == 0 ? kAbsent : index_in(triangle, i == 1 ? "p2" : "p3");
      const Paint& paint = own == kAbsent ? leading : palette_.paint(group, own);
      if (leading.texture) {
        mesh.uvs[0].set(first + i, append_item(mesh.uvs[0].values, paint.uv));
      } else {
        mesh.colors.set(first + i, append_item(mesh.colors.values, paint.color));
      }
    }
    mesh.end_face({palette_.material_for(leading)});
  }

  // An object without a name takes that of what holds it.
  void place(const Placement& placement, const ModelPart& holder, int parent, const std::string& outer_name,
             size_t depth) {
    const ModelPart& part = part_named(placement.part);
    const auto found = part.objects.find(placement.object);
    if (found == part.objects.end()) fail("its part '", placement.part, "' has no object ", placement.object);
    const Object& object = found->second;
    const std::string& name = object.name.empty() ? outer_name : object.name;
    const glm::dmat4 transform =
        placement.transform * scaling_by(glm::dvec3(part.millimetres_per_unit / holder.millimetres_per_unit));
    const int node = add_node(
        model_, {.name = name, .parent = parent, .transform = {.matrix = transform}, .mesh = object.mesh}, depth);
    for (const Placement& component : object.components) place(component, part, node, name, depth + 1);
  }

  Archive archive_;
  ModelFiles& files_;
  Model model_;
  Palette palette_;
  SlicerNotes notes_;
  std::string root_;
  std::map<std::string, ModelPart> parts_;
  std::vector<std::vector<Patch>> meshes_;
  bool has_clipped_beams_ = false;
};

}  // namespace

uint32_t index_in(XmlNode element, std::string_view attribute) {
  const std::string_view word = attribute_of(element, attribute);
  if (word.empty()) return kAbsent;
  const int64_t number = parse_integer(word).value_or(-1);
  if (number < 0 || number >= kAbsent)
    fail("the '", attribute, "' of a <", name_of(element), "> is ", in_quotes(word), ", not an index");
  return static_cast<uint32_t>(number);
}

}  // namespace threemf

Model read_3mf(Bytes file, ModelFiles& files) { return threemf::PackageReader(std::move(file), files).run(); }

}  // namespace penumbra::scene
