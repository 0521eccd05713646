// The life of a task's process.
#include "cli/batch/task.hpp"

#include <fmt/core.h>
#include <sys/prctl.h>

#include <csignal>
#include <filesystem>
#include <future>
#include <iostream>

#include "output/codecs.hpp"
#include "render/missing.hpp"
#include "render/renderer.hpp"
#include "scene/paths.hpp"

namespace penumbra::scene {
namespace {

// Old models name their files in encodings other than UTF-8, which a JSON string cannot hold.
output::Json name_form(const std::string& name) {
  return output::is_utf8(name) ? output::Json(name) : output::Json(std::vector<uint8_t>(name.begin(), name.end()));
}

std::string name_in(const output::Json& form) {
  if (form.is_string()) return form;
  const auto bytes = form.get<std::vector<uint8_t>>();
  return {bytes.begin(), bytes.end()};
}

}  // namespace

void to_json(output::Json& form, const SourceFile& value) {
  form = {{"name", name_form(value.name)}, {"path", name_form(value.path)}, {"needed", value.needed}};
  if (!value.named_in.empty()) form["named_in"] = name_form(value.named_in);
  if (!value.stamp.exists() || !value.needed) return;
  form.update({{"bytes", value.stamp.bytes},
               {"modified", value.stamp.modified},
               {"changed", value.stamp.changed},
               {"digest", cli::digest_text(value.digest)}});
}

void from_json(const output::Json& form, SourceFile& value) {
  value = {name_in(form.at("name")), name_in(form.at("path")), form.at("needed")};
  if (form.contains("named_in")) value.named_in = name_in(form["named_in"]);
  if (!form.contains("bytes")) return;
  value.stamp = {form.at("bytes"), form.at("modified"), form.at("changed")};
  value.digest = std::strtoull(form.at("digest").get<std::string>().c_str(), nullptr, 16);
}

}  // namespace penumbra::scene

namespace penumbra::dataset {
PENUMBRA_JSON_MEMBERS(Formats, coco, bop, metres_per_unit)
}

namespace penumbra::cli {

PENUMBRA_JSON_MEMBERS(LabelRule, pattern, label)
PENUMBRA_JSON_MEMBERS(ModelSettings, confine, up, animation_time, animation_index, joints, normalize, labels, variant)
PENUMBRA_JSON_MEMBERS(BatchView, name, camera, resolution, shaped_by_camera)
PENUMBRA_JSON_MEMBERS(BatchSettings, model, options, driver, files, formats, labels_models, background_file,
                      background_checksum, hdri_digest)
PENUMBRA_JSON_MEMBERS(BatchTask, model_index, source, folder, settings, views, model_name, next_views)
PENUMBRA_JSON_MEMBERS(LoadReport, files, warnings, lacks, hdri_digest)
PENUMBRA_JSON_MEMBERS(TaskEvent, model_index, report, view, checksums, error)

namespace {

class TaskRun {
 public:
  explicit TaskRun(BatchTask task) : task_(std::move(task)) {}

  void run() {
    try {
      render_views(open_model(task_));
    } catch (const scene::LoadError& error) {
      send({.report = report_of(error.source_files), .error = placeless(error.what())});
    } catch (const std::bad_alloc&) {
      send({.error = "out of memory"});
    } catch (const std::exception& error) {
      send({.error = placeless(error.what())});
    }
  }

 private:
  void send(TaskEvent event) const {
    event.model_index = task_.model_index;
    std::cout << output::json_text(event) << std::endl;
  }

  [[nodiscard]] std::string staged_path(const std::string& name) const {
    return task_.folder + "/" + staged_name(task_.model_index, name);
  }

  // The manifest must not depend on where the task ran, and it names the model itself.
  [[nodiscard]] std::string placeless(std::string message) const {
    for (const std::string& path : {scene::one_line(task_.source) + ": ", scene::one_line(staged_path(""))}) {
      if (const size_t at = message.find(path); at != std::string::npos) message.erase(at, path.size());
    }
    return message;
  }

