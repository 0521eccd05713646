#include "sample/block_sampler.hpp"

#include <algorithm>
#include <utility>

#include "sample/block_state.hpp"

namespace penumbra::sample {

bool can_sample_by_blocks(const pipeline::Texture& texture) {
  if (texture.shape != pipeline::TextureShape::k2D || texture.levels.size() != 1 || !settings().shortcuts) return false;
  const format::Info& info = format::info(texture.format);
  const pipeline::Sampling& sampling = texture.sampling;
  const auto clamps = [](Wrap wrap) {
    return wrap == Wrap::kClampToEdge || wrap == Wrap::kClampToBorder || wrap == Wrap::kClamp;
  };
  return info.kind == format::Kind::kDepth && (info.bits[0] < 32 || info.float_key) &&
         texture.levels[0]->format() == texture.format && texture.first_layer == 0 && clamps(sampling.wrap[0]) &&
         clamps(sampling.wrap[1]);
}

std::shared_ptr<const Sampler> make_block_sampler(const pipeline::Texture& texture,
                                                  std::shared_ptr<resource::DepthBlocks> blocks) {
  auto state = std::make_shared<BlockState>(static_cast<const State&>(*make_sampler(texture)));
  state->blocks = std::move(blocks);
  std::copy_n(state->routines, ir::kLookupKinds, state->texel_routines);
  PENUMBRA_FOR_ISA(choose_block_routines)(*state);
  return state;
}

}  // namespace penumbra::sample
