// What a linked program tells the API and the pipeline.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "glsl/harness.hpp"
#include "glsl/language.hpp"
#include "ir/shader.hpp"

namespace penumbra::glsl_test {
namespace {

using testing::ElementsAre;
using testing::Field;

template <typename Record>
std::vector<std::string> names_of(const std::vector<Record>& records) {
  std::vector<std::string> names;
  for (const Record& record : records) names.push_back(record.name);
  return names;
}

TEST(Interface, OnlyWhatMainReachesIsActive) {
  const glsl::LinkedProgram program = built({vertex(R"(in vec4 position, idle; uniform float used, unused, elsewhere;
    float never_called() { return elsewhere + idle.x; }
    void main() { gl_Position = position * used * gl_VertexID; })")});
  EXPECT_THAT(names_of(program.uniforms), ElementsAre("used"));
  EXPECT_THAT(names_of(program.inputs), ElementsAre("position", "gl_VertexID"));
  EXPECT_EQ(program.inputs[1].location, -1);
}

TEST(Interface, StagesShareUniformsAndStructuresAreListedByMember) {
  const std::string light = "struct Light { vec3 colour; float weights[2]; }; uniform Light lights[2];";
  const glsl::LinkedProgram program =
      built({vertex(light + "uniform bool on = true; void main() { gl_Position.x = lights[1].weights[int(on)]; }"),
             fragment(light + "void main() { gl_FragColor.rgb = lights[0].colour; }")});
  EXPECT_THAT(names_of(program.uniforms),
              ElementsAre("lights[0].colour", "lights[0].weights", "lights[1].colour", "lights[1].weights", "on"));
  const glsl::Uniform& weights = uniform(program, "lights[1].weights");
  EXPECT_EQ(weights.array_size, 2);
  EXPECT_EQ(weights.word_offset, 8);
  EXPECT_EQ(weights.stages, glsl::stage_bit(ir::Stage::kVertex) | glsl::stage_bit(ir::Stage::kFragment));
  EXPECT_EQ(program.default_block.at(uniform(program, "on").word_offset), 1);
}

TEST(Interface, BlocksFollowStd140) {
  const glsl::LinkedProgram program = built({vertex(R"(struct S { int i; bvec2 b; };
    layout(std140) uniform Block { float a; vec2 b; vec3 c; float d; S s; float e[2]; layout(row_major) mat2x3 m; vec2 f; } blocks[2];
    layout(packed) uniform Idle { float idle; };
    void main() { gl_Position.x = blocks[1].a; })")});
  EXPECT_THAT(names_of(program.blocks), ElementsAre("Block[0]", "Block[1]"));
  EXPECT_EQ(program.blocks[1].size_bytes, 144);
  std::vector<uint32_t> offsets;
  for (const uint32_t index : program.blocks[1].members) offsets.push_back(program.uniforms[index].byte_offset);
  EXPECT_THAT(offsets, ElementsAre(0, 8, 16, 28, 32, 40, 48, 80, 128));
  EXPECT_EQ(uniform(program, "Block.e").array_stride_bytes, 16);
  EXPECT_TRUE(uniform(program, "Block.m").row_major);
}

TEST(Interface, OnlySamplersThatAreLookedUpCount) {
  const glsl::LinkedProgram program =
      built({fragment(R"(struct Light { float power; sampler2D map; }; uniform Light lights[2];
    uniform samplerCube sky[3]; uniform int n;
    vec4 shade(Light light) { light.power *= 2; return texture(light.map, vec2(light.power)); }
    void main() { gl_FragColor = shade(lights[n]) + texture(sky[2], vec3(1)); if (false) texture(sky[0], vec3(1)); })")});
  const auto at = [](uint32_t word) { return Field(&glsl::Sampler::unit_word, word); };
  EXPECT_THAT(program.samplers, ElementsAre(at(1), at(3), at(6)));
  EXPECT_EQ(program.samplers[2].type.shape, glsl::SamplerShape::kCube);
}

TEST(Interface, OnlyBuiltInStateThatIsReadIsRefreshed) {
  const glsl::LinkedProgram program =
      built({vertex("#version 120\nvoid main() { gl_Position = ftransform() + gl_LightSource[2].diffuse; }")});
  ASSERT_EQ(program.builtin_uniforms.size(), 2);
  EXPECT_EQ(program.builtin_uniforms[0].state, glsl::BuiltinState::kModelViewProjectionMatrix);
  EXPECT_EQ(program.builtin_uniforms[1].state, glsl::BuiltinState::kLightDiffuse);
  EXPECT_EQ(program.builtin_uniforms[1].index, 2);
  EXPECT_EQ(program.builtin_uniforms[1].word_offset, uniform(program, "gl_LightSource[2].diffuse").word_offset);
}

TEST(Interface, LayoutsOutrankBindingsAndTheRestFillTheGaps) {
  const glsl::LinkedProgram program = built(
      {vertex(
           "layout(location = 1) in vec4 a; in vec4 b, c; in mat4 m; void main() { gl_Position = m * (a + b + c); }"),
       fragment("out vec4 first, second; out float others[2]; void main() { first = second = vec4(others[1] = 1); }")},
      {.attribute_bindings = {{"a", 9}, {"b", 4}}, .fragment_bindings = {{"first", {0, 0}}, {"second", {0, 1}}}});
  const auto at = [](int location) { return Field(&glsl::InterfaceVariable::location, location); };
  EXPECT_THAT(program.inputs, ElementsAre(at(1), at(4), at(0), at(5)));
  EXPECT_EQ(program.outputs[2].location, 1);
  const ir::Shader& shader = *program.shader(ir::Stage::kFragment);
  EXPECT_TRUE(shader.writes[ir::slot::kSecondFragColor]);
  EXPECT_TRUE(shader.writes[ir::slot::kFragColor + 8]);
}

TEST(Interface, VaryingsTakeSlotsOnlyIfReadOrCaptured) {
  const glsl::LinkedProgram program = built(
      {vertex("out vec4 unread; out V { flat int i; noperspective centroid vec2 v; } o; out float captured[3];"
              "void main() { unread = vec4(1); o.i = 1; o.v = vec2(2); captured[2] = 3; gl_Position = unread; }"),
       fragment("in V { flat int i; noperspective centroid vec2 v; }; void main() { gl_FragColor = vec4(v, i, 1); }")},
      {.feedback_varyings = {"captured[2]", "V.v", "gl_Position"}, .feedback_interleaved = false});
  constexpr ir::Slot kFirst = ir::slot::kVarying;
  EXPECT_THAT(program.feedback[0].slots, ElementsAre(kFirst + 5));
  EXPECT_THAT(program.feedback[1].slots, ElementsAre(kFirst + 1, kFirst + 2));
  EXPECT_EQ(program.feedback[2].slots[0], ir::slot::kPosition);
  EXPECT_EQ(program.feedback[2].buffer, 2);
  EXPECT_EQ(program.interpolation[kFirst], ir::Interpolation::kFlat);
  EXPECT_EQ(program.interpolation[kFirst + 2], ir::Interpolation::kNoPerspectiveCentroid);
  EXPECT_FALSE(program.shader(ir::Stage::kVertex)->writes[kFirst + 6]);
}

TEST(Interface, GeometryInputsTakeThePrimitivesSize) {
  const glsl::LinkedProgram program =
      built({vertex("out float v; void main() { v = 1; }"),
             geometry("in float v[]; void copy() { gl_Position = vec4(v[3]); }"),
             geometry("layout(lines_adjacency) in; layout(points, max_vertices = 5) out;"
                      "void copy(); void main() { copy(); EmitVertex(); }")});
  EXPECT_EQ(program.geometry.input, glsl::GeometryInput::kLinesAdjacency);
  EXPECT_EQ(program.geometry.max_vertices, 5);
  EXPECT_THAT(
      program.shader(ir::Stage::kGeometry)->code,
      testing::Contains(ir::Instruction{.op = ir::Op::kInput, .detail = ir::slot::kVarying + (3 * ir::slot::kCount)}));
}

TEST(Interface, ShadersMayEnableExactlyTheExtensionsThatTheTableGivesTheirLanguage) {
  for (const Extension& extension : extensions()) {
    for (const auto& [api, version, first] :
         {std::tuple(Api::kCore, 330, extension.first_glsl), std::tuple(Api::kEs, 100, extension.first_glsl_es)}) {
      const std::string name(extension.name);
      const std::string source =
          "#version " + std::to_string(version) + "\n#extension " + name + " : require\nint defined_as = " + name + ";";
      const bool compiles = glsl::compile(source, ir::Stage::kVertex, api).shader != nullptr;
      EXPECT_EQ(compiles, first != 0 && first <= version && extension.is_in(api)) << source;
    }
  }
}

}  // namespace
}  // namespace penumbra::glsl_test
