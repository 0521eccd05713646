// Lanes: one invocation of the shader each. Arithmetic must equal `evaluate` bit for bit.
#include "ir/interpreter.hpp"

#include <algorithm>
#include <atomic>
#include <cstring>

#include "base/assert.hpp"
#include "base/simd.hpp"
#include "format/texel_vector.hpp"

namespace penumbra::ir::PENUMBRA_ISA {
namespace {

using simd::VFloat;
using simd::VInt;
using simd::VUint;
using Bytes = simd::Vector<uint8_t, 4 * kLanes>;
using Quad = simd::Vector<uint32_t, 4>;
using Shorts = simd::Vector<uint16_t, 2 * kLanes>;

VUint shuffle_bytes(VUint words, uint32_t pattern) {
  VUint result = 0;
  for (uint32_t shift = 0; shift < 32; shift += 8)
    if (const uint32_t byte = pattern >> shift & 0xFF; byte != kZeroByte) result |= (words >> 8 * byte & 0xFF) << shift;
  return result;
}

void gather_words(GatherShape shape, const char* base, const Row& indices, const Row& choices, Row* results) {
  for (uint32_t row = 0; row < std::max<uint32_t>(shape.bases, 1); ++row) {
    VFloat words[4];
    simd::load_transposed(
        [&](int lane) {
          const char* start =
              shape.bases ? simd::load<const char*>(base + (2 * choices.bits[lane] + row) * sizeof(void*)) : base;
          return start + shape.displacement + (size_t{indices.bits[lane]} << shape.shift);
        },
        words);
    for (int word = 0; word < 4; ++word) simd::store(&results[4 * row + word], words[word]);
  }
}

class Machine {
 public:
  Machine(const Script& script, const Call& call, Row* memory) : script_(script), call_(call), memory_(memory) {}

