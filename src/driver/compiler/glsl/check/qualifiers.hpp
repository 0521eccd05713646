// Which qualifiers, and which types, each kind of declaration may have.
#pragma once

#include "glsl/parse/syntax.hpp"
#include "glsl/tree.hpp"

namespace penumbra::glsl {

// Whether it passes between two stages.
bool is_varying(Storage storage, ir::Stage stage);
// Whether it is an array with an element for each vertex.
bool is_for_each_vertex(Storage storage, const Decorations& decorations, ir::Stage stage);

// Of a variable at global scope.
Storage global_storage(const syntax::Qualifiers& qualifiers, const Language& language, Location where);

// Interpolation, centroid, sample, patch and invariant.
void check_decorations(const Decorations& decorations, Storage storage, const Language& language, Location where);

// Of a variable, or of a member of a block, that the source declares.
void check_stored_type(const Type& type, Storage storage, const Decorations& decorations, const Language& language,
                       Location where);
// What ES asks of an input or an output that is in no block. `type` is that for one vertex.
void check_es_interface_type(const Type& type, Location where);

// Fails unless a type that is given these can have them.
void check_component(const Type& type, const Placement& placement, Location where);
void check_binding(const Type& type, int binding, int limit, Location where);
void check_xfb_offset(const Type& type, int offset, Location where);
void check_image_qualifiers(const Variable& variable, const Language& language, Location where);

}  // namespace penumbra::glsl
