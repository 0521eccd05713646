// Look-ups in a depth image whose tiles may not be in memory. Private to this layer.
//
// The range of keys in the blocks that a lane's taps reach often settles all of their comparisons, and then no texel is
// read. Otherwise those blocks alone are written out first, so the parts of a shadow map that nothing samples never
// are. The results equal those from the texels bit for bit.
#pragma once

#include <functional>
#include <span>
#include <vector>

#include "ir/builder.hpp"
#include "sample/texture_code.hpp"

namespace penumbra::sample {

// Gives each request's result from memory, for the lanes that it is given.
using ReadTexels = std::function<std::vector<Words>(const TextureCode& texture, Bool lanes)>;

// `reference_keys` has one for each request, if the texture compares.
std::vector<Words> look_up_by_blocks(const TextureCode& texture, std::span<const ir::LookupRequest> requests,
                                     std::span<const Value> reference_keys, Bool lanes, const ReadTexels& read_texels);

}  // namespace penumbra::sample
