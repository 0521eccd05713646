#include "render/rays.hpp"

namespace penumbra::render_test {

Rays::Rays(const Scene& scene) : snapshot_(scene.snapshot()) {
  rtcSetSceneFlags(scene_, RTC_SCENE_FLAG_ROBUST);
  for (const scene::Part& part : snapshot_->parts) {
    const size_t triangles = scene::element_count(*part.geometry);
    RTCGeometry mesh = rtcNewGeometry(device_, RTC_GEOMETRY_TYPE_TRIANGLE);
    auto* corners = static_cast<glm::vec3*>(
        rtcSetNewGeometryBuffer(mesh, RTC_BUFFER_TYPE_VERTEX, 0, RTC_FORMAT_FLOAT3, 12, 3 * triangles));
    auto* indices = static_cast<uint32_t*>(
        rtcSetNewGeometryBuffer(mesh, RTC_BUFFER_TYPE_INDEX, 0, RTC_FORMAT_UINT3, 12, triangles));
    for (uint32_t i = 0; i < 3 * triangles; ++i) {
      corners[i] = scene::transform_point(part.to_world, part.geometry->positions[scene::vertex_at(*part.geometry, i)]);
      indices[i] = i;
    }
    rtcCommitGeometry(mesh);
    rtcAttachGeometry(scene_, mesh);
    rtcReleaseGeometry(mesh);
  }
  rtcCommitScene(scene_);
}

Rays::~Rays() {
  rtcReleaseScene(scene_);
  rtcReleaseDevice(device_);
}

Hit Rays::first_hit(const glm::dvec3& origin, const glm::dvec3& direction) const {
  const glm::vec3 from = origin, along = direction;
  RTCRayHit found{.ray = {from.x, from.y, from.z, 0, along.x, along.y, along.z, 0, INFINITY, ~0U}};
  found.hit.geomID = RTC_INVALID_GEOMETRY_ID;
  RTCIntersectContext context;
  rtcInitIntersectContext(&context);
  rtcIntersect1(scene_, &context, &found);
  if (found.hit.geomID == RTC_INVALID_GEOMETRY_ID) return {};

  // Embree picks the triangle; the distance is worked out again in doubles.
  const scene::Part& part = snapshot_->parts[found.hit.geomID];
  const auto corner = [&](size_t k) {
    return scene::transform_point(
        part.to_world, part.geometry->positions[scene::vertex_at(*part.geometry, size_t{3} * found.hit.primID + k)]);
  };
  const glm::dvec3 normal = glm::normalize(glm::cross(corner(1) - corner(0), corner(2) - corner(0)));
  const double depth = glm::dot(corner(0) - origin, normal) / glm::dot(direction, normal);
  return {part.id, depth, origin + direction * depth, glm::dot(normal, direction) < 0 ? normal : -normal};
}

std::vector<Hit> Rays::trace(const Camera& camera, render::Resolution size) const {
  const bool orthographic = camera.orthographic_height > 0;
  const double focal = size.height / (orthographic ? camera.orthographic_height
                                                   : 2 * std::tan(glm::radians(camera.view_angle_degrees / 2)));
  const render::Intrinsics lens =
      camera.intrinsics.value_or(render::Intrinsics{focal, focal, size.width / 2.0 - 0.5, size.height / 2.0 - 0.5});
  std::vector<Hit> hits;
  for (int y = 0; y < size.height; ++y) {
    for (int x = 0; x < size.width; ++x) {
      const glm::dvec4 across((x - lens.cx) / lens.fx, -(y - lens.cy) / lens.fy, 0, 0);
      const glm::dvec4 origin(0, 0, 0, 1), forward(0, 0, -1, 0);
      hits.push_back(orthographic ? first_hit(camera.pose * (origin + across), camera.pose * forward)
                                  : first_hit(camera.pose * origin, camera.pose * (forward + across)));
    }
  }
  return hits;
}

bool Rays::reaches(const Hit& from, const scene::Light& light) const {
  const bool directional = light.type == scene::LightType::kDirectional;
  const glm::dvec3 towards = directional ? -light.direction : light.position - from.position;
  if (glm::dot(towards, from.normal) <= 0) return false;
  if (light.type == scene::LightType::kSpot && glm::dot(glm::normalize(-towards), glm::normalize(light.direction)) <
                                                   std::cos(glm::radians(light.outer_cone_degrees))) {
    return false;
  }
  const Hit blocker = first_hit(from.position + from.normal * (from.depth * 2e-5), towards);
  return blocker.id == 0 || (!directional && blocker.depth > 1);
}

std::vector<bool> away_from_edges(render::Resolution size, int reach,
                                  const std::function<bool(size_t, size_t)>& differ) {
  std::vector<bool> away(size.pixels(), true);
  for (int y = 0; y + 1 < size.height; ++y) {
    for (int x = 0; x + 1 < size.width; ++x) {
      const size_t here = static_cast<size_t>(y) * size.width + x;
      if (!differ(here, here + 1) && !differ(here, here + size.width)) continue;
      for (int row = std::max(y - reach + 1, 0); row <= std::min(y + reach, size.height - 1); ++row) {
        for (int column = std::max(x - reach + 1, 0); column <= std::min(x + reach, size.width - 1); ++column) {
          away[static_cast<size_t>(row) * size.width + column] = false;
        }
      }
    }
  }
  return away;
}

}  // namespace penumbra::render_test
