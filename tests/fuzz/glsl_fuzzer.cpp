// Compiles and links any text, and runs the IR's passes on what links.
//
// An input is a series of shaders. Each starts with a line "//vertex", "//geometry" or "//fragment"; text before the
// first such line is tried in every stage. A line "//feedback NAME" captures an output.
#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <memory>
#include <numeric>
#include <string_view>
#include <vector>

#include "glsl/compiler.hpp"
#include "glsl/program.hpp"
#include "ir/flat_shader.hpp"

namespace penumbra {
namespace {

using Shaders = std::vector<std::shared_ptr<const glsl::CompiledShader>>;

constexpr std::array<std::string_view, glsl::kStages> kMarkers = {"//vertex\n",   "//control\n",  "//evaluation\n",
                                                                  "//geometry\n", "//fragment\n", "//compute\n"};
constexpr size_t kLargestToOptimise = 5000;  // Instructions. More would only slow the search.

void require(bool condition) {
  if (!condition) std::abort();
}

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

// The shader may read only what the program has.
void check_shader(const ir::Shader& shader, const glsl::LinkedProgram& program) {
  std::vector<ir::Slot> every_slot(ir::slot::kCount);
  std::iota(every_slot.begin(), every_slot.end(), 0);
  const ir::FlatShader flat = ir::lower(shader, every_slot, true);
  for (const ir::Instruction& instruction : flat.function.code)
    require(instruction.op != ir::Op::kUniform || instruction.detail < program.default_block.size());
  for (const uint8_t texture : flat.facts.textures)
    require(texture < program.samplers.size() || texture >= ir::kFirstImage);
  require(flat.block_extents.size() <= program.blocks.size());
}

void link(const Shaders& shaders, const glsl::LinkOptions& options) {
  const glsl::LinkResult result = glsl::link(shaders, options);
  require((result.program != nullptr) == result.log.empty());
  if (!result.program) return;
  for (const auto& shader : result.program->shaders) {
    if (shader && shader->code.size() <= kLargestToOptimise) check_shader(*shader, *result.program);
  }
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
  const glsl::LinkOptions options = options_in(text);
  const std::string_view loose = text.substr(0, next_marker(text));
  for (size_t stage = 0; stage < kMarkers.size() && !loose.empty(); ++stage) link({compile(loose, stage)}, options);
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
