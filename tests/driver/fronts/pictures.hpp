// A picture whose halves tell which way up it is, and ways to look at it.
#pragma once

#include <GL/gl.h>

#include <cstdint>
#include <string>

namespace fronts {

inline constexpr uint32_t kRed = 0xFF0000;
inline constexpr uint32_t kGreen = 0x00FF00;
inline constexpr uint32_t kBlue = 0x0000FF;

inline void clear_to(uint32_t color) {
  const auto channel = [color](int shift) { return static_cast<float>(color >> shift & 0xFF) / 255; };
  glClearColor(channel(16), channel(8), channel(0), 1);
  glClear(GL_COLOR_BUFFER_BIT);
}

inline void draw_green_below_red() {
  clear_to(kRed);
  glColor3f(0, 1, 0);
  glRectf(-1, -1, 1, 0);
}

inline uint32_t read_pixel(int x, int y) {
  uint32_t pixel = 0;
  glReadPixels(x, y, 1, 1, GL_BGRA, GL_UNSIGNED_BYTE, &pixel);
  return pixel & 0xFFFFFF;
}

inline std::string gl_string(GLenum name) {
  const auto* text = reinterpret_cast<const char*>(glGetString(name));
  return text ? text : "";
}

inline GLint gl_integer(GLenum name) {
  GLint value = -1;
  glGetIntegerv(name, &value);
  return value;
}

}  // namespace fronts
