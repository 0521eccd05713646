// What direct and indirect draws share.
#pragma once

#include "api/common.hpp"

namespace penumbra::api {

bool check_index_type(Context& ctx, GLenum type);

}  // namespace penumbra::api
