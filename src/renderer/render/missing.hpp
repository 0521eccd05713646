// Which outputs depend on a texture or material file that could not be had.
#pragma once

#include <string>

#include "render/options.hpp"

namespace penumbra::render {

// The error that names the files that those outputs would lack; empty if they lack none.
std::string missing_files_error(const scene::Snapshot& scene, const Outputs& outputs);

// Throws that as scene::Error, unless the options allow it.
void check_nothing_missing(const scene::Snapshot& scene, const Options& options);

}  // namespace penumbra::render
