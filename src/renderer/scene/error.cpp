// Wording of error messages.
#include "scene/error.hpp"

#include <array>
#include <cerrno>
#include <charconv>
#include <system_error>

namespace penumbra::scene {

void append_text(std::string& out, std::string_view piece) { out += piece; }

void append_text(std::string& out, double number) {
  std::array<char, 32> digits{};
  out.append(digits.data(), std::to_chars(digits.begin(), digits.end(), number, std::chars_format::general, 6).ptr);
}

std::string one_line(std::string_view message) {
  constexpr size_t kMaxLength = 600;
  std::string line;
  for (const char letter : message.substr(0, kMaxLength)) {
    const bool blank = static_cast<unsigned char>(letter) <= ' ' || letter == '\x7f';
    if (!blank) {
      line += letter;
    } else if (!line.empty() && line.back() != ' ') {
      line += ' ';
    }
  }
  if (line.ends_with(' ')) line.pop_back();
  return message.size() > kMaxLength ? line + "..." : line;
}

std::string system_error_text() { return std::generic_category().message(errno); }

}  // namespace penumbra::scene
