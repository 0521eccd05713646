// Turns source text into the tokens that the parser reads.
#pragma once

#include <string_view>
#include <vector>

#include "glsl/arena.hpp"
#include "glsl/diagnostics.hpp"
#include "glsl/language.hpp"
#include "glsl/preprocess/token.hpp"

namespace penumbra::glsl {

// `language` comes with its API and stage; directives fill in the rest. The last token is kEnd, and the text of all
// of them lives in `arena`.
std::vector<Token> preprocess(std::string_view source, Language& language, Arena& arena, Log& log);

}  // namespace penumbra::glsl
