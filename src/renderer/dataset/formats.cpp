// The names of a view's files.
#include "dataset/formats.hpp"

#include <cmath>

#include "scene/error.hpp"

namespace penumbra::dataset {

std::vector<output::Destination> view_files(const render::Outputs& outputs, const ViewFormats& formats) {
  using enum output::Product;
  std::vector<output::Destination> files;
  const auto add = [&](bool wanted, output::Product product, const std::string& ending) {
    if (wanted) files.push_back({product, ending});
  };
  add(outputs.color, kColor, "." + formats.color);
  add(outputs.depth, kDepth, ".depth." + formats.depth);
  add(outputs.ids, kIds, ".ids." + formats.ids);
  add(outputs.normals, kNormals, ".normals.npy");
  add(outputs.shadow_mask, kShadowMask, ".shadow.png");
  add(outputs.ambient_occlusion, kAmbientOcclusion, ".occlusion.png");
  add(outputs.albedo, kAlbedo, ".albedo.png");
  add(outputs.camera_normals, kCameraNormals, ".camera-normals.npy");
  add(outputs.ray_distance, kRayDistance, ".ray-distance." + formats.depth);
  add(outputs.flow, kFlow, ".flow.npy");
  add(outputs.instance_ids, kInstanceIds, ".instance-ids." + formats.ids);
  add(outputs.class_ids, kClassIds, ".class-ids." + formats.ids);
  add(true, outputs.instances ? kLabels : kSidecar, ".json");
  return files;
}

void validate(const Formats& formats, const ViewFormats& view_formats) {
  if (!(formats.metres_per_unit > 0) || std::isinf(formats.metres_per_unit))
    scene::fail("the metres in a unit must be finite and positive");
  if (formats.bop && view_formats.color == "exr") scene::fail("BOP takes PNG or JPEG pictures, not EXR");
  if (formats.bop && view_formats.depth != "npy")
    scene::fail("BOP's depth is made from that of the views, so their format must be npy");
}

void validate(const Formats& formats, const render::Camera& camera) {
  if (formats.bop && (!camera.is_pinhole() || camera.orthographic_height > 0)) {
    scene::fail("BOP describes only pinholes, and this camera is orthographic or has a lens");
  }
}

}  // namespace penumbra::dataset
