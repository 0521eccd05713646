// Draws a row of points at evenly rising distances, through the same shaders as any model, and counts how many
// different values the buffer then holds.
#include "render/depth_probe.hpp"

#include <algorithm>
#include <cmath>

#include "render/target.hpp"

namespace penumbra::render {
namespace {

constexpr int kProbePoints = 1024;

size_t count_stored_values(SceneDrawer& drawer, const DepthRange& range, double from, double to) {
  const View view{{kProbePoints, 1}, {kProbePoints, kProbePoints, (kProbePoints - 1) / 2.0, 0}, range};
  scene::Geometry row{.topology = scene::Topology::kPoints};
  for (int i = 0; i < kProbePoints; ++i) {
    row.positions.emplace_back(view.world_point({i, 0}, std::lerp(from, to, (i + 0.5) / kProbePoints)));
  }
  // Bounds that hold the camera keep the positions as they are: moving them to a new origin would add precision.
  scene::Snapshot scene{.parts = {{.geometry = std::make_shared<const scene::Geometry>(std::move(row)),
                                   .local_bounds = {glm::dvec3(-range.far), glm::dvec3(range.far)},
                                   .material = std::make_shared<const scene::Material>()}}};
  const auto shared = std::make_shared<const scene::Snapshot>(std::move(scene));
  drawer.set_scene(shared);
  drawer.set(make_frame_uniforms(*shared, view));
  Target target;
  target.begin({view.resolution, range.buffer});
  drawer.draw(camera_pass(view, PassKind::kDepth, 1), {{{shared->parts.data()}}});
  std::vector<uint32_t> values = target.read_depth_bits();
  std::ranges::sort(values);
  return std::unique(values.begin(), values.end()) - values.begin();
}

}  // namespace

double probe_depth_step(SceneDrawer& drawer, const DepthRange& range, double distance) {
  constexpr double kSteps = 32;
  constexpr size_t kEnoughValues = 16;
  const double whole = range.far - range.near;
  // Steps grow with distance, so a long row would measure them elsewhere.
  const double step = depth_step(range, distance);
  double length = std::clamp(kSteps * step, distance * 1e-9, std::max(distance / 4, step));
  while (true) {
    length = std::min(length, whole);
    const double from = std::clamp(distance - length / 2, range.near, std::max(range.far - length, range.near));
    const size_t values = count_stored_values(drawer, range, from, from + length);
    if (values >= kEnoughValues || length == whole || (values > 1 && length >= distance / 4)) {
      return length / static_cast<double>(std::max<size_t>(values - 1, 1));
    }
    length *= 4;
  }
}

}  // namespace penumbra::render
