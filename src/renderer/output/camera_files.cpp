// Sidecars and transforms.json. colmap.cpp has the third kind.
#include "output/camera_files.hpp"

#include <cmath>
#include <filesystem>
#include <set>
#include <utility>

#include "output/codecs.hpp"
#include "output/colmap.hpp"
#include "output/files.hpp"
#include "output/json_forms.hpp"
#include "scene/paths.hpp"

namespace penumbra::output {
namespace {

StoredCamera read_sidecar(const Json& sidecar) {
  if (optional_member<std::string>(sidecar, "format") != kSidecarFormat) {
    scene::fail("it is neither a Penumbra sidecar nor a transforms.json with 'frames'");
  }
  const render::Frame frame = frame_of_sidecar(sidecar);
  const render::Camera& camera = frame.camera;
  StoredCamera stored{.request = {.pose = camera.pose,
                                  .intrinsics = camera.intrinsics,
                                  .lens = camera.lens,
                                  .distortion = camera.distortion},
                      .resolution = frame.resolution};
  if (camera.orthographic_height != 0) stored.request.orthographic_height = camera.orthographic_height;
  // Fitted planes belong to the model that they were fitted to.
  if (frame.near_given) stored.request.near = camera.near;
  if (frame.far_given) stored.request.far = camera.far;
  return stored;
}

// Nerfstudio names a lens in `camera_model`, and instant-ngp by a switch for each kind. Returns that name.
std::string read_nerf_lens(const Json& file, const Json& frame, render::CameraRequest& request) {
  const auto holder = [&](const char* name) -> const Json& { return frame.contains(name) ? frame : file; };
  const auto is_set = [&](const char* name) { return holder(name).value(name, Json()) == true; };
  const auto coefficients = [&](std::initializer_list<const char*> names) {
    std::vector<double> values;
    for (const char* name : names) values.push_back(optional_member<double>(holder(name), name).value_or(0));
    return values;
  };
  std::string model = optional_member<std::string>(holder("camera_model"), "camera_model").value_or("PINHOLE");
  if (is_set("is_fisheye")) model = "OPENCV_FISHEYE";
  if (is_set("latlong")) model = "EQUIRECTANGULAR";
  if (holder("ftheta_p0").contains("ftheta_p0")) model = "f-theta";
  if (model == "EQUIRECTANGULAR") {
    request.lens = render::LensModel::kEquirectangular;
  } else if (model == "OPENCV_FISHEYE" || model.ends_with("RADIAL_FISHEYE")) {
    request.lens = render::LensModel::kFisheye;
    request.distortion = coefficients({"k1", "k2", "k3", "k4"});
    if (coefficients({"p1", "p2"}) != std::vector<double>(2))
      scene::fail("its fisheye has 'p1' or 'p2', which OpenCV's has not");
  } else if (model.ends_with("PINHOLE") || model.ends_with("OPENCV") || model.ends_with("RADIAL")) {
    request.distortion = coefficients({"k1", "k2", "p1", "p2", "k3", "k4", "k5", "k6"});
    if (request.distortion[5] != 0 && model != "FULL_OPENCV" && !holder("k5").contains("k5")) {
      scene::fail("its 'k4' has no 'k5', so it is a term in r^8, which OpenCV's model has not");
    }
  } else if (model != "ORTHOPHOTO") {
    scene::fail("its lens is '", scene::one_line(model), "', which is not drawn");
  }
  while (!request.distortion.empty() && request.distortion.back() == 0) request.distortion.pop_back();
  return model;
}

// The photograph's name may lack its ending, as in NeRF's own scenes. Empty if there is no such file.
std::string find_picture(const Json& frame, const std::string& folder) {
  std::string name = optional_member<std::string>(frame, "file_path").value_or("");
  if (name.empty()) return {};
  std::ranges::replace(name, '\\', '/');
  for (const char* ending : {"", ".png", ".jpg", ".jpeg", ".PNG", ".JPG", ".JPEG"}) {
    const std::filesystem::path path = std::filesystem::path(folder) / (name + ending);
    if (std::error_code ignored; is_regular_file(path, ignored)) return scene::absolute_path(path);
  }
  return {};
}

// One side of a frame's lens, which a file gives in pixels or as an angle. Whichever the frame itself gives wins.
struct FocalLength {
  std::optional<double> pixels;
  std::optional<double> angle;

  FocalLength(const Json& holder, const std::string& axis)
      : pixels(optional_member<double>(holder, ("fl_" + axis).c_str())),
        angle(optional_member<double>(holder, ("camera_angle_" + axis).c_str())) {}

