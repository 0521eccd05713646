// Which of a manifest's models each input is, also after it has moved.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "cli/batch/changes.hpp"
#include "cli/batch/manifest.hpp"

namespace penumbra::cli {

// Returns the index of each source's model, which is pending and knows where it now is. A new one gets its own folder.
std::vector<size_t> match_models(std::span<const std::string> sources, const std::string& batch_folder,
                                 ChangeDetector& changes, Manifest& manifest);

}  // namespace penumbra::cli
