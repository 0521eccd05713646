// Events are gathered for a moment, so that many views share one sync of the journal.
#include "cli/batch/collector.hpp"

#include <filesystem>

#include "cli/batch/ownership.hpp"

namespace penumbra::cli {

Collector::Collector(const BatchFolder& folder, Manifest& manifest, Progress& progress)
    : folder_(folder), manifest_(manifest), progress_(progress), real_folder_(scene::real_path(folder.path())) {
  for (size_t slot = 0; slot < manifest.slot_count(); ++slot) file_names_.insert(manifest.file_name(slot));
}

// A view must not land where its model looks for a texture in vain.
std::string Collector::input_among_views(const BatchModel& model, const LoadReport& report) const {
  for (const std::filesystem::path path : BatchModel{.source = model.source, .report = report}.input_paths()) {
    if (path.parent_path() == real_folder_ + "/" + model.folder && file_names_.contains(path.filename())) {
      return path.filename();
    }
  }
  return {};
}

void Collector::report(BatchModel& model, const std::string& error) const {
  if (model.error.empty()) progress_.print(scene::one_line(scene::text(model.source, ": ", error)));
  // The same one, whichever task ends first.
  if (model.error.empty() || error < model.error) model.error = error;
}

void Collector::take(const TaskEvent& event) {
  using namespace std::chrono_literals;
  const size_t index = event.model_index;
  BatchModel& model = manifest_.models.at(index);
  if (!event.error.empty()) report(model, event.error);
  if (stopped_.contains(index)) return;
  const auto stop = [&](const std::string& error) {
    stopped_.insert(index);
    if (event.error.empty()) report(model, error);
  };
  if (event.report) {
    if (const std::string name = input_among_views(model, *event.report); !name.empty()) {
      return stop(input_in_the_way(model, name));
    }
  }
  for (size_t i = 0; i < event.checksums.size(); ++i) {
    const size_t slot = event.view * event.checksums.size() + i;
    if (model.checksum(slot) == 0) unplaced_.emplace_back(index, slot);
  }
  if (!apply_event(event, manifest_)) return stop("its files changed while it was being drawn; run the batch again");
  if (event.report && warned_.insert(index).second) {
    for (const std::string& warning : event.report->warnings) {
      progress_.print(scene::one_line(scene::text("warning: ", model.source, ": ", warning)));
    }
  }
  unrecorded_.push_back(event);
  if (event.checksums.empty()) return;
  if (Clock::now() - flushed_ > 100ms) flush();
  progress_.advance(1);
}

void Collector::flush() {
  folder_.record(std::exchange(unrecorded_, {}));
  for (const auto& [index, slot] : std::exchange(unplaced_, {})) {
    BatchModel& model = manifest_.models[index];
    const std::string name = manifest_.file_name(slot);
    if (folder_.place(staged_name(index, name), folder_.path_of(model, name))) continue;
    model.checksums[slot] = 0;
    report(model, foreign_file_in_the_way(model, name));
  }
  flushed_ = Clock::now();
}

}  // namespace penumbra::cli
