// penumbra compare-shadows: one sheet of every mode.
#include <fmt/core.h>

#include <chrono>

#include "cli/commands.hpp"
#include "cli/picture_flags.hpp"
#include "output/canvas.hpp"
#include "output/files.hpp"
#include "render/renderer.hpp"

namespace penumbra::cli {
namespace {

constexpr render::Resolution kCrop{60, 36};

struct TimedFrame {
  render::Frame frame;
  double milliseconds = INFINITY;
};

// The fastest of a few frames, each with its shadow map drawn anew.
TimedFrame time_frame(render::Renderer& renderer, const scene::Snapshot& scene, const render::Camera& camera,
                      const render::Options& options) {
  constexpr int kFrames = 6;
  TimedFrame timed;
  for (int i = 0; i < kFrames; ++i) {
    const auto unseen = std::make_shared<const scene::Snapshot>(scene);
    const auto start = std::chrono::steady_clock::now();
    timed.frame = renderer.render(unseen, camera, options);
    const std::chrono::duration<double, std::milli> taken = std::chrono::steady_clock::now() - start;
    timed.milliseconds = std::min(timed.milliseconds, taken.count());
  }
  return timed;
}

// The top-left corner of the crop in which a hard and a filtered shadow differ most.
glm::ivec2 busiest_corner(const render::Frame& hard, const render::Frame& filtered, render::Resolution crop) {
  const auto [width, height] = hard.resolution;
  glm::ivec2 best((width - crop.width) / 2, (height - crop.height) / 2);
  int most = 0;
  for (int top = 0; top + crop.height <= height; top += std::max(crop.height / 4, 1)) {
    for (int left = 0; left + crop.width <= width; left += std::max(crop.width / 4, 1)) {
      int difference = 0;
      for (int i = 0; i < crop.width * crop.height; ++i) {
        const size_t green = 4 * (static_cast<size_t>(top + i / crop.width) * width + left + i % crop.width) + 1;
        difference += std::abs(hard.color[green] - filtered.color[green]);
      }
      if (difference > most) best = {left, top};
      most = std::max(most, difference);
    }
  }
  return best;
}

std::vector<uint8_t> cropped(const render::Frame& frame, glm::ivec2 corner, render::Resolution crop) {
  std::vector<uint8_t> rgba;
  for (int y = corner.y; y < corner.y + crop.height; ++y) {
    const uint8_t* row = &frame.color[4 * (static_cast<size_t>(y) * frame.resolution.width + corner.x)];
    rgba.insert(rgba.end(), row, row + 4 * crop.width);
  }
  return rgba;
}

output::Canvas lay_out_sheet(std::span<const TimedFrame> modes) {
  constexpr int kColumns = 4;
  constexpr int kMagnification = 6;
  constexpr int kWidth = kCrop.width * kMagnification;
  constexpr int kGap = 12;
  constexpr int kLabelHeight = 30;
  constexpr output::Rgb kMark{220, 60, 40};
  const render::Resolution full = modes.front().frame.resolution;
  const render::Resolution crop{std::min(kCrop.width, full.width), std::min(kCrop.height, full.height)};
  const double scale = double{kWidth} / std::max(full.width, full.height);
  const render::Resolution small{std::max(static_cast<int>(full.width * scale), 1),
                                 std::max(static_cast<int>(full.height * scale), 1)};
  const auto frame_of = [&](render::ShadowMode mode) -> const render::Frame& {
    return modes[static_cast<size_t>(mode)].frame;
  };
  const glm::ivec2 corner =
      busiest_corner(frame_of(render::ShadowMode::kHard), frame_of(render::ShadowMode::kPcf16), crop);

  const glm::ivec2 cell(kWidth + kGap, kLabelHeight + small.height + crop.height * kMagnification + kGap);
  const int count = static_cast<int>(modes.size());
  output::Canvas sheet({kColumns * cell.x + kGap, (count + kColumns - 1) / kColumns * cell.y + kGap});
  for (int i = 0; i < count; ++i) {
    const glm::ivec2 at = glm::ivec2(i % kColumns, i / kColumns) * cell + glm::ivec2(kGap, kLabelHeight + kGap / 2);
    sheet.draw_text(fmt::format("{}: {:.1f} ms", render::kShadowModeNames[i], modes[i].milliseconds),
                    at - glm::ivec2(0, 8), 18);
    sheet.draw_picture({full, modes[i].frame.color}, at, small);
    sheet.draw_picture({crop, cropped(modes[i].frame, corner, crop)}, at + glm::ivec2(0, small.height + kGap / 3),
                       {crop.width * kMagnification, crop.height * kMagnification});
    const glm::dvec2 first = glm::dvec2(at) + glm::dvec2(corner) * scale;
    const glm::dvec2 last = first + glm::dvec2(crop.width, crop.height) * scale;
    for (const glm::dvec2& other : {glm::dvec2(first.x, last.y), glm::dvec2(last.x, first.y)}) {
      sheet.draw_line(first, other, 1, kMark);
      sheet.draw_line(other, last, 1, kMark);
    }
  }
  return sheet;
}

struct CompareShadowsCommand {
  std::string model;
  std::string path;
  PictureFlags flags;

  void run() {
    flags.finish();
    output::check_output_paths({&path, 1}, {&flags.background_file, 1});
    output::Canvas::check_name(path);
    const scene::Scene scene = open_model(model, flags.model);
    output::check_output_paths({&path, 1}, *render::inputs_of(*scene.snapshot(), flags.options));
    std::ranges::for_each(warnings_of(scene, flags.options), print_warning);
    const render::Camera camera = flags.choose_camera(*scene.snapshot());
    render::Renderer renderer(flags.driver);
    std::vector<TimedFrame> modes;
    for (size_t mode = 0; mode < static_cast<size_t>(render::ShadowMode::kAuto); ++mode) {
      flags.options.shadows = static_cast<render::ShadowMode>(mode);
      modes.push_back(time_frame(renderer, *scene.snapshot(), camera, flags.options));
    }
    output::write_files({{{path, lay_out_sheet(modes).encode(path)}}});
  }
};

}  // namespace

void add_compare_shadows_command(CLI::App& app) {
  const auto state = std::make_shared<CompareShadowsCommand>();
  CLI::App& command = *app.add_subcommand(
      "compare-shadows", "Draw a sheet of every shadow mode, with a magnified crop and the time of each");
  command.add_option("model", state->model, "A model file")->type_name("FILE")->required();
  command.add_option("-o,--output", state->path, "The sheet: .png or .jpg, or - for PNG on stdout")
      ->type_name("FILE")
      ->required();
  state->flags.add_to(command);
  command.remove_option(command.get_option("--shadows"));
  command.footer("Example:\n  penumbra compare-shadows arm.glb --shadow-map-size 512 --output modes.png");
  command.callback([state] { state->run(); });
}

}  // namespace penumbra::cli
