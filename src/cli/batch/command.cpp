// penumbra batch: many views of many models.
#include <fmt/format.h>

#include <csignal>

#include "base/settings.hpp"
#include "cli/batch/collector.hpp"
#include "cli/batch/contact_sheet.hpp"
#include "cli/batch/exports.hpp"
#include "cli/batch/inputs.hpp"
#include "cli/batch/ownership.hpp"
#include "cli/batch/preparation.hpp"
#include "cli/batch/runners.hpp"
#include "cli/batch/views.hpp"
#include "cli/commands.hpp"
#include "cli/flag_values.hpp"
#include "scene/panorama.hpp"

namespace penumbra::cli {
namespace {

// The views that each model lacks, cut into tasks.
class BatchPlan {
 public:
  BatchPlan(const Manifest& manifest, std::span<const size_t> models, size_t workers) : manifest_(manifest) {
    // Each task reads its model again, but a task that dies on Ray loses all its views.
    constexpr size_t kFewestViews = 8;
    constexpr size_t kMostViews = 100;
    std::vector<std::vector<size_t>> missing;
    for (const size_t model : models) {
      const bool can_run = manifest.models[model].error.empty();
      view_count_ +=
          missing.emplace_back(can_run ? manifest.missing_views(manifest.models[model]) : std::vector<size_t>()).size();
    }
    const size_t size = std::clamp((view_count_ + workers - 1) / workers, kFewestViews, kMostViews);
    for (size_t i = 0; i < models.size(); ++i) {
      for (std::span<const size_t> rest = missing[i]; !rest.empty();) {
        const std::span<const size_t> taken = rest.first(std::min(size, rest.size()));
        pieces_.emplace_back(models[i], std::vector(taken.begin(), taken.end()));
        rest = rest.subspan(taken.size());
      }
    }
  }

  [[nodiscard]] size_t view_count() const { return view_count_; }
  [[nodiscard]] size_t task_count() const { return pieces_.size(); }
  [[nodiscard]] BatchTask task(size_t index, const std::string& folder) const {
    const auto& [model, views] = pieces_[index];
    return manifest_.task(model, manifest_.models[model], views, folder);
  }

 private:
  const Manifest& manifest_;
  std::vector<std::pair<size_t, std::vector<size_t>>> pieces_;
  size_t view_count_ = 0;
};

// A model that cannot be there is no reason to make a folder, still less to clear one.
void check_sources_exist(std::span<const std::string> sources, bool all_of_them) {
  const auto is_missing = [](const std::string& source) { return !scene::stamp_of(source).exists(); };
  const auto missing = std::ranges::find_if(sources, is_missing);
  if (missing == sources.end() || (!all_of_them && !std::ranges::all_of(sources, is_missing))) return;
  scene::fail(*missing, ": ", scene::system_error_text());
}

void warn_of_mixed_releases(const std::string& folder, const Manifest& manifest, bool will_draw) {
  std::set<std::string_view> releases;
  if (will_draw) releases.insert(version());
  for (const BatchModel& model : manifest.models) {
    if (model.has_views()) releases.insert(model.release);
  }
  if (releases.size() < 2) return;
  print_warning(
      fmt::format("{} mixes models drawn by Penumbra {}, which may look different; {} has each model's release, "
                  "and --overwrite draws all alike",
                  folder, fmt::join(releases, " and "), kManifestName));
}

// Returns the number that failed.
size_t settle_statuses(Manifest& manifest, std::span<const size_t> models) {
  size_t failed = 0;
  for (const size_t index : models) {
    BatchModel& model = manifest.models[index];
    if (model.error.empty() && !manifest.missing_views(model).empty()) model.error = kEndedEarly;
    model.status = model.error.empty() ? "done" : "failed";
    failed += model.error.empty() ? 0 : 1;
  }
  return failed;
}

struct BatchCommand {
  std::vector<std::string> inputs;
  std::string folder;
  ViewFlags views;
  dataset::ViewFormats view_formats;
  render::Outputs extras;
  dataset::Formats formats;
  bool labels = false;
  bool label_parts = false;
  bool contact_sheet = false;
  bool overwrite = false;
  int jobs = 0;
  std::string ray_address;
  PictureFlags flags;

