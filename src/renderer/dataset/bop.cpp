// Lengths are in millimetres, and a camera's axes are OpenCV's.
#include "dataset/bop.hpp"

#include <fmt/core.h>

#include <cmath>

#include "dataset/formats.hpp"
#include "output/codecs.hpp"

namespace penumbra::dataset {
namespace {

std::string scene_folder(size_t scene) { return fmt::format("{}/train/{:06}/", kBopName, scene); }

// The millimetres in a step of the 16-bit PNG: a tenth, or the least power of ten with which all of the depth fits.
double depth_step_of(const ViewFacts& facts, double millimetres_per_unit) {
  const double least = facts.greatest_depth * millimetres_per_unit / (UINT16_MAX - 1);
  return least <= 0.1 ? 0.1 : std::pow(10.0, std::ceil(std::log10(least)));
}

output::Json by_rows(const glm::dmat3& matrix) {
  output::Json numbers;
  for (int i = 0; i < 9; ++i) numbers.push_back(matrix[i % 3][i / 3]);
  return numbers;
}

// bop_toolkit measures from the first pixel to the last, so its sides are one less than the number of pixels.
glm::ivec4 bop_box(const render::Instance& instance, const glm::ivec4& box) {
  return instance.visible.area > 0 ? box - glm::ivec4(0, 0, 1, 1) : glm::ivec4(-1);
}

}  // namespace

std::vector<output::File> bop_view_files(const StoredView& view, const ViewFacts& facts, std::string picture,
                                         const std::string& picture_ending, std::string_view depth,
                                         double millimetres_per_unit) {
  const render::Resolution size = facts.frame.resolution;
  const auto path_in = [&](const char* kind) {
    return fmt::format("{}{}/{:06}", scene_folder(view.bop_scene), kind, view.bop_image);
  };
  const double scale = millimetres_per_unit / depth_step_of(facts, millimetres_per_unit);
  std::vector<float> distances = output::decode_npy(depth, size);
  for (float& distance : distances) distance = distance == 0 ? 0 : std::max(distance, static_cast<float>(1 / scale));
  std::vector<output::File> files;
  files.push_back({path_in("rgb") + picture_ending, std::move(picture)});
  files.push_back({path_in("depth") + ".png", output::encode_scaled_png({size, distances}, scale)});
  const auto png_of = [size](const render::Mask& mask) {
    return output::encode_png(output::Pixels<uint8_t>{size, mask.pixels(size, 255)});
  };
  for (size_t i = 0; const render::Instance& instance : *facts.frame.instances) {
    const std::string ending = fmt::format("_{:06}.png", i++);
    const std::string amodal = png_of(instance.amodal);
    files.push_back({path_in("mask") + ending, amodal});
    files.push_back({path_in("mask_visib") + ending,
                     instance.visible.runs == instance.amodal.runs ? amodal : png_of(instance.visible)});
  }
  return files;
}

void BopScene::add(const StoredView& view, const ViewFacts& facts) {
  const render::Frame& frame = facts.frame;
  const render::Intrinsics lens = render::intrinsics_of(frame.camera, frame.resolution);
  const glm::dmat4 to_camera = glm::inverse(render::swap_opencv_axes(frame.camera.pose));
  cameras_.add(view.bop_image, {{"cam_K", {lens.fx, 0.0, lens.cx, 0.0, lens.fy, lens.cy, 0.0, 0.0, 1.0}},
                                {"depth_scale", depth_step_of(facts, millimetres_)},
                                {"cam_R_w2c", by_rows(to_camera)},
                                {"cam_t_w2c", glm::dvec3(to_camera[3]) * millimetres_}});
  output::Json poses = output::Json::array();
  output::Json details = output::Json::array();
  for (const render::Instance& instance : *frame.instances) {
    const glm::dmat4 pose = to_camera * instance.pose;
    poses.push_back({{"obj_id", instance.class_id},
                     {"instance_id", instance.id},
                     {"cam_R_m2c", by_rows(pose)},
                     {"cam_t_m2c", glm::dvec3(pose[3]) * millimetres_}});
    details.push_back({{"bbox_obj", bop_box(instance, instance.whole_box)},
                       {"bbox_visib", bop_box(instance, instance.visible.box)},
                       {"px_count_all", instance.whole_area},
                       {"px_count_valid", instance.amodal.area},
                       {"px_count_visib", instance.visible.area},
                       {"visib_fract", instance.visible_share()}});
  }
  poses_.add(view.bop_image, poses);
  details_.add(view.bop_image, details);
}

std::vector<output::File> BopScene::files(size_t scene) const {
  const std::string folder = scene_folder(scene);
  return {{folder + "scene_camera.json", cameras_.object()},
          {folder + "scene_gt.json", poses_.object()},
          {folder + "scene_gt_info.json", details_.object()}};
}

output::File bop_camera_file(const ViewFacts& facts, double millimetres_per_unit) {
  output::Json form = render::intrinsics_of(facts.frame.camera, facts.frame.resolution);
  form.update(facts.frame.resolution);
  form["depth_scale"] = depth_step_of(facts, millimetres_per_unit);
  return {scene::text(kBopName, "/camera.json"), output::json_text(form, 1) + "\n"};
}

}  // namespace penumbra::dataset
