// The files are the record of progress: a view is done if it has them all. So nothing is lost between two saves.
#include "cli/batch/manifest.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>

#include <filesystem>
#include <map>

namespace penumbra::cli {

PENUMBRA_JSON_MEMBERS(BatchModel, source, folder, bytes, modified, status, error, warnings)

namespace {

constexpr std::string_view kManifestFormat = "penumbra-batch";
constexpr int kManifestVersion = 1;
constexpr const char* kManifestName = "manifest.json";

void delete_views(const std::string& folder, std::span<const BatchView> views, const BatchSettings& settings) {
  for (const BatchView& view : views) {
    for (const output::Destination& file : settings.files) {
      std::filesystem::remove(std::filesystem::path(folder) / std::filesystem::path(view.name + file.path).filename());
    }
  }
}

void delete_partial_files(const std::string& folder) {
  std::error_code absent;
  for (const auto& entry : std::filesystem::directory_iterator(folder, absent)) {
    if (entry.path().string().ends_with(output::kPartialSuffix)) std::filesystem::remove(entry);
  }
}

// Names differ in more than case, so that the batch can be copied to any file system.
class FolderNames {
 public:
  bool take(const std::string& name) { return taken_.insert(CLI::detail::to_lower(name)).second; }

  std::string take_for(const std::string& source) {
    std::string stem = std::filesystem::path(source).stem();
    if (stem.empty() || stem.starts_with('.')) stem.insert(0, "model");
    std::string name = stem;
    while (!take(name)) name = scene::text(stem, "-", ++repeats_[stem] + 1);
    return name;
  }

 private:
  std::set<std::string> taken_{kManifestName, "contact-sheet.png"};
  std::map<std::string, size_t> repeats_;
};

}  // namespace

Manifest::Manifest(std::string batch_folder, BatchSettings batch_settings, std::vector<BatchView> batch_views,
                   bool overwrite)
    : folder(std::move(batch_folder)), settings(std::move(batch_settings)), views(std::move(batch_views)) {
  std::error_code error;
  std::filesystem::create_directories(folder, error);
  if (error) scene::fail("cannot make the folder ", folder, ": ", error.message());
  lock_.reset(open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
  if (flock(lock_.get(), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK)
    scene::fail("another batch is writing to ", folder);
  delete_partial_files(folder);
  if (std::filesystem::exists(folder + "/" + kManifestName)) take_up(overwrite);
}

void Manifest::take_up(bool overwrite) {
  const std::string path = folder + "/" + kManifestName;
  const std::string text = output::read_file(path);
  BatchSettings earlier_settings;
  std::vector<BatchView> earlier_views;
  try {
    const output::Json form = output::parse_json(text);
    if (!form.contains("format") || form["format"] != kManifestFormat)
      scene::fail("it is not the manifest of a Penumbra batch");
    if (form.at("version") > kManifestVersion)
      scene::fail("it is from a newer Penumbra; this one reads format version ", kManifestVersion);
    form.at("settings").get_to(earlier_settings);
    form.at("views").get_to(earlier_views);
    form.at("models").get_to(models);
    for (const BatchModel& model : models) {
      if (model.folder.empty() || model.folder[0] == '.' || model.folder.find('/') != std::string::npos) {
        scene::fail("'", model.folder, "' is not the name of a model's folder");
      }
    }
  } catch (const output::Json::exception& failure) {
    scene::fail(path, ": ", output::describe(failure));
  } catch (const scene::Error& failure) {
    scene::fail(path, ": ", failure.what());
  }

  const output::Json changes = output::Json::diff({{"settings", earlier_settings}, {"views", earlier_views}},
                                                  {{"settings", settings}, {"views", views}});
  if (!overwrite && !changes.empty()) {
    scene::fail(folder, " holds a batch that differs in ", changes[0]["path"].get<std::string>().substr(1),
                "; choose another folder, or replace it with --overwrite");
  }
  if (!overwrite) return;
  for (const BatchModel& model : models) delete_views(path_of(model), earlier_views, earlier_settings);
  models.clear();
}

std::vector<size_t> Manifest::include(std::span<const std::string> sources) {
  FolderNames names;
  std::map<std::string, size_t> index_of_source;
  for (size_t i = 0; i < models.size(); ++i) {
    names.take(models[i].folder);
    index_of_source[models[i].source] = i;
  }
  std::vector<size_t> indices;
  for (const std::string& given : sources) {
    const auto source = output::parse_json(output::json_text(given)).get<std::string>();
    const auto [entry, is_new] = index_of_source.try_emplace(source, models.size());
    if (is_new) models.push_back({.source = source, .folder = names.take_for(source)});
    BatchModel& model = models[indices.emplace_back(entry->second)];

    struct stat file{};
    const bool exists = stat(given.c_str(), &file) == 0;
    const int64_t modified = file.st_mtim.tv_sec * 1'000'000'000 + file.st_mtim.tv_nsec;
    if (!is_new && exists && (std::cmp_not_equal(file.st_size, model.bytes) || modified != model.modified)) {
      delete_views(path_of(model), views, settings);
      model.warnings.clear();
    }
    if (exists) std::tie(model.bytes, model.modified) = std::pair(file.st_size, modified);
    model.status = "pending";
    model.error = source == given ? "" : "its path is not UTF-8";
    delete_partial_files(path_of(model));
  }
  return indices;
}

std::vector<size_t> Manifest::missing_views(const BatchModel& model) const {
  std::set<std::string> present;
  std::error_code absent;
  for (const auto& entry : std::filesystem::directory_iterator(path_of(model), absent))
    present.insert(entry.path().filename());
  std::vector<size_t> missing;
  for (size_t view = 0; view < views.size(); ++view) {
    const auto is_present = [&](const output::Destination& file) {
      return present.contains(views[view].name + file.path);
    };
    if (!std::ranges::all_of(settings.files, is_present)) missing.push_back(view);
  }
  return missing;
}

void Manifest::save() const {
  const output::Json form{{"format", kManifestFormat},
                          {"version", kManifestVersion},
                          {"settings", settings},
                          {"views", views},
                          {"models", models}};
  output::write_files({{{folder + "/" + kManifestName, output::json_text(form, 1) + "\n"}}});
}

}  // namespace penumbra::cli
