// Survey, try, spare, and only then delete.
#include "cli/batch/preparation.hpp"

#include <sys/stat.h>

#include <filesystem>
#include <map>

#include "base/settings.hpp"
#include "cli/batch/model_matching.hpp"
#include "cli/batch/ownership.hpp"
#include "cli/batch/progress.hpp"
#include "cli/commands.hpp"

namespace penumbra::cli {
namespace {

using Paths = std::set<std::string>;

// Knows a file under any of its names.
class FileSet {
 public:
  void add(std::span<const std::string> paths) {
    for (const std::string& path : paths) {
      if (const auto identity = identity_of(path)) identities_.insert(*identity);
    }
  }
  [[nodiscard]] bool contains(const std::string& path) const {
    const auto identity = identity_of(path);
    return identity && identities_.contains(*identity);
  }

 private:
  static std::optional<std::pair<dev_t, ino_t>> identity_of(const std::string& path) {
    struct stat status{};
    if (stat(path.c_str(), &status) != 0) return std::nullopt;
    return std::pair(status.st_dev, status.st_ino);
  }

  std::set<std::pair<dev_t, ino_t>> identities_;
};

// What is known of one of the request's models.
struct Candidate {
  BatchModel* model = nullptr;
  bool starts_over = false;     // All of its views go.
  bool is_doubtful = false;     // Only loading it shows whether it has changed.
  bool has_other_look = false;  // Another release began it.
};

class Preparation {
 public:
  Preparation(BatchFolder& folder, const BatchRequest& request)
      : folder_(folder),
        request_(request),
        changes_(request.wanted.settings.model.confine),
        manifest_(request.wanted) {}

  PreparedBatch run() {
    take_up(folder_.read_manifest());
    const std::vector<size_t> models = match_models(request_.sources, folder_.path(), changes_, manifest_);
    for (const size_t index : models) candidates_.push_back({&manifest_.models[index]});
    request_.overwrite ? survey_for_overwrite() : survey_for_resuming();
    if (!doomed_.empty() || std::ranges::any_of(candidates_, &Candidate::is_doubtful)) try_models();
    spare_inputs();
    for (const Candidate& candidate : candidates_) check_way_is_clear(candidate);
    check_contact_sheet();
    if (request_.overwrite) check_no_work_is_lost();
    delete_doomed();
    return {std::move(manifest_), models};
  }

 private:
  void take_up(std::optional<Manifest> earlier) {
    if (!earlier) return;
    if (request_.overwrite) {
      replaced_ = std::move(*earlier);
      return;
    }
    if (const std::string difference = first_difference(*earlier, manifest_); !difference.empty()) {
      scene::fail(folder_.path(), " holds a batch that differs in ", difference,
                  "; choose another folder, or replace it with --overwrite");
    }
    manifest_ = std::move(*earlier);
    manifest_.settings = request_.wanted.settings;
    manifest_.views = request_.wanted.views;
  }

  void doom(const std::string& folder, std::span<const std::string> paths) {
    if (!paths.empty()) doomed_[folder].insert(paths.begin(), paths.end());
  }

  [[nodiscard]] bool is_doomed(const std::string& folder, const std::string& path) const {
    const auto found = doomed_.find(folder);
    return found != doomed_.end() && found->second.contains(path);
  }

  void survey_for_overwrite() {
    Paths recorded;
    for (const BatchModel& model : replaced_.models) {
      doom(model.folder, own_files(folder_, replaced_, model));
      if (model.has_views()) recorded.insert(model.folder);
    }
    for (const Candidate& candidate : candidates_) {
      const BatchModel& model = *candidate.model;
      if (!recorded.contains(model.folder)) doom(model.folder, files_beside_sidecars(folder_, manifest_, model));
    }
    const std::string sheet = folder_.path_of(kContactSheetName);
    const bool lost_manifest = replaced_.views.empty() && !doomed_.empty() && request_.contact_sheet;
    const FileState state = state_of(sheet, lost_manifest ? kAnyChecksum : replaced_.contact_sheet);
    if (state == FileState::kOwn || state == FileState::kCutShort) doom(kContactSheetName, {&sheet, 1});
  }

