#include "jit/tiered_kernel.hpp"

#include <algorithm>
#include <array>
#include <string>
#include <utility>

#include "base/notices.hpp"
#include "base/stats.hpp"
#include "base/tasks.hpp"
#include "ir/call_memory.hpp"
#include "jit/compiler.hpp"
#include "jit/disk_cache.hpp"
#include "jit/options.hpp"

namespace penumbra::jit {
namespace {

constinit Counter interpreted_steps{"shaders: steps interpreted"};
constinit Counter cached_kernels{"shaders: kernels from the disk cache"};

// Costs in steps of the interpreter, of about 3 ns each. To pay for code once as much has gone on interpreting takes
// at most twice the time of the best choice.
constexpr uint64_t kStepsToReadDisk = 20'000;
constexpr uint64_t kStepsToStartLlvm = 1'000'000;
constexpr uint64_t kStepsToCompileInstruction = 4'000;
// A kernel that stays in use will go on being used, however small its draws. Its price halves this often.
constexpr uint64_t kHalvingNanoseconds = 40'000'000;
constexpr uint64_t kMaxHalvings = 6;

}  // namespace

TieredKernel::TieredKernel(ir::Program program)
    : program_(std::move(program)),
      script_(ir::make_script(program_)),
      isa_(settings().isa),
      interpreted_only_(options().tier == Tier::kInterpreter) {
  inputs_ = program_.inputs;
  outputs_ = program_.outputs;
  facts_ = program_.facts;
}

void TieredKernel::run(const ir::Invocation& invocation) const {
  const ir::PaddedBlocks blocks(program_, invocation.blocks);
  ir::Invocation padded = invocation;
  padded.blocks = blocks.data();
  if (const MachineCode::Entry entry = entry_.load(std::memory_order_acquire)) {
    ir::WorkingRows memory(program_.first_free_row());
    if (!entry(&padded, memory.data(), program_.tables.data(), settings().loop_budget)) throw ir::EndlessLoop();
    return;
  }
  using namespace ir;  // NOLINT(google-build-using-namespace): for PENUMBRA_FOR_ISA.
  WorkingRows memory(script_.rows);
  count_steps(PENUMBRA_FOR_ISA(interpret)(program_, script_, padded, memory.data()));
}

void TieredKernel::count_steps(uint64_t steps) const {
  interpreted_steps.add(steps);
  Progress seen = progress_.load(std::memory_order_relaxed);
  if (interpreted_only_ || seen == Progress::kBusy) return;
  const uint64_t total = steps_.fetch_add(steps, std::memory_order_relaxed) + steps;
  if (total == steps) first_run_nanoseconds_.store(monotonic_nanoseconds(), std::memory_order_relaxed);
  if (total < (seen == Progress::kNew ? kStepsToReadDisk : steps_to_earn_code())) return;
  if (!progress_.compare_exchange_strong(seen, Progress::kBusy)) return;

  if (seen == Progress::kNew) {
    if (!load_from_disk()) progress_ = Progress::kNotOnDisk;
    return;
  }
  compile_in_a_job();
}

// This thread compiles, as a job so that a fork waits for it. The others go on drawing with the interpreter.
void TieredKernel::compile_in_a_job() const {
  wait(submit(1, [this](uint32_t /*job*/) {
    const std::vector<std::byte> image = compile(program_, isa_);
    const std::optional<ir::Hash> key = key_on_disk();
    if (install(image) && key) DiskCache(options().cache_folder).add(*key, image);
  }));
}

uint64_t TieredKernel::steps_to_earn_code() const {
  const uint64_t age = monotonic_nanoseconds() - first_run_nanoseconds_.load(std::memory_order_relaxed);
  const uint64_t price = kStepsToStartLlvm + (kStepsToCompileInstruction * program_.code.size());
  return price >> std::min(age / kHalvingNanoseconds, kMaxHalvings);
}

void TieredKernel::compile_now() const {
  progress_ = Progress::kBusy;
  if (!load_from_disk()) compile_in_a_job();
}

std::optional<ir::Hash> TieredKernel::key_on_disk() const {
  return options().cache_folder.empty() ? std::nullopt : cache_key(program_.hash, isa_);
}

bool TieredKernel::load_from_disk() const {
  const std::optional<ir::Hash> key = key_on_disk();
  if (!key || !install(DiskCache(options().cache_folder).find(*key))) return false;
  cached_kernels.add();
  return true;
}

bool TieredKernel::install(std::span<const std::byte> image) const {
  if (image.empty()) return false;
  constexpr std::array kStageNames{"vertex", "geometry", "fragment"};
  code_.emplace(image, std::string(kStageNames[static_cast<size_t>(program_.stage)]) + " kernel of " +
                           std::to_string(program_.code.size()) + " instructions");
  entry_.store(code_->entry(), std::memory_order_release);
  if (!code_->entry())
    post_notice("shaders are interpreted, which is slow, because the system gives no executable memory");
  return code_->entry() != nullptr;
}

}  // namespace penumbra::jit
