// Each view is a group of the folder's ledger, whose note is the release that drew it.
#include "dataset/writer.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "base/settings.hpp"
#include "dataset/exporter.hpp"
#include "output/sidecar.hpp"

namespace penumbra::dataset {
namespace {

constexpr std::string_view kViewGroup = "view ";
constexpr const char* kSettingsGroup = "settings";
constexpr const char* kViewFolder = "views";
constexpr size_t kViewsInBopScene = 1000;
constexpr size_t kMostViews = 1'000'000 * kViewsInBopScene;

std::string view_group(size_t index) { return fmt::format("{}{:010}", kViewGroup, index); }
std::string view_name(size_t index) { return fmt::format("{:06}", index); }

std::string settings_text(const WriterSettings& settings) {
  const auto& [formats, view, overwrite] = settings;
  return output::json_text({{"nerf", formats.nerf},
                            {"coco", formats.coco},
                            {"bop", formats.bop},
                            {"metres_per_unit", formats.metres_per_unit},
                            {"color_format", view.color},
                            {"depth_format", view.depth},
                            {"ids_format", view.ids}});
}

render::Outputs outputs_of(const render::Frame& frame) {
  return {.color = true,
          .depth = !frame.depth.empty(),
          .ids = !frame.ids.empty(),
          .normals = !frame.normals.empty(),
          .shadow_mask = !frame.shadow_mask.empty(),
          .ambient_occlusion = !frame.ambient_occlusion.empty(),
          .albedo = !frame.albedo.empty(),
          .camera_normals = !frame.camera_normals.empty(),
          .ray_distance = !frame.ray_distance.empty(),
          .flow = !frame.flow.empty(),
          .instance_ids = !frame.instance_ids.empty(),
          .class_ids = !frame.class_ids.empty(),
          .instances = frame.instances.has_value()};
}

}  // namespace

struct Writer::State {
  State(const std::string& path, WriterSettings given)
      : settings(std::move(given)), folder(path), exporter(folder, settings.formats) {}

  // Before the first change.
  void begin() {
    if (std::exchange(has_begun, true)) return;
    if (std::exchange(settings.overwrite, false)) {
      exporter.withdraw({});
      folder.remove_if([](const std::string& group) { return group.starts_with(kViewGroup); });
    }
    std::ignore = folder.put({{kSettingsGroup, 0, {}, settings_text(settings)}});
  }

  [[nodiscard]] Sequence stored_views() const {
    Sequence sequence{kViewFolder, "." + settings.view_formats.color, ".depth." + settings.view_formats.depth};
    bool all_have_depth = true;
    for (const auto& [group, record] : folder.records()) {
      if (!group.starts_with(kViewGroup) || !folder.find(group)) continue;
      const size_t index = std::strtoull(&group[kViewGroup.size()], nullptr, 10);
      sequence.views.push_back({view_name(index), scene::digest_of(output::json_text(record.files)), index,
                                index / kViewsInBopScene, index % kViewsInBopScene});
      all_have_depth &= record.files.contains(sequence.path_of(sequence.views.back(), sequence.depth_ending));
    }
    if (!all_have_depth) sequence.depth_ending.clear();
    return sequence;
  }

