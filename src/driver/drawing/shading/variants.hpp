// Kernels, kept by the state that they were made for.
#pragma once

#include <deque>
#include <functional>
#include <memory>
#include <vector>

#include "base/fork.hpp"
#include "ir/shader.hpp"
#include "jit/kernel.hpp"

namespace penumbra::shading {

// The kernels of one state. Each costs nothing until it is first run.
using Variant = std::deque<jit::Kernel>;

// Any thread may use it.
class Variants {
 public:
  // Past `capacity`, the variant that has gone unused longest is forgotten.
  explicit Variants(size_t capacity) : capacity_(capacity) {}

  std::shared_ptr<const Variant> find_or_make(ir::Hash key, const std::function<void(Variant&)>& fill);

 private:
  struct Entry {
    ir::Hash key;
    std::shared_ptr<const Variant> variant;
  };

  size_t capacity_;
  Mutex mutex_;
  std::vector<Entry> entries_;  // The one that was used last comes first.
};

// Covers the settings that shape code, which tests change between draws.
uint32_t code_settings();

}  // namespace penumbra::shading
