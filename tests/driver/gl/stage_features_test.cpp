// What OpenGL 4 adds to the older stages: samples, streams, cull distances, doubles in attributes, and look-ups.
#include <gmock/gmock.h>

#include "support/stages.hpp"

namespace gl_support {
namespace {

using testing::ElementsAre;
using testing::FloatNear;
using Color = std::array<float, 4>;

// The mean of the samples of pixel (0, 0), in a picture of 2x2. The varyings are the place in the picture.
Color resolved(const std::string& body, float right_edge = 1) {
  const GLuint single = bind_new_framebuffer(2, 2, GL_RGBA32F, GL_NONE);
  bind_new_framebuffer(2, 2, GL_RGBA32F, GL_NONE, 4);
  use_stages(
      {{GL_VERTEX_SHADER, "out vec2 at, own; void main() { gl_Position = gl_Vertex; at = own = gl_Vertex.xy + 1.0; }"},
       {GL_FRAGMENT_SHADER, "in vec2 at; sample in vec2 own; void main() {" + body + "}"}});
  glRectf(-1, -1, right_edge, 1);
  glBindFramebuffer(GL_DRAW_FRAMEBUFFER, single);
  glBlitFramebuffer(0, 0, 2, 2, 0, 0, 2, 2, GL_COLOR_BUFFER_BIT, GL_NEAREST);
  glBindFramebuffer(GL_FRAMEBUFFER, single);
  Color color{};
  glReadPixels(0, 0, 1, 1, GL_RGBA, GL_FLOAT, color.data());
  return color;
}

// The samples lie at x = 3/8, 7/8, 1/8 and 5/8.
TEST(Samples, AreShadedApartWhenTheShaderOrTheStateAsks) {
  const Context context;
  constexpr float kMeanSquare = (9 + 49 + 1 + 25) / 256.0F;
  EXPECT_THAT(resolved("gl_FragColor = vec4(at.x * at.x, gl_NumSamples, 0, 0);"), ElementsAre(0.25, 4, 0, 0));
  EXPECT_THAT(resolved("gl_FragColor = vec4(own.x * own.x);")[0], FloatNear(kMeanSquare, 1e-6F));
  EXPECT_THAT(resolved("gl_FragColor = vec4(gl_SampleID, gl_SampleMaskIn[0], gl_SamplePosition - gl_FragCoord.xy);"),
              ElementsAre(1.5, 3.75, 0, 0));
  glEnable(GL_SAMPLE_SHADING);
  glMinSampleShading(0.5F);
  EXPECT_THAT(resolved("gl_FragColor = vec4(at.x * at.x);")[0], FloatNear(kMeanSquare, 1e-6F));
}

TEST(Samples, MasksTellAndChangeCoverage) {
  const Context context;
  EXPECT_EQ(resolved("gl_FragColor = vec4(gl_SampleMaskIn[0]);", -0.75F)[0], 4 / 4.0F);
  EXPECT_EQ(resolved("gl_FragColor = vec4(1); gl_SampleMask[0] = 13;")[0], 0.75F);
}

TEST(Samples, TheMaskReadsAsOneSignedIntegerAtAnyWidth) {
  const Context context;
  glSampleMaski(0, 0xFFFFFFFE);
  GLint64 wide = 0;
  glGetInteger64i_v(GL_SAMPLE_MASK_VALUE, 0, &wide);
  EXPECT_EQ(wide, -2);
}

TEST(Samples, VaryingsCanBeTakenAnywhereInThePixel) {
  const Context context;
  const auto near = [](float value) { return FloatNear(value / 4, 1e-5F); };  // One sample is covered.
  EXPECT_THAT(resolved("gl_FragColor = vec4(interpolateAtOffset(at, vec2(0.25, -0.5)), interpolateAtSample(at, 1).x,"
                       "interpolateAtCentroid(at).x);",
                       -0.75F),
              ElementsAre(near(0.75F), near(0), near(0.875F), near(0.125F)));
}

TEST(GeometryShaders, InvocationsFillEachStreamInOrder) {
  const Context context;
  use_stages({{GL_VERTEX_SHADER, "void main() {}"}, {GL_GEOMETRY_SHADER, R"(
    layout(points, invocations = 7) in;
    layout(points, max_vertices = 2) out;
    layout(stream = 0, xfb_offset = 0) out int every;
    layout(stream = 2, xfb_buffer = 1, xfb_offset = 4) out int some;
    void main() {
      some = -gl_PrimitiveIDIn;
      if (gl_InvocationID == 3) EmitStreamVertex(2);
      every = 7 * gl_PrimitiveIDIn + gl_InvocationID;
      EmitStreamVertex(0);
    })"}});
  const GLuint every = bind_new_range(GL_TRANSFORM_FEEDBACK_BUFFER, 0, std::vector<int>(7 * 300));
  const GLuint some = bind_new_range(GL_TRANSFORM_FEEDBACK_BUFFER, 1, std::vector<int>(7, 9));
  glBeginTransformFeedback(GL_POINTS);
  glDrawArrays(GL_POINTS, 0, 300);
  glEndTransformFeedback();
  const std::vector<int> numbers = contents_of<int>(every);
  for (int at = 0; at < 7 * 300; ++at) ASSERT_EQ(numbers[at], at);
  EXPECT_THAT(contents_of<int>(some), ElementsAre(9, 0, 9, -1, 9, -2, 9));
}

TEST(CullDistances, DropOnlyWhatIsWhollyOutsideOneOfThem) {
  const Context context;
  use_stages({{GL_VERTEX_SHADER, R"(
    layout(location = 0) uniform float shift;
    out float gl_CullDistance[2];
    void main() { gl_Position = gl_Vertex; gl_CullDistance = float[](gl_Vertex.x + shift, -gl_Vertex.x); })"},
              {GL_FRAGMENT_SHADER, "void main() { gl_FragColor = vec4(1); }"}});
  for (const float shift : {-1.5F, -0.9F}) {
    glUniform1f(0, shift);
    draw_plane();
    EXPECT_EQ(color_at(1, 9), shift < -1 ? 0 : 0xFFFFFF);
  }
}

TEST(Attributes, KeepAllTheBitsOfDoubles) {
  const Context context;
  use_stages({{GL_VERTEX_SHADER, R"(
    layout(location = 1) in dvec3 fetched;
    layout(location = 2) in dvec4 current;
    flat out dvec4 result;
    void main() { result = dvec4(fetched, current.w); })"}},
             {"result"});
  const std::array<double, 6> values{0.1, 0.2, 0.3, 1e200, -1e-200, 0.7};
  glVertexAttribLPointer(1, 3, GL_DOUBLE, 0, values.data());
  glEnableVertexAttribArray(1);
  glVertexAttribL4d(2, 0, 0, 0, 1.0 / 3);
  const GLuint buffer = bind_new_range(GL_TRANSFORM_FEEDBACK_BUFFER, 0, std::vector<double>(8));
  glBeginTransformFeedback(GL_POINTS);
  glDrawArrays(GL_POINTS, 0, 2);
  glEndTransformFeedback();
  EXPECT_THAT(contents_of<double>(buffer), ElementsAre(0.1, 0.2, 0.3, 1.0 / 3, 1e200, -1e-200, 0.7, 1.0 / 3));
}

TEST(LookUps, TellTheirLevelsAndGatherAtAnyOffset) {
  const Context context;
  std::vector<float> texels(64 * 64);
  for (size_t at = 0; at < texels.size(); ++at) texels[at] = static_cast<float>(at);
  bind_new_texture(GL_R32F, 64, 64, GL_RED, GL_FLOAT, texels.data(), GL_NEAREST);
  glGenerateMipmap(GL_TEXTURE_2D);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_LINEAR);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAX_LEVEL, 2);
  bind_new_framebuffer(2, 2, GL_RGBA32F, GL_NONE);
  use_stages({{GL_VERTEX_SHADER, kPassThrough}, {GL_FRAGMENT_SHADER, R"(
    uniform sampler2D numbers;
    void main() {
      gl_FragColor = vec4(textureQueryLod(numbers, gl_FragCoord.xy / 4.0), textureQueryLevels(numbers),
                          textureGatherOffset(numbers, vec2(0.5), ivec2(gl_FragCoord.xy) * ivec2(30, -32)).w);
    })"}});
  draw_plane();
  Color color{};
  glReadPixels(1, 1, 1, 1, GL_RGBA, GL_FLOAT, color.data());
  EXPECT_THAT(color, ElementsAre(2, 4, 3, 63 * 64 + 61));
}

}  // namespace
}  // namespace gl_support
