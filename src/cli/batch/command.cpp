// penumbra batch: many views of many models.
#include <fmt/format.h>

#include <csignal>

#include "base/settings.hpp"
#include "cli/batch/collector.hpp"
#include "cli/batch/contact_sheet.hpp"
#include "cli/batch/inputs.hpp"
#include "cli/batch/ownership.hpp"
#include "cli/batch/preparation.hpp"
#include "cli/batch/runners.hpp"
#include "cli/commands.hpp"

namespace penumbra::cli {
namespace {

constexpr int kMaxViews = 100'000;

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
    BatchTask task{model, manifest_.models[model].source, folder, manifest_.settings};
    for (const size_t view : views) task.views.emplace_back(view, manifest_.views[view]);
    return task;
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
  int view_count = 1;
  std::vector<std::string> camera_files;
  std::string color_format = "png";
  std::string depth_format = "npy";
  std::string ids_format = "png";
  bool normals = false;
  bool shadow_mask = false;
  bool contact_sheet = false;
  bool overwrite = false;
  int jobs = 0;
  std::string ray_address;
  PictureFlags flags;

  [[nodiscard]] BatchSettings choose_settings() const {
    using enum output::Product;
    BatchSettings chosen{flags.model, flags.options, flags.driver, {{kColor, "." + color_format}}};
    if (!chosen.model.confine.empty()) chosen.model.confine = scene::real_path(chosen.model.confine);
    if (depth_format != "none") chosen.files.push_back({kDepth, ".depth." + depth_format});
    if (ids_format != "none") chosen.files.push_back({kIds, ".ids." + ids_format});
    if (normals) chosen.files.push_back({kNormals, ".normals.npy"});
    if (shadow_mask) chosen.files.push_back({kShadowMask, ".shadow.png"});
    chosen.files.push_back({kSidecar, ".json"});
    chosen.options.outputs = output::outputs_for(chosen.files);
    return chosen;
  }

  // Adds the camera files and their photographs to `read`.
  std::vector<BatchView> choose_views(std::vector<std::string>& read) const {
    std::vector<BatchView> views;
    for (const std::string& path : camera_files) {
      read.push_back(path);
      for (const output::StoredCamera& stored : output::read_cameras(path, flags.pose_axes)) {
        if (!stored.picture.empty()) read.push_back(stored.picture);
        BatchView& view = views.emplace_back();
        view.camera = flags.apply(stored, view.resolution);
      }
    }
    if (view_count > 1 && (flags.camera.position || flags.camera.pose || flags.camera.index)) {
      scene::fail("--views moves the camera around the model, so it cannot have a position, pose or index");
    }
    for (int i = 0; camera_files.empty() && i < view_count; ++i) {
      views.push_back({.camera = flags.camera,
                       .resolution = flags.options.resolution,
                       .shaped_by_camera = flags.camera.index && !flags.has_resolution});
      views.back().camera.azimuth_degrees += 360.0 * i / view_count;
    }
    if (views.size() > kMaxViews) scene::fail("there are more cameras than the limit of ", kMaxViews);
    for (size_t i = 0; i < views.size(); ++i) views[i].name = fmt::format("{:05}", i);
    return views;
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
    if (contact_sheet && color_format == "exr")
      scene::fail("a contact sheet is made from PNG or JPEG pictures, not EXR");
    std::vector<std::string> camera_inputs;
    const BatchRequest request{.wanted = {.settings = choose_settings(), .views = choose_views(camera_inputs)},
                               .sources = find_models(inputs),
                               .other_inputs = camera_inputs,
                               .overwrite = overwrite,
                               .contact_sheet = contact_sheet,
                               .run_tasks = [this](const TaskList& tasks) { run_tasks(tasks); }};
    check_sources_exist(request.sources, overwrite);
    BatchFolder place(folder);
    auto [manifest, models] = prepare_batch(place, request);
    for (const size_t index : models) {
      const BatchModel& model = manifest.models[index];
      if (!model.error.empty()) print_aside("penumbra: " + scene::one_line(model.source + ": " + model.error) + "\n");
    }

    const BatchPlan plan(manifest, models, ray_address.empty() ? workers() : kSupposedRayWorkers);
    warn_of_mixed_releases(folder, manifest, plan.task_count() > 0);
    if (plan.task_count() > 0) draw(place, manifest, plan);
    const size_t failed = settle_statuses(manifest, models);
    // A complete batch of an earlier version stays as it is, for the release that wrote it to open.
    const bool stays = manifest.version < kManifestVersion && plan.task_count() == 0 && failed == 0 &&
                       (!contact_sheet || state_of(place.path_of(kContactSheetName), kAnyChecksum) == FileState::kOwn);
    if (!stays) place.finish(manifest);
    if (!stays && contact_sheet) write_contact_sheet(place, manifest);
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
  CLI::Option* views =
      command.add_option("--views", state->view_count, "Views spaced evenly around each model; default 1")
          ->check(CLI::Range(1, kMaxViews).description(""))
          ->type_name("N");
  CLI::Option* cameras =
      command.add_option("--cameras", state->camera_files, "Instead, the cameras in sidecars or a transforms.json")
          ->type_name("FILE")
          ->multi_option_policy(kAll)
          ->excludes(views);
  const auto add_format = [&](const std::string& flag, std::string& format, const std::vector<std::string>& choices) {
    command.add_option(flag, format, "Default " + format)->check(CLI::IsMember(choices))->type_name("NAME");
  };
  add_format("--color-format", state->color_format, {"png", "jpg", "exr"});
  add_format("--depth-format", state->depth_format, {"npy", "png", "exr", "pfm", "none"});
  add_format("--ids-format", state->ids_format, {"png", "npy", "none"});
  command.add_flag("--normals", state->normals, "Also write normals");
  command.add_flag("--shadow-mask", state->shadow_mask, "Also write shadow masks");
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
  command.footer(R"(Examples:
  penumbra batch models/ --views 24 --resolution 640,480 --contact-sheet --output dataset/
  penumbra batch 'parts/**/*.stl' --up +Z --no-background --depth-format none --output thumbnails/
  penumbra batch chair.glb --cameras transforms.json --ray auto --output chair/)");
  command.callback([state] { state->run(); });
}

}  // namespace penumbra::cli
