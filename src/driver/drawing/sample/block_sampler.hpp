// Samples a depth image that has been drawn, through its blocks. Where the range of the blocks under a whole kernel
// of taps settles every comparison, no texel is read; and tile states become texels only where some are.
#pragma once

#include <memory>

#include "resource/depth_blocks.hpp"
#include "sample/sampler.hpp"

namespace penumbra::sample {

bool can_sample_by_blocks(const pipeline::Texture& texture);

// Gives the bits that make_sampler's would. `blocks` are of the texture's one level.
std::shared_ptr<const Sampler> make_block_sampler(const pipeline::Texture& texture,
                                                  std::shared_ptr<resource::DepthBlocks> blocks);

}  // namespace penumbra::sample
