// Radiance's picture format. stb reads it too, but takes a file that was cut short for a whole one.
#include <cmath>
#include <sstream>

#include "readers/panorama/panorama.hpp"
#include "scene/error.hpp"
#include "scene/paths.hpp"

namespace penumbra::scene {
namespace {

class RadianceReader {
 public:
  explicit RadianceReader(std::string_view file) : rest_(file) {}

  Panorama run() {
    for (std::string_view line = take_line(); !line.empty(); line = take_line()) {
      if (line.starts_with("FORMAT=") && trimmed(line.substr(7)) != "32-bit_rle_rgbe")
        fail("its format is ", line.substr(7), ", not 32-bit_rle_rgbe");
    }
    std::istringstream size{std::string(take_line())};
    std::string down;
    std::string across;
    int64_t height = 0;
    int64_t width = 0;
    if (!(size >> down >> height >> across >> width) || (down != "-Y" && down != "+Y") || across != "+X") {
      fail("its size is not given as '-Y HEIGHT +X WIDTH'");
    }
    PanoramaRows rows(width, height);
    std::vector<glm::u8vec4> packed(width);
    std::vector<glm::vec3> texels(width);
    std::array<float, 256> scales{};
    for (int exponent = 1; exponent < 256; ++exponent) scales[exponent] = std::ldexp(1.0F, exponent - 136);
    for (int row = 0; row < height; ++row) {
      read_row(packed);
      for (size_t x = 0; x < packed.size(); ++x) texels[x] = glm::vec3(packed[x]) * scales[packed[x].a];
      rows.add(down == "-Y" ? row : static_cast<int>(height) - 1 - row, texels);
    }
    return rows.finish();
  }

 private:
  std::string_view take(size_t count) {
    if (count > rest_.size()) fail("it is cut short");
    const std::string_view taken = rest_.substr(0, count);
    rest_.remove_prefix(count);
    return taken;
  }
  uint8_t take_byte() { return take(1)[0]; }
  std::string_view take_line() { return trimmed(take(std::min(rest_.find('\n'), rest_.size()) + 1)); }

  void read_row(std::span<glm::u8vec4> row) {
    const std::string mark{2, 2, static_cast<char>(row.size() >> 8U), static_cast<char>(row.size())};
    if (row.size() < 8 || row.size() > 0x7fff || !rest_.starts_with(mark)) return read_plain_row(row);
    take(mark.size());
    for (int channel = 0; channel < 4; ++channel) {
      for (size_t x = 0; x < row.size();) {
        const size_t code = take_byte();
        const bool repeats = code > 128;
        const size_t count = repeats ? code - 128 : code;
        if (count == 0 || count > row.size() - x) fail("it is damaged");
        const std::string_view values = take(repeats ? 1 : count);
        for (size_t i = 0; i < count; ++i) row[x++][channel] = values[repeats ? 0 : i];
      }
    }
  }

  // Here a texel of 1, 1, 1 repeats the one before. Several in a row are the digits of the count.
  void read_plain_row(std::span<glm::u8vec4> row) {
    unsigned shift = 0;
    for (size_t x = 0; x < row.size();) {
      const std::string_view bytes = take(4);
      const glm::u8vec4 texel(bytes[0], bytes[1], bytes[2], bytes[3]);
      if (glm::u8vec3(texel) != glm::u8vec3(1) || x == 0) {
        row[x++] = texel;
        shift = 0;
        continue;
      }
      const size_t count = size_t{texel.a} << shift;
      if (shift > 16 || count > row.size() - x) fail("it is damaged");
      for (size_t i = 0; i < count; ++i, ++x) row[x] = row[x - 1];
      shift += 8;
    }
  }

  std::string_view rest_;
};

}  // namespace

Panorama read_radiance(std::string_view file) { return RadianceReader(file).run(); }

}  // namespace penumbra::scene
