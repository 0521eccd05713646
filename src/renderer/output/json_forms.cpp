// The members of each form.
#include "output/json_forms.hpp"

#include <fmt/format.h>

#include "scene/json_depth.hpp"

namespace penumbra::scene {

PENUMBRA_JSON_MEMBERS(Light, type, position, direction, color, intensity, range, inner_cone_degrees, outer_cone_degrees,
                      size)
PENUMBRA_JSON_MEMBERS(Box, min, max)
PENUMBRA_JSON_MEMBERS(Label, class_id, instance_id, class_name)

}  // namespace penumbra::scene

namespace penumbra::render {

PENUMBRA_JSON_MEMBERS(Resolution, width, height)
PENUMBRA_JSON_MEMBERS(Intrinsics, fx, fy, cx, cy)
PENUMBRA_JSON_MEMBERS(Camera, pose, view_angle_degrees, orthographic_height, intrinsics, near, far, lens, distortion)
PENUMBRA_JSON_MEMBERS(CameraRequest, pose, index, position, focal_point, view_up, azimuth_degrees, elevation_degrees,
                      view_angle_degrees, orthographic_height, intrinsics, near, far, lens, distortion, fit, distance)
PENUMBRA_JSON_MEMBERS(Outputs, color, linear_color, depth, ids, normals, shadow_mask, z_fighting, albedo,
                      camera_normals, ray_distance, flow, instance_ids, class_ids, instances, ambient_occlusion)
PENUMBRA_JSON_MEMBERS(Options, resolution, outputs, samples, background_color, background, ground, point_size,
                      depth_buffer, lights, scene_lights, light_intensity, light_size, ambient, shadows, shadow_fit,
                      shadow_map_size, allow_missing, shadow_in_alpha, depth_scale, default_light, hdri_file,
                      hdri_rotation, hdri_skybox, exposure, tone_mapping, ambient_occlusion, plain)

}  // namespace penumbra::render

namespace penumbra::output {

PENUMBRA_JSON_MEMBERS(Destination, product, path)

size_t index_of_name(std::span<const std::string_view> names, std::string_view name) {
  const auto found = std::ranges::find(names, name);
  if (found == names.end())
    scene::fail("'", scene::one_line(name), "' is not one of ", fmt::format("{}", fmt::join(names, ", ")));
  return found - names.begin();
}

Json parse_json(std::string_view text) {
  scene::check_json_depth(text);
  try {
    return Json::parse(text);
  } catch (const Json::exception& error) {
    scene::fail(describe(error));
  }
}

std::string json_text(const Json& form, int indent) {
  return form.dump(indent, ' ', false, Json::error_handler_t::replace);
}

std::string as_utf8(const std::string& text) { return Json::parse(json_text(text)); }

std::string describe(const Json::exception& error) {
  const std::string_view message = error.what();
  return scene::one_line(message.substr(message.find(' ') + 1));
}

}  // namespace penumbra::output
