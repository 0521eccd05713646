// Faces are sorted into patches, cut into triangles, and given one vertex for each different corner.
#include "readers/common/polygons.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "readers/common/triangulate.hpp"
#include "scene/error.hpp"
#include "scene/limits.hpp"

namespace penumbra::scene {
namespace {

// The finaliser of SplitMix64.
uint64_t scramble(uint64_t bits) {
  bits = (bits ^ (bits >> 30U)) * 0xBF58476D1CE4E5B9;
  bits = (bits ^ (bits >> 27U)) * 0x94D049BB133111EB;
  return bits ^ (bits >> 31U);
}

uint64_t hash_of(const glm::dvec3& position) {
  uint64_t hash = 0;
  for (int i = 0; i < 3; ++i) hash = scramble(hash + std::bit_cast<uint64_t>(position[i] + 0.0));  // -0 becomes 0.
  return hash;
}

// A ring's hash is the sum over its directed edges, so it does not matter at which corner the ring starts.
std::vector<bool> find_reversed_twins(const Polygons& mesh) {
  std::vector<uint64_t> hashes(mesh.positions.size());
  std::ranges::transform(mesh.positions, hashes.begin(), hash_of);
  std::vector<std::pair<uint64_t, uint64_t>> rings;  // Forwards and backwards; never 0.
  rings.reserve(mesh.faces.size());
  uint32_t first = 0;
  for (const Polygons::Face& face : mesh.faces) {
    uint64_t forwards = 0;
    uint64_t backwards = 0;
    for (uint32_t i = first, previous = face.end - 1; i < face.end; previous = i++) {
      const uint64_t from = hashes[mesh.corners[previous]];
      const uint64_t to = hashes[mesh.corners[i]];
      forwards += scramble(from - 3 * to);
      backwards += scramble(to - 3 * from);
    }
    const bool is_polygon = mesh.surfaces[face.surface].topology == Topology::kTriangles;
    rings.emplace_back(is_polygon ? forwards | 1U : 1, is_polygon ? backwards | 1U : 1);
    first = face.end;
  }
  std::vector<uint64_t> table(std::bit_ceil(2 * rings.size() + 1));
  const auto slot = [&table](uint64_t hash) -> uint64_t& {
    size_t at = (hash >> 1U) & (table.size() - 1);
    while (table[at] != 0 && table[at] != hash) at = (at + 1) & (table.size() - 1);
    return table[at];
  };
  for (const auto& ring : rings) slot(ring.first) = ring.first;
  std::vector<bool> twins(rings.size());
  for (size_t i = 0; i < rings.size(); ++i) twins[i] = rings[i].first != rings[i].second && slot(rings[i].second) != 0;
  return twins;
}

// Some programs write zeros or NaN in place of normals. If most are so, all are left for the renderer to compute.
void complete_normals(Geometry& geometry) {
  const auto is_void = [](const glm::vec3& normal) { return !std::isnormal(glm::dot(normal, normal)); };
  const auto count = static_cast<size_t>(std::ranges::count_if(geometry.normals, is_void));
  if (2 * count > geometry.normals.size()) geometry.normals = {};
  if (count == 0 || geometry.normals.empty() || geometry.topology != Topology::kTriangles) return;
  for (size_t i = 0; i < geometry.indices.size(); ++i) {
    if (!is_void(geometry.normals[geometry.indices[i]])) continue;
    const auto corner = [&](size_t k) { return glm::dvec3(geometry.positions[geometry.indices[i - i % 3 + k]]); };
    const glm::dvec3 normal = glm::cross(corner(1) - corner(0), corner(2) - corner(0));
    geometry.normals[geometry.indices[i]] = glm::length(normal) > 0 ? glm::normalize(normal) : glm::dvec3(0);
  }
}

class PatchBuilder {
 public:
  explicit PatchBuilder(Polygons& mesh) : mesh_(mesh) {}

  std::vector<Patch> run() {
    check_indices();
    const std::vector<bool> twins = mesh_.find_two_sided_faces ? find_reversed_twins(mesh_) : std::vector<bool>();
    std::map<Key, std::vector<uint32_t>> corners_by_key;
    auto current = corners_by_key.end();
    uint32_t first = 0;
    for (size_t i = 0; i < mesh_.faces.size(); first = mesh_.faces[i++].end) {
      const Polygons::Face& face = mesh_.faces[i];
      if (face.end == first) continue;
      const Key key{face.surface, !twins.empty() && twins[i], has_color(first, face.end),
                    value_at(mesh_.uvs[0], first) != nullptr};
      if (current == corners_by_key.end() || current->first != key) current = corners_by_key.try_emplace(key).first;
      add_elements(first, face.end, mesh_.surfaces[face.surface].topology, current->second);
    }
    mesh_.faces = {};
    std::vector<Patch> patches;
    for (auto& [key, corners] : corners_by_key) {
      if (!corners.empty()) patches.push_back(make_patch(key, std::move(corners), corners_by_key.size() == 1));
    }
    return patches;
  }

