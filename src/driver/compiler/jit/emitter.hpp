// Writes a Program as an LLVM function.
#pragma once

#include <llvm-c/Types.h>

#include "base/settings.hpp"
#include "ir/program.hpp"

namespace penumbra::jit {

// The module's first function becomes a MachineCode::Entry. It refers to nothing outside the module.
void emit_kernel(const ir::Program& program, Isa isa, LLVMModuleRef module);

}  // namespace penumbra::jit
