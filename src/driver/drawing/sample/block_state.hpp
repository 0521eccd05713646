// A block sampler as its routines see it. Private to this layer.
#pragma once

#include <memory>

#include "resource/depth_blocks.hpp"
#include "sample/state.hpp"

namespace penumbra::sample {

struct BlockState : State {
  explicit BlockState(const State& plain) : State(plain) {}

  std::shared_ptr<resource::DepthBlocks> blocks;
  ir::LookupRoutine texel_routines[ir::kLookupKinds] = {};  // The plain sampler's.
  bool counts = settings().stats;
};

PENUMBRA_DECLARE_PER_ISA(void choose_block_routines(BlockState& state))

}  // namespace penumbra::sample
