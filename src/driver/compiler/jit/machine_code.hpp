// A compiled kernel, in executable pages of its own.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

#include "ir/invocation.hpp"

namespace penumbra::jit {

class MachineCode {
 public:
  // `memory` has the program's first_free_row() rows, and blocks reach its extents.
  // Returns 0, at once, if a vector's loops use up their budget.
  using Entry = uint32_t (*)(const ir::Invocation* invocation, Row* memory, const uint32_t* tables,
                             int64_t loop_budget);

  // The name goes to the perf map, if one is asked for.
  MachineCode(std::span<const std::byte> image, std::string_view name);
  MachineCode(const MachineCode&) = delete;
  MachineCode& operator=(const MachineCode&) = delete;
  ~MachineCode();

  // Null if the image was empty, or the system gives no executable memory.
  [[nodiscard]] Entry entry() const { return reinterpret_cast<Entry>(pages_); }

 private:
  void* pages_ = nullptr;
  size_t size_;
};

}  // namespace penumbra::jit
