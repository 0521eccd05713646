#include <gtest/gtest.h>

#include <algorithm>

#include "support/gl_context.hpp"

namespace gl_support {
namespace {

TEST(Timers, TimestampsThatWaitForTheSameDrawKeepTheirOrder) {
  const Context context;
  bind_new_framebuffer(256, 256, GL_RGBA8, GL_NONE);
  use_program(kPassThrough, "void main() { gl_FragColor = sin(gl_FragCoord); }");
  std::array<GLuint, 32> queries{};
  glGenQueries(queries.size(), queries.data());
  for (int round = 0; round < 20; ++round) {
    draw_plane();
    for (const GLuint query : queries) glQueryCounter(query, GL_TIMESTAMP);
    std::array<GLuint64, queries.size()> times{};
    for (size_t at = queries.size(); at-- > 0;) glGetQueryObjectui64v(queries[at], GL_QUERY_RESULT, &times[at]);
    ASSERT_TRUE(std::ranges::is_sorted(times)) << "round " << round;
  }
}

}  // namespace
}  // namespace gl_support
