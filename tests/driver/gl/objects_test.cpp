// Names, and what extensions add to textures, transform feedback and framebuffers.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <random>
#include <set>

#include "support/gl_context.hpp"

namespace gl_support {
namespace {

TEST(Names, NoneIsGivenTwiceAndTheLowestComesFirst) {
  const Context context;
  std::mt19937 random(1);
  std::set<GLuint> used;
  for (int round = 0; round < 4000; ++round) {
    const GLuint chosen = random() % 20 == 0 ? ~GLuint{0} - random() % 3 : 1 + random() % 300;
    const GLsizei count = 1 + static_cast<GLsizei>(random() % 4);
    if (round % 3 == 0) {
      GLuint lowest = 1;
      while (used.contains(lowest)) ++lowest;
      const GLuint first = glGenLists(count);
      ASSERT_TRUE(count > 1 || first == lowest);
      for (GLsizei i = 0; i < count; ++i) ASSERT_TRUE(used.insert(first + i).second);
    } else if (round % 7 == 1) {
      glNewList(chosen, GL_COMPILE);
      glEndList();
      used.insert(chosen);
    } else {
      glDeleteLists(chosen, 1);
      used.erase(chosen);
    }
  }
}

// A search through the names in use would take minutes here.
TEST(Names, ManyAreGivenAfterDeletes) {
  const Context context;
  std::vector<GLuint> names(200'000);
  glGenBuffers(static_cast<GLsizei>(names.size()), names.data());
  for (GLuint round = 0; round < 100'000; ++round) {
    glDeleteBuffers(1, names.data());
    std::array<GLuint, 2> fresh{};
    glGenBuffers(2, fresh.data());
    ASSERT_EQ(fresh, (std::array<GLuint, 2>{1, 200'001 + round}));
  }
}

TEST(Uploads, ReachOnlyTheDrawsThatFollowThem) {
  const Context context;
  const std::array<uint32_t, 4> black{};
  bind_new_texture(GL_RGBA8, 2, 2, GL_BGRA, GL_UNSIGNED_BYTE, black.data(), GL_NEAREST);
  use_program(kPassThrough, R"(uniform sampler2D image;
      void main() { gl_FragColor = texelFetch(image, ivec2(1, 1), 0) + texelFetch(image, ivec2(0, 1), 0); })");
  glEnable(GL_SCISSOR_TEST);
  for (uint32_t column = 0; column < Context::kSide; ++column) {
    const uint32_t blue = column + 1;
    glTexSubImage2D(GL_TEXTURE_2D, 0, 1, 1, 1, 1, GL_BGRA, GL_UNSIGNED_BYTE, &blue);
    glScissor(static_cast<GLint>(column), 0, 1, 1);
    draw_plane();
  }
  for (int column = 0; column < Context::kSide; ++column) EXPECT_EQ(color_at(column, 0), column + 1U);
}

TEST(SrgbDecode, CanBeSkippedByATextureOrASamplerButNotByTexelFetch) {
  const Context context;
  const auto red_of = [](const std::string& look_up) {
    use_program(kPassThrough, "uniform sampler2D t; void main() { gl_FragColor = " + look_up + "; }");
    draw_plane();
    return color_at(0, 0) >> 16;
  };
  bind_new_texture(GL_SRGB8_ALPHA8, 2, 1, GL_RGBA, GL_UNSIGNED_BYTE, std::array{128, 0}.data(), GL_NEAREST);
  EXPECT_EQ(red_of("texture(t, vec2(0))"), 55U);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_SRGB_DECODE_EXT, GL_SKIP_DECODE_EXT);
  EXPECT_EQ(red_of("texture(t, vec2(0))"), 128U);
  EXPECT_EQ(red_of("texelFetch(t, ivec2(0), 0)"), 55U);
  glGenerateMipmap(GL_TEXTURE_2D);
  uint32_t mean = 0;
  glGetTexImage(GL_TEXTURE_2D, 1, GL_RGBA, GL_UNSIGNED_BYTE, &mean);
  EXPECT_EQ(mean, 64U);

  GLuint sampler = 0;
  glGenSamplers(1, &sampler);
  glBindSampler(0, sampler);
  EXPECT_EQ(red_of("texture(t, vec2(0.25))"), 55U);
  glSamplerParameteri(sampler, GL_TEXTURE_SRGB_DECODE_EXT, GL_SKIP_DECODE_EXT);
  EXPECT_EQ(red_of("texture(t, vec2(0.25))"), 128U);
  glSamplerParameteri(sampler, GL_TEXTURE_SRGB_DECODE_EXT, GL_TRUE);
  EXPECT_EQ(glGetError(), GL_INVALID_ENUM);
}

TEST(CubeMaps, AreSeamlessIfTheContextTheSamplerOrTheTextureSaysSo) {
  const Context context;
  for (GLenum face = 0; face < 6; ++face) {
    const uint32_t red = face == 0 ? 200 : 0;
    glTexImage2D(GL_TEXTURE_CUBE_MAP_POSITIVE_X + face, 0, GL_RGBA8, 1, 1, 0, GL_RGBA, GL_UNSIGNED_BYTE, &red);
  }
  glTexParameteri(GL_TEXTURE_CUBE_MAP, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
  // A quarter of a texel from the middle of the red face, so a seamless filter takes a quarter from its neighbour.
  use_program(kPassThrough, "uniform samplerCube t; void main() { gl_FragColor = texture(t, vec3(1, 0, 0.5)); }");
  constexpr uint32_t kOwnFace = 200, kBothFaces = 150;
  const auto drawn_red = [] {
    draw_plane();
    return color_at(0, 0) >> 16;
  };
  EXPECT_EQ(drawn_red(), kOwnFace);
  glTexParameteri(GL_TEXTURE_CUBE_MAP, GL_TEXTURE_CUBE_MAP_SEAMLESS, GL_TRUE);
  EXPECT_EQ(drawn_red(), kBothFaces);
  GLint answer = GL_FALSE;
  glGetTexParameteriv(GL_TEXTURE_CUBE_MAP, GL_TEXTURE_CUBE_MAP_SEAMLESS, &answer);
  EXPECT_EQ(answer, GL_TRUE);

  GLuint sampler = 0;
  glGenSamplers(1, &sampler);
  glBindSampler(0, sampler);
  EXPECT_EQ(drawn_red(), kOwnFace);
  glEnable(GL_TEXTURE_CUBE_MAP_SEAMLESS);
  EXPECT_EQ(drawn_red(), kBothFaces);
  glGetSamplerParameteriv(sampler, GL_TEXTURE_CUBE_MAP_SEAMLESS, &answer);
  EXPECT_EQ(answer, GL_FALSE);
  glDisable(GL_TEXTURE_CUBE_MAP_SEAMLESS);
  EXPECT_EQ(drawn_red(), kOwnFace);
  glSamplerParameterf(sampler, GL_TEXTURE_CUBE_MAP_SEAMLESS, 1);
  EXPECT_EQ(drawn_red(), kBothFaces);

  // Other kinds of texture ignore it: this look-up still wraps round, half-way to the black texel.
  bind_new_texture(GL_RGBA8, 2, 1, GL_RGBA, GL_UNSIGNED_BYTE, std::array{200, 0}.data(), GL_LINEAR);
  glSamplerParameteri(sampler, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
  use_program(kPassThrough, "uniform sampler2D t; void main() { gl_FragColor = texture(t, vec2(0)); }");
  EXPECT_EQ(drawn_red(), 100U);
  EXPECT_EQ(glGetError(), GL_NO_ERROR);
}

TEST(FeedbackObjects, DrawAsManyVerticesAsTheyRecorded) {
  const Context context;
  use_program("out float v; void main() { v = 1.0; gl_Position = vec4(0); }", "void main() {}", "", "v");
  GLuint feedback = 0;
  glGenTransformFeedbacks(1, &feedback);
  glBindTransformFeedback(GL_TRANSFORM_FEEDBACK, feedback);
  glBindBufferBase(GL_TRANSFORM_FEEDBACK_BUFFER, 0, bind_new_buffer(GL_ARRAY_BUFFER, std::array<float, 16>{}));
  glDrawTransformFeedback(GL_POINTS, feedback);
  EXPECT_EQ(glGetError(), GL_INVALID_OPERATION);
  glBeginTransformFeedback(GL_POINTS);
  glDrawArrays(GL_POINTS, 0, 3);
  glPauseTransformFeedback();
  EXPECT_EQ(integer_state(GL_TRANSFORM_FEEDBACK_PAUSED), GL_TRUE);
  glDrawArrays(GL_POINTS, 0, 9);
  glResumeTransformFeedback();
  glDrawArrays(GL_POINTS, 0, 2);
  glEndTransformFeedback();

  GLuint drawn = 0;
  glBeginQuery(GL_PRIMITIVES_GENERATED, 1);
  glDrawTransformFeedback(GL_POINTS, feedback);
  glEndQuery(GL_PRIMITIVES_GENERATED);
  glGetQueryObjectuiv(1, GL_QUERY_RESULT, &drawn);
  EXPECT_EQ(drawn, 5U);
  glDrawTransformFeedback(GL_POINTS, feedback + 1);
  EXPECT_EQ(glGetError(), GL_INVALID_VALUE);
}

TEST(FormatQueries, ListTheSampleCountsOfRenderbuffersAndTextures) {
  const Context context(Profile::kCore);
  for (const GLenum target : {GL_RENDERBUFFER, GL_TEXTURE_2D_MULTISAMPLE, GL_TEXTURE_2D_MULTISAMPLE_ARRAY}) {
    std::array<GLint, 4> counts{};
    glGetInternalformativ(target, GL_RGBA8UI, GL_SAMPLES, counts.size(), counts.data());
    EXPECT_THAT(counts, testing::ElementsAre(8, 4, 2, 0));
  }
  GLint counts_without_samples = -1;
  glGetInternalformativ(GL_TEXTURE_2D, GL_RGBA8, GL_NUM_SAMPLE_COUNTS, 1, &counts_without_samples);
  EXPECT_EQ(counts_without_samples, 0);
  EXPECT_EQ(glGetError(), GL_NO_ERROR);
}

TEST(Renderbuffers, MayHoldSharedExponentsButCannotBeDrawnInto) {
  const Context context;
  bind_new_framebuffer(4, 4, GL_RGBA8, GL_NONE);
  GLuint renderbuffer = 0;
  glGenRenderbuffers(1, &renderbuffer);
  glBindRenderbuffer(GL_RENDERBUFFER, renderbuffer);
  glRenderbufferStorage(GL_RENDERBUFFER, GL_RGB9_E5, 4, 4);
  glFramebufferRenderbuffer(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER, renderbuffer);
  EXPECT_EQ(glGetError(), GL_NO_ERROR);
  EXPECT_NE(glCheckFramebufferStatus(GL_FRAMEBUFFER), GL_FRAMEBUFFER_COMPLETE);
}

TEST(TextureEnvironments, ReplaceAlsoHasTheValueThatExtTextureGaveIt) {
  const Context context;
  const uint32_t texel = 0x80402010;
  glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, 1, 1, 0, GL_RGBA, GL_UNSIGNED_BYTE, &texel);
  glEnable(GL_TEXTURE_2D);
  glTexEnvi(GL_TEXTURE_ENV, GL_TEXTURE_ENV_MODE, GL_REPLACE_EXT);
  glColor4f(0, 0, 0, 0);
  glRectf(-1, -1, 1, 1);
  uint32_t pixel = 0;
  glReadPixels(0, 0, 1, 1, GL_RGBA, GL_UNSIGNED_BYTE, &pixel);
  EXPECT_EQ(pixel, texel);
}

TEST(LayeredFramebuffers, AClearReachesTheLayersThatOnlyOneAttachmentHas) {
  const Context context;
  glBindFramebuffer(GL_FRAMEBUFFER, 1);
  for (const int point : {0, 1}) {
    glBindTexture(GL_TEXTURE_2D_ARRAY, 1 + point);
    glTexImage3D(GL_TEXTURE_2D_ARRAY, 0, GL_RGBA8, 1, 1, 2 + point, 0, GL_RGBA, GL_UNSIGNED_BYTE, nullptr);
    glFramebufferTexture(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0 + point, 1 + point, 0);
  }
  glDrawBuffers(2, std::array<GLenum, 2>{GL_COLOR_ATTACHMENT0, GL_COLOR_ATTACHMENT1}.data());
  glClearColor(1, 0, 0, 0);
  glClear(GL_COLOR_BUFFER_BIT);
  std::array<uint32_t, 3> layers{};
  glGetTexImage(GL_TEXTURE_2D_ARRAY, 0, GL_RGBA, GL_UNSIGNED_BYTE, layers.data());
  EXPECT_THAT(layers, testing::Each(0xFFU));
}

TEST(Framebuffers, TheDefaultOneNamesItsReadFormatThroughEitherTarget) {
  const Context context;
  GLint format = 0;
  glGetFramebufferParameteriv(GL_DRAW_FRAMEBUFFER, GL_IMPLEMENTATION_COLOR_READ_FORMAT, &format);
  EXPECT_EQ(format, integer_state(GL_IMPLEMENTATION_COLOR_READ_FORMAT));
}

}  // namespace
}  // namespace gl_support
