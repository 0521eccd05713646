// From a batch's arguments to its models.
#pragma once

#include <span>
#include <string>
#include <vector>

namespace penumbra::cli {

// Each input is a model, a folder to search, a glob, or a .txt or .lst file with one of those on each line.
// The result is absolute, in order and without repeats. A named model that is missing stays in it, to be reported.
std::vector<std::string> find_models(std::span<const std::string> inputs);

}  // namespace penumbra::cli
