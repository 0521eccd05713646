// The operations of the IR. docs/ir.md explains its three forms. Every value but a pointer is 32 bits in each lane; the
// operation says how they are read. A boolean is 0 or ~0.
#pragma once

#include <cstdint>
#include <string_view>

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
  // These see a word as a pair of 16-bit numbers, or as four bytes.
  kDotPairs,           // low * low + high * high, signed.
  kMultiplyPairs,      // The low half of each product.
  kMultiplyPairsHigh,  // The high half of each unsigned product.
  kLowHalves,          // Of a, then of b.
  kHighHalves,
  kAddBytes,  // Unsigned, and saturating.
  kSubtractBytes,
  kMinBytes,
  kMaxBytes,
  kShuffleBytes,  // Each byte of b, a constant, names a byte of a, or is kZeroByte.
  kIntToFloat,
  kFloatToInt,   // Towards zero. NaN and what does not fit give INT32_MIN.
  kRoundToInt,   // The same, but to nearest even.
  kHalfToFloat,  // From the low 16 bits.
  kFloatToHalf,  // To nearest even.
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

  kConstant,  // detail: the bits.
  kResult,    // Word `detail` of what a gives, if that is several words.

  // A shader's view of the world. Specialising it turns these into the memory operations below.
  kInput,         // detail: slot + slot::kCount * vertex; once lowered, the input's row.
  kUniformInput,  // Slot `detail`, which is the same in all lanes. `flatten` makes these.
  kVertexInput,   // As kInput, but of vertex a of a patch.
  kInputAt,       // As kInput, but at InputPlace c, a constant: sample a, or the offset (a, b).
  kDdx,
  kDdy,
  kPair,          // a and b as one operand. Pairs may hold pairs.
  kDouble,        // DoubleOp `detail` on pairs. Its results are words 0 and 1.
  kUniform,       // Word detail + a of the default block. The builder has clamped a.
  kBlockWord,     // Word detail + a of block b, which is a constant; 0 outside it, or if a is negative.
  kTableWord,     // Word detail + a of the shader's tables. The builder has clamped a.
  kLookup,        // detail: index of its LookupSite. Once flat, for the lanes of a.
  kLoadElement,   // Element a, clamped, of array `detail`.
  kStoreElement,  // Element a, clamped, of array `detail` = b. Once flat, for the lanes of c.
  // On place a of the Access `detail`. Once flat, a write is for the lanes of c.
  kMemorySize,   // Gives a buffer's words; or an image's three sizes, and its samples.
  kLoadMemory,   // As the next, where the shader cannot change what it reads. `flatten` makes these.
  kReadMemory,   // Gives words.
  kWriteMemory,  // The words of b, which is a pair of pairs.
  kAtomic,       // With b: the pair of a word, and what kCompareExchange compares with.
  kFence,        // Other threads see the writes before it ahead of those after it.
  kBarrier,      // Waits for the whole work group or patch.
  // A control shader's output `detail` of vertex a: a slot, or once flat a row.
  kReadOutput,
  kWriteOutput,  // b. Once flat, for the lanes of c.

  // In a structured Shader alone.
  kLoad,   // detail: the variable. The first slot::kCount variables are the outputs.
  kStore,  // Variable `detail` = a.
  kIf,     // On a. This and the next three hold in `detail` the index of the kElse or kEnd that closes them.
  kElse,
  kBlock,
  kLoop,
  kEnd,
  kBreak,  // Leaves the block or loop that starts at instruction `detail`.
  kDiscard,
  kEmitVertex,  // To stream `detail`.
  kEndPrimitive,

  // In a flat shader alone.
  kLiveLanes,     // The lanes that the caller asked for.
  kOutput,        // Output `detail` = a.
  kVertexOutput,  // Output `detail` of emitted vertex a = b, for the lanes of c.
  kKeepLanes,     // Discards the lanes outside a.
  // Row `detail` of what a vector keeps from one of its phases to another.
  kSave,  // a.
  kRestore,
  kRestoreUniform,  // Where it is the same in all lanes.

  // Control flow that is the same for all lanes, in flat shaders and in kernels.
  kNothing,
  kGuard,  // Skips to its kEndGuard (`detail`) unless some lane of a is set.
  kEndGuard,
  kMerge,   // Follows a kEndGuard: a, or b if the guard skipped.
  kRepeat,  // Starts a loop that runs at least once. Its kEndRepeat (`detail`) goes back if some lane of a is set.
  kCarry,   // Follows a kRepeat: a at first, and then the previous round's b.
  kEndRepeat,

  // In a kernel alone. A pointer is the same in all lanes.
  kFirstLane,     // The first of the lanes of a that the CPU runs together, in all of them.
  kArguments,     // The pointer that the kernel was called with.
  kAddress,       // Entry `detail` of the function's addresses.
  kScratch,       // The function's own rows of working memory, from row `detail`.
  kForGroup,      // a + detail * the number of the group.
  kForVector,     // a + detail * the number of the vector.
  kAdvance,       // a + detail * b, where b is unsigned and the same in all lanes.
  kAfterEffects,  // a, for loads that must follow all that has been written or called so far.
  kQuadShuffle,   // Lane i of each quad takes that quad's lane (detail >> 2 * i) & 3 of a.
  // Loads from a + detail, of memory that does not change while the kernel runs.
  kLoadPointer,
  kLoadByte,  // Into all lanes.
  kLoadWord,  // Likewise.
  kLoadRow,   // A word for each lane.
  kLoadMask,  // A boolean for each lane, from LaneBits.
  kGather,    // From a place for each lane; `detail` is a GatherShape.
  // Reads and writes at a + detail, which keep their order.
  kReadRow,
  kReadGather,  // As kGather.
  kReadQuads,   // For each quad, four words from word b, which is the same within a quad.
  kWriteRow,    // b, for the lanes of c.
  kWriteMask,   // b, as LaneBits.
  kFlipQuads,   // Flips the bits of c there, quad after quad, so that one place may come twice.
  kWriteQuads,  // Writes c there, likewise.
  kScatter,     // c to word b, lane after lane.
  kCall,        // The Helper at the function's address `detail`, on pointers a and b, for the lanes of c.
};

