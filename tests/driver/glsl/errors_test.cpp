// Faulty and oversized shaders are refused with a log that names the place and the cause.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <functional>

#include "glsl/harness.hpp"
#include "glsl/limits.hpp"
#include "support/text.hpp"

namespace penumbra::glsl_test {
namespace {

TEST(CompileLog, GivesLineColumnAndCause) {
  EXPECT_EQ(build({vertex("void main() {\n  float x = missing;\n}")}).log,
            "0:3(13): error: 'missing' is not declared\n");
  EXPECT_EQ(build({vertex("#version 330\n#line 40 2\nvoid main() { int x }")}).log,
            "2:40(21): error: expected ';', not '}'\n");
  EXPECT_EQ(build({vertex("#version 120\n/* two\nlines */ int x = 5 % 2;")}).log,
            "0:3(20): error: operator '%' is not allowed in GLSL 1.20; it needs GLSL 1.30\n");
}

TEST(CompileLog, AWarningLeavesTheShaderUsable) {
  const glsl::CompileResult result =
      glsl::compile("#extension GL_NO_such : enable\nvoid main() {}", ir::Stage::kFragment, Api::kCore);
  EXPECT_NE(result.shader, nullptr);
  EXPECT_EQ(result.log, "0:1(12): warning: extension GL_NO_such is not supported in GLSL 1.10\n");
}

TEST(CompileLog, NamesEachKindOfFault) {
  for (const auto& [text, cause] : std::vector<std::pair<std::string_view, std::string_view>>{
           {"#version 470", "GLSL 4.70 is not supported; this context takes 110, 120"},
           {"#if 1", "#if without #endif"},
           {"#error stop here", "#error stop here"},
           {"#define F(a) a\nF(1, 2)", "macro 'F' takes 1 arguments, not 2"},
           {"#extension GL_NO_such : require", "extension GL_NO_such is not supported"},
           {"/* open", "unterminated comment"},
           {"int x = 09;", "'09' is not a valid number"},
           {"int class;", "'class' is reserved"},
           {"int x; float x;", "'x' is already declared"},
           {"vec3 v = vec3(1) + vec2(1);", "operator '+' cannot take vec3 and vec2"},
           {"vec3 v = vec3(1, 2);", "vec3 needs 3 components, not 2"},
           {"float f = vec2(1).z;", "'z' is not a swizzle of vec2"},
           {"float f = dot(vec2(1), vec3(1));", "no function matches the call dot(vec2, vec3)"},
           {"int a[2]; int b = a[2];", "subscript 2 is out of range for int[2]"},
           {"uniform int n; int a[n];", "must be a constant integer expression"},
           {"uniform int n; void main() { n = 1; }", "'n' is read-only"},
           {"void main() { if (1) discard; }", "a condition must be a bool, not int"},
           {"void main() { break; }", "'break' must be inside a loop or a switch"},
           {"void main() { switch (1) { case 1: case 1: break; } }", "the case label is repeated"},
           {"int f() { return 1.0; }", "'f' must return int, not float"},
           {"in int i;", "must be flat"},
           {"out vec4 c; void main() { gl_FragColor = c = vec4(0); }", "cannot write both"},
           {"#version 300 es\nfloat f;", "no precision is given for float"},
           {"#version 110\nfloat f = 1;", "cannot initialise 'f', of type float, with int"},
       }) {
    expect_refusal(fragment(text), cause);
  }
}

TEST(LinkLog, NamesFaultsWithinAStage) {
  expect_refusal(vertex("void f() {}"), "the vertex shader has no main function");
  expect_refusal(vertex("void f(int); void main() { f(1); }"), "f(int) is called, but no vertex shader defines it");
  expect_refusal(vertex("void f(); void g() { f(); } void f() { g(); } void main() {}"), "recursion is not allowed");
  expect_refusal({vertex("void main() {}"), vertex("void main() {}")}, "main() is defined in more than one");
  expect_refusal({vertex("int g = 1; void main() {}"), vertex("int g = 2;")},
                 "'g' is initialised with different values");
  expect_refusal({vertex("int a[2]; void main() {}"), vertex("int a[]; void f() { a[2] = 1; }")},
                 "another uses element 2");
  expect_refusal(vertex("#version 120\nvoid main() {}"), "does not write gl_Position");
  expect_refusal(
      fragment("layout(location = 1) out vec4 a; layout(location = 0) out vec4 b[2]; void main() { a = b[0]; }"),
      "shares a location");
  expect_refusal({vertex("void main() {}"), geometry("layout(points) in; void main() {}")},
                 "does not declare its output primitive");
}

TEST(LinkLog, NamesFaultsBetweenStages) {
  const auto expect_mismatch = [](const std::string& first, const std::string& second, std::string_view cause) {
    expect_refusal({vertex(first + "void main() {}"), fragment(second + "void main() { gl_FragColor = vec4(v); }")},
                   cause);
  };
  expect_mismatch("", "in float v;", "reads 'v', but the vertex shader declares no such output");
  expect_mismatch("out vec2 v;", "in float v;", "differ in type: vec2 and float");
  expect_mismatch("flat out float v;", "in float v;", "differ in interpolation");
  expect_mismatch("uniform int v;", "uniform float v;", "'v' is declared with different types, int and float");
  expect_mismatch("uniform B { float w; };", "uniform B { float v; };", "block 'B' have different members");
  expect_refusal({vertex("void main() {}"), fragment("#version 100\nvoid main() {}")}, "cannot be linked together");
  expect_refusal({vertex("#version 100\nvoid main() {}")}, "needs both a vertex and a fragment shader",
                 {.api = Api::kEs});
  const std::vector<std::shared_ptr<const glsl::CompiledShader>> uncompiled(1);
  EXPECT_THAT(glsl::link(uncompiled, {}).log, testing::HasSubstr("has not been compiled"));
}

TEST(LinkLog, NamesFaultsOfTransformFeedback) {
  const Source shader = vertex("out float a[2]; out mat4 big[5]; void main() {}");
  expect_refusal({shader}, "'a[2]', which is not an output", {.feedback_varyings = {"a[2]"}});
  expect_refusal({shader}, "'a[1]' more than once", {.feedback_varyings = {"a", "a[1]"}});
  expect_refusal({shader}, "limit of 64 components", {.feedback_varyings = {"big"}, .feedback_interleaved = false});
}

TEST(LinkLog, BlocksOfGlslEs310MayDifferInPrecisionButNotInOrder) {
  const auto stages = [](const std::string& version, const std::string& before, const std::string& after) {
    const auto text = [&](const std::string& precision) {
      return "#version " + version + " es\nuniform " + before + precision + " float f;" + after + "void main() {}";
    };
    return std::vector{vertex(text("highp")), fragment(text("lowp"))};
  };
  EXPECT_EQ(build(stages("310", "B { ", "};")).log, "");
  expect_refusal(stages("300", "B { ", "};"), "different precisions");
  expect_refusal(stages("310", "", ""), "different precisions");
  expect_refusal({stages("310", "B { ", "};")[0], stages("310", "B { layout(row_major) ", "};")[1]}, "row_major");
}

TEST(LinkLog, ResourcesFitUpToTheirLimitsAndNoFurther) {
  const auto expect_limit = [](int limit, std::string_view cause,
                               const std::function<std::vector<Source>(std::string)>& make) {
    EXPECT_EQ(build(make(std::to_string(limit))).log, "");
    expect_refusal(make(std::to_string(limit + 1)), cause);
  };
  const auto reading = [](const std::string& declaration, const std::string& value) {
    return std::vector{vertex(declaration + "void main() { gl_Position.x = " + value + "; }")};
  };
  expect_limit(kMaxStageUniformComponents, "uniform components",
               [&](auto n) { return reading("uniform float u[" + n + "];", "u[gl_VertexID]"); });
  expect_limit(kMaxStageUniformBlocks, "uniform blocks",
               [&](auto n) { return reading("uniform B { float f; } b[" + n + "];", "b[0].f"); });
  expect_limit(kMaxUniformBlockSize / 16, "bytes",
               [&](auto n) { return reading("uniform B { float f[" + n + "]; };", "f[0]"); });
  expect_limit(kMaxVertexAttribs, "no room for attribute",
               [&](auto n) { return reading("in float a[" + n + "];", "a[0]"); });
  expect_limit(kMaxStageTextureUnits, "samplers", [&](auto n) {
    return reading("struct S { sampler1D t; }; uniform S s[" + n + "];", "texture(s[gl_VertexID].t, 0.0).x");
  });
  // OpenGL ES also counts what is declared and not read.
  const auto in_es = [&](const std::string& declaration, const std::string& value) {
    return std::vector{reading("#version 310 es\n" + declaration, value)[0],
                       fragment("#version 310 es\nvoid main() {}")};
  };
  expect_limit(kMaxStageUniformComponents, "uniform components",
               [&](auto n) { return in_es("uniform float u[" + n + "];", "u[" + n + " - 1]"); });
  expect_limit(kMaxStageUniformBlocks, "uniform blocks",
               [&](auto n) { return in_es("uniform B { float f; } b[" + n + "];", "0.0"); });
  expect_limit(kMaxStageStorageBlocks, "storage blocks",
               [&](auto n) { return in_es("buffer B { float f; } b[" + n + "];", "0.0"); });
  expect_limit(kMaxVaryingComponents, "outputs of the vertex shader exceed", [](auto n) {
    return std::vector{vertex("out float v[" + n + "]; void main() {}"),
                       fragment("in float v[" + n + "]; void main() { gl_FragDepth = v[0]; }")};
  });
}

std::string repeated(std::string_view text, size_t count) {
  std::string result;
  for (size_t i = 0; i < count; ++i) result += text;
  return result;
}

using test_text::levels;

TEST(Limits, Size) {
  expect_refusal(vertex(std::string(glsl::kMaxSourceBytes, ' ')), "the source exceeds the limit of 8388608 bytes");
  expect_refusal(vertex("float a[2000000000]; void main() { a[0] = 1; }"), "exceeds the limit of 4000000 steps");
  expect_refusal(vertex("uniform vec4 a[2000000000]; void main() { gl_Position = a[0]; }"),
                 "more than the limit of 4194304 components");
  const std::string doubling = "struct S0 { float f; };" + levels("struct S@ { S$ a, b; };", 40);
  expect_refusal(vertex(doubling + "void main() { S40 s, t; s = t; }"), "exceeds the limit");
  expect_refusal(vertex(doubling + "uniform B { S40 s; float f; }; void main() { gl_Position.x = f; }"), "bytes");
  expect_refusal(vertex("uniform int n; void main() {" + levels("float a@[65536]; a@[n] = 1;", 5) + "}"),
                 "components in arrays");
}

TEST(Limits, CountOnlyWhatAShaderUses) {
  const std::string huge = "struct Huge { mat4 m[65535]; float f[2000000000]; };";
  const std::string doubling = "struct S0 { float f; };" + levels("struct S@ { S$ a, b; };", 40);
  for (const std::string& unused :
       {huge, huge + "uniform Huge u;", huge + "Huge global;", huge + "Huge f(Huge h) { return h; }",
        huge + "layout(std140) uniform Block { Huge member; };", doubling + "uniform S40 s;",
        levels("layout(std140) uniform B@ { float f@; };", 50), levels("uniform sampler2D s@;", 100),
        std::string("in vec4 unread[100]; out vec4 unwritten[65535];")}) {
    Runner runner(unused +
                  "uniform Used { int n; }; flat out int result; void main() { vec4 local[9999999]; result = n; }");
    EXPECT_EQ(runner.bind_block({7, 0, 0, 0}).run(), Words{7}) << unused;
  }
  Runner partly("uniform ivec4 u[65535]; flat out int result; void main() { result = u[1].y; }");
  EXPECT_EQ(uniform(partly.program(), "u").array_size, 2);
  EXPECT_EQ(partly.set("u", {0, 0, 0, 0, 0, 9}).run(), Words{9});
  Runner local("uniform int n; flat out int result; void main() { ivec4 a[65535]; a[n].x = n; result = a[65000].x; }");
  EXPECT_EQ(local.set("n", 65000).run(), Words{65000});
}

TEST(Limits, Nesting) {
  constexpr size_t kDeep = 5000;
  for (const std::string& text :
       {"int x = " + repeated("(", kDeep), "int x = " + repeated("- ", kDeep), "void main() " + repeated("{", kDeep),
        "void main() {" + repeated("if (true) ", kDeep), "int x = " + repeated("a[", kDeep), repeated("#if 1\n", kDeep),
        "#if " + repeated("(", kDeep), "#define F(x) x\n" + repeated("F(", 1001) + repeated(")", 1001),
        "struct S0 { float f; };" + levels("struct S@ { S$ s; };", 1001)}) {
    expect_refusal(vertex(text), "nested deeper than the limit of 1000");
  }
  expect_refusal(vertex("int x = 1" + repeated(" + 1", kDeep) + ";"), "limit of 4000 chained operators");
}

TEST(Macros, ARedefinitionMustHaveItsSpacesInTheSamePlaces) {
  EXPECT_EQ(build({vertex("\n#define A(x)(x + 1)\n#define A(x)   (x \t+ /**/ 1)\nvoid main() {}")}).log, "");
  expect_refusal(vertex("\n#define A (1 + 1)\n#define A (1+1)\n"), "is redefined differently");
}

TEST(Limits, MacroExpansion) {
  expect_refusal(vertex("#define M0 x\n" + levels("#define M@ M$ M$ M$ M$ M$ M$ M$ M$\n", 40) + "M40"),
                 "the source and its macros exceed the limit");
}

TEST(Limits, Inlining) {
  const std::string start = "uniform float u; void f0() { gl_Position.x += u; }";
  expect_refusal(vertex(start + levels("void f@() { f$(); f$(); }", 60) + "void main() { f60(); }"),
                 "with every call inlined");
  expect_refusal(vertex(start + levels("void f@() { f$(); }", 7000) + "void main() { f7000(); }"),
                 "nested deeper than the limit");
}

TEST(Limits, LargeShadersBelowThemWork) {
  Runner chain("uniform int n; flat out int result; void main() { result = n" + repeated(" + n", 900) + "; }");
  EXPECT_EQ(chain.set("n", 2).run(), Words{1802});
  Runner calls("uniform int n; flat out int result; int f0() { return n; }" +
               levels("int f@() { return f$() + 1; }", 200) + "void main() { result = f200(); }");
  EXPECT_EQ(calls.set("n", 2).run(), Words{202});
  Runner branches("uniform int n; flat out int result; void main() {" + levels("if (n == @) result = -@; else ", 150) +
                  "result = 0; }");
  EXPECT_THAT(branches.set("n", 140).result<int32_t>(), testing::ElementsAre(-140));
}

}  // namespace
}  // namespace penumbra::glsl_test
