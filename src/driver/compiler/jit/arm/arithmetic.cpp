// The IR's arithmetic in NEON. It must equal ir::evaluate bit for bit.
#include <bit>
#include <cmath>
#include <utility>

#include "base/assert.hpp"
#include "jit/arm/assembly.hpp"

namespace penumbra::jit::arm {
namespace {

// How an instruction sees a register.
using View = a64::VecV (Vec::*)() const noexcept;
constexpr View kBytes = &Vec::b16, kShorts = &Vec::h8, kWords = &Vec::s4;

class Arithmetic {
 public:
  Arithmetic(Assembly& assembly, const Node& node)
      : at_(assembly), code_(assembly.code), node_(node), a_(node.in[0]), b_(node.in[1]), c_(node.in[2]) {}

  void emit() {
    switch (node_.op) {
        // clang-format off
      case Op::kAdd: return binary(Inst::kIdFadd_v);
      case Op::kSubtract: return binary(Inst::kIdFsub_v);
      case Op::kMultiply: return binary(Inst::kIdFmul_v);
      case Op::kDivide: return binary(Inst::kIdFdiv_v);
      case Op::kFma: return fused_multiply_add();
      case Op::kMin:
      case Op::kMax: return extreme();
      case Op::kNegate: return unary(Inst::kIdFneg_v);
      case Op::kAbs: return unary(Inst::kIdFabs_v);
      case Op::kSqrt: return unary(Inst::kIdFsqrt_v);
      case Op::kFloor: return unary(Inst::kIdFrintm_v);
      case Op::kCeil: return unary(Inst::kIdFrintp_v);
      case Op::kTrunc: return unary(Inst::kIdFrintz_v);
      case Op::kRoundEven: return unary(Inst::kIdFrintn_v);
      case Op::kIntAdd: return binary(Inst::kIdAdd_v);
      case Op::kIntSubtract: return binary(Inst::kIdSub_v);
      case Op::kIntMultiply: return binary(Inst::kIdMul_v);
      case Op::kIntMin: return binary(Inst::kIdSmin_v);
      case Op::kIntMax: return binary(Inst::kIdSmax_v);
      case Op::kUintMin: return binary(Inst::kIdUmin_v);
      case Op::kUintMax: return binary(Inst::kIdUmax_v);
      case Op::kBitAnd: return binary(Inst::kIdAnd_v, kBytes);
      case Op::kBitOr:
      case Op::kEither: return binary(Inst::kIdOrr_v, kBytes);
      case Op::kBitXor: return binary(Inst::kIdEor_v, kBytes);
      case Op::kShiftLeft: return shift(Inst::kIdShl_v, Inst::kIdUshl_v);
      case Op::kIntShiftRight: return shift(Inst::kIdSshr_v, Inst::kIdSshl_v);
      case Op::kUintShiftRight: return shift(Inst::kIdUshr_v, Inst::kIdUshl_v);
      case Op::kDotPairs: return whole_products(Inst::kIdSmull_v, Inst::kIdSmull2_v, Inst::kIdAddp_v, kWords);
      case Op::kMultiplyPairs: return binary(Inst::kIdMul_v, kShorts);
      case Op::kMultiplyPairsHigh: return whole_products(Inst::kIdUmull_v, Inst::kIdUmull2_v, Inst::kIdUzp2_v, kShorts);
      case Op::kLowHalves: return binary(Inst::kIdTrn1_v, kShorts);
      case Op::kHighHalves: return binary(Inst::kIdTrn2_v, kShorts);
      case Op::kAddBytes: return binary(Inst::kIdUqadd_v, kBytes);
      case Op::kSubtractBytes: return binary(Inst::kIdUqsub_v, kBytes);
      case Op::kMinBytes: return binary(Inst::kIdUmin_v, kBytes);
      case Op::kMaxBytes: return binary(Inst::kIdUmax_v, kBytes);
      case Op::kShuffleBytes: return shuffle_bytes();
      case Op::kIntToFloat: return unary(Inst::kIdScvtf_v);
      case Op::kFloatToInt: return to_int(Inst::kIdFcvtzs_v);
      case Op::kRoundToInt: return to_int(Inst::kIdFcvtns_v);
      case Op::kHalfToFloat: return half_to_float();
      case Op::kFloatToHalf: return float_to_half();
      case Op::kLess: return compare(Inst::kIdFcmgt_v);
      case Op::kLessEqual: return compare(Inst::kIdFcmge_v);
      case Op::kEqual: return compare(Inst::kIdFcmeq_v);
      case Op::kIntLess: return is_inverted() ? binary(Inst::kIdCmge_v) : compare(Inst::kIdCmgt_v);
      case Op::kUintLess: return is_inverted() ? binary(Inst::kIdCmhs_v) : compare(Inst::kIdCmhi_v);
      case Op::kIntEqual: return compare(Inst::kIdCmeq_v);
      case Op::kBoth: return masked(is_inverted());
      case Op::kNot: return unary(Inst::kIdMvn_v, kBytes);
      case Op::kSelect: return node_.flags ? masked(node_.flags & Node::kZeroIfTrue) : select();
      case Op::kQuadShuffle: return shuffle_quad();
      // clang-format on
      default:
        PENUMBRA_ASSERT(node_.op == Op::kLoad);
        at_.define_over(a_);
    }
  }

