// Any program binary is refused, or is compiled and linked, and saved again without loss.
//
// An input is what lies between a binary's header and its checksum, so that the search need not find either.
#include <cstddef>
#include <cstdint>
#include <string>

#include "glsl/program_recipe.hpp"
#include "link_checks.hpp"

namespace {

std::string binary_around(std::string_view content) {
  std::string bytes = std::string("penumbra-program\1\0\0\0", 20).append(content);
  uint32_t sum = 2166136261U;
  for (const char byte : bytes) sum = (sum ^ static_cast<uint8_t>(byte)) * 16777619U;
  return bytes.append(reinterpret_cast<const char*>(&sum), sizeof sum);
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  using namespace penumbra;  // NOLINT(google-build-using-namespace)
  std::optional<glsl::ProgramRecipe> recipe =
      glsl::from_binary(binary_around({reinterpret_cast<const char*>(data), size}));
  if (!recipe) return 0;
  const std::string saved = glsl::to_binary(*recipe);
  const std::optional<glsl::ProgramRecipe> loaded = glsl::from_binary(saved);
  require(loaded && glsl::to_binary(*loaded) == saved);
  recipe->options.api = Api::kCompat;
  Shaders shaders;
  for (const auto& shader : recipe->shaders) shaders.push_back(shader->compile(Api::kCompat).shader);
  link(shaders, recipe->options);
  return 0;
}
