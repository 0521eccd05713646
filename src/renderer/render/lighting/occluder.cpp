// Vertex clustering, after Rossignac and Borrel, 1993. It takes one pass, which matters for a scene that moves.
#include "render/lighting/occluder.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

#include "base/tasks.hpp"
#include "render/draw_order.hpp"
#include "render/lenses/surface.hpp"

namespace penumbra::render {
namespace {

constexpr size_t kTriangleBudget = 12'000;
constexpr float kOccluderReach = 3;  // Radii from the centre.

// Numbers the cells of a grid as they are first met.
class CellNumbers {
 public:
  explicit CellNumbers(float cell) : per_unit_(1 / cell) {}

  uint32_t number_of(const glm::vec3& position) {
    constexpr float kHalf = 1 << 20;
    const glm::u64vec3 cell = glm::uvec3(glm::clamp(position * per_unit_ + kHalf, 1.0F, 2 * kHalf - 1));
    const uint64_t key = cell.x | cell.y << 21U | cell.z << 42U;
    if (2 * size_t{count_} >= slots_.size()) grow();
    Slot& slot = find(key);
    if (slot.key == 0) slot = {key, count_++};
    return slot.number;
  }

 private:
  struct Slot {
    uint64_t key = 0;
    uint32_t number = 0;
  };

  Slot& find(uint64_t key) {
    size_t at = key * 0x9e3779b97f4a7c15U >> (64 - std::countr_zero(slots_.size()));
    while (slots_[at].key != 0 && slots_[at].key != key) at = (at + 1) & (slots_.size() - 1);
    return slots_[at];
  }

  void grow() {
    const std::vector<Slot> old = std::exchange(slots_, std::vector<Slot>(std::max<size_t>(4 * slots_.size(), 1024)));
    for (const Slot& slot : old) {
      if (slot.key != 0) find(slot.key) = slot;
    }
  }

  float per_unit_;
  std::vector<Slot> slots_;
  uint32_t count_ = 0;
};

// Gathers triangles, and merges the vertices of each cell into their mean.
class Clusterer {
 public:
  explicit Clusterer(float cell) : cells_(cell), result_{.cell = cell} {}

  uint32_t add_vertex(const glm::vec3& position) {
    const uint32_t number = cells_.number_of(position);
    if (number == sums_.size()) sums_.emplace_back(0);
    sums_[number] += glm::vec4(position, 1);
    return number;
  }

  void add_triangle(uint32_t a, uint32_t b, uint32_t c) {
    if (a != b && b != c && c != a) result_.indices.insert(result_.indices.end(), {a, b, c});
  }

  void add(const Occluder& mesh) {
    std::vector<uint32_t> numbers(mesh.positions.size());
    std::ranges::transform(mesh.positions, numbers.begin(),
                           [&](const glm::vec3& position) { return add_vertex(position); });
    for (size_t i = 0; i < mesh.indices.size(); i += 3)
      add_triangle(numbers[mesh.indices[i]], numbers[mesh.indices[i + 1]], numbers[mesh.indices[i + 2]]);
  }

  Occluder finish() {
    for (const glm::vec4& sum : sums_) result_.positions.emplace_back(sum / sum.w);
    return std::move(result_);
  }

 private:
  CellNumbers cells_;
  std::vector<glm::vec4> sums_;
  Occluder result_;
};

bool is_out_of_reach(const glm::vec3& low, const glm::vec3& high) {
  return glm::length(glm::clamp(glm::vec3(0), low, high)) > kOccluderReach;
}

// Adds the pieces of a part's triangles that its alpha leaves standing.
class CutOut {
 public:
  CutOut(const scene::Snapshot& scene, const scene::Part& part, const glm::mat4& to_dome, float finest, Clusterer& into)
      : scene_(scene), part_(part), to_dome_(to_dome), finest_(finest), into_(into) {}

  void add(uint32_t triangle) {
    triangle_ = triangle;
    const std::array<uint32_t, 3> corners = corners_of(*part_.geometry, triangle);
    for (int i = 0; i < 3; ++i) corners_[i] = to_dome_ * glm::vec4(part_.geometry->positions[corners[i]], 1);
    if (!scene::is_finite(glm::dvec3(corners_[0] + corners_[1] + corners_[2]))) return;
    if (is_whole(glm::mat3(1), 0)) emit(glm::mat3(1));
  }

 private:
  // A piece is three sets of the corners' weights. Unless all of it stands, this emits what does.
  bool is_whole(glm::mat3 piece, int depth) {
    constexpr int kDeepest = 16;
    const glm::mat3 at = corners_ * piece;
    if (is_out_of_reach(glm::min(at[0], glm::min(at[1], at[2])), glm::max(at[0], glm::max(at[1], at[2])))) return false;
    const std::array lengths{glm::distance(at[1], at[2]), glm::distance(at[2], at[0]), glm::distance(at[0], at[1])};
    const auto apex = static_cast<int>(std::ranges::max_element(lengths) - lengths.begin());
    if (lengths[apex] <= finest_ || depth == kDeepest) return stands(piece * glm::vec3(1.0F / 3));
    std::array halves{piece, piece};
    halves[0][(apex + 1) % 3] = halves[1][(apex + 2) % 3] = (piece[(apex + 1) % 3] + piece[(apex + 2) % 3]) / 2.0F;
    const std::array whole{is_whole(halves[0], depth + 1), is_whole(halves[1], depth + 1)};
    if (whole[0] != whole[1]) emit(halves[whole[0] ? 0 : 1]);
    return whole[0] && whole[1];
  }