 private:
  struct Key {
    uint32_t surface;
    bool one_sided;
    bool colored;
    bool mapped;

    auto operator<=>(const Key&) const = default;
  };

  // The position of each vertex, and a corner that has its other attributes. Without corners, those go by position.
  struct Vertices {
    std::vector<uint32_t> positions;
    std::vector<uint32_t> corners;
  };

  template <class T>
  void check_attribute(CornerAttribute<T>& attribute, std::string_view name) {
    // Scripts often write indices for a list that they leave out.
    if (attribute.values.empty()) attribute.indices = {};
    if (!attribute.indices.empty()) attribute.indices.resize(mesh_.corners.size(), kAbsent);
    by_position_ = by_position_ && attribute.indices.empty();
    for (const uint32_t index : attribute.indices) {
      if (index != kAbsent && index >= attribute.values.size()) {
        fail("a face uses a ", name, " past the last of the ", attribute.values.size(), " that there are");
      }
    }
  }

  void check_indices() {
    if (mesh_.positions.size() > kMaxVertices) fail("a mesh has more vertices than the limit of ", kMaxVertices);
    for (const uint32_t index : mesh_.corners) {
      if (index >= mesh_.positions.size())
        fail("a face uses a vertex that is not among the ", mesh_.positions.size(), " that there are");
    }
    check_attribute(mesh_.normals, "normal");
    check_attribute(mesh_.colors, "colour");
    for (auto& uvs : mesh_.uvs) check_attribute(uvs, "texture coordinate");
  }

  template <class T>
  [[nodiscard]] const T* value_at(const CornerAttribute<T>& attribute, uint32_t corner) const {
    const uint32_t index = attribute.indices.empty() ? mesh_.corners[corner] : attribute.indices[corner];
    return index < attribute.values.size() ? &attribute.values[index] : nullptr;
  }

  [[nodiscard]] bool has_color(uint32_t first, uint32_t end) const {
    for (uint32_t corner = first; corner < end && !mesh_.colors.values.empty(); ++corner) {
      const glm::vec4* color = value_at(mesh_.colors, corner);
      if (color && color->a >= 0) return true;
    }
    return false;
  }

  void add_elements(uint32_t first, uint32_t end, Topology topology, std::vector<uint32_t>& corners) {
    if (topology == Topology::kLines) {
      for (uint32_t i = first; i + 1 < end; ++i) corners.insert(corners.end(), {i, i + 1});
    } else if (topology == Topology::kPoints || end - first == 3) {
      for (uint32_t i = first; i < end; ++i) corners.push_back(i);
    } else {
      points_.clear();
      for (uint32_t i = first; i < end; ++i) points_.push_back(mesh_.positions[mesh_.corners[i]]);
      holes_.clear();
      for (auto hole = std::ranges::upper_bound(mesh_.hole_starts, first);
           hole != mesh_.hole_starts.end() && *hole < end; ++hole) {
        holes_.push_back(*hole - first);
      }
      const size_t held = corners.size();
      triangulate(points_, holes_, corners);
      for (size_t i = held; i < corners.size(); ++i) corners[i] += first;
    }
  }

  [[nodiscard]] bool are_alike(uint32_t one, uint32_t other) const {
    const auto same = [&](const auto& attribute) {
      if (attribute.indices.empty() || attribute.indices[one] == attribute.indices[other]) return true;
      return value_at(attribute, one) && value_at(attribute, other) &&
             *value_at(attribute, one) == *value_at(attribute, other);
    };
    return same(mesh_.normals) && same(mesh_.uvs[0]) && same(mesh_.uvs[1]) && same(mesh_.colors);
  }

