// What the setters of the fixed pipeline's state share.
#pragma once

#include <type_traits>

#include "api/common.hpp"
#include "api/recording.hpp"
#include "api/variants.hpp"
#include "legacy/legacy_state.hpp"  // IWYU pragma: export
#include "state/enumerants.hpp"     // IWYU pragma: export

namespace penumbra::api {

// Sets state that decides which shaders run.
template <typename Value>
void set_key_state(Context& ctx, Value& state, std::type_identity_t<Value> value) {
  if (state == value) return;
  state = value;
  ctx.touch(kDirtyFixedFunction);
}

// Sets state that shaders only read.
template <typename Value>
void set_uniform_state(Context& ctx, Value& state, const std::type_identity_t<Value>& value) {
  state = value;
  ctx.touch(kDirtyBuiltinUniforms);
}

}  // namespace penumbra::api
