// A linked program of GLSL 4 lists its resources at the places that the specification gives them.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "glsl/harness.hpp"
#include "ir/shader.hpp"

namespace penumbra::glsl_test {
namespace {

using testing::ElementsAre;
using testing::FieldsAre;

template <typename Record, typename Describe>
auto described(const std::vector<Record>& records, Describe describe) {
  std::vector<decltype(describe(records[0]))> descriptions;
  for (const Record& record : records) descriptions.push_back(describe(record));
  return descriptions;
}

TEST(StorageBlocks, FollowStd430AndListTheFirstElementOfTheirArrays) {
  const glsl::LinkedProgram program = built({modern(ir::Stage::kCompute, R"(layout(local_size_x = 1) in;
    struct S { vec2 v; mat2 m; };
    layout(std430, binding = 3) buffer B { float f[3]; dvec3 d; layout(offset = 80, align = 32) int i; S s[]; } b[2];
    void main() { b[1].i = b[0].s.length(); })")});
  EXPECT_THAT(described(program.buffer_variables,
                        [](const glsl::Uniform& u) {
                          return std::tuple(u.name, u.byte_offset, u.array_stride_bytes + u.matrix_stride_bytes,
                                            u.top_level_array_stride_bytes);
                        }),
              ElementsAre(FieldsAre("B.f", 0, 4, 0), FieldsAre("B.d", 32, 0, 0), FieldsAre("B.i", 96, 0, 0),
                          FieldsAre("B.s[0].v", 104, 0, 24), FieldsAre("B.s[0].m", 112, 8, 24)));
  EXPECT_THAT(described(program.storage_blocks,
                        [](const glsl::Block& b) { return std::tuple(b.name, b.binding, b.size_bytes); }),
              ElementsAre(FieldsAre("B[0]", 3, 128), FieldsAre("B[1]", 4, 128)));
}

TEST(Blocks, NeedNoPaddingAfterTheLastPartOfAGivenStride) {
  const glsl::LinkedProgram program = built({{ir::Stage::kVertex, R"(#version 460
    layout(binding = 0) uniform A { vec4 a[3 : 32]; }; layout(binding = 1) uniform B { layout(matrix_stride = 32) mat2 b; };
    void main() { gl_Position = a[2] + b[1].x; })",
                                              glsl::Origin::kSpirv}},
                                            {.separable = true});
  EXPECT_THAT(described(program.blocks, [](const glsl::Block& b) { return b.size_bytes; }), ElementsAre(80, 48));
}

TEST(AtomicCounters, FollowOneAnotherInTheirBinding) {
  const glsl::LinkedProgram program =
      built({modern(ir::Stage::kVertex, R"(layout(binding = 2, offset = 8) uniform atomic_uint;
    layout(binding = 2) uniform atomic_uint a[2], b; layout(binding = 1) uniform atomic_uint c;
    void main() { atomicCounter(a[1]); atomicCounter(b); atomicCounter(c); })")});
  EXPECT_EQ(uniform(program, "b").byte_offset, 16);
  EXPECT_EQ(uniform(program, "b").atomic_buffer, 1);
  EXPECT_THAT(
      described(program.atomic_buffers, [](const glsl::Block& b) { return std::pair(b.binding, b.size_bytes); }),
      ElementsAre(FieldsAre(1, 4), FieldsAre(2, 20)));
}

TEST(Inputs, KeepTheSubscriptOfTheirVertexWhichTakesNoLocation) {
  const glsl::LinkedProgram program = built({modern(ir::Stage::kGeometry, R"(
    layout(lines) in; layout(points, max_vertices = 1) out;
    layout(location = 1) in vec4 plain[]; layout(location = 4) in float grid[][3];
    void main() { gl_Position = plain[0] * grid[1][2]; })")},
                                            {.separable = true});
  EXPECT_THAT(described(program.inputs,
                        [](const glsl::InterfaceVariable& v) {
                          return std::tuple(v.name, v.array_size, v.location, v.location_stride);
                        }),
              ElementsAre(FieldsAre("plain", 2, 1, 0), FieldsAre("grid[0]", 3, 4, 1), FieldsAre("grid[1]", 3, 4, 1)));
}

TEST(AtomicCounters, TakeNoOffsetFromALayoutWithoutAType) {
  const glsl::LinkedProgram program = built({vertex(R"(#version 140
    #extension GL_ARB_shader_atomic_counters : require
    layout(binding = 2, offset = 4) uniform; layout(binding = 2) uniform atomic_uint a;
    void main() { atomicCounter(a); })")});
  EXPECT_EQ(uniform(program, "a").byte_offset, 0);
}

TEST(Layouts, ComeToOldVersionsWithTheStagesThatNeedThem) {
  const glsl::LinkedProgram program = built({{ir::Stage::kTessControl, R"(#version 110
    #extension GL_ARB_tessellation_shader : require
    layout(vertices = 2) out; void main() { gl_TessLevelInner[0] = 1.0; })"}},
                                            {.api = Api::kCompat, .separable = true});
  EXPECT_EQ(program.shader(ir::Stage::kTessControl)->vertices_out, 2);
}

TEST(CubeArrays, BringTheirLookUpsToOldVersions) {
  const std::string start = "#version 110\n#extension GL_ARB_texture_cube_map_array : require\n";
  EXPECT_EQ(built({fragment(start + "uniform samplerCubeArray s; void main() { gl_FragColor = texture(s, vec4(1)); }")})
                .samplers.size(),
            1);
  expect_refusal(fragment(start + "uniform sampler2D s; vec4 v = texture(s, vec2(1));"), "no function matches");
}

TEST(UniformLocations, GoAroundThoseThatLayoutsName) {
  const glsl::LinkedProgram program = built({modern(ir::Stage::kVertex, R"(layout(location = 1) uniform float unused;
    layout(location = 4) uniform struct { mat4 m; float a[2]; } s; uniform float free[2];
    layout(binding = 5) uniform sampler2D t[2];
    void main() { gl_Position = s.m[0] * free[1] * textureLod(t[1], vec2(0), 0); })")});
  EXPECT_THAT(described(program.uniforms, [](const glsl::Uniform& u) { return std::pair(u.name, u.location); }),
              ElementsAre(FieldsAre("s.m", 4), FieldsAre("s.a", 5), FieldsAre("free", 2), FieldsAre("t", 7)));
  EXPECT_THAT(program.inactive_locations, ElementsAre(1));
  EXPECT_EQ(program.default_block[program.samplers[0].unit_word], 6);
}

TEST(Feedback, FollowsItsLayoutQualifiers) {
  const glsl::LinkedProgram program = built({modern(ir::Stage::kVertex, R"(layout(xfb_buffer = 1, xfb_stride = 64) out;
    layout(xfb_offset = 0) out B { float f; double d; } b; out float left_out;
    layout(xfb_buffer = 0, xfb_offset = 12) out vec2 v; void main() {})")},
                                            {.feedback_varyings = {"left_out"}});
  EXPECT_THAT(described(program.feedback,
                        [](const glsl::FeedbackVarying& v) { return std::tuple(v.name, v.buffer, v.byte_offset); }),
              ElementsAre(FieldsAre("v", 0, 12), FieldsAre("B.f", 1, 0), FieldsAre("B.d", 1, 8)));
  EXPECT_THAT(program.feedback_buffers,
              ElementsAre(FieldsAre(20, 0), FieldsAre(64, 0), FieldsAre(0, 0), FieldsAre(0, 0)));
}

TEST(SeparablePrograms, MeetByLocationOrByNameInAnyOrder) {
  const auto separate = [](ir::Stage stage, std::string_view text) {
    return built({modern(stage, text)}, {.separable = true});
  };
  const glsl::LinkedProgram producer =
      separate(ir::Stage::kVertex,
               "layout(location = 2, component = 1) out float x; out vec2 a; out float b; void main() { x = b = 1; }");
  const glsl::LinkedProgram consumer = separate(
      ir::Stage::kFragment,
      "in float b; in vec2 a; layout(location = 2, component = 1) in float y; out float c; void main() { c = y + b; }");
  const auto varyings = [](const std::array<bool, ir::slot::kCount>& slots) {
    return std::vector(slots.begin() + ir::slot::kVarying, slots.begin() + ir::slot::kPointCoord);
  };
  EXPECT_EQ(varyings(producer.shader(ir::Stage::kVertex)->writes),
            varyings(consumer.shader(ir::Stage::kFragment)->reads));
  EXPECT_TRUE(consumer.shader(ir::Stage::kFragment)->reads[ir::slot::kVarying + 9]);
  EXPECT_EQ(producer.output_signature, consumer.input_signature);
  EXPECT_NE(producer.output_signature, separate(ir::Stage::kFragment, "in float b; void main() {}").input_signature);
}

}  // namespace
}  // namespace penumbra::glsl_test
