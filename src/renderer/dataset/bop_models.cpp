// A body as one mesh.
#include "dataset/bop_models.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "dataset/formats.hpp"
#include "render/lenses/surface.hpp"
#include "scene/normals.hpp"

namespace penumbra::dataset {
namespace {

// A k-d tree, in which two branches are compared only if their boxes reach farther apart than the best pair so far.
class FarthestPair {
 public:
  explicit FarthestPair(std::span<glm::dvec3> points) { split(points); }

  double distance() {
    compare(0, 0);
    return std::sqrt(best_);
  }

 private:
  struct Branch {
    std::span<glm::dvec3> points;
    scene::Box box;
    std::array<size_t, 2> halves{};  // Zeros in a leaf.
  };

  size_t split(std::span<glm::dvec3> points) {
    constexpr size_t kPointsInLeaf = 16;
    const size_t index = branches_.size();
    scene::Box& box = branches_.emplace_back(Branch{points}).box;
    for (const glm::dvec3& point : points) box.add(point);
    if (points.size() <= kPointsInLeaf) return index;
    const glm::dvec3 size = box.size();
    const int axis = size.x >= std::max(size.y, size.z) ? 0 : size.y >= size.z ? 1 : 2;
    const size_t half = points.size() / 2;
    std::ranges::nth_element(points, points.begin() + std::ssize(points) / 2, {},
                             [axis](const glm::dvec3& point) { return point[axis]; });
    const std::array halves{split(points.first(half)), split(points.subspan(half))};
    branches_[index].halves = halves;
    return index;
  }

  [[nodiscard]] double reach(size_t one, size_t other) const {
    const glm::dvec3 span =
        glm::max(branches_[one].box.max - branches_[other].box.min, branches_[other].box.max - branches_[one].box.min);
    return glm::dot(span, span);
  }

  void compare(size_t one, size_t other) {
    if (reach(one, other) <= best_) return;
    if (branches_[one].points.size() < branches_[other].points.size()) std::swap(one, other);
    auto [first, second] = branches_[one].halves;
    if (first == 0) {
      for (const glm::dvec3& from : branches_[one].points) {
        for (const glm::dvec3& to : branches_[other].points) best_ = std::max(best_, glm::dot(to - from, to - from));
      }
      return;
    }
    if (reach(first, other) < reach(second, other)) std::swap(first, second);
    compare(first, other);
    compare(second, other);
  }

  std::vector<Branch> branches_;
  double best_ = 0;
};

void append_binary(std::string& bytes, const auto& value) {
  bytes.append(reinterpret_cast<const char*>(&value), sizeof value);
}

struct PlyMesh {
  std::vector<glm::dvec3> points;
  std::string vertices;
  std::string faces;
  size_t face_count = 0;

  // Only the vertices that are drawn.
  void add(const scene::Snapshot& scene, const scene::Part& part, const glm::dmat4& to_model) {
    const bool is_surface = part.geometry->topology == scene::Topology::kTriangles;
    std::optional<scene::Geometry> smoothed;
    if (is_surface && part.geometry->normals.empty()) smoothed = scene::with_normals(*part.geometry);
    const scene::Geometry& geometry = smoothed ? *smoothed : *part.geometry;
    const glm::dmat3 turn = scene::normal_matrix(to_model);
    std::vector<int> places(geometry.positions.size(), scene::kNone);
    for (uint32_t element = 0; element < scene::element_count(geometry); ++element) {
      const std::array<uint32_t, 3> corners = render::corners_of(geometry, element);
      if (!std::ranges::all_of(
              corners, [&](uint32_t corner) { return scene::is_finite(glm::dvec3(geometry.positions[corner])); }))
        continue;
      for (int i = 0; i < 3; ++i) {
        if (places[corners[i]] != scene::kNone) continue;
        places[corners[i]] =
            scene::append_item(points, scene::transform_point(to_model, geometry.positions[corners[i]]));
        const glm::dvec3 normal =
            geometry.normals.empty() ? glm::dvec3(0) : turn * glm::dvec3(geometry.normals[corners[i]]);
        const glm::dvec4 color = render::base_color_at(scene, *part.material, geometry, {element, glm::dmat3(1)[i]});
        append_binary(vertices, glm::vec3(points.back()));
        append_binary(vertices, glm::vec3(glm::length(normal) > 0 ? glm::normalize(normal) : glm::dvec3(0)));
        for (int channel = 0; channel < 3; ++channel) append_binary(vertices, render::to_srgb_byte(color[channel]));
      }
      if (!is_surface) continue;
      const int second = scene::is_mirror(to_model) ? 2 : 1;
      append_binary(faces, uint8_t{3});
      append_binary(faces, std::array{places[corners[0]], places[corners[second]], places[corners[3 - second]]});
      ++face_count;
    }
  }

  [[nodiscard]] std::string file() const {
    std::string header = scene::text("ply\nformat binary_little_endian 1.0\nelement vertex ", points.size(), "\n");
    for (const char* name : {"x", "y", "z", "nx", "ny", "nz"}) header += scene::text("property float ", name, "\n");
    for (const char* name : {"red", "green", "blue"}) header += scene::text("property uchar ", name, "\n");
    return scene::text(header, "element face ", face_count, "\nproperty list uchar int vertex_indices\nend_header\n",
                       vertices, faces);
  }
};

}  // namespace

PENUMBRA_JSON_MEMBERS(Shape, box, fingerprint)

bool Shape::matches(const Shape& other) const {
  const double slack = 1e-4 * box.radius();
  return glm::distance(box.min, other.box.min) <= slack && glm::distance(box.max, other.box.max) <= slack &&
         fingerprint.x == other.fingerprint.x && glm::distance(fingerprint, other.fingerprint) <= slack;
}

double diameter_of(std::span<glm::dvec3> points) { return points.empty() ? 0 : FarthestPair(points).distance(); }

BopModel bop_model(const scene::Snapshot& scene, const scene::Body& body, double millimetres_per_unit) {
  const glm::dmat4 from_world = scene::scaling_by(glm::dvec3(millimetres_per_unit)) * glm::inverse(body.to_world);
  PlyMesh mesh;
  for (const scene::Part* part : body.parts) mesh.add(scene, *part, from_world * part->to_world);
  scene::Box box;
  for (const glm::dvec3& point : mesh.points) box.add(point);
  BopModel model{{fmt::format("{}/models/obj_{:06}.ply", kBopName, body.class_id), mesh.file()}};
  model.info["diameter"] = diameter_of(mesh.points);
  for (int axis = 0; axis < 3; ++axis) {
    model.info[std::string("min_") + "xyz"[axis]] = box.min[axis];
    model.info[std::string("size_") + "xyz"[axis]] = box.size()[axis];
  }
  return model;
}

}  // namespace penumbra::dataset
