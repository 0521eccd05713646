// Checks what adds qualifiers to a variable that exists, built-in ones above all: GLSL 4.60, sections 4.8, 4.9 and 7.1.
#include <utility>

#include "glsl/check/checker.hpp"

namespace penumbra::glsl {
namespace {

bool is_color_varying(const Variable& builtin) {
  return builtin.slot >= ir::slot::kFrontColor && builtin.slot < ir::slot::kFogCoord;
}

// These have a length that only the implementation knows, so shaders declare them with none.
bool is_sample_mask(const Variable& builtin) {
  return builtin.slot == ir::slot::kSampleMask || builtin.slot == ir::slot::kSampleMaskIn;
}

}  // namespace

void Checker::redeclare_builtin(const syntax::Declaration& source, const Variable& variable, Location where) {
  Variable* builtin = builtin_variable(variable.name);
  if (builtin == nullptr) return check_not_reserved(variable.name, where);
  if (variable.storage != builtin->storage || variable.initializer != nullptr ||
      !matching_types(*variable.type, *builtin->type)) {
    fail(where, "'", variable.name, "' is redeclared with another type or storage qualifier");
  }
  const bool is_vertex_output = builtin->storage == Storage::kOut && is_per_vertex_slot(builtin->slot);
  if (is_vertex_output && shader_.per_vertex_out != nullptr) {
    fail(where, "'", variable.name, "' cannot be redeclared once gl_PerVertex is");
  }
  // Separate shaders with no blocks name their built-in outputs one by one.
  const bool stands_for_block =
      is_vertex_output && !language_.has({150, 310}) && language_.has(since::kSeparateShaders);
  if (builtin->slot == ir::slot::kFragCoord || builtin->slot == ir::slot::kFragDepth) {
    redeclare_with_layout(source.qualifiers, *builtin, where);
  } else {
    const uint32_t allowed =
        interface_layouts(builtin->storage) & (layouts::kXfbBuffer | layouts::kXfbOffset | layouts::kStream);
    const Layout layout = layout_of(source.qualifiers, allowed);
    if (!source.qualifiers.layout.empty()) builtin->placement = output_placement(layout, output_defaults_, where);
    if (builtin->type->is_unsized()) {
      give_size(*builtin, variable.type, where);
    } else if (stands_for_block) {
      if (builtin->used) fail(where, "'", variable.name, "' must be redeclared before it is used");
    } else if (!(is_color_varying(*builtin) && language_.has({130})) && !is_sample_mask(*builtin) &&
               source.qualifiers.layout.empty()) {
      fail(where, "'", variable.name, "' cannot be redeclared");
    }
  }
  const Decorations earlier = std::exchange(builtin->decorations, variable.decorations);
  builtin->decorations.invariant |= earlier.invariant;
  builtin->decorations.precise |= earlier.precise;
  builtin->redeclared = true;
}

void Checker::redeclare_with_layout(const syntax::Qualifiers& qualifiers, const Variable& builtin, Location where) {
  const bool is_depth = builtin.slot == ir::slot::kFragDepth;
  language_.require(is_depth ? since::kConservativeDepth : Since{150, 0, Feature::kFragCoordConventions}, where,
                    "redeclaring ", builtin.name);
  if (builtin.used && !builtin.redeclared) fail(where, "'", builtin.name, "' must be redeclared before it is used");
  const StageLayout given = layout_of(qualifiers, is_depth ? layouts::kDepth : layouts::kFragCoord).stage;
  const auto settle = [&](auto& field, auto value) {
    if (field && *field != value) fail(where, "'", builtin.name, "' was redeclared with another layout");
    field = value;
  };
  if (is_depth) {
    settle(shader_.layout.depth, given.depth.value_or(DepthLayout::kAny));
  } else {
    settle(shader_.layout.frag_coord, given.frag_coord.value_or(FragCoordLayout()));
  }
}

void Checker::requalify(const syntax::Declaration& source) {
  syntax::Qualifiers others = source.qualifiers;
  const Decorations added{.invariant = std::exchange(others.decorations.invariant, false),
                          .precise = others.decorations.precise};
  if (others.has_variable_qualifiers() || !others.layout.empty() || others.decorations.precision != Precision::kNone)
    fail(source.where, "only 'invariant' and 'precise' can be added to a variable");
  for (const syntax::Declarator& name : source.declarators) {
    const Symbol* symbol = scopes_.find(name.name);
    Variable* variable = symbol != nullptr ? symbol->variable : builtin_variable(name.name);
    if (variable == nullptr) fail(name.where, "'", name.name, "' is not a declared variable");
    if (!scopes_.at_global_scope() && (symbol == nullptr || !scopes_.is_innermost(*symbol)))
      fail(name.where, "'", name.name, "' must be made precise in its own scope");
    check_decorations(added, variable->storage, language_, name.where);
    if (added.invariant && variable->slot == ir::slot::kFrontFacing)
      fail(name.where, "gl_FrontFacing cannot be invariant");
    variable->decorations.precise |= added.precise;
    if (variable->is_block()) continue;  // Every output is invariant, and blocks need not agree on saying so.
    if (variable->used)
      fail(name.where, "'", name.name, "' must be made ", added.invariant ? "invariant" : "precise",
           " before it is used");
    variable->decorations.invariant |= added.invariant;
  }
}

void Checker::redeclare_per_vertex(const syntax::Declaration& source, Variable& block, std::vector<Member> members) {
  const Location where = source.where;
  const bool is_input = block.storage == Storage::kIn;
  if (language_.stage == ir::Stage::kFragment) fail(where, "a fragment shader has no gl_PerVertex");
  if (block.decorations.patch || block.placement.location >= 0) fail(where, "gl_PerVertex cannot have this qualifier");
  const Type*& redeclared = is_input ? shader_.per_vertex_in : shader_.per_vertex_out;
  if (redeclared != nullptr) fail(where, "gl_PerVertex is redeclared twice");
  for (Member& member : members) {
    const std::optional<Member> builtin = builtins_.per_vertex_member(member.name);
    if (!builtin || !matching_types(*builtin->type, *member.type) ||
        member.type->length > max_builtin_length(builtin->slot)) {
      fail(where, "gl_PerVertex has no member '", member.name, "' of type ", *member.type);
    }
    member.slot = builtin->slot;
  }
  const Type* type = struct_type(arena_, kPerVertex, members, true, where);
  if (!block.per_vertex) {
    if (!source.declarators.empty()) fail(where, "the outputs of gl_PerVertex cannot have an instance name");
    redeclare_per_vertex_outputs(*type, where);
  } else {
    const std::string_view name = is_input ? "gl_in" : "gl_out";
    if (source.declarators.empty() || source.declarators[0].name != name || source.declarators[0].array.size() > 1)
      fail(where, "the ", is_input ? "inputs" : "outputs", " of gl_PerVertex must be named ", name, "[]");
    Variable& vertices = *builtin_variable(name);
    if (vertices.used) fail(where, "gl_PerVertex must be redeclared before ", name, " is used");
    vertices.type = with_array(type, source.declarators[0].array, where);
    vertices.implied_member_lengths.assign(members.size(), 0);
    size_per_vertex(vertices, where);
  }
  redeclared = type;
}

void Checker::redeclare_per_vertex_outputs(const Type& block, Location where) {
  for (const Variable* variable : shader_.globals) {
    if (variable->storage == Storage::kOut && is_per_vertex_slot(variable->slot) &&
        (variable->used || variable->redeclared)) {
      fail(where, "gl_PerVertex must be redeclared before '", variable->name, "' is used or redeclared");
    }
  }
  for (const Member& member : block.members) {
    Variable& variable = *builtin_variable(member.name);
    variable.type = member.type;
    variable.decorations = member.decorations;
    variable.placement = member.placement;
  }
}

// The compatibility profile's block of the fixed pipeline's varyings.
void Checker::redeclare_per_fragment(const syntax::Declaration& source, std::span<const Member> members) {
  if (!source.declarators.empty()) fail(source.where, "gl_PerFragment cannot have an instance name");
  for (const Member& member : members) {
    Variable* variable = builtin_variable(member.name);
    if (variable == nullptr || variable->slot < ir::slot::kFrontColor || variable->slot >= ir::slot::kVarying ||
        !matching_types(*variable->type, *member.type)) {
      fail(source.where, "gl_PerFragment has no member '", member.name, "' of type ", *member.type);
    }
    if (variable->used) fail(source.where, "gl_PerFragment must be redeclared before '", member.name, "' is used");
    if (variable->type->is_unsized()) give_size(*variable, member.type, source.where);
    variable->decorations = member.decorations;
    variable->redeclared = true;
  }
}

}  // namespace penumbra::glsl
