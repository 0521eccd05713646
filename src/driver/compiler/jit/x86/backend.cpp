// The frame of a kernel on x86-64, and its jumps. AVX-512 runs a vector at once, and AVX2 in two halves.
#include <bit>

#include "base/lanes.hpp"
#include "jit/x86/assembly.hpp"

namespace penumbra::jit::x86 {
namespace {

using namespace asmjit::x86;  // NOLINT(google-build-using-namespace): the names of registers.

constexpr std::array<Gp, 6> kCalleeSaved{rbx, rbp, r12, r13, r14, r15};

class X86Backend final : public Backend {
 public:
  X86Backend(bool avx512, uint32_t ways) : assembly_(avx512), code_(assembly_.code), ways_(ways) {}

  [[nodiscard]] Abilities abilities() const override { return {assembly_.avx512, assembly_.avx512}; }

  [[nodiscard]] RegisterFile registers() const override {
    uint32_t pointers = 0;
    for (const Gp& usable : {rsi, rdi, rbp, r8, r9, r10, r15}) pointers |= 1U << usable.id();
    if (!assembly_.avx512) return {{0x7FFF, 0, pointers}, 32};
    return {{0x7FFF'FFFF, 0xFE, pointers | 1U << kHalfOffset.id() | 1U << kHalf.id()}, 64};
  }

  void begin_call(const ir::Function& kernel, const Nodes& nodes, Allocator& allocator) override {
    assembly_.kernel = &kernel;
    assembly_.nodes = &nodes;
    assembly_.allocator = &allocator;
    for (Label* label : {&next_group_, &next_vector_, &out_of_budget_}) *label = new_label();
    for (const Gp& saved : kCalleeSaved) code_.push(saved);
    code_.push(rax);  // Helpers need the stack aligned to 16 bytes.
    code_.mov(kSlots, rsi);
    code_.mov(Assembly::in_header(offsetof(FrameHeader, arguments), 8), rdi);
    code_.mov(Assembly::in_header(offsetof(FrameHeader, group_ends), 8), rdx);
    code_.mov(group_count_, ecx);
    code_.mov(group_, 0);
    code_.xor_(kVectorNumber.r32(), kVectorNumber.r32());
  }

  void begin_group() override { bind(next_group_); }

  void begin_vector(bool has_loops) override {
    code_.mov(rax, Assembly::in_header(offsetof(FrameHeader, group_ends), 8));
    code_.mov(ecx, group_);
    code_.mov(eax, ptr(rax, rcx, 2));
    code_.dec(eax);
    code_.mov(last_vector_, eax);
    if (!assembly_.avx512)
      for (const Gp& half : {kHalfOffset, kHalf}) code_.xor_(half.r32(), half.r32());
    code_.align(asmjit::AlignMode::kCode, 16);
    bind(next_vector_);
    if (!has_loops) return;
    code_.mov(rax, settings().loop_budget);
    code_.mov(loop_budget_, rax);
  }

  void end_call() override {
    if (assembly_.avx512) {
      code_.add(kVectorNumber.r32(), ways_);
    } else {  // The vector's number goes up after its second half, with no branch of its own.
      code_.lea(kVectorNumber.r32(), ptr(kVectorNumber, kHalf, std::countr_zero(ways_)));
      code_.xor_(kHalf.r32(), 1);
      code_.xor_(kHalfOffset.r32(), 32);
    }
    code_.cmp(kVectorNumber.r32(), last_vector_);
    code_.jbe(asmjit::Label(next_vector_));
    if (ways_ > 1) {
      code_.mov(kVectorNumber.r32(), last_vector_);
      code_.inc(kVectorNumber.r32());
    }
    code_.mov(eax, group_);
    code_.inc(eax);
    code_.mov(group_, eax);
    code_.cmp(eax, group_count_);
    code_.jb(asmjit::Label(next_group_));
    leave(1);
    bind(out_of_budget_);
    leave(0);
  }

  void emit(Id id) override {
    const Node& node = assembly_.node(id);
    if (ir::is_arithmetic(node.op) || node.op == Op::kLoad || node.op == Op::kQuadShuffle)
      emit_arithmetic(assembly_, node);
    else
      emit_memory_operation(assembly_, id);
  }

  void move(const Move& move) override { assembly_.move(move); }

  Label new_label() override { return code_.newLabel().id(); }
  void bind(Label label) override { code_.bind(asmjit::Label(label)); }
  void jump(Label label) override { code_.jmp(asmjit::Label(label)); }

  void jump_if(bool any_lane, Id mask, Label label) override {
    const Location location = assembly_.allocator->locate(mask);
    const bool is_uniform = assembly_.node(mask).uniformity <= ir::Uniformity::kPerVector;
    if (location.kind == Location::Kind::kSlot && is_uniform) {
      Mem first_byte = assembly_.memory(location);
      first_byte.setSize(1);
      code_.cmp(first_byte, 0);
    } else if (assembly_.avx512) {
      const KReg lanes = assembly_.use_mask(mask);
      code_.kortestw(lanes, lanes);
    } else {
      const Vec lanes = assembly_.use(mask);
      code_.vmovmskps(eax, lanes);
      code_.test(eax, eax);
    }
    code_.emit(any_lane ? Inst::kIdJnz : Inst::kIdJz, asmjit::Label(label));
  }

  void charge_loop(uint32_t rounds) override {
    code_.sub(loop_budget_, rounds);
    code_.js(asmjit::Label(out_of_budget_));
  }

  std::vector<std::byte> finish() override { return assembly_.finish(); }

 private:
  void leave(int result) {
    code_.vzeroupper();
    code_.pop(rax);
    for (size_t index = kCalleeSaved.size(); index-- > 0;) code_.pop(kCalleeSaved[index]);
    code_.mov(eax, result);
    code_.ret();
  }

  Assembly assembly_;
  Assembler& code_;
  uint32_t ways_;
  Mem group_ = Assembly::in_header(offsetof(FrameHeader, group), 4);
  Mem group_count_ = Assembly::in_header(offsetof(FrameHeader, group_count), 4);
  Mem last_vector_ = Assembly::in_header(offsetof(FrameHeader, last_vector), 4);
  Mem loop_budget_ = Assembly::in_header(offsetof(FrameHeader, loop_budget), 8);
  Label next_group_ = 0, next_vector_ = 0, out_of_budget_ = 0;
};

}  // namespace

// Without AVX2 every fused multiply-add takes a long routine, so that machine code would gain little on the
// interpreter.
std::unique_ptr<Backend> make_backend(Isa isa, uint32_t ways) {
  return isa == Isa::kSse4 ? nullptr : std::make_unique<X86Backend>(isa == Isa::kAvx512, ways);
}

}  // namespace penumbra::jit::x86
