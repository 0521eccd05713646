#include "resource/image_tiles.hpp"

namespace penumbra::resource {

void ImageTiles::create(const Image& image) {
  if (exist()) return;
  if (whole_ != this) return whole_->create(image.whole());
  const std::lock_guard lock(creation_);
  if (exist()) return;
  tiles_x_ = tiles_across(image.width());
  tiles_y_ = tiles_across(image.height());
  const size_t count = tiles_x_ * tiles_y_ * image.layers();
  if (image.samples() > 1 && format::info(image.format()).is_color()) split_masks_ = Block(count * sizeof(SplitMask));
  if (image.samples() == 1 && format::info(image.format()).kind == format::Kind::kDepth) {
    kept_triangles_.resize(count);
    block_ranges_ = Block(count * sizeof(BlockRanges));
  }
  states_.assign(count, {.kind = TileState::Kind::kStored});
  exist_.store(true, std::memory_order_release);
}

}  // namespace penumbra::resource