  [[nodiscard]] LoadReport report_of(std::vector<scene::SourceFile> files) const {
    const std::string folder = scene::folder_of(scene::absolute_path(task_.source));
    for (scene::SourceFile& file : files) file.path = std::filesystem::path(file.path).lexically_relative(folder);
    return {std::move(files)};
  }

  // The renderer reads it again whenever its stamp changes.
  void check_hdri_is_unchanged() const {
    const std::string& path = task_.settings.options.hdri_file;
    if (path.empty() || scene::stamp_of(path) == hdri_stamp_) return;
    hdri_stamp_ = scene::stamp_of(path);
    if (digest_text(scene::digest_of_file(path)) != task_.settings.hdri_digest)
      scene::fail(path, " has changed since the batch began");
  }

  void render_views(const scene::Scene& scene) const {
    render::Options options = task_.settings.options;
    LoadReport report = report_of(scene.model().source_files);
    report.hdri_digest = task_.settings.hdri_digest;
    report.lacks = placeless(render::missing_files_error(*scene.snapshot(), options.outputs));
    if (!report.lacks.empty() && !options.allow_missing) return send({.report = report, .error = report.lacks});
    std::ranges::copy(warnings_of(scene, options), std::inserter(report.warnings, report.warnings.end()));
    send({.report = report});

    if (const std::string& path = task_.settings.background_file; !path.empty()) {
      options.background_image = output::read_picture(path);
      if (checksum_of(output::read_file(path)) != task_.settings.background_checksum)
        scene::fail(path, " has changed since the batch began");
    }
    const scene::Snapshot& snapshot = *scene.snapshot();
    render::Renderer renderer(task_.settings.driver);
    std::future<void> storing;  // One view is encoded and synced while the next is drawn.
    for (size_t i = 0; i < task_.views.size(); ++i) {
      const BatchView& view = task_.views[i].second;
      options.resolution = resolution_of(snapshot, view);
      const render::Camera camera = render::choose_camera(snapshot, view.camera, options.resolution);
      render::Motion motion;
      if (options.outputs.flow) {
        const BatchView& next = task_.next_views.at(i);
        motion.camera = render::choose_camera(snapshot, next.camera, resolution_of(snapshot, next));
      }
      render::Frame frame = renderer.render(scene, camera, options, motion);
      check_hdri_is_unchanged();
      if (storing.valid()) storing.get();
      storing = std::async(std::launch::async, &TaskRun::store_view, this, i, std::move(frame));
    }
    if (storing.valid()) storing.get();
  }

  static render::Resolution resolution_of(const scene::Snapshot& scene, const BatchView& view) {
    return view.shaped_by_camera ? render::resolution_for(scene, view.camera, view.resolution) : view.resolution;
  }

  void store_view(size_t place, const render::Frame& frame) const {
    const auto& [index, view] = task_.views[place];
    std::vector<output::Destination> destinations = task_.settings.files;
    for (output::Destination& file : destinations) file.path = staged_path(view.name + file.path);
    const std::vector<output::File> files = output::encode_frame(frame, destinations);
    if (!task_.folder.empty()) output::write_work_files(files);
    TaskEvent event{.view = index};
    for (const output::File& file : files) event.checksums.push_back(checksum_of(file.bytes));
    send(event);
  }

  BatchTask task_;
  mutable scene::FileStamp hdri_stamp_;
};

}  // namespace

Checksum checksum_of(std::string_view bytes) { return 1 + scene::digest_of(bytes) % (kAnyChecksum - 1); }

scene::Scene open_model(const BatchTask& task) {
  scene::Scene scene = open_model(task.source, task.settings.model, true);
  if (task.settings.labels_models)
    scene.label(scene.add_root(task.model_name), {static_cast<int>(task.model_index) + 1, 1, task.model_name});
  return scene;
}

std::string digest_text(uint64_t digest) { return fmt::format("{:016x}", digest); }

void serve_task() {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  TaskRun(output::Json::parse(std::cin).get<BatchTask>()).run();
}

}  // namespace penumbra::cli
