// Tells keywords, type names and reserved words from identifiers.
#pragma once

#include <string_view>

#include "glsl/language.hpp"
#include "glsl/preprocess/token.hpp"

namespace penumbra::glsl {

// kIdentifier, kKeyword, kQualifier, kTypeName or kReserved.
TokenKind classify_word(std::string_view word, const Language& language);

}  // namespace penumbra::glsl