  [[nodiscard]] BatchSettings choose_settings() const {
    const bool has_labels = labels || formats.coco || formats.bop;
    const bool has_ids = view_formats.ids != "none";
    render::Outputs outputs = extras;
    outputs.depth = view_formats.depth != "none";
    outputs.ids = has_ids;
    outputs.instance_ids = outputs.class_ids = has_labels && has_ids;
    outputs.instances = has_labels;
    dataset::validate(formats, view_formats);
    const dataset::ViewFormats endings{view_formats.color, outputs.depth ? view_formats.depth : "npy",
                                       view_formats.ids};
    BatchSettings chosen{flags.model, flags.options, flags.driver, dataset::view_files(outputs, endings)};
    if (!chosen.model.confine.empty()) chosen.model.confine = scene::real_path(chosen.model.confine);
    chosen.formats = formats;
    chosen.labels_models = has_labels && !label_parts && chosen.model.labels.empty();
    if (!flags.background_file.empty()) {
      chosen.background_file = scene::absolute_path(flags.background_file);
      chosen.background_checksum = checksum_of(output::read_file(flags.background_file));
    }
    if (std::string& path = chosen.options.hdri_file; !path.empty()) {
      scene::load_panorama(path);  // One that is damaged stops the batch before it changes anything.
      path = scene::absolute_path(path);
      chosen.hdri_digest = digest_text(scene::digest_of_file(path));
    }
    chosen.options.outputs = output::outputs_for(chosen.files);
    return chosen;
  }

  [[nodiscard]] int workers() const { return jobs > 0 ? jobs : settings().threads; }

  void run_tasks(const TaskList& tasks) const {
    ray_address.empty() ? run_locally(tasks, workers()) : run_on_ray(tasks, ray_address);
  }

  void draw(BatchFolder& place, Manifest& manifest, const BatchPlan& plan) const {
    place.begin(manifest);
    Progress progress(plan.view_count(), "views");
    Collector collector(place, manifest, progress);
    try {
      run_tasks({plan.task_count(), [&](size_t index) { return plan.task(index, place.work_path()); },
                 [&](const TaskEvent& event) { collector.take(event); }});
    } catch (const scene::Error&) {
      collector.flush();
      throw;
    }
    collector.flush();
  }