inline constexpr uint32_t kTrueBits = ~0U;
inline constexpr uint32_t kZeroByte = 0x80;

struct OpInfo {
  enum Flag : uint8_t {
    kPure = 1,         // Equal operands always give an equal value, so it may be shared and moved.
    kEffect = 2,       // It is needed even if no value depends on it.
    kCommutative = 4,  // In a and b.
    kBoolean = 8,      // It gives a boolean.
    kPointer = 16,     // It gives a pointer.
  };
  Op op;
  std::string_view name;
  uint8_t operands;  // How many of a, b and c name values.
  uint8_t cost;      // Roughly, in vector instructions.
  uint8_t flags;
};

extern const OpInfo kOpTable[static_cast<int>(Op::kCall) + 1];
inline const OpInfo& info(Op op) { return kOpTable[static_cast<int>(op)]; }

constexpr bool is_arithmetic(Op op) { return op <= Op::kSelect; }
inline bool is_pure(Op op) { return info(op).flags & OpInfo::kPure; }
inline bool has_effect(Op op) { return info(op).flags & OpInfo::kEffect; }
inline bool is_commutative(Op op) { return info(op).flags & OpInfo::kCommutative; }
inline bool gives_boolean(Op op) { return info(op).flags & OpInfo::kBoolean; }
inline bool gives_pointer(Op op) { return info(op).flags & OpInfo::kPointer; }
inline int operand_count(Op op) { return info(op).operands; }

// The result of an arithmetic operation. The interpreter and machine code give the same bits, but for those of a NaN.
uint32_t evaluate(Op op, uint32_t a, uint32_t b, uint32_t c);

inline constexpr uint32_t kWordsPastGather = 3;

// What a gather reads for each lane: `words` words from base + displacement + (b << shift), where b is unsigned.
// Sixteen bytes there must be readable, however few are wanted.
struct GatherShape {
  uint32_t words : 3 = 1;  // Up to 4, from each base.
  uint32_t shift : 2 = 0;
  // 0: the base is a itself. Otherwise a is a table of pairs of pointers, of which c chooses one, and its first pointer
  // or both are bases. The words from the second base are results 4 to 7.
  uint32_t bases : 2 = 0;
  uint32_t displacement : 25 = 0;
};

// A routine in C++ that a kernel calls. `lanes` has a bit for each lane of the vector that it is to work on.
using Helper = void (*)(const void* first, void* second, uint32_t lanes);

}  // namespace penumbra::ir
