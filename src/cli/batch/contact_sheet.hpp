// One picture to look over a batch with.
#pragma once

#include "cli/batch/folder.hpp"

namespace penumbra::cli {

// Writes contact-sheet.png: up to 120 labelled views of the finished models, spread evenly over models and views.
void write_contact_sheet(BatchFolder& folder, Manifest& manifest);

}  // namespace penumbra::cli
