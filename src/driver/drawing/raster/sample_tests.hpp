// The depth bounds, stencil and depth tests, in any state. GL 3.3, sections 4.1.4 and 4.1.5.
#pragma once

#include "raster/tile_context.hpp"

namespace penumbra::raster::PENUMBRA_ISA {

PENUMBRA_INLINE VInt passes(pipeline::Compare compare, VUint incoming, VUint stored) {
  const auto outcomes = static_cast<int>(compare);
  return ((incoming < stored) & -(outcomes & 1)) | ((incoming == stored) & -(outcomes >> 1 & 1)) |
         ((incoming > stored) & -(outcomes >> 2));
}

PENUMBRA_INLINE VUint apply_stencil_op(pipeline::StencilOp op, VUint stored, uint32_t reference) {
  switch (op) {
    case pipeline::StencilOp::kKeep:
      return stored;
    case pipeline::StencilOp::kZero:
      return 0U;
    case pipeline::StencilOp::kReplace:
      return reference;
    case pipeline::StencilOp::kIncrement:
      return simd::min(stored + 1, VUint(255));
    case pipeline::StencilOp::kDecrement:
      return simd::max(stored, VUint(1)) - 1;
    case pipeline::StencilOp::kInvert:
      return ~stored;
    case pipeline::StencilOp::kIncrementWrap:
      return stored + 1;
    case pipeline::StencilOp::kDecrementWrap:
      return stored - 1;
  }
  return stored;
}

// Tests and updates the `chosen` lanes; returns those that pass.
template <class Place>
PENUMBRA_INLINE VInt test_stencil(const pipeline::StencilFace& face, const Place& place, Row* plane, VInt chosen,
                                  VInt passes_depth) {
  const VUint stored = place.load(plane);
  const VInt passed = passes(face.compare, VUint(face.reference & face.compare_mask), stored & face.compare_mask);
  if (face.writes()) {
    const auto after = [&](pipeline::StencilOp op) { return apply_stencil_op(op, stored, face.reference); };
    const VUint updated = simd::select(
        passed, simd::select(passes_depth, after(face.on_pass), after(face.on_depth_fail)), after(face.on_fail));
    place.store(plane, stored ^ ((stored ^ updated) & face.write_mask), chosen);
  }
  return chosen & passed;
}

// Runs every test on one sample of sixteen pixels, with its writes. Returns the lanes that pass.
template <class Place>
PENUMBRA_INLINE VInt test_sample(const Run& run, TileContext& tile, const Place& place, int sample, VInt covered,
                                 VUint keys, VInt back_facing) {
  const Setup& setup = *run.setup;
  const Attachment& depth = tile.depth();
  VInt passes_depth = -1;
  if (setup.depth_info) {
    const VUint stored = place.load(depth.plane(sample));
    if (setup.tests_depth_bounds) covered &= (stored >= setup.min_bound_key) & (stored <= setup.max_bound_key);
    if (setup.tests_depth) passes_depth = passes(setup.state->depth.compare, keys, stored);
  }
  if (run.tests_stencil()) {
    VInt passed = 0;
#pragma nounroll
    for (const bool back : {false, true}) {
      const VInt chosen = covered & (back ? back_facing : ~back_facing);
      const pipeline::StencilFace& face = back ? setup.state->stencil.back : setup.state->stencil.front;
      if (simd::any(chosen)) passed |= test_stencil(face, place, tile.stencil().plane(sample), chosen, passes_depth);
    }
    covered = passed;
  }
  covered &= passes_depth;
  if (setup.writes_depth) place.store(depth.plane(sample), keys, covered);
  return covered;
}

}  // namespace penumbra::raster::PENUMBRA_ISA
