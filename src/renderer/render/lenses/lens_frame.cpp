// Depth, ids, normals and albedo are worked out in doubles, where each pixel's own ray meets the element that it sees.
#include "render/lenses/lens_frame.hpp"

#include <algorithm>

#include "render/labels/rows.hpp"
#include "render/lenses/lens_colors.hpp"
#include "scene/error.hpp"
#include "scene/normals.hpp"

namespace penumbra::render {
namespace {

struct PlacedPart {
  glm::dmat4 to_camera;
  glm::dmat3 normal_to_world;
  bool is_mirror;
  const scene::Geometry* with_normals;  // Its triangles are in the same order.
};

std::vector<PlacedPart> place_parts(const Frame& frame, LensResources& lens, bool needs_normals) {
  const glm::dmat4 from_world = glm::inverse(frame.camera.pose);
  decltype(lens.smoothed) smoothed;
  std::vector<PlacedPart> placed;
  for (const scene::Part& part : frame.scene->parts) {
    const scene::Geometry* geometry = part.geometry.get();
    if (needs_normals && geometry->normals.empty() && geometry->topology == scene::Topology::kTriangles) {
      auto& known = lens.smoothed[part.geometry];
      if (!known) known = std::make_shared<const scene::Geometry>(scene::with_normals(*geometry));
      geometry = (smoothed[part.geometry] = known).get();
    }
    placed.push_back(
        {from_world * part.to_world, scene::normal_matrix(part.to_world), scene::is_mirror(part.to_world), geometry});
  }
  lens.smoothed = std::move(smoothed);
  return placed;
}

// On the side that is seen.
glm::dvec3 normal_at(const PlacedPart& part, const SurfacePoint& point, const glm::dvec3& world_direction) {
  const scene::Geometry& geometry = *part.with_normals;
  if (geometry.normals.empty()) return glm::dvec3(0);
  const glm::dvec3 normal = part.normal_to_world * interpolate(geometry, geometry.normals, point);
  const bool is_front = geometry.topology == scene::Topology::kTriangles ? point.is_front != part.is_mirror
                                                                         : glm::dot(normal, world_direction) <= 0;
  const double length = glm::length(normal);
  return length > 0 ? normal / (is_front ? length : -length) : glm::dvec3(0);
}

void read_surfaces(const LensRays& rays, std::span<const SeenElement> seen, std::span<const PlacedPart> parts,
                   const Outputs& wanted, Frame& frame) {
  const size_t pixels = seen.size();
  frame.depth.resize(wanted.depth ? pixels : 0);
  frame.ray_distance.resize(wanted.ray_distance ? pixels : 0);
  frame.ids.resize(wanted.ids ? pixels : 0);
  frame.normals.resize(wanted.normals ? 3 * pixels : 0);
  frame.albedo.resize(wanted.albedo ? 3 * pixels : 0);
  const bool has_axis = frame.camera.lens != LensModel::kEquirectangular;
  for_each_pixel(rays.resolution, [&](int, int, size_t i) {
    if (seen[i].part == 0) return;
    const scene::Part& part = frame.scene->parts[seen[i].part - 1];
    const PlacedPart& placed = parts[seen[i].part - 1];
    const glm::dvec3 direction = rays.directions[i];
    const SurfacePoint point = locate(*part.geometry, placed.to_camera, seen[i].element, {}, direction);
    if (wanted.ids) frame.ids[i] = part.id;
    if (wanted.ray_distance) frame.ray_distance[i] = static_cast<float>(point.distance);
    if (wanted.depth) frame.depth[i] = static_cast<float>(point.distance * (has_axis ? -direction.z : 1));
    if (wanted.normals) {
      const glm::vec3 normal = normal_at(placed, point, glm::dmat3(frame.camera.pose) * direction);
      std::copy_n(&normal.x, 3, &frame.normals[3 * i]);
    }
    if (wanted.albedo) {
      const glm::dvec4 color = base_color_at(*frame.scene, *part.material, *part.geometry, point);
      for (int channel = 0; channel < 3; ++channel) frame.albedo[3 * i + channel] = to_srgb_byte(color[channel]);
    }
  });
}

}  // namespace

Frame draw_lens_frame(FrameResources& resources, LensResources& lens,
                      const std::shared_ptr<const scene::Snapshot>& scene, const Camera& camera, const Options& options,
                      std::vector<SeenElement>& seen) {
  const Outputs& wanted = options.outputs;
  if (wanted.z_fighting || options.depth_buffer != DepthBuffer::kReversed) {
    scene::fail("z-fighting and other depth buffers are shown only for a camera with no distortion");
  }
  if (!lens.rays || !lens.rays->suits(camera, options.resolution)) lens.rays.emplace(camera, options.resolution);
  Frame frame{options.resolution,    camera, options.depth_buffer, scene, !options.background, camera.near.has_value(),
              camera.far.has_value()};
  draw_lens_colors(resources, *lens.rays, options, frame);
  if (wanted.depth || wanted.ray_distance || wanted.ids || wanted.normals || wanted.albedo) {
    seen = RayCaster(*lens.rays, *scene, camera, options.point_size).nearest();
    read_surfaces(*lens.rays, seen, place_parts(frame, lens, wanted.normals), wanted, frame);
  }
  // Rays need no planes, so these are only bounds that cut off nothing.
  const scene::Box& bounds = scene->bounds;
  const double farthest =
      bounds.empty() ? 1 : glm::distance(glm::dvec3(camera.pose[3]), bounds.centre()) + bounds.radius();
  frame.camera.far = camera.far.value_or(1.01 * std::max(farthest, camera.near.value_or(0)));
  frame.camera.near = camera.near.value_or(*frame.camera.far * 1e-6);
  return frame;
}

}  // namespace penumbra::render
