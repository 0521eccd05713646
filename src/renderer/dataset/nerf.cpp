// Each reader ignores the keys of the others. All put the centre of the top-left pixel at (0.5, 0.5).
#include "dataset/nerf.hpp"

#include <cmath>

namespace penumbra::dataset {
namespace {

using output::Json;

Json nerf_lens(const render::Frame& frame) {
  const render::Camera& camera = frame.camera;
  const auto [width, height] = frame.resolution;
  const render::Intrinsics lens = render::intrinsics_of(camera, frame.resolution);
  Json form{{"w", width},      {"h", height},         {"fl_x", lens.fx},
            {"fl_y", lens.fy}, {"cx", lens.cx + 0.5}, {"cy", lens.cy + 0.5}};
  const auto add_distortion = [&](std::initializer_list<const char*> names) {
    for (size_t i = 0; const char* name : names)
      form[name] = i++ < camera.distortion.size() ? camera.distortion[i - 1] : 0;
  };
  if (camera.orthographic_height > 0) {
    form["camera_model"] = "ORTHOPHOTO";
  } else if (camera.lens == render::LensModel::kEquirectangular) {
    form.update({{"camera_model", "EQUIRECTANGULAR"}, {"latlong", true}, {"fl_x", width / 2.0}, {"fl_y", height}});
  } else if (camera.lens == render::LensModel::kFisheye) {
    form.update({{"camera_model", "OPENCV_FISHEYE"}, {"is_fisheye", true}});
    add_distortion({"k1", "k2", "k3", "k4"});
  } else {
    // Nerfstudio has no rational model, and refuses this name. Under OPENCV it would give k4 another meaning.
    const bool is_rational =
        camera.distortion.size() > 5 &&
        std::any_of(camera.distortion.begin() + 5, camera.distortion.end(), [](double k) { return k != 0; });
    form.update({{"camera_model", is_rational ? "FULL_OPENCV" : "OPENCV"},
                 {"camera_angle_x", 2 * std::atan(width / 2.0 / lens.fx)},
                 {"camera_angle_y", 2 * std::atan(height / 2.0 / lens.fy)}});
    add_distortion({"k1", "k2", "p1", "p2", "k3"});
    if (is_rational) add_distortion({"k1", "k2", "p1", "p2", "k3", "k4", "k5", "k6"});
  }
  return form;
}

// instant-ngp learns only what lies in the cube from 0 to 1, after this scale and offset.
Json unit_cube_around(std::span<const ViewFacts> facts) {
  constexpr double kFilledShare = 0.8;
  scene::Box bounds;
  for (const ViewFacts& view : facts) bounds.add(view.bounds);
  if (bounds.empty() || bounds.radius() == 0) return Json::object();
  const glm::dvec3 size = bounds.size();
  const double scale = kFilledShare / std::max({size.x, size.y, size.z});
  return {{"aabb_scale", 1}, {"scale", scale}, {"offset", 0.5 - bounds.centre() * scale}, {"up", facts[0].up}};
}

// It knows only a field of view.
bool suits_splatting(const render::Frame& frame) {
  constexpr double kPixelShare = 1e-3;
  const render::Intrinsics lens = render::intrinsics_of(frame.camera, frame.resolution);
  const glm::dvec3 excess(lens.fx - lens.fy, lens.cx - (frame.resolution.width - 1) / 2.0,
                          lens.cy - (frame.resolution.height - 1) / 2.0);
  return frame.camera.is_pinhole() && frame.camera.orthographic_height == 0 && glm::length(excess) < kPixelShare;
}

}  // namespace

std::vector<output::File> nerf_files(const Sequence& sequence, std::span<const ViewFacts> facts) {
  std::vector<Json> lenses;
  for (const ViewFacts& view : facts) lenses.push_back(nerf_lens(view.frame));
  const bool has_one_lens = std::ranges::count(lenses, lenses[0]) == std::ssize(lenses);
  Json file = unit_cube_around(facts);
  file["generator"] = "Penumbra";
  if (has_one_lens) file.update(lenses[0]);
  // Nerfstudio looks for the model's name only here.
  const auto has_first_model = [&](const Json& lens) { return lens["camera_model"] == lenses[0]["camera_model"]; };
  if (std::ranges::all_of(lenses, has_first_model)) file["camera_model"] = lenses[0]["camera_model"];
  // Its depth is in thousandths, whatever the format.
  const bool has_depth = sequence.depth_ending.ends_with(".png") && facts[0].frame.depth_scale == 1000;

  Json plain_frames = Json::array();
  for (size_t i = 0; i < facts.size(); ++i) {
    const std::string& name = sequence.views[i].name;
    plain_frames.push_back({{"file_path", name}, {"transform_matrix", facts[i].frame.camera.pose}});
    Json& frame = file["frames"].emplace_back(plain_frames.back());
    frame["file_path"] = name + sequence.color_ending;
    if (has_depth) frame["depth_file_path"] = name + sequence.depth_ending;
    if (!has_one_lens) frame.update(lenses[i]);
  }
  std::vector<output::File> files;
  const auto add_file = [&](const char* name) {
    files.push_back({sequence.folder + name, output::json_text(file, 1) + "\n"});
  };
  add_file("/transforms.json");
  if (facts.size() > 1 && has_one_lens && suits_splatting(facts[0].frame) && sequence.color_ending == ".png") {
    file["frames"] = std::move(plain_frames);
    add_file("/transforms_train.json");
    file = {{"generator", file["generator"]}, {"camera_angle_x", file["camera_angle_x"]}, {"frames", Json::array()}};
    add_file("/transforms_test.json");
  }
  return files;
}

}  // namespace penumbra::dataset
