// Loads, stores and atomics at an index for each lane. Where lanes turn out to lie side by side, whole vectors or quads
// move at once. Every way gives the same result.
#pragma once

#include <cstdint>
#include <optional>

#include "ir/kernel_builder.hpp"
#include "shading/memory/lane_helpers.hpp"
#include "shading/memory/lane_order.hpp"

namespace penumbra::shading {

struct LanePlaces {
  ir::Pointer base;  // Two rows from here, and from the place of any lane that is inside, can be read.
  ir::Uint index;    // In words; where an element has 1 or 2 bytes, in those. Below 2^31 in lanes that are inside.
  ir::Bool inside;
  uint32_t bytes = 4;  // Of an element: up to 16.
  // If no other thread can reach the memory: the index of a word that holds nothing.
  std::optional<uint32_t> spare_word;

  [[nodiscard]] int words() const { return static_cast<int>(bytes + 3) / 4; }
};

class WordAccess {
 public:
  explicit WordAccess(ir::KernelBuilder& code) : code_(code) {}

  // Lanes that are not inside get 0. A load that is not `ordered` may be moved and shared.
  ir::Words load(const LanePlaces& places, bool ordered);
  void store(const LanePlaces& places, const ir::Words& words, ir::Bool lanes);
  // Lanes that take no part get 0.
  ir::Value atomic(ir::Atomic kind, const LanePlaces& places, ir::Value word, ir::Value compared, ir::Bool lanes);

 private:
  // The lanes, were they in that order.
  struct Run {
    LaneOrder order = LaneOrder::kAny;
    ir::Uint start;
    ir::Bool strays = false;  // The lanes that lie elsewhere.
  };

  Run run_of(const LanePlaces& places, ir::Uint index);
  void store_all(const LanePlaces& places, const Run& run, const ir::Words& words);
  void store_some(const LanePlaces& places, const ir::Words& words, ir::Bool lanes);
  void store_four_words(const LanePlaces& places, const ir::Words& words);
  void call(ir::Helper helper, const LanePlaces& places, const ir::Words& words, int count, ir::Bool lanes);
  ir::Pointer operands();

  ir::KernelBuilder& code_;
  std::optional<ir::Pointer> operands_;
};

}  // namespace penumbra::shading
