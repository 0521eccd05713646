// From a Program to machine code, through LLVM.
#pragma once

#include <cstddef>
#include <vector>

#include "base/settings.hpp"
#include "ir/program.hpp"

namespace penumbra::jit {

// Longer programs stay in the interpreter: LLVM's time grows faster than their size.
inline constexpr size_t kMaxCompiledInstructions = 40'000;

// The image of a MachineCode, which may lie at any page. Empty if the program is too long, memory is short, or the
// process is ending. Any number of threads may compile at once; a fork waits for those that are jobs of the pool.
std::vector<std::byte> compile(const ir::Program& program, Isa isa);

}  // namespace penumbra::jit
