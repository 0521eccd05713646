// Finds sync objects.
#pragma once

#include <memory>

#include "api/common.hpp"
#include "state/query_state.hpp"

namespace penumbra::api {

// Null after an error.
std::shared_ptr<Sync> find_sync(Context& ctx, const void* handle);

}  // namespace penumbra::api
