#include "assembly/scanner.hpp"

#include <algorithm>
#include <charconv>
#include <limits>

namespace penumbra::assembly {
namespace {

bool is_digit(char c) { return c >= '0' && c <= '9'; }
bool starts_word(char c) { return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_' || c == '$'; }

}  // namespace

bool Scanner::is_at_word() const { return starts_word(at(start_)); }
bool Scanner::is_at_number() const { return is_digit(at(start_)) || (at(start_) == '.' && is_digit(at(start_ + 1))); }

void Scanner::skip_digits() {
  while (is_digit(at(end_))) ++end_;
}

// "1..2" is a range, and "2D" a texture target.
void Scanner::scan_number() {
  skip_digits();
  if (at(end_) == 'D') return void(++end_);
  if (at(end_) == '.' && at(end_ + 1) != '.') ++end_, skip_digits();
  const size_t exponent = end_ + 1 + (at(end_ + 1) == '+' || at(end_ + 1) == '-');
  if ((at(end_) == 'e' || at(end_) == 'E') && is_digit(at(exponent))) end_ = exponent, skip_digits();
}

void Scanner::advance() {
  while ((end_ = std::min(text_.find_first_not_of(" \t\r\n", end_), text_.size())), at(end_) == '#')
    end_ = text_.find_first_of("\r\n", end_);
  start_ = end_;
  if (is_at_number()) return scan_number();
  if (!is_at_word()) return void(end_ = std::min(end_ + (text_.substr(end_, 2) == ".." ? 2 : 1), text_.size()));
  while (starts_word(at(end_)) || is_digit(at(end_))) ++end_;
}

void Scanner::fail_without(const std::string& wanted) const {
  constexpr size_t kMostQuoted = 40;
  fail("expected " + wanted +
       (token().empty() ? " at the end" : " before '" + std::string(token().substr(0, kMostQuoted)) + "'"));
}

bool Scanner::accept(std::string_view wanted) {
  if (token() != wanted) return false;
  advance();
  return true;
}

void Scanner::expect(std::string_view wanted) {
  if (!accept(wanted)) fail_without("'" + std::string(wanted) + "'");
}

int Scanner::accept_member(std::initializer_list<std::string_view> names) {
  Scanner ahead = *this;
  const auto* found = ahead.accept(".") ? std::ranges::find(names, ahead.token()) : names.end();
  if (found == names.end()) return -1;
  *this = ahead;
  advance();
  return static_cast<int>(found - names.begin());
}

int Scanner::expect_member(std::initializer_list<std::string_view> names) {
  if (const int place = accept_member(names); place >= 0) return place;
  std::string list;
  for (const std::string_view name : names) list.append(list.empty() ? "" : ", ").append(name);
  expect(".");
  fail_without(names.size() > 1 ? "one of " + list : list);
}

std::string_view Scanner::word() {
  if (!is_at_word()) fail_without("a name");
  const std::string_view text = token();
  advance();
  return text;
}

int Scanner::integer_below(int limit) {
  const std::string_view text = token();
  if (text.empty() || !std::ranges::all_of(text, is_digit)) fail_without("a whole number");
  int value = limit;
  std::from_chars(text.begin(), text.end(), value);
  if (value >= limit) fail("the number must be less than " + std::to_string(limit));
  advance();
  return value;
}

float Scanner::number() {
  const std::string_view text = token();
  if (!is_at_number() || text.ends_with('D')) fail_without("a number");
  // What even a double cannot hold leaves this as it is.
  double value = text.find('-') == std::string_view::npos ? std::numeric_limits<double>::infinity() : 0;
  std::from_chars(text.begin(), text.end(), value);
  advance();
  return value > std::numeric_limits<float>::max() ? std::numeric_limits<float>::infinity() : static_cast<float>(value);
}

int Scanner::subscript(int limit) {
  expect("[");
  const int value = integer_below(limit);
  expect("]");
  return value;
}

}  // namespace penumbra::assembly
