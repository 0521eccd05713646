// Hands out the locations of uniforms: GLSL 4.60, section 4.4.3.
#pragma once

#include <algorithm>
#include <cstdint>
#include <string_view>
#include <vector>

#include "glsl/diagnostics.hpp"

namespace penumbra::glsl {

// Reserve all that layout qualifiers name before taking any others.
class LocationPool {
 public:
  explicit LocationPool(uint32_t limit) : limit_(limit) {}

  void reserve(uint32_t first, uint32_t count, std::string_view name) {
    check_fits(first, count, name);
    reserved_.resize(std::max<size_t>(reserved_.size(), first + count));
    for (uint32_t location = first; location < first + count; ++location) {
      if (reserved_[location]) fail_link("uniform '", name, "' shares location ", location, " with another");
      reserved_[location] = true;
    }
  }

  // The first of `count` in a row, after all that were taken before.
  int take(uint32_t count, std::string_view name) {
    for (uint32_t location = next_; location < std::min<size_t>(next_ + count, reserved_.size()); ++location) {
      if (reserved_[location]) next_ = location + 1;
    }
    // Only a program that names locations can depend on their limit.
    if (!reserved_.empty()) check_fits(next_, count, name);
    next_ += count;
    return static_cast<int>(next_ - count);
  }

  [[nodiscard]] int end() const { return static_cast<int>(std::max<size_t>(next_, reserved_.size())); }

 private:
  void check_fits(uint32_t first, uint32_t count, std::string_view name) const {
    if (first + count > limit_) fail_link("uniform '", name, "' does not fit in the ", limit_, " locations");
  }

  uint32_t limit_;
  uint32_t next_ = 0;
  std::vector<bool> reserved_;
};

}  // namespace penumbra::glsl
