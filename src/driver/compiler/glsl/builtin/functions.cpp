// The table of built-in functions: GLSL 3.30, chapter 8, but for textures and geometry shaders.
//
// A signature is a letter for the result, a colon, and a letter for each parameter. It stands for every size that fits.
//   F I U B  a float, int, uint or bool scalar or vector;  f i u b  a scalar;  2 3 4  a float vector of that size
//   V        a bool vector, which rules out scalars;       O        F, as an out parameter
//   M        a matrix;  Q  a square one;  T  its transpose;  C  its column;  R  its row
#include "glsl/builtin/functions.hpp"

#include <algorithm>
#include <array>
#include <numbers>

#include "glsl/builtin/vector_math.hpp"
#include "ir/math.hpp"

namespace penumbra::glsl {
namespace {

using ir::Bool;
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

template <Operator kOperator>
Value by_operator(const ScalarArguments& x) {
  return apply_to_scalars(kOperator, x.type, x.a, x.b);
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

template <uint32_t kCount>
Values noise_channels(const WholeArguments& arguments) {
  return vector_math::noise(arguments.values[0], kCount);
}

constexpr Since kAlways = {110, 100};
constexpr Since kSince120 = {120, 300};
constexpr Since kSince130 = {130, 300};
// Not in the specifications before 1.30, but old shaders rely on compilers that have these.
constexpr Since kIntegerForms = {110, 300};
constexpr Since kBitEncoding = {330, 300, Feature::kShaderBitEncoding};
constexpr Since kDerivatives = {110, 300, Feature::kEsStandardDerivatives};
constexpr Since kOnlyEs300 = {0, 300};
constexpr float kRadiansPerDegree = std::numbers::pi_v<float> / 180;
constexpr auto kDegreesPerRadian = static_cast<float>(180 / std::numbers::pi);

using X = const ScalarArguments&;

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
    {"inversesqrt", "F:F", kAlways, of_one_float<ir::inverse_sqrt>},

    {"abs", "F:F", kAlways, of_one_float<ir::abs>},
    {"abs", "I:I", kIntegerForms, [](X x) -> Value { return abs(Int(x.a)); }},
    {"sign", "F:F", kAlways, of_one_float<ir::sign>},
    {"sign", "I:I", kIntegerForms, [](X x) -> Value { return min(max(Int(x.a), -1), 1); }},
    {"floor", "F:F", kAlways, of_one_float<ir::floor>},
    {"ceil", "F:F", kAlways, of_one_float<ir::ceil>},
    {"trunc", "F:F", kSince130, of_one_float<ir::trunc>},
    {"round", "F:F", kSince130, of_one_float<ir::round_even>},
    {"roundEven", "F:F", kSince130, of_one_float<ir::round_even>},
    {"fract", "F:F", kAlways, of_one_float<ir::fract>},
    {"mod", "F:FF F:Ff", kAlways, of_two_floats<ir::mod>},
    {"modf", "F:FO", kSince130, nullptr, vector_math::modf},
    {"min", "F:FF F:Ff", kAlways, smaller_number},
    {"min", "I:II I:Ii U:UU U:Uu", kIntegerForms, smaller_number},
    {"max", "F:FF F:Ff", kAlways, larger_number},
    {"max", "I:II I:Ii U:UU U:Uu", kIntegerForms, larger_number},
    {"clamp", "F:FFF F:Fff", kAlways, of_three_floats<ir::clamp>},
    {"clamp", "I:III I:Iii U:UUU U:Uuu", kIntegerForms, clamped_number},
    {"mix", "F:FFF F:FFf", kAlways, of_three_floats<ir::mix>},
    {"mix", "F:FFB", kSince130, [](X x) { return select(Bool(x.c), x.b, x.a); }},
    {"step", "F:FF F:fF", kAlways,
     [](X x) -> Value { return select(Float(x.b) < Float(x.a), Float(0.0F), Float(1.0F)); }},
    {"smoothstep", "F:FFF F:ffF", kAlways, of_three_floats<ir::smoothstep>},
    {"isnan", "B:F", kSince130, [](X x) -> Value { return is_nan(Float(x.a)); }},
    {"isinf", "B:F", kSince130, [](X x) -> Value { return is_inf(Float(x.a)); }},
    {"floatBitsToInt", "I:F", kBitEncoding, same_bits},
    {"floatBitsToUint", "U:F", kBitEncoding, same_bits},
    {"intBitsToFloat", "F:I", kBitEncoding, same_bits},
    {"uintBitsToFloat", "F:U", kBitEncoding, same_bits},

    {"packSnorm2x16", "u:2", kOnlyEs300, nullptr, vector_math::pack_snorm},
    {"packUnorm2x16", "u:2", kOnlyEs300, nullptr, vector_math::pack_unorm},
    {"packHalf2x16", "u:2", kOnlyEs300, nullptr, vector_math::pack_half},
    {"unpackSnorm2x16", "2:u", kOnlyEs300, nullptr, vector_math::unpack_snorm},
    {"unpackUnorm2x16", "2:u", kOnlyEs300, nullptr, vector_math::unpack_unorm},
    {"unpackHalf2x16", "2:u", kOnlyEs300, nullptr, vector_math::unpack_half},

    {"length", "f:F", kAlways, nullptr, vector_math::length},
    {"distance", "f:FF", kAlways, nullptr, vector_math::distance},
    {"dot", "f:FF", kAlways, nullptr, vector_math::dot},
    {"cross", "3:33", kAlways, nullptr, vector_math::cross},
    {"normalize", "F:F", kAlways, nullptr, vector_math::normalize},
    {"faceforward", "F:FFF", kAlways, nullptr, vector_math::faceforward},
    {"reflect", "F:FF", kAlways, nullptr, vector_math::reflect},
    {"refract", "F:FFf", kAlways, nullptr, vector_math::refract},

    {"matrixCompMult", "M:MM", kAlways, by_operator<Operator::kMultiply>},
    {"outerProduct", "M:CR", kSince120, nullptr, vector_math::outer_product},
    {"transpose", "T:M", kSince120, nullptr, vector_math::transpose},
    {"determinant", "f:Q", {150, 300}, nullptr, vector_math::determinant},
    {"inverse", "Q:Q", {140, 300}, nullptr, vector_math::inverse},

    {"lessThan", "V:FF V:II V:UU", kAlways, by_operator<Operator::kLess>},
    {"lessThanEqual", "V:FF V:II V:UU", kAlways, by_operator<Operator::kLessEqual>},
    {"greaterThan", "V:FF V:II V:UU", kAlways, by_operator<Operator::kGreater>},
    {"greaterThanEqual", "V:FF V:II V:UU", kAlways, by_operator<Operator::kGreaterEqual>},
    {"equal", "V:FF V:II V:UU V:VV", kAlways, by_operator<Operator::kEqual>},
    {"notEqual", "V:FF V:II V:UU V:VV", kAlways, by_operator<Operator::kNotEqual>},
    {"any", "b:V", kAlways, nullptr, vector_math::any},
    {"all", "b:V", kAlways, nullptr, vector_math::all},
    {"not", "V:V", kAlways, [](X x) -> Value { return !Bool(x.a); }},

    {.name = "dFdx", .signatures = "F:F", .since = kDerivatives, .each = of_one_float<ir::ddx>, .fragment_only = true},
    {.name = "dFdy", .signatures = "F:F", .since = kDerivatives, .each = of_one_float<ir::ddy>, .fragment_only = true},
    {.name = "fwidth",
     .signatures = "F:F",
     .since = kDerivatives,
     .each = [](X x) -> Value { return abs(ddx(Float(x.a))) + abs(ddy(Float(x.a))); },
     .fragment_only = true},

    {.name = "noise1", .signatures = "f:F", .since = {110}, .whole = noise_channels<1>, .folds = false},
    {.name = "noise2", .signatures = "2:F", .since = {110}, .whole = noise_channels<2>, .folds = false},
    {.name = "noise3", .signatures = "3:F", .since = {110}, .whole = noise_channels<3>, .folds = false},
    {.name = "noise4", .signatures = "4:F", .since = {110}, .whole = noise_channels<4>, .folds = false},
});

const Type* type_for_letter(char letter, int rows, int columns) {
  switch (letter) {
    case 'f':
      return float_type();
    case 'i':
      return int_type();
    case 'u':
      return basic_type(ScalarType::kUint);
    case 'b':
      return bool_type();
    case 'I':
      return int_type(rows);
    case 'U':
      return basic_type(ScalarType::kUint, rows);
    case 'B':
    case 'V':
      return bool_type(rows);
    case 'M':
    case 'Q':
      return float_type(rows, columns);
    case 'T':
      return float_type(columns, rows);
    case 'R':
      return float_type(columns);
    case '2':
    case '3':
    case '4':
      return float_type(letter - '0');
    default:
      return float_type(rows);
  }
}

void add_signatures(const BuiltinFunction& function, std::string_view letters, std::vector<BuiltinSignature>& found) {
  const auto uses = [letters](std::string_view any) { return letters.find_first_of(any) != std::string_view::npos; };
  const bool matrix = uses("MQ");
  for (int rows = matrix || uses("V") ? 2 : 1; rows <= 4; ++rows) {
    for (int columns = matrix ? 2 : 1; columns <= (matrix ? 4 : 1); ++columns) {
      if (uses("Q") && rows != columns) continue;
      BuiltinSignature signature{
          .result = type_for_letter(letters[0], rows, columns), .last_is_out = uses("O"), .function = &function};
      for (const char letter : letters.substr(2)) signature.add(type_for_letter(letter, rows, columns));
      const auto repeats = [&](const BuiltinSignature& other) { return other.parameters == signature.parameters; };
      if (std::none_of(found.begin(), found.end(), repeats)) found.push_back(signature);
    }
  }
}

}  // namespace

std::vector<BuiltinSignature> builtin_signatures(std::string_view name, const Language& language) {
  std::vector<BuiltinSignature> found;
  for (const BuiltinFunction& function : kBuiltinFunctions) {
    if (function.name != name || !language.has(function.since)) continue;
    if (function.fragment_only && language.stage != ir::Stage::kFragment) continue;
    for (size_t start = 0; start < function.signatures.size();) {
      const std::string_view letters = function.signatures.substr(start, function.signatures.find(' ', start) - start);
      add_signatures(function, letters, found);
      start += letters.size() + 1;
    }
  }
  return found;
}

}  // namespace penumbra::glsl
