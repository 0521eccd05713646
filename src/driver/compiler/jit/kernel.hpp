// A kernel that can be run: made at its first use, interpreted while that is the cheaper way, and then machine code.
// The bits are the same.
#pragma once

#include <atomic>
#include <functional>
#include <memory>
#include <optional>

#include "base/fork.hpp"
#include "ir/call.hpp"
#include "ir/function.hpp"
#include "ir/interpreter.hpp"
#include "jit/machine_code.hpp"

namespace penumbra::jit {

class Kernel {
 public:
  // `name` is a literal, for profiles.
  Kernel(const char* name, std::function<ir::Function()> make) : name_(name), make_(std::move(make)) {}

  // From any thread, inside a FloatEnvironment, but not from a helper of another kernel. Throws std::bad_alloc and
  // ir::EndlessLoop.
  void run(const ir::Call& call) const;
  // As one group.
  void run(const void* arguments, uint32_t vectors) const { run({arguments, {&vectors, 1}}); }

  [[nodiscard]] bool is_compiled() const { return entry_.load(std::memory_order_acquire) != nullptr; }

 private:
  // Null once there is machine code.
  std::shared_ptr<const ir::Script> prepare(uint32_t vectors) const;
  bool compile_function() const;

  const char* name_;
  std::function<ir::Function()> make_;

  mutable std::atomic<MachineCode::Entry> entry_ = nullptr;
  mutable uint32_t rows_before_slots_ = 0, rows_ = 0;  // Set before `entry_`.

  mutable Mutex mutex_;
  mutable std::optional<ir::Function> function_;
  mutable std::shared_ptr<const ir::Script> script_;
  mutable std::optional<MachineCode> code_;
  mutable uint64_t vectors_run_ = 0;
  mutable bool stays_interpreted_ = false;
};

}  // namespace penumbra::jit
