// The shapes and values of points, lines and polygons, against the specification's formulas.
#include <gtest/gtest.h>

#include <cmath>
#include <numeric>
#include <random>

#include "support/gl_context.hpp"

namespace gl_support {
namespace {

constexpr int kPictureSide = 64;

// Vertices are then given in pixels, and colours are kept as floats.
void start_float_picture(int samples = 0) {
  bind_new_framebuffer(kPictureSide, kPictureSide, GL_RGBA32F, GL_NONE, samples);
  glMatrixMode(GL_PROJECTION);
  glOrtho(0, kPictureSide, 0, kPictureSide, -100, 100);
  glMatrixMode(GL_MODELVIEW);
}

std::vector<float> channel(GLenum name) {
  std::vector<float> values(size_t{kPictureSide} * kPictureSide);
  glReadPixels(0, 0, kPictureSide, kPictureSide, name, GL_FLOAT, values.data());
  return values;
}

float sum_of(const std::vector<float>& values) { return std::accumulate(values.begin(), values.end(), 0.0F); }

void draw_vertices(GLenum mode, const std::vector<std::array<float, 2>>& vertices) {
  glBegin(mode);
  for (const std::array<float, 2>& vertex : vertices) glVertex2fv(vertex.data());
  glEnd();
}

TEST(SmoothPolygons, AlphaIsTheShareOfThePixelThatIsCovered) {
  const Context context;
  start_float_picture();
  glEnable(GL_POLYGON_SMOOTH);
  glEnable(GL_BLEND);
  glBlendFunc(GL_ONE, GL_ONE);
  glRectf(10.25F, 10, 40.75F, 40);
  const std::vector<float> alpha = channel(GL_ALPHA);
  for (int x = 8; x < 44; ++x)  // The row crosses the diagonal, which is no edge of the rectangle.
    EXPECT_NEAR(alpha[25 * kPictureSide + x], x == 10 || x == 40 ? 0.75 : x > 10 && x < 40, 1e-4) << x;

  for (const std::vector<std::array<float, 2>>& triangle :
       {std::vector<std::array<float, 2>>{{5, 5}, {55, 15}, {25, 49}}, {{5, 5}, {25, 49}, {55, 15}}}) {
    glClear(GL_COLOR_BUFFER_BIT);
    draw_vertices(GL_TRIANGLES, triangle);
    EXPECT_NEAR(sum_of(channel(GL_ALPHA)), 1000, 4);
    EXPECT_GT(std::ranges::count_if(channel(GL_ALPHA), [](float share) { return share > 0 && share < 1; }), 100);
  }
}

TEST(Points, AttenuationGoesByTheDistanceFromTheEye) {
  const Context context;
  start_float_picture();
  glPointSize(200);
  glPointParameterfv(GL_POINT_DISTANCE_ATTENUATION, std::array<float, 3>{0, 0, 1}.data());
  glBegin(GL_POINTS);
  glVertex3f(24, 32, -30);  // 50 away.
  glEnd();
  EXPECT_EQ(sum_of(channel(GL_RED)), 4 * 4);
}

TEST(Points, BelowTheThresholdTheyFadeInsteadOfShrinking) {
  const Context context;
  start_float_picture(4);
  glPointSize(2);
  glPointParameterf(GL_POINT_FADE_THRESHOLD_SIZE, 4);
  draw_vertices(GL_POINTS, {{8, 8}});
  const GLint multisampled = integer_state(GL_DRAW_FRAMEBUFFER_BINDING);
  const GLuint resolved = bind_new_framebuffer(kPictureSide, kPictureSide, GL_RGBA32F, GL_NONE);
  glBindFramebuffer(GL_READ_FRAMEBUFFER, multisampled);
  glBlitFramebuffer(0, 0, kPictureSide, kPictureSide, 0, 0, kPictureSide, kPictureSide, GL_COLOR_BUFFER_BIT,
                    GL_NEAREST);
  glBindFramebuffer(GL_READ_FRAMEBUFFER, resolved);
  EXPECT_NEAR(sum_of(channel(GL_RED)), 16, 1e-4);
  EXPECT_NEAR(channel(GL_ALPHA)[6 * kPictureSide + 6], 0.25, 1e-6);
}

// GL 3.3, equation 3.5 and section 3.5.2: each column has the value at its lowest fragment's nearest point on the line.
TEST(Lines, ValuesAreThoseOfTheNearestPointOfTheLine) {
  const Context context;
  start_float_picture();
  std::mt19937 random(3);
  const auto between = [&](int low, int high) {
    return static_cast<float>(16 * low + random() % (16 * (high - low))) / 16;
  };
  for (int round = 0; round < 40; ++round) {
    const int width = 1 + round % 4;
    std::array<float, 2> from{between(4, 10), between(14, 50)}, to{between(50, 60), between(14, 50)};
    if (round % 3 == 0) std::swap(from, to);
    const bool transposed = round % 5 < 2;
    glClear(GL_COLOR_BUFFER_BIT);
    glLineWidth(static_cast<float>(width));
    glBegin(GL_LINES);
    glColor3f(0, 1, 0);
    glVertex2f(from[transposed], from[!transposed]);
    glColor3f(1, 1, 0);
    glVertex2f(to[transposed], to[!transposed]);
    glEnd();
    const std::vector<float> red = channel(GL_RED), green = channel(GL_GREEN);
    const double dx = to[0] - from[0], dy = to[1] - from[1], start_y = from[1] - (width - 1) / 2.0;
    for (int x = 11; x < 49; ++x) {
      const auto index = [&](int y) { return transposed ? x * kPictureSide + y : y * kPictureSide + x; };
      int lowest = 0;
      while (lowest < kPictureSide - 5 && green[index(lowest)] == 0) ++lowest;
      ASSERT_NEAR(lowest + 0.5, start_y + (x + 0.5 - from[0]) * dy / dx, 0.505) << round;
      ASSERT_EQ(green[index(lowest + width)], 0);
      const double share = ((x + 0.5 - from[0]) * dx + (lowest + 0.5 - start_y) * dy) / (dx * dx + dy * dy);
      for (int y = lowest; y < lowest + width; ++y) ASSERT_NEAR(red[index(y)], share, 2e-4) << round;
    }
  }
}

TEST(PolygonOffset, OneUnitMovesEverySampleInEachFormat) {
  const Context context;
  glEnable(GL_DEPTH_TEST);
  glEnable(GL_POLYGON_OFFSET_FILL);
  std::mt19937 random(4);
  for (const GLenum format : {GL_DEPTH_COMPONENT16, GL_DEPTH_COMPONENT24, GL_DEPTH_COMPONENT32F}) {
    bind_new_framebuffer(kPictureSide, kPictureSide, GL_RGBA32F, format);
    for (int round = 0; round < 40; ++round) {
      const float tilt = round < 2 ? 0 : static_cast<float>(random() % 1000) / 1100;  // Level, it lies on a tie.
      for (const bool is_offset : {false, true}) {
        const bool is_nearer = round % 2 == 0;
        glPolygonOffset(0, !is_offset ? 0.0F : is_nearer ? -1.0F : 1.0F);
        glDepthFunc(!is_offset ? GL_ALWAYS : is_nearer ? GL_LESS : GL_GREATER);
        glColor3f(is_offset, 0, 0);
        glBegin(GL_TRIANGLE_STRIP);
        for (int corner = 0; corner < 4; ++corner)
          glVertex3f(corner % 2 ? 1 : -1, corner < 2 ? -1 : 1, corner == 1 ? tilt : -tilt);
        glEnd();
      }
      ASSERT_EQ(sum_of(channel(GL_RED)), kPictureSide * kPictureSide) << std::hex << format << " " << round;
    }
  }
}

}  // namespace
}  // namespace gl_support
