// The table of built-in functions: GLSL 4.60, chapter 8, but for textures and images. Rows of one name stand together.
#include "glsl/builtin/functions.hpp"

#include <algorithm>
#include <array>
#include <numbers>

#include "glsl/builtin/vector_math.hpp"
#include "glsl/word_table.hpp"
#include "ir/double_math.hpp"
#include "ir/math.hpp"

namespace penumbra::glsl {
namespace {

using ir::Bool;
using ir::Double;
using ir::Float;
using ir::Int;
using ir::Uint;
using ir::Value;

template <Float (*kFunction)(Float)>
Value of_one_float(const ScalarArguments& x) {
  return kFunction(Float(x.a));
}

template <Float (*kFunction)(Float, Float)>
Value of_two_floats(const ScalarArguments& x) {
  return kFunction(Float(x.a), Float(x.b));
}

template <Float (*kFunction)(Float, Float, Float)>
Value of_three_floats(const ScalarArguments& x) {
  return kFunction(Float(x.a), Float(x.b), Float(x.c));
}

// An argument of one word is passed as the low word of a double.
template <auto kFunction>
Values on_each_double(const WholeArguments& arguments) {
  size_t count = 1;
  for (const Expression* argument : arguments.expressions) count = std::max<size_t>(count, argument->type->value.rows);
  return generate(count, [&](size_t i) {
    std::array<Double, 3> x;
    for (size_t k = 0; k < arguments.values.size(); ++k) {
      const Values& values = arguments.values[k];
      const bool is_double = arguments.expressions[k]->type->is_of(ScalarType::kDouble);
      x[k] = is_double ? component_or_scalar<Double>(values, i) : Double(values[i], {});
    }
    return kFunction(x[0], x[1], x[2]);
  });
}

template <Operator kOperator>
Values by_operator(const WholeArguments& arguments) {
  return apply_to_components(kOperator, arguments.first_type().scalar, arguments.values[0], arguments.values[1]);
}

// Calls `function` with the three arguments as the numeric type that they have.
template <typename Function>
Value with_numbers(const ScalarArguments& x, Function function) {
  if (x.type == ScalarType::kFloat) return function(Float(x.a), Float(x.b), Float(x.c));
  if (x.type == ScalarType::kInt) return function(Int(x.a), Int(x.b), Int(x.c));
  return function(Uint(x.a), Uint(x.b), Uint(x.c));
}

// GLSL leaves it open, but shaders count on min and max to drop a NaN. The IR's drop only the first, or either beside
// a constant.
Value dropping_nan(const ScalarArguments& x, Value chosen) {
  if (x.type != ScalarType::kFloat || x.a.is_constant() || x.b.is_constant()) return chosen;
  return select(is_nan(Float(x.b)), x.a, chosen);
}

Value smaller_number(const ScalarArguments& x) {
  return dropping_nan(x, with_numbers(x, [](auto a, auto b, auto) { return min(a, b); }));
}

Value larger_number(const ScalarArguments& x) {
  return dropping_nan(x, with_numbers(x, [](auto a, auto b, auto) { return max(a, b); }));
}

Value clamped_number(const ScalarArguments& x) {
  return with_numbers(x, [](auto a, auto low, auto high) { return min(max(a, low), high); });
}

Value same_bits(const ScalarArguments& x) { return x.a; }
Values same_words(const WholeArguments& arguments) { return arguments.values[0]; }
Value chosen_by_truth(const ScalarArguments& x) { return select(Bool(x.c), x.b, x.a); }
Value width_of_change(const ScalarArguments& x) { return abs(ddx(Float(x.a))) + abs(ddy(Float(x.a))); }

Value extracted_bits(const ScalarArguments& x) {
  if (x.type == ScalarType::kInt) return extract_bits(Int(x.a), Int(x.b), Int(x.c));
  return extract_bits(Uint(x.a), Int(x.b), Int(x.c));
}

// Of a negative number, the highest bit that is 0.
Value most_significant_bit(const ScalarArguments& x) {
  return highest_bit(Uint(x.type == ScalarType::kInt ? Int(x.a) ^ (Int(x.a) >> 31) : x.a));
}

template <uint32_t kCount>
Values noise_channels(const WholeArguments& arguments) {
  return vector_math::noise(arguments.values[0], kCount);
}

using since::kAlways;
constexpr Since kSince120 = {120, 300};
constexpr Since kSince130 = {130, 300};
// Not in the specifications before 1.30, but old shaders rely on compilers that have these.
constexpr Since kIntegerForms = {110, 300};
constexpr Since kBitEncoding = {330, 300, Feature::kShaderBitEncoding | Feature::kGpuShader5};
constexpr Since kBitFunctions = {400, 310, Feature::kGpuShader5};
constexpr Since kIntegerMix = {450, 310, Feature::kShaderIntegerMix | Feature::kEs31Compatibility};
constexpr Since kDerivatives = {110, 300, Feature::kEsStandardDerivatives};
constexpr Since kDerivativeControl = {450, 0, Feature::kDerivativeControl};
constexpr Since kPackUnorm = {400, 300, Feature::kShadingLanguagePacking | Feature::kGpuShader5};
constexpr Since kPackPairs = {420, 300, Feature::kShadingLanguagePacking};
constexpr Since kPackBytes = {400, 310, Feature::kShadingLanguagePacking | Feature::kGpuShader5};
constexpr Since kAtomics = {430, 310, Feature::kShaderStorageBufferObject | Feature::kComputeShader};
constexpr Since kBarrier = {400, 310, Feature::kTessellationShader | Feature::kComputeShader};
constexpr Since kCounterExtension = {0, 0, Feature::kShaderAtomicCounterOps};
constexpr Since kVoteExtension = {0, 0, Feature::kShaderGroupVote};
constexpr StageBits kInFragments = stage_bit(ir::Stage::kFragment);
constexpr StageBits kInGeometry = stage_bit(ir::Stage::kGeometry);
constexpr StageBits kInCompute = stage_bit(ir::Stage::kCompute);
constexpr float kRadiansPerDegree = std::numbers::pi_v<float> / 180;
constexpr auto kDegreesPerRadian = static_cast<float>(180 / std::numbers::pi);

using X = const ScalarArguments&;
using W = const WholeArguments&;
using D = Double;
using Floats = vector_math::Of<Float>;
using Doubles = vector_math::Of<Double>;

constexpr BuiltinFunction for_doubles(std::string_view name, std::string_view signatures, Values (*whole)(W)) {
  return {
      .name = name, .signatures = signatures, .since = since::kDoubles, .whole = whole, .real = ScalarType::kDouble};
}

constexpr BuiltinFunction derivative(std::string_view name, Since since, Value (*each)(X)) {
  return {.name = name, .signatures = "F:F", .since = since, .each = each, .stages = kInFragments};
}

constexpr BuiltinFunction noise(std::string_view name, std::string_view signatures, Values (*whole)(W)) {
  return {.name = name, .signatures = signatures, .since = {110}, .whole = whole, .folds = false};
}

// Each invocation is a group of its own, as the specification allows, so no result depends on what shares a vector.
constexpr BuiltinFunction vote(std::string_view name, Since since, Value (*each)(X) = same_bits) {
  return {.name = name, .signatures = "b:b", .since = since, .each = each, .folds = false};
}

constexpr BuiltinFunction intrinsic(std::string_view name, std::string_view signatures, Since since, Intrinsic kind,
                                    StageBits stages = kEveryStage) {
  return {.name = name, .signatures = signatures, .since = since, .intrinsic = kind, .stages = stages, .folds = false};
}

constexpr BuiltinFunction atomic(std::string_view name, ir::Atomic kind, Since since = kAtomics) {
  const bool compares = kind == ir::Atomic::kCompareExchange;
  const std::string_view of_counter = compares ? "u:auu" : "u:au";
  const std::string_view of_memory = compares ? "i:iii u:uuu" : "i:ii u:uu";
  BuiltinFunction function =
      intrinsic(name, name.starts_with("atomicCounter") ? of_counter : of_memory, since, Intrinsic::kAtomic);
  function.atomic = kind;
  return function;
}

constexpr auto kBuiltinFunctions = std::to_array<BuiltinFunction>({
    {"radians", "F:F", kAlways, [](X x) -> Value { return Float(x.a) * kRadiansPerDegree; }},
    {"degrees", "F:F", kAlways, [](X x) -> Value { return Float(x.a) * kDegreesPerRadian; }},
    {"sin", "F:F", kAlways, of_one_float<ir::sin>},
    {"cos", "F:F", kAlways, of_one_float<ir::cos>},
    {"tan", "F:F", kAlways, of_one_float<ir::tan>},
    {"asin", "F:F", kAlways, of_one_float<ir::asin>},
    {"acos", "F:F", kAlways, of_one_float<ir::acos>},
    {"atan", "F:F", kAlways, of_one_float<ir::atan>},
    {"atan", "F:FF", kAlways, of_two_floats<ir::atan2>},
    {"sinh", "F:F", kSince130, of_one_float<ir::sinh>},
    {"cosh", "F:F", kSince130, of_one_float<ir::cosh>},
    {"tanh", "F:F", kSince130, of_one_float<ir::tanh>},
    {"asinh", "F:F", kSince130, of_one_float<ir::asinh>},
    {"acosh", "F:F", kSince130, of_one_float<ir::acosh>},
    {"atanh", "F:F", kSince130, of_one_float<ir::atanh>},

    {"pow", "F:FF", kAlways, of_two_floats<ir::pow>},
    {"exp", "F:F", kAlways, of_one_float<ir::exp>},
    {"log", "F:F", kAlways, of_one_float<ir::log>},
    {"exp2", "F:F", kAlways, of_one_float<ir::exp2>},
    {"log2", "F:F", kAlways, of_one_float<ir::log2>},
    {"sqrt", "F:F", kAlways, of_one_float<ir::sqrt>},
    for_doubles("sqrt", "F:F", on_each_double<[](D x, D, D) { return sqrt(x); }>),
    {"inversesqrt", "F:F", kAlways, of_one_float<ir::inverse_sqrt>},
    for_doubles("inversesqrt", "F:F", on_each_double<[](D x, D, D) { return inverse_sqrt(x); }>),

    {"abs", "F:F", kAlways, of_one_float<ir::abs>},
    {"abs", "I:I", kIntegerForms, [](X x) -> Value { return abs(Int(x.a)); }},
    for_doubles("abs", "F:F", on_each_double<[](D x, D, D) { return abs(x); }>),
    {"sign", "F:F", kAlways, of_one_float<ir::sign>},
    {"sign", "I:I", kIntegerForms, [](X x) -> Value { return min(max(Int(x.a), -1), 1); }},
    for_doubles("sign", "F:F", on_each_double<[](D x, D, D) { return sign(x); }>),
    {"floor", "F:F", kAlways, of_one_float<ir::floor>},
    for_doubles("floor", "F:F", on_each_double<[](D x, D, D) { return floor(x); }>),
    {"ceil", "F:F", kAlways, of_one_float<ir::ceil>},
    for_doubles("ceil", "F:F", on_each_double<[](D x, D, D) { return ceil(x); }>),
    {"trunc", "F:F", kSince130, of_one_float<ir::trunc>},
    for_doubles("trunc", "F:F", on_each_double<[](D x, D, D) { return trunc(x); }>),
    {"round", "F:F", kSince130, of_one_float<ir::round_even>},
    for_doubles("round", "F:F", on_each_double<[](D x, D, D) { return round_even(x); }>),
    {"roundEven", "F:F", kSince130, of_one_float<ir::round_even>},
    for_doubles("roundEven", "F:F", on_each_double<[](D x, D, D) { return round_even(x); }>),
    {"fract", "F:F", kAlways, of_one_float<ir::fract>},
    for_doubles("fract", "F:F", on_each_double<[](D x, D, D) { return fract(x); }>),
    {"mod", "F:FF F:Ff", kAlways, of_two_floats<ir::mod>},
    for_doubles("mod", "F:FF F:Ff", on_each_double<[](D x, D y, D) { return mod(x, y); }>),
    {"modf", "F:F>F", kSince130, nullptr, Floats::modf},
    for_doubles("modf", "F:F>F", Doubles::modf),
    {"min", "F:FF F:Ff", kAlways, smaller_number},
    {"min", "I:II I:Ii U:UU U:Uu", kIntegerForms, smaller_number},
    for_doubles("min", "F:FF F:Ff", on_each_double<[](D x, D y, D) { return select(is_nan(y), x, min(x, y)); }>),
    {"max", "F:FF F:Ff", kAlways, larger_number},
    {"max", "I:II I:Ii U:UU U:Uu", kIntegerForms, larger_number},
    for_doubles("max", "F:FF F:Ff", on_each_double<[](D x, D y, D) { return select(is_nan(y), x, max(x, y)); }>),
    {"clamp", "F:FFF F:Fff", kAlways, of_three_floats<ir::clamp>},
    {"clamp", "I:III I:Iii U:UUU U:Uuu", kIntegerForms, clamped_number},
    for_doubles("clamp", "F:FFF F:Fff", on_each_double<[](D x, D low, D high) { return clamp(x, low, high); }>),
    {"mix", "F:FFF F:FFf", kAlways, of_three_floats<ir::mix>},
    {"mix", "F:FFB", kSince130, chosen_by_truth},
    {"mix", "I:IIB U:UUB B:BBB", kIntegerMix, chosen_by_truth},
    for_doubles("mix", "F:FFF F:FFf", on_each_double<[](D x, D y, D share) { return mix(x, y, share); }>),
    for_doubles("mix", "F:FFB", on_each_double<[](D x, D y, D truth) { return select(Bool(truth.low), y, x); }>),
    {"step", "F:FF F:fF", kAlways,
     [](X x) -> Value { return select(Float(x.b) < Float(x.a), Float(0.0F), Float(1.0F)); }},
    for_doubles("step", "F:FF F:fF", on_each_double<[](D edge, D x, D) { return select(x < edge, D(0.0), D(1.0)); }>),
    {"smoothstep", "F:FFF F:ffF", kAlways, of_three_floats<ir::smoothstep>},
    for_doubles("smoothstep", "F:FFF F:ffF",
                on_each_double<[](D low, D high, D x) { return smoothstep(low, high, x); }>),
    {"isnan", "B:F", kSince130, [](X x) -> Value { return is_nan(Float(x.a)); }},
    for_doubles("isnan", "B:F", on_each_double<[](D x, D, D) { return is_nan(x); }>),
    {"isinf", "B:F", kSince130, [](X x) -> Value { return is_inf(Float(x.a)); }},
    for_doubles("isinf", "B:F", on_each_double<[](D x, D, D) { return is_inf(x); }>),
    {"floatBitsToInt", "I:F", kBitEncoding, same_bits},
    {"floatBitsToUint", "U:F", kBitEncoding, same_bits},
    {"intBitsToFloat", "F:I", kBitEncoding, same_bits},
    {"uintBitsToFloat", "F:U", kBitEncoding, same_bits},
    {"fma", "F:FFF", since::kGpuShader5, of_three_floats<ir::fma>},
    for_doubles("fma", "F:FFF", on_each_double<[](D a, D b, D c) { return fma(a, b, c); }>),
    {"frexp", "F:F>I", kBitFunctions, nullptr, Floats::frexp},
    for_doubles("frexp", "F:F>I", Doubles::frexp),
    {"ldexp", "F:FI", kBitFunctions, [](X x) -> Value { return ldexp(Float(x.a), Int(x.b)); }},
    for_doubles("ldexp", "F:FI", on_each_double<[](D x, D exponent, D) { return ldexp(x, Int(exponent.low)); }>),

    {"packUnorm2x16", "u:2", kPackUnorm, nullptr, vector_math::pack_unorm},
    {"packSnorm2x16", "u:2", kPackPairs, nullptr, vector_math::pack_snorm},
    {"packHalf2x16", "u:2", kPackPairs, nullptr, vector_math::pack_half},
    {"packUnorm4x8", "u:4", kPackBytes, nullptr, vector_math::pack_unorm},
    {"packSnorm4x8", "u:4", kPackBytes, nullptr, vector_math::pack_snorm},
    {"unpackUnorm2x16", "2:u", kPackUnorm, nullptr,
     [](W w) { return vector_math::unpack_unorm(Uint(w.values[0][0]), 2); }},
    {"unpackSnorm2x16", "2:u", kPackPairs, nullptr,
     [](W w) { return vector_math::unpack_snorm(Int(w.values[0][0]), 2); }},
    {"unpackHalf2x16", "2:u", kPackPairs, nullptr, vector_math::unpack_half},
    {"unpackUnorm4x8", "4:u", kPackBytes, nullptr,
     [](W w) { return vector_math::unpack_unorm(Uint(w.values[0][0]), 4); }},
    {"unpackSnorm4x8", "4:u", kPackBytes, nullptr,
     [](W w) { return vector_math::unpack_snorm(Int(w.values[0][0]), 4); }},
    for_doubles("packDouble2x32", "f:w", same_words),
    for_doubles("unpackDouble2x32", "w:f", same_words),

    {"length", "f:F", kAlways, nullptr, Floats::length},
    for_doubles("length", "f:F", Doubles::length),
    {"distance", "f:FF", kAlways, nullptr, Floats::distance},
    for_doubles("distance", "f:FF", Doubles::distance),
    {"dot", "f:FF", kAlways, nullptr, Floats::dot},
    for_doubles("dot", "f:FF", Doubles::dot),
    {"cross", "3:33", kAlways, nullptr, Floats::cross},
    for_doubles("cross", "3:33", Doubles::cross),
    {"normalize", "F:F", kAlways, nullptr, Floats::normalize},
    for_doubles("normalize", "F:F", Doubles::normalize),
    {"faceforward", "F:FFF", kAlways, nullptr, Floats::faceforward},
    for_doubles("faceforward", "F:FFF", Doubles::faceforward),
    {"reflect", "F:FF", kAlways, nullptr, Floats::reflect},
    for_doubles("reflect", "F:FF", Doubles::reflect),
    {"refract", "F:FFf", kAlways, nullptr, Floats::refract},
    for_doubles("refract", "F:FFf", Doubles::refract),

    {"matrixCompMult", "M:MM", kAlways, nullptr, by_operator<Operator::kMultiply>},
    for_doubles("matrixCompMult", "M:MM", by_operator<Operator::kMultiply>),
    {"outerProduct", "M:CR", kSince120, nullptr, Floats::outer_product},
    for_doubles("outerProduct", "M:CR", Doubles::outer_product),
    {"transpose", "T:M", kSince120, nullptr, Floats::transpose},
    for_doubles("transpose", "T:M", Doubles::transpose),
    {"determinant", "f:Q", {150, 300}, nullptr, Floats::determinant},
    for_doubles("determinant", "f:Q", Doubles::determinant),
    {"inverse", "Q:Q", {140, 300}, nullptr, Floats::inverse},
    for_doubles("inverse", "Q:Q", Doubles::inverse),

    {"lessThan", "V:FF V:II V:UU", kAlways, nullptr, by_operator<Operator::kLess>},
    for_doubles("lessThan", "V:FF", by_operator<Operator::kLess>),
    {"lessThanEqual", "V:FF V:II V:UU", kAlways, nullptr, by_operator<Operator::kLessEqual>},
    for_doubles("lessThanEqual", "V:FF", by_operator<Operator::kLessEqual>),
    {"greaterThan", "V:FF V:II V:UU", kAlways, nullptr, by_operator<Operator::kGreater>},
    for_doubles("greaterThan", "V:FF", by_operator<Operator::kGreater>),
    {"greaterThanEqual", "V:FF V:II V:UU", kAlways, nullptr, by_operator<Operator::kGreaterEqual>},
    for_doubles("greaterThanEqual", "V:FF", by_operator<Operator::kGreaterEqual>),
    {"equal", "V:FF V:II V:UU V:VV", kAlways, nullptr, by_operator<Operator::kEqual>},
    for_doubles("equal", "V:FF", by_operator<Operator::kEqual>),
    {"notEqual", "V:FF V:II V:UU V:VV", kAlways, nullptr, by_operator<Operator::kNotEqual>},
    for_doubles("notEqual", "V:FF", by_operator<Operator::kNotEqual>),
    {"any", "b:V", kAlways, nullptr, vector_math::any},
    {"all", "b:V", kAlways, nullptr, vector_math::all},
    {"not", "V:V", kAlways, [](X x) -> Value { return !Bool(x.a); }},

    {"uaddCarry", "U:UU>U", kBitFunctions, nullptr, vector_math::add_with_carry},
    {"usubBorrow", "U:UU>U", kBitFunctions, nullptr, vector_math::subtract_with_borrow},
    {"umulExtended", "v:UU>UU", kBitFunctions, nullptr, vector_math::multiply_extended},
    {"imulExtended", "v:II>II", kBitFunctions, nullptr, vector_math::multiply_extended},
    {"bitfieldExtract", "I:Iii U:Uii", kBitFunctions, extracted_bits},
    {"bitfieldInsert", "I:IIii U:UUii", kBitFunctions,
     [](X x) -> Value { return insert_bits(Uint(x.a), Uint(x.b), Int(x.c), Int(x.d)); }},
    {"bitfieldReverse", "I:I U:U", kBitFunctions, [](X x) -> Value { return reverse_bits(Uint(x.a)); }},
    {"bitCount", "I:I I:U", kBitFunctions, [](X x) -> Value { return bit_count(Uint(x.a)); }},
    {"findLSB", "I:I I:U", kBitFunctions, [](X x) -> Value { return lowest_bit(Uint(x.a)); }},
    {"findMSB", "I:I I:U", kBitFunctions, most_significant_bit},

    // A coarse derivative may be as exact as a fine one.
    derivative("dFdx", kDerivatives, of_one_float<ir::ddx>),
    derivative("dFdy", kDerivatives, of_one_float<ir::ddy>),
    derivative("fwidth", kDerivatives, width_of_change),
    derivative("dFdxFine", kDerivativeControl, of_one_float<ir::ddx>),
    derivative("dFdyFine", kDerivativeControl, of_one_float<ir::ddy>),
    derivative("fwidthFine", kDerivativeControl, width_of_change),
    derivative("dFdxCoarse", kDerivativeControl, of_one_float<ir::ddx>),
    derivative("dFdyCoarse", kDerivativeControl, of_one_float<ir::ddy>),
    derivative("fwidthCoarse", kDerivativeControl, width_of_change),
    intrinsic("interpolateAtCentroid", "F:F", since::kInterpolateAt, Intrinsic::kInterpolate, kInFragments),
    intrinsic("interpolateAtSample", "F:Fi", since::kInterpolateAt, Intrinsic::kInterpolate, kInFragments),
    intrinsic("interpolateAtOffset", "F:F2", since::kInterpolateAt, Intrinsic::kInterpolate, kInFragments),

    noise("noise1", "f:F", noise_channels<1>),
    noise("noise2", "2:F", noise_channels<2>),
    noise("noise3", "3:F", noise_channels<3>),
    noise("noise4", "4:F", noise_channels<4>),

    vote("anyInvocation", {460}),
    vote("allInvocations", {460}),
    vote("allInvocationsEqual", {460}, [](X) -> Value { return Bool(true); }),
    vote("anyInvocationARB", kVoteExtension),
    vote("allInvocationsARB", kVoteExtension),
    vote("allInvocationsEqualARB", kVoteExtension, [](X) -> Value { return Bool(true); }),

    intrinsic("EmitVertex", "v:", kAlways, Intrinsic::kEmitVertex, kInGeometry),
    intrinsic("EndPrimitive", "v:", kAlways, Intrinsic::kEndPrimitive, kInGeometry),
    intrinsic("EmitStreamVertex", "v:i", since::kStreams, Intrinsic::kEmitVertex, kInGeometry),
    intrinsic("EndStreamPrimitive", "v:i", since::kStreams, Intrinsic::kEndPrimitive, kInGeometry),
    intrinsic("barrier", "v:", kBarrier, Intrinsic::kBarrier, kInCompute | stage_bit(ir::Stage::kTessControl)),
    intrinsic("memoryBarrier", "v:", since::kImages, Intrinsic::kMemoryBarrier),
    intrinsic("memoryBarrierAtomicCounter", "v:", since::kCompute, Intrinsic::kMemoryBarrier),
    intrinsic("memoryBarrierBuffer", "v:", since::kCompute, Intrinsic::kMemoryBarrier),
    intrinsic("memoryBarrierImage", "v:", since::kCompute, Intrinsic::kMemoryBarrier),
    intrinsic("memoryBarrierShared", "v:", since::kCompute, Intrinsic::kGroupMemoryBarrier, kInCompute),
    intrinsic("groupMemoryBarrier", "v:", since::kCompute, Intrinsic::kGroupMemoryBarrier, kInCompute),

    atomic("atomicAdd", ir::Atomic::kAdd),
    atomic("atomicMin", ir::Atomic::kUintMin),
    atomic("atomicMax", ir::Atomic::kUintMax),
    atomic("atomicAnd", ir::Atomic::kAnd),
    atomic("atomicOr", ir::Atomic::kOr),
    atomic("atomicXor", ir::Atomic::kXor),
    atomic("atomicExchange", ir::Atomic::kExchange),
    atomic("atomicCompSwap", ir::Atomic::kCompareExchange),
    intrinsic("atomicCounter", "u:a", since::kAtomicCounters, Intrinsic::kCounter),
    intrinsic("atomicCounterIncrement", "u:a", since::kAtomicCounters, Intrinsic::kCounterIncrement),
    intrinsic("atomicCounterDecrement", "u:a", since::kAtomicCounters, Intrinsic::kCounterDecrement),
    intrinsic("atomicCounterSubtract", "u:au", {460}, Intrinsic::kCounterSubtract),
    intrinsic("atomicCounterSubtractARB", "u:au", kCounterExtension, Intrinsic::kCounterSubtract),
    atomic("atomicCounterAdd", ir::Atomic::kAdd, {460}),
    atomic("atomicCounterMin", ir::Atomic::kUintMin, {460}),
    atomic("atomicCounterMax", ir::Atomic::kUintMax, {460}),
    atomic("atomicCounterAnd", ir::Atomic::kAnd, {460}),
    atomic("atomicCounterOr", ir::Atomic::kOr, {460}),
    atomic("atomicCounterXor", ir::Atomic::kXor, {460}),
    atomic("atomicCounterExchange", ir::Atomic::kExchange, {460}),
    atomic("atomicCounterCompSwap", ir::Atomic::kCompareExchange, {460}),
    atomic("atomicCounterAddARB", ir::Atomic::kAdd, kCounterExtension),
    atomic("atomicCounterMinARB", ir::Atomic::kUintMin, kCounterExtension),
    atomic("atomicCounterMaxARB", ir::Atomic::kUintMax, kCounterExtension),
    atomic("atomicCounterAndARB", ir::Atomic::kAnd, kCounterExtension),
    atomic("atomicCounterOrARB", ir::Atomic::kOr, kCounterExtension),
    atomic("atomicCounterXorARB", ir::Atomic::kXor, kCounterExtension),
    atomic("atomicCounterExchangeARB", ir::Atomic::kExchange, kCounterExtension),
    atomic("atomicCounterCompSwapARB", ir::Atomic::kCompareExchange, kCounterExtension),
});

constexpr auto kFunctionsByName = [] {
  WordTable<BuiltinFunction, 512> table;
  for (const BuiltinFunction& function : kBuiltinFunctions) table.add(function.name, &function);
  return table;
}();

}  // namespace

ir::Atomic atomic_for(ir::Atomic kind, ScalarType type) {
  if (type != ScalarType::kInt) return kind;
  return kind == ir::Atomic::kUintMin ? ir::Atomic::kIntMin : kind == ir::Atomic::kUintMax ? ir::Atomic::kIntMax : kind;
}

std::span<const BuiltinFunction> find_builtin_functions(std::string_view name) {
  const BuiltinFunction* first = kFunctionsByName.find(name);
  if (first == nullptr) return {};
  return {first, std::find_if(first + 1, kBuiltinFunctions.end(),
                              [&](const BuiltinFunction& row) { return row.name != name; })};
}

}  // namespace penumbra::glsl
