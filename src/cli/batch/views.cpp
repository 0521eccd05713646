// A view is named by its number, or after its photograph.
#include "cli/batch/views.hpp"

#include <fmt/core.h>

#include <filesystem>
#include <set>

#include "cli/flag_values.hpp"
#include "scene/paths.hpp"

namespace penumbra::cli {
namespace {

// Without its ending, and with its folders joined to it.
std::string name_after(const std::string& photograph) {
  std::string name = output::as_utf8(std::filesystem::path(photograph).replace_extension());
  std::ranges::replace_if(name, [](char letter) { return letter == '/' || letter == '\\' || letter == '\0'; }, '_');
  return name.empty() || name[0] == '.' ? "_" + name : name;
}

// No two of a model's files may have one name, even in another case.
void tell_apart(std::span<BatchView> views, std::span<const output::Destination> files) {
  std::set<std::string> taken{"transforms.json", "transforms_train.json", "transforms_test.json"};
  for (BatchView& view : views) {
    const std::string wanted = view.name;
    const auto is_taken = [&](const output::Destination& file) {
      return taken.contains(scene::lower_case(view.name + file.path));
    };
    for (int repeat = 2; std::ranges::any_of(files, is_taken); ++repeat) view.name = scene::text(wanted, "-", repeat);
    for (const output::Destination& file : files) taken.insert(scene::lower_case(view.name + file.path));
  }
}

}  // namespace

CLI::Option* ViewFlags::add_to(CLI::App& command) {
  CLI::Option* views = command.add_option("--views", count, "Views around each model, all at one distance; default 1")
                           ->check(CLI::Range(1, render::kMaxViews).description(""))
                           ->type_name("N");
  CLI::Option* places = add_choice(command, "--view-pattern", pattern, render::kViewPatternNames, "Where they stand");
  command.add_option("--seed", seed, "Of the random pattern; default 0")->type_name("N")->needs(places);
  return command
      .add_option("--cameras", camera_files, "Instead, the cameras in sidecars, a transforms.json or a COLMAP folder")
      ->type_name("PATH")
      ->multi_option_policy(CLI::MultiOptionPolicy::TakeAll)
      ->excludes(views, places);
}

std::vector<BatchView> ViewFlags::choose(const PictureFlags& flags, std::span<const output::Destination> files,
                                         std::vector<std::string>& read) const {
  std::vector<BatchView> views;
  bool has_names = false;
  for (const std::string& path : output::without_repeated_cameras(camera_files)) {
    const std::vector<output::StoredCamera> cameras = output::read_cameras(path, flags.pose_axes);
    scene::append_all(read, output::inputs_of(path, cameras));
    for (const output::StoredCamera& stored : cameras) {
      BatchView& view = views.emplace_back();
      view.camera = flags.apply(stored, view.resolution);
      view.shaped_by_camera =
          !stored.resolution && !flags.has_resolution && view.camera.lens == render::LensModel::kEquirectangular;
      if (!stored.name.empty()) view.name = name_after(stored.name);
      has_names |= !stored.name.empty();
    }
  }
  if (camera_files.empty()) {
    const bool has_shape = flags.camera.index || flags.camera.lens == render::LensModel::kEquirectangular;
    for (const render::CameraRequest& camera : render::views_around(flags.camera, pattern, count, seed)) {
      views.push_back({.camera = camera,
                       .resolution = flags.options.resolution,
                       .shaped_by_camera = has_shape && !flags.has_resolution});
    }
  }
  if (views.size() > render::kMaxViews) scene::fail("there are more cameras than the limit of ", render::kMaxViews);
  for (size_t i = 0; i < views.size(); ++i) {
    if (views[i].name.empty()) views[i].name = fmt::format("{:05}", i);
  }
  if (has_names) tell_apart(views, files);
  return views;
}

}  // namespace penumbra::cli
