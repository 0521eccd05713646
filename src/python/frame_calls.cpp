// Rendering frames, and saving them.
#include "output/camera_files.hpp"
#include "output/codecs.hpp"
#include "python/bridge.hpp"
#include "render/renderer.hpp"
#include "render/view_patterns.hpp"

namespace penumbra::python {
namespace {

using render::Frame;

// Calls `visit` with the name and the values of each array.
void for_each_array(Frame& frame, const auto& visit) {
  visit("color", frame.color);
  visit("linear_color", frame.linear_color);
  visit("depth", frame.depth);
  visit("ids", frame.ids);
  visit("normals", frame.normals);
  visit("shadow_mask", frame.shadow_mask);
  visit("ambient_occlusion", frame.ambient_occlusion);
  visit("z_fighting", frame.z_fighting);
  visit("albedo", frame.albedo);
  visit("camera_normals", frame.camera_normals);
  visit("ray_distance", frame.ray_distance);
  visit("flow", frame.flow);
  visit("instance_ids", frame.instance_ids);
  visit("class_ids", frame.class_ids);
}

Json new_renderer(const Json& arguments) {
  render::Driver driver{};
  output::read_member(arguments, "driver", driver);
  const auto renderer = std::make_shared<render::Renderer>(driver);
  return {{"handle", give_to_python(renderer)}, {"name", renderer->driver().renderer}};
}

void drop_alpha(std::vector<uint8_t>& rgba) {
  const size_t pixels = rgba.size() / 4;
  for (size_t i = 0; i < pixels; ++i) std::memmove(&rgba[3 * i], &rgba[4 * i], 4);
  rgba.resize(3 * pixels);
}

render::Motion motion_of(const Json& arguments, const scene::Snapshot& scene, render::Resolution resolution) {
  render::Motion motion;
  if (const Json& next = arguments.at("flow_snapshot"); !next.is_null())
    motion.scene = object_of<const scene::Snapshot>(next);
  if (const Json& next = arguments.at("flow_camera"); !next.is_null()) {
    motion.camera =
        render::choose_camera(motion.scene ? *motion.scene : scene, next.get<render::CameraRequest>(), resolution);
  }
  return motion;
}

Json render_frame(const Json& arguments) {
  const auto scene = object_of<const scene::Snapshot>(arguments.at("snapshot"));
  auto options = arguments.at("options").get<render::Options>();
  const auto request = arguments.at("camera").get<render::CameraRequest>();
  if (!arguments["options"].contains("resolution")) options.resolution = render::resolution_for(*scene, request);
  const render::Camera camera = render::choose_camera(*scene, request, options.resolution);
  if (const Json picture = arguments["options"].value("background_image", Json()); !picture.is_null()) {
    options.background_image = std::make_shared<const scene::Image>(
        scene::Image{picture.at("width"), picture.at("height"), copy_array<uint8_t>(picture.at("rgba"))});
  }
  if (arguments["options"].contains("hdri_path")) options.hdri_file = path_of(arguments["options"]["hdri_path"]);
  const render::Motion motion = motion_of(arguments, *scene, options.resolution);
  const auto frame = std::make_shared<Frame>(
      object_of<render::Renderer>(arguments.at("renderer"))->render(scene, camera, options, motion));
  const std::string sidecar = output::sidecar_text(*frame);
  frame->scene.reset();  // A frame that is kept must not keep its model.
  if (!frame->transparent) drop_alpha(frame->color);
  std::vector<std::string> inputs = *frame->inputs;
  if (motion.scene && motion.scene->inputs != scene->inputs) scene::append_all(inputs, *motion.scene->inputs);
  Json fights = Json::array();
  for (const render::Fight& fight : frame->fights) fights.push_back({fight.first_id, fight.second_id, fight.pixels});
  Json drawn{
      {"handle", give_to_python(frame)}, {"sidecar", sidecar}, {"fights", fights}, {"inputs", give_paths(inputs)}};
  for_each_array(*frame, [&](const char* name, const auto& values) { drawn[name] = lend_array(values); });
  return drawn;
}

std::vector<output::File> encode_files(const Json& arguments) {
  const Frame frame = frame_from(arguments);
  std::vector<output::File> files;
  for (const auto& [name, path] : arguments.at("paths").items()) {
    const output::Destination destination{Json(name).get<output::Product>(), path_of(path)};
    const bool is_text = destination.product == output::Product::kSidecar ||
                         (destination.product == output::Product::kLabels && frame.instances);
    files.push_back(is_text ? output::File{destination.path, arguments.at("sidecar")}
                            : output::encode_frame(frame, {&destination, 1}).front());
  }
  return files;
}

Json save_frame(const Json& arguments) {
  const std::vector<output::File> files = encode_files(arguments);
  std::vector<std::string> paths;
  for (const output::File& file : files) paths.push_back(file.path);
  output::check_output_paths(paths, paths_of(arguments.at("inputs")));
  output::write_files(files);
  return {};
}

Json encode_frame(const Json& arguments) { return give_bytes(encode_files(arguments).front().bytes); }

Json read_cameras(const Json& arguments) {
  Json cameras = Json::array();
  const auto wanted = arguments.at("resolution").get<std::optional<render::Resolution>>();
  render::PoseAxes axes{};
  output::read_member(arguments, "pose_axes", axes);
  const std::vector<output::StoredCamera> stored_cameras = output::read_cameras(path_of(arguments.at("path")), axes);
  for (const output::StoredCamera& stored : stored_cameras) {
    const render::Resolution resolution = wanted.value_or(stored.resolution.value_or(render::Resolution()));
    cameras.push_back({{"request", stored.at(resolution)}, {"resolution", resolution}, {"name", stored.name}});
  }
  return {{"cameras", cameras},
          {"files", give_paths(output::inputs_of(path_of(arguments.at("path")), stored_cameras))}};
}

Json list_camera_files(const Json& arguments) {
  return give_paths(output::without_repeated_cameras(paths_of(arguments.at("paths"))));
}

Json list_views(const Json& arguments) {
  const auto pattern = static_cast<render::ViewPattern>(
      output::index_of_name(render::kViewPatternNames, arguments.at("pattern").get<std::string>()));
  Json bearings = Json::array();
  for (const render::CameraRequest& view : render::views_around(arguments.at("camera").get<render::CameraRequest>(),
                                                                pattern, arguments.at("count"), arguments.at("seed"))) {
    bearings.push_back({view.azimuth_degrees, view.elevation_degrees, view.fit});
  }
  return bearings;
}

Json lend_point_cloud(const Json& arguments) {
  const auto points = std::make_shared<const std::vector<glm::dvec3>>(render::point_cloud(frame_from(arguments)));
  return {{"handle", give_to_python(points)}, {"points", lend_array(*points)}};
}

Json decode_mask(const Json& arguments) {
  const render::Mask mask{output::runs_in(arguments.at("counts").get<std::string>())};
  const auto pixels = std::make_shared<const std::vector<uint8_t>>(
      mask.pixels({arguments.at("size").at(1), arguments.at("size").at(0)}));
  return {{"handle", give_to_python(pixels)}, {"pixels", lend_array(*pixels)}};
}

Json read_picture(const Json& arguments) {
  const auto picture = output::read_picture(path_of(arguments.at("path")));
  return {{"handle", give_to_python(picture)},
          {"rgba", lend_array(picture->rgba)},
          {"shape", {picture->height, picture->width, 4}}};
}

}  // namespace

Frame frame_from(const Json& arguments) {
  Frame frame = output::frame_of_sidecar(Json::parse(arguments.at("sidecar").get<std::string>()));
  frame.transparent = arguments.value("transparent", false);
  for_each_array(frame, [&]<class T>(const char* name, std::vector<T>& values) {
    values = copy_array<T>(arguments.value(name, Json()));
  });
  return frame;
}

void add_frame_calls(Calls& calls) {
  calls.insert({{"new_renderer", new_renderer},
                {"render", render_frame},
                {"save_frame", save_frame},
                {"encode_frame", encode_frame},
                {"camera_files", list_camera_files},
                {"views", list_views},
                {"point_cloud", lend_point_cloud},
                {"decode_mask", decode_mask},
                {"read_picture", read_picture},
                {"read_cameras", read_cameras}});
}

}  // namespace penumbra::python
