// What an instruction set supplies to the code generator.
#pragma once

#include <cstddef>
#include <memory>
#include <vector>

#include "base/settings.hpp"
#include "jit/allocator.hpp"

namespace penumbra::jit {

// A kernel's working memory holds its scratch rows, then this, then the allocator's slots. Code points at the slots.
struct alignas(64) FrameHeader {
  std::array<std::array<std::array<std::byte, 64>, Allocator::kMostRegisters>, kRegisterClasses> saved_across_calls;
  const void* arguments;
  const uint32_t* group_ends;
  uint32_t group_count, group;
  uint32_t last_vector;  // Of the group.
  int64_t loop_budget;
};

// The code runs the work of a vector once for each part of it that a register holds.
class Backend : public Mover {
 public:
  using Label = uint32_t;

  virtual ~Backend() = default;

  [[nodiscard]] virtual Abilities abilities() const = 0;
  [[nodiscard]] virtual RegisterFile registers() const = 0;

  // In this order, around the work of a call, of a group and of a vector. All that they are given outlives the backend.
  virtual void begin_call(const ir::Function& kernel, const Nodes& nodes, Allocator& allocator) = 0;
  virtual void begin_group() = 0;
  virtual void begin_vector(bool has_loops) = 0;
  // More code may follow, for jumps to reach.
  virtual void end_call() = 0;

  // Any node that is neither lazy nor control flow.
  virtual void emit(Id id) = 0;

  virtual Label new_label() = 0;
  virtual void bind(Label label) = 0;
  virtual void jump(Label label) = 0;
  virtual void jump_if(bool any_lane, Id mask, Label label) = 0;
  // Makes the call fail if that uses the budget up.
  virtual void charge_loop(uint32_t rounds) = 0;

  // The code and its constants, which may lie at any page. Empty if memory ran out.
  virtual std::vector<std::byte> finish() = 0;
};

// Null for an instruction set that is only interpreted. Each round of its code runs `ways` vectors.
namespace x86 {
std::unique_ptr<Backend> make_backend(Isa isa, uint32_t ways);
}
namespace arm {
std::unique_ptr<Backend> make_backend(uint32_t ways);
}

}  // namespace penumbra::jit
