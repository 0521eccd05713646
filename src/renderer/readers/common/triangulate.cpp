// Ear clipping in the polygon's plane. Each hole is first joined to the outline by a slit, as in David Eberly's
// "Triangulation by Ear Clipping".
#include "readers/common/triangulate.hpp"

#include <algorithm>
#include <cmath>

#include "base/assert.hpp"

namespace penumbra::scene {
namespace {

// Positive if the path turns left at b.
double turn(const glm::dvec2& a, const glm::dvec2& b, const glm::dvec2& c) {
  return (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x);
}

bool in_triangle(const glm::dvec2& point, const glm::dvec2& a, const glm::dvec2& b, const glm::dvec2& c) {
  return turn(a, b, point) >= 0 && turn(b, c, point) >= 0 && turn(c, a, point) >= 0;
}

// A ring that runs anticlockwise, and loses a corner with each triangle.
class EarClipper {
 public:
  // Drops the axis that is nearest to the normal, which rounds nothing.
  EarClipper(std::span<const glm::dvec3> points, const glm::dvec3& normal) {
    const int axis = std::ranges::max({0, 1, 2}, {}, [&](int i) { return std::abs(normal[i]); });
    const int u = (axis + (normal[axis] > 0 ? 1 : 2)) % 3;
    const int v = 3 - axis - u;
    for (uint32_t i = 0; i < points.size(); ++i) {
      corners_.push_back({{points[i][u] - points[0][u], points[i][v] - points[0][v]}, i});
    }
  }

  void clip(std::span<const uint32_t> hole_starts, std::vector<uint32_t>& triangles) {
    uint32_t at = link_rings(hole_starts);
    for (uint32_t i = at; (i = corners_[i].next, true);) {
      if (turn_at(i) <= 0) blockers_.emplace_back(corners_[i].point.x, i);
      if (i == at) break;
    }
    std::ranges::sort(blockers_);
    at = clip_ears(at, true, triangles);
    // What is left has corners on a line, or else crosses itself.
    at = clip_ears(remove_flat_corners(at), true, triangles);
    clip_ears(at, false, triangles);
  }

 private:
  struct Corner {
    glm::dvec2 point;
    uint32_t place;
    uint32_t previous = 0;
    uint32_t next = 0;
    bool removed = false;
  };

  void link(uint32_t from, uint32_t to) {
    corners_[from].next = to;
    corners_[to].previous = from;
  }
  void remove(uint32_t corner) {
    link(corners_[corner].previous, corners_[corner].next);
    corners_[corner].removed = true;
  }
  [[nodiscard]] const glm::dvec2& before(uint32_t corner) const { return corners_[corners_[corner].previous].point; }
  [[nodiscard]] const glm::dvec2& after(uint32_t corner) const { return corners_[corners_[corner].next].point; }
  [[nodiscard]] double turn_at(uint32_t corner) const {
    return turn(before(corner), corners_[corner].point, after(corner));
  }
  [[nodiscard]] bool has_area(uint32_t corner) const { return corners_[corner].previous != corners_[corner].next; }

  // Returns its rightmost corner. A point that is repeated at once counts once.
  uint32_t link_ring(uint32_t first, uint32_t end, bool anticlockwise) {
    double area = 0;
    for (uint32_t i = first + 1; i + 1 < end; ++i)
      area += turn(corners_[first].point, corners_[i].point, corners_[i + 1].point);
    for (uint32_t i = first; i < end; ++i) {
      const uint32_t next = i + 1 == end ? first : i + 1;
      (area > 0) == anticlockwise ? link(i, next) : link(next, i);
    }
    uint32_t rightmost = end;
    for (uint32_t i = first; i < end; ++i) {
      if (corners_[i].next != i && corners_[i].point == after(i)) {
        remove(i);
      } else if (rightmost == end || corners_[i].point.x > corners_[rightmost].point.x) {
        rightmost = i;
      }
    }
    PENUMBRA_ASSERT(rightmost != end);
    return rightmost;
  }

  uint32_t link_rings(std::span<const uint32_t> hole_starts) {
    const auto count = static_cast<uint32_t>(corners_.size());
    const uint32_t outline = link_ring(0, hole_starts.empty() ? count : hole_starts[0], true);
    std::vector<uint32_t> holes;
    for (size_t i = 0; i < hole_starts.size(); ++i) {
      const uint32_t end = i + 1 < hole_starts.size() ? hole_starts[i + 1] : count;
      if (end >= hole_starts[i] + 3) holes.push_back(link_ring(hole_starts[i], end, false));
    }
    std::ranges::stable_sort(holes, std::greater(), [this](uint32_t hole) { return corners_[hole].point.x; });
    for (const uint32_t hole : holes) join_hole(outline, hole);
    return outline;
  }

  // Whether the point lies within the polygon's angle at that corner. Slits give one point several corners.
  [[nodiscard]] bool faces(uint32_t corner, const glm::dvec2& point) const {
    const bool left_of_incoming = turn(before(corner), corners_[corner].point, point) >= 0;
    const bool left_of_outgoing = turn(corners_[corner].point, after(corner), point) >= 0;
    return turn_at(corner) > 0 ? left_of_incoming && left_of_outgoing : left_of_incoming || left_of_outgoing;
  }

