// Scanning text, whatever the locale.
#include "readers/common/text.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>

namespace penumbra::scene {
namespace {

// What follows the point in `1.#INF` and `1.#QNAN`.
bool is_microsoft_special(std::string_view tail) {
  return std::ranges::any_of(std::array{"#INF", "#IND", "#NAN", "#QNAN", "#SNAN"},
                             [tail](const char* name) { return tail.starts_with(name); });
}

}  // namespace

std::optional<double> parse_number(std::string_view word) {
  if (word.starts_with('+')) word.remove_prefix(1);
  double value = 0;
  const auto [rest, error] = std::from_chars(word.data(), word.data() + word.size(), value);
  if (error == std::errc::invalid_argument) return std::nullopt;
  const std::string_view tail = word.substr(rest - word.data());
  if (tail.starts_with("#INF")) return value * INFINITY;
  if (is_microsoft_special(tail)) return NAN;
  if (tail.size() > 1 && tail[0] == ',' && word.find('.') == std::string_view::npos) {
    return parse_number(text(word.substr(0, word.size() - tail.size()), ".", tail.substr(1)));
  }
  if (!tail.empty()) return std::nullopt;
  if (error == std::errc()) return value;
  const bool is_tiny = word.find('-', 1) != std::string_view::npos;
  return is_tiny ? 0 : word.starts_with('-') ? -INFINITY : INFINITY;
}

std::optional<int64_t> parse_integer(std::string_view word) {
  int64_t value = 0;
  const auto [rest, error] = std::from_chars(word.data(), word.data() + word.size(), value);
  if (error == std::errc() && rest == word.data() + word.size()) return value;
  const std::optional<double> number = parse_number(word);
  if (!number || *number != std::trunc(*number) || !(std::abs(*number) < 0x1p63)) return std::nullopt;
  return static_cast<int64_t>(*number);
}

std::vector<double> parse_numbers(std::string_view words, std::string_view what) {
  std::vector<double> numbers;
  Scanner scanner(words);
  for (std::string_view word; !(word = scanner.word_on_any_line()).empty();) {
    const std::optional<double> number = parse_number(word);
    if (!number) fail(in_quotes(word), " in ", what, " is not a number");
    numbers.push_back(*number);
  }
  return numbers;
}

std::string decode_percents(std::string_view uri) {
  std::string name;
  for (size_t i = 0; i < uri.size(); ++i) {
    uint8_t code = 0;
    const bool escaped = uri[i] == '%' && i + 2 < uri.size() &&
                         std::from_chars(&uri[i + 1], &uri[i + 2] + 1, code, 16).ptr > &uri[i + 2];
    name += escaped ? static_cast<char>(code) : uri[i];
    if (escaped) i += 2;
  }
  return name;
}

std::vector<uint8_t> decode_base64(std::string_view letters) {
  constexpr std::string_view kAlphabet = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  std::array<uint8_t, 256> values{};  // One more than each letter's.
  for (size_t i = 0; i < kAlphabet.size(); ++i) values[kAlphabet[i]] = i + 1;
  std::vector<uint8_t> bytes;
  bytes.reserve(letters.size() / 4 * 3);
  uint32_t bits = 0;
  uint32_t held = 0;
  for (const uint8_t letter : letters) {
    if (values[letter] == 0 && letter > ' ' && letter != '=') fail("its base64 is damaged");
    if (letter == '=') held = 0;
    if (values[letter] == 0) continue;
    bits = bits << 6U | (values[letter] - 1U);
    if ((held += 6) >= 8) bytes.push_back(bits >> (held -= 8));
  }
  return bytes;
}

std::string unquoted(std::string_view name) {
  const bool quoted = name.size() > 1 && (name.front() == '"' || name.front() == '\'') && name.back() == name.front();
  return std::string(quoted ? name.substr(1, name.size() - 2) : name);
}

std::string in_quotes(std::string_view word) {
  constexpr size_t kLongest = 60;
  return text("'", one_line(word.substr(0, kLongest)), word.size() > kLongest ? "...'" : "'");
}

size_t line_number_at(std::string_view text, size_t offset) {
  const std::string_view before = text.substr(0, offset);
  return 1 + std::max(std::ranges::count(before, '\n'), std::ranges::count(before, '\r'));
}

void check_is_text(std::string_view bytes) {
  // Some programs end their text with zeros, as C does.
  bytes = bytes.substr(0, std::max<size_t>(bytes.find_last_not_of(std::string_view("\0\r\n ", 4)) + 1, 1));
  if (bytes.find('\0') != std::string_view::npos)
    fail("it has zero bytes, so it is damaged, or is text that must be saved as UTF-8");
}

Scanner::Scanner(std::string_view text, TextSyntax syntax)
    : begin_(text.data()), at_(begin_), end_(begin_ + text.size()), syntax_(syntax) {
  if (text.starts_with("\xEF\xBB\xBF")) at_ += 3;
}

bool Scanner::starts_comment() const { return syntax_.comments && !is_microsoft_special(rest()); }

// The word that begins at `first` has ended in a backslash.
std::string_view Scanner::continued(const char* first) {
  while (true) {
    const char* word_end = at_;
    while (at_ != end_ && is_blank(*at_)) ++at_;
    if (word_end == first || word_end[-1] != '\\' || at_ == end_ || !is_line_end(*at_)) return {first, word_end};
    next_line();
    if (word_end - first > 1) return {first, word_end - 1};
    while (at_ != end_ && is_blank(*at_)) ++at_;
    first = at_;
    while (at_ != end_ && static_cast<uint8_t>(*at_) > ' ') ++at_;
  }
}

std::string_view Scanner::word_on_any_line() {
  do {
    if (const std::string_view found = word(); !found.empty()) return found;
  } while (next_line());
  return {};
}

std::string_view Scanner::rest_of_line() {
  while (at_ != end_ && is_blank(*at_)) ++at_;
  const char* first = at_;
  at_ = std::find_if(at_, end_, is_line_end);
  const char* last = at_;
  while (last != first && is_blank(last[-1])) --last;
  return {first, last};
}

bool Scanner::next_line() {
  at_ = std::find_if(at_, end_, is_line_end);
  if (at_ == end_) return false;
  at_ += rest().starts_with("\r\n") ? 2 : 1;
  return true;
}

double Scanner::number(std::string_view word) const {
  const std::optional<double> value = parse_number(word);
  if (!value) fail_to_parse(word, "a number");
  return *value;
}

int64_t Scanner::integer(std::string_view word) const {
  const std::optional<int64_t> value = parse_integer(word);
  if (!value) fail_to_parse(word, "a whole number");
  return *value;
}

void Scanner::fail_to_parse(std::string_view word, std::string_view wanted) const {
  if (word.empty() && at_end()) fail("the file is truncated: it ends where ", wanted, " should be");
  if (word.empty()) fail_here(wanted, " is missing");
  fail_here(in_quotes(word), " is not ", wanted);
}

}  // namespace penumbra::scene
