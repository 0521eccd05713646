// What the parts of the AArch64 backend share: the assembler, the roles of registers, and operands.
#pragma once

#include <asmjit/arm/a64assembler.h>

#include <array>
#include <map>
#include <vector>

#include "jit/backend.hpp"
#include "jit/encoder.hpp"

namespace penumbra::jit::arm {

namespace a64 = asmjit::a64;
using a64::Gp;
using a64::Inst;
using a64::Mem;
using a64::Vec;
using asmjit::InstId;

inline constexpr Gp kSlots = a64::x19;
inline constexpr Gp kVectorNumber = a64::x20;
inline constexpr Gp kQuadOffset = a64::x21;  // The quad of the vector that is being run, as bytes into a row.
inline constexpr Gp kLastVector = a64::x22;  // Of the group.
inline constexpr Gp kLoopBudget = a64::x23;
inline constexpr Gp kPool = a64::x24;  // Of constants.
// Scratch within one node. Allocating leaves them alone.
inline constexpr std::array<Gp, 4> kScratch{a64::x9, a64::x10, a64::x11, a64::x12};
inline constexpr std::array<Vec, 2> kScratchVectors{a64::v30, a64::v31};
// Holds an address or a number until the next instruction.
inline constexpr Gp kFleeting = a64::x16;

using QuadBits = std::array<uint32_t, 4>;

class Assembly {
 public:
  Assembly();

  [[nodiscard]] const Node& node(Id id) const { return (*nodes)[id]; }

  // These three may emit code, so the result must go into the very next instruction.
  // For a load or store of `bytes` bytes.
  Mem memory(const Gp& base, int64_t offset, uint32_t bytes);
  Mem in_header(size_t offset, uint32_t bytes) {
    return memory(kSlots, static_cast<int64_t>(offset - sizeof(FrameHeader)), bytes);
  }
  // The part of a row that is being run.
  Mem row(const Gp& base, int32_t offset);

  // `to` = `from` + `offset`.
  void add(const Gp& to, const Gp& from, int64_t offset);
  // Returns `to`.
  Vec load_constants(const Vec& to, const QuadBits& bits);
  Vec load_constant(const Vec& to, uint32_t bits) { return load_constants(to, {bits, bits, bits, bits}); }
  // One lane of a value, wherever it is, with zeros above it.
  void load_lane(const Gp& to, Id value, uint32_t lane);

  Vec use(Id value) { return a64::v(allocator->use(value)); }
  Gp use_pointer(Id value) { return a64::x(allocator->use(value)); }
  Vec define() { return a64::v(allocator->define()); }
  Vec define_apart() { return a64::v(allocator->define_apart()); }
  Vec define_over(Id source) { return a64::v(allocator->define_over(source)); }
  Gp define_pointer();

  void move(const Move& move);
  void bind(const asmjit::Label& label);
  // After anything that may change registers behind this class's back.
  void forget_row_base() { row_base_ = kNoRowBase; }

  // Points kPool at the constants.
  void find_pool();
  // Empty if memory ran out.
  std::vector<std::byte> finish();

  Encoder encoder{asmjit::Arch::kAArch64};
  a64::Assembler code;
  const ir::Function* kernel = nullptr;
  const Nodes* nodes = nullptr;
  Allocator* allocator = nullptr;

 private:
  static constexpr uint32_t kNoRowBase = ~0U;

  void load_vector(const Vec& to, const Location& from);
  void move_pointer(const Location& to, const Location& from);

  asmjit::Label before_pool_, pool_is_found_;
  std::vector<QuadBits> pool_;
  std::map<QuadBits, size_t> places_in_pool_;
  uint32_t row_base_ = kNoRowBase;  // The register whose sum with kQuadOffset is at hand.
};

void emit_arithmetic(Assembly& assembly, const Node& node);
// Pointers, loads, stores and calls.
void emit_memory_operation(Assembly& assembly, Id id);

}  // namespace penumbra::jit::arm
