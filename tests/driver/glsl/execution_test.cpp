// Statements, calls and subscripts give the values that the language defines.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <numeric>

#include "glsl/harness.hpp"

namespace penumbra::glsl_test {
namespace {

using testing::ElementsAre;

// The value of `result` for n = 0, 1, 2 and so on.
std::vector<int32_t> results_for_n(const std::string& globals, const std::string& body, int count) {
  Runner runner("uniform int n; flat out int result; " + globals + " void main() { result = 0; " + body + " }");
  std::vector<int32_t> results(count);
  for (int n = 0; n < count; ++n) results[n] = runner.set("n", n).result<int32_t>()[0];
  return results;
}

TEST(Execution, CompoundAssignmentsAndIncrements) {
  EXPECT_THAT(results_for_n("", "result = n; result += 7; result *= 6; result -= 2; result /= 4; result %= 11;", 2),
              ElementsAre(10, 0));
  EXPECT_THAT(results_for_n("", "result = n; result |= 6; result <<= 3; result ^= 9; result &= 60; result >>= 2;", 2),
              ElementsAre(14, 12));
  EXPECT_THAT(
      results_for_n(
          "", "int a = n; int b = a++; int c = ++a; int d = a--; result = ((b * 10 + c) * 10 + d) * 10 + --a;", 2),
      ElementsAre(220, 1331));
  EXPECT_THAT(results_for_n("", "vec2 v = vec2(n, 1); v *= mat2(1, 2, 3, 4); result = int(v.x * 10 + v.y);", 2),
              ElementsAre(24, 37));
}

TEST(Execution, SkippedOperandsHaveNoEffects) {
  EXPECT_THAT(results_for_n("", "n > 0 && ++result > 0; n > 1 || (result += 10) > 0;", 3), ElementsAre(10, 11, 1));
  EXPECT_THAT(results_for_n("", "int a = 1, b = 1; result = (n == 0 ? a++ : b--, a * 10 + b);", 2),
              ElementsAre(21, 10));
}

TEST(Execution, TheTargetOfAnAssignmentIsFoundOnce) {
  EXPECT_THAT(
      results_for_n("", "int a[3] = int[](1, 2, 3); int i = n; a[i++] += 4; result = a[0] * 100 + a[1] * 10 + i;", 2),
      ElementsAre(521, 162));
}

TEST(Execution, Loops) {
  EXPECT_THAT(
      results_for_n("", "for (int i = 1; i < 9; ++i) { if (i == 2) continue; if (i > n) break; result += i; }", 5),
      ElementsAre(0, 1, 1, 4, 8));
  EXPECT_THAT(results_for_n("", "do { if (++result == 1) continue; result += 10; } while (result < n);", 3),
              ElementsAre(1, 1, 12));
  EXPECT_THAT(results_for_n("", "while (bool more = result < n) result += int(more) * 2;", 4), ElementsAre(0, 2, 2, 4));
}

TEST(Execution, SwitchFallsThroughAndTakesADefaultAnywhere) {
  EXPECT_THAT(results_for_n("", R"(switch (n) {
      case 0: int late = 5; result += 1;
      default: result += 10;
      case 1: late = 100; result += late; break;
      case 2: case 3: if (n == 2) break; result = 7; })",
                            5),
              ElementsAre(111, 100, 0, 7, 110));
  EXPECT_THAT(results_for_n("",
                            "for (int i = 0; i < 3; ++i) { switch (i - n) { case 0: continue; case 1: break; default: "
                            "result += 10; } ++result; }",
                            2),
              ElementsAre(12, 12));
}

TEST(Execution, ReturnsLeaveLoopsAndMain) {
  const std::string root = "int root(int x) { for (int i = 0;; ++i) if (i * i >= x) return i; }";
  EXPECT_THAT(results_for_n(root, "result = root(root(n * 16)); if (n == 1) return; result += 10;", 3),
              ElementsAre(10, 2, 13));
}

TEST(Execution, ParametersAreCopiedInAndOut) {
  const std::string functions = R"(int g = 1;
    int f(int a, inout int b, out int c) { g = 50; c = a + b; a = 0; b *= 2; return c; })";
  EXPECT_THAT(results_for_n(functions, "int b = n; float c; f(g, b, c); result = g * 100 + b * 10 + int(c);", 2),
              ElementsAre(5001, 5022));
  EXPECT_THAT(
      results_for_n(functions, "ivec3 v = ivec3(3); f(f(1, v.x, v.y), v.z, v[n]); result = v.x * 100 + v.y * 10 + v.z;",
                    2),
      ElementsAre(746, 676));
}

