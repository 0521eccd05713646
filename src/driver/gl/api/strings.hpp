// Strings that cross the API.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "api/common.hpp"

namespace penumbra::api {

size_t extension_count(Context& ctx);
// Each as it may follow #version.
std::vector<std::string> language_versions(const Context& ctx);

// A negative length means that the text ends at its NUL.
inline std::string_view given_string(const GLchar* text, GLsizei length = -1) {
  if (!text) return {};
  return length < 0 ? std::string_view(text) : std::string_view(text, length);
}

// Copies what fits, with a NUL. `length` may be null. Raises the error, and answers false, if `capacity` is negative.
bool return_string(Context& ctx, std::string_view text, GLsizei capacity, GLsizei* length, GLchar* out);

// What a query of a string's length answers.
constexpr GLint length_with_nul(std::string_view text) {
  return text.empty() ? 0 : static_cast<GLint>(text.size() + 1);
}

}  // namespace penumbra::api
