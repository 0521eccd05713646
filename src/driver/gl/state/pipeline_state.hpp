// Describes a context's fixed-function state to the pipeline.
#pragma once

#include "pipeline/state.hpp"

namespace penumbra::state {

class Context;

// `samples` is the number that the draw framebuffer has, at least 1.
pipeline::State describe_render_state(Context& ctx, int samples);

}  // namespace penumbra::state
