// What the parts of the x86-64 backend share: the assembler, the roles of registers, and operands.
#pragma once

#include <asmjit/x86.h>

#include <array>
#include <functional>
#include <unordered_map>
#include <vector>

#include "jit/backend.hpp"
#include "jit/encoder.hpp"

namespace penumbra::jit::x86 {

using asmjit::Imm;
using asmjit::InstId;
using asmjit::Operand;
using asmjit::x86::Gp;
namespace Inst = asmjit::x86::Inst;
using asmjit::x86::KReg;
using asmjit::x86::Mem;
using asmjit::x86::Vec;

// Besides these, rax, rcx, rdx, r11, k0 and the last vector register are scratch within one node.
inline constexpr Gp kSlots = asmjit::x86::rbx;
inline constexpr Gp kVectorNumber = asmjit::x86::r12;
// With AVX2 alone: the half of the vector that is being run, as bytes into a row and as 0 or 1.
inline constexpr Gp kHalfOffset = asmjit::x86::r13;
inline constexpr Gp kHalf = asmjit::x86::r14;

class Assembly {
 public:
  explicit Assembly(bool avx512);

  [[nodiscard]] uint32_t vector_bytes() const { return avx512 ? 64 : 32; }
  [[nodiscard]] uint32_t lanes() const { return vector_bytes() / 4; }
  [[nodiscard]] Vec vector(int number) const {
    return avx512 ? Vec(asmjit::x86::zmm(number)) : Vec(asmjit::x86::ymm(number));
  }
  [[nodiscard]] Vec scratch() const { return vector(avx512 ? 31 : 15); }
  // The one of two names for an instruction that this instruction set has.
  [[nodiscard]] InstId either(InstId vex, InstId evex) const { return avx512 ? evex : vex; }
  [[nodiscard]] const Node& node(Id id) const { return (*nodes)[id]; }

  static Mem in_header(size_t offset, uint32_t size) {
    return asmjit::x86::ptr(kSlots, static_cast<int32_t>(offset - sizeof(FrameHeader)), size);
  }
  // The part of a row that is being run.
  [[nodiscard]] Mem row(const Gp& base, uint32_t offset) const;
  // Of a location that is no register.
  Mem memory(const Location& location);
  // A vector of constants, by lane.
  Mem constants(const std::function<uint32_t(uint32_t lane)>& bits);
  // `bits` in every lane, as an operand of an instruction that works on 32-bit lanes.
  Mem everywhere(uint32_t bits);

  Vec use(Id value) { return vector(allocator->use(value)); }
  KReg use_mask(Id value) { return asmjit::x86::k(allocator->use(value)); }
  Gp use_pointer(Id value) { return asmjit::x86::gpq(allocator->use(value)); }
  // A register, or memory if the value is there and the instruction can take it so. Only instructions on 32-bit lanes
  // can spread one word over them.
  Operand use_or_read(Id value, bool has_word_lanes = true);
  Vec define() { return vector(allocator->define()); }
  Vec define_apart() { return vector(allocator->define_apart()); }
  Vec define_over(Id source) { return vector(allocator->define_over(source)); }
  KReg define_mask() { return asmjit::x86::k(allocator->define()); }

  void move(const Move& move);
  // Empty if memory ran out.
  std::vector<std::byte> finish();

  const bool avx512;
  // For vectors that will be read lane by lane. Intel's CPUs can't forward the upper half of a 64-byte store to a small
  // load.
  bool stores_by_halves = false;
  Encoder encoder{asmjit::Arch::kX64};
  asmjit::x86::Assembler code;
  const ir::Function* kernel = nullptr;
  const Nodes* nodes = nullptr;
  Allocator* allocator = nullptr;

 private:
  Mem pooled(uint32_t bits);
  void load_vector(const Vec& to, const Location& from);
  void move_mask(const Location& to, const Location& from);

  asmjit::Label pool_;
  // Whole vectors follow the label. With AVX-512, single words lie before it, backwards.
  std::vector<uint32_t> vectors_, words_;
  std::unordered_map<uint32_t, int32_t> offsets_by_bits_;
};

void emit_arithmetic(Assembly& assembly, const Node& node);
// Pointers, loads, stores and calls.
void emit_memory_operation(Assembly& assembly, Id id);

}  // namespace penumbra::jit::x86
