// Buffer objects against a plain model: every draw sees the bytes that the buffer held when it was issued.
#include <gtest/gtest.h>

#include <algorithm>
#include <random>

#include "support/gl_context.hpp"

namespace gl_support {
namespace {

constexpr int kSide = Context::kSide;
using Words = std::vector<uint32_t>;

// Each draw shows a run of a buffer's words as a row of pixels. Nothing waits for the draws until the end.
class BufferModel {
 public:
  explicit BufferModel(uint32_t seed) : random_(seed), expected_(size_t{kSide} * kSide) {
    glGenBuffers(names_.size(), names_.data());
    for (size_t buffer = 0; buffer < names_.size(); ++buffer) respecify(buffer);
    glClear(GL_COLOR_BUFFER_BIT);
    program_ = use_program(R"(layout(location = 0) in vec4 word; uniform ivec2 place; flat out vec4 color;
      void main() { color = word; gl_Position = vec4((vec2(gl_VertexID - place.x, place.y) + 0.5) / 16 - 1, 0, 1); })",
                           "flat in vec4 color; void main() { gl_FragColor = color; }");
    glEnableVertexAttribArray(0);
  }

  void run() {
    for (int row = 0; row < kSide; ++row) {
      for (size_t changes = below(3); changes > 0; --changes) change(below(names_.size()));
      draw(below(names_.size()), row);
      if (below(8) == 0) glFlush();
    }
    Words pixels(expected_.size());
    glReadPixels(0, 0, kSide, kSide, GL_RGBA, GL_UNSIGNED_BYTE, pixels.data());
    EXPECT_EQ(pixels, expected_);
    for (size_t buffer = 0; buffer < names_.size(); ++buffer) expect_contents(buffer);
    EXPECT_EQ(glGetError(), GL_NO_ERROR);
  }

 private:
  size_t below(size_t end) { return random_() % end; }
  static GLsizeiptr bytes(size_t words) { return static_cast<GLsizeiptr>(4 * words); }
  void randomise(std::span<uint32_t> words) { std::ranges::generate(words, std::ref(random_)); }

  void respecify(size_t buffer) {
    constexpr std::array<GLenum, 9> kUsages{GL_STREAM_DRAW,  GL_STREAM_READ,  GL_STREAM_COPY,
                                            GL_STATIC_DRAW,  GL_STATIC_READ,  GL_STATIC_COPY,
                                            GL_DYNAMIC_DRAW, GL_DYNAMIC_READ, GL_DYNAMIC_COPY};
    Words& words = contents_[buffer];
    if (words.empty() || below(2) == 0) words.resize(kSide + below(below(2) == 0 ? 40 : 9000));
    randomise(words);
    glBindBuffer(GL_ARRAY_BUFFER, names_[buffer]);
    glBufferData(GL_ARRAY_BUFFER, bytes(words.size()), words.data(), kUsages[below(kUsages.size())]);
  }

  void write_through_map(std::span<uint32_t> range, size_t first, GLbitfield access) {
    auto* mapped = static_cast<uint32_t*>(glMapBufferRange(GL_ARRAY_BUFFER, bytes(first), bytes(range.size()), access));
    ASSERT_NE(mapped, nullptr);
    if (access & GL_MAP_READ_BIT) EXPECT_TRUE(std::ranges::equal(std::span(mapped, range.size()), range));
    const bool keeps_the_rest = (access & (GL_MAP_INVALIDATE_RANGE_BIT | GL_MAP_INVALIDATE_BUFFER_BIT)) == 0;
    if (keeps_the_rest) range = range.first(1 + below(range.size()));
    randomise(range);
    std::ranges::copy(range, mapped);
    if (access & GL_MAP_FLUSH_EXPLICIT_BIT) glFlushMappedBufferRange(GL_ARRAY_BUFFER, 0, bytes(range.size()));
    EXPECT_TRUE(glUnmapBuffer(GL_ARRAY_BUFFER));
  }

