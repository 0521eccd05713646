// Primitives (section 3.7.2).
#include <algorithm>
#include <numeric>

#include "readers/common/binary.hpp"
#include "readers/gltf/accessor.hpp"
#include "readers/gltf/compression.hpp"
#include "readers/gltf/gltf.hpp"

namespace penumbra::scene::gltf {
namespace {

enum Mode : uint8_t { kPoints, kLines, kLineLoop, kLineStrip, kTriangles, kTriangleStrip, kTriangleFan };

// Turns strips, fans and loops into lists.
void set_topology(Geometry& geometry, size_t mode) {
  if (mode > kTriangleFan) fail("a primitive has the unknown mode ", mode);
  if (mode < kTriangles) geometry.topology = mode == kPoints ? Topology::kPoints : Topology::kLines;
  if (mode == kPoints || mode == kLines || mode == kTriangles) return;

  std::vector<uint32_t> run = std::exchange(geometry.indices, {});
  if (run.empty()) {
    run.resize(geometry.positions.size());
    std::iota(run.begin(), run.end(), 0);
  }
  if (mode == kLineLoop && !run.empty()) run.push_back(run.front());
  std::vector<uint32_t>& list = geometry.indices;
  for (size_t i = 0; i + vertices_per_element(geometry.topology) <= run.size(); ++i) {
    if (geometry.topology == Topology::kLines) {
      list.insert(list.end(), {run[i], run[i + 1]});
    } else if (mode == kTriangleFan) {
      list.insert(list.end(), {run[i + 1], run[i + 2], run[0]});
    } else {
      list.insert(list.end(), {run[i], run[i + 1 + i % 2], run[i + 2 - i % 2]});
    }
  }
  if (list.empty()) list = run;
}

class PrimitiveReader {
 public:
  PrimitiveReader(Document& document, const Value& source)
      : document_(document), source_(source), attributes_(source["attributes"]) {}

  Primitive run(const std::array<int, 2>& uv_sets, bool shares_vertices) {
    Geometry geometry{.flat = true};
    if (const Value settings = source_.extension(kDraco)) {
      draco_.emplace(document_.view_bytes(settings["bufferView"].index()));
      geometry.indices = draco_->indices();
    } else if (source_["indices"].index() != kNone) {
      geometry.indices = Accessor(document_, source_["indices"].index()).integers();
      if (geometry.indices.empty()) return {.geometry = std::make_shared<const Geometry>()};
      if (shares_vertices) keep_used_vertices(geometry.indices);
    }
    geometry.positions = read<glm::vec3>(attributes_, "POSITION");
    geometry.normals = read<glm::vec3>(attributes_, "NORMAL");
    geometry.colors = read(attributes_, "COLOR_0", glm::vec4(1), 3);
    for (size_t i = 0; i < uv_sets.size(); ++i)
      geometry.uvs[i] = read<glm::vec2>(attributes_, text("TEXCOORD_", uv_sets[i]));
    const bool has_tangents = !geometry.normals.empty() && attributes_["TANGENT"];
    if (has_tangents) geometry.tangents = read(attributes_, "TANGENT", glm::vec4(1), 3);
    set_topology(geometry, draco_ ? size_t{kTriangles} : source_["mode"].count(kTriangles));

    Primitive primitive{.geometry = std::make_shared<const Geometry>(std::move(geometry))};
    for (int set = 0; attributes_[text("JOINTS_", set)]; ++set) {
      JointSet& joint_set = primitive.joint_sets.emplace_back();
      for (const glm::vec4& joints : read<glm::vec4>(attributes_, text("JOINTS_", set))) {
        joint_set.joints.emplace_back(to_index(joints.x), to_index(joints.y), to_index(joints.z), to_index(joints.w));
      }
      joint_set.weights = read<glm::vec4>(attributes_, text("WEIGHTS_", set));
    }
    draco_.reset();  // Morph targets are never compressed.
    for (const Value& target : source_["targets"].elements()) {
      primitive.targets.push_back({read<glm::vec3>(target, "POSITION"), read<glm::vec3>(target, "NORMAL")});
      if (has_tangents) primitive.targets.back().tangents = read(target, "TANGENT", glm::vec3(0));
    }
    return primitive;
  }

 private:
  // Otherwise a thousand primitives that index one list of vertices would each hold all of it.
  void keep_used_vertices(std::vector<uint32_t>& indices) {
    vertex_count_ = Accessor(document_, attributes_["POSITION"].index()).count();
    const auto [least, most] = std::ranges::minmax(indices);
    if (most >= vertex_count_) fail("a mesh of ", vertex_count_, " vertices uses vertex ", most);
    if (most - least > 8 * indices.size()) {
      rows_ = indices;
      std::ranges::sort(rows_);
      rows_.erase(std::unique(rows_.begin(), rows_.end()), rows_.end());
      for (uint32_t& index : indices)
        index = static_cast<uint32_t>(std::ranges::lower_bound(rows_, index) - rows_.begin());
      return;
    }
    std::vector<uint32_t> places(most - least + 1, kAbsent);
    for (const uint32_t index : indices) places[index - least] = 0;
    for (uint32_t i = 0; i < places.size(); ++i) {
      if (places[i] != kAbsent) places[i] = append_item(rows_, least + i);
    }
    for (uint32_t& index : indices) index = places[index - least];
  }

