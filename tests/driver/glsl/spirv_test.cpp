// A shader gives the same results through SPIR-V as from its source, and no module does more harm than to fail.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <numeric>
#include <random>

#include "glsl/harness.hpp"
#include "spirv/translate.hpp"
#include "support/spirv_tools.hpp"

namespace penumbra::glsl_test {
namespace {

constexpr std::string_view kHead =
    "#version 460\nlayout(location = 0) uniform int n;\nlayout(location = 0, xfb_offset = 0) out ivec4 result;\n";

constexpr std::string_view kControlFlow = R"(
  int search(inout int seen[4], int limit) {
    for (int i = 0; i < 4; ++i) {
      if (i == limit) continue;
      int j = 0;
      do { if (++j * i > limit + 2) return j; seen[i] += j; } while (j < 3 && seen[0] != 1);
      if (seen[i] > 7) break;
    }
    return -1;
  }
  void main() {
    int seen[4] = {0, 1, 2, 3};
    int a = n, b = 1;
    for (int i = 0; i < n; ++i) {
      switch (i % 5) { case 3: b += 2; default: b *= 3; case 0: break; case 1: continue; case 2: if (a > 4) break; a -= 9; }
      int swapped = a; a = b; b = swapped;
    }
    result = ivec4(search(seen, n), seen[n & 3], a, b);
  })";

constexpr std::string_view kArithmetic = R"(
  struct Pair { vec2 v; double d; };
  layout(std140, binding = 0) uniform U { layout(row_major) mat2x3 m; layout(offset = 96) ivec2 list[2][2]; };
  void main() {
    uvec2 u = uvec2(n, -n) >> 1, carry;
    Pair p = Pair(vec2(n, 2.5), 1e9lf + n);
    int exponent;
    frexp(p.v.x, exponent);
    bvec2 less = lessThan(p.v, vec2(3));
    result.x = int(uaddCarry(u, u.yx * 3u, carry).x + carry.y) + findMSB(-n) + exponent;
    result.y = int(mod(p.d, 7.0)) + int(dot(mix(p.v, p.v.yx, not(less)), vec2(2, 4))) + (any(less) && n != 1 ? 100 : 0);
    result.zw = list[n & 1][1] / (n - 9) + floatBitsToInt(m[n & 1].zx) + int(packUnorm4x8(vec4(n) / 8.0));
  })";

Source translated(std::span<const uint32_t> module, const std::map<uint32_t, uint32_t>& constants = {}) {
  const spirv::Translation translation = spirv::translate(module, {ir::Stage::kVertex, "main", constants});
  EXPECT_EQ(translation.log, "");
  return {ir::Stage::kVertex, translation.text, glsl::Origin::kSpirv};
}

TEST(Spirv, GivesTheResultsOfItsSource) {
  Words block(64);
  std::iota(block.begin(), block.end(), 1000);
  for (const std::string_view body : {kControlFlow, kArithmetic}) {
    const std::string text = std::string(kHead) + std::string(body);
    Runner direct(text);
    for (const bool optimised : {false, true}) {
      Runner indirect({translated(test_spirv::compiled(text, "vert", optimised))});
      for (uint32_t n = 0; n < 9; ++n) {
        EXPECT_EQ(indirect.bind_block(block).set(0, Words{n}).run(), direct.bind_block(block).set(0, Words{n}).run())
            << n << body;
      }
    }
  }
}

TEST(Spirv, SpecializationReachesTheSizesOfArrays) {
  const std::vector<uint32_t> module = test_spirv::compiled(std::string(kHead) + R"(
    layout(constant_id = 7) const int size = 2; layout(constant_id = 8) const float scale = 1.0;
    void main() { int a[size + 1]; a[size] = 5; result = ivec4(a.length(), a[size], scale * 4.0, 0); })",
                                                            "vert");
  EXPECT_THAT(Runner({translated(module)}).run(), testing::ElementsAre(3, 5, 4, 0));
  EXPECT_THAT(Runner({translated(module, {{7, 9}, {8, std::bit_cast<uint32_t>(2.5F)}})}).run(),
              testing::ElementsAre(10, 5, 10, 0));
  EXPECT_TRUE(spirv::translate(module, {ir::Stage::kVertex, "main", {{9, 0}}}).lacks_what_was_named);
  EXPECT_TRUE(spirv::translate(module, {ir::Stage::kFragment, "main"}).lacks_what_was_named);
}

TEST(Spirv, NamesWhatItCannotTake) {
  const auto log_of = [](const std::string& rest) {
    const std::string head = R"(OpCapability Shader OpMemoryModel Logical GLSL450 OpEntryPoint Vertex %main "main"
      %void = OpTypeVoid %function = OpTypeFunction %void %long = OpTypeInt 64 0 %one = OpConstant %long 1
      %main = OpFunction %void None %function %first = OpLabel )";
    return spirv::translate(test_spirv::assembled(head + rest + " OpFunctionEnd"), {ir::Stage::kVertex, "main"}).log;
  };
  EXPECT_EQ(log_of("%two = OpIAdd %long %one %one OpReturn"), "error: integers of 64 bits are not supported\n");
  EXPECT_THAT(log_of("OpBranch %first"), testing::HasSubstr("is not structured"));
}

TEST(Spirv, ADamagedModuleFailsWithALogOrLinks) {
  const std::vector<uint32_t> whole =
      test_spirv::compiled(std::string(kHead) + std::string(kControlFlow), "vert", true);
  std::mt19937 random(1);
  int refused = 0;
  for (int round = 0; round < 400; ++round) {
    std::vector<uint32_t> module = whole;
    module[random() % module.size()] = round % 2 == 0 ? random() % 200 : module[random() % module.size()];
    const spirv::Translation translation = spirv::translate(module, {ir::Stage::kVertex, "main"});
    ASSERT_NE(translation.text.empty(), translation.log.empty());
    const glsl::LinkResult result = build({{ir::Stage::kVertex, translation.text, glsl::Origin::kSpirv}});
    ASSERT_NE(result.program == nullptr, result.log.empty());
    refused += result.program == nullptr ? 1 : 0;
  }
  EXPECT_GT(refused, 200);
}

}  // namespace
}  // namespace penumbra::glsl_test
