// Three ways to change a buffer that earlier draws may still be reading. Each draws the same staircase, a bar at a
// time.
#include <array>
#include <cstring>
#include <span>

#include "support/offscreen.hpp"

namespace {

constexpr int kPanelSize = 160;
constexpr int kBars = 16;

struct Corner {
  float x, y;
};
using Bar = std::array<Corner, 4>;  // The two lower corners, then the two upper ones.

Bar make_bar(int index) {
  const auto left = static_cast<float>(index);
  const float right = left + 0.8F;
  const float top = left + 1;
  return {{{left, 0}, {right, 0}, {left, top}, {right, top}}};
}

// Orphaning: glBufferData gives the buffer new storage, and unfinished draws keep the old, so nothing waits.
void stream_by_orphaning() {
  for (int index = 0; index < kBars; ++index) {
    const Bar bar = make_bar(index);
    glBufferData(GL_ARRAY_BUFFER, sizeof bar, nullptr, GL_STREAM_DRAW);
    glBufferSubData(GL_ARRAY_BUFFER, 0, sizeof bar, bar.data());
    glDrawArrays(GL_TRIANGLE_STRIP, 0, 4);
  }
}

// A ring: "unsynchronised" promises that no draw reads the range. The buffer is orphaned only when it is full.
void stream_by_mapped_ranges() {
  constexpr int kSlots = 6;
  glBufferData(GL_ARRAY_BUFFER, kSlots * sizeof(Bar), nullptr, GL_STREAM_DRAW);
  for (int index = 0; index < kBars; ++index) {
    const int slot = index % kSlots;
    const GLbitfield access = GL_MAP_WRITE_BIT | (slot == 0 ? GL_MAP_INVALIDATE_BUFFER_BIT : GL_MAP_UNSYNCHRONIZED_BIT);
    void* mapped = glMapBufferRange(GL_ARRAY_BUFFER, static_cast<GLintptr>(slot * sizeof(Bar)), sizeof(Bar), access);
    if (!mapped) fail("the range cannot be mapped");
    std::memcpy(mapped, make_bar(index).data(), sizeof(Bar));
    glUnmapBuffer(GL_ARRAY_BUFFER);
    glDrawArrays(GL_TRIANGLE_STRIP, 4 * slot, 4);
  }
}

// In place: the program needs no copy of its own, but the driver must wait for the last draw or copy the buffer.
void edit_in_place() {
  glBufferData(GL_ARRAY_BUFFER, sizeof(Bar), make_bar(0).data(), GL_DYNAMIC_DRAW);
  for (int index = 0; index < kBars; ++index) {
    glDrawArrays(GL_TRIANGLE_STRIP, 0, 4);
    auto* bar = static_cast<Bar*>(glMapBuffer(GL_ARRAY_BUFFER, GL_READ_WRITE));
    if (!bar) fail("the buffer cannot be mapped");
    for (Corner& corner : *bar) corner.x += 1;
    for (Corner& corner : std::span(*bar).last(2)) corner.y += 1;
    glUnmapBuffer(GL_ARRAY_BUFFER);
  }
}

}  // namespace

int main(int argc, char** argv) {
  if (argc != 2) fail("usage: streaming OUTPUT.png");
  open_context(Profile::kCompatibility, 3 * kPanelSize, kPanelSize);
  GLuint buffer = 0;
  glGenBuffers(1, &buffer);
  glBindBuffer(GL_ARRAY_BUFFER, buffer);
  glVertexPointer(2, GL_FLOAT, sizeof(Corner), nullptr);
  glEnableClientState(GL_VERTEX_ARRAY);
  glOrtho(0, kBars, 0, kBars, -1, 1);
  glClear(GL_COLOR_BUFFER_BIT);

  int left = 0;
  for (const auto draw_staircase : {stream_by_orphaning, stream_by_mapped_ranges, edit_in_place}) {
    glViewport(left, 0, kPanelSize, kPanelSize);
    draw_staircase();
    left += kPanelSize;
  }
  save_picture(argv[1]);
}
