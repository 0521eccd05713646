// Each triangle looks up the rays near it, and tests them against the three planes through the camera and its edges.
// Two triangles compute the plane of a shared edge with exactly opposite signs, so no ray slips between them.
#include "render/lenses/ray_caster.hpp"

#include <algorithm>
#include <atomic>
#include <bit>
#include <cmath>

#include "render/labels/rows.hpp"
#include "render/scene_drawer.hpp"
#include "scene/error.hpp"

namespace penumbra::render {

class RayCaster::PartCast {
 public:
  using OnHit = std::function<void(uint32_t pixel, double distance, uint32_t element)>;

  PartCast(const RayCaster& caster, const scene::Part& part, OnHit on_hit)
      : caster_(caster),
        rays_(caster.rays_),
        part_(part),
        geometry_(*part.geometry),
        to_camera_(caster.from_world_ * part.to_world),
        least_alpha_(least_alpha(*part.material, PassKind::kIdsAndNormals)),
        is_mirror_(scene::is_mirror(to_camera_)),
        on_hit_(std::move(on_hit)) {
    for (const LensFace& face : rays_.faces) {
      if (may_cover(face, part.local_bounds.transformed(glm::dmat4(glm::transpose(face.axes)) * to_camera_)))
        faces_.push_back(&face);
    }
  }

  void run(size_t first, size_t end) const {
    if (faces_.empty()) return;
    const double spacing = geometry_.topology == scene::Topology::kPoints ? point_spacing(part_) : 0;
    for (auto element = static_cast<uint32_t>(first); element < end; ++element) {
      const std::array<uint32_t, 3> vertices = corners_of(geometry_, element);
      Corners corners;
      for (int i = 0; i < 3; ++i) corners[i] = to_camera_ * glm::dvec4(geometry_.positions[vertices[i]], 1);
      if (!scene::is_finite(corners[0] + corners[1] + corners[2])) continue;
      if (geometry_.topology == scene::Topology::kTriangles) cast_triangle(element, corners);
      if (geometry_.topology == scene::Topology::kLines) cast_line(element, corners[0], corners[1]);
      if (geometry_.topology == scene::Topology::kPoints) cast_point(element, corners[0], spacing);
    }
  }

 private:
  using Corners = std::array<glm::dvec3, 3>;

  // The box is in the face's axes. Points and lines reach a few pixels past it, and into other faces.
  [[nodiscard]] bool may_cover(const LensFace& face, const scene::Box& box) const {
    if (geometry_.topology != scene::Topology::kTriangles) return true;
    if (box.min.z >= 0) return false;
    const glm::dvec2 distances(std::max(-box.max.z, 0.0), -box.min.z);
    for (int axis = 0; axis < 2; ++axis) {
      if (box.max[axis] < std::min(face.low[axis] * distances.x, face.low[axis] * distances.y)) return false;
      if (box.min[axis] > std::max(face.high[axis] * distances.x, face.high[axis] * distances.y)) return false;
    }
    return true;
  }

  void report(const LensFace& face, const LensFace::Ray& ray, double distance, uint32_t element) const {
    const glm::dvec3 direction = ray.direction;
    const double along_axis = -distance * glm::dot(direction, face.axes[2]);
    if (!(along_axis > caster_.near_ && along_axis <= caster_.far_)) return;
    if (least_alpha_ > 0) {
      const SurfacePoint point = locate(geometry_, to_camera_, element, {}, direction);
      if (static_cast<float>(base_color_at(caster_.scene_, *part_.material, geometry_, point).a) < least_alpha_) return;
    }
    on_hit_(ray.pixel, distance, element);
  }

  void cast_triangle(uint32_t element, const Corners& corners) const {
    const glm::dvec3 normal = glm::cross(corners[1] - corners[0], corners[2] - corners[0]);
    const double offset = glm::dot(corners[0], normal);
    if (offset == 0 || (!part_.material->double_sided && (offset < 0) == is_mirror_)) return;
    Corners sides;  // Their normals point inwards.
    for (int i = 0; i < 3; ++i) sides[i] = glm::cross(corners[i], corners[(i + 1) % 3]) * (offset < 0 ? -1.0 : 1.0);
    for (const LensFace* face : faces_) {
      for_rays_near(*face, corners, sides, [&](const LensFace::Ray& ray) {
        const glm::dvec3 direction = ray.direction;
        if (std::min({glm::dot(direction, sides[0]), glm::dot(direction, sides[1]), glm::dot(direction, sides[2])}) < 0)
          return;
        report(*face, ray, offset / glm::dot(direction, normal), element);
      });
    }
  }

