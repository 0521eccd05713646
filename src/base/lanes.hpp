// The unit of vector work, for code that passes it along without computing on it.
#pragma once

#include <cstdint>

namespace penumbra {

// The same on every instruction set, so that data layouts and results are too.
inline constexpr int kLanes = 16;

// Bit i stands for lane i.
using LaneBits = uint16_t;
inline constexpr LaneBits kAllLanes = 0xFFFF;

constexpr LaneBits first_lanes(int count) {
  return count >= kLanes ? kAllLanes : static_cast<LaneBits>((1U << count) - 1);
}

// One 32-bit value for each lane: a float, an integer, or a boolean as 0 or ~0.
struct alignas(64) Row {
  uint32_t bits[kLanes];
};

}  // namespace penumbra
