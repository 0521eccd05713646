// The steps of `lower`, in their order. A kernel goes through `hoist` alone.
#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "ir/flat_shader.hpp"

namespace penumbra::ir {

// Turns variables into values and branches into masks, folding constants and unrolling loops on the way. Fills the
// function and the outputs. Until `refine`, a kGuard or kEndRepeat has two conditions: its own, and that joined with
// the enclosing masks.
FlatShader flatten(const Shader& shader, std::span<const Slot> wanted_outputs, bool shortcuts);

// Finds the values that loops carry unchanged across lanes, and all that follows from them.
void settle_uniformities(Function& function);

// Rebuilds the live part, using what is now known to be the same in all lanes.
Function refine(const Function& function, bool shortcuts);

// Drops what is dead, and moves work to where it is done least often: before the vectors, or with `shortcuts` also
// before a loop.
Function hoist(const Function& function, bool shortcuts);

// Which instructions the effects depend on.
std::vector<bool> find_live(const Function& function);

// Called after each pass. Validates the function where assertions are checked, and prints it if PENUMBRA_DUMP_IR asks.
void inspect(const Function& function, std::string_view pass);

inline constexpr uint32_t kLoopCost = 1U << 12;  // Stands for a loop, whose guard must stay.

}  // namespace penumbra::ir
