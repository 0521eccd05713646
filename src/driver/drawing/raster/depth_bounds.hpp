// Hierarchical depth: bounds on the keys in each of a tile's sixteen blocks, a lane each. The bounds may be wider
// than the keys, but never narrower, so a triangle that they reject would have failed in every sample.
#pragma once

#include "format/texel_vector.hpp"
#include "raster/attachment.hpp"
#include "raster/depth_plane.hpp"

namespace penumbra::raster::PENUMBRA_ISA {

inline constexpr int kBlockSize = 16;
inline constexpr int kBlocksAcross = kTileSize / kBlockSize;

struct KeyRange {
  VUint lowest, highest;

  // Lanes past an image's edge may hold anything, so keys are cut to the 31 bits that real ones fit.
  void store(resource::BlockRanges& ranges) const {
    simd::store(&ranges.lowest, simd::min(lowest, VUint(INT32_MAX)));
    simd::store(&ranges.highest, simd::min(highest, VUint(INT32_MAX)));
  }
};

KeyRange measure_loaded_blocks(const Attachment& depth);

// What a plane's samples can be in each block.
KeyRange block_ranges(const resource::DepthPlane& plane, const format::Info& info);

// The bits of a pipeline::Compare: the outcomes that it lets pass.
inline constexpr unsigned kIfLess = 1, kIfEqual = 2, kIfGreater = 4;
PENUMBRA_INLINE bool passes_on(unsigned outcome, pipeline::Compare compare) {
  return (static_cast<unsigned>(compare) & outcome) != 0;
}

// Whether any key of `drawn` can pass against any of `stored`.
PENUMBRA_INLINE VInt may_pass(pipeline::Compare compare, const KeyRange& drawn, const KeyRange& stored) {
  VInt passes = 0;
  if (passes_on(kIfLess, compare)) passes |= drawn.lowest < stored.highest;
  if (passes_on(kIfEqual, compare)) passes |= (drawn.lowest <= stored.highest) & (drawn.highest >= stored.lowest);
  if (passes_on(kIfGreater, compare)) passes |= drawn.highest > stored.lowest;
  return passes;
}

PENUMBRA_INLINE VInt must_pass(pipeline::Compare compare, const KeyRange& drawn, const KeyRange& stored) {
  const unsigned failures = static_cast<unsigned>(compare) ^ (kIfLess | kIfEqual | kIfGreater);
  return ~may_pass(static_cast<pipeline::Compare>(failures), drawn, stored);
}

// Keeping the bounds exact would cost more than the tests that they save. But while depth moves only one way, an old
// bound on the other side stays true; so they are measured again only after enough has been drawn.
class DepthBounds {
 public:
  // After the tile was opened, cleared or made a plane.
  void reset(const Attachment& depth);
  // Before samples that pass `compare` are written.
  void allow_writes(pipeline::Compare compare);
  void note_stamps_drawn(int count) { stamps_drawn_ += count; }
  // Tightens the side that `compare` rejects by, if that is due.
  void refresh(const Attachment& depth, pipeline::Compare compare) {
    if (stamps_drawn_ >= kStampsBetweenMeasures && depth.is_loaded()) measure(depth, compare);
  }

  [[nodiscard]] const KeyRange& blocks() const { return blocks_; }
  // Whether any block is known to be nearer than the far end, so that looking is worth the time.
  [[nodiscard]] bool has_occluders() const { return has_occluders_; }

 private:
  static constexpr int kStampsBetweenMeasures = kStamps;

  void measure(const Attachment& depth, pipeline::Compare compare);

  KeyRange blocks_;
  int stamps_drawn_ = 0;
  bool has_occluders_ = false;
};

}  // namespace penumbra::raster::PENUMBRA_ISA
