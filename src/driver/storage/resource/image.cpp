#include "resource/image.hpp"

#include <new>

#include "resource/image_tiles.hpp"
#include "resource/image_users.hpp"

namespace penumbra::resource {
namespace {

// Whole cache lines, and never a multiple of 1 KiB, at which the rows of a tile would compete for the same cache sets.
size_t row_pitch_for(size_t row_bytes) {
  if (row_bytes < 64) return row_bytes;
  const size_t pitch = (row_bytes + 63) / 64 * 64;
  return pitch % 1024 ? pitch : pitch + 64;
}

}  // namespace

Image::Image(format::Format format, int width, int height, int layers, int samples)
    : format_(format),
      width_(width),
      height_(height),
      layers_(layers),
      samples_(samples),
      texel_size_(format::info(format).bytes),
      row_pitch_(row_pitch_for(texel_size_ * static_cast<size_t>(width))),
      tiles_(std::make_unique<ImageTiles>()),
      users_(std::make_unique<ImageUsers>()) {
  if (sample_pitch() >= size_t{1} << 31) throw std::bad_alloc();
  block_ = Block(layer_pitch() * static_cast<size_t>(layers), Block::Contents::kZeros);
}

Image::~Image() = default;

}  // namespace penumbra::resource
