// Lanes: one invocation of the shader each. Arithmetic must equal `evaluate` bit for bit.
#include "ir/interpreter.hpp"

#include <cstring>

#include "base/simd.hpp"

namespace penumbra::ir::PENUMBRA_ISA {
namespace {

using simd::VDouble;
using simd::VFloat;
using simd::VInt;
using simd::VUint;

// Doubles hold the quotient of any two 32-bit integers closely enough that truncating it is exact.
VUint divide_unsigned(VUint a, VUint b) {
  const VDouble quotient = simd::convert<VDouble>(a) / simd::convert<VDouble>(simd::max(b, VUint(1)));
  return simd::convert<VUint>(quotient) | simd::bit_cast<VUint>(b == 0U);
}

VInt divide_signed(VInt a, VInt b) {
  const auto sign = simd::bit_cast<VUint>((a ^ b) >> 31);
  const VUint quotient = divide_unsigned(simd::bit_cast<VUint>(simd::abs(a)), simd::bit_cast<VUint>(simd::abs(b)));
  return simd::bit_cast<VInt>((quotient ^ sign) - sign) | (b == 0);
}

VUint load_words(const uint32_t* words, VUint index, bool uniform) {
  return uniform ? VUint(words[index[0]]) : simd::gather<VUint>(words, simd::bit_cast<VInt>(index));
}

VUint load_block_words(const UniformBlock& block, VUint index, bool uniform) {
  const auto inside = simd::bit_cast<VUint>(index < block.word_count);
  return load_words(block.words, index & inside, uniform) & inside;
}

VUint load_own_lanes(const Row* rows, VInt row, bool uniform) {
  return uniform ? simd::load<VUint>(rows + row[0]) : simd::gather<VUint>(rows, (row * kLanes) + simd::kLaneIndex);
}

void store_own_lanes(Row* rows, VUint row, VUint value, VInt mask, bool uniform) {
  uint32_t lanes = simd::lane_bits(mask);
  if (uniform && lanes) return simd::store(rows + row[0], simd::select(mask, value, simd::load<VUint>(rows + row[0])));
  for (; lanes; lanes &= lanes - 1) {
    const int lane = __builtin_ctz(lanes);
    rows[row[lane]].bits[lane] = value[lane];
  }
}

class Machine {
 public:
  Machine(const Program& program, const Script& script, const Invocation& invocation, Row* memory)
      : program_(program), steps_(script.steps.data()), call_(invocation), memory_(memory) {}

  // Returns the number of steps taken.
  uint64_t run(uint32_t first_step, const Row* inputs, Row* outputs, LaneBits* lanes) const {
    char* const memory = reinterpret_cast<char*>(memory_);
    bool skipped = false;
    uint64_t taken = 0;
    int64_t budget = settings().loop_budget;
    for (const Step* next = steps_ + first_step;; ++taken) {
      const Step& step = *next++;
      const auto f = [memory](uint32_t place) { return simd::load<VFloat>(memory + place); };
      const auto i = [memory](uint32_t place) { return simd::load<VInt>(memory + place); };
      const auto u = [memory](uint32_t place) { return simd::load<VUint>(memory + place); };
      const auto give = [&](auto value) { simd::store(memory + step.result, value); };
      const auto& [op, uniform, result, a, b, c, detail] = step;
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
        case Op::kIntDivide:
          give(divide_signed(i(a), i(b)));
          break;
        case Op::kUintDivide:
          give(divide_unsigned(u(a), u(b)));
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
        case Op::kInput:
          give(simd::load<VUint>(inputs + detail));
          break;
        case Op::kDdx:
          give(f(a).s1133557799bbddff - f(a).s0022446688aaccee);
          break;
        case Op::kDdy:
          give(f(a).s23236767ababefef - f(a).s010145458989cdcd);
          break;
        case Op::kUniform:
          give(load_words(call_.uniforms + detail, u(a), uniform));
          break;
        case Op::kBlockWord:
          give(load_block_words(call_.blocks[b], u(a) + detail, uniform));
          break;
        case Op::kTableWord:
          give(load_words(program_.tables.data() + detail, u(a), uniform));
          break;
        case Op::kLookup:
          look_up(detail, simd::lane_bits(i(a)));
          break;
        case Op::kLoadElement:
          give(load_own_lanes(memory_ + detail, i(a), uniform));
          break;
        case Op::kStoreElement:
          store_own_lanes(memory_ + detail, u(a), u(b), i(c), uniform);
          break;
        case Op::kLoad:
          give(u(a));
          break;
        case Op::kLiveLanes:
          give(simd::lane_mask(*lanes));
          break;
        case Op::kGuard:
          skipped = !simd::any(i(a));
          if (skipped) next = steps_ + detail;
          break;
        case Op::kEndGuard:
          skipped = false;
          break;
        case Op::kMerge:
          give(u(skipped ? b : a));
          break;
        case Op::kEndRepeat:
          if ((budget -= b) < 0) throw EndlessLoop();
          if (simd::any(i(a))) next = steps_ + detail;
          break;
        case Op::kOutput:
          simd::store(outputs + detail, u(a));
          break;
        case Op::kVertexOutput:
          store_own_lanes(outputs + 1 + detail, u(a) * program_.rows_per_vertex(), u(b), i(c), uniform);
          break;
        case Op::kKeepLanes:
          *lanes &= simd::lane_bits(i(a));
          break;
        default:
          return taken;
      }
    }
  }

 private:
  void look_up(uint32_t last, LaneBits lanes) const {
    const Request* requests = program_.requests.data();
    auto* lookups = reinterpret_cast<Lookup*>(memory_);
    const uint32_t first = last + 1 - requests[last].batch;
    for (uint32_t k = first; k <= last; ++k) {
      std::memcpy(lookups[k].offset, requests[k].site.offset.data(), sizeof lookups[k].offset);
      lookups[k].component = requests[k].site.component;
      lookups[k].wanted = requests[k].wanted;
    }
    const Texture* texture = call_.textures[requests[last].site.texture];
    texture->routines[static_cast<int>(requests[last].site.kind)](texture, lookups + first, last + 1 - first, lanes);
  }

  const Program& program_;
  const Step* steps_;
  const Invocation& call_;
  Row* memory_;
};

}  // namespace

uint64_t interpret(const Program& program, const Script& script, const Invocation& invocation, Row* memory) {
  const Machine machine(program, script, invocation, memory);
  const size_t input_rows = program.input_rows();
  const size_t output_rows = program.output_rows();
  const size_t array_bytes = program.array_starts.back() * sizeof(Row);
  uint64_t taken = machine.run(0, invocation.inputs, invocation.outputs, invocation.lanes);
  for (size_t vector = 0; vector < invocation.vectors; ++vector) {
    if (array_bytes) std::memset(memory + program.first_array_row(), 0, array_bytes);
    taken += machine.run(script.body, invocation.inputs + (vector * input_rows),
                         invocation.outputs + (vector * output_rows), invocation.lanes + vector);
  }
  return taken;
}

}  // namespace penumbra::ir::PENUMBRA_ISA
