// All that a link was made from. A program binary is this, in bytes: linking is quick, and always gives the same.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "glsl/compiler.hpp"

namespace penumbra::glsl {

struct ShaderRecipe {
  [[nodiscard]] CompileResult compile(Api api) const { return glsl::compile(text, stage, api, origin); }

  ir::Stage stage = ir::Stage::kVertex;
  Origin origin = Origin::kSource;
  std::string text;
};

struct ProgramRecipe {
  std::vector<std::shared_ptr<const ShaderRecipe>> shaders;
  LinkOptions options;
};

// docs/opengl.md has the format. It leaves out the options' `api`.
std::string to_binary(const ProgramRecipe& recipe);
// Nothing if the bytes are damaged, or are of a later version.
std::optional<ProgramRecipe> from_binary(std::string_view bytes);

}  // namespace penumbra::glsl
