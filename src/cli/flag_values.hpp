// Flags whose values are lists of numbers, or names of a choice.
#pragma once

#include <CLI/App.hpp>
#include <functional>
#include <span>
#include <string>
#include <vector>

namespace penumbra::cli {

using Numbers = std::vector<double>;

// `shape`, such as "X,Y,Z" or "X,Y[,Z]", says how many finite numbers there are; if it ends in "...", any from one on.
// Throws CLI::ValidationError.
Numbers parse_numbers(const std::string& flag, const std::string& text, std::string_view shape);

// `take` is called for each use of the flag, in the order of the command line.
CLI::Option* add_numbers(CLI::App& command, const std::string& flag, const std::string& shape,
                         const std::function<void(const Numbers&)>& take, const std::string& description);

template <class Number>
CLI::Option* add_number(CLI::App& command, const std::string& flag, const std::string& shape, Number& value,
                        const std::string& description) {
  return add_numbers(command, flag, shape, [&value](const Numbers& numbers) { value = numbers[0]; }, description);
}

template <class Enum>
CLI::Option* add_choice(CLI::App& command, const std::string& flag, Enum& value,
                        std::span<const std::string_view> names, const std::string& description) {
  const std::vector<std::string> choices(names.begin(), names.end());
  const auto take = [&value, names](const std::string& name) {
    value = static_cast<Enum>(std::ranges::find(names, name) - names.begin());
  };
  return command
      .add_option_function<std::string>(flag, take, description + "; default " + choices[static_cast<size_t>(value)])
      ->check(CLI::IsMember(choices))
      ->type_name("NAME");
}

}  // namespace penumbra::cli