  template <class Vector>
  std::vector<Vector> read(const Value& attributes, const std::string& name, Vector fill = Vector(0),
                           size_t least_width = Vector::length()) {
    if (attributes[name].index() == kNone) return {};
    const Accessor accessor(document_, attributes[name].index());
    if (!rows_.empty() && accessor.count() != vertex_count_)
      fail("a mesh has ", vertex_count_, " positions but ", accessor.count(), " of ", name);
    const int id = draco_ ? source_.extension(kDraco)["attributes"][name].index() : kNone;
    const std::vector<float> values =
        id == kNone ? accessor.floats(rows_) : draco_->attribute(id, accessor.width(), accessor.is_normalized());
    return to_vectors(values, accessor.width(), name, fill, least_width);
  }

  Document& document_;
  Value source_;
  Value attributes_;
  std::optional<DracoMesh> draco_;
  std::vector<uint32_t> rows_;  // The vertices that are kept; empty for all.
  size_t vertex_count_ = 0;
};

// Two accessors may describe the same vertices.
std::pair<int, size_t> start_of_positions(const Document& document, const Value& primitive) {
  const int index = primitive["attributes"]["POSITION"].index();
  const Value accessor = document["accessors"].element(index);
  return accessor["bufferView"] ? std::pair(accessor["bufferView"].index(), accessor["byteOffset"].count())
                                : std::pair(kNone, static_cast<size_t>(index));
}

std::vector<Value> drawn_primitives(const Value& mesh) {
  std::vector<Value> primitives = mesh["primitives"].elements();
  std::erase_if(primitives,
                [](const Value& primitive) { return primitive["attributes"]["POSITION"].index() == kNone; });
  return primitives;
}

// A primitive holds only the texture coordinates that its own material uses, so each variant must use the same.
std::map<int, int> variant_materials(const Value& source, int own, const UvSets& uv_sets, Model& model) {
  std::map<int, int> materials;
  for (const Value& mapping : source.extension("KHR_materials_variants")["mappings"].elements()) {
    const size_t material = mapping["material"].count();
    if (material + 1 >= uv_sets.size()) fail("material ", material, " does not exist");
    if (uv_sets[material] != uv_sets[own]) {
      model.warnings.push_back(
          text("material ", material, " is left out of its variants: it needs a third set of texture coordinates"));
      continue;
    }
    materials[kNone] = own;
    for (const Value& variant : mapping["variants"].elements()) materials[variant.index()] = static_cast<int>(material);
  }
  return materials;
}

}  // namespace

std::vector<Mesh> read_meshes(Document& document, const UvSets& uv_sets, Model& model) {
  std::map<std::pair<int, size_t>, int> users;
  for (const Value& mesh : document["meshes"].elements()) {
    for (const Value& primitive : drawn_primitives(mesh)) ++users[start_of_positions(document, primitive)];
  }
  const int default_material = static_cast<int>(uv_sets.size()) - 1;
  std::map<std::string, Primitive> shared;  // Primitives that differ only in their materials.
  std::vector<Mesh> meshes;
  for (const Value& mesh : document["meshes"].elements()) {
    meshes.push_back({std::string(mesh["name"].word())});
    for (const Value& source : drawn_primitives(mesh)) {
      if (source["material"].index() >= default_material)
        fail("material ", source["material"].index(), " does not exist");
      const int material = source["material"].index(default_material);
      const std::array<int, 2>& sets = uv_sets[material];
      Primitive primitive;
      if (users[start_of_positions(document, source)] == 1) {
        primitive = PrimitiveReader(document, source).run(sets, false);
      } else {
        std::string key = text(sets[0], ",", sets[1]);
        for (const char* member : {"attributes", "indices", "mode", "targets", "extensions"})
          key += "|" + source[member].key();
        Primitive& known = shared[key];
        if (!known.geometry) known = PrimitiveReader(document, source).run(sets, true);
        primitive = known;
      }
      // Points and lines are not lit, so the default white would be lost against the background.
      const bool is_plain = material == default_material && primitive.geometry->topology != Topology::kTriangles;
      primitive.material = is_plain ? kNone : material;
      primitive.variant_materials = variant_materials(source, material, uv_sets, model);
      meshes.back().primitives.push_back(std::move(primitive));
    }
  }
  return meshes;
}

}  // namespace penumbra::scene::gltf
