// The cameras of a COLMAP model, text or binary.
#pragma once

#include "output/camera_files.hpp"

namespace penumbra::output {

// Any folder is taken for one.
bool is_colmap_path(const std::string& path);

// `folder` holds the model, or has it in `0`, `sparse` or `sparse/0`. Each of these throws scene::Error if it has none.
// The cameras are in the order of their photographs' names.
std::vector<StoredCamera> read_colmap(const std::string& folder);
std::vector<std::string> colmap_files(const std::string& folder);

}  // namespace penumbra::output
