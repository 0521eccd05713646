#include "raster/depth_bounds.hpp"

namespace penumbra::raster::PENUMBRA_ISA {
namespace {

// For each block, what `combine` makes of all its keys.
template <class Combine>
PENUMBRA_INLINE VUint reduce_blocks(const Attachment& depth, Combine combine) {
  constexpr int kBlockStamps = kBlockSize / kStampSize;
  VUint blocks[kLanes];
  for (int block = 0; block < kLanes; ++block) {
    const int first = (block / kBlocksAcross * kStampsAcross + block % kBlocksAcross) * kBlockStamps;
    VUint keys = load_row(depth.plane(0)[first]);
    for (int sample = 0; sample < depth.samples(); ++sample) {
      const Row* rows = depth.plane(sample) + first;
#pragma unroll
      for (int stamp = 0; stamp < kBlockStamps * kBlockStamps; ++stamp)
        keys = combine(keys, load_row(rows[stamp / kBlockStamps * kStampsAcross + stamp % kBlockStamps]));
    }
    blocks[block] = keys;
  }
  return simd::reduce_each(blocks, combine);
}

VUint lowest_in_blocks(const Attachment& depth) { return reduce_blocks(depth, simd::min<VUint>); }
VUint highest_in_blocks(const Attachment& depth) { return reduce_blocks(depth, simd::max<VUint>); }

}  // namespace

KeyRange measure_loaded_blocks(const Attachment& depth) { return {lowest_in_blocks(depth), highest_in_blocks(depth)}; }

KeyRange block_ranges(const resource::DepthPlane& plane, const format::Info& info) {
  const VInt x = simd::kLaneIndex % kBlocksAcross * kBlockSize;
  const VInt y = simd::kLaneIndex / kBlocksAcross * kBlockSize;
  const auto side = [](bool far_side) { return far_side ? kBlockSize * pipeline::kSubpixels : 0; };
  const VFloat lowest = depth_at(plane, subpixels(x, side(plane.slope_x < 0)), subpixels(y, side(plane.slope_y < 0)));
  const VFloat highest = depth_at(plane, subpixels(x, side(plane.slope_x > 0)), subpixels(y, side(plane.slope_y > 0)));
  return {format::depth_to_key(info, lowest), format::depth_to_key(info, highest)};
}

void DepthBounds::reset(const Attachment& depth) {
  using Kind = resource::TileState::Kind;
  const Kind kind = depth.is_open() && !depth.is_loaded() ? depth.state().kind : Kind::kStored;
  stamps_drawn_ = 0;
  has_occluders_ = kind == Kind::kPlane;
  if (kind == Kind::kConstant)
    blocks_ = {depth.state().value[0], depth.state().value[0]};
  else if (kind == Kind::kPlane)
    blocks_ = block_ranges(depth.state().plane, depth.info());
  else
    blocks_ = {0U, ~0U};
}

void DepthBounds::allow_writes(pipeline::Compare compare) {
  if (passes_on(kIfLess, compare)) blocks_.lowest = 0U;
  if (passes_on(kIfGreater, compare)) blocks_.highest = ~0U;
}

void DepthBounds::measure(const Attachment& depth, pipeline::Compare compare) {
  if (!passes_on(kIfGreater, compare)) blocks_.highest = highest_in_blocks(depth);
  if (!passes_on(kIfLess, compare)) blocks_.lowest = lowest_in_blocks(depth);
  stamps_drawn_ = 0;
  has_occluders_ = true;
}

}  // namespace penumbra::raster::PENUMBRA_ISA
