#include "raster/depth_block.hpp"

#include <algorithm>
#include <cstring>

#include "format/texel_vector.hpp"
#include "raster/depth_plane.hpp"

namespace penumbra::raster::PENUMBRA_ISA {
namespace {

using resource::kDepthBlockSize;

PENUMBRA_INLINE VUint keys_in_row(const format::Info& info, const resource::DepthPlane& plane, int x, int y) {
  constexpr int kCentre = pipeline::kSubpixels / 2;
  return format::depth_to_key(info,
                              depth_at(plane, subpixels(simd::kLaneIndex + x, kCentre), subpixels(VInt(y), kCentre)));
}

bool misses_block(const resource::SketchedTriangle::Edge& edge, int x, int y) {
  constexpr int kLast = kDepthBlockSize - 1;
  return edge.a * (edge.a > 0 ? x + kLast : x) + edge.b * (edge.b > 0 ? y + kLast : y) + edge.c < 0;
}

template <class Passes>
PENUMBRA_INLINE void draw_in_block(const format::Info& info, const resource::SketchedTriangle& triangle, int x, int y,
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

// `width` and `height` are the part that lies inside the image.
resource::DepthBlocks::Range range_of(const BlockRows& rows, int width, int height) {
  VUint lowest = rows[0], highest = rows[0];
  for (int row = 1; row < height; ++row) lowest = simd::min(lowest, rows[row]), highest = simd::max(highest, rows[row]);
  const VInt inside = simd::kLaneIndex < width;
  return {simd::lowest(simd::select(inside, lowest, VUint(~0U))),
          simd::highest(simd::select(inside, highest, VUint(0)))};
}

}  // namespace

void draw_sketch(const resource::Image& image, TilePlace place, int x, int y, BlockRows& rows) {
  const format::Info info = format::info(image.format());
  std::fill_n(rows, kDepthBlockSize, VUint(image.tiles().state(place.x, place.y, place.layer).value[0]));
  for (const resource::SketchedTriangle& triangle : image.tiles().sketch(place.x, place.y, place.layer)) {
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

resource::DepthBlocks::Range measure_block(const resource::Image& image, int block_x, int block_y, bool store) {
  using Kind = resource::TileState::Kind;
  const int x = block_x * kDepthBlockSize, y = block_y * kDepthBlockSize;
  const TilePlace place{x / kTileSize, y / kTileSize, 0};
  const resource::TileState& state = image.tiles().state(place.x, place.y, 0);
  if (state.kind == Kind::kConstant && !store) return {state.value[0], state.value[0]};

  const int width = std::min(kDepthBlockSize, image.width() - x),
            height = std::min(kDepthBlockSize, image.height() - y);
  const size_t texel_size = image.texel_size();
  BlockRows rows;
  VUint words[4] = {};
  if (state.kind == Kind::kConstant) {
    std::fill_n(rows, kDepthBlockSize, VUint(state.value[0]));
  } else if (state.kind == Kind::kSketched) {
    draw_sketch(image, place, x % kTileSize, y % kTileSize, rows);
  } else if (state.kind == Kind::kPlane) {
    const format::Info info = format::info(image.format());
    for (int row = 0; row < height; ++row)
      rows[row] = keys_in_row(info, state.plane, x % kTileSize, y % kTileSize + row);
  } else {
    for (int row = 0; row < height; ++row) {
      format::load_texels(texel_size, image.texel(x, y + row), words);
      rows[row] = words[0];
    }
  }
  for (int row = 0; store && row < height; ++row) {
    words[0] = rows[row];
    Row padded[4];
    format::store_texels(texel_size, words, width < kLanes ? static_cast<void*>(padded) : image.texel(x, y + row));
    if (width < kLanes) std::memcpy(image.texel(x, y + row), padded, width * texel_size);
  }
  return range_of(rows, width, height);
}

}  // namespace penumbra::raster::PENUMBRA_ISA
