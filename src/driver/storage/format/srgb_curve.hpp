// The sRGB decoding curve, for tables that are built at compile time.
#pragma once

#include <cstddef>

namespace penumbra::format {

// `code` is 0 to 255.
constexpr double exact_linear_of(size_t code) {
  const double encoded = static_cast<double>(code) / 255.0;
  if (encoded <= 0.04045) return encoded / 12.92;
  // base^2.4 is base^2 times the fifth root of base^2, which Newton's method finds.
  const double base = (encoded + 0.055) / 1.055;
  double root = 1.0;
  for (int step = 0; step < 16; ++step) root = (4.0 * root + base * base / (root * root * root * root)) / 5.0;
  return base * base * root;
}

}  // namespace penumbra::format
