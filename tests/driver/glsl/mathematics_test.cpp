// Every operator and mathematical function of GLSL 3.30 against C++ in double precision. Each expression is computed
// twice, from uniforms and as a constant expression.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <functional>
#include <numbers>
#include <numeric>
#include <random>

#include "glsl/harness.hpp"

namespace penumbra::glsl_test {
namespace {

using Numbers = std::vector<double>;

// A GLSL type, and the range that its scalars are drawn from.
struct Operand {
  std::string type;
  double low = -4;
  double high = 4;
};

bool is_float_type(const std::string& type) { return type[0] == 'f' || type[0] == 'v' || type[0] == 'm'; }

size_t scalars_in(const std::string& type) {
  if (type.starts_with("mat")) return static_cast<size_t>(type[3] - '0') * (type.back() - '0');
  return type.find("vec") != std::string::npos ? type.back() - '0' : 1;
}

std::string sized(const std::string& scalar, int size) {
  return size == 1 ? scalar : (scalar == "float" ? "" : scalar.substr(0, 1)) + "vec" + std::to_string(size);
}

uint32_t word_for(const std::string& type, double number) {
  return is_float_type(type) ? std::bit_cast<uint32_t>(static_cast<float>(number))
                             : static_cast<uint32_t>(static_cast<int64_t>(number));
}

double number_for(const std::string& type, uint32_t word) {
  if (is_float_type(type)) return std::bit_cast<float>(word);
  return type[0] == 'u' ? static_cast<double>(word) : static_cast<int32_t>(word);
}

std::string literal(const std::string& type, const Words& words) {
  std::string text = type;
  for (const uint32_t word : words) {
    text += (text == type ? "(" : ", ") + std::string(is_float_type(type) ? "uintBitsToFloat(" : "(") +
            std::to_string(word) + "u)";
  }
  return text + ")";
}

using Reference = std::function<Numbers(const Numbers& a, const Numbers& b, const Numbers& c)>;

void expect_near(const std::string& type, const Words& words, const Numbers& expected) {
  ASSERT_EQ(words.size(), expected.size());
  for (size_t i = 0; i < words.size(); ++i) {
    if (is_float_type(type)) {
      EXPECT_NEAR(number_for(type, words[i]), expected[i], 1e-5 * (1 + std::abs(expected[i]))) << "component " << i;
    } else {
      EXPECT_EQ(words[i], word_for(type, expected[i])) << "component " << i;
    }
  }
}

// The operands are named a, b and c. A boolean result is compared as 0 or 1.
void check(const std::string& type, const std::string& expression, const std::vector<Operand>& operands,
           const Reference& reference) {
  constexpr int kSamples = 6;
  const std::string stored = type[0] == 'b' ? sized("int", static_cast<int>(scalars_in(type))) : type;
  const auto shader = [&](const std::string& declarations, const std::string& qualifier) {
    return declarations + "flat out " + stored + " result; void main() {" + qualifier + type +
           " value = " + expression + "; result = " + stored + "(value); }";
  };
  const std::array<std::string, 3> names = {"a", "b", "c"};
  std::string uniforms;
  for (size_t k = 0; k < operands.size(); ++k) uniforms += "uniform " + operands[k].type + " " + names[k] + "; ";
  Runner runner(shader(uniforms, ""));
  std::mt19937 random(1);
  for (int sample = 0; sample < kSamples; ++sample) {
    std::array<Numbers, 3> numbers;
    std::string constants;
    for (size_t k = 0; k < operands.size(); ++k) {
      const auto& [operand, low, high] = operands[k];
      Words words(scalars_in(operand));
      for (uint32_t& word : words) {
        word = word_for(operand, low + ((high - low) * (static_cast<double>(random()) / 0x1p32)));
        numbers[k].push_back(number_for(operand, word));
      }
      runner.set(names[k], words);
      constants += "const " + operand + " " + names[k] + " = " + literal(operand, words) + "; ";
    }
    SCOPED_TRACE(constants + expression);
    const Numbers expected = reference(numbers[0], numbers[1], numbers[2]);
    expect_near(stored, runner.run(), expected);
    if (sample == 0) expect_near(stored, Runner(shader(constants, "const ")).run(), expected);
  }
}

using ScalarReference = std::function<double(double a, double b, double c)>;

// For each size. A type stands for a vector of that size, unless it ends in '1'.
void check_each(const std::string& type, const std::string& expression, const std::vector<Operand>& scalars,
                const ScalarReference& reference, int least_size = 1, int greatest_size = 4) {
  for (int size = least_size; size <= greatest_size; ++size) {
    std::vector<Operand> operands = scalars;
    for (Operand& operand : operands) {
      operand.type =
          operand.type.ends_with('1') ? operand.type.substr(0, operand.type.size() - 1) : sized(operand.type, size);
    }
    check(sized(type, size), expression, operands, [&](const Numbers& a, const Numbers& b, const Numbers& c) {
      Numbers result(size);
      for (size_t i = 0; i < result.size(); ++i) {
        const auto at = [i](const Numbers& numbers) { return numbers.empty() ? 0 : numbers[i % numbers.size()]; };
        result[i] = reference(at(a), at(b), at(c));
      }
      return result;
    });
  }
}

#define SCALAR(formula) \
  []([[maybe_unused]] double a, [[maybe_unused]] double b, [[maybe_unused]] double c) -> double { return formula; }
#define WHOLE(formula)                                                      \
  [&]([[maybe_unused]] const Numbers& a, [[maybe_unused]] const Numbers& b, \
      [[maybe_unused]] const Numbers& c) -> Numbers { return formula; }

const Operand kFloat{"float"};
const Operand kOneFloat{"float1"};
const Operand kPositive{"float", 0.05, 9};
const Operand kUnit{"float", -0.99, 0.99};
const Operand kInt{"int", -0x1p31, 0x1p31};
const Operand kUint{"uint", 0, 0x1p32};
const Operand kBool{"bool", 0, 2};

uint64_t bits(double number) { return static_cast<uint64_t>(static_cast<int64_t>(number)); }
double wrapped(uint64_t value) { return static_cast<uint32_t>(value); }

TEST(Operators, FloatArithmetic) {
  for (const auto& [left, right] : {std::pair{"float", "float"}, {"float", "float1"}, {"float1", "float"}}) {
    const std::vector<Operand> operands = {{left}, {right, 0.5, 4}};
    check_each("float", "a + b", operands, SCALAR(a + b));
    check_each("float", "a - b", operands, SCALAR(a - b));
    check_each("float", "a * b", operands, SCALAR(a * b));
    check_each("float", "a / b", operands, SCALAR(a / b));
  }
  check_each("float", "-a", {kFloat}, SCALAR(-a));
  check_each("float", "+a", {kFloat}, SCALAR(a));
  check_each("float", "a * b - c", {kFloat, {"int", -9, 9}, {"uint", 0, 9}}, SCALAR((a * b) - c));
}

TEST(Operators, IntegerArithmeticWraps) {
  for (const Operand& x : {kInt, kUint}) {
    const Operand divisor{x.type, 1, 5000};
    const Operand shift{x.type == "int" ? "uint" : "int1", 0, 32};
    check_each(x.type, "a + b", {x, x}, SCALAR(a + b));
    check_each(x.type, "a - b", {x, x}, SCALAR(a - b));
    check_each(x.type, "a * b", {x, x}, SCALAR(wrapped(bits(a) * bits(b))));
    check_each(x.type, "a / b", {x, divisor}, SCALAR(std::trunc(a / b)));
    check_each(x.type, "a % b", {{x.type, 0, x.high}, divisor}, SCALAR(std::fmod(a, b)));
    check_each(x.type, "a & b", {x, x}, SCALAR(wrapped(bits(a) & bits(b))));
    check_each(x.type, "a | b", {x, x}, SCALAR(wrapped(bits(a) | bits(b))));
    check_each(x.type, "a ^ b", {x, x}, SCALAR(wrapped(bits(a) ^ bits(b))));
    check_each(x.type, "a << b", {x, shift}, SCALAR(wrapped(bits(a) << bits(b))));
    check_each(x.type, "a >> b", {x, shift}, SCALAR(std::floor(a / std::exp2(b))));
    check_each(x.type, "~a", {x}, SCALAR(-a - 1));
    check_each(x.type, "-a", {x}, SCALAR(-a));
  }
}

TEST(Operators, Comparisons) {
  // The last two ranges make ties, and the very last straddles the sign bit.
  for (const Operand& x : {kFloat, Operand{"int", -2, 2}, Operand{"uint", 0x1p31 - 1, 0x1p31 + 1}}) {
    const auto compare = [&](const std::string& symbol, const std::string& function, const ScalarReference& reference) {
      check_each("bool", "a " + symbol + " b", {x, x}, reference, 1, 1);
      check_each("bool", function + "(a, b)", {x, x}, reference, 2);
    };
    compare("<", "lessThan", SCALAR(a < b));
    compare("<=", "lessThanEqual", SCALAR(a <= b));
    compare(">", "greaterThan", SCALAR(a > b));
    compare(">=", "greaterThanEqual", SCALAR(a >= b));
    compare("==", "equal", SCALAR(a == b));
    compare("!=", "notEqual", SCALAR(a != b));
  }
  for (const char* type : {"ivec2", "bvec2"}) {
    check("bool", "a == b", {{type, 0, 1.5}, {type, 0, 1.5}}, WHOLE({a == b ? 1.0 : 0.0}));
    check("bool", "a != b", {{type, 0, 1.5}, {type, 0, 1.5}}, WHOLE({a != b ? 1.0 : 0.0}));
  }
}

TEST(Operators, Logic) {
  check_each("bool", "a && b", {kBool, kBool}, SCALAR(a * b), 1, 1);
  check_each("bool", "a || b", {kBool, kBool}, SCALAR(std::max(a, b)), 1, 1);
  check_each("bool", "a ^^ b", {kBool, kBool}, SCALAR(a != b), 1, 1);
  check_each("bool", "!a", {kBool}, SCALAR(1 - a), 1, 1);
  check_each("bool", "not(a)", {kBool}, SCALAR(1 - a), 2);
  check_each("bool", "equal(a, b)", {kBool, kBool}, SCALAR(a == b), 2);
  check_each("float", "a ? b : c", {{"bool1", 0, 2}, kFloat, kFloat}, SCALAR(a != 0 ? b : c));
  check("bool", "any(a)", {{"bvec3", 0, 1.3}}, WHOLE({std::ranges::max(a)}));
  check("bool", "all(a)", {{"bvec3", 0.7, 2}}, WHOLE({std::ranges::min(a)}));
}

TEST(Operators, Conversions) {
  check("ivec4", "ivec4(a)", {{"vec4"}}, WHOLE(a));
  check("uvec4", "uvec4(a)", {{"vec4", 0, 4e9}}, WHOLE(a));
  check("vec4", "vec4(a)", {{"uvec4", 0, 4e9}}, WHOLE(a));
  check("vec4", "vec4(a)", {{"ivec4", -2e9, 2e9}}, WHOLE(a));
  check("vec4", "vec4(a)", {{"bvec4", 0, 2}}, WHOLE(a));
  check("uvec4", "uvec4(a)", {{"ivec4"}}, WHOLE(a));
  check_each("bool", "bool(a)", {{"int", -2, 2}}, SCALAR(a != 0), 1, 1);
  check("vec4", "vec4(a.y, b, a).wzxy", {{"vec3"}, {"int"}}, WHOLE((Numbers{a[1], a[0], a[1], b[0]})));
  check("mat3", "mat3(a)", {{"mat2"}}, WHOLE((Numbers{a[0], a[1], 0, a[2], a[3], 0, 0, 0, 1})));
  check("mat2x3", "mat2x3(a)", {kFloat}, WHOLE((Numbers{a[0], 0, 0, 0, a[0], 0})));
}

TEST(Functions, Trigonometry) {
  check_each("float", "radians(a)", {{"float", -400, 400}}, SCALAR(a * std::numbers::pi / 180));
  check_each("float", "degrees(a)", {kFloat}, SCALAR(a * 180 / std::numbers::pi));
  check_each("float", "sin(a)", {{"float", -50, 50}}, SCALAR(std::sin(a)));
  check_each("float", "cos(a)", {{"float", -50, 50}}, SCALAR(std::cos(a)));
  check_each("float", "tan(a)", {{"float", -1.5, 1.5}}, SCALAR(std::tan(a)));
  check_each("float", "asin(a)", {kUnit}, SCALAR(std::asin(a)));
  check_each("float", "acos(a)", {kUnit}, SCALAR(std::acos(a)));
  check_each("float", "atan(a)", {kFloat}, SCALAR(std::atan(a)));
  check_each("float", "atan(a, b)", {kFloat, kFloat}, SCALAR(std::atan2(a, b)));
  check_each("float", "sinh(a)", {kFloat}, SCALAR(std::sinh(a)));
  check_each("float", "cosh(a)", {kFloat}, SCALAR(std::cosh(a)));
  check_each("float", "tanh(a)", {kFloat}, SCALAR(std::tanh(a)));
  check_each("float", "asinh(a)", {kFloat}, SCALAR(std::asinh(a)));
  check_each("float", "acosh(a)", {{"float", 1, 9}}, SCALAR(std::acosh(a)));
  check_each("float", "atanh(a)", {kUnit}, SCALAR(std::atanh(a)));
}

TEST(Functions, Exponentials) {
  check_each("float", "pow(a, b)", {kPositive, kFloat}, SCALAR(std::pow(a, b)));
  check_each("float", "exp(a)", {kFloat}, SCALAR(std::exp(a)));
  check_each("float", "exp2(a)", {kFloat}, SCALAR(std::exp2(a)));
  check_each("float", "log(a)", {kPositive}, SCALAR(std::log(a)));
  check_each("float", "log2(a)", {kPositive}, SCALAR(std::log2(a)));
  check_each("float", "sqrt(a)", {kPositive}, SCALAR(std::sqrt(a)));
  check_each("float", "inversesqrt(a)", {kPositive}, SCALAR(1 / std::sqrt(a)));
}

TEST(Functions, Rounding) {
  check_each("float", "floor(a)", {kFloat}, SCALAR(std::floor(a)));
  check_each("float", "ceil(a)", {kFloat}, SCALAR(std::ceil(a)));
  check_each("float", "trunc(a)", {kFloat}, SCALAR(std::trunc(a)));
  check_each("float", "round(a)", {kFloat}, SCALAR(std::round(a)));
  check_each("float", "roundEven(a + 0.5)", {{"int", -9, 9}}, SCALAR(std::fmod(a, 2) == 0 ? a : a + 1));
  check_each("float", "fract(a)", {kFloat}, SCALAR(a - std::floor(a)));
  check_each("float", "mod(a, b)", {kFloat, kPositive}, SCALAR(a - (b * std::floor(a / b))));
  check_each("float", "mod(a, b)", {kFloat, {"float1", -3, -1}}, SCALAR(a - (b * std::floor(a / b))));
  Runner split("uniform vec2 a; out vec4 result; void main() { result.xy = modf(a, result.zw); }");
  EXPECT_THAT(split.set("a", words_of<float>({2.25F, -7.5F})).result<float>(),
              testing::ElementsAre(0.25F, -0.5F, 2, -7));
}

TEST(Functions, RangesAndBlends) {
  for (const Operand& x : {kFloat, kInt, kUint}) {
    for (const std::string& other : {x.type, x.type + "1"}) {
      const double middle = (x.low + x.high) / 2;
      check_each(x.type, "min(a, b)", {x, {other, x.low, x.high}}, SCALAR(std::min(a, b)));
      check_each(x.type, "max(a, b)", {x, {other, x.low, x.high}}, SCALAR(std::max(a, b)));
      check_each(x.type, "clamp(a, b, c)", {x, {other, x.low, middle}, {other, middle, x.high}},
                 SCALAR(std::clamp(a, b, c)));
    }
  }
  for (const char* type : {"float", "int"}) {
    check_each(type, "abs(a)", {{type}}, SCALAR(std::abs(a)));
    check_each(type, "sign(a)", {{type}}, SCALAR((a > 0) - (a < 0)));
  }
  for (const Operand& x : {kFloat, kOneFloat}) {
    check_each("float", "mix(a, b, c)", {kFloat, kFloat, x}, SCALAR((a * (1 - c)) + (b * c)));
    check_each("float", "step(a, b)", {x, kFloat}, SCALAR(b >= a));
    check_each("float", "smoothstep(a, b, c)", {{x.type, -3, -1}, {x.type, 1, 3}, kFloat},
               [](double a, double b, double c) {
                 const double t = std::clamp((c - a) / (b - a), 0.0, 1.0);
                 return t * t * (3 - (2 * t));
               });
  }
  check_each("float", "mix(a, b, c)", {kFloat, kFloat, kBool}, SCALAR(c != 0 ? b : a));
}

TEST(Functions, Bits) {
  const Operand near_infinity{"uint", 0x7F7FFFFF, 0x7F800002};
  check_each("bool", "isnan(uintBitsToFloat(a))", {near_infinity}, SCALAR(a > 0x7F800000));
  check_each("bool", "isinf(uintBitsToFloat(a))", {near_infinity}, SCALAR(a == 0x7F800000));
  check_each("int", "floatBitsToInt(a)", {kFloat}, SCALAR(word_for("float", a)));
  check_each("uint", "floatBitsToUint(a)", {kFloat}, SCALAR(word_for("float", a)));
  check_each("float", "intBitsToFloat(a)", {{"int", 0x3F000000, 0x41000000}}, SCALAR(number_for("float", bits(a))));
}

TEST(Functions, PackingInEs) {
  Runner packer(R"(#version 300 es
    uniform vec2 a; flat out uvec3 result;
    void main() { result = uvec3(packSnorm2x16(a), packUnorm2x16(a), packHalf2x16(a)); })");
  EXPECT_EQ(packer.set("a", words_of<float>({-2.0F, 0.25F})).run(), (Words{0x20008001, 0x40000000, 0x3400C000}));
  Runner unpacker(R"(#version 300 es
    uniform uint a; out mat3x2 result;
    void main() { result = mat3x2(unpackSnorm2x16(a), unpackUnorm2x16(a), unpackHalf2x16(a)); })");
  expect_near("float", unpacker.set("a", 0x3C008000).run(),
              {-1, 0x3C00 / 32767.0, 0x8000 / 65535.0, 0x3C00 / 65535.0, 0, 1});
}

double dot(const Numbers& a, const Numbers& b) { return std::inner_product(a.begin(), a.end(), b.begin(), 0.0); }

Numbers combination(double s, const Numbers& a, double t, const Numbers& b) {
  Numbers sum(a.size());
  for (size_t i = 0; i < a.size(); ++i) sum[i] = (s * a[i]) + (t * b[i]);
  return sum;
}

Numbers refracted(const Numbers& incident, const Numbers& normal, double eta) {
  const double cosine = dot(normal, incident);
  const double k = 1 - (eta * eta * (1 - (cosine * cosine)));
  return k < 0 ? Numbers(incident.size()) : combination(eta, incident, -((eta * cosine) + std::sqrt(k)), normal);
}

TEST(Functions, Geometry) {
  for (int size = 1; size <= 4; ++size) {
    const Operand v{sized("float", size), -1, 1};
    check("float", "dot(a, b)", {v, v}, WHOLE({dot(a, b)}));
    check("float", "length(a)", {v}, WHOLE({std::sqrt(dot(a, a))}));
    check("float", "distance(a, b)", {v, v}, WHOLE({std::sqrt(dot(a, a) - (2 * dot(a, b)) + dot(b, b))}));
    check(v.type, "normalize(a)", {v}, WHOLE(combination(1 / std::sqrt(dot(a, a)), a, 0, a)));
    check(v.type, "faceforward(a, b, c)", {v, v, v}, WHOLE(combination(dot(c, b) < 0 ? 1 : -1, a, 0, a)));
    check(v.type, "reflect(a, b)", {v, v}, WHOLE(combination(1, a, -2 * dot(a, b), b)));
    check(v.type, "refract(a, b, c)", {v, v, {"float", 0.3, 2}}, WHOLE(refracted(a, b, c[0])));
  }
  check("vec3", "cross(a, b)", {{"vec3"}, {"vec3"}},
        WHOLE((Numbers{(a[1] * b[2]) - (a[2] * b[1]), (a[2] * b[0]) - (a[0] * b[2]), (a[0] * b[1]) - (a[1] * b[0])})));
}

// Matrices are column-major. `inner` is the number of the left one's columns.
Numbers product(const Numbers& a, const Numbers& b, size_t inner) {
  const size_t rows = a.size() / inner;
  Numbers result(rows * (b.size() / inner));
  for (size_t i = 0; i < result.size(); ++i) {
    for (size_t k = 0; k < inner; ++k) result[i] += a[(k * rows) + (i % rows)] * b[(i / rows * inner) + k];
  }
  return result;
}

Numbers transposed(const Numbers& a, size_t rows) {
  Numbers result;
  for (size_t row = 0; row < rows; ++row) {
    for (size_t i = row; i < a.size(); i += rows) result.push_back(a[i]);
  }
  return result;
}

// Leibniz's formula.
double determinant(const Numbers& a, size_t size) {
  std::vector<size_t> order(size);
  std::iota(order.begin(), order.end(), 0);
  double sum = 0;
  do {
    double term = 1;
    for (size_t i = 0; i < size; ++i) {
      term *= a[(i * size) + order[i]];
      for (size_t k = 0; k < i; ++k) term *= order[k] > order[i] ? -1 : 1;
    }
    sum += term;
  } while (std::ranges::next_permutation(order).found);
  return sum;
}

std::string matrix(int columns, int rows) { return "mat" + std::to_string(columns) + "x" + std::to_string(rows); }

TEST(Matrices, EveryShape) {
  for (int columns = 2; columns <= 4; ++columns) {
    for (int rows = 2; rows <= 4; ++rows) {
      const std::string m = matrix(columns, rows);
      const std::string column = sized("float", rows);
      const std::string row = sized("float", columns);
      check(m, "a - b * c", {{m}, {m}, kFloat}, WHOLE(combination(1, a, -c[0], b)));
      check(m, "-a / c + b", {{m}, {m}, kPositive}, WHOLE(combination(-1 / c[0], a, 1, b)));
      check(column, "a * b", {{m}, {row}}, WHOLE(product(a, b, columns)));
      check(row, "a * b", {{column}, {m}}, WHOLE(product(a, b, rows)));
      for (int k = 2; k <= 4; ++k)
        check(matrix(k, rows), "a * b", {{m}, {matrix(k, columns)}}, WHOLE(product(a, b, columns)));
      check(m, "outerProduct(a, b)", {{column}, {row}}, WHOLE(product(a, b, 1)));
      check(matrix(rows, columns), "transpose(a)", {{m}}, WHOLE(transposed(a, rows)));
      check(m, "matrixCompMult(a, b)", {{m}, {m}}, [](Numbers a, const Numbers& b, const Numbers&) {
        std::ranges::transform(a, b, a.begin(), std::multiplies());
        return a;
      });
    }
  }
}

TEST(Matrices, DeterminantAndInverse) {
  for (int size = 2; size <= 4; ++size) {
    const Operand m{matrix(size, size), -1, 1};
    check("float", "determinant(a)", {m}, WHOLE({determinant(a, size)}));
    const std::string well_conditioned = "(a + " + m.type + "(4.0))";
    check(m.type, well_conditioned + " * inverse" + well_conditioned + " * b", {m, m}, WHOLE(b));
  }
}

TEST(Functions, NoiseIsBoundedContinuousAndNotConstant) {
  Runner runner("uniform vec2 a; out vec4 result; void main() { result = vec4(noise1(a), noise3(a.x)); }");
  std::vector<float> samples;
  for (int i = 0; i < 100; ++i) {
    samples.push_back(runner.set("a", words_of<float>({static_cast<float>(i) / 20, 0.3F})).result<float>()[0]);
    EXPECT_LE(std::abs(samples.back()), 1);
    if (i > 0) EXPECT_NEAR(samples[i], samples[i - 1], 0.16);
  }
  EXPECT_GT(std::ranges::max(samples) - std::ranges::min(samples), 0.3);
}

}  // namespace
}  // namespace penumbra::glsl_test
