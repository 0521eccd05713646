#include "jit/vector_builder.hpp"

#include <algorithm>
#include <array>
#include <cstring>
#include <vector>

#include "base/lanes.hpp"

namespace penumbra::jit {
namespace {

using ir::Op;

void add_attribute(LLVMValueRef function, const char* name) {
  LLVMContextRef context = LLVMGetTypeContext(LLVMTypeOf(function));
  LLVMAddAttributeAtIndex(
      function, LLVMAttributeFunctionIndex,
      LLVMCreateEnumAttribute(context, LLVMGetEnumAttributeKindForName(name, std::strlen(name)), 0));
}

}  // namespace

VectorBuilder::VectorBuilder(LLVMModuleRef module, Isa isa)
    : module_(module),
      context_(LLVMGetModuleContext(module)),
      builder_(LLVMCreateBuilderInContext(context_)),
      isa_(isa),
      width_(4U << static_cast<int>(isa)),
      word_(LLVMInt32TypeInContext(context_)),
      pointer_(LLVMPointerTypeInContext(context_, 0)),
      ints_(LLVMVectorType(word_, width_)),
      floats_(LLVMVectorType(LLVMFloatTypeInContext(context_), width_)),
      doubles_(LLVMVectorType(LLVMDoubleTypeInContext(context_), width_)) {}

VectorBuilder::~VectorBuilder() { LLVMDisposeBuilder(builder_); }

// Functions and control flow

LLVMValueRef VectorBuilder::add_function(const char* name, LLVMTypeRef result,
                                         std::initializer_list<LLVMTypeRef> parameters) {
  std::vector<LLVMTypeRef> types(parameters);
  LLVMValueRef function = LLVMAddFunction(module_, name, LLVMFunctionType(result, types.data(), types.size(), 0));
  LLVMSetVisibility(function, LLVMHiddenVisibility);
  add_attribute(function, "nounwind");
  LLVMAddTargetDependentFunctionAttr(function, "probe-stack", "inline-asm");
  LLVMAddTargetDependentFunctionAttr(function, "prefer-vector-width", "512");
  go_on_in(LLVMAppendBasicBlockInContext(context_, function, ""));
  return function;
}

// Long sequences are written once in a module, which keeps compilation quick.
LLVMValueRef VectorBuilder::helper(const char* name, LLVMTypeRef result, std::initializer_list<LLVMTypeRef> parameters,
                                   const std::function<void(LLVMValueRef function)>& write) {
  if (LLVMValueRef function = LLVMGetNamedFunction(module_, name)) return function;
  LLVMBasicBlockRef caller = block();
  LLVMValueRef function = add_function(name, result, parameters);
  LLVMSetLinkage(function, LLVMInternalLinkage);
  write(function);
  go_on_in(caller);
  return function;
}

LLVMBasicBlockRef VectorBuilder::add_block() {
  return LLVMAppendBasicBlockInContext(context_, LLVMGetBasicBlockParent(block()), "");
}

LLVMValueRef VectorBuilder::call(LLVMValueRef callee, LLVMTypeRef result,
                                 std::initializer_list<LLVMValueRef> arguments) {
  std::vector<LLVMValueRef> values(arguments);
  std::vector<LLVMTypeRef> types(values.size());
  std::transform(values.begin(), values.end(), types.begin(), LLVMTypeOf);
  return LLVMBuildCall2(builder_, LLVMFunctionType(result, types.data(), types.size(), 0), callee, values.data(),
                        values.size(), "");
}

LLVMValueRef VectorBuilder::intrinsic(const char* name, std::initializer_list<LLVMTypeRef> overloads,
                                      std::initializer_list<LLVMValueRef> arguments) {
  std::vector<LLVMTypeRef> types(overloads);
  LLVMValueRef function =
      LLVMGetIntrinsicDeclaration(module_, LLVMLookupIntrinsicID(name, std::strlen(name)), types.data(), types.size());
  return call(function, LLVMGetReturnType(LLVMGlobalGetValueType(function)), arguments);
}

// Textures are called with the registers' upper halves as they are; only the kernel's own caller is SSE code.
void VectorBuilder::leave_function(uint32_t result) {
  if (isa_ != Isa::kSse4) intrinsic("llvm.x86.avx.vzeroupper", {}, {});
  LLVMBuildRet(builder_, word(result));
}

// Values

Register VectorBuilder::constant(uint32_t bits) const {
  std::array<LLVMValueRef, kLanes> lanes{};
  lanes.fill(word(bits));
  return LLVMConstVector(lanes.data(), width_);
}

Register VectorBuilder::constants(const std::function<uint32_t(uint32_t lane)>& bits) const {
  std::array<LLVMValueRef, kLanes> lanes{};
  for (uint32_t lane = 0; lane < width_; ++lane) lanes[lane] = word(bits(lane));
  return LLVMConstVector(lanes.data(), width_);
}

Register VectorBuilder::splat(LLVMValueRef scalar) {
  Register nothing = LLVMGetPoison(ints_);
  return LLVMBuildShuffleVector(builder_, LLVMBuildInsertElement(builder_, nothing, scalar, word(0), ""), nothing,
                                constant(0), "");
}

LLVMValueRef VectorBuilder::first_lane(Register value) {
  return LLVMBuildExtractElement(builder_, ints(value), word(0), "");
}

LLVMValueRef VectorBuilder::lane_bits(Register mask) {
  return LLVMBuildZExt(builder_, LLVMBuildBitCast(builder_, is_set(mask), bits_type(width_), ""), word_, "");
}

Register VectorBuilder::quad_difference(Register value, uint32_t step) {
  const auto pick = [&](uint32_t side) {
    return LLVMBuildShuffleVector(builder_, floats(value), LLVMGetPoison(floats_),
                                  constants([&](uint32_t lane) { return (lane & ~step) | side; }), "");
  };
  Register second = pick(step);
  return LLVMBuildFSub(builder_, second, pick(0), "");
}

// Arithmetic

Register VectorBuilder::arithmetic(Op op, Register a, Register b, Register c) {
  switch (op) {
    case Op::kSelect:
      return LLVMBuildSelect(builder_, is_set(a), floats(b), floats(c), "");
    case Op::kNot:
      return LLVMBuildNot(builder_, ints(a), "");
    case Op::kIntToFloat:
      return LLVMBuildSIToFP(builder_, ints(a), floats_, "");
    case Op::kFloatToInt:
      return truncate_to_int(floats(a));
    case Op::kLess:
      return mask_of(LLVMBuildFCmp(builder_, LLVMRealOLT, floats(a), floats(b), ""));
    case Op::kLessEqual:
      return mask_of(LLVMBuildFCmp(builder_, LLVMRealOLE, floats(a), floats(b), ""));
    case Op::kEqual:
      return mask_of(LLVMBuildFCmp(builder_, LLVMRealOEQ, floats(a), floats(b), ""));
    default:
      if (op >= Op::kIntAdd) return on_integers(op, ints(a), ints(b));
      return on_floats(op, floats(a), b ? floats(b) : nullptr, c ? floats(c) : nullptr);
  }
}

Register VectorBuilder::on_floats(Op op, Register a, Register b, Register c) {
  switch (op) {
    case Op::kAdd:
      return LLVMBuildFAdd(builder_, a, b, "");
    case Op::kSubtract:
      return LLVMBuildFSub(builder_, a, b, "");
    case Op::kMultiply:
      return LLVMBuildFMul(builder_, a, b, "");
    case Op::kDivide:
      return LLVMBuildFDiv(builder_, a, b, "");
    case Op::kFma:
      return isa_ == Isa::kSse4 ? fma_in_doubles(a, b, c) : intrinsic("llvm.fma", {floats_}, {a, b, c});
    case Op::kMin:
      return LLVMBuildSelect(builder_, LLVMBuildFCmp(builder_, LLVMRealOLT, a, b, ""), a, b, "");
    case Op::kMax:
      return LLVMBuildSelect(builder_, LLVMBuildFCmp(builder_, LLVMRealOGT, a, b, ""), a, b, "");
    case Op::kNegate:
      return LLVMBuildFNeg(builder_, a, "");
    case Op::kAbs:
      return intrinsic("llvm.fabs", {floats_}, {a});
    case Op::kSqrt:
      return intrinsic("llvm.sqrt", {floats_}, {a});
    case Op::kFloor:
      return intrinsic("llvm.floor", {floats_}, {a});
    case Op::kCeil:
      return intrinsic("llvm.ceil", {floats_}, {a});
    case Op::kTrunc:
      return intrinsic("llvm.trunc", {floats_}, {a});
    default:
      return intrinsic("llvm.roundeven", {floats_}, {a});
  }
}

Register VectorBuilder::on_integers(Op op, Register a, Register b) {
  const auto distance = [&] { return LLVMBuildAnd(builder_, b, constant(31), ""); };
  switch (op) {
    case Op::kIntAdd:
      return LLVMBuildAdd(builder_, a, b, "");
    case Op::kIntSubtract:
      return LLVMBuildSub(builder_, a, b, "");
    case Op::kIntMultiply:
      return LLVMBuildMul(builder_, a, b, "");
    case Op::kIntDivide:
      return divide_signed(a, b);
    case Op::kUintDivide:
      return divide_unsigned(a, b);
    case Op::kIntMin:
      return intrinsic("llvm.smin", {ints_}, {a, b});
    case Op::kIntMax:
      return intrinsic("llvm.smax", {ints_}, {a, b});
    case Op::kUintMin:
      return intrinsic("llvm.umin", {ints_}, {a, b});
    case Op::kUintMax:
      return intrinsic("llvm.umax", {ints_}, {a, b});
    case Op::kBitAnd:
    case Op::kBoth:
      return LLVMBuildAnd(builder_, a, b, "");
    case Op::kBitOr:
    case Op::kEither:
      return LLVMBuildOr(builder_, a, b, "");
    case Op::kBitXor:
      return LLVMBuildXor(builder_, a, b, "");
    case Op::kShiftLeft:
      return LLVMBuildShl(builder_, a, distance(), "");
    case Op::kIntShiftRight:
      return LLVMBuildAShr(builder_, a, distance(), "");
    case Op::kUintShiftRight:
      return LLVMBuildLShr(builder_, a, distance(), "");
    case Op::kIntLess:
      return mask_of(LLVMBuildICmp(builder_, LLVMIntSLT, a, b, ""));
    case Op::kUintLess:
      return mask_of(LLVMBuildICmp(builder_, LLVMIntULT, a, b, ""));
    default:
      return mask_of(LLVMBuildICmp(builder_, LLVMIntEQ, a, b, ""));
  }
}

// As simd::fma has it: the sum is rounded to odd in double, which makes the second rounding harmless.
Register VectorBuilder::fma_in_doubles(Register a, Register b, Register c) {
  const auto write = [&](LLVMValueRef function) {
    LLVMBuilderRef at = builder_;
    const auto widened = [&](unsigned k) { return LLVMBuildFPExt(at, LLVMGetParam(function, k), doubles_, ""); };
    const auto minus = [&](LLVMValueRef x, LLVMValueRef y) { return LLVMBuildFSub(at, x, y, ""); };
    LLVMValueRef addend = widened(2);
    LLVMValueRef product = LLVMBuildFMul(at, widened(0), widened(1), "");
    LLVMValueRef sum = LLVMBuildFAdd(at, product, addend, "");
    LLVMValueRef share = minus(sum, product);
    LLVMValueRef error = LLVMBuildFAdd(at, minus(product, minus(sum, share)), minus(addend, share), "");

    LLVMTypeRef longs = LLVMVectorType(bits_type(64), width_);
    LLVMValueRef bits = LLVMBuildBitCast(at, sum, longs, "");
    LLVMValueRef inexact = LLVMBuildFCmp(at, LLVMRealONE, error, LLVMConstNull(doubles_), "");
    LLVMValueRef signs = LLVMBuildXor(at, bits, LLVMBuildBitCast(at, error, longs, ""), "");
    LLVMValueRef away = LLVMBuildAnd(at, inexact, LLVMBuildICmp(at, LLVMIntSLT, signs, LLVMConstNull(longs), ""), "");
    LLVMValueRef odd = LLVMBuildOr(at, LLVMBuildAdd(at, bits, LLVMBuildSExt(at, away, longs, ""), ""),
                                   LLVMBuildZExt(at, inexact, longs, ""), "");
    LLVMBuildRet(at, LLVMBuildFPTrunc(at, LLVMBuildBitCast(at, odd, doubles_, ""), floats_, ""));
  };
  return call(helper("fma_in_doubles", floats_, {floats_, floats_, floats_}, write), floats_, {a, b, c});
}

// LLVM's own conversion leaves undefined what does not fit.
Register VectorBuilder::truncate_to_int(Register value) {
  if (isa_ == Isa::kSse4) return intrinsic("llvm.x86.sse2.cvttps2dq", {}, {value});
  if (isa_ == Isa::kAvx2) return intrinsic("llvm.x86.avx.cvtt.ps2dq.256", {}, {value});
  constexpr uint32_t kCurrentRounding = 4;
  return intrinsic("llvm.x86.avx512.mask.cvttps2dq.512", {},
                   {value, constant(0), LLVMConstAllOnes(bits_type(kLanes)), word(kCurrentRounding)});
}

// Doubles hold the quotient of any two 32-bit integers closely enough that truncating it is exact.
Register VectorBuilder::divide_unsigned(Register a, Register b) {
  if (LLVMIsAConstantDataVector(b)) return LLVMBuildUDiv(builder_, a, b, "");  // The same in all lanes, and not 0.
  LLVMValueRef divisor = LLVMBuildUIToFP(builder_, on_integers(Op::kUintMax, b, constant(1)), doubles_, "");
  LLVMValueRef quotient = LLVMBuildFDiv(builder_, LLVMBuildUIToFP(builder_, a, doubles_, ""), divisor, "");
  Register by_zero = on_integers(Op::kIntEqual, b, constant(0));
  return on_integers(Op::kBitOr, LLVMBuildFPToUI(builder_, quotient, ints_, ""), by_zero);
}

Register VectorBuilder::divide_signed(Register a, Register b) {
  const auto sign_of = [&](Register value) { return on_integers(Op::kIntShiftRight, value, constant(31)); };
  const auto negate_if = [&](Register value, Register sign) {
    return on_integers(Op::kIntSubtract, on_integers(Op::kBitXor, value, sign), sign);
  };
  Register sign_a = sign_of(a);
  Register sign_b = sign_of(b);
  Register quotient = divide_unsigned(negate_if(a, sign_a), negate_if(b, sign_b));
  Register by_zero = on_integers(Op::kIntEqual, b, constant(0));
  return on_integers(Op::kBitOr, negate_if(quotient, on_integers(Op::kBitXor, sign_a, sign_b)), by_zero);
}

// Memory

LLVMValueRef VectorBuilder::offset(LLVMValueRef base, size_t bytes) {
  LLVMValueRef distance = LLVMConstInt(bits_type(64), bytes, 0);
  return LLVMBuildGEP2(builder_, bits_type(8), base, &distance, 1, "");
}

LLVMValueRef VectorBuilder::element(LLVMValueRef base, LLVMValueRef index, size_t element_bytes) {
  LLVMValueRef wide = LLVMBuildZExt(builder_, index, bits_type(64), "");
  return LLVMBuildGEP2(builder_, LLVMArrayType2(bits_type(8), element_bytes), base, &wide, 1, "");
}

// Everything is at its type's own alignment, which LLVM takes from the module.
LLVMValueRef VectorBuilder::load(LLVMTypeRef type, LLVMValueRef address) {
  return LLVMBuildLoad2(builder_, type, address, "");
}

void VectorBuilder::store(LLVMValueRef address, LLVMValueRef value) { LLVMBuildStore(builder_, value, address); }

// LLVM uses a gather instruction where that is quick, and single loads elsewhere.
Register VectorBuilder::gather(LLVMValueRef words, Register indices) {
  indices = ints(indices);
  LLVMValueRef addresses = LLVMBuildGEP2(builder_, word_, words, &indices, 1, "");
  LLVMValueRef every_lane = LLVMConstAllOnes(LLVMVectorType(bits_type(1), width_));
  return intrinsic("llvm.masked.gather", {ints_, LLVMTypeOf(addresses)},
                   {addresses, word(sizeof(uint32_t)), every_lane, LLVMGetPoison(ints_)});
}

void VectorBuilder::scatter(LLVMValueRef words, Register indices, Register values, Register mask) {
  const auto write = [&](LLVMValueRef function) {
    Register places = LLVMGetParam(function, 1);
    LLVMValueRef addresses = LLVMBuildGEP2(builder_, word_, LLVMGetParam(function, 0), &places, 1, "");
    intrinsic("llvm.masked.scatter", {ints_, LLVMTypeOf(addresses)},
              {LLVMGetParam(function, 2), addresses, word(sizeof(uint32_t)), is_set(LLVMGetParam(function, 3))});
    LLVMBuildRetVoid(builder_);
  };
  call(helper("scatter", void_type(), {pointer_, ints_, ints_, ints_}, write), void_type(),
       {words, ints(indices), ints(values), ints(mask)});
}

}  // namespace penumbra::jit
