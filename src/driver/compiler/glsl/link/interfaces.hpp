// Gives the inputs and outputs of stages their slots, and lists them in the program.
#pragma once

#include <cstdint>
#include <vector>

#include "glsl/compiler.hpp"
#include "glsl/link/stage.hpp"
#include "glsl/packing.hpp"
#include "glsl/program.hpp"

namespace penumbra::glsl {

// locations.cpp
void link_attributes(LinkedStage& vertex, const LinkOptions& options, LinkedProgram& program);
void link_fragment_outputs(LinkedStage& fragment, const LinkOptions& options, LinkedProgram& program);

// varyings.cpp
void place_builtin_variables(LinkedStage& stage);
// Only outputs that the consumer reads get slots.
void link_varyings(LinkedStage& producer, LinkedStage& consumer);
// Gives an output the next free slots, unless it has some.
void place_output(LinkedStage& stage, Global& output);
// From the qualifiers of a stage's inputs or outputs. A later call overrides an earlier one.
void record_interpolation(const LinkedStage& stage, Storage storage, LinkedProgram& program);

// feedback.cpp. `last` is the last stage before the rasteriser, or null if there is none.
void link_feedback(LinkedStage* last, const LinkOptions& options, Packing& packing, LinkedProgram& program);

}  // namespace penumbra::glsl
