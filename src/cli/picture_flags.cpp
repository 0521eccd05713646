// Flags have f3d's names where it has one.
#include "cli/picture_flags.hpp"

#include <charconv>

#include "cli/flag_values.hpp"
#include "output/codecs.hpp"
#include "render/missing.hpp"
#include "scene/paths.hpp"

namespace penumbra::cli {
namespace {

glm::dvec3 vector_at(const Numbers& numbers, size_t first = 0) {
  return {numbers[first], numbers[first + 1], numbers[first + 2]};
}

template <class Vector>
void add_vector(CLI::App& command, const std::string& flag, Vector& value, const std::string& description) {
  add_numbers(command, flag, "X,Y,Z", [&value](const Numbers& numbers) { value = vector_at(numbers); }, description);
}

glm::dvec3 parse_up(const std::string& text) {
  const bool has_sign = text.starts_with('+') || text.starts_with('-');
  const size_t axis =
      text.size() == (has_sign ? 2 : 1) ? std::string_view("xyzXYZ").find(text.back()) : std::string::npos;
  if (axis == std::string::npos)
    throw CLI::ValidationError("--up", "'" + text + "' is not one of +X, -X, +Y, -Y, +Z, -Z");
  glm::dvec3 up(0);
  up[static_cast<int>(axis % 3)] = text[0] == '-' ? -1 : 1;
  return up;
}

glm::dvec3 parse_color(const std::string& text) {
  uint32_t bits = 0;
  if (text.size() == 7 && text[0] == '#' && std::from_chars(&text[1], &text[7], bits, 16).ptr == &text[7]) {
    return glm::dvec3(bits >> 16U, (bits >> 8U) & 255U, bits & 255U) / 255.0;
  }
  return vector_at(parse_numbers("--background-color", text, "R,G,B"));
}

glm::dmat4 parse_pose(const std::string& text) {
  const Numbers numbers = parse_numbers("--camera-pose", text, std::string(15, ','));
  return glm::transpose(scene::matrix_from_columns(numbers));
}

void parse_joints(std::string_view text, std::map<std::string, double>& joints) {
  for (size_t start = 0; start <= text.size();) {
    const size_t equals = text.find('=', start);
    if (equals == std::string_view::npos)
      throw CLI::ValidationError("--joint", scene::text("expected NAME=VALUE but got '", text, "'"));
    const size_t end = std::min(text.find(',', equals), text.size());
    const std::string name(scene::trimmed(text.substr(start, equals - start)));
    joints[name] = parse_numbers("--joint", std::string(text.substr(equals + 1, end - equals - 1)), "VALUE")[0];
    start = end + 1;
  }
}

// PATTERN=ID, and for a class also PATTERN=ID:NAME.
LabelRule parse_label(const std::string& flag, const std::string& text, bool is_class) {
  // A node's name may hold '=' too, but seldom before a number and a colon.
  for (size_t equals = text.find('='); equals != std::string::npos; equals = text.find('=', equals + 1)) {
    int id = -1;
    const std::string_view rest(std::from_chars(&text[equals + 1], text.data() + text.size(), id).ptr);
    if (id < 0 || !(rest.empty() || (is_class && rest[0] == ':'))) continue;
    const std::string name(rest.substr(rest.empty() ? 0 : 1));
    return {text.substr(0, equals),
            is_class ? scene::Label{.class_id = id, .class_name = name} : scene::Label{.instance_id = id}};
  }
  throw CLI::ValidationError(flag,
                             scene::text("expected PATTERN=ID", is_class ? "[:NAME]" : "", " but got '", text, "'"));
}

render::Resolution to_resolution(const Numbers& sides) {
  for (const double side : sides) {
    if (side != std::trunc(side) || std::abs(side) > 1e9)
      throw CLI::ValidationError("--resolution", "expected two whole numbers of pixels");
  }
  return {static_cast<int>(sides[0]), static_cast<int>(sides[1])};
}

}  // namespace

scene::Scene open_model(const std::string& path, const ModelSettings& settings, bool digests) {
  scene::Scene scene = scene::Scene::load(path, {.confine = settings.confine, .digests = digests});
  try {
    if (settings.up) scene.set_up(*settings.up);
    if (!settings.variant.empty()) scene.set_variant(settings.variant);
    if (settings.animation_time || settings.animation_index) {
      scene.animate(settings.animation_time.value_or(0), settings.animation_index.value_or(0));
    }
    if (!settings.joints.empty()) scene.set_joints(settings.joints);
    for (const LabelRule& rule : settings.labels) scene.label_matching(rule.pattern, rule.label);
    if (settings.normalize) scene.normalize();
  } catch (const scene::Error& error) {
    throw scene::LoadError(error.what(), scene.model().source_files);
  }
  return scene;
}

std::vector<std::string> warnings_of(const scene::Scene& scene, const render::Options& options) {
  render::check_nothing_missing(*scene.snapshot(), options);
  std::vector<std::string> warnings = scene.model().warnings;
  for (const scene::MissingFile& file : scene.model().missing) warnings.push_back(file.warning());
  return warnings;
}

void PictureFlags::add_to(CLI::App& command) {
  for (const auto& [group, add] :
       {std::pair("Model", &PictureFlags::add_model_flags), std::pair("Camera", &PictureFlags::add_camera_flags),
        std::pair("Labels", &PictureFlags::add_label_flags), std::pair("Picture", &PictureFlags::add_look_flags),
        std::pair("Lights and shadows", &PictureFlags::add_light_flags)}) {
    command.option_defaults()->group(group);
    (this->*add)(command);
  }
}

void PictureFlags::add_model_flags(CLI::App& command) {
  command
      .add_option_function<std::string>(
          "--up", [this](const std::string& text) { model.up = parse_up(text); },
          "The model's up direction, such as +Z; default the file's, or +Y")
      ->type_name("AXIS");
  command.add_option("--variant", model.variant, "One of a glTF file's other sets of materials")->type_name("NAME");
  add_number(command, "--animation-time", "S", model.animation_time, "Pose the model at this time, in seconds");
  command.add_option("--animation-index", model.animation_index, "Which animation; default 0")->type_name("N");
  command
      .add_option_function<std::string>(
          "--joint", [this](const std::string& text) { parse_joints(text, model.joints); },
          "Set joints of a URDF, in radians or metres; repeat it, or put commas between them")
      ->trigger_on_parse()
      ->type_name("NAME=VALUE");
  command.add_flag("--normalize", model.normalize, "Centre the model on the origin, and make its longest side 1");
  command
      .add_option("--confine", model.confine,
                  "The one folder that the model may read; default its own, with ../textures and ../materials")
      ->type_name("DIR")
      ->check(CLI::Validator(CLI::ExistingDirectory).description(""));
  command.add_flag("--allow-missing", options.allow_missing,
                   "Draw without the textures and material files that cannot be had");
}

void PictureFlags::add_camera_flags(CLI::App& command) {
  add_vector(command, "--camera-position", camera.position,
             "In the model's units and axes; default where all of it is seen");
  add_vector(command, "--camera-focal-point", camera.focal_point, "The point to look at; default the model's centre");
  add_vector(command, "--camera-view-up", camera.view_up, "Up in the picture; default the model's up direction");
  add_number(command, "--camera-azimuth-angle", "DEG", camera.azimuth_degrees,
             "With no position: around the model from its front; default 30");
  add_number(command, "--camera-elevation-angle", "DEG", camera.elevation_degrees,
             "With no position: above its horizon; default 22");
  add_number(command, "--camera-distance", "D", camera.distance, "With no position: this far from the focal point");
  add_choice(command, "--camera-fit", camera.fit, render::kCameraFitNames,
             "With no distance: show all of the model from this bearing, from any azimuth, or from any side");
  command.add_option("--camera-index", camera.index, "Use one of the file's own cameras, from 0")->type_name("N");
  command
      .add_option_function<std::string>(
          "--camera-pose,--pose", [this](const std::string& text) { camera.pose = parse_pose(text); },
          "Camera to world: 16 numbers, row by row")
      ->type_name("MATRIX");
  add_choice(command, "--pose-axes", pose_axes, render::kPoseAxesNames,
             "Of a pose or a transforms.json: the camera looks down -Z with +Y up, or down +Z with +Y down");
  add_number(command, "--camera-view-angle", "DEG", camera.view_angle_degrees,
             "The vertical field of view; default 30");
  add_number(command, "--orthographic-height", "H", camera.orthographic_height,
             "An orthographic camera that sees this much from top to bottom");
  add_numbers(
      command, "--intrinsics", "FX,FY,CX,CY",
      [this](const Numbers& values) { camera.intrinsics = {values[0], values[1], values[2], values[3]}; },
      "In pixels, as OpenCV has them: the top-left pixel's centre is 0,0");
  add_choice(command, "--lens", camera.lens, render::kLensModelNames,
             "OpenCV's usual lens, its fisheye, or a 360-degree panorama");
  add_numbers(
      command, "--distortion", "K1,K2,...", [this](const Numbers& values) { camera.distortion = values; },
      "As OpenCV has it: K1,K2,P1,P2,K3,K4,K5,K6, or a fisheye's K1,K2,K3,K4; the last may be left out");
  add_number(command, "--near", "D", camera.near, "The nearest distance drawn; default fitted to the model");
  add_number(command, "--far", "D", camera.far, "The farthest distance drawn; default fitted to the model");
}

void PictureFlags::add_label_flags(CLI::App& command) {
  const auto add_rule = [&](const std::string& flag, bool is_class, const std::string& description) {
    const auto take = [=, this](const std::string& text) { model.labels.push_back(parse_label(flag, text, is_class)); };
    command.add_option_function<std::string>(flag, take, description)
        ->trigger_on_parse()
        ->type_name(is_class ? "PATTERN=ID[:NAME]" : "PATTERN=ID");
  };
  add_rule("--label-class", true,
           "Each node whose name matches is an instance of this class, with all below it; repeat it");
  add_rule("--label-instance", false, "The nodes whose names match are together this instance; 0 for none; repeat it");
  add_number(command, "--depth-scale", "FACTOR", options.depth_scale,
             "A 16-bit PNG holds distances times this; default 1000");
}

void PictureFlags::add_look_flags(CLI::App& command) {
  add_numbers(
      command, "--resolution", "W,H",
      [this](const Numbers& sides) {
        options.resolution = to_resolution(sides);
        has_resolution = true;
      },
      "Default 1280,720, or as much of that as has the shape of the file's camera");
  command.add_option("--samples", options.samples, "Colour samples for each pixel, from 1 to 64; default 4")
      ->type_name("N");
  command.add_flag_callback("--no-background", [this] { options.background = false; }, "A transparent background");
  command.add_flag("--shadow-in-alpha", options.shadow_in_alpha, "With no background, keep the shadow on the ground");
  command
      .add_option("--background-image", background_file,
                  "A PNG or JPEG behind the model, cropped to the picture's shape")
      ->type_name("FILE");
  command
      .add_option_function<std::string>(
          "--background-color,--bg-color",
          [this](const std::string& text) { options.background_color = parse_color(text); }, "From 0 to 1, or #RRGGBB")
      ->type_name("R,G,B");
  command.add_flag_callback("--no-ground", [this] { options.ground = false; }, "No ground to catch the model's shadow");
  add_number(command, "--point-size", "PIXELS", options.point_size,
             "For point clouds; default as wide as the points lie apart");
  add_choice(command, "--depth-buffer", options.depth_buffer, render::kDepthBufferNames,
             "What decides which surface is nearest");
  add_choice(command, "--driver", driver, render::kDriverNames, "Ours, or the system's EGL driver");
}

void PictureFlags::exclude_camera_flags(CLI::App& command, CLI::Option& camera_file) {
  for (const char* flag : {"--camera-position", "--camera-focal-point", "--camera-view-up", "--camera-azimuth-angle",
                           "--camera-elevation-angle", "--camera-pose", "--camera-view-angle", "--orthographic-height",
                           "--intrinsics", "--lens", "--distortion", "--camera-distance", "--camera-fit"}) {
    // A check, because CLI11's own exclusions would fill the help.
    const CLI::Option* other = command.get_option(flag);
    camera_file.check([other](const std::string&) {
      return other->count() > 0 ? "it sets the whole camera, so it excludes " + other->get_name() : "";
    });
  }
}

render::CameraRequest PictureFlags::apply(const output::StoredCamera& stored, render::Resolution& resolution) const {
  resolution = has_resolution ? options.resolution : stored.resolution.value_or(options.resolution);
  render::CameraRequest request = stored.at(resolution);
  if (camera.near) request.near = camera.near;
  if (camera.far) request.far = camera.far;
  return request;
}

render::Camera PictureFlags::choose_camera(const scene::Snapshot& scene) {
  if (!has_resolution) options.resolution = render::resolution_for(scene, camera, options.resolution);
  return render::choose_camera(scene, camera, options.resolution);
}

void PictureFlags::finish() {
  if (camera.pose && pose_axes == render::PoseAxes::kOpenCv) camera.pose = render::swap_opencv_axes(*camera.pose);
  // Instances come first, so that a class does not give their nodes ids of its own.
  std::ranges::stable_partition(model.labels, [](const LabelRule& rule) { return rule.label.instance_id.has_value(); });
  if (!background_file.empty()) options.background_image = output::read_picture(background_file);
  render::validate(options);
}

}  // namespace penumbra::cli
