// Words and numbers in text files.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "scene/error.hpp"

namespace penumbra::scene {

// Of a whole word, in any spelling that C or Microsoft's C prints: `+1.`, `.5`, `1e999`, `-nan(ind)`, `1.#QNAN`, and
// `1,5` from a program that follows its locale.
std::optional<double> parse_number(std::string_view word);
// Also `3.0`.
std::optional<int64_t> parse_integer(std::string_view word);

// All words of the text. Throws Error, which names `what`, for one that is no number.
std::vector<double> parse_numbers(std::string_view words, std::string_view what);

// `my%20map.png` is `my map.png`.
std::string decode_percents(std::string_view uri);

// Blanks, line ends and padding are passed over. Throws Error with the reason alone.
std::vector<uint8_t> decode_base64(std::string_view letters);

// Without its quotes, if it has them.
std::string unquoted(std::string_view name);

// A word from a file, cut to a length that suits a message.
std::string in_quotes(std::string_view word);

// From 1.
size_t line_number_at(std::string_view text, size_t offset);

// Throws Error if the bytes hold a zero, as binary files and UTF-16 do.
void check_is_text(std::string_view bytes);

struct TextSyntax {
  bool comments = false;       // From `#` to the end of its line.
  bool continuations = false;  // A backslash at the end of a line joins the next one to it.
};

// Lines end in LF, CR LF or CR. A byte-order mark before the first is passed over.
class Scanner {
 public:
  explicit Scanner(std::string_view text, TextSyntax syntax = {});

  // Empty at the end of the line.
  std::string_view word() {
    while (at_ != end_ && is_blank(*at_)) ++at_;
    if (at_ == end_ || (syntax_.comments && *at_ == '#')) return {};
    const char* first = at_;
    while (at_ != end_ && static_cast<uint8_t>(*at_) > ' ' && !(*at_ == '#' && starts_comment())) ++at_;
    if (syntax_.continuations && at_ != first && at_[-1] == '\\') return continued(first);
    return {first, at_};
  }
  // From this line or a later one. Empty at the end of the text.
  std::string_view word_on_any_line();
  // Without the blanks around it, but with any comment.
  std::string_view rest_of_line();
  // Passes over what is left of this line. False if it was the last.
  bool next_line();

  // These throw Error for a word that is absent or is no such number.
  [[nodiscard]] double number(std::string_view word) const;
  [[nodiscard]] int64_t integer(std::string_view word) const;

  [[nodiscard]] bool at_end() const { return at_ == end_; }
  [[nodiscard]] std::string_view rest() const { return {at_, end_}; }

  template <class... Pieces>
  [[noreturn]] void fail_here(const Pieces&... pieces) const {
    fail("line ", line_number_at({begin_, end_}, at_ - begin_), ": ", pieces...);
  }

 private:
  static bool is_line_end(char letter) { return letter == '\n' || letter == '\r'; }
  static bool is_blank(char letter) { return static_cast<uint8_t>(letter) <= ' ' && !is_line_end(letter); }
  [[nodiscard]] bool starts_comment() const;
  std::string_view continued(const char* first);
  [[noreturn]] void fail_to_parse(std::string_view word, std::string_view wanted) const;

  const char* begin_;
  const char* at_;
  const char* end_;
  TextSyntax syntax_;
};

}  // namespace penumbra::scene
