// The name of an entry point, as a template argument.
#pragma once

#include <algorithm>
#include <cstddef>

namespace penumbra::window {

template <size_t kSize>
struct EntryName {
  // NOLINTBEGIN(modernize-avoid-c-arrays, google-explicit-constructor): it is made from a string literal.
  constexpr EntryName(const char (&literal)[kSize]) { std::copy_n(literal, kSize, text); }
  char text[kSize]{};
  // NOLINTEND(modernize-avoid-c-arrays, google-explicit-constructor)
};

}  // namespace penumbra::window
