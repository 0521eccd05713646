// Running out of memory: for real, and by failing one allocation at a time.
#include <atomic>
#include <cerrno>
#include <cstddef>
#include <cstdio>
#include <random>

#include "guest/stories.hpp"
#include "support/gl_context.hpp"
#include "support/pictures.hpp"

namespace {

// The allocation that takes it to 0 fails.
std::atomic<long> allocations_until_failure = -1;

[[maybe_unused]] bool fails_now() { return allocations_until_failure.load() > 0 && --allocations_until_failure == 0; }

}  // namespace

#if !__has_feature(address_sanitizer) && !__has_feature(thread_sanitizer)  // They have a malloc of their own.
extern "C" {
void* __libc_malloc(size_t size);
void* __libc_memalign(size_t alignment, size_t size);

[[gnu::visibility("default")]] void* malloc(size_t size) noexcept {
  return fails_now() ? nullptr : __libc_malloc(size);
}
[[gnu::visibility("default")]] void* aligned_alloc(size_t alignment, size_t size) noexcept {
  return fails_now() ? nullptr : __libc_memalign(alignment, size);
}
}
#endif

namespace guest {
namespace {

using namespace gl_support;

// After a failure, a picture's later calls may be refused for what is missing, and its stacks may be left uneven.
void tidy_up() {
  glEnd();
  glEndList();
  while (integer_state(GL_ATTRIB_STACK_DEPTH) > 0) glPopAttrib();
  glBindFramebuffer(GL_FRAMEBUFFER, 0);
  glUseProgram(0);
  glLoadIdentity();
  glFinish();
  glGetError();
}

void require_a_working_context() {
  tidy_up();
  for (const GLenum capability :
       {GL_DEPTH_TEST, GL_LIGHTING, GL_FOG, GL_STENCIL_TEST, GL_BLEND, GL_TEXTURE_2D, GL_CULL_FACE})
    glDisable(capability);
  glColorMask(GL_TRUE, GL_TRUE, GL_TRUE, GL_TRUE);
  glViewport(0, 0, Context::kSide, Context::kSide);
  glColor3f(0, 1, 0);
  draw_plane();
  require(color_at(3, 3) == 0x00FF00 && glGetError() == GL_NO_ERROR, "the context no longer draws");
}

// glRect begins and ends a primitive of its own, so the program has no glEnd to leave it by.
void fail_each_allocation_of_a_rectangle() {
  for (long chosen = 1;; ++chosen) {
    const Context context;
    allocations_until_failure = chosen;
    glRectf(0, 0, 1, 1);
    if (allocations_until_failure.exchange(-1) > 0) return require(chosen > 1, "glRect allocates nothing");
    require(glGetError() == GL_OUT_OF_MEMORY, "glRect failed unreported at allocation " + std::to_string(chosen));
  }
}

}  // namespace

// A failure must be reported, unless the picture is right all the same.
void fail_allocations(int rounds) {
  fail_each_allocation_of_a_rectangle();
  std::minstd_rand random(1);
  int reported = 0;
  for (const Picture& picture : pictures()) {
    constexpr long kMany = 1L << 40;
    std::vector<uint32_t> expected;
    long allocations = 0;
    for (int round = -1; round < rounds; ++round) {
      const Context context;
      const long chosen = round < 0 ? kMany : 1 + static_cast<long>(random()) % allocations;
      std::vector<uint32_t> drawn;
      bool thrown_here = false;
      allocations_until_failure = chosen;
      try {
        drawn = picture.draw();
      } catch (const std::exception&) {
        thrown_here = true;
      }
      const long left = allocations_until_failure.exchange(-1);
      if (round < 0) std::tie(expected, allocations) = std::pair(drawn, std::max(kMany - left, 1L));
      const GLenum error = glGetError();
      require(thrown_here || error == GL_OUT_OF_MEMORY || (error == GL_NO_ERROR && drawn == expected),
              std::string(picture.name) + " went wrong unreported at allocation " + std::to_string(chosen));
      reported += error == GL_OUT_OF_MEMORY ? 1 : 0;
      require_a_working_context();
    }
  }
  require(reported > rounds, "hardly a failure was injected");
}

// Run it under a limit on address space.
void exhaust_memory(int rounds) {
  const Context context;
  for (int round = 0; round < rounds; ++round) {
    std::vector<GLuint> buffers;
    buffers.reserve(4096);
    for (GLsizeiptr size = 1 << 26; size >= 1 << 20 && buffers.size() < buffers.capacity();) {
      glGenBuffers(1, &buffers.emplace_back());
      glBindBuffer(GL_COPY_WRITE_BUFFER, buffers.back());
      glBufferData(GL_COPY_WRITE_BUFFER, size, nullptr, GL_STATIC_DRAW);
      const GLenum error = glGetError();
      require(error == GL_NO_ERROR || error == GL_OUT_OF_MEMORY, "the error is not GL_OUT_OF_MEMORY");
      if (error != GL_NO_ERROR) size /= 2;
    }
    require(buffers.size() < buffers.capacity(), "memory never ran out");
    try {
      pictures()[round % pictures().size()].draw();
    } catch (const std::exception&) {
      std::puts("the picture could not be drawn");
    }
    glDeleteBuffers(static_cast<GLsizei>(buffers.size()), buffers.data());
    require_a_working_context();
  }
}

}  // namespace guest