 private:
  [[nodiscard]] bool is_inverted() const { return node_.flags & Node::kInverted; }
  [[nodiscard]] bool dies_in_register(Id value) const { return at_.allocator->dies_in_register(value); }

  void emit(InstId instruction, View view, const Vec& to, const Vec& first, const Vec& second) {
    code_.emit(instruction, (to.*view)(), (first.*view)(), (second.*view)());
  }

  void unary(InstId instruction, View view = kWords) {
    const Vec source = at_.use(a_), result = at_.define();
    code_.emit(instruction, (result.*view)(), (source.*view)());
  }

  void binary(InstId instruction, View view = kWords) {
    const Vec first = at_.use(a_), second = at_.use(b_);
    emit(instruction, view, at_.define(), first, second);
  }

  void fused_multiply_add() {
    const Vec first = at_.use(a_), second = at_.use(b_);
    Vec sum;
    if (node_.flags & Node::kNegatesAddend) {
      sum = at_.define_apart();
      const Location addend = at_.allocator->locate(c_);
      const bool is_at_hand = addend.kind == Location::Kind::kRegister;
      if (!is_at_hand) at_.move({RegisterClass::kVector, Location::of_register(static_cast<int>(sum.id())), addend});
      code_.fneg(sum.s4(), a64::v(is_at_hand ? addend.number : sum.id()).s4());
    } else {
      sum = at_.define_over(c_);
    }
    emit(node_.flags & Node::kNegatesProduct ? Inst::kIdFmls_v : Inst::kIdFmla_v, kWords, sum, first, second);
  }

  // Whether the value is known never to be a signalling NaN.
  [[nodiscard]] bool is_quiet(Id value) const {
    const Node& node = at_.node(value);
    if (node.op == Op::kMin || node.op == Op::kMax) return is_number(node.in[1]);
    return node.op <= Op::kFma || (node.op >= Op::kSqrt && node.op <= Op::kRoundEven) || node.op == Op::kIntToFloat;
  }

  [[nodiscard]] bool is_number(Id value) const {
    return at_.node(value).op == Op::kConstant && !std::isnan(std::bit_cast<float>(at_.node(value).detail));
  }

  // NEON's own minimum and maximum differ from the IR's if b is NaN, if a signals, and in the order of the two zeros.
  void extreme() {
    const bool is_min = node_.op == Op::kMin;
    const uint32_t losing_zero = is_min ? 0 : 1U << 31;
    if (is_quiet(a_) && is_number(b_) && at_.node(b_).detail != losing_zero)
      return binary(is_min ? Inst::kIdFminnm_v : Inst::kIdFmaxnm_v);
    const Vec first = at_.use(a_), second = at_.use(b_), result = at_.define_apart();
    emit(Inst::kIdFcmgt_v, kWords, result, is_min ? second : first, is_min ? first : second);
    emit(Inst::kIdBsl_v, kBytes, result, first, second);
  }

  void shift(InstId by_immediate, InstId by_lane) {
    if (at_.node(b_).op == Op::kConstant) {
      const uint32_t distance = at_.node(b_).detail & 31;
      if (distance == 0) {
        at_.define_over(a_);
        return;
      }
      const Vec source = at_.use(a_), result = at_.define();
      code_.emit(by_immediate, result.s4(), source.s4(), distance);
      return;
    }
    const Vec source = at_.use(a_), distance = at_.use(b_), result = at_.define();
    const Vec leftwards = at_.load_constant(kScratchVectors[0], 31);
    emit(Inst::kIdAnd_v, kBytes, leftwards, leftwards, distance);
    if (node_.op != Op::kShiftLeft) code_.neg(leftwards.s4(), leftwards.s4());
    emit(by_lane, kWords, result, source, leftwards);
  }