  // Replaces each corner by its vertex.
  Vertices share_vertices(std::vector<uint32_t>& corners) {
    constexpr int kSearched = 16;  // The tip of a cone may have a vertex for each of a million faces.
    latest_vertex_.resize(mesh_.positions.size(), kAbsent);
    Vertices vertices;
    std::vector<uint32_t> earlier;  // The vertex before it at the same position.
    for (uint32_t& corner : corners) {
      uint32_t& latest = latest_vertex_[mesh_.corners[corner]];
      uint32_t vertex = latest;
      for (int tries = 1; vertex != kAbsent && !are_alike(vertices.corners[vertex], corner); ++tries) {
        vertex = tries < kSearched ? earlier[vertex] : kAbsent;
      }
      if (vertex == kAbsent) {
        vertex = static_cast<uint32_t>(earlier.size());
        earlier.push_back(std::exchange(latest, vertex));
        vertices.positions.push_back(mesh_.corners[corner]);
        vertices.corners.push_back(corner);
      }
      corner = vertex;
    }
    for (const uint32_t position : vertices.positions) latest_vertex_[position] = kAbsent;
    return vertices;
  }

  // The same, for a mesh that needs no vertex split: it keeps the file's order.
  Vertices keep_vertices(std::vector<uint32_t>& corners) const {
    for (uint32_t& corner : corners) corner = mesh_.corners[corner];
    Vertices vertices{std::vector<uint32_t>(mesh_.positions.size())};
    std::iota(vertices.positions.begin(), vertices.positions.end(), 0);
    return vertices;
  }

  template <class T>
  [[nodiscard]] std::vector<T> gather(const CornerAttribute<T>& attribute, const Vertices& vertices, T fallback) const {
    if (attribute.values.empty()) return {};
    std::vector<T> values(vertices.positions.size(), fallback);
    for (size_t i = 0; i < values.size(); ++i) {
      const uint32_t index = attribute.indices.empty() ? vertices.positions[i] : attribute.indices[vertices.corners[i]];
      if (index < attribute.values.size()) values[i] = attribute.values[index];
    }
    return values;
  }

  void add_deformers(const Vertices& vertices, Primitive& primitive) const {
    const size_t count = vertices.positions.size();
    for (const std::vector<glm::vec3>& displacements : mesh_.morphs) {
      PENUMBRA_ASSERT(displacements.size() == mesh_.positions.size());
      std::vector<glm::vec3>& moved = primitive.targets.emplace_back().positions;
      for (const uint32_t position : vertices.positions) moved.push_back(displacements[position]);
    }
    if (mesh_.influences.empty()) return;
    PENUMBRA_ASSERT(mesh_.influences.size() == mesh_.positions.size());
    std::vector<JointSet>& sets = primitive.joint_sets;
    for (size_t vertex = 0; vertex < count; ++vertex) {
      const std::vector<Influence>& influences = mesh_.influences[vertices.positions[vertex]];
      for (size_t i = 0; i < influences.size(); ++i) {
        if (i / 4 == sets.size()) sets.push_back({std::vector(count, glm::uvec4(0)), std::vector(count, glm::vec4(0))});
        sets[i / 4].joints[vertex][static_cast<int>(i % 4)] = influences[i].joint;
        sets[i / 4].weights[vertex][static_cast<int>(i % 4)] = influences[i].weight;
      }
    }
  }

  Patch make_patch(const Key& key, std::vector<uint32_t> corners, bool is_whole_mesh) {
    Patch patch{mesh_.surfaces[key.surface], key.one_sided};
    const bool keeps_order = is_whole_mesh && by_position_;
    const Vertices vertices = keeps_order ? keep_vertices(corners) : share_vertices(corners);
    Geometry geometry{.topology = patch.surface.topology,
                      .normals = gather(mesh_.normals, vertices, glm::vec3(0)),
                      .indices = std::move(corners),
                      .flat = mesh_.flat};
    if (keeps_order) {
      set_positions(geometry, mesh_.positions);
    } else {
      points_.clear();
      for (const uint32_t position : vertices.positions) points_.push_back(mesh_.positions[position]);
      set_positions(geometry, points_);
    }
    if (key.colored) geometry.colors = gather(mesh_.colors, vertices, glm::vec4(-1));
    std::ranges::replace_if(geometry.colors, [](const glm::vec4& color) { return color.a < 0; }, Material().base_color);
    for (size_t set = key.mapped ? 0 : 1; set < geometry.uvs.size(); ++set) {
      geometry.uvs[set] = gather(mesh_.uvs[set], vertices, glm::vec2(0));
      for (glm::vec2& uv : geometry.uvs[set]) uv.y = 1 - uv.y;
    }
    complete_normals(geometry);
    if (geometry.topology == Topology::kPoints && geometry.indices == vertices.positions && keeps_order)
      geometry.indices = {};
    patch.primitive.geometry = std::make_shared<const Geometry>(std::move(geometry));
    add_deformers(vertices, patch.primitive);
    return patch;
  }

