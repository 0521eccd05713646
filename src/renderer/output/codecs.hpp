// Pixels to the bytes of a file. Every function throws scene::Error if its library fails.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "base/assert.hpp"
#include "render/camera.hpp"

namespace penumbra::output {

// Rows from the top, with the channels of a pixel side by side.
template <class T>
struct Pixels {
  render::Resolution size;
  std::span<const T> values;

  [[nodiscard]] int channels() const {
    PENUMBRA_ASSERT(size.pixels() > 0 && values.size() % size.pixels() == 0);
    return static_cast<int>(values.size() / size.pixels());
  }
};

std::string encode_png(Pixels<uint8_t> pixels);   // 1, 3 or 4 channels.
std::string encode_png(Pixels<uint16_t> pixels);  // 1 channel.
std::string encode_jpeg(Pixels<uint8_t> pixels);  // A fourth channel is ignored.
std::string encode_exr(Pixels<float> pixels);     // Y, RGB or RGBA.
std::string encode_pfm(Pixels<float> pixels);     // 1 or 3 channels.
std::string encode_flo(Pixels<float> pixels);     // Middlebury's optical flow.
std::string encode_npy(Pixels<float> pixels);
std::string encode_npy(Pixels<uint32_t> pixels);

// Distances times `scale`, in 16 bits. Throws if one does not fit.
std::string encode_scaled_png(Pixels<float> distances, double scale);

// Only what encode_npy has made of one float for each pixel.
std::vector<float> decode_npy(std::string_view bytes, render::Resolution size);

// PNG or JPEG to RGBA.
std::vector<uint8_t> decode_picture(const std::string& bytes, render::Resolution& size);
// From a PNG or JPEG file. An error names it.
std::shared_ptr<const scene::Image> read_picture(const std::string& path);
// From its header. Nothing if it is no picture.
std::optional<render::Resolution> picture_size(std::string_view bytes);

}  // namespace penumbra::output
