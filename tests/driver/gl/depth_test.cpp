// The depth buffer and shadow look-ups, through GL.
#include <gtest/gtest.h>

#include <cmath>

#include "support/gl_context.hpp"

namespace gl_support {
namespace {

TEST(Depth, EachComparisonInEachFormat) {
  const Context context;
  glEnable(GL_DEPTH_TEST);
  glDepthMask(GL_TRUE);
  for (const GLenum format :
       {GL_DEPTH_COMPONENT16, GL_DEPTH_COMPONENT24, GL_DEPTH_COMPONENT32, GL_DEPTH_COMPONENT32F}) {
    bind_new_framebuffer(8, 8, GL_RGBA8, format);
    for (GLenum comparison = GL_NEVER; comparison <= GL_ALWAYS; ++comparison) {
      // The three low bits of a comparison's name stand for less, equal and greater.
      for (int relation = 0; relation < 3; ++relation) {
        glClearDepth(0.5);
        glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
        glDepthFunc(comparison);
        const float z = static_cast<float>(relation - 1) / 2;
        draw_plane(z);
        const bool passes = (comparison >> relation & 1) != 0;
        EXPECT_EQ(color_at(3, 3), passes ? 0xFFFFFFU : 0U) << format << " " << comparison << " " << relation;
        EXPECT_NEAR(depth_at(3, 3), passes ? z / 2 + 0.5 : 0.5, 1e-5);
      }
    }
  }
}

TEST(Depth, OnlyFixedPointFormatsClampTheirBorder) {
  const Context context;
  use_program(kPassThrough,
              "uniform sampler2D map; void main() { gl_FragColor = 0.4 + texture(map, vec2(5)).rrrr / 5.0; }");
  const auto seen = [](GLenum format, float border) {
    bind_new_texture(format, 4, 4, GL_DEPTH_COMPONENT, GL_FLOAT, nullptr, GL_NEAREST);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_BORDER);
    glTexParameterfv(GL_TEXTURE_2D, GL_TEXTURE_BORDER_COLOR, std::array<float, 4>{border}.data());
    draw_plane();
    return color_at(3, 3);
  };
  EXPECT_EQ(seen(GL_DEPTH_COMPONENT24, 2), 0x999999);
  EXPECT_EQ(seen(GL_DEPTH_COMPONENT24, -1), 0x666666);
  EXPECT_EQ(seen(GL_DEPTH_COMPONENT32F, 2), 0xCCCCCC);
  EXPECT_EQ(seen(GL_DEPTH_COMPONENT32F, -1), 0x333333);

  const GLuint comparing = use_program(kPassThrough, R"(
    uniform sampler2DShadow map;
    uniform float reference;
    void main() { gl_FragColor = vec4(texture(map, vec3(5, 5, reference))); })");
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_COMPARE_MODE, GL_COMPARE_REF_TO_TEXTURE);
  for (const float border : {-INFINITY, -3.0F, -0.5F, -0.0F, 0.5F, 3.0F, INFINITY}) {
    glTexParameterfv(GL_TEXTURE_2D, GL_TEXTURE_BORDER_COLOR, std::array<float, 4>{border}.data());
    for (const float reference : {-4.0F, -3.0F, -0.25F, 0.0F, 1.25F, 4.0F}) {
      glUniform1f(glGetUniformLocation(comparing, "reference"), reference);
      draw_plane();
      EXPECT_EQ(color_at(3, 3), reference <= border ? 0xFFFFFF : 0) << reference << " " << border;
    }
  }
}

