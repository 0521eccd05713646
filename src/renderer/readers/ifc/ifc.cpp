// IFC 2x3, 4 and 4.3: a node for each product that has a body, with its openings cut out.
#include "readers/common/archive.hpp"
#include "readers/common/materials.hpp"
#include "readers/common/nodes.hpp"
#include "readers/common/text.hpp"
#include "readers/ifc/booleans.hpp"
#include "readers/ifc/solids.hpp"
#include "readers/readers.hpp"
#include "scene/limits.hpp"
#include "scene/paths.hpp"

namespace penumbra::scene {
namespace ifc {
namespace {

// The places of a product's arguments.
constexpr size_t kGlobalId = 0;
constexpr size_t kName = 2;
constexpr size_t kPlacement = 5;
constexpr size_t kShape = 6;

bool is_unseen(const Entity& product) {
  static constexpr auto kTypes = std::to_array<std::string_view>(
      {"OPENINGELEMENT", "OPENINGSTANDARDCASE", "VOIDINGFEATURE", "SPACE", "SPATIALZONE", "EXTERNALSPATIALELEMENT",
       "ANNOTATION", "GRID", "VIRTUALELEMENT"});
  return std::ranges::count(kTypes, product.type) > 0;
}

class BuildingReader {
 public:
  BuildingReader(const StepFile& file, ModelFiles& files)
      : file_(file),
        materials_(files, model_),
        curves_(file),
        styles_(file, materials_),
        solids_(file, curves_, styles_) {}

  Model run() {
    model_.up = {0, 0, 1};
    for (const Entity& relation : file_.all_of("RELVOIDSELEMENT"))
      openings_.emplace(relation[4].id(), relation[5].id());
    for (const uint64_t id : file_.rooted_ids()) {
      const Entity product = file_.entity(id);
      try {
        if (!is_unseen(product)) add_product(product);
      } catch (const Unsupported& shape) {
        left_out_[text(file_.schema(), "'s IFC", shape.type, " is not drawn")].push_back(id);
      } catch (const Error& error) {
        left_out_[text("it is damaged: ", error.what())].push_back(id);
      }
    }
    for (const auto& [reason, ids] : left_out_) {
      model_.missing.push_back(
          {.what = text("the shape of #", ids[0], ids.size() > 1 ? text(" and of ", ids.size() - 1, " more") : ""),
           .reason = reason,
           .is_geometry = true});
    }
    materials_.decode_images();
    for (const std::vector<Patch>& patches : meshes_)
      model_.meshes.push_back({.primitives = materials_.apply(patches)});
    return std::move(model_);
  }

 private:
  // Beside its body, a product may have an axis, a footprint, a box and more.
  [[nodiscard]] std::vector<Value> bodies_of(const Entity& product) const {
    if (product[kShape].kind != Value::Kind::kReference) return {};
    const Entity shape = file_[product[kShape]];
    if (shape.type != "PRODUCTDEFINITIONSHAPE") return {};
    for (const std::string_view wanted : {"body", "body-fallback", "facetation", "mesh", "surface", ""}) {
      std::vector<Value> bodies;
      for (const Value& reference : shape[2].items) {
        const Entity representation = file_[reference];
        if (representation.type == "SHAPEREPRESENTATION" && equals_ignoring_case(representation[1].word, wanted))
          bodies.push_back(reference);
      }
      if (!bodies.empty()) return bodies;
    }
    return {};
  }

  glm::dmat4 placement_of(const Value& reference, size_t depth = 0) {
    if (!reference) return glm::dmat4(1);
    if (depth > kMaxNodeDepth) fail("placements form a cycle, or nest deeper than the limit of ", kMaxNodeDepth);
    if (const auto known = placements_.find(reference.id()); known != placements_.end()) return known->second;
    const Entity placement = file_[reference];
    // A place along an alignment may also be given plainly.
    const bool is_linear = placement.type == "LINEARPLACEMENT" && placement[2];
    if (placement.type != "LOCALPLACEMENT" && !is_linear) throw Unsupported{placement.type};
    const glm::dmat4 to_world = placement_of(placement[0], depth + 1) * curves_.frame(placement[is_linear ? 2 : 1]);
    return placements_[placement.id] = to_world;
  }

  // In the product's own axes.
  std::vector<Polygons> openings_in(const Entity& product) {
    std::vector<Polygons> tools;
    for (auto [link, end] = openings_.equal_range(product.id); link != end; ++link) {
      const Entity opening = file_.entity(link->second);
      const glm::dmat4 relative = glm::inverse(placement_of(product[kPlacement])) * placement_of(opening[kPlacement]);
      for (const Value& body : bodies_of(opening)) {
        for (const Polygons& solid : solids_.representation(body)) append_mesh(tools.emplace_back(), solid, relative);
      }
    }
    return tools;
  }

  int add_mesh(std::span<const Value> bodies, std::span<const Polygons> openings, int material) {
    Polygons mesh{.flat = true};
    for (const Value& body : bodies) {
      for (Polygons& solid : solids_.representation(body))
        append_mesh(mesh, subtract(std::move(solid), openings), glm::dmat4(1), material);
    }
    return mesh.faces.empty() ? kNone : append_item(meshes_, build(std::move(mesh)));
  }

  // Doors, windows and furniture are mostly one mapped item, whose mesh they share.
  void add_product(const Entity& product) {
    const std::vector<Value> bodies = bodies_of(product);
    if (bodies.empty()) return;
    const std::string name = product[kName].decoded();
    Node node{.name = text(name.empty() ? product.type : name, " ", product[kGlobalId].word),
              .transform = {.matrix = placement_of(product[kPlacement])}};
    int material = styles_.of(product.id);
    const Value items = file_[bodies[0]][3];
    const Entity first = bodies.size() == 1 && items.items.size() == 1 ? file_[items[0]] : Entity();
    if (first.type == "MAPPEDITEM" && !openings_.contains(product.id)) {
      if (styles_.of(first.id) != kNone) material = styles_.of(first.id);
      const std::pair key(first[0].id(), material);
      if (!shared_meshes_.contains(key)) shared_meshes_[key] = add_mesh({{file_[first[0]][1]}}, {}, material);
      node.mesh = shared_meshes_[key];
      *node.transform.matrix *= solids_.mapping_of(first);
    } else {
      node.mesh = add_mesh(bodies, openings_in(product), material);
    }
    if (node.mesh != kNone) add_node(model_, std::move(node), 1);
  }

  const StepFile& file_;
  Model model_;
  MaterialSet materials_;
  CurveReader curves_;
  Styles styles_;
  SolidReader solids_;
  std::multimap<uint64_t, uint64_t> openings_;
  std::unordered_map<uint64_t, glm::dmat4> placements_;
  std::map<std::pair<uint64_t, int>, int> shared_meshes_;
  std::vector<std::vector<Patch>> meshes_;
  std::map<std::string, std::vector<uint64_t>> left_out_;  // Products, by the reason.
};

}  // namespace
}  // namespace ifc

Model read_ifc(Bytes file, ModelFiles& files) {
  if (Archive::is_one(file)) {
    const Archive archive(std::move(file));
    const std::string name = archive.find_by_extension("ifc");
    if (name.empty()) fail("its archive holds no .ifc file");
    file = archive.read(name);
  }
  const ifc::StepFile step(as_text(file));
  return ifc::BuildingReader(step, files).run();
}

}  // namespace penumbra::scene
