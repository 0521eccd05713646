// The steps of `lower`, in their order.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "ir/program.hpp"

namespace penumbra::ir {

// Turns variables into values and branches into masks, folding constants and unrolling loops on the way.
// Until `refine`, a kGuard or kEndRepeat has two conditions: its own, and that joined with the enclosing masks.
Program flatten(const Shader& shader, std::span<const Slot> wanted_outputs, bool shortcuts);

// Finds the values that loops carry unchanged across lanes, and all that follows from them.
void settle_spreads(Program& program);

// Which instructions the outputs depend on.
std::vector<bool> find_live(const Program& program);

// Rebuilds the live part, using what is now known to be the same in all lanes.
Program refine(const Program& program, bool shortcuts);

// Drops what is dead, lifts out the work of a whole call, and batches look-ups.
Program schedule(const Program& program, bool shortcuts);

// Roughly, in vector instructions.
uint32_t cost_of(Op op);
inline constexpr uint32_t kLoopCost = 1U << 12;  // Stands for a loop, whose guard must stay.

// The `detail` of a kCarry.
enum CarryKind : uint8_t { kCarriesAnything, kCarriesBoolean, kCarriesLoopMask };

}  // namespace penumbra::ir
