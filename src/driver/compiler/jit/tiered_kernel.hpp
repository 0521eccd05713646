// A kernel that counts its time in the interpreter, and moves to machine code when that has become the cheaper way.
#pragma once

#include <atomic>
#include <cstdint>
#include <optional>
#include <span>

#include "ir/interpreter.hpp"
#include "ir/program.hpp"
#include "jit/kernel.hpp"
#include "jit/machine_code.hpp"

namespace penumbra::jit {

class TieredKernel final : public Kernel {
 public:
  explicit TieredKernel(ir::Program program);

  void run(const ir::Invocation& invocation) const override;
  [[nodiscard]] const ir::Program& program() const override { return program_; }

  // Returns with the machine code in place, if there can be any. Call it before the first run.
  void compile_now() const;
  [[nodiscard]] bool is_compiled() const { return entry_.load(std::memory_order_acquire) != nullptr; }

 private:
  // Whoever moves a kernel to kBusy does the next step, and alone may touch `code_`.
  enum class Progress : uint8_t { kNew, kNotOnDisk, kBusy };

  void count_steps(uint64_t steps) const;
  [[nodiscard]] uint64_t steps_to_earn_code() const;
  [[nodiscard]] std::optional<ir::Hash> key_on_disk() const;
  bool load_from_disk() const;
  void compile_in_a_job() const;
  bool install(std::span<const std::byte> image) const;

  ir::Program program_;
  ir::Script script_;
  Isa isa_;
  bool interpreted_only_;

  mutable std::atomic<MachineCode::Entry> entry_ = nullptr;
  mutable std::optional<MachineCode> code_;
  mutable std::atomic<Progress> progress_ = Progress::kNew;
  mutable std::atomic<uint64_t> steps_ = 0;
  mutable std::atomic<uint64_t> first_run_nanoseconds_ = 0;
};

}  // namespace penumbra::jit
