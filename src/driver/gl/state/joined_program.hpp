// One program, made of the stages that a pipeline takes from several.
#pragma once

#include <span>

#include "state/program.hpp"

namespace penumbra::state {

// Of the stages that draw, which must make a valid pipeline. Its interface has only what draws need.
std::shared_ptr<LoadedProgram> join_stages(const StagePrograms& programs);

// Copies the values and the bindings of its parts, if it has any.
void gather_parts(LoadedProgram& joined);
// Likewise, for some words of one program's default block.
void gather_words(LoadedProgram& joined, const LoadedProgram& part, std::span<const uint32_t> words);

}  // namespace penumbra::state
