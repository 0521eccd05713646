// The frame of a kernel on AArch64, and its jumps. NEON runs a vector one quad after another.
#include "base/lanes.hpp"
#include "jit/arm/assembly.hpp"

namespace penumbra::jit::arm {
namespace {

// What a function must keep: x19 to x30, and the low halves of v8 to v15.
constexpr uint32_t kFirstKept = 19, kKept = 12, kFirstKeptVector = 8, kKeptVectors = 8;
constexpr int32_t kStackBytes = 8 * (kKept + kKeptVectors);
// A conditional jump reaches a megabyte, and no node takes a kilobyte.
constexpr Id kMostNodesWithinReach = 1000;

class NeonBackend final : public Backend {
 public:
  explicit NeonBackend(uint32_t ways) : code_(assembly_.code), ways_(ways) {}

  [[nodiscard]] Abilities abilities() const override { return {}; }

  [[nodiscard]] RegisterFile registers() const override {
    uint32_t pointers = 0;
    for (const int usable : {0, 1, 2, 3, 4, 5, 6, 7, 8, 13, 14, 15, 25, 26, 27, 28}) pointers |= 1U << usable;
    return {{(1U << kScratchVectors[0].id()) - 1, 0, pointers}, 16};
  }

  void begin_call(const ir::Function& kernel, const Nodes& nodes, Allocator& allocator) override {
    assembly_.kernel = &kernel;
    assembly_.nodes = &nodes;
    assembly_.allocator = &allocator;
    for (Label* label : {&next_group_, &next_quad_, &out_of_budget_}) *label = new_label();
    code_.sub(a64::sp, a64::sp, kStackBytes);
    move_kept_registers(Inst::kIdStp, Inst::kIdStp_v);
    code_.mov(kSlots, a64::x1);
    code_.str(a64::x0, assembly_.in_header(offsetof(FrameHeader, arguments), 8));
    code_.str(a64::x2, assembly_.in_header(offsetof(FrameHeader, group_ends), 8));
    code_.str(a64::w3, assembly_.in_header(offsetof(FrameHeader, group_count), 4));
    code_.mov(kVectorNumber, 0);
    code_.mov(kQuadOffset, 0);
    code_.str(kVectorNumber.w(), group());
    assembly_.find_pool();
  }

  void begin_group() override { bind(next_group_); }

  void begin_vector(bool has_loops) override {
    code_.ldr(kScratch[0], assembly_.in_header(offsetof(FrameHeader, group_ends), 8));
    code_.ldr(kScratch[1].w(), group());
    code_.ldr(kLastVector.w(), a64::ptr(kScratch[0], kScratch[1], a64::lsl(2)));
    code_.sub(kLastVector, kLastVector, 1);
    bind(next_quad_);
    if (has_loops) code_.mov(kLoopBudget, settings().loop_budget);
  }

  void end_call() override {
    code_.add(kQuadOffset, kQuadOffset, 16);
    code_.ands(kQuadOffset, kQuadOffset, sizeof(Row) - 1);
    jump_on(a64::CondCode::kNE, next_quad_);
    code_.add(kVectorNumber, kVectorNumber, ways_);
    code_.cmp(kVectorNumber, kLastVector);
    jump_on(a64::CondCode::kLS, next_quad_);
    code_.add(kVectorNumber, kLastVector, 1);
    const Gp next = kScratch[0].w(), count = kScratch[1].w();
    code_.ldr(next, group());
    code_.ldr(count, assembly_.in_header(offsetof(FrameHeader, group_count), 4));
    code_.add(next, next, 1);
    code_.str(next, group());
    code_.cmp(next, count);
    jump_on(a64::CondCode::kLO, next_group_);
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
  void bind(Label label) override { assembly_.bind(asmjit::Label(label)); }
  void jump(Label label) override { code_.b(asmjit::Label(label)); }

  void jump_if(bool any_lane, Id mask, Label label) override {
    if (assembly_.node(mask).uniformity <= ir::Uniformity::kPerQuad) {
      assembly_.load_lane(kScratch[0], mask, 0);
    } else {
      const Vec lanes = assembly_.use(mask);
      code_.umaxp(kScratchVectors[0].s4(), lanes.s4(), lanes.s4());
      code_.umov(kScratch[0], kScratchVectors[0].d(0));
    }
    reach(label, [&](bool is_opposite, const asmjit::Label& target) {
      code_.emit(any_lane != is_opposite ? Inst::kIdCbnz : Inst::kIdCbz, kScratch[0], target);
    });
  }

  void charge_loop(uint32_t rounds) override {
    code_.mov(kFleeting, rounds);
    code_.subs(kLoopBudget, kLoopBudget, kFleeting);
    jump_on(a64::CondCode::kMI, out_of_budget_);
  }

  std::vector<std::byte> finish() override { return assembly_.finish(); }

 private:
  Mem group() { return assembly_.in_header(offsetof(FrameHeader, group), 4); }

  // In long code, the opposite condition skips a plain jump, which reaches anywhere.
  template <class Branch>
  void reach(Label label, Branch branch) {
    if (assembly_.nodes->size() <= kMostNodesWithinReach) return branch(false, asmjit::Label(label));
    const asmjit::Label stay = code_.newLabel();
    branch(true, stay);
    jump(label);
    code_.bind(stay);
  }

  void jump_on(a64::CondCode condition, Label label) {
    reach(label, [&](bool is_opposite, const asmjit::Label& target) {
      code_.b(is_opposite ? a64::negateCond(condition) : condition, target);
    });
  }

  void move_kept_registers(InstId of_pointers, InstId of_vectors) {
    const auto place = [](uint32_t index) { return a64::ptr(a64::sp, static_cast<int32_t>(8 * index)); };
    for (uint32_t k = 0; k < kKept; k += 2)
      code_.emit(of_pointers, a64::x(kFirstKept + k), a64::x(kFirstKept + k + 1), place(k));
    for (uint32_t k = 0; k < kKeptVectors; k += 2)
      code_.emit(of_vectors, a64::d(kFirstKeptVector + k), a64::d(kFirstKeptVector + k + 1), place(kKept + k));
  }

  void leave(int result) {
    move_kept_registers(Inst::kIdLdp, Inst::kIdLdp_v);
    code_.add(a64::sp, a64::sp, kStackBytes);
    code_.mov(a64::x0, result);
    code_.ret(a64::x30);
  }

  Assembly assembly_;
  a64::Assembler& code_;
  uint32_t ways_;
  Label next_group_ = 0, next_quad_ = 0, out_of_budget_ = 0;
};

}  // namespace

std::unique_ptr<Backend> make_backend(uint32_t ways) { return std::make_unique<NeonBackend>(ways); }

}  // namespace penumbra::jit::arm
