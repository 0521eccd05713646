// ARB_vertex_program and ARB_fragment_program.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <string>

#include "support/gl_context.hpp"

namespace gl_support {
namespace {

constexpr GLenum kVertex = GL_VERTEX_PROGRAM_ARB, kFragment = GL_FRAGMENT_PROGRAM_ARB;

void load(const std::string& text) {
  const GLenum target = text.starts_with("!!ARBvp") ? kVertex : kFragment;
  glProgramStringARB(target, GL_PROGRAM_FORMAT_ASCII_ARB, static_cast<GLsizei>(text.size()), text.data());
  glEnable(target);
}

uint32_t drawn_color() {
  draw_plane();
  return color_at(8, 8);
}

TEST(AssemblyPrograms, ComputeEachInstruction) {
  const Context context;
  const std::vector<std::pair<const char*, uint32_t>> cases{
      {"ABS r, {-1, 0.2, -0.4}", 0xFF3366},
      {"MAD r, {0.2, 0.4, 1}, 0.5, {0.1, 0.2, 0.1}", 0x336699},
      {"CMP r, {-1, 0, 1}, 1, 0.2", 0xFF3333},
      {"DPH r, {1, 0, 0, 7}, {0.2, 9, 9, 0.2}", 0x666666},
      {"DST r, {9, 0.4, 0.2}, {9, 0.5}", 0xFF3333},
      {"LIT r, {0.2, 0, 9, 0}", 0xFF33FF},
      {"LRP r, {0, 0.4, 1}, 1, 0", 0x0066FF},
      {"POW r, {0.04}.x, {0.5}.x", 0x333333},
      {"RSQ r, {-25}.x", 0x333333},
      {"SGE r, {0, 1, 2}, 1", 0x00FFFF},
      {"SWZ r, {0.2, -0.4}, -y, 1, x, 0", 0x66FF33},
      {"XPD r, {1, 0, 0}, {0, 1, 0}", 0x0000FF},
      {"MOV r, {0.2, 0.4, 0.6}; MOV r.xy, r.yxzw", 0x663399},
      {"ADD_SAT r, 3, 0; MUL r, r, 0.2", 0x333333},
      {"MOV r, 1; KIL {0, 0, -1}", 0x000000},
  };
  for (const auto& [code, color] : cases) {
    glClear(GL_COLOR_BUFFER_BIT);
    load(std::string("!!ARBfp1.0 TEMP r; ") + code + "; MOV result.color, r; END");
    EXPECT_EQ(drawn_color(), color) << code;
  }
}

TEST(AssemblyPrograms, FollowTheirParametersAndTheFixedState) {
  const Context context;
  load(R"(!!ARBvp1.0
    OPTION ARB_position_invariant;
    PARAM whole[] = { program.env[3..4], program.local[900], {1, 0, 1} };
    PARAM parts[] = { state.matrix.program[2].transpose.row[3], state.light[1].attenuation };
    ADDRESS a;
    ARL a.x, vertex.attrib[6].x;
    ADD result.color, whole[a.x + 1], parts[a.x];
    END)");
  glProgramEnvParameter4fARB(kVertex, 4, 0.2F, 0, 0, 1);
  glProgramLocalParameter4fARB(kVertex, 900, 0, 0, 0.6F, 1);
  glMatrixMode(GL_MATRIX2_ARB);
  glTranslatef(0, 0.4F, 0);
  EXPECT_EQ(drawn_color(), 0x336600U);
  glVertexAttrib1f(6, 1.5F);
  EXPECT_EQ(drawn_color(), 0xFF0099U);
  glDisable(kVertex);
  EXPECT_EQ(drawn_color(), 0xFFFFFFU);
}

TEST(AssemblyPrograms, MayTakeThePositionFromAnyArray) {
  const Context context;
  load("!!ARBvp1.0 MOV result.position, vertex.attrib[6]; MOV result.color, {0, 1, 0, 1}; END");
  const std::array<float, 6> corners{-1, -1, 3, -1, -1, 3};
  glVertexAttribPointer(6, 2, GL_FLOAT, GL_FALSE, 0, corners.data());
  glEnableVertexAttribArray(6);
  glDrawArrays(GL_TRIANGLES, 0, 3);
  EXPECT_EQ(color_at(8, 8), 0x00FF00U);
}

TEST(AssemblyPrograms, FillOnlyTheStagesThatGlslLeaves) {
  const Context context;
  const std::array<uint8_t, 4> texel{0, 0x66, 0, 0xFF};
  bind_new_texture(GL_RGBA8, 1, 1, GL_RGBA, GL_UNSIGNED_BYTE, texel.data(), GL_NEAREST);
  load("!!ARBfp1.0 TEMP t; TXP t, fragment.texcoord, texture[0], 2D; ADD result.color, t, fragment.color; END");
  use_program("void main() { gl_Position = gl_Vertex; gl_FrontColor = vec4(0.2, 0, 0, 1); }", "");
  EXPECT_EQ(drawn_color(), 0x336600U);
  use_program(kPassThrough, "void main() { gl_FragColor = vec4(0, 0, 1, 1); }");
  EXPECT_EQ(drawn_color(), 0x0000FFU);
}

TEST(AssemblyPrograms, AreCompiledIntoDisplayLists) {
  const Context context;
  glNewList(1, GL_COMPILE);
  load("!!ARBfp1.0 MOV result.color, program.local[1]; END");
  glProgramLocalParameter4dvARB(kFragment, 1, std::array{0.2, 0.4, 0.6, 1.0}.data());
  glEndList();
  EXPECT_EQ(drawn_color(), 0xFFFFFFU);
  glCallList(1);
  EXPECT_EQ(drawn_color(), 0x336699U);
}

TEST(AssemblyPrograms, ThatAreRefusedSayWhereAndLeaveTheOldOne) {
  const Context context;
  glEnable(kFragment);
  draw_plane();
  EXPECT_EQ(glGetError(), GL_INVALID_OPERATION);
  load("!!ARBfp1.0 MOV result.color, 0.2; END");
  // The fault is at the bar.
  for (std::string text :
       {"|!!ARBfp2.0 END", "!!ARBfp1.0 MOV result.color, |r; END", "!!ARBfp1.0 TEMP a, |a; END",
        "!!ARBfp1.0 TEMP |MOV; END", "!!ARBfp1.0 PARAM p = program.env[|256]; END", "!!ARBfp1.0 |ARL a.x, 1; END",
        "!!ARBfp1.0 TEMP a;|", "!!ARBfp1.0 OPTION ARB_fog_exp; OPTION |ARB_fog_linear; END",
        "!!ARBfp1.0 TEMP a; MOV a.|xg, a; END",
        "!!ARBfp1.0 TEMP a; TEX a, a, texture, 2D; TEX a, a, texture, |3D; END"}) {
    const size_t bar = text.find('|');
    load(text.erase(bar, 1));
    EXPECT_EQ(glGetError(), GL_INVALID_OPERATION) << text;
    EXPECT_EQ(integer_state(GL_PROGRAM_ERROR_POSITION_ARB), static_cast<GLint>(bar)) << text;
    EXPECT_THAT(reinterpret_cast<const char*>(glGetString(GL_PROGRAM_ERROR_STRING_ARB)),
                testing::StartsWith("line 1: "));
  }
  EXPECT_EQ(drawn_color(), 0x333333U);
}

}  // namespace
}  // namespace gl_support
