// The parameters that textures and sampler objects share.
#pragma once

#include <array>
#include <cstdint>

#include "api/common.hpp"
#include "api/variants.hpp"
#include "state/sampler.hpp"
#include "state/state_value.hpp"

namespace penumbra::api {

// These raise GL_INVALID_ENUM for any other name, and change nothing after an error.
bool set_sampling(Context& ctx, SamplerParameters& sampler, const Parameter& parameter);
// `raw` is for the queries that end in Iiv and Iuiv.
bool get_sampling(Context& ctx, const SamplerParameters& sampler, GLenum pname, bool raw, StateValue& value);

}  // namespace penumbra::api
