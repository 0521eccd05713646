// The tokens that the preprocessor works on and hands to the parser.
#pragma once

#include <cstdint>
#include <string_view>

#include "glsl/diagnostics.hpp"

namespace penumbra::glsl {

enum class TokenKind : uint8_t {
  kEnd,
  kNewline,
  kIdentifier,  // Any word, until the parser sorts out the next four kinds.
  kKeyword,
  kQualifier,
  kTypeName,  // Of a built-in type.
  kReserved,
  kNumber,  // Anything that starts like a number; the parser checks its form.
  kPunctuator,
  kInvalid,   // A character outside the language, which is an error only if it reaches the parser.
  kMacroEnd,  // Marks the end of a replacement while macros are expanded.
};

struct Token {
  std::string_view text;
  Location where;
  TokenKind kind = TokenKind::kEnd;
  bool follows_space = false;
  bool unexpandable = false;  // It named a macro from within that macro's own replacement.

  [[nodiscard]] bool is(std::string_view spelling) const { return text == spelling; }
  [[nodiscard]] bool is_identifier() const { return kind == TokenKind::kIdentifier; }
};

}  // namespace penumbra::glsl
