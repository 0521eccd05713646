// Runs a reader program on a model file.
#pragma once

#include <string>

#include "scene/scene.hpp"

namespace penumbra::scene {

// Throws Error whatever goes wrong, also if the reader crashes or passes its allowance of time or memory. It is a
// LoadError if the reader could say which files it had asked for.
Model load_model(const std::string& path, const LoadOptions& options);

}  // namespace penumbra::scene