  // A ray to the right meets an edge. That edge's end is in sight, unless other corners hide it; then the one that is
  // nearest to the ray is.
  void join_hole(uint32_t outline, uint32_t hole) {
    const glm::dvec2 from = corners_[hole].point;
    glm::dvec2 hit(INFINITY, from.y);
    uint32_t target = hole;
    uint32_t i = outline;
    do {
      const glm::dvec2 low = corners_[i].point;
      const glm::dvec2 high = after(i);
      if (low.y <= from.y && from.y <= high.y && low.y != high.y) {
        const double x = low.x + (from.y - low.y) / (high.y - low.y) * (high.x - low.x);
        if (x >= from.x && x < hit.x) {
          hit.x = x;
          target = low.y == from.y || (high.y != from.y && low.x > high.x) ? i : corners_[i].next;
        }
      }
    } while ((i = corners_[i].next) != outline);
    if (target == hole) return;  // It lies outside.

    const glm::dvec2 end = corners_[target].point;
    std::pair<double, double> least(INFINITY, INFINITY);
    do {
      const glm::dvec2 point = corners_[i].point;
      const bool between = point.x > from.x && point.x <= std::max(end.x, hit.x) &&
                           (end.y > from.y ? in_triangle(point, from, hit, end) : in_triangle(point, from, end, hit));
      const std::pair slope_and_distance(std::abs(point.y - from.y) / (point.x - from.x), point.x);
      if (between && faces(i, from) && slope_and_distance < least) {
        least = slope_and_distance;
        target = i;
      }
    } while ((i = corners_[i].next) != outline);

    const auto copies = static_cast<uint32_t>(corners_.size());
    corners_.insert(corners_.end(), {corners_[hole], corners_[target]});
    link(corners_[hole].previous, copies);
    link(copies, copies + 1);
    link(copies + 1, corners_[target].next);
    link(target, hole);
  }

  // Only a corner that is not convex can lie in an ear, and clipping never makes one.
  [[nodiscard]] bool is_blocked(uint32_t corner) const {
    const glm::dvec2 a = before(corner);
    const glm::dvec2 b = corners_[corner].point;
    const glm::dvec2 c = after(corner);
    const double right = std::max({a.x, b.x, c.x});
    auto blocker = std::ranges::lower_bound(blockers_, std::pair(std::min({a.x, b.x, c.x}), uint32_t{0}));
    for (; blocker != blockers_.end() && blocker->first <= right; ++blocker) {
      const Corner& other = corners_[blocker->second];
      if (other.removed || other.point == a || other.point == b || other.point == c) continue;
      if (in_triangle(other.point, a, b, c) && turn_at(blocker->second) <= 0) return true;
    }
    return false;
  }

  // Returns a corner of what is left. Passing over a corner after each ear keeps the triangles small.
  uint32_t clip_ears(uint32_t at, bool checked, std::vector<uint32_t>& triangles) {
    for (uint32_t stop = at; has_area(at);) {
      const Corner corner = corners_[at];
      if (turn_at(at) > 0 && !(checked && is_blocked(at))) {
        triangles.insert(triangles.end(), {corners_[corner.previous].place, corner.place, corners_[corner.next].place});
        remove(at);
        stop = at = corners_[corner.next].next;
      } else if ((at = corner.next) == stop) {
        break;
      }
    }
    return at;
  }

  uint32_t remove_flat_corners(uint32_t at) {
    for (uint32_t stop = at; has_area(at);) {
      if (turn_at(at) == 0) {
        remove(at);
        stop = at = corners_[at].previous;
      } else if ((at = corners_[at].next) == stop) {
        break;
      }
    }
    return at;
  }

  std::vector<Corner> corners_;
  std::vector<std::pair<double, uint32_t>> blockers_;  // By x.
};

// Whether a fan from the first corner has only triangles that face forwards.
bool fan_covers(std::span<const glm::dvec3> ring, const glm::dvec3& normal) {
  for (size_t i = 1; i + 1 < ring.size(); ++i) {
    if (glm::dot(glm::cross(ring[i] - ring[0], ring[i + 1] - ring[0]), normal) < 0) return false;
  }
  return true;
}

}  // namespace

glm::dvec3 area_vector(std::span<const glm::dvec3> ring) {
  glm::dvec3 sum(0);
  for (size_t i = 1; i + 1 < ring.size(); ++i) sum += glm::cross(ring[i] - ring[0], ring[i + 1] - ring[0]);
  return sum;
}

void triangulate(std::span<const glm::dvec3> points, std::span<const uint32_t> hole_starts,
                 std::vector<uint32_t>& triangles) {
  PENUMBRA_ASSERT(std::ranges::is_sorted(hole_starts) && (hole_starts.empty() || hole_starts.back() <= points.size()));
  const std::span<const glm::dvec3> outline = hole_starts.empty() ? points : points.first(hole_starts[0]);
  if (outline.size() < 3) return;
  const glm::dvec3 normal = area_vector(outline);
  const auto is_near = [&](const glm::dvec3& point) { return is_finite(point - points[0]); };
  if (!is_finite(normal) || (hole_starts.empty() && fan_covers(outline, normal))) {
    for (uint32_t i = 1; i + 1 < outline.size(); ++i) triangles.insert(triangles.end(), {0, i, i + 1});
  } else if (std::ranges::all_of(points, is_near)) {
    EarClipper(points, normal).clip(hole_starts, triangles);
  }
}

}  // namespace penumbra::scene