  Polygons& mesh_;
  bool by_position_ = true;              // Whether no attribute has indices of its own.
  std::vector<uint32_t> latest_vertex_;  // At each position; kAbsent between patches.
  std::vector<glm::dvec3> points_;
  std::vector<uint32_t> holes_;
};

}  // namespace

void Polygons::end_face(const Surface& surface) {
  if (corners.size() > 3 * kMaxTriangles) fail("a mesh has more triangles than the limit of ", kMaxTriangles);
  uint32_t number = faces.empty() ? kAbsent : faces.back().surface;
  if (number == kAbsent || surfaces[number] != surface) {
    number = surface_numbers.try_emplace(surface, static_cast<uint32_t>(surfaces.size())).first->second;
    if (number == surfaces.size()) surfaces.push_back(surface);
  }
  faces.push_back({static_cast<uint32_t>(corners.size()), number});
}

void Polygons::add_face(std::initializer_list<uint32_t> indices, const Surface& surface) {
  corners.insert(corners.end(), indices);
  end_face(surface);
}

void Polygons::add_all_as_points() {
  for (uint32_t i = 0; i < positions.size(); ++i) {
    if (is_finite(positions[i])) corners.push_back(i);
  }
  end_face({.topology = Topology::kPoints});
}

void Polygons::offer_face_colors(CornerAttribute<glm::vec4> of_faces) {
  const auto varies = [](const std::vector<glm::vec4>& all) {
    return std::ranges::adjacent_find(all, std::not_equal_to()) != all.end();
  };
  if (of_faces.values.empty() || varies(colors.values)) return;
  const glm::vec4 one = colors.values.empty() ? glm::vec4(1) : colors.values[0];
  if ((one.r == one.g && one.g == one.b) || varies(of_faces.values)) colors = std::move(of_faces);
}

std::vector<Patch> build(Polygons polygons) { return PatchBuilder(polygons).run(); }

Welder::Welder(std::vector<glm::dvec3>& positions, size_t expected)
    : positions_(positions), slots_(std::bit_ceil(3 * expected + 64), kAbsent) {
  PENUMBRA_ASSERT(positions.empty());
  positions_.reserve(expected);
}

void Welder::prefetch(const glm::dvec3& position) const {
  __builtin_prefetch(&slots_[hash_of(position) & (slots_.size() - 1)]);
}

uint32_t& Welder::slot_of(const glm::dvec3& position) {
  size_t at = hash_of(position) & (slots_.size() - 1);
  while (slots_[at] != kAbsent && positions_[slots_[at]] != position) at = (at + 1) & (slots_.size() - 1);
  return slots_[at];
}

uint32_t Welder::index_of(const glm::dvec3& given) {
  // NaN equals nothing, so each would lengthen one run of slots.
  const glm::dvec3 position = is_finite(given) ? given : glm::dvec3(INFINITY);
  if (2 * positions_.size() >= slots_.size()) {
    slots_.assign(std::bit_ceil(4 * positions_.size() + 64), kAbsent);
    for (uint32_t i = 0; i < positions_.size(); ++i) slot_of(positions_[i]) = i;
  }
  uint32_t& slot = slot_of(position);
  if (slot == kAbsent) slot = append_item(positions_, position);
  return slot;
}

void make_linear(std::vector<glm::vec4>& colors, double least_scale) {
  constexpr float kOvershoot = 1.5F;  // Filters and fits leave some fractions above 1.
  float largest = 0;
  for (const glm::vec4& color : colors) largest = std::max({largest, color.r, color.g, color.b});
  const float found = largest <= kOvershoot ? 1 : largest <= 256 ? 255 : 65535;
  const float scale = std::max(found, static_cast<float>(least_scale));
  std::array<float, 256> of_byte{};
  for (size_t i = 0; i < of_byte.size(); ++i) of_byte[i] = srgb_to_linear(static_cast<float>(i) / 255);
  for (glm::vec4& color : colors) {
    for (int i = 0; i < 3; ++i) {
      const float value = color[i] > 0 ? std::min(color[i], scale) : 0;
      const bool is_byte = scale == 255 && value == static_cast<float>(static_cast<int>(value));
      color[i] = is_byte ? of_byte[static_cast<int>(value)] : srgb_to_linear(value / scale);
    }
    color.a = color.a < 0 ? -1 : 1;
  }
}

}  // namespace penumbra::scene
