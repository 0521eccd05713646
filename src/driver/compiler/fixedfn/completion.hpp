// Fixed function as one more producer of programs.
#pragma once

#include <memory>

#include "fixedfn/key.hpp"
#include "glsl/program.hpp"

namespace penumbra::fixedfn {

// `user`, which may be null, with its missing stages supplied and the key's state lowered into it. Its default block,
// built-in uniforms and samplers start with those of `user`. Null if `user` serves as it is.
std::shared_ptr<const glsl::LinkedProgram> complete(const glsl::LinkedProgram* user, const Key& key);

}  // namespace penumbra::fixedfn
