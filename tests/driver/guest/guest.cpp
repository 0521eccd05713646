// Usage: guest STORY ROUNDS
#include <sys/wait.h>
#include <unistd.h>

#include <atomic>
#include <cstdio>
#include <fstream>
#include <future>
#include <map>
#include <thread>

#include "guest/stories.hpp"
#include "support/gl_context.hpp"
#include "support/pictures.hpp"

namespace guest {
namespace {

using namespace gl_support;

void print_hashes(int rounds) {
  const Context context;
  for (const Picture& picture : pictures()) {
    const std::vector<uint32_t> first = picture.draw();
    for (int round = 1; round < rounds; ++round) require(picture.draw() == first, "a later frame differs");
    require(glGetError() == GL_NO_ERROR, "a picture raised an error");
    std::printf("%s %016lx\n", picture.name, hash_of(first));
  }
}

// To look at before new hashes are committed.
void write_pictures(int /*rounds*/) {
  const Context context;
  for (const Picture& picture : pictures()) {
    std::ofstream file(std::string(picture.name) + ".ppm", std::ios::binary);
    file << "P6 " << kPictureWidth << ' ' << kPictureHeight << " 255\n";
    const std::vector<uint32_t> words = picture.draw();
    for (int i = 0; i < kPictureWidth * kPictureHeight; ++i) {
      file.write(reinterpret_cast<const char*>(
                     &words[(kPictureHeight - 1 - i / kPictureWidth) * kPictureWidth + i % kPictureWidth]),
                 3);
    }
  }
}

#ifdef __aarch64__
constexpr unsigned kFlushAndRoundUp = 1U << 24 | 1U << 22;
unsigned float_control() { return static_cast<unsigned>(__builtin_arm_rsr64("fpcr")); }
void set_float_control(unsigned control) { __builtin_arm_wsr64("fpcr", control); }
#else
constexpr unsigned kFlushAndRoundUp = 0x8040 | 0x4000, kStickyFlags = 0x3F;
unsigned float_control() { return __builtin_ia32_stmxcsr() & ~kStickyFlags; }
void set_float_control(unsigned control) { __builtin_ia32_ldmxcsr(control); }
#endif

void print_hashes_under_odd_arithmetic(int rounds) {
  const unsigned host = float_control() | kFlushAndRoundUp;
  set_float_control(host);
  print_hashes(rounds);
  require(float_control() == host, "the host's arithmetic was changed");
}

void fork_while_drawing(int rounds) {
  const Context context;
  const std::vector<uint32_t> expected = pictures()[0].draw();
  const std::jthread other([](const std::stop_token& stop) {
    const Context own;
    for (size_t i = 0; !stop.stop_requested(); ++i) pictures()[i % pictures().size()].draw();
  });
  for (int round = 0; round < rounds; ++round) {
    draw_plane();
    glFlush();
    const pid_t child = fork();
    const bool same = pictures()[0].draw() == expected;
    if (child == 0) {
      const Context fresh;
      const int status = same && pictures()[0].draw() == expected ? 0 : 1;
      round % 2 ? _exit(status) : std::exit(status);
    }
    int status = -1;
    waitpid(child, &status, 0);
    require(same && status == 0, "a picture differs after a fork");
  }
}

// The other thread makes, fills, uses and deletes every kind of object that it shares with this one.
void fork_beside_a_loader(int rounds) {
  const Context context;
  const std::vector<uint32_t> expected = pictures()[0].draw();
  const std::vector<uint32_t> texels(size_t{512} * 512, 0x123456);
  const GLuint common = bind_new_buffer(GL_COPY_READ_BUFFER, std::span(texels).first(16));
  const auto load = [&](int side) {
    const GLuint texture = bind_new_texture(GL_RGBA8, side, side, GL_BGRA, GL_UNSIGNED_BYTE, texels.data(), GL_NEAREST);
    const GLuint buffer = bind_new_buffer(GL_COPY_WRITE_BUFFER, std::span(texels).first(16));
    glBindBuffer(GL_COPY_READ_BUFFER, common);
    glCopyBufferSubData(GL_COPY_READ_BUFFER, GL_COPY_WRITE_BUFFER, 0, 0, 64);
    glDeleteProgram(glCreateProgram());
    glDeleteSync(glFenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0));
    glDeleteBuffers(1, &buffer);
    glDeleteTextures(1, &texture);
  };
  const std::jthread loader([&](const std::stop_token& stop) {
    const Context own(Profile::kCompatibility, &context);
    for (int i = 0; !stop.stop_requested(); ++i) load(i % 64 ? 1 : 512);
  });
  for (int round = 0; round < rounds; ++round) {
    usleep(200);
    if (fork() == 0) {
      alarm(20);
      load(512);
      _exit(round % 16 == 0 && pictures()[0].draw() != expected);
    }
    int status = -1;
    wait(&status);
    require(status == 0, "a child hung or drew wrongly");
  }
}

// The round's number picks the way out.
void leave(int round) {
  const auto draw_and_exit = [round] {
    auto* context = new Context;
    pictures()[round % pictures().size()].draw();
    for (int i = 0; i < 20; ++i) draw_plane();
    glFlush();
    if (round % 3 == 0) delete context;
    std::exit(0);
  };
  if (round % 5 < 2) draw_and_exit();
  std::thread([] {
    const Context context;
    while (true) pictures()[1].draw();
  }).detach();
  round % 5 == 2 ? draw_and_exit() : std::thread(draw_and_exit).join();
}

void share_between_threads(int rounds) {
  const Context first;
  std::vector<std::vector<uint32_t>> expected;
  for (const Picture& picture : pictures()) expected.push_back(picture.draw());
  const GLuint texture =
      bind_new_texture(GL_RGBA8, 1, 1, GL_BGRA, GL_UNSIGNED_BYTE, std::array{0x123456U}.data(), GL_NEAREST);
  const GLuint corners = bind_new_buffer(GL_ARRAY_BUFFER, std::array<float, 6>{-1, -1, 3, -1, -1, 3});
  const GLuint program =
      use_program(kPassThrough, "uniform sampler2D s; void main() { gl_FragColor = texture(s, vec2(0)); }");
  glFinish();
  const auto work = [&](size_t start) {
    const Context own(Profile::kCompatibility, &first);
    for (size_t round = start; round < start + rounds; ++round) {
      require(pictures()[round % expected.size()].draw() == expected[round % expected.size()],
              "a thread's picture differs");
      glUseProgram(program);
      glBindTexture(GL_TEXTURE_2D, texture);
      glBindBuffer(GL_ARRAY_BUFFER, corners);
      glVertexPointer(2, GL_FLOAT, 0, nullptr);
      glEnableClientState(GL_VERTEX_ARRAY);
      glDrawArrays(GL_TRIANGLES, 0, 3);
      require(color_at(7, 7) == 0x123456, "shared objects draw wrongly");
      glDisableClientState(GL_VERTEX_ARRAY);
      glUseProgram(0);
    }
  };
  std::array<std::future<void>, 4> threads;
  for (size_t i = 0; i < threads.size(); ++i) threads[i] = std::async(std::launch::async, work, i);
  for (std::future<void>& thread : threads) thread.get();
}

// Draws, says so, and waits for its input to close.
void rest(int /*rounds*/) {
  const Context context;
  pictures()[0].draw();
  std::printf("%s\n", glGetString(GL_RENDERER));
  std::fflush(stdout);
  std::getchar();
}

}  // namespace
}  // namespace guest

int main(int argc, char** argv) {
  using namespace guest;
  const std::map<std::string, void (*)(int)> stories{{"hashes", print_hashes},
                                                     {"pictures", write_pictures},
                                                     {"odd-arithmetic", print_hashes_under_odd_arithmetic},
                                                     {"fork", fork_while_drawing},
                                                     {"fork-beside-a-loader", fork_beside_a_loader},
                                                     {"small-stack", draw_on_a_small_stack},
                                                     {"exit", leave},
                                                     {"threads", share_between_threads},
                                                     {"rest", rest},
                                                     {"fail-allocations", fail_allocations},
                                                     {"exhaust-memory", exhaust_memory},
                                                     {"cycle-contexts", cycle_contexts},
                                                     {"cycle-objects", cycle_objects},
                                                     {"never-wait", never_wait},
                                                     {"draw-huge", draw_huge},
                                                     {"loop-for-ever", loop_for_ever}};
  try {
    require(argc == 3, "usage: guest STORY ROUNDS");
    stories.at(argv[1])(std::stoi(argv[2]));
  } catch (const std::exception& failure) {
    std::fprintf(stderr, "%s\n", failure.what());
    return 1;
  }
}
