// Runs the stages of compiling in turn: preprocessor, parser and checker.
#include "glsl/compiler.hpp"

#include <utility>

#include "base/float_environment.hpp"
#include "base/stack.hpp"
#include "glsl/check/checker.hpp"
#include "glsl/parse/parser.hpp"
#include "glsl/preprocess/preprocessor.hpp"

namespace penumbra::glsl {

CompileResult compile(std::string_view source, ir::Stage stage, Api api, Origin origin) {
  const FloatEnvironment environment;
  auto shader = std::make_shared<CompiledShader>();
  shader->language = {.api = api, .stage = stage, .from_spirv = origin == Origin::kSpirv};
  Log log;
  try {
    with_ample_stack([&] {
      Arena syntax_tree;
      Parser parser(preprocess(source, shader->language, shader->arena, log), shader->language, syntax_tree, log);
      Checker(*shader).translation_unit(parser.translation_unit());
    });
  } catch (const Error& error) {
    log.add(origin == Origin::kSpirv ? Error{{}, "the module is not valid: " + error.message} : error);
    shader = nullptr;
  }
  return {std::move(shader), log.text()};
}

}  // namespace penumbra::glsl
