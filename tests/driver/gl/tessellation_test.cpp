// What the tessellator makes of a patch, and the stages around it.
#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <random>
#include <set>

#include "support/stages.hpp"

namespace gl_support {
namespace {

using testing::Each;
using testing::ElementsAre;
using Point = std::array<float, 2>;

template <class Record>
std::vector<Record> captured_by(GLenum mode, int corners, GLsizei vertices) {
  GLuint query = 0, written = 0;
  glGenQueries(1, &query);
  const GLuint buffer = bind_new_range(GL_TRANSFORM_FEEDBACK_BUFFER, 0, std::vector<Record>(30000));
  glBeginQuery(GL_TRANSFORM_FEEDBACK_PRIMITIVES_WRITTEN, query);
  glBeginTransformFeedback(mode);
  glDrawArrays(GL_PATCHES, 0, vertices);
  glEndTransformFeedback();
  glEndQuery(GL_TRANSFORM_FEEDBACK_PRIMITIVES_WRITTEN);
  glGetQueryObjectuiv(query, GL_QUERY_RESULT, &written);
  std::vector<Record> records = contents_of<Record>(buffer);
  records.resize(size_t{written} * corners);
  glDeleteBuffers(1, &buffer);
  return records;
}

GLuint use_domain(const std::string& layout) {
  return use_stages(
      {{GL_VERTEX_SHADER, "void main() {}"},
       {GL_TESS_EVALUATION_SHADER, "layout(" + layout + ") in; out vec2 uv; void main() { uv = gl_TessCoord.xy; }"}},
      {"uv"});
}

void set_levels(const std::array<float, 6>& levels) {
  glPatchParameterfv(GL_PATCH_DEFAULT_OUTER_LEVEL, levels.data());
  glPatchParameterfv(GL_PATCH_DEFAULT_INNER_LEVEL, &levels[4]);
}

int segments_of(float level, int spacing) {
  const int whole =
      static_cast<int>(std::ceil(std::clamp(level, spacing == 1 ? 2.0F : 1.0F, spacing == 2 ? 63.0F : 64.0F)));
  return whole + (spacing != 0 && whole % 2 == 2 - spacing);
}

// Checks that they have one winding, fill the area, and meet edge to edge. Returns the number of edges on the rim.
int expect_tiling(const std::vector<Point>& corners, double area) {
  std::map<std::pair<Point, Point>, int> edges;
  double sum = 0;
  for (size_t first = 0; first < corners.size(); first += 3) {
    const Point a = corners[first], b = corners[first + 1], c = corners[first + 2];
    const double own =
        ((double{b[0]} - a[0]) * (double{c[1]} - a[1]) - (double{c[0]} - a[0]) * (double{b[1]} - a[1])) / 2;
    EXPECT_GE(own * area, -1e-9);
    sum += own;
    for (const auto& [from, to] : {std::pair{a, b}, {b, c}, {c, a}}) ++edges[{from, to}], --edges[{to, from}];
  }
  EXPECT_NEAR(sum, area, 1e-9);
  int on_rim = 0;
  for (const auto& [edge, count] : edges) on_rim += std::max(count, 0);
  return on_rim;
}

TEST(Tessellator, TilesItsDomainAtAnyLevels) {
  const Context context;
  std::mt19937 random(1);
  const std::array<std::string, 3> spacings{"equal_spacing", "fractional_even_spacing", "fractional_odd_spacing"};
  for (int kind = 0; kind < 6; ++kind) {
    const bool is_quad = kind < 3, is_clockwise = kind % 2;
    const std::string layout =
        (is_quad ? "quads, " : "triangles, ") + spacings[kind % 3] + (is_clockwise ? ", cw" : "");
    const GLuint triangles = use_domain(layout), points = use_domain(layout + ", point_mode");
    for (int round = 0; round < 25 * test_effort(); ++round) {
      std::array<float, 6> levels{};
      for (float& level : levels)
        level = round < 2 ? 1 + 99.0F * round : static_cast<float>(1 + random() % (round % 4 ? 24 : 280)) / 4;
      set_levels(levels);
      SCOPED_TRACE(layout + " " + testing::PrintToString(levels));
      glUseProgram(triangles);
      const std::vector<Point> corners = captured_by<Point>(GL_TRIANGLES, 3, 3);
      int rim = 0;
      for (int side = 0; side < (is_quad ? 4 : 3); ++side) rim += segments_of(levels[side], kind % 3);
      EXPECT_EQ(expect_tiling(corners, (is_quad ? 1 : 0.5) * (is_clockwise ? -1 : 1)), rim);

      // An edge is the same from both of its ends, as the patch next door sees it.
      const std::set<Point> distinct(corners.begin(), corners.end());
      for (const auto [u, v] : distinct) EXPECT_TRUE(v != 0 || distinct.contains({1 - u, 0})) << u;
      glUseProgram(points);
      std::vector<Point> alone = captured_by<Point>(GL_POINTS, 1, 3);
      std::ranges::sort(alone);
      // With odd spacing, an inner level of 1 puts inner vertices on the rim, where they may meet outer ones.
      if (kind % 3 == 2 && (levels[4] <= 1 || (is_quad && levels[5] <= 1)))
        alone.erase(std::ranges::unique(alone).begin(), alone.end());
      ASSERT_EQ(alone, std::vector(distinct.begin(), distinct.end()));
    }
  }
}

TEST(Tessellator, QuadsHaveTheDiagonalsOfConcentricRings) {
  const Context context;
  use_domain("quads");
  set_levels({8, 8, 8, 8, 8, 8});
  const std::vector<Point> corners = captured_by<Point>(GL_TRIANGLES, 3, 3);
  ASSERT_EQ(corners.size(), 3 * 2 * 8 * 8);
  // A diagonal that cut off a ring's corner would leave a triangle with all its vertices on that ring.
  const auto ring = [](const Point& point) { return std::max(std::abs(point[0] - 0.5F), std::abs(point[1] - 0.5F)); };
  for (size_t at = 0; at < corners.size(); at += 3)
    EXPECT_FALSE(ring(corners[at]) == ring(corners[at + 1]) && ring(corners[at]) == ring(corners[at + 2])) << at;
}

TEST(Tessellator, OddInnerLevelsOfOneLeaveNoVertexInside) {
  const Context context;
  set_levels({3, 5, 7, 9, 1, 1});
  for (const std::string domain : {"quads", "triangles"}) {
    use_domain(domain + ", fractional_odd_spacing");
    const std::vector<Point> corners = captured_by<Point>(GL_TRIANGLES, 3, 3);
    EXPECT_GT(corners.size(), 3 * 15);
    for (const auto [u, v] : corners)
      EXPECT_TRUE(u == 0 || v == 0 || (domain == "quads" ? u == 1 || v == 1 : u + v == 1)) << u << " " << v;
  }
}

TEST(Tessellator, MakesIsolinesAndDropsPatchesWithoutLevels) {
  const Context context;
  use_domain("isolines");
  set_levels({2, 1.5F, 0, 0, 0, 0});
  EXPECT_THAT(captured_by<Point>(GL_LINES, 2, 3),
              ElementsAre(Point{0, 0}, Point{0.5, 0}, Point{0.5, 0}, Point{1, 0}, Point{0, 0.5}, Point{0.5, 0.5},
                          Point{0.5, 0.5}, Point{1, 0.5}));
  for (const float level : {0.0F, -1.0F, NAN}) {
    set_levels({2, level, 1, 1, 1, 1});
    EXPECT_EQ(captured_by<Point>(GL_LINES, 2, 3).size(), 0);
  }
}

TEST(Tessellation, ControlShadersShareOutputsAcrossABarrier) {
  const Context context;
  use_stages({{GL_VERTEX_SHADER, "out int id; void main() { id = gl_VertexID; }"},
              {GL_TESS_CONTROL_SHADER, R"(
                layout(vertices = 3) out;
                in int id[];
                out int own[], next[];
                patch out int count;
                void main() {
                  own[gl_InvocationID] = id[(gl_PrimitiveID + gl_InvocationID) % gl_PatchVerticesIn];
                  barrier();
                  next[gl_InvocationID] = own[(gl_InvocationID + 1) % 3];
                  if (gl_InvocationID == 2) count = gl_PatchVerticesIn, gl_TessLevelOuter = float[](1, 1, 1, 1);
                })"},
              {GL_TESS_EVALUATION_SHADER, R"(
                layout(isolines, point_mode) in;
                in int next[];
                patch in int count;
                out ivec3 result;
                void main() { result = ivec3(gl_PrimitiveID, next[int(2.0 * gl_TessCoord.x)], 10 * count + gl_PatchVerticesIn); })"}},
             {"result"});
  glPatchParameteri(GL_PATCH_VERTICES, 5);
  std::vector<std::array<int, 3>> expected;
  for (int patch = 0; patch < 300; ++patch)
    for (const int taken : {1, 0}) expected.push_back({patch, 5 * patch + (patch + taken) % 5, 53});
  EXPECT_EQ((captured_by<std::array<int, 3>>(GL_POINTS, 1, 5 * 300 + 4)), expected);
}

TEST(Tessellation, NeighboursOfDifferentLevelsCoverEachPixelOnce) {
  const Context context;
  constexpr int kSide = 200;
  bind_new_framebuffer(kSide, kSide, GL_RG32F, GL_NONE);
  use_stages({{GL_VERTEX_SHADER, R"(
                out vec2 corner;
                void main() { corner = vec2(gl_InstanceID % 12 + gl_VertexID % 2, gl_InstanceID / 12 + gl_VertexID / 2); })"},
              {GL_TESS_CONTROL_SHADER, R"(
                layout(vertices = 1) out;
                in vec2 corner[];
                patch out vec2 origin;
                float level(int a, int b) { return 1.0 + mod(dot(corner[a] + corner[b], vec2(7.3, 3.1)), 20.0); }
                void main() {
                  origin = corner[0];
                  gl_TessLevelOuter = float[](level(0, 2), level(0, 1), level(1, 3), level(2, 3));
                  gl_TessLevelInner = float[](level(0, 3), level(1, 1));
                })"},
              {GL_TESS_EVALUATION_SHADER, R"(
                layout(quads, fractional_odd_spacing) in;
                patch in vec2 origin;
                out float x;
                void main() {
                  vec2 at = origin + gl_TessCoord.xy;
                  gl_Position = vec4((at + 0.1 * sin(2.0 * at.yx)) / 5.0 - 1.2, 0, 1);
                  x = gl_Position.x;
                })"},
              {GL_FRAGMENT_SHADER,
               "in float x; void main() { gl_FragColor = vec4(1, x - (gl_FragCoord.x / 100.0 - 1.0), 0, 0); }"}});
  glEnable(GL_BLEND);
  glBlendFunc(GL_ONE, GL_ONE);
  glPatchParameteri(GL_PATCH_VERTICES, 4);
  glDrawArraysInstanced(GL_PATCHES, 0, 4, 144);
  std::vector<float> values(size_t{kSide} * kSide);
  glReadPixels(0, 0, kSide, kSide, GL_RED, GL_FLOAT, values.data());
  EXPECT_THAT(values, Each(1));
  glReadPixels(0, 0, kSide, kSide, GL_GREEN, GL_FLOAT, values.data());
  EXPECT_THAT(values, Each(testing::FloatNear(0, 1e-3F)));
}

}  // namespace
}  // namespace gl_support