  void run() {
    constexpr size_t kSupposedRayWorkers = 256;
    // The reader of our messages may go away. Unlike SIG_IGN, a handler is not inherited.
    std::signal(SIGPIPE, [](int) {});
    flags.finish();
    if (contact_sheet && view_formats.color == "exr")
      scene::fail("a contact sheet is made from PNG or JPEG pictures, not EXR");
    const BatchSettings settings = choose_settings();
    std::vector<std::string> other_inputs{settings.background_file, settings.options.hdri_file};
    const BatchRequest request{
        .wanted = {.settings = settings, .views = views.choose(flags, settings.files, other_inputs)},
        .sources = find_models(inputs),
        .other_inputs = other_inputs,
        .overwrite = overwrite,
        .contact_sheet = contact_sheet,
        .run_tasks = [this](const TaskList& tasks) { run_tasks(tasks); }};
    if (extras.flow && request.wanted.views.size() < 2)
      scene::fail("--flow leads from each view to the next, so it needs two or more");
    for (const BatchView& view : request.wanted.views) {
      dataset::validate(formats, {.orthographic_height = view.camera.orthographic_height.value_or(0),
                                  .lens = view.camera.lens,
                                  .distortion = view.camera.distortion});
    }
    check_sources_exist(request.sources, overwrite);
    BatchFolder place(folder);
    auto [manifest, models] = prepare_batch(place, request);
    for (const size_t index : models) {
      const BatchModel& model = manifest.models[index];
      if (!model.error.empty()) print_aside("penumbra: " + scene::one_line(model.source + ": " + model.error) + "\n");
    }

    const BatchPlan plan(manifest, models, ray_address.empty() ? workers() : kSupposedRayWorkers);
    warn_of_mixed_releases(folder, manifest, plan.task_count() > 0);
    if (plan.task_count() > 0) withdraw_exports(place, manifest, other_inputs);
    if (plan.task_count() > 0) draw(place, manifest, plan);
    const size_t failed = settle_statuses(manifest, models);
    // A complete batch of an earlier version stays as it is, for the release that wrote it to open.
    const bool stays = manifest.version < kManifestVersion && plan.task_count() == 0 && failed == 0 &&
                       (!contact_sheet || state_of(place.path_of(kContactSheetName), kAnyChecksum) == FileState::kOwn);
    if (!stays) place.finish(manifest);
    if (!stays && contact_sheet) write_contact_sheet(place, manifest);
    if (!stays) write_exports(place, manifest, models, other_inputs);
    print_aside(fmt::format("{} of {} models are done, with {} views each, in {}\n", models.size() - failed,
                            models.size(), manifest.views.size(), scene::one_line(folder)),
                stdout);
    if (failed > 0) scene::fail(failed, " failed; manifest.json has the reasons");
  }
};

}  // namespace

void add_batch_commands(CLI::App& app) {
  app.add_subcommand(kTaskCommand)->group("")->callback(serve_task);

  const auto state = std::make_shared<BatchCommand>();
  CLI::App& command =
      *app.add_subcommand("batch", "Draw many views of many models into a folder; run it again to resume");
  constexpr auto kAll = CLI::MultiOptionPolicy::TakeAll;
  command.add_option("inputs", state->inputs, "Models, folders, globs, or .txt lists of them")
      ->type_name("PATH")
      ->multi_option_policy(kAll)
      ->required();
  command.add_option("-o,--output", state->folder, "The folder to write")->type_name("DIR")->required();
  CLI::Option* cameras = state->views.add_to(command);
  const auto add_format = [&](const std::string& flag, std::string& format, const std::vector<std::string>& choices) {
    command.add_option(flag, format, "Default " + format)->check(CLI::IsMember(choices))->type_name("NAME");
  };
  add_format("--color-format", state->view_formats.color, {"png", "jpg", "exr"});
  add_format("--depth-format", state->view_formats.depth, {"npy", "png", "exr", "pfm", "none"});
  add_format("--ids-format", state->view_formats.ids, {"png", "npy", "none"});
  command.add_flag("--normals", state->extras.normals, "Also write normals");
  command.add_flag("--shadow-mask", state->extras.shadow_mask, "Also write shadow masks");
  command.add_flag("--ambient-occlusion", state->extras.ambient_occlusion, "Also write ambient occlusion");
  command.add_flag("--albedo", state->extras.albedo, "Also write base colours");
  command.add_flag("--camera-normals", state->extras.camera_normals, "Also write normals in the camera's axes");
  command.add_flag("--ray-distance", state->extras.ray_distance, "Also write distances from the camera");
  command.add_flag("--flow", state->extras.flow,
                   "Also write optical flow to the next view, and from the last to the first");
  command.add_flag("--labels", state->labels,
                   "Also write instance and class ids, and masks, boxes and poses in the sidecars");
  CLI::Option* parts = command.add_flag("--label-parts", state->label_parts,
                                        "Each part is an instance and a class; by default each model is");
  command.add_flag("--coco", state->formats.coco, "Also write labels, and coco.json");
  CLI::Option* bop =
      command.add_flag("--bop", state->formats.bop, "Also write labels, and a BOP data set in the folder bop");
  add_number(command, "--metres-per-unit", "M", state->formats.metres_per_unit, "For BOP's millimetres; default 1")
      ->needs(bop);
  command.add_flag("--contact-sheet", state->contact_sheet, "Also write contact-sheet.png");
  command.add_flag("--overwrite", state->overwrite,
                   "Replace the batch in the folder, once the new inputs have been tried");
  command.add_option("-j,--jobs", state->jobs, "Processes at a time; default one for each core")
      ->check(CLI::Range(1, 4096).description(""))
      ->type_name("N");
  command.add_option("--ray", state->ray_address, "Run on the Ray cluster at this address")->type_name("ADDRESS");
  state->flags.add_to(command);
  PictureFlags::exclude_camera_flags(command, *cameras);
  cameras->excludes("--camera-index");
  parts->excludes("--label-class", "--label-instance");
  command.footer(R"(Examples:
  penumbra batch models/ --views 24 --resolution 640,480 --contact-sheet --output dataset/
  penumbra batch 'parts/**/*.stl' --up +Z --no-background --depth-format none --output thumbnails/
  penumbra batch models/ --normalize --views 100 --view-pattern sphere --no-background --output nerf/
  penumbra batch table.glb --label-class 'mug*=1:mug' --views 50 --view-pattern hemisphere --coco --bop --output mugs/
  penumbra batch chair.glb --cameras transforms.json --ray auto --output chair/)");
  command.callback([state] { state->run(); });
}

}  // namespace penumbra::cli
