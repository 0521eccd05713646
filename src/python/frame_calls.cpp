// Rendering frames, and saving them.
#include <sstream>

#include "output/camera_files.hpp"
#include "python/bridge.hpp"
#include "render/renderer.hpp"

namespace penumbra::python {
namespace {

using render::Frame;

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

Json render_frame(const Json& arguments) {
  const auto scene = object_of<const scene::Snapshot>(arguments.at("snapshot"));
  auto options = arguments.at("options").get<render::Options>();
  const auto request = arguments.at("camera").get<render::CameraRequest>();
  if (!arguments["options"].contains("resolution")) options.resolution = render::resolution_for(*scene, request);
  const render::Camera camera = render::choose_camera(*scene, request, options.resolution);
  const auto frame =
      std::make_shared<Frame>(object_of<render::Renderer>(arguments.at("renderer"))->render(scene, camera, options));
  const std::string sidecar = output::sidecar_text(*frame);
  frame->scene.reset();  // A frame that is kept must not keep its model.
  if (!frame->transparent) drop_alpha(frame->color);
  Json fights = Json::array();
  for (const render::Fight& fight : frame->fights) fights.push_back({fight.first_id, fight.second_id, fight.pixels});
  return {{"handle", give_to_python(frame)},
          {"sidecar", sidecar},
          {"fights", fights},
          {"inputs", give_paths(*scene->inputs)},
          {"color", lend_array(frame->color)},
          {"linear_color", lend_array(frame->linear_color)},
          {"depth", lend_array(frame->depth)},
          {"ids", lend_array(frame->ids)},
          {"normals", lend_array(frame->normals)},
          {"shadow_mask", lend_array(frame->shadow_mask)},
          {"z_fighting", lend_array(frame->z_fighting)}};
}

// Python may have changed or pickled the arrays, so they come back from there.
std::vector<output::File> encode_files(const Json& arguments) {
  const Frame frame{.resolution = arguments.at("resolution").get<render::Resolution>(),
                    .transparent = arguments.at("transparent"),
                    .color = copy_array<uint8_t>(arguments.at("color")),
                    .linear_color = copy_array<float>(arguments.at("linear_color")),
                    .depth = copy_array<float>(arguments.at("depth")),
                    .ids = copy_array<uint32_t>(arguments.at("ids")),
                    .normals = copy_array<float>(arguments.at("normals")),
                    .shadow_mask = copy_array<float>(arguments.at("shadow_mask")),
                    .z_fighting = copy_array<uint8_t>(arguments.at("z_fighting"))};
  std::vector<output::File> files;
  for (const auto& [name, path] : arguments.at("paths").items()) {
    const output::Destination destination{Json(name).get<output::Product>(), path_of(path)};
    files.push_back(destination.product == output::Product::kSidecar
                        ? output::File{destination.path, arguments.at("sidecar")}
                        : output::encode_frame(frame, {&destination, 1}).front());
  }
  return files;
}

Json save_frame(const Json& arguments) {
  const std::vector<output::File> files = encode_files(arguments);
  std::vector<std::string> paths;
  for (const output::File& file : files) paths.push_back(file.path);
  std::vector<std::string> inputs;
  std::istringstream joined(path_of(arguments.at("inputs")));
  for (std::string input; std::getline(joined, input, '\0');) inputs.push_back(input);
  output::check_output_paths(paths, inputs);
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
    cameras.push_back({{"request", stored.at(resolution)}, {"resolution", resolution}});
  }
  return {{"cameras", cameras}, {"pictures", give_paths(output::pictures_of(stored_cameras))}};
}

}  // namespace

void add_frame_calls(Calls& calls) {
  calls.insert({{"new_renderer", new_renderer},
                {"render", render_frame},
                {"save_frame", save_frame},
                {"encode_frame", encode_frame},
                {"read_cameras", read_cameras}});
}

}  // namespace penumbra::python