TEST(Execution, SubscriptsOutOfRangeStayInside) {
  for (const char* array :
       {"const int a[3] = int[](4, 5, 6);", "uniform int a[3] = int[](4, 5, 6); uniform int after = 9;",
        "int a[3] = int[](4, 5, 6 + n - n);", "ivec3 a = ivec3(4, 5, 6 + n - n);"}) {
    EXPECT_THAT(results_for_n(array, "result = a[n - 1];", 5), ElementsAre(6, 4, 5, 6, 6)) << array;
  }
  EXPECT_THAT(results_for_n("struct S { int a[2]; int b; };",
                            "S s = S(int[](1, 2), 3); s.a[n] = 7; result = s.a[1] * 10 + s.b;", 3),
              ElementsAre(23, 73, 73));
}

TEST(Execution, SubscriptsOfSwizzlesMatricesAndResults) {
  EXPECT_THAT(
      results_for_n(
          "", "ivec4 v = ivec4(1, 2, 3, 4); v.wzx[n] = 9; result = int(dot(vec4(v), vec4(1000, 100, 10, 1)));", 3),
      ElementsAre(1239, 1294, 9234));
  EXPECT_THAT(
      results_for_n("", "mat2x3 m = mat2x3(1, 2, 3, 4, 5, 6); m[n % 2].yx += vec2(10, 20); result = int(m[1][n]);", 3),
      ElementsAre(4, 15, 6));
  EXPECT_THAT(results_for_n("int[2] pair(int x) { return int[](x, x + 5); }", "result = pair(n)[n];", 2),
              ElementsAre(0, 6));
}

TEST(Execution, StructuresAndArraysCompareWhole) {
  EXPECT_THAT(results_for_n("struct S { float f; int a[2]; };",
                            "result = int(S(-0.0, int[](1, n)) == S(0.0, int[](1, 1)));", 3),
              ElementsAre(0, 1, 0));
}

TEST(Execution, AnyWordButZeroIsTrue) {
  Runner runner("uniform bvec2 b; flat out int result; void main() { result = int(b.x == b.y) + int(b.x); }");
  EXPECT_THAT(runner.set("b", Words{2, 0x3F800000}).result<int32_t>(), ElementsAre(2));
}

TEST(Execution, ShadersOfOneStageShareFunctionsAndGlobals) {
  Runner runner({vertex("int shared_array[]; int twice(int x); int start = twice(4); flat out int result;"
                        "void main() { shared_array[0] = start; result = twice(shared_array[0]) + shared_array[0]; }"),
                 vertex("int shared_array[4]; int twice(int x) { shared_array[x & 3] += 100; return 2 * x; }")});
  EXPECT_THAT(runner.result<int32_t>(), ElementsAre(124));
}

// Each word of the block holds its own number.
TEST(Execution, BlocksAreReadAsStd140LaysThemOut) {
  std::vector<float> numbered(64);
  std::iota(numbered.begin(), numbered.end(), 0.0F);
  Runner runner(R"(uniform int n; struct S { float f; vec2 v; };
    uniform B { float a; vec3 b; float c[2]; S s[2]; mat2x3 m; layout(row_major) mat2x3 r; };
    out float result[9];
    void main() {
      S copy = s[n];
      result = float[](b.z, c[n], s[n].v.y, copy.v.x, m[n][2], r[n].z, r[0][n], r[n].zy[n], (r * vec2(0, 1)).y);
    })");
  runner.bind_block(words_of(numbered)).set("n", 1);
  EXPECT_THAT(runner.result<float>(), ElementsAre(6, 12, 23, 22, 30, 41, 36, 37, 37));
}

TEST(Preprocessor, MacrosConditionsAndLines) {
  Runner runner(
      "#version 330\n#define CAT(a, b) a##b\n#define TWICE(x) (2 * \\\n(x))\n#define self self\nflat out ivec4 "
      "result;\n"
      "#if defined(CAT) && TWICE(3) == 6 || 1 / 0\nconst int self = CAT(1, 2);\n#else\n#error not this\n#endif\n"
      "#line 70 3\nvoid main() { result = ivec4(TWICE(TWICE(self)), __LINE__, __FILE__, __VERSION__); }");
  EXPECT_THAT(runner.result<int32_t>(), ElementsAre(48, 70, 3, 330));
}

TEST(Preprocessor, SourceAsEditorsSaveItGivesTheSameResult) {
  for (const char* text :
       {"\xEF\xBB\xBF#version 330\nflat out int result;\nvoid main() { result = __LINE__; }",
        "#version 330\r\nflat out int result; // caf\xC3\xA9\r\nvoid main() { result = __LINE__; }\r\n",
        "#version 330\rflat out int result;\rvoid main() { result = __LINE__; }"}) {
    EXPECT_THAT(Runner({{ir::Stage::kVertex, text}}).result<int32_t>(), ElementsAre(3));
  }
}

}  // namespace
}  // namespace penumbra::glsl_test
