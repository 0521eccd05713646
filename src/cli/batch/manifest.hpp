// What a batch was asked for, and what it has written. docs/batches.md has the format.
#pragma once

#include <string>
#include <vector>

#include "cli/batch/task.hpp"

namespace penumbra::cli {

inline constexpr const char* kManifestName = "manifest.json";
inline constexpr const char* kContactSheetName = "contact-sheet.png";
inline constexpr int kManifestVersion = 2;

struct BatchModel {
  std::string source;
  std::string relative_source;  // From the batch's folder.
  std::string folder;           // Inside the batch's.
  int64_t bytes = 0;
  int64_t modified = 0;  // Nanoseconds since 1970.
  std::string status;    // "pending", "done" or "failed".
  std::string error;
  bool was_done = false;  // Before this run. Not stored.
  std::string release;    // That drew its views.
  LoadReport report;
  // Version 1 did not record a model's files. For views from then, this is when that manifest was written; else 0.
  int64_t unrecorded_since = 0;
  std::vector<Checksum> checksums;  // For each file of each view, or fewer. 0 for one that has not been written.

  [[nodiscard]] Checksum checksum(size_t slot) const { return slot < checksums.size() ? checksums[slot] : 0; }
  void set_checksum(size_t slot, Checksum checksum);
  [[nodiscard]] bool has_views() const;
  // Returns false, and changes nothing, if it has views that were drawn from other files.
  bool take_reading(const LoadReport& fresh);
  // The absolute paths of the files that it read, looked for or names.
  [[nodiscard]] std::vector<std::string> input_paths() const;
};

struct Manifest {
  int version = kManifestVersion;  // That it was read from.
  BatchSettings settings;
  std::vector<BatchView> views;
  std::vector<BatchModel> models;
  Checksum contact_sheet = 0;

  // A slot is one file of one view.
  [[nodiscard]] size_t slot_count() const { return views.size() * settings.files.size(); }
  [[nodiscard]] std::string file_name(size_t slot) const;
  [[nodiscard]] std::vector<size_t> missing_views(const BatchModel& model) const;
  [[nodiscard]] BatchTask task(size_t index, const BatchModel& model, std::span<const size_t> wanted_views,
                               const std::string& folder) const;
};

// Of any version. What version 1 lacks is left empty. Throws scene::Error.
Manifest parse_manifest(std::string_view text);
std::string manifest_text(const Manifest& manifest);

// The first setting or view in which their pictures differ, such as "settings/options/shadows"; or nothing.
std::string first_difference(const Manifest& one, const Manifest& other);

}  // namespace penumbra::cli
