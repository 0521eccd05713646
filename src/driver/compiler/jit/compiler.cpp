#include "jit/compiler.hpp"

#include <llvm-c/Core.h>
#include <llvm-c/Support.h>
#include <llvm-c/Target.h>
#include <llvm-c/TargetMachine.h>
#include <pthread.h>
#include <sys/mman.h>

#include <array>
#include <atomic>
#include <chrono>
#include <cstdlib>
#include <memory>
#include <thread>

#include "base/notices.hpp"
#include "base/stats.hpp"
#include "jit/emitter.hpp"
#include "jit/object_file.hpp"

namespace penumbra::jit {
namespace {

constinit Counter compile_time{"shaders: nanoseconds in LLVM"};
constinit Counter compiled_kernels{"shaders: kernels compiled"};

constexpr const char* kTriple = "x86_64-unknown-linux-gnu";

// LLVM's global objects are destroyed at exit, when other threads may still be drawing. So exit first waits for the
// compilations under way, and no more begin.
class Compilation {
 public:
  Compilation() {
    [[maybe_unused]] static const int kOnce = std::atexit(end_all) + pthread_atfork(nullptr, nullptr, forget_all);
    ++under_way;
    in_this_thread = true;
  }
  Compilation(const Compilation&) = delete;
  Compilation& operator=(const Compilation&) = delete;
  ~Compilation() {
    in_this_thread = false;
    --under_way;
  }

  static inline std::atomic<bool> exiting = false;
  static inline thread_local bool in_this_thread = false;

 private:
  static void end_all() {
    exiting = true;
    while (under_way > (in_this_thread ? 1 : 0)) std::this_thread::sleep_for(std::chrono::milliseconds(1));
  }
  static void forget_all() { under_way = 0; }

  static inline std::atomic<int> under_way = 0;
};

// LLVM aborts when an allocation fails, so it starts only where there is room to spare.
bool has_room_for(const ir::Program& program) {
  const size_t bytes = (size_t{128} << 20) + (program.code.size() << 14);
  void* trial = mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  return trial != MAP_FAILED && munmap(trial, bytes) == 0;
}

LLVMTargetRef start_llvm() {
  LLVMInitializeX86TargetInfo();
  LLVMInitializeX86Target();
  LLVMInitializeX86TargetMC();
  LLVMInitializeX86AsmPrinter();
  // Passes that take time and find nothing in our code.
  static constexpr std::array kArguments{"penumbra",
                                         "-disable-cgp",
                                         "-disable-lsr",
                                         "-disable-constant-hoisting",
                                         "-disable-mergeicmps",
                                         "-disable-partial-libcall-inlining",
                                         "-disable-machine-sink",
                                         "-disable-early-taildup",
                                         "-disable-tail-duplicate",
                                         "-x86-machine-combiner=false",
                                         "-x86-use-vzeroupper=false"};
  LLVMParseCommandLineOptions(kArguments.size(), kArguments.data(), nullptr);
  return LLVMGetFirstTarget();
}

const char* cpu_of(Isa isa) {
  constexpr std::array kNames{"x86-64-v2", "x86-64-v3", "x86-64-v4"};
  return kNames[static_cast<size_t>(isa)];
}

template <class Opaque>
std::unique_ptr<Opaque, void (*)(Opaque*)> owned(Opaque* object, void (*dispose)(Opaque*)) {
  return {object, dispose};
}

std::vector<std::byte> run_llvm(const ir::Program& program, Isa isa) {
  static LLVMTargetRef target = start_llvm();
  const auto machine = owned(
      LLVMCreateTargetMachine(target, kTriple, cpu_of(isa), "", LLVMCodeGenLevelLess, LLVMRelocPIC, LLVMCodeModelSmall),
      LLVMDisposeTargetMachine);
  const auto context = owned(LLVMContextCreate(), LLVMContextDispose);
  LLVMContextSetDiagnosticHandler(context.get(), [](LLVMDiagnosticInfoRef /*info*/, void* /*unused*/) {}, nullptr);
  LLVMModuleRef module = LLVMModuleCreateWithNameInContext("", context.get());  // It goes with the context.
  LLVMSetTarget(module, kTriple);
  LLVMSetModuleDataLayout(module, owned(LLVMCreateTargetDataLayout(machine.get()), LLVMDisposeTargetData).get());
  emit_kernel(program, isa, module);

  char* error = nullptr;
  LLVMMemoryBufferRef buffer = nullptr;
  if (LLVMTargetMachineEmitToMemoryBuffer(machine.get(), module, LLVMObjectFile, &error, &buffer) != 0) {
    LLVMDisposeMessage(error);
    post_notice("a shader is interpreted, which is slow, because the compiler failed on it");
    return {};
  }
  const auto object = owned(buffer, LLVMDisposeMemoryBuffer);
  return link_object({reinterpret_cast<const std::byte*>(LLVMGetBufferStart(buffer)), LLVMGetBufferSize(buffer)});
}

}  // namespace

std::vector<std::byte> compile(const ir::Program& program, Isa isa) {
  if (program.code.size() > kMaxCompiledInstructions) {
    post_notice("a shader is interpreted, which is slow, because it is too long to compile to machine code");
    return {};
  }
  if (!has_room_for(program)) {
    post_notice("a shader is interpreted, which is slow, because there is too little memory to compile it");
    return {};
  }
  const ScopedTimer timer(compile_time);
  compiled_kernels.add();
  const Compilation compilation;
  return Compilation::exiting ? std::vector<std::byte>() : run_llvm(program, isa);
}

}  // namespace penumbra::jit

// The static objects that LLVM makes while it compiles would be destroyed before exit reaches our wait, so they are
// never destroyed. The linker gives these two their names.
// NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming)
extern "C" int __real___cxa_atexit(void (*destroy)(void*), void* object, void* library);
extern "C" int __wrap___cxa_atexit(void (*destroy)(void*), void* object, void* library) {
  return penumbra::jit::Compilation::in_this_thread ? 0 : __real___cxa_atexit(destroy, object, library);
}
// NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming)
