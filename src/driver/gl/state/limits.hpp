// The limits that glGet reports, and a check that the layers below have room for them.
#pragma once

#include "features/limits.hpp"  // IWYU pragma: export
#include "ir/slots.hpp"

namespace penumbra::state {

inline constexpr int kMaxFeedbackBuffers = kMaxTransformFeedbackSeparateAttribs;

static_assert(kMaxVertexAttribs == ir::kGenericAttributes);
static_assert(kMaxDrawBuffers == ir::kDrawBuffers);
static_assert(kMaxClipDistances == ir::kClipDistances);
static_assert(kMaxPatchVertices == ir::kMaxPatchVertices);

}  // namespace penumbra::state
