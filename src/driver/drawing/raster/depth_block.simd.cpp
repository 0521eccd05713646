#include "raster/depth_block.hpp"

#include <algorithm>
#include <cstring>

#include "format/texel_vector.hpp"
#include "raster/depth_bounds.hpp"
#include "raster/depth_plane.hpp"

namespace penumbra::raster::PENUMBRA_ISA {
namespace {

using resource::kDepthBlockSize;
using Kind = resource::TileState::Kind;

PENUMBRA_INLINE VUint keys_in_row(const format::Info& info, const resource::DepthPlane& plane, int x, int y) {
  constexpr int kCentre = pipeline::kSubpixels / 2;
  return format::depth_to_key(info,
                              depth_at(plane, subpixels(simd::kLaneIndex + x, kCentre), subpixels(VInt(y), kCentre)));
}

bool misses_block(const resource::KeptTriangle::Edge& edge, int x, int y) {
  constexpr int kLast = kDepthBlockSize - 1;
  return edge.a * (edge.a > 0 ? x + kLast : x) + edge.b * (edge.b > 0 ? y + kLast : y) + edge.c < 0;
}

template <class Passes>
PENUMBRA_INLINE void draw_in_block(const format::Info& info, const resource::KeptTriangle& triangle, int x, int y,
                                   BlockRows& rows, Passes passes) {
  const Rect rect = triangle.rect;
  const resource::DepthPlane plane = triangle.plane;
  const int first = std::max(y, rect.y0), end = std::min(y + kDepthBlockSize, rect.y1);
  const VInt columns = simd::kLaneIndex + x;
  const VInt outside_rect = (columns < rect.x0) | (columns >= rect.x1);
  VInt edges[3];
  for (int side = 0; side < 3; ++side) {
    const auto [a, b, c] = triangle.edges[side];
    edges[side] = columns * a + (first * b + c);
  }
  for (int row = first; row < end; ++row) {
    const VUint keys = keys_in_row(info, plane, x, row);
    VUint& stored = rows[row - y];
    stored = simd::select(passes(keys, stored) & ~(edges[0] | edges[1] | edges[2] | outside_rect), keys, stored);
    for (int side = 0; side < 3; ++side) edges[side] += triangle.edges[side].b;
  }
}

// Lanes: the blocks of a tile. A triangle moves the near end of the range wherever it may reach, and the far end only
// where it covers the whole block.
KeyRange kept_triangle_ranges(const resource::Image& image, TilePlace place) {
  constexpr int kLast = kDepthBlockSize - 1;
  const format::Info info = format::info(image.format());
  const VInt x = simd::kLaneIndex % kBlocksAcross * kBlockSize, y = simd::kLaneIndex / kBlocksAcross * kBlockSize;
  const VUint cleared = image.tiles().state(place.x, place.y, place.layer).value[0];
  KeyRange range{cleared, cleared};
  for (const resource::KeptTriangle& triangle : image.tiles().kept_triangles(place.x, place.y, place.layer)) {
    const Rect rect = triangle.rect;
    VInt misses = (x + kLast < rect.x0) | (x >= rect.x1) | (y + kLast < rect.y0) | (y >= rect.y1);
    VInt leaves_gap = (x < rect.x0) | (x + kLast >= rect.x1) | (y < rect.y0) | (y + kLast >= rect.y1);
    for (const auto [a, b, c] : triangle.edges) {
      const VInt at_corner = x * a + y * b + c;
      misses |= at_corner + (std::max(a, 0) + std::max(b, 0)) * kLast;
      leaves_gap |= at_corner + (std::min(a, 0) + std::min(b, 0)) * kLast;
    }
    const KeyRange own = block_ranges(triangle.plane, info);
    const auto move = [&](VUint end, VUint towards, VInt stays) {
      return simd::select(stays, end, triangle.keeps_lower ? simd::min(end, towards) : simd::max(end, towards));
    };
    range = {move(range.lowest, own.lowest, triangle.keeps_lower ? misses : leaves_gap),
             move(range.highest, own.highest, triangle.keeps_lower ? leaves_gap : misses)};
  }
  return range;
}

// A block's rows may run past the image, which only widens its range.
KeyRange stored_ranges(const resource::Image& image, TilePlace place) {
  const Rect inside = place.rect().intersection(image.bounds());
  VUint lowest[kLanes], highest[kLanes];
  std::fill_n(lowest, kLanes, VUint(~0U));
  std::fill_n(highest, kLanes, VUint(0));
  for (int y = 0; y < inside.height(); ++y)
    for (int x = 0; x < inside.width(); x += kDepthBlockSize) {
      VUint words[4] = {};
      format::load_texels(image.texel_size(), image.texel(inside.x0 + x, inside.y0 + y), words);
      const int block = y / kDepthBlockSize * kBlocksAcross + x / kDepthBlockSize;
      lowest[block] = simd::min(lowest[block], words[0]);
      highest[block] = simd::max(highest[block], words[0]);
    }
  return {simd::reduce_each(lowest, simd::min<VUint>), simd::reduce_each(highest, simd::max<VUint>)};
}

}  // namespace

void draw_kept_triangles(const resource::Image& image, TilePlace place, int x, int y, BlockRows& rows) {
  const format::Info info = format::info(image.format());
  std::fill_n(rows, kDepthBlockSize, VUint(image.tiles().state(place.x, place.y, place.layer).value[0]));
  for (const resource::KeptTriangle& triangle : image.tiles().kept_triangles(place.x, place.y, place.layer)) {
    const auto& [first, second, third] = triangle.edges;
    if (misses_block(first, x, y) || misses_block(second, x, y) || misses_block(third, x, y)) continue;
    // Keys fit 31 bits, and of equal ones either will do.
    const auto less = [](VUint a, VUint b) { return simd::bit_cast<VInt>(a) < simd::bit_cast<VInt>(b); };
    if (triangle.keeps_lower)
      draw_in_block(info, triangle, x, y, rows, less);
    else
      draw_in_block(info, triangle, x, y, rows, [&](VUint a, VUint b) { return less(b, a); });
  }
}

void measure_tile(const resource::Image& image, int tile_x, int tile_y, resource::BlockRanges& ranges) {
  const TilePlace place{tile_x, tile_y, 0};
  const resource::TileState& state = image.tiles().state(tile_x, tile_y, 0);
  switch (state.kind) {
    case Kind::kConstant:
      return KeyRange{state.value[0], state.value[0]}.store(ranges);
    case Kind::kPlane:
      return block_ranges(state.plane, format::info(image.format())).store(ranges);
    case Kind::kTriangles:
      return kept_triangle_ranges(image, place).store(ranges);
    default:
      return stored_ranges(image, place).store(ranges);
  }
}

void store_block(const resource::Image& image, int block_x, int block_y) {
  const int x = block_x * kDepthBlockSize, y = block_y * kDepthBlockSize;
  const TilePlace place{x / kTileSize, y / kTileSize, 0};
  const resource::TileState& state = image.tiles().state(place.x, place.y, 0);
  const int width = std::min(kDepthBlockSize, image.width() - x),
            height = std::min(kDepthBlockSize, image.height() - y);
  BlockRows rows;
  if (state.kind == Kind::kTriangles) {
    draw_kept_triangles(image, place, x % kTileSize, y % kTileSize, rows);
  } else {
    const format::Info info = format::info(image.format());
    for (int row = 0; row < height; ++row)
      rows[row] = state.kind == Kind::kConstant ? VUint(state.value[0])
                                                : keys_in_row(info, state.plane, x % kTileSize, y % kTileSize + row);
  }
  const size_t texel_size = image.texel_size();
  for (int row = 0; row < height; ++row) {
    const VUint words[4] = {rows[row]};
    Row padded[4];
    format::store_texels(texel_size, words, width < kLanes ? static_cast<void*>(padded) : image.texel(x, y + row));
    if (width < kLanes) std::memcpy(image.texel(x, y + row), padded, width * texel_size);
  }
}

}  // namespace penumbra::raster::PENUMBRA_ISA
