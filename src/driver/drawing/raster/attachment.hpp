// One tile of one image while it is drawn into. Its samples are loaded only when they are needed.
#pragma once

#include <optional>

#include "base/memory.hpp"
#include "raster/stamp.hpp"
#include "raster/strip.hpp"
#include "resource/image_tiles.hpp"

namespace penumbra::raster::PENUMBRA_ISA {

class Attachment {
 public:
  // For depth and stencil, whose planes lie where the coverage kernels expect them.
  void fix_rows(Row* rows) { rows_ = rows, has_fixed_rows_ = true; }

  // `source.image` may be null. A part of a tile works on a copy of the tile's state, and always ends up in memory.
  void open(const resource::ImageLayer& source, TilePlace place, const Rect& part);
  // Writes back what has changed.
  void close();
  static void join_parts(const resource::ImageLayer& source, TilePlace place);

  void use(bool for_writing) {
    if (!is_loaded_) load();
    is_changed_ |= for_writing;
    is_mixed_ &= !for_writing;
  }
  // As `use`, for a colour buffer of which every pixel is about to be written.
  void overwrite();
  // `rect` is in the image's pixels.
  void clear(const Rect& rect, const resource::Texel& value, const resource::Texel& written_bits);
  // Makes the whole tile a plane equation, whatever it held.
  void set_plane(const resource::DepthPlane& plane);
  // For stencil. If every sample has one value, the tile goes back to being a constant, and this is it.
  [[nodiscard]] std::optional<uint32_t> uniform_value();
  // Null unless the tile is unloaded, and no more than a constant or a list of triangles with room for `count` more
  // triangles.
  [[nodiscard]] std::vector<resource::KeptTriangle>* kept_triangles_with_room(size_t count);

  // While the samples are not loaded, this is all that the tile is.
  [[nodiscard]] const resource::TileState& state() const { return *state_; }
  [[nodiscard]] bool is_open() const { return image_ != nullptr; }
  [[nodiscard]] bool is_loaded() const { return is_loaded_; }
  [[nodiscard]] Rect rect() const {
    return part_.moved(place_.x * kTileSize, place_.y * kTileSize).intersection(image_->bounds());
  }
  [[nodiscard]] const format::Info& info() const { return format::info(image_->format()); }
  [[nodiscard]] int samples() const { return samples_; }
  [[nodiscard]] int words() const { return words_; }

  [[nodiscard]] Row* plane(int sample, int word = 0) const { return rows_ + (sample * words_ + word) * kPlaneRows; }
  // Of multisampled colour: ~0 for a pixel whose samples are each in their own plane, 0 if the first stands for all.
  [[nodiscard]] Row* split_plane() const { return plane(samples_); }

 private:
  void find_memory();
  void load();
  void load_samples(int sample_count, const resource::SplitMask* split);
  void load_kept_triangles();
  void store_compressed();
  void fill(Row* plane, uint32_t value);
  void split_everything();
  [[nodiscard]] bool can_compress() const { return samples_ > 1 && info().is_color(); }
  [[nodiscard]] bool is_part() const { return state_ == &state_of_part_; }
  [[nodiscard]] TileMemory memory_of(int sample) const { return TileMemory::of(*image_, place_, sample, part_); }

  resource::Image* image_ = nullptr;
  resource::TileState* state_ = nullptr;
  resource::TileState state_of_part_;
  TilePlace place_{};
  Rect part_;
  int samples_ = 1, words_ = 1;
  bool is_loaded_ = false, is_changed_ = false;
  bool is_mixed_ = false;  // Known not to be uniform.
  bool has_fixed_rows_ = false;
  Block memory_;
  Row* rows_ = nullptr;
};

}  // namespace penumbra::raster::PENUMBRA_ISA
