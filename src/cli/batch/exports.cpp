// Each model is a sequence, and in BOP a scene, with its place in the manifest for its number.
#include "cli/batch/exports.hpp"

#include "dataset/exporter.hpp"

namespace penumbra::cli {
namespace {

bool has_all_views(const Manifest& manifest, const BatchModel& model) {
  return model.has_views() && manifest.missing_views(model).empty();
}

dataset::Sequence sequence_of(const Manifest& manifest, size_t index) {
  const BatchModel& model = manifest.models[index];
  const std::vector<output::Destination>& files = manifest.settings.files;
  const auto depth = std::ranges::find(files, output::Product::kDepth, &output::Destination::product);
  dataset::Sequence sequence{model.folder, files[0].path, depth == files.end() ? "" : depth->path};
  for (size_t view = 0; view < manifest.views.size(); ++view) {
    const std::string_view checksums(reinterpret_cast<const char*>(&model.checksums[view * files.size()]),
                                     files.size() * sizeof(Checksum));
    sequence.views.push_back(
        {manifest.views[view].name, scene::digest_of(checksums), index * manifest.views.size() + view, index, view});
  }
  return sequence;
}

dataset::Exporter exporter_for(output::OwnedFolder& folder, const Manifest& manifest,
                               std::span<const std::string> inputs) {
  folder.protect(inputs);
  for (const BatchModel& model : manifest.models) folder.protect(model.input_paths());
  dataset::Formats formats = manifest.settings.formats;
  formats.nerf = true;
  return {folder, formats};
}

}  // namespace

void withdraw_exports(const BatchFolder& folder, const Manifest& manifest, std::span<const std::string> inputs) {
  if (!scene::stamp_of(folder.path_of(output::OwnedFolder::kLedgerName)).exists()) return;
  std::vector<dataset::Sequence> unchanged;
  for (size_t i = 0; i < manifest.models.size(); ++i) {
    if (has_all_views(manifest, manifest.models[i])) unchanged.push_back(sequence_of(manifest, i));
  }
  output::OwnedFolder owned(folder.path());
  exporter_for(owned, manifest, inputs).withdraw(unchanged);
  owned.finish();
}

void write_exports(const BatchFolder& folder, const Manifest& manifest, std::span<const size_t> surveyed,
                   std::span<const std::string> inputs) {
  const std::set<size_t> checked(surveyed.begin(), surveyed.end());
  std::vector<dataset::Sequence> done;
  std::vector<dataset::Sequence> kept;
  for (size_t i = 0; i < manifest.models.size(); ++i) {
    const BatchModel& model = manifest.models[i];
    if (!has_all_views(manifest, model)) continue;
    const auto is_there = [&](const BatchView& view) {
      return scene::stamp_of(folder.path_of(model, view.name + ".json")).exists();
    };
    if (!checked.contains(i) && !std::ranges::all_of(manifest.views, is_there)) continue;
    // The folders of version 1 stay as that release left them.
    (model.status == "done" && model.unrecorded_since == 0 ? done : kept).push_back(sequence_of(manifest, i));
  }
  const auto scene_of = [&](const dataset::Sequence& sequence) {
    const size_t index = sequence.views[0].bop_scene;
    return open_model(manifest.task(index, manifest.models[index], {}, "")).snapshot();
  };
  output::OwnedFolder owned(folder.path());
  try {
    exporter_for(owned, manifest, inputs).write(done, kept, scene_of);
  } catch (const scene::Error&) {
    owned.finish();
    throw;
  }
  owned.finish();
}

}  // namespace penumbra::cli
