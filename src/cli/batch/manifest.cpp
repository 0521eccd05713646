// The manifest as JSON.
#include "cli/batch/manifest.hpp"

#include <fmt/core.h>

#include <charconv>
#include <filesystem>

#include "base/assert.hpp"
#include "base/settings.hpp"

namespace penumbra::cli {
namespace {

using output::Json;

constexpr std::string_view kManifestFormat = "penumbra-batch";
constexpr size_t kChecksumDigits = 8;

// One string, because a list would take a line for each of millions of files.
std::string checksums_text(std::span<const Checksum> checksums) {
  while (!checksums.empty() && checksums.back() == 0) checksums = checksums.first(checksums.size() - 1);
  std::string digits;
  for (const Checksum checksum : checksums) digits += fmt::format("{:08x}", checksum);
  return digits;
}

std::vector<Checksum> parse_checksums(std::string_view digits) {
  std::vector<Checksum> checksums;
  for (; !digits.empty(); digits.remove_prefix(kChecksumDigits)) {
    const std::string_view one = digits.substr(0, kChecksumDigits);
    if (std::from_chars(one.begin(), one.end(), checksums.emplace_back(), 16).ptr != one.begin() + kChecksumDigits) {
      scene::fail("a model's checksums are damaged");
    }
  }
  return checksums;
}

Json model_form(const BatchModel& model) {
  Json form = model.report;
  form.update({{"source", model.source},
               {"relative_source", model.relative_source},
               {"folder", model.folder},
               {"bytes", model.bytes},
               {"modified", model.modified},
               {"status", model.status},
               {"error", model.error},
               {"release", model.release},
               {"checksums", checksums_text(model.checksums)}});
  if (model.unrecorded_since != 0) form["unrecorded_since"] = model.unrecorded_since;
  return form;
}

BatchModel parse_model(const Json& form) {
  return {.source = form.at("source"),
          .relative_source = form.value("relative_source", ""),
          .folder = form.at("folder"),
          .bytes = form.value("bytes", int64_t{0}),
          .modified = form.value("modified", int64_t{0}),
          .status = form.value("status", ""),
          .error = form.value("error", ""),
          .release = form.value("release", ""),
          .report = form.get<LoadReport>(),
          .unrecorded_since = form.value("unrecorded_since", int64_t{0}),
          .checksums = parse_checksums(form.value("checksums", ""))};
}

// Files are deleted by these names, so none may lead out of the batch's folder.
void check_name(const std::string& name, std::string_view kind) {
  if (name.empty() || name[0] == '.' || name.find_first_of(std::string_view("/\0", 2)) != std::string::npos) {
    scene::fail("'", scene::one_line(name), "' is not the name of ", kind);
  }
}

void validate(const Manifest& manifest) {
  if (manifest.slot_count() == 0) scene::fail("it has no views");
  for (size_t slot = 0; slot < manifest.slot_count(); ++slot) check_name(manifest.file_name(slot), "a view's file");
  for (const BatchModel& model : manifest.models) {
    check_name(model.folder, "a model's folder");
    if (model.checksums.size() > manifest.slot_count()) scene::fail("a model has more checksums than files");
  }
}

// What the models may read, and may lack, is left out: each model's own record shows whether that changes it.
Json look_of(const Manifest& manifest, int oldest_version) {
  BatchSettings settings = manifest.settings;
  // Each model's record also shows which HDRI lit it.
  settings.hdri_digest.clear();
  if (!settings.options.hdri_file.empty()) settings.options.hdri_file = "given";
  if (oldest_version == 1) {
    // The same flags then gave these other values.
    if (settings.options.shadows == render::ShadowMode::kAuto) settings.options.shadows = render::ShadowMode::kPcf16;
    for (scene::Light& light : settings.options.lights) {
      if (manifest.version == 1) light.intensity = scene::Light().intensity;
    }
  }
  settings.model.confine.clear();
  settings.options.allow_missing = false;
  settings.background_file.clear();  // Its checksum counts, wherever it lies.
  return settings;
}

std::string first_difference(const Json& one, const Json& other, const std::string& name) {
  return one == other ? "" : name + Json::diff(one, other)[0]["path"].get<std::string>();
}

bool have_same_contents(const std::vector<scene::SourceFile>& one, const std::vector<scene::SourceFile>& other) {
  return std::ranges::equal(one, other, {}, &scene::SourceFile::digest, &scene::SourceFile::digest);
}

}  // namespace

void BatchModel::set_checksum(size_t slot, Checksum checksum) {
  checksums.resize(std::max(checksums.size(), slot + 1));
  checksums[slot] = checksum;
}

bool BatchModel::has_views() const {
  return std::ranges::any_of(checksums, [](Checksum checksum) { return checksum != 0; });
}

bool BatchModel::take_reading(const LoadReport& fresh) {
  if (has_views()) return have_same_contents(report.files, fresh.files);
  report = fresh;
  release = version();
  unrecorded_since = 0;
  return true;
}

std::vector<std::string> BatchModel::input_paths() const {
  std::vector<std::string> paths{source};
  for (const scene::SourceFile& file : report.files) {
    paths.push_back((std::filesystem::path(source).parent_path() / file.path).lexically_normal());
  }
  return paths;
}

std::string Manifest::file_name(size_t slot) const {
  return views[slot / settings.files.size()].name + settings.files[slot % settings.files.size()].path;
}

std::vector<size_t> Manifest::missing_views(const BatchModel& model) const {
  PENUMBRA_ASSERT(!settings.files.empty());
  std::vector<size_t> missing;
  for (size_t slot = 0; slot < slot_count(); ++slot) {
    const size_t view = slot / settings.files.size();
    if (model.checksum(slot) == 0 && (missing.empty() || missing.back() != view)) missing.push_back(view);
  }
  return missing;
}

BatchTask Manifest::task(size_t index, const BatchModel& model, std::span<const size_t> wanted_views,
                         const std::string& folder) const {
  BatchTask task{index, model.source, folder, settings, {}, model.folder};
  for (const size_t view : wanted_views) {
    task.views.emplace_back(view, views[view]);
    if (settings.options.outputs.flow) task.next_views.push_back(views[(view + 1) % views.size()]);
  }
  return task;
}

Manifest parse_manifest(std::string_view text) {
  try {
    const Json form = output::parse_json(text);
    if (!form.contains("format") || form["format"] != kManifestFormat) {
      scene::fail("it is not the manifest of a Penumbra batch");
    }
    if (form.at("version") > kManifestVersion) {
      scene::fail("it is from a newer Penumbra; this one reads format version ", kManifestVersion);
    }
    Manifest manifest{.version = form.at("version"),
                      .settings = form.at("settings").get<BatchSettings>(),
                      .views = form.at("views").get<std::vector<BatchView>>(),
                      .contact_sheet = form.value("contact_sheet", Checksum{0})};
    for (const Json& model : form.at("models")) manifest.models.push_back(parse_model(model));
    validate(manifest);
    return manifest;
  } catch (const Json::exception& failure) {
    scene::fail(output::describe(failure));
  }
}

std::string manifest_text(const Manifest& manifest) {
  Json form{{"format", kManifestFormat}, {"version", kManifestVersion}, {"settings", manifest.settings},
            {"views", manifest.views},   {"models", Json::array()},     {"contact_sheet", manifest.contact_sheet}};
  for (const BatchModel& model : manifest.models) form["models"].push_back(model_form(model));
  return output::json_text(form, 1) + "\n";
}

std::string first_difference(const Manifest& one, const Manifest& other) {
  const int oldest_version = std::min(one.version, other.version);
  std::string difference = first_difference(look_of(one, oldest_version), look_of(other, oldest_version), "settings");
  if (difference.empty() && one.views.size() != other.views.size()) return "the number of views";
  for (size_t i = 0; difference.empty() && i < one.views.size(); ++i) {
    BatchView view = one.views[i];
    // Version 1 does not say whether a resolution was given, and framed each view of an orbit by itself.
    if (oldest_version == 1) {
      view.shaped_by_camera = other.views[i].shaped_by_camera;
      view.camera.fit = other.views[i].camera.fit;
    }
    difference = first_difference(view, other.views[i], scene::text("views/", i));
  }
  return difference;
}

}  // namespace penumbra::cli
