// The IR's arithmetic in AVX2 and AVX-512. It must equal ir::evaluate bit for bit.
#include <utility>

#include "base/assert.hpp"
#include "jit/x86/assembly.hpp"

namespace penumbra::jit::x86 {
namespace {

using namespace asmjit::x86;  // NOLINT(google-build-using-namespace): the names of registers.

constexpr uint32_t kSignBit = 1U << 31;

class Arithmetic {
 public:
  Arithmetic(Assembly& assembly, const Node& node)
      : at_(assembly), code_(assembly.code), node_(node), a_(node.in[0]), b_(node.in[1]), c_(node.in[2]) {}

  void emit() {
    if (node_.flags & Node::kTruthTable) return truth_table();
    switch (node_.op) {
        // clang-format off
      case Op::kAdd: return binary(Inst::kIdVaddps);
      case Op::kSubtract: return binary(Inst::kIdVsubps);
      case Op::kMultiply: return binary(Inst::kIdVmulps);
      case Op::kDivide: return binary(Inst::kIdVdivps);
      case Op::kFma: return fused_multiply_add();
      case Op::kMin: return binary(Inst::kIdVminps);
      case Op::kMax: return binary(Inst::kIdVmaxps);
      case Op::kNegate: return with_constant(Inst::kIdVxorps, kSignBit);
      case Op::kAbs: return with_constant(Inst::kIdVandps, ~kSignBit);
      case Op::kSqrt: return unary(Inst::kIdVsqrtps);
      case Op::kFloor: return round(1);
      case Op::kCeil: return round(2);
      case Op::kTrunc: return round(3);
      case Op::kRoundEven: return round(0);
      case Op::kIntAdd: return binary(Inst::kIdVpaddd);
      case Op::kIntSubtract: return binary(Inst::kIdVpsubd);
      case Op::kIntMultiply: return binary(Inst::kIdVpmulld);
      case Op::kIntMin: return binary(Inst::kIdVpminsd);
      case Op::kIntMax: return binary(Inst::kIdVpmaxsd);
      case Op::kUintMin: return binary(Inst::kIdVpminud);
      case Op::kUintMax: return binary(Inst::kIdVpmaxud);
      case Op::kBitAnd: return binary(at_.either(Inst::kIdVpand, Inst::kIdVpandd));
      case Op::kBitOr: return binary(at_.either(Inst::kIdVpor, Inst::kIdVpord));
      case Op::kBitXor: return binary(at_.either(Inst::kIdVpxor, Inst::kIdVpxord));
      case Op::kShiftLeft: return shift(Inst::kIdVpslld, Inst::kIdVpsllvd);
      case Op::kIntShiftRight: return shift(Inst::kIdVpsrad, Inst::kIdVpsravd);
      case Op::kUintShiftRight: return shift(Inst::kIdVpsrld, Inst::kIdVpsrlvd);
      case Op::kDotPairs: return binary(Inst::kIdVpmaddwd, false);
      case Op::kMultiplyPairs: return binary(Inst::kIdVpmullw, false);
      case Op::kMultiplyPairsHigh: return binary(Inst::kIdVpmulhuw, false);
      case Op::kLowHalves: return join_halves(Inst::kIdVpslld, b_, a_, 0x0000'FFFF);
      case Op::kHighHalves: return join_halves(Inst::kIdVpsrld, a_, b_, 0xFFFF'0000);
      case Op::kAddBytes: return binary(Inst::kIdVpaddusb, false);
      case Op::kSubtractBytes: return binary(Inst::kIdVpsubusb, false);
      case Op::kMinBytes: return binary(Inst::kIdVpminub, false);
      case Op::kMaxBytes: return binary(Inst::kIdVpmaxub, false);
      case Op::kShuffleBytes: return shuffle_bytes();
      case Op::kIntToFloat: return unary(Inst::kIdVcvtdq2ps);
      case Op::kFloatToInt: return unary(Inst::kIdVcvttps2dq);
      case Op::kRoundToInt: return unary(Inst::kIdVcvtps2dq);
      case Op::kHalfToFloat: return half_to_float();
      case Op::kFloatToHalf: return float_to_half();
      case Op::kBoth: return is_inverted() ? logic(Inst::kIdVpandn, Inst::kIdKandnw) : logic(Inst::kIdVpand, Inst::kIdKandw);
      case Op::kEither: return logic(Inst::kIdVpor, Inst::kIdKorw);
      case Op::kNot: return opposite();
      case Op::kSelect: return at_.avx512 ? select_by_mask_register() : select_by_vector();
      case Op::kQuadShuffle: return with_immediate(Inst::kIdVpshufd, node_.detail);
      case Op::kLoad: return copy();
      default: return at_.avx512 ? compare_into_mask() : compare_into_vector();
        // clang-format on
    }
  }

 private:
  [[nodiscard]] bool is_inverted() const { return node_.flags & Node::kInverted; }
  [[nodiscard]] bool is_in_register(Id value) const { return at_.allocator->is_in_register(value); }
  [[nodiscard]] bool dies_in_register(Id value) const { return at_.allocator->dies_in_register(value); }

  void unary(InstId instruction) {
    const Operand source = at_.use_or_read(a_);
    code_.emit(instruction, at_.define(), source);
  }

  void binary(InstId instruction, bool has_word_lanes = true) {
    // Only the second operand can be read from memory.
    if (ir::is_commutative(node_.op) && !is_inverted() && !is_in_register(a_) && is_in_register(b_)) std::swap(a_, b_);
    const Vec first = at_.use(a_);
    const Operand second = at_.use_or_read(b_, has_word_lanes);
    code_.emit(instruction, at_.define(), first, second);
  }

  void with_constant(InstId instruction, uint32_t bits) {
    const Vec source = at_.use(a_);
    code_.emit(instruction, at_.define(), source, at_.everywhere(bits));
  }

  void with_immediate(InstId instruction, uint32_t immediate) {
    const Vec source = at_.use(a_);
    code_.emit(instruction, at_.define(), source, Imm(immediate));
  }

  void round(uint32_t mode) {
    constexpr uint32_t kRaisesNoFlag = 8;
    with_immediate(at_.either(Inst::kIdVroundps, Inst::kIdVrndscaleps), mode | kRaisesNoFlag);
  }

  // The instruction overwrites one of its operands, and has a form for each.
  void fused_multiply_add() {
    // By Node::kNegatesProduct and kNegatesAddend. The digits name the factors and the addend among the operands.
    static constexpr InstId k231[] = {Inst::kIdVfmadd231ps, Inst::kIdVfnmadd231ps, Inst::kIdVfmsub231ps,
                                      Inst::kIdVfnmsub231ps};
    static constexpr InstId k213[] = {Inst::kIdVfmadd213ps, Inst::kIdVfnmadd213ps, Inst::kIdVfmsub213ps,
                                      Inst::kIdVfnmsub213ps};
    static constexpr InstId k132[] = {Inst::kIdVfmadd132ps, Inst::kIdVfnmadd132ps, Inst::kIdVfmsub132ps,
                                      Inst::kIdVfnmsub132ps};
    // Best is an operand that dies; next, one that must be loaded anyway.
    const auto merit = [&](Id value) { return dies_in_register(value) ? 2 : is_in_register(value) ? 0 : 1; };
    if (merit(b_) > merit(a_)) std::swap(a_, b_);
    const bool overwrites_addend = merit(c_) >= merit(a_);
    const Id overwritten = overwrites_addend ? c_ : a_;
    Id second = b_, third = overwrites_addend ? a_ : c_;
    const bool swaps = !is_in_register(second) && is_in_register(third);
    if (swaps) std::swap(second, third);
    at_.allocator->locate(overwritten);
    const Vec in_register = at_.use(second);
    const Operand anywhere = at_.use_or_read(third);
    const InstId* const form = overwrites_addend ? k231 : swaps ? k132 : k213;
    code_.emit(form[node_.flags], at_.define_over(overwritten), in_register, anywhere);
  }

  void shift(InstId by_immediate, InstId by_lane) {
    if (at_.node(b_).op == Op::kConstant) return with_immediate(by_immediate, at_.node(b_).detail & 31);
    const Vec source = at_.use(a_), distance = at_.use(b_), result = at_.define();
    code_.emit(at_.either(Inst::kIdVpand, Inst::kIdVpandd), at_.scratch(), distance, at_.everywhere(31));
    code_.emit(by_lane, result, source, at_.scratch());
  }

  // `kept_bits` of `kept`, and the other half from `moved`.
  void join_halves(InstId shift, Id moved, Id kept, uint32_t kept_bits) {
    const Vec from = at_.use(moved), other = at_.use(kept), result = at_.define_apart();
    code_.emit(shift, result, from, Imm(16));
    constexpr uint32_t kThirdChoosesSecond = 0xD8;
    if (at_.avx512)
      code_.vpternlogd(result, other, at_.everywhere(kept_bits), kThirdChoosesSecond);
    else
      code_.vpblendw(result, result, other, kept_bits & 1 ? 0x55 : 0xAA);
  }

  void shuffle_bytes() {
    PENUMBRA_ASSERT(at_.node(b_).op == Op::kConstant);
    // The instruction counts bytes within a quad. Adding to kZeroByte keeps its top bit.
    const Mem pattern = at_.constants([&](uint32_t lane) { return at_.node(b_).detail + lane % 4 * 0x0404'0404; });
    const Vec source = at_.use(a_);
    code_.vpshufb(at_.define(), source, pattern);
  }

  void half_to_float() {
    const Vec source = at_.use(a_), result = at_.define(), packed = at_.scratch();
    if (at_.avx512) {
      code_.vpmovdw(packed.ymm(), source);
      code_.vcvtph2ps(result, packed.ymm());
      return;
    }
    code_.vpshufb(packed, source, at_.constants([](uint32_t lane) { return lane % 2 ? 0x0D0C'0908U : 0x0504'0100U; }));
    code_.vpermq(packed, packed, 0b1000);
    code_.vcvtph2ps(result, packed.xmm());
  }

  void float_to_half() {
    const Vec source = at_.use(a_), result = at_.define();
    const Vec packed = at_.avx512 ? Vec(result.ymm()) : Vec(result.xmm());
    code_.vcvtps2ph(packed, source, 0);
    code_.vpmovzxwd(result, packed);
  }

  void truth_table() {
    std::array<Id, 3> order{a_, b_, c_};
    std::array<uint32_t, 3> columns{0xF0, 0xCC, 0xAA};  // Where each of the node's operands has gone.
    const auto exchange = [&](int x, int y) {
      std::swap(order[x], order[y]);
      std::swap(*std::ranges::find(columns, std::array{0xF0U, 0xCCU, 0xAAU}[x]),
                *std::ranges::find(columns, std::array{0xF0U, 0xCCU, 0xAAU}[y]));
    };
    for (int k = 1; k < 3; ++k)
      if (!dies_in_register(order[0]) && dies_in_register(order[k])) exchange(0, k);
    if (!is_in_register(order[1])) exchange(1, 2);
    uint32_t table = 0;
    for (int row = 0; row < 8; ++row)
      table |=
          (node_.detail >> ((columns[0] >> row & 1) << 2 | (columns[1] >> row & 1) << 1 | (columns[2] >> row & 1)) & 1)
          << row;
    at_.allocator->locate(order[0]);
    const Vec second = at_.use(order[1]);
    const Operand third = at_.use_or_read(order[2]);
    code_.emit(Inst::kIdVpternlogd, at_.define_over(order[0]), second, third, Imm(table));
  }

  // Booleans

  void logic(InstId on_vectors, InstId on_masks) {
    if (!at_.avx512) return binary(on_vectors);
    const KReg first = at_.use_mask(a_), second = at_.use_mask(b_);
    code_.emit(on_masks, at_.define_mask(), first, second);
  }

  void opposite() {
    if (!at_.avx512) return with_constant(Inst::kIdVpxor, ~0U);
    const KReg source = at_.use_mask(a_);
    code_.knotw(at_.define_mask(), source);
  }

  // The low bits of the predicate of vcmpps and vpcmpd: 0 is equal, 1 less, 2 less or equal; 4 makes the opposite.
  [[nodiscard]] Imm predicate() const {
    const Op op = node_.op;
    return (op == Op::kEqual || op == Op::kIntEqual ? 0 : op == Op::kLessEqual ? 2 : 1) | (is_inverted() ? 4 : 0);
  }

  void compare_into_mask() {
    PENUMBRA_ASSERT(ir::gives_boolean(node_.op));
    const Vec first = at_.use(a_);
    const Operand second = at_.use_or_read(b_);
    const KReg within = node_.count == 3 ? at_.use_mask(c_) : k0;
    const KReg result = at_.define_mask();
    if (node_.count == 3) code_.k(within);
    const InstId instruction = node_.op <= Op::kEqual      ? Inst::kIdVcmpps
                               : node_.op == Op::kUintLess ? Inst::kIdVpcmpud
                                                           : Inst::kIdVpcmpd;
    code_.emit(instruction, result, first, second, predicate());
  }

  void compare_into_vector() {
    PENUMBRA_ASSERT(ir::gives_boolean(node_.op));
    if (node_.op == Op::kIntLess) std::swap(a_, b_);
    const Vec first = at_.use(a_);
    const Operand second = at_.use_or_read(b_);
    const Vec result = at_.define();
    if (node_.op <= Op::kEqual) {
      code_.emit(Inst::kIdVcmpps, result, first, second, predicate());
      return;
    }
    if (node_.op == Op::kUintLess) {  // This gives the opposite.
      code_.emit(Inst::kIdVpmaxud, at_.scratch(), first, second);
      code_.vpcmpeqd(result, at_.scratch(), first);
    } else {
      code_.emit(node_.op == Op::kIntLess ? Inst::kIdVpcmpgtd : Inst::kIdVpcmpeqd, result, first, second);
    }
    if (is_inverted() != (node_.op == Op::kUintLess)) code_.vpxor(result, result, at_.everywhere(~0U));
  }

  void select_by_vector() {
    if (node_.flags) return binary(node_.flags & Node::kZeroIfFalse ? Inst::kIdVpand : Inst::kIdVpandn);
    const Vec condition = at_.use(a_), if_false = at_.use(c_);
    const Operand if_true = at_.use_or_read(b_);
    code_.emit(Inst::kIdVblendvps, at_.define(), if_false, if_true, condition);
  }

  void select_by_mask_register() {
    const KReg condition = at_.use_mask(a_);
    if (node_.register_class == RegisterClass::kMask) {
      const KReg if_true = at_.use_mask(b_), if_false = at_.use_mask(c_), result = at_.define_mask();
      code_.kandnw(k0, condition, if_false);
      code_.kandw(result, condition, if_true);
      code_.korw(result, result, k0);
    } else if (node_.flags & Node::kZeroIfTrue) {
      const Vec value = at_.use(b_), result = at_.define();
      code_.k(condition).vpblendmd(result, value, at_.everywhere(0));
    } else {
      const Operand if_true = at_.use_or_read(b_);
      const Vec if_false = node_.flags ? at_.scratch() : at_.use(c_), result = at_.define();
      if (node_.flags) code_.z();
      code_.k(condition).emit(Inst::kIdVpblendmd, result, node_.flags && if_true.isReg() ? if_true : if_false, if_true);
    }
  }

  void copy() {
    if (at_.node(a_).register_class == node_.register_class) {
      at_.allocator->define_over(a_);
    } else if (node_.register_class == RegisterClass::kMask) {
      const Vec source = at_.use(a_);
      code_.vpmovd2m(at_.define_mask(), source);
    } else {
      const KReg source = at_.use_mask(a_);
      code_.vpmovm2d(at_.define(), source);
    }
  }

  Assembly& at_;
  Assembler& code_;
  const Node& node_;
  Id a_, b_, c_;
};

}  // namespace

void emit_arithmetic(Assembly& assembly, const Node& node) { Arithmetic(assembly, node).emit(); }

}  // namespace penumbra::jit::x86