  static void for_rays_near(const LensFace& face, const Corners& corners, const Corners& sides, const auto& visit) {
    constexpr double kRounding = 1e-9;
    // Its extent on the face, which is all of that if it reaches behind the camera.
    const auto ahead =
        std::ranges::count_if(corners, [&](const glm::dvec3& corner) { return glm::dot(corner, face.axes[2]) < 0; });
    if (ahead == 0) return;
    glm::dvec2 low = face.low;
    glm::dvec2 high = face.high;
    if (ahead == 3) {
      const std::array places{face.place_of(corners[0]), face.place_of(corners[1]), face.place_of(corners[2])};
      low = glm::max(low, glm::min(places[0], glm::min(places[1], places[2])) - kRounding);
      high = glm::min(high, glm::max(places[0], glm::max(places[1], places[2])) + kRounding);
      if (!(low.x <= high.x && low.y <= high.y)) return;
    }
    const glm::ivec2 first = face.cell_of(low);
    const glm::ivec2 last = face.cell_of(high);
    for (int row = first.y; row <= last.y; ++row) {
      // In a wide one, each side cuts off the columns that it excludes all through this row.
      glm::dvec2 span(low.x, high.x);
      for (int i = 0; i < 3 && last.x - first.x > 2; ++i) {
        const glm::dvec3 side = sides[i] * face.axes;
        const double best_y = face.low.y + face.cell_size.y * (row + (side.y > 0 ? 1 : 0));
        const double room = side.y * best_y + std::abs(side.y) * kRounding - side.z;
        if (side.x > 0) span.x = std::max(span.x, -room / side.x - kRounding);
        if (side.x < 0) span.y = std::min(span.y, -room / side.x + kRounding);
        if (side.x == 0 && room < 0) span.y = -INFINITY;
      }
      if (!(span.x <= span.y)) continue;
      const uint32_t* starts = &face.starts[static_cast<size_t>(row) * face.cells.x];
      const uint32_t end = starts[face.cell_of({span.y, 0}).x + 1];
      for (uint32_t i = starts[face.cell_of({span.x, 0}).x]; i < end; ++i) visit(face.rays[i]);
    }
  }

  // Points and lines have their widths in pixels, so they are drawn where the lens puts them.
  void cover_square(uint32_t element, const glm::dvec3& point, double side) const {
    const std::optional<glm::dvec2> centre = rays_.optics.project(point);
    if (!centre) return;
    const glm::dvec2 size(rays_.resolution.width, rays_.resolution.height);
    const glm::ivec2 first = glm::clamp(glm::ceil(*centre - side / 2), glm::dvec2(0), size);
    const glm::ivec2 end = glm::clamp(glm::ceil(*centre + side / 2), glm::dvec2(0), size);
    for (int y = first.y; y < end.y; ++y) {
      for (int x = first.x; x < end.x; ++x) {
        const auto pixel = static_cast<uint32_t>(y * rays_.resolution.width + x);
        if (rays_.face_of[pixel] == LensRays::kNoFace) continue;
        const glm::vec3& direction = rays_.directions[pixel];
        report(rays_.faces[rays_.face_of[pixel]], {direction, pixel}, glm::dot(point, glm::dvec3(direction)), element);
      }
    }
  }

  void cast_point(uint32_t element, const glm::dvec3& point, double spacing) const {
    constexpr double kWidestChosen = 8;  // As in part.vert.
    const double chosen = std::min(spacing / (glm::length(point) * faces_[0]->finest_step), kWidestChosen);
    cover_square(element, point, std::max(caster_.point_size_ > 0 ? caster_.point_size_ : chosen, 1.0));
  }

