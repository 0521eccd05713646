// One word holds a whole list, so that a negative number is never taken for a flag.
#include "cli/flag_values.hpp"

#include <charconv>
#include <cmath>

#include "scene/error.hpp"

namespace penumbra::cli {

Numbers parse_numbers(const std::string& flag, const std::string& text, std::string_view shape) {
  constexpr std::string_view kSeparators = ",x; \t\r\n[]()";
  const auto wanted = static_cast<size_t>(std::ranges::count(shape, ',')) + 1;
  Numbers numbers;
  for (size_t at = text.find_first_not_of(kSeparators); at < text.size();
       at = text.find_first_not_of(kSeparators, at)) {
    const size_t end = std::min(text.find_first_of(kSeparators, at), text.size());
    const auto [rest, error] =
        std::from_chars(&text[at + (text[at] == '+' ? 1 : 0)], &text[end], numbers.emplace_back());
    if (error != std::errc() || rest != &text[end] || !std::isfinite(numbers.back())) {
      throw CLI::ValidationError(flag, scene::text("'", text.substr(at, end - at), "' is not a finite number"));
    }
    at = end;
  }
  if (shape.ends_with("...") && !numbers.empty()) return numbers;
  const auto least = static_cast<size_t>(std::ranges::count(shape.substr(0, shape.find('[')), ',')) + 1;
  if (numbers.size() < least || numbers.size() > wanted) {
    throw CLI::ValidationError(flag, scene::text("expected ", least < wanted ? scene::text(least, " or ") : "", wanted,
                                                 wanted == 1 ? " number" : " numbers", " but got '", text, "'"));
  }
  return numbers;
}

CLI::Option* add_numbers(CLI::App& command, const std::string& flag, const std::string& shape,
                         const std::function<void(const Numbers&)>& take, const std::string& description) {
  const auto parse = [=](const std::string& text) { take(parse_numbers(flag.substr(0, flag.find(',')), text, shape)); };
  return command.add_option_function<std::string>(flag, parse, description)->trigger_on_parse()->type_name(shape);
}

}  // namespace penumbra::cli
