// A batch's NeRF, COCO and BOP files. They are made here from the finished views, wherever those were drawn.
#pragma once

#include "cli/batch/folder.hpp"

namespace penumbra::cli {

// `inputs` are the files that the batch reads besides its models'. Both throw scene::Error.

// Before views are drawn: deletes what describes the models that lack some.
void withdraw_exports(const BatchFolder& folder, const Manifest& manifest, std::span<const std::string> inputs);

// Of the models that are done. `surveyed` are those whose files this run has looked over.
void write_exports(const BatchFolder& folder, const Manifest& manifest, std::span<const size_t> surveyed,
                   std::span<const std::string> inputs);

}  // namespace penumbra::cli