  void run(uint32_t first_step, size_t group, size_t vector) const {
    char* const memory = reinterpret_cast<char*>(memory_);
    const Step* const steps = script_.steps.data();
    bool skipped = false;
    int64_t budget = loop_budget_;
    for (const Step* next = steps + first_step;;) {
      const Step& step = *next++;
      const auto f = [memory](uint32_t place) { return simd::load<VFloat>(memory + place); };
      const auto i = [memory](uint32_t place) { return simd::load<VInt>(memory + place); };
      const auto u = [memory](uint32_t place) { return simd::load<VUint>(memory + place); };
      const auto bytes = [memory](uint32_t place) { return simd::load<Bytes>(memory + place); };
      const auto shorts = [memory](uint32_t place) { return simd::load<Shorts>(memory + place); };
      const auto pointer = [memory](uint32_t place) { return simd::load<char*>(memory + place); };
      const auto row = [memory](uint32_t place) { return reinterpret_cast<Row*>(memory + place); };
      const auto give = [&](auto value) { simd::store(memory + step.result, value); };
      const auto& [op, result, a, b, c, detail] = step;
      const auto word_at = [&](int lane) {
        return pointer(step.a) + step.detail + size_t{row(step.b)->bits[lane]} * 4;
      };
      switch (op) {
        case Op::kAdd:
          give(f(a) + f(b));
          break;
        case Op::kSubtract:
          give(f(a) - f(b));
          break;
        case Op::kMultiply:
          give(f(a) * f(b));
          break;
        case Op::kDivide:
          give(f(a) / f(b));
          break;
        case Op::kFma:
          give(simd::fma(f(a), f(b), f(c)));
          break;
        case Op::kMin:
          give(simd::min(f(a), f(b)));
          break;
        case Op::kMax:
          give(simd::max(f(a), f(b)));
          break;
        case Op::kNegate:
          give(-f(a));
          break;
        case Op::kAbs:
          give(simd::abs(f(a)));
          break;
        case Op::kSqrt:
          give(simd::sqrt(f(a)));
          break;
        case Op::kFloor:
          give(simd::floor(f(a)));
          break;
        case Op::kCeil:
          give(__builtin_elementwise_ceil(f(a)));
          break;
        case Op::kTrunc:
          give(__builtin_elementwise_trunc(f(a)));
          break;
        case Op::kRoundEven:
          give(__builtin_elementwise_roundeven(f(a)));
          break;
        case Op::kIntAdd:
          give(u(a) + u(b));
          break;
        case Op::kIntSubtract:
          give(u(a) - u(b));
          break;
        case Op::kIntMultiply:
          give(u(a) * u(b));
          break;
        case Op::kIntMin:
          give(simd::min(i(a), i(b)));
          break;
        case Op::kIntMax:
          give(simd::max(i(a), i(b)));
          break;
        case Op::kUintMin:
          give(simd::min(u(a), u(b)));
          break;
        case Op::kUintMax:
          give(simd::max(u(a), u(b)));
          break;
        case Op::kBitAnd:
        case Op::kBoth:
          give(u(a) & u(b));
          break;
        case Op::kBitOr:
        case Op::kEither:
          give(u(a) | u(b));
          break;
        case Op::kBitXor:
          give(u(a) ^ u(b));
          break;
        case Op::kShiftLeft:
          give(u(a) << (u(b) & 31U));
          break;
        case Op::kIntShiftRight:
          give(i(a) >> (i(b) & 31));
          break;
        case Op::kUintShiftRight:
          give(u(a) >> (u(b) & 31U));
          break;
        case Op::kDotPairs:
          give(simd::dot_pairs(i(a), i(b)));
          break;
        case Op::kMultiplyPairs:
          give(Shorts(shorts(a) * shorts(b)));
          break;
        case Op::kMultiplyPairsHigh:
          give((u(a) & 0xFFFF) * (u(b) & 0xFFFF) >> 16 | ((u(a) >> 16) * (u(b) >> 16) & 0xFFFF0000));
          break;
        case Op::kLowHalves:
          give((u(a) & 0xFFFF) | u(b) << 16);
          break;
        case Op::kHighHalves:
          give(u(a) >> 16 | (u(b) & 0xFFFF0000));
          break;
        case Op::kAddBytes:
          give(__builtin_elementwise_add_sat(bytes(a), bytes(b)));
          break;
        case Op::kSubtractBytes:
          give(__builtin_elementwise_sub_sat(bytes(a), bytes(b)));
          break;
        case Op::kMinBytes:
          give(simd::min(bytes(a), bytes(b)));
          break;
        case Op::kMaxBytes:
          give(simd::max(bytes(a), bytes(b)));
          break;
        case Op::kShuffleBytes:
          give(shuffle_bytes(u(a), row(b)->bits[0]));
          break;
        case Op::kRoundToInt:
          give(simd::round_to_int(f(a)));
          break;
        case Op::kHalfToFloat:
          give(format::half_to_float(u(a)));
          break;
        case Op::kFloatToHalf:
          give(format::float_to_half(f(a)));
          break;
        case Op::kIntToFloat:
          give(simd::to_float(i(a)));
          break;
        case Op::kFloatToInt:
          give(simd::truncate_to_int(f(a)));
          break;
        case Op::kLess:
          give(f(a) < f(b));
          break;
        case Op::kLessEqual:
          give(f(a) <= f(b));
          break;
        case Op::kEqual:
          give(f(a) == f(b));
          break;
        case Op::kIntLess:
          give(i(a) < i(b));
          break;
        case Op::kUintLess:
          give(u(a) < u(b));
          break;
        case Op::kIntEqual:
          give(i(a) == i(b));
          break;
        case Op::kNot:
          give(~u(a));
          break;
        case Op::kSelect:
          give(simd::select(i(a), u(b), u(c)));
          break;
        case Op::kConstant:
          give(VUint(detail));
          break;
        case Op::kAfterEffects:
          std::atomic_thread_fence(std::memory_order_acquire);
          [[fallthrough]];
        case Op::kLoad:
          give(u(a));
          break;
        case Op::kArguments:
          give(call_.arguments);
          break;
        case Op::kAddress:
          give(script_.addresses[detail]);
          break;
        case Op::kScratch:
          give(memory);
          break;
        case Op::kForGroup:
          give(pointer(a) + group * detail);
          break;
        case Op::kForVector:
          give(pointer(a) + vector * detail);
          break;
        case Op::kAdvance:
          give(pointer(a) + size_t{row(b)->bits[0]} * detail);
          break;
        case Op::kQuadShuffle:
          give(simd::permute(
              u(a), (simd::kLaneIndex & 12) | (VInt(static_cast<int>(detail)) >> (simd::kLaneIndex & 3) * 2 & 3)));
          break;
        case Op::kFirstLane:
          give(VUint(row(a)->bits[0]));
          break;
        case Op::kLoadPointer:
          give(simd::load<char*>(pointer(a) + detail));
          break;
        case Op::kLoadByte:
          give(VUint(simd::load<uint8_t>(pointer(a) + detail)));
          break;
        case Op::kLoadWord:
          give(VUint(simd::load<uint32_t>(pointer(a) + detail)));
          break;
        case Op::kLoadRow:
        case Op::kReadRow:
          give(simd::load<VUint>(pointer(a) + detail));
          break;
        case Op::kLoadMask:
          give(simd::lane_mask(simd::load<LaneBits>(pointer(a) + detail)));
          break;
        case Op::kGather:
        case Op::kReadGather:
          gather_words(simd::bit_cast<GatherShape>(detail), pointer(a), *row(b), *row(c), row(result));
          break;
        case Op::kReadQuads:
          give(simd::load_quarters(word_at(0), word_at(4), word_at(8), word_at(12)));
          break;
        case Op::kWriteRow:
          simd::store(pointer(a) + detail, simd::select(i(c), u(b), simd::load<VUint>(pointer(a) + detail)));
          break;
        case Op::kWriteMask:
          simd::store(pointer(a) + detail, simd::lane_bits(i(b)));
          break;
        case Op::kFlipQuads:
          for (int lane = 0; lane < kLanes; lane += 4)
            simd::store(word_at(lane), simd::load<Quad>(word_at(lane)) ^ simd::load<Quad>(&row(c)->bits[lane]));
          break;
        case Op::kWriteQuads:
          for (int lane = 0; lane < kLanes; lane += 4)
            simd::store(word_at(lane), simd::load<Quad>(&row(c)->bits[lane]));
          break;
        case Op::kScatter:
          for (int lane = 0; lane < kLanes; ++lane) simd::store(word_at(lane), row(c)->bits[lane]);
          break;
        case Op::kCall:
          simd::bit_cast<Helper>(script_.addresses[detail])(pointer(a), pointer(b), simd::lane_bits(i(c)));
          break;
        case Op::kGuard:
          skipped = !simd::any(i(a));
          if (skipped) next = steps + detail;
          break;
        case Op::kEndGuard:
          skipped = false;
          break;
        case Op::kMerge:
          give(u(skipped ? b : a));
          break;
        case Op::kEndRepeat:
          if ((budget -= b) < 0) throw EndlessLoop();
          if (simd::any(i(a))) next = steps + detail;
          break;
        default:
          PENUMBRA_ASSERT(op == Op::kEnd);
          return;
      }
    }
  }

 private:
  const Script& script_;
  const Call& call_;
  Row* memory_;
  int64_t loop_budget_ = settings().loop_budget;
};

}  // namespace

void interpret(const Script& script, const Call& call, Row* memory) {
  const Machine machine(script, call, memory);
  machine.run(0, 0, 0);
  for (size_t group = 0, vector = 0; group < call.group_ends.size(); ++group) {
    machine.run(script.group_start, group, vector);
    for (; vector < call.group_ends[group]; ++vector) machine.run(script.vector_start, group, vector);
  }
}

}  // namespace penumbra::ir::PENUMBRA_ISA
