// Reading small inputs, and writing outputs whole or not at all.
#pragma once

#include <span>
#include <string>
#include <string_view>

#include "scene/source_file.hpp"

namespace penumbra::output {

struct File {
  std::string path;  // "-" is the standard output.
  std::string bytes;
  scene::InputPaths inputs;  // What it was made from, and must not replace.
};

// A file that is being written has a hidden name with this ending. Only a kill or a power cut leaves one behind.
inline constexpr std::string_view kPartialSuffix = ".penumbra-partial";

// Throws scene::Error if a path cannot be written, names one of the inputs, or is given twice.
void check_output_paths(std::span<const std::string> paths, std::span<const std::string> inputs);

// Checks the paths, writes all beside their places and syncs them, and only then puts each in place, in order.
// Throws scene::Error.
void write_files(std::span<const File> files);

// For a work folder of our own: writes the files in place, with no checks, and syncs them. Throws scene::Error.
void write_work_files(std::span<const File> files);

// Throws scene::Error. For lists and camera files, which have a limit of 1 GiB.
std::string read_file(const std::string& path);

}  // namespace penumbra::output
