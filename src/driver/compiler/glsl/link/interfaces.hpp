// Gives the inputs and outputs of stages their slots, and lists them in the program.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "glsl/compiler.hpp"
#include "glsl/link/stage.hpp"
#include "glsl/packing.hpp"
#include "glsl/program.hpp"

namespace penumbra::glsl {

// Those that the source declares.
std::vector<Global*> declared_globals(LinkedStage& stage, Storage storage);

// locations.cpp
void link_attributes(LinkedStage& vertex, const LinkOptions& options);
void link_fragment_outputs(LinkedStage& fragment, const LinkOptions& options, LinkedProgram& program);

// cells.cpp. A cell is one component of a location between stages: 4 * location + component.
// One for each word of one vertex, or none if no layout qualifier gives the variable a location.
std::vector<uint32_t> cells_of(const Variable& variable);
// Fails if variables share a cell, or share a location and are not alike.
void check_cells(LinkedStage& stage, Storage storage);
// Gives every variable slots that depend on its declaration alone, so that separate programs agree on them.
void place_by_cells(LinkedStage& stage, Storage storage);

// varyings.cpp
void place_builtin_variables(LinkedStage& stage);
// ARB_separate_shader_objects asks this from GLSL 1.50.
void check_per_vertex_is_redeclared(const LinkedStage& stage, Storage storage);
// Only outputs that the consumer reads get slots.
void link_varyings(LinkedStage& producer, LinkedStage& consumer);
// Gives an output the next free slots, unless it has some.
void place_output(LinkedStage& stage, Global& output);
// From the qualifiers of a stage's inputs or outputs. A later call overrides an earlier one.
void record_interpolation(const LinkedStage& stage, Storage storage, LinkedProgram& program);

// feedback.cpp. `last` is the last stage before the rasteriser, or null if there is none.
void link_feedback(LinkedStage* last, const LinkOptions& options, Packing& packing, LinkedProgram& program);

// interface_lists.cpp. After lowering.
std::vector<InterfaceVariable> list_interface(const LinkedStage& stage, Storage storage, const ir::Shader& shader,
                                              Packing& packing);
std::string interface_signature(LinkedStage& stage, Storage storage);

}  // namespace penumbra::glsl