  void survey_for_resuming() {
    const int64_t saved = scene::stamp_of(folder_.path_of(kManifestName)).modified;
    for (Candidate& candidate : candidates_) {
      BatchModel& model = *candidate.model;
      if (!model.error.empty() || !model.has_views()) continue;
      const bool has_changed =
          model.report.hdri_digest != manifest_.settings.hdri_digest || changes_.has_changed(model, model.source);
      if (!has_changed) survey_files(model, model.was_done ? saved : 0);
      candidate.has_other_look =
          !has_changed && model.release != version() && model.has_views() && is_unfinished(model);
      if (has_changed || candidate.has_other_look) {
        start_over(candidate);
      } else if (!model.report.lacks.empty() && !manifest_.settings.options.allow_missing) {
        model.error = model.report.lacks;
      } else {
        candidate.is_doubtful = changes_.may_have_changed(model);
      }
    }
  }

  [[nodiscard]] bool is_unfinished(const BatchModel& model) const {
    return doomed_.contains(model.folder) || !manifest_.missing_views(model).empty();
  }

  void survey_files(BatchModel& model, int64_t trusted_before) {
    for (size_t slot = 0; slot < model.checksums.size(); ++slot) {
      const std::string path = folder_.path_of(model, manifest_.file_name(slot));
      const FileState state = state_of(path, model.checksums[slot], trusted_before);
      if (state == FileState::kAbsent) model.checksums[slot] = 0;
      if (state == FileState::kCutShort) doom(model.folder, {&path, 1});
      if (state == FileState::kForeign && model.error.empty()) model.error = in_the_way(model, slot);
    }
  }

  void start_over(Candidate& candidate) {
    candidate.starts_over = true;
    doom(candidate.model->folder, own_files(folder_, manifest_, *candidate.model));
  }

  // Draws one view of each model that is to be drawn, which also shows the files that it uses.
  void try_models() {
    std::vector<Candidate*> tried;
    std::vector<BatchModel> trials;
    for (Candidate& candidate : candidates_) {
      const BatchModel& model = *candidate.model;
      if (!model.error.empty() || !(candidate.is_doubtful || candidate.starts_over || is_unfinished(model))) continue;
      tried.push_back(&candidate);
      trials.push_back({.source = model.source});
    }
    for (const BatchModel& model : replaced_.models) {
      if (model.unrecorded_since != 0 && model.has_views()) trials.push_back({.source = model.source});
    }
    Progress progress(trials.size(), "models tried");
    const auto make = [&](size_t i) { return manifest_.task(i, trials[i], std::array{size_t{0}}, ""); };
    const auto take = [&](const TaskEvent& event) {
      BatchModel& trial = trials.at(event.model_index);
      if (event.report) trial.report = *event.report;
      if (event.report) progress.advance(1);
      if (!event.checksums.empty()) trial.checksums = event.checksums;
      if (trial.error.empty()) trial.error = event.error;
    };
    request_.run_tasks({trials.size(), make, take});
    for (const BatchModel& trial : trials) used_.add(trial.input_paths());
    for (size_t i = 0; i < tried.size(); ++i) judge(*tried[i], trials[i]);
  }

  void judge(Candidate& candidate, const BatchModel& trial) {
    BatchModel& model = *candidate.model;
    if (candidate.is_doubtful) {
      if (!ChangeDetector::is_newer_than_views(trial.report, model)) return;
      start_over(candidate);
    }
    if (!trial.has_views()) model.error = trial.error.empty() ? kEndedEarly : trial.error;
  }

  void spare_inputs() {
    if (doomed_.empty() && !request_.contact_sheet) return;
    used_.add(request_.other_inputs);
    for (const Manifest* manifest : {&manifest_, &replaced_}) {
      for (const BatchModel& model : manifest->models) used_.add(model.input_paths());
    }
    for (auto& [folder, paths] : doomed_)
      std::erase_if(paths, [&](const std::string& path) { return used_.contains(path); });
  }