  [[nodiscard]] bool is_given() const { return pixels || angle; }
  [[nodiscard]] double across(double side) const { return pixels ? *pixels : side / 2 / std::tan(*angle / 2); }
};

// A frame's own values replace the file's. These files put the centre of the top-left pixel at (0.5, 0.5).
StoredCamera read_nerf_frame(const Json& file, const Json& frame, const std::string& folder, render::PoseAxes axes) {
  const auto number = [&](const char* name) {
    const std::optional<double> own = optional_member<double>(frame, name);
    return own ? own : optional_member<double>(file, name);
  };
  const auto pose = required_member<glm::dmat4>(frame, "transform_matrix");
  StoredCamera stored{.request = {.pose = axes == render::PoseAxes::kOpenCv ? render::swap_opencv_axes(pose) : pose},
                      .picture = find_picture(frame, folder)};
  const std::string model = read_nerf_lens(file, frame, stored.request);
  const bool is_panorama = stored.request.lens == render::LensModel::kEquirectangular;

  // Half of one lens with half of another would stretch the picture.
  const Json& lens = FocalLength(frame, "x").is_given() || FocalLength(frame, "y").is_given() ? frame : file;
  const FocalLength x(lens, "x");
  const FocalLength y(lens, "y");
  if (!x.is_given() && !y.is_given() && !is_panorama) scene::fail("it has neither 'camera_angle_x' nor 'fl_x'");
  if (number("w") && number("h")) {
    const glm::dvec2 size = glm::clamp(glm::round(glm::dvec2(*number("w"), *number("h"))), -1e9, 1e9);
    stored.resolution = {static_cast<int>(size.x), static_cast<int>(size.y)};
  } else if (!stored.picture.empty()) {
    stored.resolution = picture_size(scene::MappedFile(stored.picture).bytes().value_or(""));
    if (!stored.resolution)
      scene::fail("it has no 'w' and 'h', and ", scene::one_line(stored.picture), " is no PNG or JPEG that gives them");
  }
  if (is_panorama) return stored;
  if (!stored.resolution) {
    if (!x.angle || model == "ORTHOPHOTO")
      scene::fail("it has no 'w' and 'h', and the frame's picture is not there to give them");
    stored.horizontal_angle = x.angle;
    return stored;
  }
  const glm::dvec2 size(stored.resolution->width, stored.resolution->height);
  const double fx = x.is_given() ? x.across(size.x) : y.across(size.y);
  stored.request.intrinsics = {fx, y.is_given() ? y.across(size.y) : fx, number("cx").value_or(size.x / 2) - 0.5,
                               number("cy").value_or(size.y / 2) - 0.5};
  if (model == "ORTHOPHOTO") {
    stored.request.orthographic_height = size.y / std::exchange(stored.request.intrinsics, std::nullopt)->fy;
    return stored;
  }
  // An angle alone holds for a picture of any shape.
  if (!x.pixels && !y.is_given() && !number("w") && !number("cx") && !number("cy")) stored.horizontal_angle = x.angle;
  return stored;
}

std::vector<StoredCamera> cameras_in(const Json& file, const std::string& folder, render::PoseAxes axes) {
  std::vector<StoredCamera> cameras;
  if (file.contains("frames")) {
    for (const Json& frame : file["frames"]) cameras.push_back(read_nerf_frame(file, frame, folder, axes));
  } else if (file.is_array()) {
    for (const Json& sidecar : file) cameras.push_back(read_sidecar(sidecar));
  } else {
    cameras.push_back(read_sidecar(file));
  }
  return cameras;
}

std::vector<StoredCamera> checked(std::vector<StoredCamera> cameras) {
  if (cameras.empty()) scene::fail("it has no cameras");
  for (const StoredCamera& camera : cameras) {
    const render::Resolution resolution = camera.resolution.value_or(render::Resolution());
    render::choose_camera({}, camera.at(resolution), resolution);
  }
  return cameras;
}

}  // namespace

render::CameraRequest StoredCamera::at(render::Resolution other) const {
  render::CameraRequest fitted = request;
  const glm::dvec2 size(other.width, other.height);
  if (horizontal_angle) {
    const double focal = size.x / 2 / std::tan(*horizontal_angle / 2);
    fitted.intrinsics = {focal, focal, (size.x - 1) / 2, (size.y - 1) / 2};
  } else if (fitted.intrinsics && resolution && *resolution != other) {
    fitted.intrinsics = render::resized(*request.intrinsics, *resolution, other);
  }
  return fitted;
}

std::vector<std::string> without_repeated_cameras(std::vector<std::string> paths) {
  const auto is_nerfs = [](const std::string& path) { return scene::stem_of(path).starts_with("transforms"); };
  std::set<std::string> with_sidecars;
  for (const std::string& path : paths) {
    if (!is_nerfs(path)) with_sidecars.insert(scene::folder_of(path));
  }
  std::erase_if(paths, [&](const std::string& path) {
    if (!is_nerfs(path) || !with_sidecars.contains(scene::folder_of(path))) return false;
    const Json file = Json::parse(scene::MappedFile(path).bytes().value_or(""), nullptr, false);
    return file.contains("generator") && file["generator"] == "Penumbra";
  });
  return paths;
}

std::vector<std::string> inputs_of(const std::string& path, std::span<const StoredCamera> cameras) {
  std::vector<std::string> paths = is_colmap_path(path) ? colmap_files(path) : std::vector{scene::absolute_path(path)};
  for (const StoredCamera& camera : cameras) {
    if (!camera.picture.empty()) paths.push_back(camera.picture);
  }
  return paths;
}

std::vector<StoredCamera> read_cameras(const std::string& path, render::PoseAxes axes) {
  const bool is_colmap = is_colmap_path(path);
  const std::string text = is_colmap ? "" : read_file(path);
  try {
    return checked(is_colmap ? read_colmap(path) : cameras_in(parse_json(text), scene::folder_of(path), axes));
  } catch (const Json::exception& error) {
    scene::fail(scene::one_line(path), ": ", describe(error));
  } catch (const scene::Error& error) {
    scene::fail(scene::one_line(path), ": ", error.what());
  }
}

}  // namespace penumbra::output
