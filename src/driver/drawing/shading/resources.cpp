#include "shading/resources.hpp"

#include <algorithm>

namespace penumbra::shading {

PaddedBlocks::PaddedBlocks(const ir::FlatShader& shader, const UniformBlock* blocks) : given_(blocks) {
  for (size_t index = 0; index < shader.block_extents.size(); ++index) {
    const uint32_t extent = shader.block_extents[index];
    if (extent == 0 || blocks[index].word_count >= extent) continue;
    if (padded_.empty()) padded_.assign(blocks, blocks + shader.block_extents.size());
    std::vector<uint32_t>& copy = copies_.emplace_back(extent + ir::kWordsPastGather);
    std::copy_n(blocks[index].words, blocks[index].word_count, copy.begin());
    padded_[index] = {copy.data(), extent};
  }
}

}  // namespace penumbra::shading
