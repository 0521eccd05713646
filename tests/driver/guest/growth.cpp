// Long lives that must not grow the process.
#include <sys/resource.h>

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <functional>
#include <utility>

#include "guest/stories.hpp"
#include "support/gl_context.hpp"
#include "support/pictures.hpp"

namespace guest {
namespace {

using namespace gl_support;

long resident_kilobytes() {
  long size = 0, resident = 0;
  std::ifstream("/proc/self/statm") >> size >> resident;
  return resident * 4;
}

std::pair<long, long> threads_and_descriptors() {
  const auto count = [](const char* folder) { return std::distance(std::filesystem::directory_iterator(folder), {}); };
  return {count("/proc/self/task"), count("/proc/self/fd")};
}

// The first rounds fill the pools and caches.
void require_flat(int rounds, const std::function<void(int)>& round) {
  constexpr long kSlackKilobytes = 4096;
  for (int i = 0; i < rounds / 2; ++i) round(i);
  const long before = resident_kilobytes();
  const auto held = threads_and_descriptors();
  for (int i = 0; i < rounds; ++i) round(rounds + i);
  require(threads_and_descriptors() == held, "threads or descriptors leak");
  require(resident_kilobytes() < before + kSlackKilobytes,
          "memory grew by " + std::to_string(resident_kilobytes() - before) + " KB");
}

}  // namespace

void cycle_contexts(int rounds) {
  require_flat(rounds, [](int round) {
    const Context context;
    pictures()[round % pictures().size()].draw();
  });
}

// No two shaders are alike, so none comes from a cache.
void cycle_objects(int rounds) {
  const Context context;
  const std::vector<uint32_t> texels(size_t{128} * 128, 0xFFFFFFFF);
  require_flat(rounds, [&](int round) {
    const GLuint texture = bind_new_texture(GL_RGBA8, 128, 128, GL_RGBA, GL_UNSIGNED_BYTE, texels.data(), GL_LINEAR);
    const GLuint buffer = bind_new_buffer(GL_ARRAY_BUFFER, texels);
    use_program(kPassThrough, "uniform sampler2D s; void main() { gl_FragColor = texture(s, gl_FragCoord.xy / " +
                                  std::to_string(round + 1) + "); }");
    draw_plane();
    glDeleteTextures(1, &texture);
    glDeleteBuffers(1, &buffer);
    require(color_at(0, 0) == 0xFFFFFF, "the picture is wrong");
  });
}

// Each round orphans 4 MB that a draw still reads.
void never_wait(int rounds) {
  constexpr long kMostKilobytes = 300'000;
  const Context context;
  bind_new_framebuffer(1024, 1024, GL_RGBA8, GL_NONE);
  std::vector<float> corners{-1, -1, 3, -1, -1, 3};
  corners.resize(size_t{1} << 20U);
  bind_new_buffer(GL_ARRAY_BUFFER, corners);
  glVertexPointer(2, GL_FLOAT, 0, nullptr);
  glEnableClientState(GL_VERTEX_ARRAY);
  glEnable(GL_BLEND);
  for (int round = 0; round < rounds; ++round) {
    glBufferData(GL_ARRAY_BUFFER, static_cast<GLsizeiptr>(std::span(corners).size_bytes()), corners.data(),
                 GL_STREAM_DRAW);
    glDrawArrays(GL_TRIANGLES, 0, 3);
    require(resident_kilobytes() < kMostKilobytes, "work piles up without bound");
  }
}

// Each triangle covers one pixel and adds 1 to it. Their batches would take 500 bytes a triangle.
void draw_huge(int millions) {
  constexpr long kMostKilobytes = 220'000;
  constexpr int kSide = 256;
  const Context context;
  bind_new_framebuffer(kSide, kSide, GL_R32F, GL_NONE);
  use_program(R"(out vec4 wide[8];
      void main() {
        int pixel = gl_VertexID / 3 % 65536, corner = gl_VertexID % 3;
        gl_Position = vec4((vec2(pixel % 256, pixel / 256) + 1.2 * vec2(corner & 1, corner >> 1)) / 128 - 1, 0, 1);
        for (int i = 0; i < 8; ++i) wide[i] = vec4(gl_Position.w / 32);
      })",
              R"(in vec4 wide[8];
      void main() {
        gl_FragColor = vec4(0);
        for (int i = 0; i < 8; ++i) gl_FragColor += dot(wide[i], vec4(1));
      })");
  glEnable(GL_BLEND);
  glBlendFunc(GL_ONE, GL_ONE);
  const int layers = 16 * millions, triangles = layers * kSide * kSide;
  glDrawArrays(GL_TRIANGLES, 0, 3 * triangles);
  GLuint query = 0, counted = 0;
  glGenQueries(1, &query);
  glBeginQuery(GL_PRIMITIVES_GENERATED, query);
  glDrawArrays(GL_TRIANGLES, 0, 3 * triangles);
  glEndQuery(GL_PRIMITIVES_GENERATED);
  glGetQueryObjectuiv(query, GL_QUERY_RESULT, &counted);
  require(std::cmp_equal(counted, triangles), "the count of primitives is wrong");
  std::vector<float> sums(size_t{kSide} * kSide);
  glReadPixels(0, 0, kSide, kSide, GL_RED, GL_FLOAT, sums.data());
  require(std::ranges::all_of(sums, [&](float sum) { return sum == static_cast<float>(2 * layers); }),
          "the picture is wrong");
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  require(usage.ru_maxrss < kMostKilobytes, "the draws took " + std::to_string(usage.ru_maxrss) + " KB");
}

}  // namespace guest
