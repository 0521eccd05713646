// Long source texts from short patterns.
#pragma once

#include <string>
#include <string_view>

namespace test_text {

// `pattern` once for each level, with '@' for the level and '$' for the one before.
inline std::string levels(std::string_view pattern, int count) {
  std::string result;
  for (int level = 1; level <= count; ++level) {
    for (const char c : pattern)
      result += c == '@' ? std::to_string(level) : c == '$' ? std::to_string(level - 1) : std::string(1, c);
  }
  return result;
}

}  // namespace test_text
