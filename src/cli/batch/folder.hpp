// A batch's folder on disk: its lock, its manifest, and the hidden folder for work in progress.
//
// A file is recorded before it takes its name, so however a run ends, the next can tell which files are the batch's.
// Saving the manifest for each view would take quadratic time, so a run adds its events to a journal instead.
#pragma once

#include <optional>
#include <span>
#include <string>

#include "cli/batch/manifest.hpp"
#include "scene/paths.hpp"

namespace penumbra::cli {

// Every method throws scene::Error if it fails.
class BatchFolder {
 public:
  // Makes and locks the folder, and touches nothing in it.
  explicit BatchFolder(std::string path);

  // With what the journal of an interrupted run adds to it.
  std::optional<Manifest> read_manifest();

  // Saves the manifest, and starts a journal of what happens to it. Tasks may then write to the work folder.
  void begin(const Manifest& manifest);
  // Returns once they are on the disk.
  void record(std::span<const TaskEvent> events) const;
  // Moves a file from the work folder to its place. Returns false if some file is there.
  [[nodiscard]] bool place(const std::string& staged_name, const std::string& destination) const;
  // Saves the manifest, and removes the work folder.
  void finish(const Manifest& manifest);

  [[nodiscard]] const std::string& path() const { return path_; }
  [[nodiscard]] std::string work_path() const { return path_ + "/.penumbra-batch"; }
  [[nodiscard]] std::string path_of(const std::string& name) const { return path_ + "/" + name; }
  [[nodiscard]] std::string path_of(const BatchModel& model, const std::string& name) const {
    return path_of(model.folder) + "/" + name;
  }

 private:
  void lock(const scene::Descriptor& file) const;
  void open_journal();
  void save(const Manifest& manifest);  // Does nothing if the folder already holds just that.
  void replay_journal(Manifest& manifest) const;
  void complete_version_1(Manifest& manifest) const;

  std::string path_;
  scene::Descriptor folder_;
  scene::Descriptor journal_;
  uint64_t saved_digest_ = 0;  // Of the manifest on the disk. It is the first line of a journal that belongs to that.
};

// Adds what a task has read or written to the manifest. Returns false if that does not go with the model's other views.
bool apply_event(const TaskEvent& event, Manifest& manifest);

}  // namespace penumbra::cli
