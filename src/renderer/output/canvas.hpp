// A white picture to lay out sheets and charts on. Places are in pixels from the top left.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "output/codecs.hpp"

namespace penumbra::output {

using Rgb = glm::vec<3, uint8_t>;
inline constexpr Rgb kInk{40, 44, 52};

class Canvas {
 public:
  explicit Canvas(render::Resolution size);

  // RGBA, shrunk by averaging to `size`, or enlarged by repeating pixels.
  void draw_picture(Pixels<uint8_t> picture, glm::ivec2 corner, render::Resolution size);
  void draw_line(glm::dvec2 from, glm::dvec2 to, double width, Rgb color);
  // UTF-8 in one line. `start` is on its baseline.
  void draw_text(std::string_view text, glm::dvec2 start, double height, Rgb color = kInk);
  [[nodiscard]] static double text_width(std::string_view text, double height);

  // PNG or JPEG, by the name's ending.
  [[nodiscard]] std::string encode(const std::string& path) const;
  // Throws scene::Error unless `encode` takes it.
  static void check_name(const std::string& path);

 private:
  void blend(int x, int y, Rgb color, double share);

  render::Resolution size_;
  std::vector<uint8_t> rgb_;
};

}  // namespace penumbra::output
