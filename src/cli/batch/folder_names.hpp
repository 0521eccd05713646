// What the folder of each model is called.
#pragma once

#include "cli/batch/manifest.hpp"

namespace penumbra::cli {

// Names the folders of the models that have none yet.
void name_folders(Manifest& manifest);

}  // namespace penumbra::cli
