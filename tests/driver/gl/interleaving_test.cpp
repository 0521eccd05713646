// Kernels that have run for long enough take several vectors side by side, which must change no result.
#include <gtest/gtest.h>

#include <vector>

#include "support/gl_context.hpp"

namespace {

TEST(Interleaving, VectorsShareALoopsCounterButNotWhatTheyAddToIt) {
  constexpr int kSide = 256, kRounds = 9;
  const gl_support::Context context;
  gl_support::bind_new_framebuffer(kSide, kSide, GL_R32I, GL_NONE);
  const GLuint program = gl_support::use_program(gl_support::kPassThrough, R"(
    uniform int rounds;
    uniform int weights[16];
    out int result;
    void main() {
      ivec2 pixel = ivec2(gl_FragCoord.xy);
      int shared_sum = 0, own_later = 0, earlier = 0;
      for (int outer = 0; outer < rounds; ++outer)
        for (int inner = 0; inner < outer; ++inner) {
          shared_sum += weights[inner] * outer;
          own_later += earlier;
          earlier = (pixel.x + inner) % 7 < 3 ? pixel.y : shared_sum;
        }
      result = shared_sum + own_later;
    })");
  std::array<int, 16> weights{};
  for (int at = 0; at < 16; ++at) weights[at] = at * at + 1;
  glUniform1i(glGetUniformLocation(program, "rounds"), kRounds);
  glUniform1iv(glGetUniformLocation(program, "weights"), weights.size(), weights.data());
  gl_support::draw_plane();
  std::vector<int> drawn(size_t{kSide} * kSide);
  glReadPixels(0, 0, kSide, kSide, GL_RED_INTEGER, GL_INT, drawn.data());

  for (int at = 0; at < kSide * kSide; ++at) {
    int shared_sum = 0, own_later = 0, earlier = 0;
    for (int outer = 0; outer < kRounds; ++outer)
      for (int inner = 0; inner < outer; ++inner) {
        shared_sum += weights[inner] * outer;
        own_later += earlier;
        earlier = (at % kSide + inner) % 7 < 3 ? at / kSide : shared_sum;
      }
    ASSERT_EQ(drawn[at], shared_sum + own_later) << "pixel " << at;
  }
}

}  // namespace
