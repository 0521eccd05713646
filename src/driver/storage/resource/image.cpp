#include "resource/image.hpp"

#include <cstring>
#include <new>

#include "resource/image_tiles.hpp"
#include "resource/image_users.hpp"

namespace penumbra::resource {
Image::Image(format::Format format, int width, int height, int layers, int samples)
    : format_(format),
      width_(width),
      height_(height),
      layers_(layers),
      samples_(samples),
      texel_size_(format::info(format).bytes),
      row_pitch_(texel_size_ * texels_in_row(width, static_cast<int>(texel_size_))),
      tiles_(std::make_unique<ImageTiles>()),
      users_(std::make_unique<ImageUsers>()) {
  if (sample_pitch() >= size_t{1} << 31) throw std::bad_alloc();
  block_ = Block(row_pitch_ + layer_pitch() * static_cast<size_t>(layers), Block::Contents::kZeros);
}

Image::~Image() = default;

void Image::fill_margins(int layer) const {
  for (int y = 0; y < height_; ++y) std::memcpy(texel(width_, y, layer), texel(0, y, layer), texel_size_);
  std::memcpy(texel(0, height_, layer), texel(0, 0, layer), row_pitch_);
}

}  // namespace penumbra::resource
