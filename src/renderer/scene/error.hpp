// The exception that the renderer's libraries throw, and the text helper that words it.
#pragma once

#include <concepts>
#include <stdexcept>
#include <string>
#include <string_view>

namespace penumbra::scene {

// A failure that the user can act on. Its message is one line that names the cause.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

void append_text(std::string& out, std::string_view piece);
void append_text(std::string& out, double number);  // Six significant digits.
void append_text(std::string& out, std::integral auto number) { out += std::to_string(number); }

// Joins strings and numbers.
template <class... Pieces>
std::string text(const Pieces&... pieces) {
  std::string out;
  (append_text(out, pieces), ...);
  return out;
}

template <class... Pieces>
[[noreturn]] void fail(const Pieces&... pieces) {
  throw Error(text(pieces...));
}

// Makes text from a file or a library fit to print: one line of bounded length, with no control characters.
std::string one_line(std::string_view message);

// The message for the current value of errno.
std::string system_error_text();

}  // namespace penumbra::scene
