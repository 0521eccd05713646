#include "ir/op.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

#include "base/float_environment.hpp"

namespace penumbra::ir {
namespace {

uint32_t bits_of_truth(bool truth) { return truth ? kTrueBits : 0; }

// Not inlined, so that the arithmetic stays inside its caller's FloatEnvironment.
[[gnu::noinline]] uint32_t evaluate_on_floats(Op op, float a, float b, float c) {
  const auto bits = [](float value) { return std::bit_cast<uint32_t>(value); };
  switch (op) {
    case Op::kAdd:
      return bits(a + b);
    case Op::kSubtract:
      return bits(a - b);
    case Op::kMultiply:
      return bits(a * b);
    case Op::kDivide:
      return bits(a / b);
    case Op::kFma:
      return bits(std::fma(a, b, c));
    case Op::kMin:
      return bits(a < b ? a : b);
    case Op::kMax:
      return bits(a > b ? a : b);
    case Op::kSqrt:
      return bits(std::sqrt(a));
    case Op::kFloor:
      return bits(std::floor(a));
    case Op::kCeil:
      return bits(std::ceil(a));
    case Op::kTrunc:
      return bits(std::trunc(a));
    case Op::kRoundEven:
      return bits(std::nearbyint(a));
    case Op::kIntToFloat:
      return bits(static_cast<float>(std::bit_cast<int32_t>(a)));
    case Op::kFloatToInt:
      return std::abs(a) < 0x1p31F ? static_cast<uint32_t>(static_cast<int32_t>(a)) : 1U << 31;
    case Op::kLess:
      return bits_of_truth(a < b);
    case Op::kLessEqual:
      return bits_of_truth(a <= b);
    default:
      return bits_of_truth(a == b);
  }
}

}  // namespace

int operand_count(Op op) {
  switch (op) {
    case Op::kFma:
    case Op::kSelect:
    case Op::kStoreElement:
    case Op::kVertexOutput:
      return 3;
    case Op::kBlockWord:
    case Op::kGuard:
    case Op::kMerge:
    case Op::kCarry:
    case Op::kEndRepeat:
      return 2;
    case Op::kNegate:
    case Op::kAbs:
    case Op::kSqrt:
    case Op::kFloor:
    case Op::kCeil:
    case Op::kTrunc:
    case Op::kRoundEven:
    case Op::kIntToFloat:
    case Op::kFloatToInt:
    case Op::kNot:
    case Op::kDdx:
    case Op::kDdy:
    case Op::kUniform:
    case Op::kTableWord:
    case Op::kResult:
    case Op::kLookup:
    case Op::kLoadElement:
    case Op::kStore:
    case Op::kIf:
    case Op::kOutput:
    case Op::kKeepLanes:
      return 1;
    default:
      return is_arithmetic(op) ? 2 : 0;
  }
}

bool is_commutative(Op op) {
  switch (op) {
    case Op::kAdd:
    case Op::kMultiply:
    case Op::kFma:
    case Op::kIntAdd:
    case Op::kIntMultiply:
    case Op::kIntMin:
    case Op::kIntMax:
    case Op::kUintMin:
    case Op::kUintMax:
    case Op::kBitAnd:
    case Op::kBitOr:
    case Op::kBitXor:
    case Op::kEqual:
    case Op::kIntEqual:
    case Op::kBoth:
    case Op::kEither:
      return true;
    default:
      return false;
  }
}

uint32_t evaluate(Op op, uint32_t a, uint32_t b, uint32_t c) {
  const auto signed_a = static_cast<int32_t>(a);
  const auto signed_b = static_cast<int32_t>(b);
  switch (op) {
    case Op::kNegate:
      return a ^ (1U << 31);
    case Op::kAbs:
      return a & ~(1U << 31);
    case Op::kIntAdd:
      return a + b;
    case Op::kIntSubtract:
      return a - b;
    case Op::kIntMultiply:
      return a * b;
    case Op::kIntDivide:
      return b == 0 ? ~0U : static_cast<uint32_t>(int64_t{signed_a} / signed_b);
    case Op::kUintDivide:
      return b == 0 ? ~0U : a / b;
    case Op::kIntMin:
      return static_cast<uint32_t>(std::min(signed_a, signed_b));
    case Op::kIntMax:
      return static_cast<uint32_t>(std::max(signed_a, signed_b));
    case Op::kUintMin:
      return std::min(a, b);
    case Op::kUintMax:
      return std::max(a, b);
    case Op::kBitAnd:
    case Op::kBoth:
      return a & b;
    case Op::kBitOr:
    case Op::kEither:
      return a | b;
    case Op::kBitXor:
      return a ^ b;
    case Op::kShiftLeft:
      return a << (b & 31);
    case Op::kIntShiftRight:
      return static_cast<uint32_t>(signed_a >> (b & 31));
    case Op::kUintShiftRight:
      return a >> (b & 31);
    case Op::kIntLess:
      return bits_of_truth(signed_a < signed_b);
    case Op::kUintLess:
      return bits_of_truth(a < b);
    case Op::kIntEqual:
      return bits_of_truth(a == b);
    case Op::kNot:
      return ~a;
    case Op::kSelect:
      return a ? b : c;
    default: {
      const FloatEnvironment environment;
      return evaluate_on_floats(op, std::bit_cast<float>(a), std::bit_cast<float>(b), std::bit_cast<float>(c));
    }
  }
}

}  // namespace penumbra::ir
