// Data sets and videos.
#include "dataset/writer.hpp"
#include "output/video.hpp"
#include "python/bridge.hpp"

namespace penumbra::python {
namespace {

dataset::Writer& dataset_of(const Json& arguments) { return *object_of<dataset::Writer>(arguments.at("writer")); }
output::VideoWriter& video_of(const Json& arguments) { return *object_of<output::VideoWriter>(arguments.at("writer")); }

Json open_dataset(const Json& arguments) {
  const dataset::WriterSettings settings{
      {arguments.at("nerf"), arguments.at("coco"), arguments.at("bop"), arguments.at("metres_per_unit")},
      {arguments.at("color_format"), arguments.at("depth_format"), arguments.at("ids_format")},
      arguments.at("overwrite")};
  const auto writer = std::make_shared<dataset::Writer>(path_of(arguments.at("folder")), settings);
  return {
      {"handle", give_to_python(writer)}, {"outputs", writer->outputs()}, {"mixes_releases", writer->mixes_releases()}};
}

Json add_to_dataset(const Json& arguments) {
  render::Frame frame = frame_from(arguments);
  if (const Json& scene = arguments.at("snapshot"); !scene.is_null())
    frame.scene = object_of<const scene::Snapshot>(scene);
  dataset_of(arguments).add(arguments.at("index"), frame, arguments.at("sidecar"), paths_of(arguments.at("inputs")));
  return {};
}

Json add_to_video(const Json& arguments) {
  video_of(arguments).protect(paths_of(arguments.at("inputs")));
  video_of(arguments).add({.resolution = {arguments.at("width"), arguments.at("height")},
                           .transparent = arguments.at("transparent"),
                           .color = copy_array<uint8_t>(arguments.at("rgba"))});
  return {};
}

}  // namespace

void add_writer_calls(Calls& calls) {
  calls["open_dataset"] = open_dataset;
  calls["dataset_has"] = [](const Json& arguments) -> Json { return dataset_of(arguments).has(arguments.at("index")); };
  calls["add_to_dataset"] = add_to_dataset;
  calls["add_models"] = [](const Json& arguments) {
    dataset_of(arguments).add_models(scene_of(arguments));
    return Json();
  };
  calls["finish_dataset"] = [](const Json& arguments) {
    dataset_of(arguments).finish();
    return Json();
  };
  calls["open_video"] = [](const Json& arguments) {
    return give_to_python(
        std::make_shared<output::VideoWriter>(path_of(arguments.at("path")), arguments.at("fps").get<double>()));
  };
  calls["add_to_video"] = add_to_video;
  calls["finish_video"] = [](const Json& arguments) {
    video_of(arguments).finish();
    return Json();
  };
}

}  // namespace penumbra::python
