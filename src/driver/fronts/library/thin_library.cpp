// A library whose every function is a jump into the driver. The build lists them in forwarded.inc.

// A jump to the address at label 2. Calls may change x16, which is there for such stubs.
#ifdef __aarch64__
#define PENUMBRA_JUMP "adrp x16, 2b\nldr x16, [x16, :lo12:2b]\nbr x16"
#else
#define PENUMBRA_JUMP "jmp *2b(%rip)"
#endif

// Each function has a slot, which holds its name until the library is loaded and its address from then on.
#define PENUMBRA_FORWARD(name)                                                                                       \
  asm(".pushsection .rodata\n1: .asciz \"" #name                                                                     \
      "\"\n.popsection\n"                                                                                            \
      ".pushsection penumbra_slots, \"aw\"\n.balign 8\n2: .quad 1b\n.popsection\n"                                   \
      ".pushsection .text\n.globl " #name "\n.type " #name ", @function\n" #name ": " PENUMBRA_JUMP "\n.size " #name \
      ", . - " #name "\n.popsection");
#include "forwarded.inc"

extern "C" {
void* eglGetProcAddressPENUMBRA(const char* name);
// The linker defines these.
[[gnu::visibility("hidden")]] extern void* __start_penumbra_slots[];
[[gnu::visibility("hidden")]] extern void* __stop_penumbra_slots[];
}

namespace {

[[gnu::constructor]] void fill_slots() {
  for (void** slot = __start_penumbra_slots; slot != __stop_penumbra_slots; ++slot)
    *slot = eglGetProcAddressPENUMBRA(static_cast<const char*>(*slot));
}

}  // namespace
