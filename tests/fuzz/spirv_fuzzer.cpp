// Translates any module of SPIR-V, in each stage that it has a "main" for, and compiles and links the result.
#include <cstddef>
#include <cstdint>
#include <span>

#include "link_checks.hpp"
#include "spirv/translate.hpp"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  using namespace penumbra;  // NOLINT(google-build-using-namespace)
  const std::vector<uint32_t> words = spirv::module_words(std::as_bytes(std::span(data, size / 4 * 4)));
  for (int number = 0; number < glsl::kStages; ++number) {
    const auto stage = static_cast<ir::Stage>(number);
    const spirv::Translation translation = spirv::translate(words, {stage, "main"});
    require(translation.text.empty() != translation.log.empty());
    if (translation.text.empty()) continue;
    link({glsl::compile(translation.text, stage, Api::kCore, glsl::Origin::kSpirv).shader}, {.separable = true});
  }
  return 0;
}
