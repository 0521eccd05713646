// Dispatches, and their order among draws and transfers. tests/driver/shader tries the shaders themselves at random.
#include <gmock/gmock.h>

#include <cmath>
#include <numeric>

#include "support/stages.hpp"

namespace gl_support {
namespace {

using testing::Each;
using testing::ElementsAre;

const std::string kWords = "layout(std430, binding = 0) buffer Words { uint words[]; };";

TEST(Compute, EveryInvocationRunsOnceWithItsIds) {
  const Context context;
  for (const auto [x, y, z] : {std::array{1, 1, 1}, {3, 1, 2}, {8, 8, 1}, {5, 7, 3}, {32, 2, 2}, {1024, 1, 1}}) {
    use_compute(kWords + "layout(local_size_x = " + std::to_string(x) + ", local_size_y = " + std::to_string(y) +
                ", local_size_z = " + std::to_string(z) + R"() in;
      void main() {
        uvec3 all = gl_NumWorkGroups * gl_WorkGroupSize, id = gl_GlobalInvocationID, own = gl_LocalInvocationID;
        bool is_index_right = gl_LocalInvocationIndex == (own.z * gl_WorkGroupSize.y + own.y) * gl_WorkGroupSize.x + own.x;
        atomicAdd(words[(id.z * all.y + id.y) * all.x + id.x], is_index_right ? 1u : 100u);
      })");
    const GLuint buffer = bind_new_storage(0, 19 * 3 * 2 * x * y * z + 50);
    glDispatchCompute(19, 3, 2);
    std::vector<GLuint> expected(19 * 3 * 2 * x * y * z, 1);
    expected.resize(expected.size() + 50);
    EXPECT_EQ(contents_of(buffer), expected) << x << " " << y << " " << z;
  }
}

TEST(Compute, BarriersHoldInLoopsThatGroupsLeaveAtDifferentTimes) {
  const Context context;
  use_compute(kWords + R"(
    layout(local_size_x = 40) in;
    shared uint ring[40];
    void main() {
      uint own = gl_LocalInvocationIndex, seen[3] = uint[](0u, 0u, 0u);
      ring[own] = own;
      for (uint turn = 0u; turn < gl_WorkGroupID.x; ++turn) {
        barrier();
        uint next = ring[(own + 1u) % 40u];
        seen[turn % 3u] += 100u;
        barrier();
        ring[own] = next;
      }
      words[gl_GlobalInvocationID.x] = ring[own] + seen[0] + seen[1] + seen[2];
    })");
  const GLuint buffer = bind_new_storage(0, 40 * 50);
  glDispatchCompute(50, 1, 1);
  const std::vector<GLuint> words = contents_of(buffer);
  for (GLuint at = 0; at < words.size(); ++at) ASSERT_EQ(words[at], (at + at / 40) % 40 + 100 * (at / 40)) << at;
}

TEST(Compute, AtomicsOfAllThreadsHandOutEachNumberOnce) {
  const Context context;
  use_compute(kWords + R"(
    layout(local_size_x = 64) in;
    layout(binding = 2, offset = 4) uniform atomic_uint next;
    void main() { if (gl_GlobalInvocationID.x % 3u != 0u) atomicAdd(words[atomicCounterIncrement(next)], 1u); })");
  const GLuint buffer = bind_new_storage(0, 128 * 1000);
  const GLuint counters = bind_new_range(GL_ATOMIC_COUNTER_BUFFER, 2, std::array<GLuint, 3>{7, 0, 7});
  glDispatchCompute(3000, 1, 1);
  EXPECT_THAT(contents_of(buffer), Each(1));
  EXPECT_THAT(contents_of(counters), ElementsAre(7, 128 * 1000, 7));
}

TEST(Compute, NoAccessLeavesTheRangeThatIsBound) {
  const Context context;
  use_compute(kWords + R"(
    layout(local_size_x = 64) in;
    layout(std430, binding = 1) buffer Unbound { uvec4 nothing[]; };
    shared uint few[4];
    void main() {
      int own = int(gl_LocalInvocationIndex) - 20;
      few[own * 1000003] = few[own] = 1u;
      nothing[own] = uvec4(1u);
      uint outside = words[own + 100] + words[own - 1000000] + nothing[0].x + atomicAdd(words[own * 65536 + 9], 1u);
      words[own] = uint(words.length()) + outside;
    })");
  const GLuint buffer = bind_new_storage(0, 200, 1);
  glBindBufferRange(GL_SHADER_STORAGE_BUFFER, 0, buffer, 256, 20);
  glDispatchCompute(1, 1, 1);
  std::vector<GLuint> expected(200, 1);
  std::fill_n(&expected[64], 5, 5);
  EXPECT_EQ(contents_of(buffer), expected);
}

TEST(Compute, DoublesKeepWhatFloatsLose) {
  const Context context;
  use_compute(R"(
    layout(local_size_x = 3) in;
    layout(std430, binding = 0) buffer Numbers { double numbers[]; };
    void main() { uint own = gl_LocalInvocationIndex; numbers[own] = sqrt(numbers[own] + 1.0lf) / 3.0lf; })");
  const GLuint buffer = bind_new_range(GL_SHADER_STORAGE_BUFFER, 0, std::array{1e-12, 1.0, 1e300});
  glDispatchCompute(1, 1, 1);
  EXPECT_THAT(contents_of<double>(buffer), ElementsAre(std::sqrt(1e-12 + 1) / 3, std::sqrt(2.0) / 3, 1e150 / 3));
}

TEST(Compute, IndirectCountsComeFromTheDispatchBefore) {
  const Context context;
  use_compute(kWords + "layout(local_size_x = 1) in; void main() { atomicAdd(words[1], 1u); }");
  const GLuint buffer = bind_new_range(GL_SHADER_STORAGE_BUFFER, 0, std::array<GLuint, 4>{9, 0, 2, 1});
  glBindBuffer(GL_DISPATCH_INDIRECT_BUFFER, buffer);
  glDispatchCompute(100, 1, 1);
  for (int round = 0; round < 3; ++round) {  // Each triples the count that it was started with.
    glMemoryBarrier(GL_COMMAND_BARRIER_BIT | GL_SHADER_STORAGE_BARRIER_BIT);
    glDispatchComputeIndirect(4);
  }
  EXPECT_THAT(contents_of(buffer), ElementsAre(9, 2700, 2, 1));
}

// Each round moves a grid of many triangles to its own column, and draws it there often, so that its clusters are kept.
TEST(Compute, DrawsSeeTheVerticesOfTheirOwnTime) {
  const Context context;
  constexpr int kCells = 512;
  const GLuint move = use_compute(R"(
    layout(local_size_x = 6) in;
    layout(std430, binding = 0) buffer Corners { vec2 corners[]; };
    layout(location = 0) uniform float column;
    void main() {
      uint own = gl_LocalInvocationIndex;
      vec2 corner = vec2(own & 1u, gl_WorkGroupID.x + uint(own == 2u || own > 3u));
      corners[gl_GlobalInvocationID.x] = (corner + vec2(column, 0)) / vec2(16, 256) - 1.0;
    })");
  glBindBuffer(GL_ARRAY_BUFFER, bind_new_storage(0, 12 * kCells));
  glVertexPointer(2, GL_FLOAT, 0, nullptr);
  glEnableClientState(GL_VERTEX_ARRAY);
  const GLuint white = use_program(kPassThrough, "void main() { gl_FragColor = vec4(1); }");
  for (int column = 0; column < Context::kSide; column += 2) {
    glUseProgram(move);
    glUniform1f(0, static_cast<float>(column));
    glDispatchCompute(kCells, 1, 1);
    glMemoryBarrier(GL_VERTEX_ATTRIB_ARRAY_BARRIER_BIT);
    glUseProgram(white);
    for (int again = 0; again < 4; ++again) glDrawArrays(GL_TRIANGLES, 0, 6 * kCells);
  }
  for (int x = 0; x < Context::kSide; ++x) EXPECT_EQ(color_at(x, 20), x % 2 ? 0 : 0xFFFFFF) << x;
}

TEST(Compute, FeedsIndirectDrawsAndTheirCount) {
  const Context context;
  use_compute(kWords + R"(
    layout(local_size_x = 5) in;
    void main() {
      uint own = gl_LocalInvocationIndex, at = 1u + 5u * own;
      words[0] = 4u;
      // The second is empty, and the third reaches past the indices.
      words[at] = own == 2u ? 99u : 1u, words[at + 1u] = own == 1u ? 0u : 2u, words[at + 2u] = own == 2u ? 2u : 0u;
      words[at + 3u] = 4u * own, words[at + 4u] = 2u * own;
    })");
  const GLuint commands = bind_new_storage(0, 26);
  glDispatchCompute(1, 1, 1);
  glMemoryBarrier(GL_COMMAND_BARRIER_BIT);
  use_stages({{GL_VERTEX_SHADER, R"(
    layout(location = 1) in float row;
    void main() { gl_Position = vec4((vec2(gl_VertexID, row) + 0.5) / 16.0 - 1.0, 0, 1); })"},
              {GL_FRAGMENT_SHADER, "void main() { gl_FragColor = vec4(1); }"}});
  std::array<float, 10> rows{};
  std::iota(rows.begin(), rows.end(), 0.0F);
  bind_new_buffer(GL_ARRAY_BUFFER, rows);
  glVertexAttribPointer(1, 1, GL_FLOAT, GL_FALSE, 0, nullptr);
  glVertexAttribDivisor(1, 1);
  glEnableVertexAttribArray(1);
  bind_new_buffer(GL_ELEMENT_ARRAY_BUFFER, std::array<GLushort, 3>{0, 1, 2});
  glBindBuffer(GL_DRAW_INDIRECT_BUFFER, commands);
  glBindBuffer(GL_PARAMETER_BUFFER, commands);
  glMultiDrawElementsIndirectCount(GL_POINTS, GL_UNSIGNED_SHORT, buffer_offset(4), 0, 5, 0);
  std::vector<std::array<int, 2>> lit;
  for (int y = 0; y < 12; ++y)
    for (int x = 0; x < 20; ++x)
      if (color_at(x, y) != 0) lit.push_back({x, y});
  EXPECT_EQ(lit, (std::vector<std::array<int, 2>>{{0, 0}, {0, 1}, {10, 4}, {10, 5}, {12, 6}, {12, 7}}));
}

// Each round paints from its own column to the right, with more triangles than one job takes, and then wipes all but
// that column. The one command is rewritten, by a shader and by the program, while earlier draws may still need it.
TEST(Compute, IndirectDrawsKeepTheirPlaceAndTheCommandsOfTheirOwnTime) {
  const Context context;
  const GLuint command = use_compute(kWords + R"(
    layout(local_size_x = 1) in;
    layout(location = 0) uniform uint column;
    void main() { words[0] = 6u * 32u, words[1] = 300u, words[2] = 6u * 32u * column, words[3] = 0u; })");
  const GLuint paint = use_stages({{GL_VERTEX_SHADER, R"(
    void main() {
      int own = gl_VertexID % 6, row = gl_VertexID / 6 % 32, column = gl_VertexID / (6 * 32);
      vec2 corner = vec2((own & 1) == 1 ? 32 : column, row + int(own == 2 || own > 3));
      gl_Position = vec4(corner / 16.0 - 1.0, 0, 1);
    })"},
                                   {GL_FRAGMENT_SHADER, "void main() { gl_FragColor = vec4(1); }"}});
  glColor3f(0, 0, 0);
  glBindBuffer(GL_DRAW_INDIRECT_BUFFER, bind_new_storage(0, 4));
  for (int column = 0; column < Context::kSide; column += 3) {
    glUseProgram(command);
    glUniform1ui(0, column);
    glDispatchCompute(1, 1, 1);
    glMemoryBarrier(GL_COMMAND_BARRIER_BIT);
    glUseProgram(paint);
    glDrawArraysIndirect(GL_TRIANGLES, nullptr);
    if (const GLuint none = 0; column % 2) glBufferSubData(GL_DRAW_INDIRECT_BUFFER, 0, sizeof none, &none);
    glUseProgram(0);
    glViewport(column + 1, 0, Context::kSide, Context::kSide);
    draw_plane();
    glViewport(0, 0, Context::kSide, Context::kSide);
  }
  for (int x = 0; x < Context::kSide; ++x) EXPECT_EQ(color_at(x, 31), x % 3 ? 0 : 0xFFFFFF) << x;
}

TEST(Compute, ReadsWhatWasDrawnAndWritesWhatIsDrawnNext) {
  const Context context;
  const GLuint texture = bind_new_texture(GL_RGBA8, 100, 70, GL_RGBA, GL_UNSIGNED_BYTE, nullptr, GL_NEAREST);
  bind_new_framebuffer(100, 70, GL_NONE, GL_NONE);
  glFramebufferTexture(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, texture, 0);
  glDrawBuffer(GL_COLOR_ATTACHMENT0);
  glReadBuffer(GL_COLOR_ATTACHMENT0);
  glClearColor(0.2F, 0, 0, 0);
  glClear(GL_COLOR_BUFFER_BIT);
  use_compute(R"(
    layout(local_size_x = 8, local_size_y = 8) in;
    layout(rgba8) uniform image2D picture;
    void main() { ivec2 at = ivec2(gl_GlobalInvocationID); imageStore(picture, at, imageLoad(picture, at).rrbb); })");
  glBindImageTexture(0, texture, 0, GL_FALSE, 0, GL_READ_WRITE, GL_RGBA8);
  glDispatchCompute(13, 9, 1);
  glMemoryBarrier(GL_FRAMEBUFFER_BARRIER_BIT);
  use_program(kPassThrough, "void main() { gl_FragColor = vec4(0, 0, 1, 0); }");
  glEnable(GL_BLEND);
  glBlendFunc(GL_ONE, GL_ONE);
  draw_plane();
  EXPECT_EQ(color_at(0, 0), 0x3333FF);
  EXPECT_EQ(color_at(99, 69), 0x3333FF);
}

}  // namespace
}  // namespace gl_support
