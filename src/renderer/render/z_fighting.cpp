// Depth peeling by identity: the second pass leaves out the very triangle that the first one saw, so it also finds a
// surface at exactly the same depth.
#include "render/z_fighting.hpp"

#include <algorithm>
#include <bit>
#include <map>

#include "render/target.hpp"

namespace penumbra::render {
namespace {

struct PeeledLayer {
  // For each pixel: 1 + the part's index, the triangle, and the bits of the change in distance across the pixel.
  std::vector<glm::uvec4> surfaces;
  std::vector<float> distances;
};

PeeledLayer peel(SceneDrawer& drawer, const scene::Snapshot& scene, const View& view, const Pass& pass) {
  Target target;
  target.begin({view.resolution, view.range.buffer, {GL_RGBA32UI}});
  glClearBufferuiv(GL_COLOR, 0, std::array<GLuint, 4>{}.data());
  drawer.draw(pass, parts_in(scene, pass.to_clip));
  return {target.read<glm::uvec4>(0, GL_RGBA_INTEGER, GL_UNSIGNED_INT, 1), target.read_distances(view.range)};
}

std::array<PeeledLayer, 2> peel_two(SceneDrawer& drawer, const scene::Snapshot& scene, View view, double point_size) {
  view.range.buffer = DepthBuffer::kReversed;
  PeeledLayer nearest = peel(drawer, scene, view, camera_pass(view, PassKind::kNearestSurface, point_size));
  const gl::Texture texture;
  glActiveTexture(GL_TEXTURE0 + number_of(Unit::kNearestSurface));
  glBindTexture(GL_TEXTURE_2D, texture.name());
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
  glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA32UI, view.resolution.width, view.resolution.height, 0, GL_RGBA_INTEGER,
               GL_UNSIGNED_INT, nearest.surfaces.data());
  return {std::move(nearest), peel(drawer, scene, view, camera_pass(view, PassKind::kSecondSurface, point_size))};
}

}  // namespace

void find_z_fighting(SceneDrawer& drawer, const View& view, double point_size, Frame& frame) {
  const scene::Snapshot& scene = *frame.scene;
  const auto [first, second] = peel_two(drawer, scene, view, point_size);
  frame.z_fighting.assign(view.resolution.pixels(), 0);
  std::map<std::pair<uint32_t, uint32_t>, size_t> pixels_by_ids;
  for (size_t i = 0; i < frame.z_fighting.size(); ++i) {
    if (first.surfaces[i].x == 0 || second.surfaces[i].x == 0) continue;
    // No buffer is finer than the rasteriser, which rounds distances to floats and vertices to 1/256 of a pixel.
    const double slope =
        std::min(std::bit_cast<float>(first.surfaces[i].z), std::bit_cast<float>(second.surfaces[i].z));
    const double noise = slope / 256 + first.distances[i] * 0x1p-22;
    if (second.distances[i] - first.distances[i] >= std::max(depth_step(view.range, first.distances[i]), noise))
      continue;
    frame.z_fighting[i] = 1;
    ++pixels_by_ids[std::minmax(scene.parts[first.surfaces[i].x - 1].id, scene.parts[second.surfaces[i].x - 1].id)];
  }
  for (const auto& [ids, pixels] : pixels_by_ids) frame.fights.push_back({ids.first, ids.second, pixels});
  std::ranges::stable_sort(frame.fights, std::greater(), &Fight::pixels);
}

}  // namespace penumbra::render
