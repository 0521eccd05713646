// The operations of the IR. Every value is 32 bits; the operation says how they are read. A boolean is 0 or ~0.
#pragma once

#include <cstdint>

namespace penumbra::ir {

// Operands are a, b and c; `detail` is the instruction's immediate field.
enum class Op : uint8_t {
  // Arithmetic: `evaluate` defines each of these, and none can trap.
  kAdd,
  kSubtract,
  kMultiply,
  kDivide,
  kFma,
  kMin,  // b if either is NaN.
  kMax,  // Likewise.
  kNegate,
  kAbs,
  kSqrt,
  kFloor,
  kCeil,
  kTrunc,
  kRoundEven,
  kIntAdd,
  kIntSubtract,
  kIntMultiply,
  kIntDivide,   // -1 if b is 0; INT32_MIN / -1 wraps.
  kUintDivide,  // All ones if b is 0.
  kIntMin,
  kIntMax,
  kUintMin,
  kUintMax,
  kBitAnd,
  kBitOr,
  kBitXor,
  kShiftLeft,  // Shifts use the low five bits of b.
  kIntShiftRight,
  kUintShiftRight,
  kIntToFloat,
  kFloatToInt,  // Towards zero. NaN and what does not fit give INT32_MIN.
  kLess,
  kLessEqual,
  kEqual,
  kIntLess,
  kUintLess,
  kIntEqual,
  kBoth,
  kEither,
  kNot,
  kSelect,  // a ? b : c

  // Other values that depend on their operands alone.
  kConstant,  // detail: the bits.
  kInput,     // detail: slot + slot::kCount * vertex.
  kDdx,
  kDdy,
  kUniform,    // Word detail + a of the default block. The builder has clamped a.
  kBlockWord,  // Word detail + a of block b, which is a constant; 0 outside it.
  kTableWord,  // Word detail + a of the shader's tables. The builder has clamped a.
  kResult,     // Component `detail` of look-up a.

  kLookup,        // detail: index of its LookupSite.
  kLoadElement,   // Element a, clamped, of array `detail`.
  kStoreElement,  // Element a, clamped, of array `detail` = b. In a Program, for the lanes of c.

  // In a Shader alone.
  kLoad,   // detail: the variable. The first slot::kCount variables are the outputs.
  kStore,  // Variable `detail` = a.
  kIf,     // On a. This and the next three hold in `detail` the index of the kElse or kEnd that closes them.
  kElse,
  kBlock,
  kLoop,
  kEnd,
  kBreak,  // Leaves the block or loop that starts at instruction `detail`.
  kDiscard,
  kEmitVertex,
  kEndPrimitive,

  // In a Program alone: see program.hpp.
  kNothing,
  kLiveLanes,
  kGuard,
  kEndGuard,
  kMerge,
  kRepeat,
  kCarry,
  kEndRepeat,
  kOutput,
  kVertexOutput,
  kKeepLanes,
};

constexpr bool is_arithmetic(Op op) { return op <= Op::kSelect; }
// Whether equal operands always give an equal value.
constexpr bool is_pure(Op op) { return op <= Op::kResult; }
constexpr bool gives_boolean(Op op) { return op >= Op::kLess && op <= Op::kNot; }

// How many of a, b and c name values.
int operand_count(Op op);
bool is_commutative(Op op);

// The result of an arithmetic operation. The interpreter and machine code give the same bits, but for those of a NaN.
uint32_t evaluate(Op op, uint32_t a, uint32_t b, uint32_t c);

inline constexpr uint32_t kTrueBits = ~0U;

}  // namespace penumbra::ir
