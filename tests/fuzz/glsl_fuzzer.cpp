// Compiles and links any text, and runs the IR's passes on what links.
//
// An input is a series of shaders. Each starts with a line that names its stage, such as "//vertex"; text before the
// first such line is tried in every stage, as a separable program. A line "//feedback NAME" captures an output.
#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <string_view>

#include "link_checks.hpp"

namespace penumbra {
namespace {

constexpr std::array<std::string_view, glsl::kStages> kMarkers = {"//vertex\n",   "//control\n",  "//evaluation\n",
                                                                  "//geometry\n", "//fragment\n", "//compute\n"};

size_t next_marker(std::string_view text) {
  size_t first = text.size();
  for (const std::string_view marker : kMarkers) first = std::min(first, text.find(marker));
  return first;
}

std::shared_ptr<const glsl::CompiledShader> compile(std::string_view text, size_t stage) {
  const glsl::CompileResult result = glsl::compile(text, static_cast<ir::Stage>(stage), Api::kCompat);
  require(result.shader || result.log.find("): error: ") != std::string_view::npos);
  return result.shader;
}

glsl::LinkOptions options_in(std::string_view text) {
  constexpr std::string_view kFeedback = "//feedback ";
  glsl::LinkOptions options{.api = Api::kCompat};
  while (text.find(kFeedback) != std::string_view::npos) {
    text.remove_prefix(text.find(kFeedback) + kFeedback.size());
    options.feedback_varyings.emplace_back(text.substr(0, text.find('\n')));
  }
  return options;
}

void try_input(std::string_view text) {
  glsl::LinkOptions options = options_in(text);
  options.separable = true;
  const std::string_view loose = text.substr(0, next_marker(text));
  for (size_t stage = 0; stage < kMarkers.size() && !loose.empty(); ++stage) link({compile(loose, stage)}, options);
  options.separable = false;
  Shaders shaders;
  for (text.remove_prefix(loose.size()); !text.empty(); text.remove_prefix(next_marker(text))) {
    size_t stage = 0;
    while (!text.starts_with(kMarkers[stage])) ++stage;
    text.remove_prefix(kMarkers[stage].size());
    shaders.push_back(compile(text.substr(0, next_marker(text)), stage));
  }
  link(shaders, options);
}

}  // namespace
}  // namespace penumbra

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  penumbra::try_input({reinterpret_cast<const char*>(data), size});
  return 0;
}
