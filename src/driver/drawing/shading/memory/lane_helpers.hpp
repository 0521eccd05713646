// What kernels do lane by lane, through calls: atomics, and stores that only some lanes make. Lanes go in their order.
#pragma once

#include <array>
#include <cstdint>

#include "base/lanes.hpp"
#include "ir/op.hpp"
#include "ir/resources.hpp"

namespace penumbra::shading {

// Each helper takes one of these, and then the memory that `index` counts from.
struct LaneOperands {
  Row index;  // In words; for a store of 1 or 2 bytes, in those.
  // What is stored. Of an atomic: its word, which becomes its result, and what it compares with.
  std::array<Row, 4> words;
};

ir::Helper store_helper(uint32_t bytes);

enum class Sharing : uint8_t {
  kOneThread,  // No other thread can reach the words.
  kAnyWords,
  kOneWord,  // All lanes have the same index, so one atomic of the CPU serves them all.
};
ir::Helper atomic_helper(ir::Atomic kind, Sharing sharing);

void fence_helper(const void* /*unused*/, void* /*unused*/, uint32_t /*lanes*/);

}  // namespace penumbra::shading
