// Sorting rays by face and by cell.
#include "render/lenses/lens_rays.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <tuple>

#include "render/labels/rows.hpp"

namespace penumbra::render {

LensRays::LensRays(const Camera& camera, Resolution size)
    : resolution(size),
      optics(camera, size),
      directions(size.pixels()),
      face_of(size.pixels(), kNoFace),
      camera_(camera) {
  for_each_pixel(size,
                 [&](int x, int y, size_t i) { directions[i] = optics.direction({x, y}).value_or(glm::dvec3(0)); });
  share_out();
  parallel_for(static_cast<uint32_t>(faces.size()), [&](uint32_t face) {
    measure(face);
    sort_into_cells(face);
  });
}

bool LensRays::suits(const Camera& camera, Resolution size) const {
  const auto numbers = [size](const Camera& one) {
    const Intrinsics lens = intrinsics_of(one, size);
    return std::tuple(lens.fx, lens.fy, lens.cx, lens.cy, one.lens, one.distortion);
  };
  return size == resolution && numbers(camera) == numbers(camera_);
}

void LensRays::share_out() {
  constexpr float kWidestTangent = 2;  // Past this, one pinhole would spend most of its pixels on its edges.
  const bool is_narrow = std::ranges::all_of(directions, [](const glm::vec3& ray) {
    return std::max(std::abs(ray.x), std::abs(ray.y)) <= kWidestTangent * -ray.z;
  });
  std::array<uint8_t, 6> face_of_side{};
  face_of_side.fill(kNoFace);
  for (size_t i = 0; i < directions.size(); ++i) {
    const glm::vec3 size = glm::abs(directions[i]);
    if (size == glm::vec3(0)) continue;
    const int axis = is_narrow || size.z >= std::max(size.x, size.y) ? 2 : size.x >= size.y ? 0 : 1;
    const bool positive = directions[i][axis] > 0;
    uint8_t& face = face_of_side[2 * axis + (positive ? 1 : 0)];
    if (face == kNoFace) {
      glm::dvec3 forward(0);
      forward[axis] = positive ? 1 : -1;
      face = static_cast<uint8_t>(faces.size());
      faces.push_back({.axes = scene::frame_towards({}, forward, {0, 1, 0})});
    }
    face_of[i] = face;
  }
}

glm::dmat2 LensRays::footprint(int x, int y) const {
  constexpr double kLongestStep = 0.25;  // Steps have no bound near a fold of the lens.
  const size_t here = static_cast<size_t>(y) * resolution.width + x;
  const LensFace& face = faces[face_of[here]];
  const glm::dvec2 place = face.place_of(directions[here]);
  const auto step_to = [&](bool has_next, bool has_last, size_t stride) {
    const auto is_ahead = [&](size_t other) { return glm::dot(glm::dvec3(directions[other]), face.axes[2]) < 0; };
    glm::dvec2 step(0);
    if (has_next && is_ahead(here + stride)) {
      step = face.place_of(directions[here + stride]) - place;
    } else if (has_last && is_ahead(here - stride)) {
      step = place - face.place_of(directions[here - stride]);
    }
    return glm::clamp(step, -kLongestStep, kLongestStep);
  };
  return {step_to(x + 1 < resolution.width, x > 0, 1), step_to(y + 1 < resolution.height, y > 0, resolution.width)};
}

void LensRays::measure(uint8_t index) {
  LensFace& face = faces[index];
  face.low = glm::dvec2(INFINITY);
  face.high = -face.low;
  face.finest_step = INFINITY;
  size_t count = 0;
  for (size_t i = 0; i < face_of.size(); ++i) {
    if (face_of[i] != index) continue;
    ++count;
    const glm::dmat2 steps = footprint(static_cast<int>(i % resolution.width), static_cast<int>(i / resolution.width));
    const glm::dvec2 reach = (glm::abs(steps[0]) + glm::abs(steps[1])) / 2.0 + 1e-9;
    const glm::dvec2 place = face.place_of(directions[i]);
    face.low = glm::min(face.low, place - reach);
    face.high = glm::max(face.high, place + reach);
    // The longer of the two, because a panorama's pixels have no width at its poles.
    const double step = std::max(glm::length(steps[0]), glm::length(steps[1]));
    if (step > 0) face.finest_step = std::min(face.finest_step, step);
  }
  constexpr double kRaysInCell = 2;
  const glm::dvec2 size = face.high - face.low;
  face.finest_step = std::min(face.finest_step, std::max(size.x, size.y));
  const double side = std::sqrt(size.x * size.y * kRaysInCell / static_cast<double>(count));
  face.cells = glm::clamp(glm::ceil(size / side), 1.0, 16384.0);
  face.cell_size = size / glm::dvec2(face.cells);
}

void LensRays::sort_into_cells(uint8_t index) {
  LensFace& face = faces[index];
  const auto cell_at = [&](size_t pixel) {
    const glm::ivec2 cell = face.cell_of(face.place_of(directions[pixel]));
    return static_cast<size_t>(cell.y) * face.cells.x + cell.x;
  };
  face.starts.assign(static_cast<size_t>(face.cells.x) * face.cells.y + 1, 0);
  for (size_t i = 0; i < face_of.size(); ++i) {
    if (face_of[i] == index) ++face.starts[cell_at(i)];
  }
  std::partial_sum(face.starts.begin(), face.starts.end(), face.starts.begin());
  face.rays.resize(face.starts.back());
  for (size_t i = face_of.size(); i-- > 0;) {
    if (face_of[i] == index) face.rays[--face.starts[cell_at(i)]] = {directions[i], static_cast<uint32_t>(i)};
  }
}

}  // namespace penumbra::render
