// A compiled kernel, in executable pages of its own.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

#include "base/lanes.hpp"

namespace penumbra::jit {

class MachineCode {
 public:
  // `slots` points into the working memory, as FrameHeader describes. Returns 0, at once, if a vector's loops use up
  // their budget.
  using Entry = uint32_t (*)(const void* arguments, Row* slots, const uint32_t* group_ends, uint32_t groups);

  // The name goes to the perf map, if one is asked for.
  MachineCode(std::span<const std::byte> image, std::string_view name);
  MachineCode(const MachineCode&) = delete;
  MachineCode& operator=(const MachineCode&) = delete;
  ~MachineCode();

  // Null if the image was empty, or the system gives no executable memory.
  [[nodiscard]] Entry entry() const { return reinterpret_cast<Entry>(pages_); }

  // Before a thread runs code that another may have made. An Arm core may hold what it fetched there earlier.
  static void refetch() {
#ifdef __aarch64__
    asm volatile("isb" ::: "memory");
#endif
  }

 private:
  void* pages_ = nullptr;
  size_t size_;
};

}  // namespace penumbra::jit
