// Subroutines, pipelines, resource queries and program binaries.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "gl/rejections.hpp"
#include "support/stages.hpp"

namespace gl_support {
namespace {

using testing::ElementsAre;

constexpr const char* kPaints = R"(
  subroutine vec4 Paint(); subroutine void Other();
  layout(index = 3) subroutine(Paint) vec4 red() { return vec4(1, 0, 0, 0); }
  layout(index = 4) subroutine(Paint) vec4 blue() { return vec4(0, 0, 1, 0); }
  layout(index = 6) subroutine(Other) void other() {}
  subroutine uniform Paint paints[2];
  uniform float share = 0.2;
  void main() { gl_FragColor = paints[0]() + share * paints[1](); })";

GLuint use_paints() { return use_stages({{GL_VERTEX_SHADER, kPassThrough}, {GL_FRAGMENT_SHADER, kPaints}}); }

void choose(GLuint first, GLuint second) {
  glUniformSubroutinesuiv(GL_FRAGMENT_SHADER, 2, std::array{first, second}.data());
}

uint32_t plane_color() {
  draw_plane();
  return color_at(1, 1);
}

GLuint separate_program(GLenum type, const char* body) {
  return glCreateShaderProgramv(type, 2, std::array{"#version 460 compatibility\n", body}.data());
}

bool is_linked(GLuint program) {
  GLint linked = 0;
  glGetProgramiv(program, GL_LINK_STATUS, &linked);
  return linked != 0;
}

std::string binary_of(GLuint program) {
  GLint length = 0;
  glGetProgramiv(program, GL_PROGRAM_BINARY_LENGTH, &length);
  std::string bytes(length, '\0');
  glGetProgramBinary(program, length, nullptr, scratch<GLenum>(), bytes.data());
  return bytes;
}

GLuint load_binary(const std::string& bytes) {
  const GLuint program = glCreateProgram();
  glProgramBinary(program, integer_state(GL_PROGRAM_BINARY_FORMATS), bytes.data(), static_cast<GLsizei>(bytes.size()));
  return program;
}

TEST(Subroutines, AChoiceLastsUntilAProgramIsInstalled) {
  const Context context;
  const GLuint program = use_paints();
  EXPECT_EQ(glGetSubroutineIndex(program, GL_FRAGMENT_SHADER, "blue"), 4U);
  EXPECT_EQ(glGetSubroutineUniformLocation(program, GL_FRAGMENT_SHADER, "paints[1]"), 1);
  EXPECT_EQ(plane_color(), 0xFF0000U);
  choose(4, 3);
  EXPECT_EQ(plane_color(), 0x3300FFU);
  glUniform1f(glGetUniformLocation(program, "share"), 0.4F);
  EXPECT_EQ(plane_color(), 0x6600FFU);
  GLuint chosen = 0;
  glGetUniformSubroutineuiv(GL_FRAGMENT_SHADER, 0, &chosen);
  EXPECT_EQ(chosen, 4U);
  glUseProgram(program);
  EXPECT_EQ(plane_color(), 0xFF0000U);
}

TEST(Subroutines, EachContextChoosesForItself) {
  Context first;
  const GLuint program = use_paints();
  choose(4, 4);
  const Context second(Profile::kCompatibility, &first);
  glUseProgram(program);
  choose(3, 4);
  EXPECT_EQ(plane_color(), 0xFF0033U);
  first.make_current();
  EXPECT_EQ(plane_color(), 0x0000FFU);
}

TEST(Subroutines, AComputeShaderChoosesToo) {
  const Context context;
  const GLuint program = use_compute(R"(
    layout(local_size_x = 1) in; buffer Out { uint result; };
    subroutine uint Number(); subroutine uniform Number number;
    subroutine(Number) uint five() { return 5u; } subroutine(Number) uint six() { return 6u; }
    void main() { result = number(); })");
  const GLuint buffer = bind_new_storage(0, 1);
  const GLuint six = glGetSubroutineIndex(program, GL_COMPUTE_SHADER, "six");
  glUniformSubroutinesuiv(GL_COMPUTE_SHADER, 1, &six);
  glDispatchCompute(1, 1, 1);
  EXPECT_THAT(contents_of(buffer), ElementsAre(6));
}

TEST(Pipelines, EachStageKeepsItsOwnUniformsAndSubroutines) {
  const Context context;
  const GLuint vertex = separate_program(GL_VERTEX_SHADER, R"(
    out gl_PerVertex { vec4 gl_Position; }; uniform float share = 1;
    subroutine float Scale(); subroutine uniform Scale scale;
    subroutine(Scale) float none() { return 0; } subroutine(Scale) float whole() { return share; }
    void main() { gl_Position = vec4(gl_Vertex.xy * scale(), 0, 1); })");
  const GLuint fragment = separate_program(GL_FRAGMENT_SHADER, kPaints);
  GLuint pipeline = 0;
  glCreateProgramPipelines(1, &pipeline);
  glNewList(1, GL_COMPILE);
  glBindProgramPipeline(pipeline);  // No list holds it, so it runs at once.
  glEndList();
  glUseProgramStages(pipeline, GL_VERTEX_SHADER_BIT, vertex);
  const GLuint whole = glGetSubroutineIndex(vertex, GL_VERTEX_SHADER, "whole");
  glUniformSubroutinesuiv(GL_VERTEX_SHADER, 1, &whole);
  glUseProgramStages(pipeline, GL_FRAGMENT_SHADER_BIT, fragment);
  choose(4, 3);
  EXPECT_EQ(plane_color(), 0x3300FFU);
  glProgramUniform1f(fragment, glGetUniformLocation(fragment, "share"), 0.6F);
  EXPECT_EQ(plane_color(), 0x9900FFU);
  EXPECT_EQ(glGetError(), GL_NO_ERROR);
}

TEST(Resources, AnIntegerVaryingIsNoOutputOfTheFixedFragmentStage) {
  const Context context;
  use_stages({{GL_VERTEX_SHADER, R"(layout(location = 0) flat out int n;
    void main() { n = 1; gl_Position = gl_Vertex; gl_FrontColor = vec4(1, 1, 1, 0); })"}});
  glEnable(GL_FOG);
  glFogi(GL_FOG_MODE, GL_LINEAR);
  glFogf(GL_FOG_START, -2);
  glFogf(GL_FOG_END, -1);
  glFogfv(GL_FOG_COLOR, std::array{0.0F, 1.0F, 0.0F, 1.0F}.data());
  EXPECT_EQ(plane_color(), 0x00FF00U);
  glClear(GL_COLOR_BUFFER_BIT);
  glEnable(GL_ALPHA_TEST);
  glAlphaFunc(GL_GREATER, 0.5F);
  EXPECT_EQ(plane_color(), 0U);
}

TEST(Resources, AnArrayOfAttributesHasASubscriptOnlyAsAnInput) {
  const Context context;
  const GLuint program = use_stages({{GL_VERTEX_SHADER, "in vec4 a[2]; void main() { gl_Position = a[0] + a[1]; }"}});
  std::array<char, 8> name{};
  glGetActiveAttrib(program, 0, name.size(), nullptr, scratch(), scratch<GLenum>(), name.data());
  EXPECT_STREQ(name.data(), "a");
  glGetProgramResourceName(program, GL_PROGRAM_INPUT, 0, name.size(), nullptr, name.data());
  EXPECT_STREQ(name.data(), "a[0]");
}

TEST(Resources, AStorageBlockListsItsVariables) {
  const Context context;
  const GLuint program = use_compute(R"(
    layout(local_size_x = 1) in; layout(std430, binding = 2) buffer Lights { vec3 sun; vec2 lamps[]; };
    void main() { lamps[1] = sun.xy; })");
  const GLuint index = glGetProgramResourceIndex(program, GL_BUFFER_VARIABLE, "lamps");
  const std::array<GLenum, 5> properties{GL_TYPE, GL_OFFSET, GL_ARRAY_STRIDE, GL_ARRAY_SIZE, GL_NAME_LENGTH};
  std::array<GLint, 5> values{};
  glGetProgramResourceiv(program, GL_BUFFER_VARIABLE, index, 5, properties.data(), 5, nullptr, values.data());
  EXPECT_THAT(values, ElementsAre(GL_FLOAT_VEC2, 16, 8, 0, sizeof "lamps[0]"));
}

TEST(ProgramBinaries, OneDrawsInAnotherContextAndADamagedOneIsRefused) {
  std::string bytes;
  {
    const Context context;
    bytes = binary_of(use_paints());
  }
  const Context context;
  glUseProgram(load_binary(bytes));
  choose(4, 3);
  EXPECT_EQ(plane_color(), 0x3300FFU);
  for (size_t at = 0; at < bytes.size(); ++at) {
    std::string damaged = bytes;
    damaged[at] ^= 1;
    ASSERT_FALSE(is_linked(load_binary(damaged)) || is_linked(load_binary(bytes.substr(0, at)))) << at;
  }
  EXPECT_EQ(glGetError(), GL_NO_ERROR);
}

// Programs keep these in their caches, so every later version must load this one.
TEST(ProgramBinaries, OneOfTheFirstFormatLoads) {
  const Context context;
  using std::string_literals::operator""s;
  glUseProgram(
      load_binary("penumbra-program\1\0\0\0\0\0\0\0\1\0\0\0\4\0\0\0\0\0\0\0\x28\0\0\0"
                  "void main(){gl_FragColor=vec4(0,1,0,1);}\0\0\0\0\0\0\0\0\1\0\0\0\0\0\0\0\xC3\x31\x4F\xD9"s));
  EXPECT_EQ(plane_color(), 0x00FF00U);
}

void use_core_subroutines() {
  use_stages({{GL_VERTEX_SHADER, R"(
    subroutine void A(); subroutine void B(); subroutine uniform A a;
    subroutine(A) void first() {} subroutine(B) void second() {} void main() { a(); })"}});
}

TEST(Rejections, SubroutinesAndPipelines) {
  expect_rejections({
      REJECT(ENUM, glGetSubroutineIndex(kProgram, GL_TEXTURE_2D, "f")),
      REJECT(OPERATION, glGetSubroutineUniformLocation(kEmptyProgram, GL_VERTEX_SHADER, "f")),
      REJECT(VALUE, glGetActiveSubroutineUniformiv(kProgram, GL_VERTEX_SHADER, 0, GL_UNIFORM_SIZE, scratch())),
      REJECT(ENUM, glGetProgramStageiv(kProgram, GL_VERTEX_SHADER, GL_LINK_STATUS, scratch())),
      REJECT(OPERATION, glUniformSubroutinesuiv(GL_GEOMETRY_SHADER, 0, nullptr)),
      REJECT(VALUE, glGetUniformSubroutineuiv(GL_VERTEX_SHADER, 0, scratch<GLuint>())),
      REJECT_AFTER(use_core_subroutines(), VALUE, glUniformSubroutinesuiv(GL_VERTEX_SHADER, 2, scratch<GLuint>())),
      REJECT_AFTER(use_core_subroutines(), VALUE, glUniformSubroutinesuiv(GL_VERTEX_SHADER, 1, &kUnknown)),
      REJECT_AFTER(use_core_subroutines(), OPERATION,
                   glUniformSubroutinesuiv(GL_VERTEX_SHADER, 1, std::array{1U}.data())),
      REJECT(OPERATION, glBindProgramPipeline(kUnknown)),
      REJECT(OPERATION, glUseProgramStages(kUnknown, GL_VERTEX_SHADER_BIT, 0)),
      REJECT(VALUE, glProgramParameteri(kProgram, GL_PROGRAM_SEPARABLE, 2)),
      REJECT(OPERATION, glGetProgramBinary(kProgram, 4, nullptr, scratch<GLenum>(), scratch())),
  });
}

}  // namespace
}  // namespace gl_support