  void change(size_t buffer) {
    Words& words = contents_[buffer];
    const size_t first = below(2) == 0 ? below(kSide) : below(words.size());
    const std::span<uint32_t> range = std::span(words).subspan(first, 1 + below(words.size() - first));
    glBindBuffer(GL_ARRAY_BUFFER, names_[buffer]);
    switch (below(10)) {
      case 0:
        return respecify(buffer);
      case 1:
        randomise(range);
        return glBufferSubData(GL_ARRAY_BUFFER, bytes(first), bytes(range.size()), range.data());
      case 2:
        return write_through_map(range, first, GL_MAP_WRITE_BIT | GL_MAP_READ_BIT);
      case 3:
        return write_through_map(range, first, GL_MAP_WRITE_BIT | GL_MAP_FLUSH_EXPLICIT_BIT);
      case 4:
        return write_through_map(range, first, GL_MAP_WRITE_BIT | GL_MAP_INVALIDATE_RANGE_BIT);
      case 5:
        return write_through_map(words, 0, GL_MAP_WRITE_BIT | GL_MAP_INVALIDATE_BUFFER_BIT);
      case 6: {
        GLsync fence = glFenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0);
        glClientWaitSync(fence, GL_SYNC_FLUSH_COMMANDS_BIT, UINT64_MAX);
        glDeleteSync(fence);
        return write_through_map(range, first, GL_MAP_WRITE_BIT | GL_MAP_UNSYNCHRONIZED_BIT);
      }
      case 7: {
        const size_t source = (buffer + 1) % names_.size();
        const size_t count = std::min(range.size(), contents_[source].size());
        std::copy_n(contents_[source].begin(), count, range.begin());
        glBindBuffer(GL_COPY_READ_BUFFER, names_[source]);
        return glCopyBufferSubData(GL_COPY_READ_BUFFER, GL_ARRAY_BUFFER, 0, bytes(first), bytes(count));
      }
      case 8:
        std::ranges::fill(range, random_());
        return glClearBufferSubData(GL_ARRAY_BUFFER, GL_R32UI, bytes(first), bytes(range.size()), GL_RED_INTEGER,
                                    GL_UNSIGNED_INT, range.data());
      default:
        std::copy_n(expected_.begin(), kSide, words.begin());
        glBindBuffer(GL_PIXEL_PACK_BUFFER, names_[buffer]);
        glReadPixels(0, 0, kSide, 1, GL_RGBA, GL_UNSIGNED_BYTE, nullptr);
        return glBindBuffer(GL_PIXEL_PACK_BUFFER, 0);
    }
  }

  void draw(size_t buffer, int row) {
    const size_t first =
        below(std::min<size_t>(contents_[buffer].size() - kSide + 1, below(2) == 0 ? kSide : SIZE_MAX));
    std::copy_n(&contents_[buffer][first], kSide, &expected_[static_cast<size_t>(row) * kSide]);
    glBindBuffer(GL_ARRAY_BUFFER, names_[buffer]);
    glVertexAttribPointer(0, 4, GL_UNSIGNED_BYTE, GL_TRUE, 0, nullptr);
    glUniform2i(glGetUniformLocation(program_, "place"), static_cast<GLint>(first), row);
    glDrawArrays(GL_POINTS, static_cast<GLint>(first), kSide);
  }

  void expect_contents(size_t buffer) {
    Words held(contents_[buffer].size());
    glBindBuffer(GL_ARRAY_BUFFER, names_[buffer]);
    glGetBufferSubData(GL_ARRAY_BUFFER, 0, bytes(held.size()), held.data());
    EXPECT_EQ(held, contents_[buffer]);
  }

  Context context_;
  std::mt19937 random_;
  std::array<GLuint, 3> names_{};
  std::array<Words, 3> contents_;
  Words expected_;
  GLuint program_ = 0;
};

TEST(Buffers, DrawsSeeWhatTheBufferHeldWhenTheyWereIssued) {
  for (int seed = 0; seed < 150 * test_effort() && !HasFailure(); ++seed) {
    SCOPED_TRACE(seed);
    BufferModel(seed).run();
  }
}

