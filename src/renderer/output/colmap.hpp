// The cameras of a COLMAP model, text or binary.
#pragma once

#include "output/camera_files.hpp"

namespace penumbra::output {

// Any folder is taken for one, and so is either of a model's files.
bool is_colmap_path(const std::string& path);

// A folder holds the model, or has it in `0`, `sparse`, `sparse/0` or `colmap/sparse/0`. Each of these throws
// scene::Error if there is none. The cameras are in the order of their photographs' names.
std::vector<StoredCamera> read_colmap(const std::string& path);
std::vector<std::string> colmap_files(const std::string& path);

}  // namespace penumbra::output