  // Multiplies eight pairs of 16-bit numbers, and joins the two vectors of products.
  void whole_products(InstId of_low, InstId of_high, InstId join, View view) {
    const Vec first = at_.use(a_), second = at_.use(b_), result = at_.define();
    code_.emit(of_low, kScratchVectors[0].s4(), first.h4(), second.h4());
    code_.emit(of_high, result.s4(), first.h8(), second.h8());
    emit(join, view, result, kScratchVectors[0], result);
  }

  void look_up_bytes(const QuadBits& pattern) {
    const Vec source = at_.use(a_), result = at_.define();
    emit(Inst::kIdTbl_v, kBytes, result, source, at_.load_constants(kScratchVectors[0], pattern));
  }

  void shuffle_bytes() {
    PENUMBRA_ASSERT(at_.node(b_).op == Op::kConstant);
    QuadBits pattern;  // Adding to kZeroByte keeps it beyond the table, where the instruction gives 0.
    for (uint32_t lane = 0; lane < 4; ++lane) pattern[lane] = at_.node(b_).detail + lane * 0x0404'0404;
    look_up_bytes(pattern);
  }

  void shuffle_quad() {
    constexpr uint32_t kEvenLanes = 0b10'10'00'00, kOddLanes = 0b11'11'01'01, kLaneEverywhere = 0b01'01'01'01;
    const uint32_t lanes = node_.detail;
    if (lanes == kEvenLanes || lanes == kOddLanes) {
      b_ = a_;
      return binary(lanes == kEvenLanes ? Inst::kIdTrn1_v : Inst::kIdTrn2_v);
    }
    if (lanes % kLaneEverywhere == 0) {
      const Vec source = at_.use(a_), result = at_.define();
      code_.dup(result.s4(), source.s(lanes & 3));
      return;
    }
    QuadBits pattern;
    for (uint32_t lane = 0; lane < 4; ++lane) pattern[lane] = 0x0302'0100 + (lanes >> 2 * lane & 3) * 0x0404'0404;
    look_up_bytes(pattern);
  }

  // The instruction saturates, and makes 0 of NaN.
  void to_int(InstId instruction) {
    const Vec source = at_.use(a_), result = at_.define();
    const Vec fits = at_.load_constant(kScratchVectors[0], std::bit_cast<uint32_t>(0x1p31F));
    emit(Inst::kIdFcmgt_v, kWords, fits, fits, source);
    code_.emit(instruction, result.s4(), source.s4());
    emit(Inst::kIdBif_v, kBytes, result, at_.load_constant(kScratchVectors[1], 1U << 31), fits);
  }

  void half_to_float() {
    const Vec source = at_.use(a_), result = at_.define();
    emit(Inst::kIdUzp1_v, kShorts, result, source, source);
    code_.fcvtl(result.s4(), result.h4());
  }

  void float_to_half() {
    const Vec source = at_.use(a_), result = at_.define();
    code_.fcvtn(result.h4(), source.s4());
    emit(Inst::kIdZip1_v, kShorts, result, result, at_.load_constant(kScratchVectors[0], 0));
  }

  // The instructions ask whether the first operand is greater, so b goes first.
  void compare(InstId instruction) {
    const Vec first = at_.use(a_), second = at_.use(b_), result = at_.define();
    emit(instruction, kWords, result, second, first);
    if (is_inverted()) code_.mvn(result.b16(), result.b16());
  }

  // b where a is set, or where it is clear; otherwise 0.
  void masked(bool where_clear) {
    std::swap(a_, b_);
    binary(where_clear ? Inst::kIdBic_v : Inst::kIdAnd_v, kBytes);
  }

  // The instruction overwrites one of its operands, and has a form for each.
  void select() {
    // Best is an operand that dies; next, one that must be loaded anyway.
    const auto merit = [&](Id value) {
      return dies_in_register(value) ? 2 : at_.allocator->is_in_register(value) ? 0 : 1;
    };
    const auto choose = [&](InstId instruction, Id overwritten, Id first, Id second) {
      const Vec first_register = at_.use(first), second_register = at_.use(second);
      emit(instruction, kBytes, at_.define_over(overwritten), first_register, second_register);
    };
    if (merit(a_) >= merit(b_) && merit(a_) >= merit(c_)) return choose(Inst::kIdBsl_v, a_, b_, c_);
    if (merit(c_) >= merit(b_)) return choose(Inst::kIdBit_v, c_, b_, a_);
    choose(Inst::kIdBif_v, b_, c_, a_);
  }

  Assembly& at_;
  a64::Assembler& code_;
  const Node& node_;
  Id a_, b_, c_;
};

}  // namespace

void emit_arithmetic(Assembly& assembly, const Node& node) { Arithmetic(assembly, node).emit(); }

}  // namespace penumbra::jit::arm