  WriterSettings settings;
  output::OwnedFolder folder;
  Exporter exporter;
  bool has_begun = false;
  bool has_withdrawn = false;
};

Writer::Writer(const std::string& folder, const WriterSettings& settings) {
  validate(settings.formats, settings.view_formats);
  output::outputs_for(view_files({.depth = true, .ids = true}, settings.view_formats));
  if (scene::stamp_of(folder + "/manifest.json").exists())
    scene::fail(scene::one_line(folder), " holds a batch; choose another folder");
  state_ = std::make_unique<State>(folder, settings);
  const output::OwnedFolder::Record* earlier = state_->folder.find(kSettingsGroup);
  if (earlier && !settings.overwrite && earlier->note != settings_text(settings)) {
    scene::fail(scene::one_line(folder), " holds a data set with other settings, ", scene::one_line(earlier->note),
                "; choose another folder, or overwrite it");
  }
}

Writer::~Writer() = default;

render::Outputs Writer::outputs() const {
  const WriterSettings& settings = state_->settings;
  const bool is_linear = settings.view_formats.color == "exr";
  return {.color = !is_linear,
          .linear_color = is_linear,
          .depth = settings.formats.bop,
          .instances = settings.formats.bop || settings.formats.coco};
}

bool Writer::has(size_t index) const { return !state_->settings.overwrite && state_->folder.find(view_group(index)); }

bool Writer::mixes_releases() const {
  return !state_->settings.overwrite && std::ranges::any_of(state_->folder.records(), [](const auto& entry) {
    return entry.first.starts_with(kViewGroup) && entry.second.note != version();
  });
}

void Writer::add(size_t index, const render::Frame& frame) {
  if (!frame.scene) scene::fail("the frame has no scene");
  add(index, frame, output::sidecar_text(frame), *frame.inputs);
}

void Writer::add(size_t index, const render::Frame& frame, std::string sidecar, std::span<const std::string> inputs) {
  State& state = *state_;
  if (index >= kMostViews) scene::fail("a view's index must be less than ", kMostViews);
  const render::Outputs needed = outputs();
  if (needed.instances && !frame.instances) scene::fail("the frame was rendered without instances");
  if (needed.depth && frame.depth.empty()) scene::fail("the frame was rendered without depth");
  validate(state.settings.formats, frame.camera);
  std::vector<output::Destination> destinations = view_files(outputs_of(frame), state.settings.view_formats);
  for (output::Destination& file : destinations) file.path = scene::text(kViewFolder, "/", view_name(index), file.path);
  output::FileGroup group{view_group(index), 0,
                          output::encode_frame(frame, std::span(destinations).first(destinations.size() - 1)),
                          std::string(version())};
  group.files.push_back({destinations.back().path, std::move(sidecar)});

  state.folder.protect(inputs);
  state.begin();
  if (state.settings.formats.bop && frame.scene) {
    std::vector<scene::Body> bodies = scene::bodies_of(*frame.scene);
    std::erase_if(bodies, [&](const scene::Body& body) {
      return !std::ranges::binary_search(*frame.instances, body.instance_id, {}, &render::Instance::id);
    });
    state.exporter.store_models(*frame.scene, bodies);
  } else if (state.settings.formats.bop) {
    state.exporter.check_models(*frame.instances);
  }
  // If the loop were cut short, the lists would describe a view that is no more.
  if (state.folder.records().contains(group.name) && !std::exchange(state.has_withdrawn, true))
    state.exporter.withdraw_lists();
  std::vector<output::FileGroup> groups;
  groups.push_back(std::move(group));
  for (const std::string& error : state.folder.put(std::move(groups))) scene::fail(error);
}

void Writer::add_models(scene::Scene scene) {
  if (!state_->settings.formats.bop) return;
  // A hidden part of an instance is no part of its shape.
  const std::vector<scene::Node>& nodes = scene.model().nodes;
  for (size_t i = 0; i < nodes.size(); ++i) {
    if (scene.model().is_labelled && nodes[i].instance_id <= 0) continue;
    for (int above = static_cast<int>(i); above != scene::kNone; above = nodes[above].parent)
      scene.set_visible(nodes[above].key, true);
  }
  state_->folder.protect(*scene.snapshot()->inputs);
  state_->begin();
  state_->exporter.store_models(*scene.snapshot(), scene::bodies_of(*scene.snapshot()));
}

void Writer::finish() {
  // With nothing added, there is nothing to overwrite with.
  if (!state_->settings.overwrite) {
    const Sequence views = state_->stored_views();
    if (!views.views.empty()) state_->exporter.write({&views, 1});
  }
  state_->folder.finish();
}

}  // namespace penumbra::dataset
