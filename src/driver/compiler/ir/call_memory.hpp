// What a call to a Program needs besides its Invocation.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "base/memory.hpp"
#include "ir/invocation.hpp"
#include "ir/program.hpp"

namespace penumbra::ir {

// Working memory, on the stack if it is small.
class WorkingRows {
 public:
  explicit WorkingRows(uint32_t rows) {
    if (rows > local_.size()) heap_ = Block(rows * sizeof(Row));
  }
  Row* data() { return heap_.data() ? reinterpret_cast<Row*>(heap_.data()) : local_.data(); }

 private:
  std::array<Row, 384> local_;
  Block heap_;
};

// Stands in for uniform blocks that are bound shorter than the program's constant offsets reach, with copies that end
// in zeros. So those loads need no check of their own.
class PaddedBlocks {
 public:
  PaddedBlocks(const Program& program, const UniformBlock* blocks);
  [[nodiscard]] const UniformBlock* data() const { return padded_.empty() ? given_ : padded_.data(); }

 private:
  const UniformBlock* given_;
  std::vector<UniformBlock> padded_;
  std::vector<std::vector<uint32_t>> copies_;
};

}  // namespace penumbra::ir
