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
constinit Counter interleaved_vectors{"shaders: vectors run side by side"};

// Compiling an instruction costs about as much as interpreting it for this many vectors. To compile once as much has
// gone on interpreting takes at most twice the time of the best choice.
constexpr uint64_t kVectorsThatEarnCode = 64;
// Likewise for compiling it again to interleave, which saves about a sixth of the time.
constexpr uint64_t kVectorsThatEarnInterleaving = 30'000;
constexpr uint64_t kRoundsOfLoop = 64;  // A guess.
// A group wastes up to one round, so it must have several. A kernel with a loop gains enough from one.
constexpr uint32_t kRoundsWorthInterleaving = 3;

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

// Such a loop would go on for the slowest lane of all the vectors, which costs as much as interleaving gains.
bool has_loop_that_lanes_leave(const ir::Function& function) {
  return std::ranges::any_of(function.code, [&](const ir::Instruction& instruction) {
    return instruction.op == ir::Op::kEndRepeat && !function.traits[instruction.operands[0]].is_uniform();
  });
}

// The interleaved code must still fit the CPU's cache of instructions.
uint32_t ways_to_interleave(const ir::Function& function) {
  const uint32_t work = function.size() - function.vector_start;
  if (!function.has_independent_vectors || !settings().shortcuts || has_loop_that_lanes_leave(function)) return 1;
  return work <= 250 && !has_loop(function) ? 4 : work <= 1500 ? 2 : 1;
}

}  // namespace

void Kernel::Code::run(const ir::Call& call) const {
  Row* const slots = thread_scratch<WorkingMemory>().reserve(rows) + rows_before_slots;
  const auto groups = static_cast<uint32_t>(call.group_ends.size());
  MachineCode::refetch();
  if (!entry.load(std::memory_order_relaxed)(call.arguments, slots, call.group_ends.data(), groups))
    throw ir::EndlessLoop();
}

void Kernel::run(const ir::Call& call) const {
  PENUMBRA_ASSERT(!call.group_ends.empty() && call.group_ends.front() > 0);
  const uint32_t vectors = call.group_ends.back();
  if (!is_compiled()) [[unlikely]] {
    if (const std::shared_ptr<const ir::Script> script = prepare(vectors)) {
      using namespace ir;  // NOLINT(google-build-using-namespace): for PENUMBRA_FOR_ISA.
      interpreted_vectors.add(vectors);
      return PENUMBRA_FOR_ISA(interpret)(*script, call, thread_scratch<WorkingMemory>().reserve(script->rows));
    }
  }
  const uint32_t fewest_rounds = has_loop_ ? 1 : kRoundsWorthInterleaving;
  if (ways_ == 1 || vectors < call.group_ends.size() * ways_ * fewest_rounds || !earn_interleaving(vectors))
    return plain_.run(call);
  interleaved_vectors.add(vectors);
  interleaved_.run(call);
}

std::shared_ptr<const ir::Script> Kernel::prepare(uint32_t vectors) const {
  const std::lock_guard lock(mutex_);
  if (is_compiled()) return nullptr;
  if (!function_) {
    const ScopedTimer timer(making_time);
    function_ = make_();
    ways_ = ways_to_interleave(*function_);
    has_loop_ = has_loop(*function_);
    stays_interpreted_ = options().tier == Tier::kInterpreter;
    if (options().tier == Tier::kMachineCode || has_loop_) vectors_run_ = kVectorsThatEarnCode;
  }
  vectors_run_ += vectors;
  if (vectors_run_ >= kVectorsThatEarnCode && !stays_interpreted_) {
    stays_interpreted_ = !compile_into(plain_, *function_, 1);
    if (!stays_interpreted_) {
      function_.reset();
      return script_ = nullptr;
    }
  }
  if (!script_) script_ = std::make_shared<const ir::Script>(ir::make_script(*function_));
  return script_;
}

// The one thread whose vectors pass the mark compiles, while the others go on with the plain code.
bool Kernel::earn_interleaving(uint32_t vectors) const {
  if (interleaved_.entry.load(std::memory_order_acquire)) return true;
  const uint64_t mark =
      options().tier == Tier::kMachineCode ? 0 : kVectorsThatEarnInterleaving / (has_loop_ ? kRoundsOfLoop : 1);
  const uint64_t before = vectors_in_long_groups_.fetch_add(vectors, std::memory_order_relaxed);
  return before <= mark && before + vectors > mark && compile_into(interleaved_, make_(), ways_);
}

bool Kernel::compile_into(Code& code, const ir::Function& function, uint32_t ways) const {
  const Compiled compiled = compile(function, settings().isa, ways);
  if (compiled.image.empty()) {
    post_notice("shaders are interpreted, which is slow, because machine code needs AVX2");
    return false;
  }
  const std::string times = ways > 1 ? " x" + std::to_string(ways) : "";
  code.pages.emplace(compiled.image,
                     std::string(name_) + " of " + std::to_string(function.size()) + " instructions" + times);
  if (!code.pages->entry()) {
    post_notice("shaders are interpreted, which is slow, because the system gives no executable memory");
    return false;
  }
  code.rows_before_slots = compiled.rows_before_slots;
  code.rows = compiled.rows;
  code.entry.store(code.pages->entry(), std::memory_order_release);
  return true;
}

}  // namespace penumbra::jit
