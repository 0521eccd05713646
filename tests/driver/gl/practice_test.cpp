// Corners that the specification leaves open or that are easy to miss, and that programs rely on.
#include <gtest/gtest.h>

#include "support/gl_context.hpp"

namespace gl_support {
namespace {

TEST(Practice, EnableSwitchesVertexArraysToo) {
  const Context context;
  const std::array<float, 6> corners{-1, -1, 3, -1, -1, 3};
  glVertexPointer(2, GL_FLOAT, 0, corners.data());
  glEnable(GL_VERTEX_ARRAY);
  glDrawArrays(GL_TRIANGLES, 0, 3);
  EXPECT_EQ(color_at(20, 20), 0xFFFFFFU);
}

TEST(Practice, AFenceIsSignalledAfterFinish) {
  const Context context;
  for (int round = 0; round < 200; ++round) {
    draw_plane();
    GLsync fence = glFenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0);
    glFinish();
    ASSERT_EQ(glClientWaitSync(fence, 0, 0), GL_ALREADY_SIGNALED);
  }
}

TEST(Practice, ALineFromOneSideOfAPixelToAnotherDrawsThePixelsBetween) {
  const Context context;
  glOrtho(0, Context::kSide, 0, Context::kSide, -1, 1);
  for (const auto& [from, to] : {std::pair(10.0F, 20.0F), std::pair(20.0F, 10.0F)}) {
    glClear(GL_COLOR_BUFFER_BIT);
    glBegin(GL_LINES);
    glVertex2f(from, 4.5F);
    glVertex2f(to, 4.5F);
    glEnd();
    for (int x = 8; x < 22; ++x) EXPECT_EQ(color_at(x, 4) != 0, x >= 10 && x < 20) << x;
  }
}

TEST(Practice, MinAndMaxDropANanOnEitherSide) {
  const Context context;
  use_program(kPassThrough, R"(uniform float zero = 0, one = 1;
    void main() { float nan = zero / zero; gl_FragColor = vec4(min(one, nan), max(one, nan), min(nan, one) * max(nan, one), 1); })");
  draw_plane();
  EXPECT_EQ(color_at(0, 0), 0xFFFFFFU);
}

TEST(Practice, AnUnusedUniformWithAnInitialiserHasALocation) {
  const Context context;
  const GLuint program =
      use_program(kPassThrough, "uniform int given = 3, plain; void main() { gl_FragColor = vec4(1); }");
  EXPECT_GE(glGetUniformLocation(program, "given"), 0);
  EXPECT_EQ(glGetUniformLocation(program, "plain"), -1);
}

TEST(Practice, ClipPlanesMeetThePositionOfAShaderThatWritesNoClipVertex) {
  const Context context;
  use_program("#version 130\nvoid main() { gl_Position = gl_Vertex; }", "void main() { gl_FragColor = vec4(1); }");
  glClipPlane(GL_CLIP_PLANE0, std::array<double, 4>{1, 0, 0, 0}.data());
  glEnable(GL_CLIP_PLANE0);
  glMatrixMode(GL_PROJECTION);
  glScalef(-1, 1, 1);
  draw_plane();
  EXPECT_EQ(color_at(2, 9), 0U);
  EXPECT_EQ(color_at(30, 9), 0xFFFFFFU);
}

TEST(Practice, AShaderSeesTheMaterialFromBeforeItsPrimitive) {
  const Context context;
  use_program("void main() { gl_Position = gl_Vertex; gl_FrontColor = gl_FrontMaterial.ambient; }", "");
  glMaterialfv(GL_FRONT, GL_AMBIENT, std::array<float, 4>{0, 1, 0, 1}.data());
  glBegin(GL_POINTS);
  glMaterialfv(GL_FRONT, GL_AMBIENT, std::array<float, 4>{1, 0, 0, 1}.data());
  glVertex2f(-0.99F, -0.99F);
  glEnd();
  EXPECT_EQ(color_at(0, 0), 0x00FF00U);
  draw_plane();
  EXPECT_EQ(color_at(0, 0), 0xFF0000U);
}

TEST(Practice, MipmapsOfAnOddSideKeepALineDownTheMiddle) {
  const Context context;
  std::array<float, 15> texels{};
  texels[7] = 1;
  bind_new_texture(GL_R32F, texels.size(), 1, GL_RED, GL_FLOAT, texels.data(), GL_LINEAR);
  glGenerateMipmap(GL_TEXTURE_2D);
  std::array<float, 3> level{};
  glGetTexImage(GL_TEXTURE_2D, 2, GL_RED, GL_FLOAT, level.data());
  EXPECT_EQ(level, (std::array<float, 3>{0, 1, 0}));
}

}  // namespace
}  // namespace gl_support