  [[nodiscard]] bool stands(const glm::vec3& weights) const {
    const scene::Material& material = *part_.material;
    const double alpha = base_color_at(scene_, material, *part_.geometry, {triangle_, weights}).a;
    return alpha >= (material.alpha_mode == scene::AlphaMode::kMask ? material.alpha_cutoff : 0.5);
  }

  void emit(const glm::mat3& piece) {
    const glm::mat3 at = corners_ * piece;
    const std::array numbers{into_.add_vertex(at[0]), into_.add_vertex(at[1]), into_.add_vertex(at[2])};
    into_.add_triangle(numbers[0], numbers[1], numbers[2]);
  }

  const scene::Snapshot& scene_;
  const scene::Part& part_;
  glm::mat4 to_dome_;
  float finest_;
  Clusterer& into_;
  uint32_t triangle_ = 0;
  glm::mat3 corners_{0};
};

void add_solid(const scene::Geometry& geometry, const glm::mat4& to_dome, Clusterer& into) {
  constexpr uint32_t kUnseen = UINT32_MAX;
  constexpr uint32_t kNotFinite = kUnseen - 1;
  std::vector<uint32_t> numbers(geometry.positions.size(), kUnseen);
  const auto number_at = [&](size_t corner) {
    const uint32_t vertex = scene::vertex_at(geometry, corner);
    if (numbers[vertex] == kUnseen) {
      const glm::vec3 position = to_dome * glm::vec4(geometry.positions[vertex], 1);
      numbers[vertex] = std::isfinite(position.x + position.y + position.z) ? into.add_vertex(position) : kNotFinite;
    }
    return numbers[vertex];
  };
  const size_t corners = 3 * scene::element_count(geometry);
  for (size_t i = 0; i < corners; i += 3) {
    const std::array three{number_at(i), number_at(i + 1), number_at(i + 2)};
    if (std::ranges::max(three) != kNotFinite) into.add_triangle(three[0], three[1], three[2]);
  }
}

bool has_varying_alpha(const scene::Part& part) {
  const scene::Material& material = *part.material;
  return material.alpha_mode != scene::AlphaMode::kOpaque &&
         (!part.geometry->colors.empty() || material.textures[scene::kBaseColorMap].image != scene::kNone ||
          material.textures[scene::kOpacityMap].image != scene::kNone);
}

bool occludes(const scene::Part& part, const Dome& dome, const glm::dmat4& to_dome) {
  const scene::Material& material = *part.material;
  if (part.geometry->topology != scene::Topology::kTriangles) return false;
  const bool may_be_metal = material.textures[scene::kMetallicRoughnessMap].image != scene::kNone;
  if (material.transmission * (may_be_metal ? 1 : 1 - material.metallic) > 0.5F && !material.unlit) return false;
  if (material.alpha_mode != scene::AlphaMode::kOpaque && !has_varying_alpha(part) &&
      material.base_color.a < (material.alpha_mode == scene::AlphaMode::kMask ? material.alpha_cutoff : 0.5F)) {
    return false;
  }
  if (!dome.is_cropped) return true;
  const scene::Box box = part.local_bounds.transformed(to_dome * part.to_world);
  return !is_out_of_reach(box.min, box.max);
}

}  // namespace

Occluder make_occluder(const scene::Snapshot& scene, const Dome& dome) {
  // A job is a run of parts. The runs follow from the scene alone, so the result does not depend on the threads.
  constexpr size_t kTrianglesInJob = 40'000;
  const glm::dmat4 to_dome = dome.from_world();
  std::vector<std::vector<const scene::Part*>> jobs;
  size_t triangles = 0;
  size_t in_job = kTrianglesInJob;
  for (const scene::Part& part : scene.parts) {
    if (!occludes(part, dome, to_dome)) continue;
    if (in_job >= kTrianglesInJob) {
      jobs.emplace_back();
      in_job = 0;
    }
    jobs.back().push_back(&part);
    in_job += scene::element_count(*part.geometry);
    triangles += scene::element_count(*part.geometry);
  }

  const auto texel = static_cast<float>(dome.texel());
  float cell = triangles > kTriangleBudget ? texel : texel / 8;
  std::vector<Occluder> pieces(jobs.size());
  parallel_for(static_cast<uint32_t>(jobs.size()), [&](uint32_t job) {
    Clusterer clusterer(cell);
    for (const scene::Part* part : jobs[job]) {
      if (has_varying_alpha(*part)) {
        CutOut cut_out(scene, *part, to_dome * part->to_world, 4 * texel, clusterer);
        for (uint32_t i = 0; i < scene::element_count(*part->geometry); ++i) cut_out.add(i);
      } else {
        add_solid(*part->geometry, to_dome * part->to_world, clusterer);
      }
    }
    pieces[job] = clusterer.finish();
  });

  triangles = 0;
  for (const Occluder& piece : pieces) triangles += piece.indices.size() / 3;
  // On a surface, the number of cells falls with the square of their side.
  const float excess = std::sqrt(static_cast<float>(triangles) / kTriangleBudget);
  if (excess > 1) cell = texel * std::min(excess, 3.5F);
  Clusterer whole(cell);
  for (const Occluder& piece : pieces) whole.add(piece);
  return whole.finish();
}

}  // namespace penumbra::render
