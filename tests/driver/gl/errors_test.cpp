// What a program learns when a call fails, and that no call harms it.
#include <gmock/gmock.h>

#include <algorithm>
#include <random>

#include "support/gl_context.hpp"
#include "support/wild_calls.hpp"

namespace gl_support {
namespace {

using testing::AllOf;
using testing::HasSubstr;

std::string next_message() {
  std::array<char, 512> text{};
  glGetDebugMessageLog(1, text.size(), nullptr, nullptr, nullptr, nullptr, nullptr, text.data());
  return text.data();
}

TEST(Errors, AMessageNamesTheFunctionAndTheCause) {
  const Context context(Profile::kCore);
  glEnable(GL_DEBUG_OUTPUT);
  glBufferSubData(GL_ARRAY_BUFFER, 0, 0, nullptr);
  EXPECT_EQ(glGetError(), GL_INVALID_OPERATION);
  EXPECT_THAT(next_message(), AllOf(HasSubstr("glBufferSubData"), HasSubstr("no buffer is bound")));
  glBegin(GL_POINTS);
  EXPECT_THAT(next_message(), AllOf(HasSubstr("glBegin"), HasSubstr("profile")));
}

TEST(Errors, TheVersionCanOnlyBeLowered) {
  const auto version_under = [](const char* setting) {
    setenv("PENUMBRA_GL_VERSION", setting, 1);
    const Context context(Profile::kCore);
    return integer_state(GL_MAJOR_VERSION) * 10 + integer_state(GL_MINOR_VERSION);
  };
  EXPECT_EQ(version_under(""), 46);
  EXPECT_EQ(version_under("4.7"), 46);
  EXPECT_EQ(version_under("4.1"), 41);
  EXPECT_EQ(version_under("3.3"), 33);
  const std::array attributes{
      OSMESA_PROFILE, OSMESA_CORE_PROFILE, OSMESA_CONTEXT_MAJOR_VERSION, 4, OSMESA_CONTEXT_MINOR_VERSION, 1, 0};
  EXPECT_EQ(OSMesaCreateContextAttribs(attributes.data(), nullptr), nullptr);
  unsetenv("PENUMBRA_GL_VERSION");
}

TEST(Errors, AFunctionOfAnotherExtensionSaysThatItIsMissing) {
  const Context context(Profile::kCore);
  glEnable(GL_DEBUG_OUTPUT);
  reinterpret_cast<PFNGLGETTEXTUREHANDLEARBPROC>(OSMesaGetProcAddress("glGetTextureHandleARB"))(1);
  EXPECT_EQ(glGetError(), GL_INVALID_OPERATION);
  EXPECT_THAT(next_message(), AllOf(HasSubstr("glGetTextureHandleARB"), HasSubstr("does not implement")));
}

TEST(Errors, TheCoreProfileLacksTheOldQueries) {
  const Context context(Profile::kCore);
  integer_state(GL_QUADS_FOLLOW_PROVOKING_VERTEX_CONVENTION);
  EXPECT_EQ(glGetError(), GL_INVALID_ENUM);
  GLint border = 0;
  glGetTexLevelParameteriv(GL_TEXTURE_2D, 0, GL_TEXTURE_BORDER, &border);
  EXPECT_EQ(glGetError(), GL_INVALID_ENUM);
}

TEST(Errors, ALongLoopRunsToItsEnd) {
  const Context context;
  glViewport(0, 0, 1, 1);
  const GLuint program = use_program(kPassThrough, R"(uniform int n;
      void main() {
        int count = 0;
        for (int i = 0; i < n; ++i) for (int j = 0; j < n; ++j) count += 1 + int(j < 0);
        gl_FragColor = vec4(count == n * n);
      })");
  glUniform1i(glGetUniformLocation(program, "n"), 2500);
  draw_plane();
  EXPECT_EQ(color_at(0, 0), 0xFFFFFFU);
}

TEST(Errors, ADiscardedFragmentKeepsNoLoopGoing) {
  const Context context;
  use_program(kPassThrough, R"(void main() {
        float step = floor(gl_FragCoord.x), sum = 0;
        if (step == 0) discard;
        while (sum < 4) sum += step;
        gl_FragColor = vec4(sum);
      })");
  draw_plane();
  EXPECT_EQ(color_at(1, 0), 0xFFFFFFU);
  EXPECT_EQ(glGetError(), GL_NO_ERROR);
}

TEST(Errors, WildCallsLeaveADriverThatStillDraws) {
  for (int seed = 0; seed < 300 * test_effort(); ++seed) {
    std::mt19937 random(seed);
    std::vector<uint8_t> bytes(1500);
    std::ranges::generate(bytes, std::ref(random));
    const Context wild;
    make_wild_calls(bytes);
    const Context sharing(Profile::kCompatibility, &wild);
    draw_plane();
    ASSERT_EQ(color_at(9, 9), 0xFFFFFFU) << "seed " << seed;
  }
}

}  // namespace
}  // namespace gl_support
