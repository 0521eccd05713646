// penumbra animate: a turntable or a model's animation, as a GIF, a video or numbered frames.
#include <cmath>

#include "base/settings.hpp"
#include "cli/batch/progress.hpp"
#include "cli/batch/task.hpp"
#include "cli/commands.hpp"
#include "cli/flag_values.hpp"
#include "output/video.hpp"
#include "render/renderer.hpp"
#include "render/view_patterns.hpp"
#include "scene/formats.hpp"
#include "scene/paths.hpp"

namespace penumbra::cli {
namespace {

double duration_of(const scene::Animation& animation) {
  float end = 0;
  for (const scene::Channel& channel : animation.channels) end = std::max(end, channel.times.back());
  return end;
}

struct AnimateCommand {
  std::string model;
  std::string path;
  double rate = 25;
  int count = 0;
  bool turntable = false;
  PictureFlags flags;

  [[nodiscard]] int animation() const { return flags.model.animation_index.value_or(0); }

  void pose(scene::Scene& scene, int frame) const {
    scene.animate(frame / rate, animation());
    if (!flags.model.joints.empty()) scene.set_joints(flags.model.joints);
  }

  // A stand-in for all the places where the model comes. The camera and the ground go by it, and so stay still.
  [[nodiscard]] std::shared_ptr<const scene::Snapshot> reach_of(scene::Scene scene) const {
    std::vector<glm::dvec3> corners;
    for (int frame = 0; frame < count; ++frame) {
      pose(scene, frame);
      if (scene.snapshot()->bounds.empty()) continue;
      for (const glm::dvec3& corner : scene.snapshot()->bounds.corners()) corners.push_back(corner);
    }
    scene::Geometry points{.topology = scene::Topology::kPoints};
    scene::set_positions(points, corners);
    scene::Scene stand_in;
    stand_in.set_up(scene.model().up);
    stand_in.add_mesh("reach", std::move(points));
    return stand_in.snapshot();
  }

  // Of all that the frames depend on.
  [[nodiscard]] std::string description_of(const scene::Scene& scene) const {
    output::Json form{version(), flags.model, flags.options, flags.camera, flags.driver, rate, count, turntable};
    for (const scene::SourceFile& file : scene.model().source_files) form.push_back(file.digest);
    if (!flags.background_file.empty()) form.push_back(scene::digest_of(output::read_file(flags.background_file)));
    if (!flags.options.hdri_file.empty()) form.push_back(scene::digest_of_file(flags.options.hdri_file));
    return output::json_text(form);
  }

  void run() {
    constexpr double kSecondsInTurn = 4;
    flags.finish();
    output::VideoWriter video(path, rate);
    scene::Scene scene = open_model(model, flags.model, true);
    video.protect(*render::inputs_of(*scene.snapshot(), flags.options));
    if (!flags.background_file.empty()) video.protect({{scene::absolute_path(flags.background_file)}});
    std::ranges::for_each(warnings_of(scene, flags.options), print_warning);

    const bool has_animation = !scene.model().animations.empty() && !flags.model.animation_time;
    const double duration = has_animation ? duration_of(scene.model().animations[animation()]) : 0;
    turntable |= duration == 0;
    if (count == 0)
      count = static_cast<int>(
          std::clamp(std::round((duration > 0 ? duration : kSecondsInTurn) * rate), 1.0, render::kMaxViews + 1.0));
    if (count > render::kMaxViews)
      scene::fail("the animation has more frames than the limit of ", render::kMaxViews, "; give --frames");
    const std::vector<render::CameraRequest> cameras =
        turntable ? render::views_around(flags.camera, render::ViewPattern::kOrbit, count)
                  : std::vector(count, flags.camera);
    flags.choose_camera(*scene.snapshot());
    const std::shared_ptr<const scene::Snapshot> reach = duration > 0 ? reach_of(scene) : scene.snapshot();

    const std::string description = description_of(scene);
    render::Renderer renderer(flags.driver);
    Progress progress(count, "frames");
    for (int frame = 0; frame < count; ++frame, progress.advance(1)) {
      const uint64_t stamp = scene::digest_of(scene::text(description, frame));
      if (video.keeps_next(stamp)) continue;
      std::shared_ptr<const scene::Snapshot> posed = reach;
      if (duration > 0) {
        pose(scene, frame);
        scene::Snapshot steady = *scene.snapshot();
        steady.bounds.add(reach->bounds);
        posed = std::make_shared<const scene::Snapshot>(std::move(steady));
      }
      const render::Camera camera =
          render::choose_camera(flags.camera.index ? *posed : *reach, cameras[frame], flags.options.resolution);
      video.add(renderer.render(posed, camera, flags.options), stamp);
    }
    video.finish();
  }
};

}  // namespace

void add_animate_command(CLI::App& app) {
  const auto state = std::make_shared<AnimateCommand>();
  CLI::App& command =
      *app.add_subcommand("animate", "Draw a model's animation or a turntable: a GIF, a video or numbered frames");
  command.add_option("model", state->model, std::string(scene::kFormatNames))->type_name("FILE")->required();
  command
      .add_option("-o,--output", state->path,
                  "A .gif; an .mp4, .mov, .mkv or .webm, through ffmpeg; or a folder for the frames")
      ->type_name("PATH")
      ->required();
  add_number(command, "--fps", "RATE", state->rate, "Frames in a second; default 25");
  command.add_option("--frames", state->count, "How many; default the whole animation, or a turn in four seconds")
      ->check(CLI::Range(1, render::kMaxViews).description(""))
      ->type_name("N");
  command.add_flag("--turntable", state->turntable,
                   "Go once around the model; the default if it has no animation, or with --animation-time");
  state->flags.add_to(command);
  command.footer(R"(Examples:
  penumbra animate part.stl --up +Z --resolution 480,480 --output part.gif
  penumbra animate fox.glb --animation-index 2 --fps 30 --output run.mp4
  penumbra animate fox.glb --turntable --no-background --output frames/)");
  command.callback([state] { state->run(); });
}

}  // namespace penumbra::cli