  [[nodiscard]] std::string in_the_way(const BatchModel& model, size_t slot) const {
    const std::string name = manifest_.file_name(slot);
    if (used_.contains(folder_.path_of(model, name))) return input_in_the_way(model, name);
    return foreign_file_in_the_way(model, name);
  }

  void check_way_is_clear(const Candidate& candidate) const {
    BatchModel& model = *candidate.model;
    std::error_code ignored;
    const std::filesystem::path own_folder = folder_.path_of(model.folder);
    if (!model.error.empty() || !std::filesystem::exists(std::filesystem::symlink_status(own_folder, ignored))) return;
    if (!std::filesystem::is_directory(own_folder, ignored)) model.error = model.folder + " is there, and is no folder";
    const bool had_doomed = doomed_.contains(model.folder);
    for (size_t slot = 0; slot < manifest_.slot_count() && model.error.empty(); ++slot) {
      const std::string path = folder_.path_of(model, manifest_.file_name(slot));
      const Checksum recorded = candidate.starts_over ? 0 : model.checksum(slot);
      if ((recorded != 0 && !had_doomed) || is_doomed(model.folder, path)) continue;
      const FileState state = state_of(path, recorded, INT64_MAX);
      if (state == FileState::kForeign || state == FileState::kCutShort) model.error = in_the_way(model, slot);
    }
  }

  void check_contact_sheet() const {
    const std::string sheet = folder_.path_of(kContactSheetName);
    if (!request_.contact_sheet || is_doomed(kContactSheetName, sheet)) return;
    if (used_.contains(sheet) || state_of(sheet, manifest_.contact_sheet) == FileState::kForeign) {
      scene::fail(sheet, " is an input, or is not as this batch wrote it; move it, or choose another folder");
    }
  }

  // With a bad input, it goes on only if every model that loses its views gets new ones.
  void check_no_work_is_lost() const {
    const auto bad = std::ranges::find_if(candidates_, [](const Candidate& one) { return !one.model->error.empty(); });
    if (bad == candidates_.end()) return;
    Paths redrawn{kContactSheetName};
    for (const Candidate& candidate : candidates_) {
      if (candidate.model->error.empty()) redrawn.insert(candidate.model->folder);
    }
    if (std::ranges::all_of(doomed_, [&](const auto& entry) { return redrawn.contains(entry.first); })) return;
    scene::fail("--overwrite has changed nothing, because of ", bad->model->source, ": ", bad->model->error);
  }

  void delete_doomed() {
    for (const Candidate& candidate : candidates_) {
      BatchModel& model = *candidate.model;
      if (!model.error.empty()) {
        doomed_.erase(model.folder);
        continue;
      }
      if (candidate.has_other_look) {
        print_warning(scene::text(model.source, ": Penumbra ", model.release, " began it, and ", version(),
                                  " may draw it differently, so all its views are drawn again"));
      }
      if (candidate.starts_over) model.checksums.clear();
      for (size_t slot = 0; slot < model.checksums.size() && doomed_.contains(model.folder); ++slot) {
        if (is_doomed(model.folder, folder_.path_of(model, manifest_.file_name(slot)))) model.checksums[slot] = 0;
      }
      if (const scene::FileStamp stamp = scene::stamp_of(model.source); stamp.exists()) {
        std::tie(model.bytes, model.modified) = std::pair(stamp.bytes, stamp.modified);
      }
    }
    for (const auto& [folder, paths] : doomed_) {
      for (const std::string& path : paths) std::filesystem::remove(path);
    }
  }

  BatchFolder& folder_;
  const BatchRequest& request_;
  ChangeDetector changes_;
  Manifest manifest_;
  Manifest replaced_;  // The batch that --overwrite does away with.
  std::vector<Candidate> candidates_;
  std::map<std::string, Paths> doomed_;  // The files to delete, by the entry of the batch's folder that holds them.
  FileSet used_;
};

}  // namespace

PreparedBatch prepare_batch(BatchFolder& folder, const BatchRequest& request) {
  return Preparation(folder, request).run();
}

}  // namespace penumbra::cli
