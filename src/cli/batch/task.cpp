// The life of a task's process.
#include "cli/batch/task.hpp"

#include <sys/prctl.h>

#include <csignal>
#include <filesystem>
#include <iostream>

#include "render/renderer.hpp"

namespace penumbra::cli {

PENUMBRA_JSON_MEMBERS(ModelSettings, confine, up, animation_time, animation_index)
PENUMBRA_JSON_MEMBERS(BatchView, name, camera, resolution)
PENUMBRA_JSON_MEMBERS(BatchSettings, model, options, driver, files)
PENUMBRA_JSON_MEMBERS(BatchTask, model_index, source, folder, settings, views)
PENUMBRA_JSON_MEMBERS(TaskEvent, model_index, views_done, warning, error)

namespace {

void send_event(const TaskEvent& event) { std::cout << output::json_text(event) << std::endl; }

void render_views(const BatchTask& task) {
  const scene::Scene scene = open_model(task.source, task.settings.model);
  for (const std::string& warning : warnings_of(scene, task.settings.options))
    send_event({.model_index = task.model_index, .warning = warning});
  render::Renderer renderer(task.settings.driver);
  std::filesystem::create_directories(task.folder);
  for (const BatchView& view : task.views) {
    std::vector<output::Destination> destinations = task.settings.files;
    std::vector<std::string> paths;
    for (output::Destination& file : destinations)
      paths.push_back(file.path = task.folder + "/" + view.name + file.path);
    output::check_output_paths(paths, *scene.snapshot()->inputs);
    render::Options options = task.settings.options;
    options.resolution = view.resolution;
    const render::Camera camera = render::choose_camera(*scene.snapshot(), view.camera, view.resolution);
    output::write_files(output::encode_frame(renderer.render(scene, camera, options), destinations));
    send_event({.model_index = task.model_index, .views_done = 1});
  }
}

}  // namespace

void serve_task() {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  const auto task = output::Json::parse(std::cin).get<BatchTask>();
  try {
    render_views(task);
  } catch (const std::bad_alloc&) {
    send_event({.model_index = task.model_index, .error = "out of memory"});
  } catch (const std::exception& error) {
    // The manifest must not depend on where the task ran, and it names the model itself.
    std::string message = error.what();
    for (const std::string& path : {scene::one_line(task.source) + ": ", scene::one_line(task.folder) + "/"}) {
      if (const size_t at = message.find(path); at != std::string::npos) message.erase(at, path.size());
    }
    send_event({.model_index = task.model_index, .error = message});
  }
}

}  // namespace penumbra::cli
