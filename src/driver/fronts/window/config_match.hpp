// Choosing configs by their attributes, as eglChooseConfig and glXChooseFBConfig both do.
#pragma once

#include <algorithm>
#include <cstdint>
#include <map>
#include <span>

namespace penumbra::window {

// Values by the front's own names for them.
using Attributes = std::map<int, int>;

// EGL_DONT_CARE and GLX_DONT_CARE.
inline constexpr int kDontCare = -1;

enum class Match : uint8_t { kAtLeast, kExact, kMask, kIgnored };

struct Criterion {
  int name;
  Match match;
  int default_value;
};

inline Attributes default_wishes(std::span<const Criterion> criteria) {
  Attributes wishes;
  for (const Criterion& criterion : criteria) wishes[criterion.name] = criterion.default_value;
  return wishes;
}

inline bool satisfies(const Attributes& config, const Attributes& wishes, std::span<const Criterion> criteria) {
  return std::ranges::all_of(criteria, [&](const Criterion& criterion) {
    const int wish = wishes.at(criterion.name);
    if (wish == kDontCare || criterion.match == Match::kIgnored) return true;
    const int value = config.at(criterion.name);
    if (criterion.match == Match::kMask) return (value & wish) == wish;
    return criterion.match == Match::kExact ? value == wish : value >= wish;
  });
}

// The sum of those sizes for which the program has asked for more than 0. Sorting prefers it to be large.
inline int wished_bits(const Attributes& config, const Attributes& wishes, std::initializer_list<int> names) {
  int total = 0;
  for (const int name : names) total += wishes.at(name) > 0 ? config.at(name) : 0;
  return total;
}

}  // namespace penumbra::window
