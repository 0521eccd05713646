// Sidecars and transforms.json.
#include "output/camera_files.hpp"

#include <cmath>

#include "output/files.hpp"
#include "output/json_forms.hpp"

namespace penumbra::output {
namespace {

template <class T>
std::optional<T> optional_member(const Json& form, const char* name) {
  std::optional<T> value;
  read_member(form, name, value);
  return value;
}

template <class T>
T required_member(const Json& form, const char* name) {
  const std::optional<T> value = optional_member<T>(form, name);
  if (!value) scene::fail("it has no '", name, "'");
  return *value;
}

StoredCamera read_sidecar(const Json& sidecar) {
  if (optional_member<std::string>(sidecar, "format") != kSidecarFormat) {
    scene::fail("it is neither a Penumbra sidecar nor a transforms.json with 'frames'");
  }
  if (const int version = required_member<int>(sidecar, "version"); version > kSidecarVersion) {
    scene::fail("it has format version ", version, ", and this Penumbra reads up to ", kSidecarVersion);
  }
  const Json& camera = sidecar.at("camera");
  StoredCamera stored{
      .request = {.pose = required_member<glm::dmat4>(camera, "pose"),
                  .orthographic_height = optional_member<double>(camera, "orthographic_height")},
      .resolution = {{required_member<int>(sidecar, "width"), required_member<int>(sidecar, "height")}}};
  if (!stored.request.orthographic_height)
    stored.request.intrinsics = required_member<render::Intrinsics>(camera, "intrinsics");
  // Fitted planes belong to the model that they were fitted to.
  if (optional_member<bool>(camera, "near_given") == true)
    stored.request.near = required_member<double>(camera, "near");
  if (optional_member<bool>(camera, "far_given") == true) stored.request.far = required_member<double>(camera, "far");
  return stored;
}

// A pinhole's picture would not match the photograph of any other lens.
void check_pinhole(const Json& file, const Json& frame) {
  const auto holder = [&](const char* name) -> const Json& { return frame.contains(name) ? frame : file; };
  for (const char* name : {"k1", "k2", "k3", "k4", "p1", "p2"}) {
    if (optional_member<double>(holder(name), name).value_or(0) != 0) {
      scene::fail("its lens has distortion ('", name, "'), which is not drawn; undistort the cameras first");
    }
  }
  std::string model = optional_member<std::string>(holder("camera_model"), "camera_model").value_or("PINHOLE");
  if (holder("is_fisheye").value("is_fisheye", Json()) == true) model = "fisheye";
  if (!model.ends_with("PINHOLE") && !model.ends_with("OPENCV") && !model.ends_with("RADIAL")) {
    scene::fail("its lens is '", scene::one_line(model), "', and only pinholes are drawn");
  }
}

// A frame's own values replace the file's. These files put the centre of the top-left pixel at (0.5, 0.5).
StoredCamera read_nerf_frame(const Json& file, const Json& frame) {
  const auto number = [&](const char* name) {
    return optional_member<double>(frame.contains(name) ? frame : file, name);
  };
  check_pinhole(file, frame);

  StoredCamera stored{.request = {.pose = required_member<glm::dmat4>(frame, "transform_matrix")}};
  const std::optional<double> angle = number("camera_angle_x");
  if (!angle && !number("fl_x")) scene::fail("it has neither 'camera_angle_x' nor 'fl_x'");
  if (!number("w") || !number("h")) {
    if (!angle) scene::fail("it has 'fl_x' but no 'w' and 'h'");
    stored.horizontal_angle = angle;
    return stored;
  }
  const glm::dvec2 size = glm::clamp(glm::dvec2(*number("w"), *number("h")), -1e9, 1e9);
  stored.resolution = {static_cast<int>(size.x), static_cast<int>(size.y)};
  const double fx = number("fl_x") ? *number("fl_x") : size.x / 2 / std::tan(*angle / 2);
  const double fy = number("camera_angle_y") ? size.y / 2 / std::tan(*number("camera_angle_y") / 2) : fx;
  stored.request.intrinsics = {fx, number("fl_y").value_or(fy), number("cx").value_or(size.x / 2) - 0.5,
                               number("cy").value_or(size.y / 2) - 0.5};
  return stored;
}

std::vector<StoredCamera> cameras_in(const Json& file) {
  std::vector<StoredCamera> cameras;
  if (file.contains("frames")) {
    for (const Json& frame : file["frames"]) cameras.push_back(read_nerf_frame(file, frame));
  } else if (file.is_array()) {
    for (const Json& sidecar : file) cameras.push_back(read_sidecar(sidecar));
  } else {
    cameras.push_back(read_sidecar(file));
  }
  if (cameras.empty()) scene::fail("it has no cameras");
  for (const StoredCamera& camera : cameras) {
    const render::Resolution resolution = camera.resolution.value_or(render::Resolution());
    render::choose_camera({}, camera.at(resolution), resolution);
  }
  return cameras;
}

}  // namespace

std::string sidecar_text(const render::Frame& frame) {
  const render::Camera& camera = frame.camera;
  const bool orthographic = camera.orthographic_height > 0;
  Json lens{{"projection", orthographic ? "orthographic" : "perspective"},
            {"pose", camera.pose},
            {"pose_opencv", render::swap_opencv_axes(camera.pose)},
            {"intrinsics", render::intrinsics_of(camera, frame.resolution)},
            {"near", camera.near},
            {"far", camera.far},
            {"near_given", frame.near_given},
            {"far_given", frame.far_given}};
  if (orthographic) lens["orthographic_height"] = camera.orthographic_height;
  Json names = Json::object();
  for (size_t i = 0; i < frame.scene->id_names.size(); ++i) names[std::to_string(i + 1)] = frame.scene->id_names[i];
  const Json sidecar{{"format", kSidecarFormat},        {"version", kSidecarVersion},
                     {"width", frame.resolution.width}, {"height", frame.resolution.height},
                     {"camera", std::move(lens)},       {"depth_buffer", frame.depth_buffer},
                     {"ids", std::move(names)}};
  return json_text(sidecar, 1) + "\n";
}

render::CameraRequest StoredCamera::at(render::Resolution other) const {
  render::CameraRequest fitted = request;
  const glm::dvec2 size(other.width, other.height);
  if (horizontal_angle) {
    const double focal = size.x / 2 / std::tan(*horizontal_angle / 2);
    fitted.intrinsics = {focal, focal, (size.x - 1) / 2, (size.y - 1) / 2};
  } else if (fitted.intrinsics && resolution && *resolution != other) {
    const render::Intrinsics& lens = *request.intrinsics;
    const glm::dvec2 ratio = size / glm::dvec2(resolution->width, resolution->height);
    fitted.intrinsics = {lens.fx * ratio.x, lens.fy * ratio.y, (lens.cx + 0.5) * ratio.x - 0.5,
                         (lens.cy + 0.5) * ratio.y - 0.5};
  }
  return fitted;
}

std::vector<StoredCamera> read_cameras(const std::string& path) {
  const std::string text = read_file(path);
  try {
    return cameras_in(parse_json(text));
  } catch (const Json::exception& error) {
    scene::fail(scene::one_line(path), ": ", describe(error));
  } catch (const scene::Error& error) {
    scene::fail(scene::one_line(path), ": ", error.what());
  }
}

}  // namespace penumbra::output