// The floor reaches behind the eye and far past the guard band, so it is also clipped.
TEST(Depth, ATiltedPlaneIsExactToAMillionth) {
  constexpr int kSide = 256;
  constexpr double kNear = 0.01, kEyeHeight = 1.3, kRoll = 0.1;
  const Context context;
  bind_new_framebuffer(kSide, kSide, GL_RGBA8, GL_DEPTH_COMPONENT32F);
  glClipControl(GL_LOWER_LEFT, GL_ZERO_TO_ONE);
  glEnable(GL_DEPTH_TEST);
  glDepthFunc(GL_GREATER);
  glClearDepth(0);
  for (const int cells : {1, 7, 200}) {
    glClear(GL_DEPTH_BUFFER_BIT);
    const auto corner = [&](int column, int row) {
      const double x = 21.3 * column / cells - 10.1, distance = 11.7 * row / cells - 1.2;
      glVertex4d(x, kRoll * x - kEyeHeight, kNear, distance);
    };
    for (int row = 0; row < cells; ++row) {
      glBegin(GL_TRIANGLE_STRIP);
      for (int column = 0; column <= cells; ++column) corner(column, row), corner(column, row + 1);
      glEnd();
    }
    std::vector<float> depths(size_t{kSide} * kSide);
    glReadPixels(0, 0, kSide, kSide, GL_DEPTH_COMPONENT, GL_FLOAT, depths.data());
    double worst = 0;
    for (int y = 0; y < 3 * kSide / 8; ++y)
      for (int x = 0; x < kSide; ++x) {
        const double exact = kEyeHeight / (kRoll * ((2 * x + 1.0) / kSide - 1) - ((2 * y + 1.0) / kSide - 1));
        worst = std::max(worst, std::abs(kNear / depths[y * kSide + x] / exact - 1));
      }
    EXPECT_LT(worst, 1e-6) << cells;
  }
}

TEST(Depth, ClipControlKeepsTinyReversedValuesExact) {
  const Context context;
  bind_new_framebuffer(8, 8, GL_RGBA8, GL_DEPTH_COMPONENT32F);
  glClipControl(GL_LOWER_LEFT, GL_ZERO_TO_ONE);
  glEnable(GL_DEPTH_TEST);
  glDepthFunc(GL_GREATER);
  glClearDepth(0);
  glClear(GL_DEPTH_BUFFER_BIT);
  const float nearer = std::nextafter(1e-20F, 1.0F);
  for (const float z : {1e-20F, nearer, 1e-20F}) draw_plane(z);
  EXPECT_EQ(depth_at(4, 4), nearer);
}

TEST(Depth, OffsetUnitsAreStepsOfTheFormat) {
  const Context context;
  bind_new_framebuffer(8, 8, GL_RGBA8, GL_DEPTH_COMPONENT16);
  glEnable(GL_DEPTH_TEST);
  glDepthFunc(GL_ALWAYS);
  draw_plane(0.3F);
  const float plain = depth_at(1, 1);
  glEnable(GL_POLYGON_OFFSET_FILL);
  glPolygonOffset(0, 10);
  draw_plane(0.3F);
  EXPECT_NEAR((depth_at(1, 1) - plain) * 65535, 10, 0.1);
}

void bind_step_shadow_map() {
  bind_new_texture(GL_DEPTH_COMPONENT32F, 2, 1, GL_DEPTH_COMPONENT, GL_FLOAT, std::array{0.0F, 1.0F}.data(), GL_LINEAR);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_COMPARE_MODE, GL_COMPARE_REF_TO_TEXTURE);
}

TEST(ShadowMap, LinearFilteringWeighsComparisonsFinely) {
  const Context context;
  constexpr int kWidth = 1024;
  bind_new_framebuffer(kWidth, 1, GL_R32F, GL_NONE);
  bind_step_shadow_map();
  use_program(kPassThrough,
              "uniform sampler2DShadow map; void main() { gl_FragColor = vec4(texture(map, vec3(0.25 + gl_FragCoord.x "
              "/ 2048, 0.5, 0.5))); }");
  draw_plane();
  std::array<float, kWidth> lit{};
  glReadPixels(0, 0, kWidth, 1, GL_RED, GL_FLOAT, lit.data());
  for (int x = 0; x < kWidth; ++x) ASSERT_NEAR(lit[x], (x + 0.5) / kWidth, 1.0 / 512);
}

TEST(ShadowMap, AScalarLookUpIgnoresTheAlphaDepthMode) {
  const Context context;
  bind_step_shadow_map();
  glTexParameteri(GL_TEXTURE_2D, GL_DEPTH_TEXTURE_MODE, GL_ALPHA);
  use_program(kPassThrough,
              "uniform sampler2DShadow map; void main() { gl_FragColor = vec4(texture(map, vec3(0.75, 0.5, 0.5))); }");
  draw_plane();
  EXPECT_EQ(color_at(0, 0), 0xFFFFFFU);
  use_program("",
              "#version 120\nuniform sampler2DShadow map; void main() { gl_FragColor = shadow2D(map, vec3(0.75, 0.5, "
              "0.5)).rgaa; }");
  draw_plane();
  EXPECT_EQ(color_at(0, 0), 0x0000FFU);
}

}  // namespace
}  // namespace gl_support