  // In equal steps of angle, each less than a pixel.
  void cast_line(uint32_t element, const glm::dvec3& from, const glm::dvec3& to) const {
    constexpr double kMostSteps = 1e6;
    const double angle = std::atan2(glm::length(glm::cross(from, to)), glm::dot(from, to));
    const int steps = static_cast<int>(std::min(std::ceil(1.5 * angle / faces_[0]->finest_step), kMostSteps));
    for (int i = 0; i < steps; ++i) {
      const double before = std::sin(angle * (i + 0.5) / steps) * glm::length(from);
      const double after = std::sin(angle * (steps - i - 0.5) / steps) * glm::length(to);
      cover_square(element, glm::mix(from, to, before / (before + after)), 1);
    }
  }

  const RayCaster& caster_;
  const LensRays& rays_;
  const scene::Part& part_;
  const scene::Geometry& geometry_;
  glm::dmat4 to_camera_;
  float least_alpha_;
  bool is_mirror_;
  OnHit on_hit_;
  std::vector<const LensFace*> faces_;
};

RayCaster::RayCaster(const LensRays& rays, const scene::Snapshot& scene, const Camera& camera, double point_size)
    : rays_(rays),
      scene_(scene),
      from_world_(glm::inverse(camera.pose)),
      near_(camera.near.value_or(0)),
      far_(camera.far.value_or(INFINITY)),
      point_size_(point_size) {}

std::vector<SeenElement> RayCaster::nearest() const {
  constexpr size_t kElementsInJob = 4096;
  std::vector<size_t> starts{0};  // Elements are numbered through all the parts.
  for (const scene::Part& part : scene_.parts) starts.push_back(starts.back() + scene::element_count(*part.geometry));
  if (starts.back() >= UINT32_MAX) scene::fail("a lens can see no more than ", UINT32_MAX - 1, " triangles");
  const auto part_at = [&](size_t number) { return std::ranges::upper_bound(starts, number) - starts.begin() - 1; };

  // The greatest key wins, whichever job comes first: the inverted bits of the distance, and then the element's number.
  std::vector<std::atomic<uint64_t>> keys(rays_.resolution.pixels());
  parallel_for(static_cast<uint32_t>((starts.back() + kElementsInJob - 1) / kElementsInJob), [&](uint32_t job) {
    const size_t first = job * kElementsInJob;
    const size_t end = std::min(first + kElementsInJob, starts.back());
    for (size_t part = part_at(first); starts[part] < end; ++part) {
      const auto keep = [&keys, start = starts[part]](uint32_t pixel, double distance, uint32_t element) {
        const uint64_t key =
            uint64_t{~std::bit_cast<uint32_t>(static_cast<float>(distance))} << 32U | (start + element);
        uint64_t held = keys[pixel].load(std::memory_order_relaxed);
        while (key > held && !keys[pixel].compare_exchange_weak(held, key, std::memory_order_relaxed)) {
        }
      };
      PartCast(*this, scene_.parts[part], keep)
          .run(std::max(first, starts[part]) - starts[part], std::min(end, starts[part + 1]) - starts[part]);
    }
  });

  std::vector<SeenElement> seen(keys.size());
  for_each_pixel(rays_.resolution, [&](int, int, size_t i) {
    const uint64_t key = keys[i].load(std::memory_order_relaxed);
    if (key == 0) return;
    const auto number = static_cast<uint32_t>(key);
    const size_t part = part_at(number);
    seen[i] = {static_cast<uint32_t>(part + 1), static_cast<uint32_t>(number - starts[part])};
  });
  return seen;
}

Mask RayCaster::silhouette(std::span<const scene::Part* const> parts) const {
  const auto width = static_cast<uint32_t>(rays_.resolution.width);
  const auto height = static_cast<uint32_t>(rays_.resolution.height);
  std::vector<bool> covered(rays_.resolution.pixels());
  std::vector<uint32_t> pixels;
  const auto cover = [&](uint32_t pixel, double, uint32_t) {
    if (!covered[pixel]) pixels.push_back(pixel);
    covered[pixel] = true;
  };
  for (const scene::Part* part : parts) PartCast(*this, *part, cover).run(0, scene::element_count(*part->geometry));
  MaskEdges edges;
  for (const uint32_t pixel : pixels) {
    const uint32_t row = pixel / width;
    const uint32_t place = pixel % width * height + row;
    if (row == 0 || !covered[pixel - width]) edges.push_back(place);
    if (row + 1 == height || !covered[pixel + width]) edges.push_back(place + 1);
  }
  return mask_from_edges(std::move(edges), rays_.resolution);
}

}  // namespace penumbra::render
