#include "ir/op.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

#include "base/float_environment.hpp"
#include "format/channel.hpp"

namespace penumbra::ir {
namespace {

uint32_t bits_of_truth(bool truth) { return truth ? kTrueBits : 0; }

template <class Combine>
uint32_t by_fields(int bits, uint32_t a, uint32_t b, Combine combine) {
  const uint32_t mask = (1U << bits) - 1;
  uint32_t result = 0;
  for (int shift = 0; shift < 32; shift += bits)
    result |= (combine(a >> shift & mask, b >> shift & mask) & mask) << shift;
  return result;
}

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
    case Op::kRoundToInt:
      return std::abs(a) < 0x1p31F ? static_cast<uint32_t>(static_cast<int32_t>(std::nearbyint(a))) : 1U << 31;
    case Op::kHalfToFloat:
      return bits(format::half_to_float(static_cast<uint16_t>(bits(a))));
    case Op::kFloatToHalf:
      return format::float_to_half(a);
    case Op::kLess:
      return bits_of_truth(a < b);
    case Op::kLessEqual:
      return bits_of_truth(a <= b);
    default:
      return bits_of_truth(a == b);
  }
}

}  // namespace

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
    case Op::kDotPairs:
      return static_cast<uint32_t>(static_cast<int16_t>(a) * static_cast<int16_t>(b)) +
             static_cast<uint32_t>((signed_a >> 16) * (signed_b >> 16));
    case Op::kMultiplyPairs:
      return by_fields(16, a, b, [](uint32_t x, uint32_t y) { return x * y; });
    case Op::kMultiplyPairsHigh:
      return by_fields(16, a, b, [](uint32_t x, uint32_t y) { return x * y >> 16; });
    case Op::kLowHalves:
      return (a & 0xFFFF) | b << 16;
    case Op::kHighHalves:
      return a >> 16 | (b & 0xFFFF0000);
    case Op::kAddBytes:
      return by_fields(8, a, b, [](uint32_t x, uint32_t y) { return std::min(x + y, 255U); });
    case Op::kSubtractBytes:
      return by_fields(8, a, b, [](uint32_t x, uint32_t y) { return x - std::min(x, y); });
    case Op::kMinBytes:
      return by_fields(8, a, b, [](uint32_t x, uint32_t y) { return std::min(x, y); });
    case Op::kMaxBytes:
      return by_fields(8, a, b, [](uint32_t x, uint32_t y) { return std::max(x, y); });
    case Op::kShuffleBytes:
      return by_fields(8, a, b, [a](uint32_t, uint32_t byte) { return byte == kZeroByte ? 0 : a >> 8 * byte; });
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
