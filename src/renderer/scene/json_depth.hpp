// The limit on nesting in JSON, which code that walks a document by recursion relies on.
#pragma once

#include <string_view>

namespace penumbra::scene {

// Throws Error past kMaxJsonDepth. The parser's own callback could count, but it makes long lists take quadratic time.
void check_json_depth(std::string_view json);

}  // namespace penumbra::scene
