// GLSL 3.30, sections 3.1 to 3.4.
#include "glsl/preprocess/lexer.hpp"

#include <algorithm>
#include <charconv>
#include <limits>

namespace penumbra::glsl {
namespace {

bool is_digit(char c) { return c >= '0' && c <= '9'; }
bool is_letter(char c) { return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_'; }

// A carriage return and a line feed, together in either order, end one line.
size_t line_ending_length(std::string_view text) {
  if (text.starts_with("\r\n") || text.starts_with("\n\r")) return 2;
  return text.starts_with('\n') || text.starts_with('\r') ? 1 : 0;
}

size_t punctuator_length(char first, char second, char third) {
  const auto among = [first](std::string_view set) { return set.find(first) != std::string_view::npos; };
  if (among("()[]{}.,;:?~")) return 1;
  if (!among("+-*/%<>=!&|^#")) return 0;
  if (second == first && among("<>")) return third == '=' ? 3 : 2;
  if (second == first && among("+-&|^#")) return 2;
  return second == '=' && first != '#' ? 2 : 1;
}

}  // namespace

std::string join_continued_lines(std::string_view source) {
  if (source.find('\\') == std::string_view::npos && source.find('\r') == std::string_view::npos)
    return std::string(source);
  std::string text;
  text.reserve(source.size());
  size_t joined = 0;
  while (!source.empty()) {
    const char c = source.front();
    size_t length = 1;
    if (c == '\n' || c == '\r') {
      length = line_ending_length(source);
      text.append(joined + 1, '\n');
      joined = 0;
    } else if (c == '\\' && line_ending_length(source.substr(1)) != 0) {
      length += line_ending_length(source.substr(1));
      ++joined;
    } else {
      while (length < source.size() && source[length] != '\n' && source[length] != '\r' && source[length] != '\\')
        ++length;
      text += source.substr(0, length);
    }
    source.remove_prefix(length);
  }
  return text;
}

std::optional<int64_t> parse_integer(std::string_view digits) {
  int base = digits.starts_with('0') ? 8 : 10;
  if (digits.starts_with("0x") || digits.starts_with("0X")) {
    base = 16;
    digits.remove_prefix(2);
  }
  uint64_t value = 0;
  const auto [end, error] = std::from_chars(digits.begin(), digits.end(), value, base);
  if (error == std::errc::invalid_argument || end != digits.end()) return std::nullopt;
  constexpr uint64_t kLargest = std::numeric_limits<int64_t>::max();
  return error == std::errc::result_out_of_range ? kLargest : std::min(value, kLargest);
}

Token Lexer::next() {
  const size_t before = position_;
  skip_space_and_comments();
  const size_t start = position_;
  Token token{.where = here(), .follows_space = start != before};
  token.kind = skip_token();
  token.text = text_.substr(start, position_ - start);
  return token;
}

void Lexer::pass_newline() {
  line_start_ = ++position_;
  ++line_;
}

void Lexer::skip_space_and_comments() {
  for (;;) {
    const char c = peek();
    if (c == ' ' || c == '\t' || c == '\v' || c == '\f') {
      ++position_;
    } else if (c == '/' && peek(1) == '/') {
      position_ = std::min(text_.find('\n', position_), text_.size());
    } else if (c == '/' && peek(1) == '*') {
      skip_block_comment();
    } else {
      return;
    }
  }
}

void Lexer::skip_block_comment() {
  const size_t end = text_.find("*/", position_ + 2);
  if (end == std::string_view::npos) fail(here(), "unterminated comment");
  while (position_ < end + 2) {
    if (peek() == '\n') {
      pass_newline();
    } else {
      ++position_;
    }
  }
}

void Lexer::skip_number() {
  const bool hexadecimal = peek(1) == 'x' || peek(1) == 'X';
  while (is_digit(peek()) || is_letter(peek()) || peek() == '.') {
    const bool signed_exponent = !hexadecimal && (peek() == 'e' || peek() == 'E') && (peek(1) == '+' || peek(1) == '-');
    position_ += signed_exponent ? 2 : 1;
  }
}

TokenKind Lexer::skip_token() {
  if (position_ == text_.size()) return TokenKind::kEnd;
  const char c = peek();
  if (c == '\n') {
    pass_newline();
    return TokenKind::kNewline;
  }
  if (is_letter(c)) {
    while (is_letter(peek()) || is_digit(peek())) ++position_;
    return TokenKind::kIdentifier;
  }
  if (is_digit(c) || (c == '.' && is_digit(peek(1)))) {
    skip_number();
    return TokenKind::kNumber;
  }
  const size_t length = punctuator_length(c, peek(1), peek(2));
  position_ += std::max<size_t>(length, 1);
  return length != 0 ? TokenKind::kPunctuator : TokenKind::kInvalid;
}

}  // namespace penumbra::glsl
