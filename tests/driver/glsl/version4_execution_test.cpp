// What GLSL 4 adds to expressions gives the values that the language defines.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <array>
#include <bit>
#include <cmath>
#include <random>

#include "glsl/harness.hpp"

namespace penumbra::glsl_test {
namespace {

using testing::ElementsAre;

Runner modern_runner(std::string_view text) { return Runner({modern(ir::Stage::kVertex, text)}); }

std::vector<double> doubles_of(const Words& words) {
  std::vector<double> numbers;
  for (size_t i = 0; i < words.size(); i += 2)
    numbers.push_back(std::bit_cast<double>(std::array{words[i], words[i + 1]}));
  return numbers;
}

TEST(Doubles, KeepWhatAFloatWouldLose) {
  Runner runner = modern_runner(R"(uniform int n; out dvec4 result;
    void main() {
      dvec3 v = dvec3(1e10lf, n, 0.25);
      v.zx += dvec2(1, 0.5);
      dmat2 m = inverse(dmat2(2, 0, n, 4));
      result = dvec4(v.x + n, v[n], (m * dvec2(8, 8)).x, sqrt(2.0lf * n));
    })");
  EXPECT_THAT(doubles_of(runner.set("n", 1).run()), ElementsAre(1e10 + 1.5, 1, 3, std::sqrt(2.0)));
  EXPECT_THAT(doubles_of(runner.set("n", 2).run()), ElementsAre(1e10 + 2.5, 1.25, 2, 2));
}

TEST(Doubles, AreFoundInRowMajorMatrices) {
  Words block(24);
  for (size_t i = 0; i < 12; ++i) block[2 * i + 1] = std::bit_cast<uint64_t>(static_cast<double>(i)) >> 32U;
  Runner runner = modern_runner(R"(uniform int n; out dvec3 result;
    layout(std140, row_major) uniform U { dmat3x2 m; };
    void main() { result = dvec3(m[n], m[1][n - 1]); })");
  EXPECT_THAT(doubles_of(runner.bind_block(block).set("n", 2).run()), ElementsAre(2, 6, 5));
}

TEST(BitFunctions, AgreeWithWideArithmetic) {
  Runner runner = modern_runner(R"(uniform uint a, b; uniform int offset, count; out uint result[13];
    void main() {
      int high, low;
      result[0] = bitCount(a); result[1] = findMSB(a); result[2] = findMSB(int(a)); result[3] = findLSB(a);
      result[4] = bitfieldReverse(a);
      result[5] = bitfieldExtract(a, offset, count); result[6] = bitfieldInsert(a, b, offset, count);
      umulExtended(a, b, result[7], result[8]);
      imulExtended(int(a), int(b), high, low); result[9] = high;
      uaddCarry(a, b, result[10]); usubBorrow(a, b, result[11]);
      result[12] = bitfieldExtract(int(a), offset, count);
    })");
  std::mt19937 random(1);
  for (int round = 0; round < 300; ++round) {
    const uint32_t a = static_cast<uint32_t>(round < 33 ? (uint64_t{1} << round) - 1 : random() << (round % 32));
    const uint32_t b = random(), count = random() % 33, offset = random() % (33 - count);
    const auto mask = static_cast<uint32_t>(((uint64_t{1} << count) - 1) << offset);
    const auto field = static_cast<uint32_t>(uint64_t{a & mask} >> offset);
    const int64_t product = int64_t{static_cast<int32_t>(a)} * static_cast<int32_t>(b);
    const bool is_negative = count > 0 && field >> (count - 1) != 0;
    ASSERT_THAT(
        runner.set("a", Words{a}).set("b", Words{b}).set("offset", Words{offset}).set("count", Words{count}).run(),
        ElementsAre(std::popcount(a), std::bit_width(a) - 1, std::bit_width(a >> 31U != 0 ? ~a : a) - 1,
                    a == 0 ? -1 : std::countr_zero(a), __builtin_bitreverse32(a), field,
                    (a & ~mask) | (uint64_t{b} << offset & mask), uint64_t{a} * b >> 32U, a * b,
                    static_cast<uint32_t>(product >> 32), a + b < a, a < b,
                    static_cast<uint32_t>(field - (is_negative ? uint64_t{1} << count : 0))))
        << a << " " << b << " " << offset << " " << count;
  }
}

TEST(BitFunctions, FrexpAndLdexpUndoEachOther) {
  Runner runner = modern_runner(
      "uniform float x; out vec3 result; void main() { int e; float s = frexp(x, e); result = vec3(s, e, ldexp(s, e)); "
      "}");
  for (const float x : {0.0F, 1.0F, -0.3F, 3e38F, 1.2e-38F}) {
    int exponent = 0;
    const float significand = std::frexp(x, &exponent);
    EXPECT_THAT(runner.set("x", words_of<float>({x})).result<float>(), ElementsAre(significand, exponent, x));
  }
}

TEST(Precise, KeepsProductsApartWhereverTheValueComesFrom) {
  const auto error_of = [](const std::string& text) {
    return modern_runner("uniform float x = 0.1; out float result; " + text).result<float>()[0];
  };
  EXPECT_NE(error_of("void main() { result = x * x - x * x; }"), 0);
  EXPECT_EQ(error_of("precise result; void main() { float t = x * x - x * x; result = t; }"), 0);
  EXPECT_EQ(error_of("void f(out float o) { o = x * x - x * x; } void main() { precise float p; f(p); result = p; }"),
            0);
  EXPECT_NE(error_of("void main() { precise float other = x * x + x; result = x * x - x * x; }"), 0);
}

TEST(Execution, TheBestConversionChoosesAnOverload) {
  EXPECT_THAT(modern_runner(R"(out ivec3 result;
    int f(float x) { return 1; } int f(double x) { return 2; }
    int g(uint a, double b) { return 3; } int g(double a, double b) { return 4; }
    void main() { result = ivec3(f(1), f(1.0lf), g(1u, 1)); })")
                  .result<int32_t>(),
              ElementsAre(1, 2, 3));
}

TEST(Execution, ArraysOfArraysAndBraces) {
  Runner runner = modern_runner(R"(uniform int n; out ivec3 result;
    void main() {
      int a[][] = {{1, 2, 3}, {4, 5, 6}};
      int[3] row = a[n];
      a[1 - n][n] = 9;
      result = ivec3(row[2], a[0][1] * 10 + a[1][0], a.length() * 10 + a[n].length());
    })");
  EXPECT_THAT(runner.set("n", 0).result<int32_t>(), ElementsAre(3, 29, 23));
  EXPECT_THAT(runner.set("n", 1).result<int32_t>(), ElementsAre(6, 94, 23));
}

}  // namespace
}  // namespace penumbra::glsl_test
