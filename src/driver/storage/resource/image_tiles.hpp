// What each 64x64 tile of an image holds, where that is not simply its memory.
#pragma once

#include <array>
#include <atomic>
#include <cstdint>
#include <vector>

#include "base/fork.hpp"
#include "base/lanes.hpp"
#include "base/memory.hpp"
#include "resource/image.hpp"

namespace penumbra::resource {

inline constexpr int kImageTileSize = 64;

constexpr int tiles_across(int pixels) { return (pixels + kImageTileSize - 1) / kImageTileSize; }

// Depth at (x, y), in subpixels from the tile's corner, is
// clamp(fma(slope_x, x - anchor_x, fma(slope_y, y - anchor_y, anchor_z)), lowest, highest).
template <class Number>
struct DepthPlaneOf {
  Number slope_x, slope_y, anchor_x, anchor_y, anchor_z, lowest, highest;
};
using DepthPlane = DepthPlaneOf<float>;

inline constexpr int kDepthBlockBits = 4;
inline constexpr int kDepthBlockSize = 1 << kDepthBlockBits;
inline constexpr int kDepthBlocksAcrossTile = kImageTileSize / kDepthBlockSize;

// Bounds on the keys of a depth tile's sixteen blocks, row by row.
struct BlockRanges {
  Row lowest, highest;
};

// A triangle that wrote only depth, as one tile sees it. Pixels are counted from the tile's corner.
struct KeptTriangle {
  struct Edge {
    int a, b, c;  // A pixel is inside where a * x + b * y + c >= 0.
  };

  std::array<Edge, 3> edges;
  DepthPlane plane;
  Rect rect;
  bool keeps_lower;  // Of the stored key and its own; otherwise the higher.
};

struct TileState {
  enum class Kind : uint8_t {
    kStored,
    kMeasured,    // Stored depth, whose block ranges are known.
    kConstant,    // Every sample is `value`.
    kPlane,       // Every sample lies on `plane`.
    kTriangles,   // `value`, with the tile's few kept triangles drawn over it.
    kCompressed,  // Stored, but only the pixels in the tile's split mask have more than their first sample.
  };

  Kind kind = Kind::kConstant;
  // The memory says the same. A constant tile that is cleared to its value again stays so, and is never rewritten.
  bool in_memory = true;
  Texel value{};
  DepthPlane plane{};

  [[nodiscard]] bool is_stored() const { return kind == Kind::kStored || kind == Kind::kMeasured; }
  [[nodiscard]] bool is_in_memory() const { return is_stored() || in_memory; }
  void set_constant(const Texel& texel) {
    in_memory = in_memory && kind == Kind::kConstant && value == texel;
    kind = Kind::kConstant;
    value = texel;
  }
};

// A bit for each pixel, in the rasteriser's order.
using SplitMask = std::array<LaneBits, kImageTileSize * kImageTileSize / kLanes>;

// Made when an image is first drawn into; until then its memory is all there is.
class ImageTiles {
 public:
  ImageTiles() = default;
  // Of a view, whose layers start at that one of the whole.
  ImageTiles(ImageTiles& whole, int first_layer) : whole_(&whole), first_layer_(first_layer) {}

  // Whoever is about to record work that uses the states calls this first.
  void create(const Image& image);
  [[nodiscard]] bool exist() const { return whole_->exist_.load(std::memory_order_acquire); }

  [[nodiscard]] TileState& state(int tile_x, int tile_y, int layer) {
    return whole_->states_[index(tile_x, tile_y, layer)];
  }
  [[nodiscard]] SplitMask& split_mask(int tile_x, int tile_y, int layer) {
    return reinterpret_cast<SplitMask*>(whole_->split_masks_.data())[index(tile_x, tile_y, layer)];
  }

  // Of single-sampled depth.
  [[nodiscard]] std::vector<KeptTriangle>& kept_triangles(int tile_x, int tile_y, int layer) {
    return whole_->kept_triangles_[index(tile_x, tile_y, layer)];
  }
  [[nodiscard]] BlockRanges& block_ranges(int tile_x, int tile_y, int layer) {
    return reinterpret_cast<BlockRanges*>(block_ranges_.data())[index(tile_x, tile_y, layer)];
  }
  // Set once look-ups have gone through DepthBlocks. From then on, tiles are measured while they are in the cache.
  std::atomic<bool> is_shadow_map = false;

 private:
  [[nodiscard]] size_t index(int tile_x, int tile_y, int layer) const {
    return (static_cast<size_t>(first_layer_ + layer) * whole_->tiles_y_ + tile_y) * whole_->tiles_x_ + tile_x;
  }

  ImageTiles* whole_ = this;
  int first_layer_ = 0;

  Mutex creation_;
  std::atomic<bool> exist_ = false;
  size_t tiles_x_ = 0, tiles_y_ = 0;
  std::vector<TileState> states_;
  std::vector<std::vector<KeptTriangle>> kept_triangles_;
  Block split_masks_, block_ranges_;
};

}  // namespace penumbra::resource
