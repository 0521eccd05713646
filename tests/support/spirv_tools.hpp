// Makes modules of SPIR-V with Khronos's own tools.
#pragma once

#include <cstdint>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace test_spirv {

// Runs a command in a new folder, where it turns the file `in` into the file `out`.
inline std::vector<uint32_t> converted(std::string_view input, const std::string& command) {
  std::string folder = std::filesystem::temp_directory_path() / "penumbra-spirv-XXXXXX";
  if (mkdtemp(folder.data()) == nullptr) throw std::runtime_error("cannot make " + folder);
  std::ofstream(folder + "/in") << input;
  const bool succeeded = std::system(("cd '" + folder + "' && { " + command + "; } > log || ! cat log").c_str()) == 0;
  std::vector<uint32_t> words(succeeded ? std::filesystem::file_size(folder + "/out") / sizeof(uint32_t) : 0);
  std::ifstream(folder + "/out")
      .read(reinterpret_cast<char*>(words.data()), static_cast<std::streamsize>(words.size() * sizeof(uint32_t)));
  std::filesystem::remove_all(folder);
  if (!succeeded) throw std::runtime_error("failed: " + command);
  return words;
}

// `stage` is "vert", "frag" and so on. Optimising turns variables into phis.
inline std::vector<uint32_t> compiled(std::string_view glsl, const std::string& stage, bool optimised = false) {
  return converted(glsl,
                   "glslangValidator -G -S " + stage + " -o out in" + (optimised ? " && spirv-opt -O out -o out" : ""));
}

inline std::vector<uint32_t> assembled(std::string_view text) {
  return converted(text, "spirv-as --target-env opengl4.5 -o out in");
}

}  // namespace test_spirv
