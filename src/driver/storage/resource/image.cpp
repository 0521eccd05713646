#include "resource/image.hpp"

#include <cstring>
#include <new>

#include "base/assert.hpp"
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
      users_(std::make_shared<ImageUsers>()) {
  if (sample_pitch() >= size_t{1} << 31) throw std::bad_alloc();
  block_ = Block(row_pitch_ + layer_pitch() * static_cast<size_t>(layers), Block::Contents::kZeros);
  origin_ = block_.data() + row_pitch_;
}

Image::Image(std::shared_ptr<Image> whole, format::Format format, int first_layer, int layers)
    : format_(format),
      width_(whole->width_),
      height_(whole->height_),
      layers_(layers),
      samples_(whole->samples_),
      texel_size_(whole->texel_size_),
      row_pitch_(whole->row_pitch_),
      origin_(whole->texel(0, 0, first_layer)),
      whole_(std::move(whole)),
      first_layer_(first_layer),
      tiles_(std::make_unique<ImageTiles>(whole_->tiles(), first_layer)),
      users_(whole_->users_) {
  PENUMBRA_ASSERT(!whole_->is_view() && format::info(format).bytes == texel_size_);
  PENUMBRA_ASSERT(first_layer >= 0 && layers > 0 && first_layer + layers <= whole_->layers_);
}

std::shared_ptr<Image> view_of(const std::shared_ptr<Image>& image, format::Format format, int first_layer,
                               int layers) {
  if (format == image->format() && layers == image->layers()) return image;
  return std::make_shared<Image>(whole_of(image), format, image->first_layer() + first_layer, layers);
}

Image::~Image() = default;

void Image::fill_margins(int layer) const {
  for (int y = 0; y < height_; ++y) std::memcpy(texel(width_, y, layer), texel(0, y, layer), texel_size_);
  std::memcpy(texel(0, height_, layer), texel(0, 0, layer), row_pitch_);
}

}  // namespace penumbra::resource
