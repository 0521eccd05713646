// Text through stb_truetype, in a font that is built in, so that a sheet is the same on every machine.
#include "output/canvas.hpp"

#include <stb_image_resize.h>
#include <stb_truetype.h>

#include <algorithm>
#include <cmath>
#include <filesystem>

#include "scene/error.hpp"
#include "scene/paths.hpp"

asm(".pushsection .rodata\n.balign 16\npenumbra_font: .incbin \"" PENUMBRA_FONT "\"\n.popsection");
extern "C" [[gnu::visibility("hidden")]] const unsigned char penumbra_font[];

namespace penumbra::output {
namespace {

const stbtt_fontinfo& font() {
  static const stbtt_fontinfo info = [] {
    stbtt_fontinfo made{};
    stbtt_InitFont(&made, penumbra_font, 0);
    return made;
  }();
  return info;
}

// A file's name need not be UTF-8.
std::u32string letters_of(std::string_view text) {
  try {
    return std::filesystem::path(text).u32string();
  } catch (const std::filesystem::filesystem_error&) {
    return U"\uFFFD";
  }
}

double advance_of(char32_t letter, float scale) {
  int advance = 0;
  stbtt_GetCodepointHMetrics(&font(), static_cast<int>(letter), &advance, nullptr);
  return advance * double{scale};
}

}  // namespace

Canvas::Canvas(render::Resolution size) : size_(size), rgb_(3 * size.pixels(), 255) {}

void Canvas::blend(int x, int y, Rgb color, double share) {
  if (x < 0 || y < 0 || x >= size_.width || y >= size_.height) return;
  uint8_t* pixel = &rgb_[3 * (static_cast<size_t>(y) * size_.width + x)];
  for (int channel = 0; channel < 3; ++channel) {
    pixel[channel] = static_cast<uint8_t>(std::lrint(pixel[channel] + (color[channel] - pixel[channel]) * share));
  }
}

void Canvas::draw_picture(Pixels<uint8_t> picture, glm::ivec2 corner, render::Resolution size) {
  std::vector<uint8_t> shrunk;
  if (size.width < picture.size.width) {
    shrunk.resize(4 * size.pixels());
    stbir_resize_uint8_srgb(picture.values.data(), picture.size.width, picture.size.height, 0, shrunk.data(),
                            size.width, size.height, 0, 4, 3, 0);
    picture = {size, shrunk};
  }
  for (int y = 0; y < size.height; ++y) {
    const size_t row = y * picture.size.height / size.height;
    for (int x = 0; x < size.width; ++x) {
      const uint8_t* pixel = &picture.values[4 * (row * picture.size.width + x * picture.size.width / size.width)];
      blend(corner.x + x, corner.y + y, {pixel[0], pixel[1], pixel[2]}, pixel[3] / 255.0);
    }
  }
}

void Canvas::draw_line(glm::dvec2 from, glm::dvec2 to, double width, Rgb color) {
  const glm::ivec2 first = glm::max(glm::min(from, to) - width, 0.0);
  const glm::ivec2 last = glm::min(glm::max(from, to) + width, glm::dvec2(size_.width, size_.height));
  const glm::dvec2 along = to - from;
  const double length_squared = std::max(glm::dot(along, along), 1e-12);
  for (int y = first.y; y <= last.y; ++y) {
    for (int x = first.x; x <= last.x; ++x) {
      const glm::dvec2 offset = glm::dvec2(x, y) + 0.5 - from;
      const double distance =
          glm::length(offset - along * std::clamp(glm::dot(offset, along) / length_squared, 0.0, 1.0));
      if (const double share = (width + 1) / 2 - distance; share > 0) blend(x, y, color, std::min(share, 1.0));
    }
  }
}

void Canvas::draw_text(std::string_view text, glm::dvec2 start, double height, Rgb color) {
  const float scale = stbtt_ScaleForPixelHeight(&font(), static_cast<float>(height));
  for (const char32_t letter : letters_of(text)) {
    const glm::ivec2 whole = glm::floor(start);
    glm::ivec2 size(0);
    glm::ivec2 offset(0);
    unsigned char* shape =
        stbtt_GetCodepointBitmapSubpixel(&font(), scale, scale, static_cast<float>(start.x - whole.x), 0,
                                         static_cast<int>(letter), &size.x, &size.y, &offset.x, &offset.y);
    for (int i = 0; shape && i < size.x * size.y; ++i) {
      blend(whole.x + offset.x + i % size.x, whole.y + offset.y + i / size.x, color, shape[i] / 255.0);
    }
    stbtt_FreeBitmap(shape, nullptr);
    start.x += advance_of(letter, scale);
  }
}

double Canvas::text_width(std::string_view text, double height) {
  const float scale = stbtt_ScaleForPixelHeight(&font(), static_cast<float>(height));
  double width = 0;
  for (const char32_t letter : letters_of(text)) width += advance_of(letter, scale);
  return width;
}

std::string Canvas::encode(const std::string& path) const {
  check_name(path);
  const Pixels<uint8_t> pixels{size_, rgb_};
  return scene::extension_of(path).starts_with('j') ? encode_jpeg(pixels) : encode_png(pixels);
}

void Canvas::check_name(const std::string& path) {
  const std::string extension = scene::extension_of(path);
  if (path != "-" && extension != "png" && extension != "jpg" && extension != "jpeg") {
    scene::fail("cannot write ", scene::one_line(path), ": the name must end in .png, .jpg, .jpeg");
  }
}

}  // namespace penumbra::output
