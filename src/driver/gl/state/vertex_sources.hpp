// Describes a vertex array object to the pipeline. `attributes` has a bit for each that the vertex shader reads.
#pragma once

#include <cstdint>
#include <memory>

#include "pipeline/draw.hpp"

namespace penumbra::state {

struct VertexArray;

bool has_client_arrays(const VertexArray& arrays, uint32_t attributes);

// Of the arrays that lie in buffers. It leaves `description` alone if that is still right.
void describe_buffer_arrays(const VertexArray& arrays, uint32_t attributes,
                            std::shared_ptr<const pipeline::VertexArrays>& description);

// Of all the arrays, with a copy of what the call reads from the program's own memory.
// `indices` is the first of the call's, if it has any; all of them may be read.
std::shared_ptr<const pipeline::VertexArrays> copy_client_arrays(const VertexArray& arrays, uint32_t attributes,
                                                                 const pipeline::DrawCall& call,
                                                                 const std::byte* indices);

}  // namespace penumbra::state