TEST(Buffers, ARefusedCallChangesNothing) {
  const Context context;
  const Words words{1, 2, 3, 4};
  bind_new_buffer(GL_ARRAY_BUFFER, words);
  const auto error_of = [](auto function, auto... arguments) {
    function(GL_ARRAY_BUFFER, arguments...);
    return glGetError();
  };
  EXPECT_EQ(error_of(glBufferData, -1, nullptr, GL_STATIC_DRAW), GL_INVALID_VALUE);
  EXPECT_EQ(error_of(glBufferData, 4, nullptr, GL_RGBA), GL_INVALID_ENUM);
  EXPECT_EQ(error_of(glBufferData, GLsizeiptr{1} << 60, nullptr, GL_STATIC_DRAW), GL_OUT_OF_MEMORY);
  EXPECT_EQ(error_of(glBufferSubData, 13, 4, words.data()), GL_INVALID_VALUE);
  EXPECT_EQ(error_of(glBufferSubData, INT64_MAX, 4, words.data()), GL_INVALID_VALUE);
  EXPECT_EQ(error_of(glMapBufferRange, 0, 17, GL_MAP_READ_BIT), GL_INVALID_VALUE);
  EXPECT_EQ(error_of(glMapBufferRange, 0, 16, GL_MAP_READ_BIT | GL_MAP_INVALIDATE_BUFFER_BIT), GL_INVALID_OPERATION);
  EXPECT_EQ(error_of(glMapBufferRange, 0, 16, GL_MAP_READ_BIT | GL_MAP_FLUSH_EXPLICIT_BIT), GL_INVALID_OPERATION);
  EXPECT_EQ(error_of(glUnmapBuffer), GL_INVALID_OPERATION);
  EXPECT_EQ(error_of(glCopyBufferSubData, GL_ARRAY_BUFFER, 0, 4, 8), GL_INVALID_VALUE);
  const auto* mapped = static_cast<const uint32_t*>(glMapBuffer(GL_ARRAY_BUFFER, GL_READ_ONLY));
  EXPECT_EQ(error_of(glBufferSubData, 0, 4, &words[3]), GL_INVALID_OPERATION);
  EXPECT_EQ(Words(mapped, mapped + 4), words);
}

TEST(Buffers, APersistentMapFeedsLaterDraws) {
  const Context context;
  constexpr GLbitfield kAccess = GL_MAP_WRITE_BIT | GL_MAP_PERSISTENT_BIT | GL_MAP_COHERENT_BIT;
  glBindBufferBase(GL_UNIFORM_BUFFER, 0, 1);
  glBufferStorage(GL_UNIFORM_BUFFER, 16, nullptr, kAccess);
  auto* color = static_cast<float*>(glMapBufferRange(GL_UNIFORM_BUFFER, 0, 16, kAccess));
  use_program(kPassThrough, "uniform Block { vec4 color; }; void main() { gl_FragColor = color; }");
  for (int channel = 0; channel < 3; ++channel) {
    std::fill_n(color, 4, 0);
    color[channel] = 1;
    draw_plane();
    EXPECT_EQ(color_at(5, 5), 0xFF0000U >> 8 * channel);
  }
}

TEST(Buffers, ADeletedBufferStillFeedsTheDrawsBeforeIt) {
  const Context context;
  const GLuint buffer = bind_new_buffer(GL_ARRAY_BUFFER, std::array<float, 6>{-1, -1, 3, -1, -1, 3});
  glVertexPointer(2, GL_FLOAT, 0, nullptr);
  glEnableClientState(GL_VERTEX_ARRAY);
  glDrawArrays(GL_TRIANGLES, 0, 3);
  glDeleteBuffers(1, &buffer);
  bind_new_buffer(GL_ARRAY_BUFFER, std::array<float, 6>{});
  EXPECT_FALSE(glIsBuffer(buffer) && integer_state(GL_VERTEX_ARRAY_BUFFER_BINDING) != 0);
  EXPECT_EQ(color_at(30, 30), 0xFFFFFFU);
}

// Meshes that are drawn again and again are kept in another form, which must follow every write that touches them.
TEST(MeshInASharedBuffer, FollowsWritesToItsOwnBytesAmongWritesToOthers) {
  const Context context;
  constexpr int kTriangles = 200;
  constexpr GLsizeiptr kTriangleBytes = 6 * sizeof(float);
  bind_new_buffer(GL_ARRAY_BUFFER, std::vector<float>(size_t{6} * (kTriangles + 2)), GL_DYNAMIC_DRAW);
  glVertexPointer(2, GL_FLOAT, 0, buffer_offset(kTriangleBytes));
  glEnableClientState(GL_VERTEX_ARRAY);
  const auto draws_something = [] {
    glClear(GL_COLOR_BUFFER_BIT);
    glDrawArrays(GL_TRIANGLES, 0, 3 * kTriangles);
    return color_at(1, 1) != 0;
  };
  const std::array<float, 6> everything{-1, -1, 3, -1, -1, 3}, nothing{};
  for (const int place : {0, kTriangles + 1, 1, kTriangles, 77}) {
    for (int frame = 0; frame < 5; ++frame) ASSERT_FALSE(draws_something());
    glBufferSubData(GL_ARRAY_BUFFER, place * kTriangleBytes, kTriangleBytes, everything.data());
    for (int frame = 0; frame < 5; ++frame) ASSERT_EQ(draws_something(), place >= 1 && place <= kTriangles) << place;
    glBufferSubData(GL_ARRAY_BUFFER, place * kTriangleBytes, kTriangleBytes, nothing.data());
  }
}

}  // namespace
}  // namespace gl_support
