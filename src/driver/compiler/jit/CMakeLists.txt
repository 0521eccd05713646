# AsmJit encodes the instructions. It is linked statically and hidden, since a process may hold another copy.
find_package(asmjit REQUIRED GLOBAL)
penumbra_layer(jit USES ir LIBRARIES asmjit::asmjit)
