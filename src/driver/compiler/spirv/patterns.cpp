#include "spirv/patterns.hpp"

#include <spirv/unified1/GLSL.std.450.h>

#include <algorithm>
#include <array>

namespace penumbra::spirv {
namespace {

struct CorePattern {
  spv::Op op;
  std::string_view text;
  std::string_view for_vectors;  // If it differs.
};

constexpr auto kCorePatterns = [] {
  using enum spv::Op;
  return std::to_array<CorePattern>({
      {OpCopyObject, "$0"},
      {OpVectorExtractDynamic, "$0[$1]"},
      {OpVectorInsertDynamic, "$r = $0; $r[$2] = $1"},
      {OpTranspose, "transpose($0)"},
      {OpConvertFToU, "$u0"},
      {OpConvertFToS, "$i0"},
      {OpConvertSToF, "$i0"},
      {OpConvertUToF, "$u0"},
      {OpFConvert, "$0"},
      {OpSNegate, "-$i0"},
      {OpFNegate, "-$0"},
      {OpIAdd, "$u0 + $u1"},
      {OpFAdd, "$0 + $1"},
      {OpISub, "$u0 - $u1"},
      {OpFSub, "$0 - $1"},
      {OpIMul, "$u0 * $u1"},
      {OpFMul, "$0 * $1"},
      {OpUDiv, "$u0 / $u1"},
      {OpSDiv, "$i0 / $i1"},
      {OpFDiv, "$0 / $1"},
      {OpUMod, "$u0 % $u1"},
      {OpSRem, "$i0 % $i1"},
      {OpSMod, "$i0 % $i1 + ($i1 & ((($i0 % $i1 ^ $i1) & ($i0 % $i1 | -($i0 % $i1))) >> 31))"},
      {OpFRem, "$0 - $1 * trunc($0 / $1)"},
      {OpFMod, "mod($0, $1)"},
      {OpVectorTimesScalar, "$0 * $1"},
      {OpMatrixTimesScalar, "$0 * $1"},
      {OpVectorTimesMatrix, "$0 * $1"},
      {OpMatrixTimesVector, "$0 * $1"},
      {OpMatrixTimesMatrix, "$0 * $1"},
      {OpOuterProduct, "outerProduct($0, $1)"},
      {OpDot, "dot($0, $1)"},
      {OpIAddCarry, "$r.m0 = uaddCarry($u0, $u1, $r.m1)"},
      {OpISubBorrow, "$r.m0 = usubBorrow($u0, $u1, $r.m1)"},
      {OpUMulExtended, "umulExtended($u0, $u1, $r.m1, $r.m0)"},
      {OpSMulExtended, "imulExtended($i0, $i1, $r.m1, $r.m0)"},
      {OpShiftRightLogical, "$u0 >> $u1"},
      {OpShiftRightArithmetic, "$i0 >> $u1"},
      {OpShiftLeftLogical, "$u0 << $u1"},
      {OpBitwiseOr, "$u0 | $u1"},
      {OpBitwiseXor, "$u0 ^ $u1"},
      {OpBitwiseAnd, "$u0 & $u1"},
      {OpNot, "~$u0"},
      {OpBitFieldInsert, "bitfieldInsert($u0, $u1, $i2, $i3)"},
      {OpBitFieldSExtract, "bitfieldExtract($i0, $i1, $i2)"},
      {OpBitFieldUExtract, "bitfieldExtract($u0, $i1, $i2)"},
      {OpBitReverse, "bitfieldReverse($u0)"},
      {OpBitCount, "bitCount($u0)"},
      {OpAny, "any($0)"},
      {OpAll, "all($0)"},
      {OpIsNan, "isnan($0)"},
      {OpIsInf, "isinf($0)"},
      {OpDPdx, "dFdx($0)"},
      {OpDPdy, "dFdy($0)"},
      {OpFwidth, "fwidth($0)"},
      {OpDPdxFine, "dFdxFine($0)"},
      {OpDPdyFine, "dFdyFine($0)"},
      {OpFwidthFine, "fwidthFine($0)"},
      {OpDPdxCoarse, "dFdxCoarse($0)"},
      {OpDPdyCoarse, "dFdyCoarse($0)"},
      {OpFwidthCoarse, "fwidthCoarse($0)"},
      {OpSubgroupAllKHR, "allInvocations($0)"},
      {OpSubgroupAnyKHR, "anyInvocation($0)"},
      {OpSubgroupAllEqualKHR, "allInvocationsEqual($0)"},
      {OpEmitVertex, "EmitVertex()"},
      {OpEndPrimitive, "EndPrimitive()"},
      {OpEmitStreamVertex, "EmitStreamVertex($i0)"},
      {OpEndStreamPrimitive, "EndStreamPrimitive($i0)"},
      {OpControlBarrier, "barrier()"},
      {OpMemoryBarrier, "memoryBarrier()"},
      {OpIEqual, "$u0 == $u1", "equal($u0, $u1)"},
      {OpINotEqual, "$u0 != $u1", "notEqual($u0, $u1)"},
      {OpULessThan, "$u0 < $u1", "lessThan($u0, $u1)"},
      {OpUGreaterThan, "$u0 > $u1", "greaterThan($u0, $u1)"},
      {OpULessThanEqual, "$u0 <= $u1", "lessThanEqual($u0, $u1)"},
      {OpUGreaterThanEqual, "$u0 >= $u1", "greaterThanEqual($u0, $u1)"},
      {OpSLessThan, "$i0 < $i1", "lessThan($i0, $i1)"},
      {OpSGreaterThan, "$i0 > $i1", "greaterThan($i0, $i1)"},
      {OpSLessThanEqual, "$i0 <= $i1", "lessThanEqual($i0, $i1)"},
      {OpSGreaterThanEqual, "$i0 >= $i1", "greaterThanEqual($i0, $i1)"},
      {OpFOrdLessThan, "$0 < $1", "lessThan($0, $1)"},
      {OpFOrdGreaterThan, "$0 > $1", "greaterThan($0, $1)"},
      {OpFOrdLessThanEqual, "$0 <= $1", "lessThanEqual($0, $1)"},
      {OpFOrdGreaterThanEqual, "$0 >= $1", "greaterThanEqual($0, $1)"},
      {OpFUnordLessThan, "!($0 >= $1)", "not(greaterThanEqual($0, $1))"},
      {OpFUnordGreaterThan, "!($0 <= $1)", "not(lessThanEqual($0, $1))"},
      {OpFUnordLessThanEqual, "!($0 > $1)", "not(greaterThan($0, $1))"},
      {OpFUnordGreaterThanEqual, "!($0 < $1)", "not(lessThan($0, $1))"},
      {OpFOrdEqual, "$0 == $1", "equal($0, $1)"},
      {OpFUnordNotEqual, "$0 != $1", "notEqual($0, $1)"},
      {OpFOrdNotEqual, "$0 < $1 || $0 > $1", "mix(lessThan($0, $1), greaterThan($0, $1), greaterThan($0, $1))"},
      {OpFUnordEqual, "!($0 < $1 || $0 > $1)", "not(mix(lessThan($0, $1), greaterThan($0, $1), greaterThan($0, $1)))"},
      {OpLogicalEqual, "$0 == $1", "equal($0, $1)"},
      {OpLogicalNotEqual, "$0 != $1", "notEqual($0, $1)"},
      {OpLogicalOr, "$0 || $1", "mix($1, $0, $0)"},
      {OpLogicalAnd, "$0 && $1", "mix($0, $1, $0)"},
      {OpLogicalNot, "!$0", "not($0)"},
      {OpSelect, "$0 ? $1 : $2", "mix($2, $1, $0)"},
  });
}();

struct ExtendedPattern {
  uint32_t number;
  std::string_view text;
};

constexpr auto kExtendedPatterns = std::to_array<ExtendedPattern>({
    {GLSLstd450Round, "round($0)"},
    {GLSLstd450RoundEven, "roundEven($0)"},
    {GLSLstd450Trunc, "trunc($0)"},
    {GLSLstd450Floor, "floor($0)"},
    {GLSLstd450Ceil, "ceil($0)"},
    {GLSLstd450Fract, "fract($0)"},
    {GLSLstd450Radians, "radians($0)"},
    {GLSLstd450Degrees, "degrees($0)"},
    {GLSLstd450Sin, "sin($0)"},
    {GLSLstd450Cos, "cos($0)"},
    {GLSLstd450Tan, "tan($0)"},
    {GLSLstd450Asin, "asin($0)"},
    {GLSLstd450Acos, "acos($0)"},
    {GLSLstd450Atan, "atan($0)"},
    {GLSLstd450Sinh, "sinh($0)"},
    {GLSLstd450Cosh, "cosh($0)"},
    {GLSLstd450Tanh, "tanh($0)"},
    {GLSLstd450Asinh, "asinh($0)"},
    {GLSLstd450Acosh, "acosh($0)"},
    {GLSLstd450Atanh, "atanh($0)"},
    {GLSLstd450Exp, "exp($0)"},
    {GLSLstd450Log, "log($0)"},
    {GLSLstd450Exp2, "exp2($0)"},
    {GLSLstd450Log2, "log2($0)"},
    {GLSLstd450Sqrt, "sqrt($0)"},
    {GLSLstd450Determinant, "determinant($0)"},
    {GLSLstd450Length, "length($0)"},
    {GLSLstd450Normalize, "normalize($0)"},
    {GLSLstd450PackSnorm4x8, "packSnorm4x8($0)"},
    {GLSLstd450PackUnorm4x8, "packUnorm4x8($0)"},
    {GLSLstd450PackSnorm2x16, "packSnorm2x16($0)"},
    {GLSLstd450PackUnorm2x16, "packUnorm2x16($0)"},
    {GLSLstd450PackHalf2x16, "packHalf2x16($0)"},
    {GLSLstd450InterpolateAtCentroid, "interpolateAtCentroid($0)"},
    {GLSLstd450PackDouble2x32, "packDouble2x32($u0)"},
    {GLSLstd450UnpackSnorm2x16, "unpackSnorm2x16($u0)"},
    {GLSLstd450UnpackUnorm2x16, "unpackUnorm2x16($u0)"},
    {GLSLstd450UnpackHalf2x16, "unpackHalf2x16($u0)"},
    {GLSLstd450UnpackSnorm4x8, "unpackSnorm4x8($u0)"},
    {GLSLstd450UnpackUnorm4x8, "unpackUnorm4x8($u0)"},
    {GLSLstd450UnpackDouble2x32, "unpackDouble2x32($0)"},
    {GLSLstd450InverseSqrt, "inversesqrt($0)"},
    {GLSLstd450MatrixInverse, "inverse($0)"},
    {GLSLstd450Atan2, "atan($0, $1)"},
    {GLSLstd450Pow, "pow($0, $1)"},
    {GLSLstd450Step, "step($0, $1)"},
    {GLSLstd450Distance, "distance($0, $1)"},
    {GLSLstd450Cross, "cross($0, $1)"},
    {GLSLstd450Reflect, "reflect($0, $1)"},
    {GLSLstd450Modf, "modf($0, $1)"},
    {GLSLstd450Frexp, "frexp($0, $1)"},
    {GLSLstd450InterpolateAtOffset, "interpolateAtOffset($0, $1)"},
    {GLSLstd450FMix, "mix($0, $1, $2)"},
    {GLSLstd450SmoothStep, "smoothstep($0, $1, $2)"},
    {GLSLstd450Fma, "fma($0, $1, $2)"},
    {GLSLstd450FaceForward, "faceforward($0, $1, $2)"},
    {GLSLstd450Refract, "refract($0, $1, $2)"},
    {GLSLstd450FAbs, "abs($0)"},
    {GLSLstd450FSign, "sign($0)"},
    {GLSLstd450SAbs, "abs($i0)"},
    {GLSLstd450SSign, "sign($i0)"},
    {GLSLstd450FMin, "min($0, $1)"},
    {GLSLstd450FMax, "max($0, $1)"},
    {GLSLstd450FClamp, "clamp($0, $1, $2)"},
    {GLSLstd450NMin, "min($0, $1)"},
    {GLSLstd450NMax, "max($0, $1)"},
    {GLSLstd450NClamp, "clamp($0, $1, $2)"},
    {GLSLstd450SMin, "min($i0, $i1)"},
    {GLSLstd450SMax, "max($i0, $i1)"},
    {GLSLstd450SClamp, "clamp($i0, $i1, $i2)"},
    {GLSLstd450UMin, "min($u0, $u1)"},
    {GLSLstd450UMax, "max($u0, $u1)"},
    {GLSLstd450UClamp, "clamp($u0, $u1, $u2)"},
    {GLSLstd450FindILsb, "findLSB($u0)"},
    {GLSLstd450FindSMsb, "findMSB($i0)"},
    {GLSLstd450FindUMsb, "findMSB($u0)"},
    {GLSLstd450Ldexp, "ldexp($0, $i1)"},
    {GLSLstd450InterpolateAtSample, "interpolateAtSample($0, $i1)"},
    {GLSLstd450ModfStruct, "$r.m0 = modf($0, $r.m1)"},
    {GLSLstd450FrexpStruct, "$r.m0 = frexp($0, $r.m1)"},
});

}  // namespace

std::string_view core_pattern(spv::Op op, bool on_vectors) {
  const auto* found = std::ranges::find(kCorePatterns, op, &CorePattern::op);
  if (found == kCorePatterns.end()) return {};
  return on_vectors && !found->for_vectors.empty() ? found->for_vectors : found->text;
}

std::string_view extended_pattern(uint32_t number) {
  const auto* found = std::ranges::find(kExtendedPatterns, number, &ExtendedPattern::number);
  return found != kExtendedPatterns.end() ? found->text : std::string_view();
}

}  // namespace penumbra::spirv
