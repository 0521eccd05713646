// Sidecars and transforms.json.
#include "output/camera_files.hpp"

#include <cmath>
#include <filesystem>

#include "output/codecs.hpp"
#include "output/files.hpp"
#include "output/json_forms.hpp"
#include "scene/paths.hpp"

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
  check_pinhole(file, frame);
  const auto pose = required_member<glm::dmat4>(frame, "transform_matrix");
  StoredCamera stored{.request = {.pose = axes == render::PoseAxes::kOpenCv ? render::swap_opencv_axes(pose) : pose},
                      .picture = find_picture(frame, folder)};

  // Half of one lens with half of another would stretch the picture.
  const Json& lens = FocalLength(frame, "x").is_given() || FocalLength(frame, "y").is_given() ? frame : file;
  const FocalLength x(lens, "x");
  const FocalLength y(lens, "y");
  if (!x.is_given() && !y.is_given()) scene::fail("it has neither 'camera_angle_x' nor 'fl_x'");
  if (number("w") && number("h")) {
    const glm::dvec2 size = glm::clamp(glm::round(glm::dvec2(*number("w"), *number("h"))), -1e9, 1e9);
    stored.resolution = {static_cast<int>(size.x), static_cast<int>(size.y)};
  } else if (!stored.picture.empty()) {
    stored.resolution = picture_size(scene::MappedFile(stored.picture).bytes().value_or(""));
    if (!stored.resolution)
      scene::fail("it has no 'w' and 'h', and ", scene::one_line(stored.picture), " is no PNG or JPEG that gives them");
  }
  if (!stored.resolution) {
    if (!x.angle) scene::fail("it has no 'w' and 'h', and the frame's picture is not there to give them");
    stored.horizontal_angle = x.angle;
    return stored;
  }
  const glm::dvec2 size(stored.resolution->width, stored.resolution->height);
  const double fx = x.is_given() ? x.across(size.x) : y.across(size.y);
  stored.request.intrinsics = {fx, y.is_given() ? y.across(size.y) : fx, number("cx").value_or(size.x / 2) - 0.5,
                               number("cy").value_or(size.y / 2) - 0.5};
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
    fitted.intrinsics = render::resized(*request.intrinsics, *resolution, other);
  }
  return fitted;
}

std::vector<std::string> pictures_of(std::span<const StoredCamera> cameras) {
  std::vector<std::string> paths;
  for (const StoredCamera& camera : cameras) {
    if (!camera.picture.empty()) paths.push_back(camera.picture);
  }
  return paths;
}

std::vector<StoredCamera> read_cameras(const std::string& path, render::PoseAxes axes) {
  const std::string text = read_file(path);
  try {
    return cameras_in(parse_json(text), scene::folder_of(path), axes);
  } catch (const Json::exception& error) {
    scene::fail(scene::one_line(path), ": ", describe(error));
  } catch (const scene::Error& error) {
    scene::fail(scene::one_line(path), ": ", error.what());
  }
}

}  // namespace penumbra::output
