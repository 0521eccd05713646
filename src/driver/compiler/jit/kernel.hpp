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

  [[nodiscard]] bool is_compiled() const { return plain_.entry.load(std::memory_order_acquire) != nullptr; }

 private:
  struct Code {
    void run(const ir::Call& call) const;

    std::atomic<MachineCode::Entry> entry = nullptr;  // Set after the rest.
    uint32_t rows_before_slots = 0, rows = 0;
    std::optional<MachineCode> pages;
  };

  // Null once there is machine code.
  std::shared_ptr<const ir::Script> prepare(uint32_t vectors) const;
  bool earn_interleaving(uint32_t vectors) const;
  bool compile_into(Code& code, const ir::Function& function, uint32_t ways) const;

  const char* name_;
  std::function<ir::Function()> make_;

  mutable Code plain_, interleaved_;
  // These two are set before the kernel is compiled.
  mutable uint32_t ways_ = 1;
  mutable bool has_loop_ = false;
  mutable std::atomic<uint64_t> vectors_in_long_groups_ = 0;

  mutable Mutex mutex_;
  mutable std::optional<ir::Function> function_;
  mutable std::shared_ptr<const ir::Script> script_;
  mutable uint64_t vectors_run_ = 0;
  mutable bool stays_interpreted_ = false;
};

}  // namespace penumbra::jit
