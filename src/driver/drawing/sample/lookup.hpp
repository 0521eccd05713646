// Writes a shader's texture look-ups as IR, for the state that a key describes.
#pragma once

#include <span>
#include <vector>

#include "ir/builder.hpp"
#include "ir/kernel_builder.hpp"
#include "sample/texture_key.hpp"

namespace penumbra::sample {

// `descriptor` points to a Descriptor with that key. Lanes outside `lanes` get anything; an implicit level of detail
// uses the coordinates of a lane's whole quad. The requests are all of one kind. Several are worth passing together
// only if the texture goes by blocks, where they share a test.
std::vector<ir::Words> look_up(ir::KernelBuilder& code, const TextureKey& key, ir::Pointer descriptor,
                               std::span<const ir::LookupRequest> requests, ir::Bool lanes);

}  // namespace penumbra::sample
