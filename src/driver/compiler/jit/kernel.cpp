#include "jit/kernel.hpp"

#include <algorithm>
#include <mutex>
#include <string>

#include "base/assert.hpp"
#include "base/memory.hpp"
#include "base/notices.hpp"
#include "base/stats.hpp"
#include "base/thread_scratch.hpp"
#include "jit/compiler.hpp"
#include "jit/options.hpp"

namespace penumbra::jit {
namespace {

constinit Counter making_time{"shaders: nanoseconds specialising"};
constinit Counter interpreted_vectors{"shaders: vectors interpreted"};

// Compiling an instruction costs about as much as interpreting it for this many vectors. To compile once as much has
// gone on interpreting takes at most twice the time of the best choice.
constexpr uint64_t kVectorsThatEarnCode = 64;

// Not on the stack, of which the program's thread may have little.
struct WorkingMemory {
  Row* reserve(uint32_t rows) {
    if (block.size() < rows * sizeof(Row)) block = Block(rows * sizeof(Row));
    return reinterpret_cast<Row*>(block.data());
  }
  Block block;
};

// Nobody knows how long a loop will run.
bool has_loop(const ir::Function& function) {
  return std::ranges::count(function.code, ir::Op::kRepeat, &ir::Instruction::op) > 0;
}

}  // namespace

void Kernel::run(const ir::Call& call) const {
  PENUMBRA_ASSERT(!call.group_ends.empty() && call.group_ends.front() > 0);
  WorkingMemory& memory = thread_scratch<WorkingMemory>();
  if (!is_compiled()) [[unlikely]] {
    if (const std::shared_ptr<const ir::Script> script = prepare(call.group_ends.back())) {
      using namespace ir;  // NOLINT(google-build-using-namespace): for PENUMBRA_FOR_ISA.
      interpreted_vectors.add(call.group_ends.back());
      return PENUMBRA_FOR_ISA(interpret)(*script, call, memory.reserve(script->rows));
    }
  }
  const MachineCode::Entry entry = entry_.load(std::memory_order_relaxed);
  if (!entry(call.arguments, memory.reserve(rows_) + rows_before_slots_, call.group_ends.data(),
             static_cast<uint32_t>(call.group_ends.size())))
    throw ir::EndlessLoop();
}

std::shared_ptr<const ir::Script> Kernel::prepare(uint32_t vectors) const {
  const std::lock_guard lock(mutex_);
  if (is_compiled()) return nullptr;
  if (!function_) {
    const ScopedTimer timer(making_time);
    function_ = make_();
    stays_interpreted_ = options().tier == Tier::kInterpreter;
    if (options().tier == Tier::kMachineCode || has_loop(*function_)) vectors_run_ = kVectorsThatEarnCode;
  }
  vectors_run_ += vectors;
  if (vectors_run_ >= kVectorsThatEarnCode && !stays_interpreted_) {
    if (compile_function()) return nullptr;
    stays_interpreted_ = true;
  }
  if (!script_) script_ = std::make_shared<const ir::Script>(ir::make_script(*function_));
  return script_;
}

bool Kernel::compile_function() const {
  const Compiled compiled = compile(*function_, settings().isa);
  if (compiled.image.empty()) {
    post_notice("shaders are interpreted, which is slow, because machine code needs AVX2");
    return false;
  }
  code_.emplace(compiled.image, std::string(name_) + " of " + std::to_string(function_->size()) + " instructions");
  if (!code_->entry()) {
    post_notice("shaders are interpreted, which is slow, because the system gives no executable memory");
    return false;
  }
  rows_before_slots_ = compiled.rows_before_slots;
  rows_ = compiled.rows;
  entry_.store(code_->entry(), std::memory_order_release);
  function_.reset();
  script_ = nullptr;
  return true;
}

}  // namespace penumbra::jit
