// The accumulation buffer: GL 3.3 compatibility, section 4.2.4.
#pragma once

#include "legacy/common.hpp"
#include "state/context.hpp"
#include "state/gl.hpp"

namespace penumbra::legacy {

// What is reported. The buffer holds floats, which are finer.
inline constexpr int kAccumulationBits = 16;

// Whether the draw framebuffer has one.
bool has_accumulation_buffer(Context& ctx);

// Does nothing without one.
void clear_accumulation(Context& ctx);

// An operation of glAccum, on a buffer that exists.
void accumulate(Context& ctx, GLenum operation, float value);

}  // namespace penumbra::legacy
