// Cuts the text of a program into tokens. Whatever finds a fault throws it.
#pragma once

#include <initializer_list>
#include <string>
#include <string_view>

#include "assembly/assembler.hpp"

namespace penumbra::assembly {

class Scanner {
 public:
  Scanner(std::string_view text, size_t start) : text_(text), end_(start) { advance(); }

  [[nodiscard]] std::string_view token() const { return text_.substr(start_, end_ - start_); }  // Empty at the end.
  [[nodiscard]] size_t position() const { return start_; }
  [[nodiscard]] bool is_at_word() const;
  [[nodiscard]] bool is_at_number() const;
  [[noreturn]] void fail(const std::string& cause) const { throw Fault{start_, cause}; }

  void advance();
  bool accept(std::string_view wanted);
  void expect(std::string_view wanted);
  // Takes a dot and one of these words, and gives its place among them. -1, with nothing taken, if they do not follow.
  int accept_member(std::initializer_list<std::string_view> names);
  int expect_member(std::initializer_list<std::string_view> names);
  std::string_view word();
  int integer_below(int limit);
  float number();
  // "[n]". The first may be left out, for 0.
  int optional_subscript(int limit) { return token() == "[" ? subscript(limit) : 0; }
  int subscript(int limit);

 private:
  [[nodiscard]] char at(size_t position) const { return position < text_.size() ? text_[position] : '\0'; }
  void skip_digits();
  void scan_number();
  [[noreturn]] void fail_without(const std::string& wanted) const;

  std::string_view text_;
  size_t start_ = 0, end_ = 0;
};

}  // namespace penumbra::assembly
