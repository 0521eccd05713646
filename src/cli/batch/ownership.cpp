// Checksums, and failing those, sidecars.
#include "cli/batch/ownership.hpp"

#include <filesystem>

#include "output/cut_short.hpp"

namespace penumbra::cli {
namespace {

namespace fs = std::filesystem;

bool is_sidecar_of_a_view(const fs::path& path, const Manifest& manifest) {
  const std::string name = path.stem();
  if (path.extension() != ".json") return false;
  const bool is_number = name.find_first_not_of("0123456789") == std::string::npos;
  if (!is_number && std::ranges::find(manifest.views, name, &BatchView::name) == manifest.views.end()) return false;
  const scene::MappedFile file(path);
  const output::Json form = output::Json::parse(file.bytes().value_or(""), nullptr, false);
  return form.contains("format") && form["format"] == output::kSidecarFormat;
}

}  // namespace

FileState state_of(const std::string& path, Checksum recorded, int64_t trusted_before) {
  using enum FileState;
  std::error_code ignored;
  if (!fs::exists(fs::symlink_status(path, ignored))) return kAbsent;
  if (recorded == 0) return kForeign;
  const scene::MappedFile file(path);
  if (!file.bytes()) return kForeign;
  const std::string_view bytes = *file.bytes();
  const std::string extension = scene::extension_of(path);
  if (output::is_cut_short(bytes, extension)) return kCutShort;
  if (recorded == kAnyChecksum || scene::stamp_of(path).changed < trusted_before || checksum_of(bytes) == recorded) {
    return kOwn;
  }
  return extension == "json" && checksum_of(scene::text(bytes, "\n")) == recorded ? kCutShort : kForeign;
}

std::vector<std::string> own_files(const BatchFolder& folder, const Manifest& manifest, const BatchModel& model) {
  std::vector<std::string> paths;
  for (size_t slot = 0; slot < model.checksums.size(); ++slot) {
    std::string path = folder.path_of(model, manifest.file_name(slot));
    const FileState state = state_of(path, model.checksums[slot]);
    if (state == FileState::kOwn || state == FileState::kCutShort) paths.push_back(std::move(path));
  }
  return paths;
}

std::vector<std::string> files_beside_sidecars(const BatchFolder& folder, const Manifest& manifest,
                                               const BatchModel& model) {
  std::vector<std::string> paths;
  std::error_code ignored;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder.path_of(model.folder), ignored)) {
    if (!is_sidecar_of_a_view(entry.path(), manifest)) continue;
    for (const output::Destination& file : manifest.settings.files) {
      std::string path = folder.path_of(model, entry.path().stem().string() + file.path);
      if (fs::is_regular_file(path, ignored)) paths.push_back(std::move(path));
    }
  }
  return paths;
}

std::string input_in_the_way(const BatchModel& model, const std::string& name) {
  return scene::text("cannot write ", model.folder, "/", name, ": it is one of the inputs; choose another folder");
}

std::string foreign_file_in_the_way(const BatchModel& model, const std::string& name) {
  return scene::text(model.folder, "/", name,
                     " is not as this batch wrote it, so it is left alone; move it, or choose another folder");
}

}  // namespace penumbra::cli
