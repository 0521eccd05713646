// Which of the files in a batch's folder it can show to be its own.
#pragma once

#include <string>
#include <vector>

#include "cli/batch/folder.hpp"

namespace penumbra::cli {

enum class FileState : uint8_t {
  kAbsent,
  kOwn,
  kCutShort,  // The batch's own, but it has lost its end.
  kForeign,   // Never written by the batch, or changed since.
};

// `recorded` is 0 if the batch never wrote it. Only a file that changed at or after `trusted_before` is read in full.
FileState state_of(const std::string& path, Checksum recorded, int64_t trusted_before = 0);

// The paths of a model's files that are exactly as the batch wrote them, or cut short.
std::vector<std::string> own_files(const BatchFolder& folder, const Manifest& manifest, const BatchModel& model);

// Where the manifest is lost, a Penumbra sidecar shows that the files of its view are an earlier batch's.
std::vector<std::string> files_beside_sidecars(const BatchFolder& folder, const Manifest& manifest,
                                               const BatchModel& model);

// The errors of a model that cannot write the file of that name.
std::string input_in_the_way(const BatchModel& model, const std::string& name);
std::string foreign_file_in_the_way(const BatchModel& model, const std::string& name);

}  // namespace penumbra::cli
