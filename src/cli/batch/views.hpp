// The flags that say which views a batch draws of each model.
#pragma once

#include <string>
#include <vector>

#include "cli/batch/task.hpp"
#include "render/view_patterns.hpp"

namespace penumbra::cli {

struct ViewFlags {
  int count = 1;
  render::ViewPattern pattern = render::ViewPattern::kOrbit;
  uint64_t seed = 0;
  std::vector<std::string> camera_files;

  // Returns --cameras.
  CLI::Option* add_to(CLI::App& command);
  // `files` are the endings of each view's files. Adds the camera files and their photographs to `read`.
  std::vector<BatchView> choose(const PictureFlags& flags, std::span<const output::Destination> files,
                                std::vector<std::string>& read) const;
};

}  // namespace penumbra::cli
