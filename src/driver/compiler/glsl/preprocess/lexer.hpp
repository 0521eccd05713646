// Cuts source text into tokens.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "glsl/preprocess/token.hpp"

namespace penumbra::glsl {

// Makes every line end in "\n", and joins lines that end in a backslash. Later lines keep their numbers.
std::string join_continued_lines(std::string_view source);

// The value of decimal, octal or hexadecimal digits with no suffix. It saturates at 2^63 - 1.
std::optional<int64_t> parse_integer(std::string_view digits);

// Reads the result of join_continued_lines(), which must outlive the tokens.
class Lexer {
 public:
  explicit Lexer(std::string_view text) : text_(text) {}

  Token next();

  // For #line: they apply from the next token.
  void set_line(uint32_t line) { line_ = line; }
  void set_file(uint32_t file) { file_ = file; }

 private:
  [[nodiscard]] char peek(size_t ahead = 0) const {
    return position_ + ahead < text_.size() ? text_[position_ + ahead] : '\0';
  }
  [[nodiscard]] Location here() const { return {file_, line_, static_cast<uint32_t>(position_ - line_start_ + 1)}; }
  void pass_newline();
  void skip_space_and_comments();
  void skip_block_comment();
  void skip_number();
  TokenKind skip_token();

  std::string_view text_;
  size_t position_ = 0;
  size_t line_start_ = 0;
  uint32_t file_ = 0;
  uint32_t line_ = 1;
};

}  // namespace penumbra::glsl
