// The texels of one mipmap level or renderbuffer.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>

#include "base/memory.hpp"
#include "base/rect.hpp"
#include "format/format.hpp"

namespace penumbra::resource {

inline constexpr int kMaxImageSize = 16384;
inline constexpr int kMaxSamples = 8;

// A texel's bytes, as a format stores them.
using Texel = std::array<uint32_t, 4>;

// From one row to the next: an odd number of cache lines, so that the rows of a tile don't compete for the same cache
// sets, with room for a margin. Kernels work it out too, for whichever level each lane reads.
template <class Integer>
constexpr Integer texels_in_row(Integer width, int texel_size) {
  const int line = 64 / texel_size;
  return ((width + line) | line) & -line;
}

class ImageTiles;
class ImageUsers;

// Rows go from the bottom up. A layer is a slice of a 3D texture, a layer of an array or a cube's face; a 1D array has
// a height of 1. Each sample of a layer is a plane of its own. A new image holds zeros.
//
// Each plane has a margin: one more texel in each row, and one more row. A filter can then read the 2x2 texels around
// any position without wrapping their indices. A row before the first plane can be read too.
//
// The memory is up to date only after exec::Queue::access, or inside a draw that has the image as a texture: clears are
// tile states, and a pixel whose samples agree keeps only the first.
class Image {
 public:
  // Sizes are at least 1; `samples` is 1, 2, 4 or 8. Throws std::bad_alloc, also if a plane would reach 2 GiB.
  Image(format::Format format, int width, int height, int layers = 1, int samples = 1);
  // A view: some layers of another image, which is no view, in a format whose texels are as large.
  Image(std::shared_ptr<Image> whole, format::Format format, int first_layer, int layers);
  ~Image();

  // What owns the memory, the tile states and the list of users: the image itself, unless it is a view.
  [[nodiscard]] const Image& whole() const { return whole_ ? *whole_ : *this; }
  [[nodiscard]] bool is_view() const { return whole_ != nullptr; }
  friend std::shared_ptr<Image> whole_of(const std::shared_ptr<Image>& image) {
    return image->whole_ ? image->whole_ : image;
  }
  [[nodiscard]] int first_layer() const { return first_layer_; }  // Within the whole.

  [[nodiscard]] format::Format format() const { return format_; }
  [[nodiscard]] int width() const { return width_; }
  [[nodiscard]] int height() const { return height_; }
  [[nodiscard]] int layers() const { return layers_; }
  [[nodiscard]] int samples() const { return samples_; }
  [[nodiscard]] Rect bounds() const { return {0, 0, width_, height_}; }

  // In bytes. Pitches are whole texels. Block::kSlack bytes before and after the image may be read too.
  [[nodiscard]] size_t texel_size() const { return texel_size_; }
  [[nodiscard]] size_t row_pitch() const { return row_pitch_; }
  [[nodiscard]] size_t sample_pitch() const { return row_pitch_ * static_cast<size_t>(height_ + 1); }
  [[nodiscard]] size_t layer_pitch() const { return sample_pitch() * static_cast<size_t>(samples_); }

  [[nodiscard]] std::byte* texel(int x, int y, int layer = 0, int sample = 0) const {
    return origin_ + static_cast<size_t>(layer) * layer_pitch() + static_cast<size_t>(sample) * sample_pitch() +
           static_cast<size_t>(y) * row_pitch_ + static_cast<size_t>(x) * texel_size_;
  }

  // Copies the first column and row into the margin, as a texture that repeats needs. For images of one sample.
  void fill_margins(int layer) const;

  [[nodiscard]] ImageTiles& tiles() const { return *tiles_; }
  [[nodiscard]] ImageUsers& users() const { return *users_; }

 private:
  format::Format format_;
  int width_, height_, layers_, samples_;
  size_t texel_size_;
  size_t row_pitch_;
  Block block_;
  std::byte* origin_ = nullptr;
  std::shared_ptr<Image> whole_;
  int first_layer_ = 0;
  std::unique_ptr<ImageTiles> tiles_;
  std::shared_ptr<ImageUsers> users_;
};

// Those layers of an image or of a view, in that format: the same image, if that is what it is.
std::shared_ptr<Image> view_of(const std::shared_ptr<Image>& image, format::Format format, int first_layer, int layers);

struct ImageLayer {
  std::shared_ptr<Image> image;
  int layer = 0;

  bool operator==(const ImageLayer&) const = default;
};

}  // namespace penumbra::resource
