// What glPushAttrib and glPushClientAttrib save: GL 3.3 compatibility, section 6.1.21.
#pragma once

#include "legacy/legacy_state.hpp"
#include "state/context.hpp"

namespace penumbra::legacy {

SavedAttributes save_attributes(Context& ctx, GLbitfield groups);
SavedAttributes save_client_attributes(Context& ctx, GLbitfield groups);

// What glXCopyContext does. The contexts may be of any kinds. Textures are bound only if the two share them.
void copy_attributes(Context& from, Context& to, GLbitfield groups);

}  // namespace penumbra::legacy
