// Checks interface blocks and the layouts of whole interfaces: GLSL 3.30, sections 4.3.7, 4.3.8 and 7.1.
#include <utility>

#include "glsl/check/checker.hpp"

namespace penumbra::glsl {
namespace {

Storage block_storage(const syntax::Declaration& source, const Language& language) {
  const syntax::Qualifiers& qualifiers = source.qualifiers;
  if (qualifiers.is_const || qualifiers.has_varying_qualifiers() ||
      qualifiers.decorations.precision != Precision::kNone) {
    fail(source.where, "a block can only have a layout and a storage qualifier");
  }
  if (qualifiers.storage == syntax::Storage::kUniform) {
    language.require({140, 300, Feature::kUniformBufferObject}, source.where, "a uniform block");
    if (!source.declarators.empty()) language.require({150, 300}, source.where, "an instance name");
    return Storage::kUniform;
  }
  const bool is_input = qualifiers.storage == syntax::Storage::kIn;
  if (!is_input && qualifiers.storage != syntax::Storage::kOut)
    fail(source.where, "a block must be 'in', 'out' or 'uniform'");
  language.require({150}, source.where, "a block of inputs or outputs");
  if (language.stage == (is_input ? ir::Stage::kVertex : ir::Stage::kFragment)) {
    fail(source.where, "vertex inputs and fragment outputs cannot be in a block");
  }
  return is_input ? Storage::kIn : Storage::kOut;
}

}  // namespace

void Checker::block(const syntax::Declaration& source) {
  const Storage storage = block_storage(source, language_);
  const bool is_uniform = storage == Storage::kUniform;
  const Layout layout =
      read_layout(source.qualifiers.layout, is_uniform ? layouts::kPacking | layouts::kMatrixOrder : 0, language_);
  if (!source.declarators.empty() && source.declarators[0].initializer != nullptr) {
    fail(source.where, "a block cannot have an initialiser");
  }
  std::vector<Member> members =
      block_members(source, storage, is_uniform && layout.row_major.value_or(default_row_major_));
  if (source.type.name == kPerVertex && !is_uniform) return redeclare_per_vertex(source, storage, std::move(members));
  check_distinct_names(members, source.where);
  declare_block(source, {.type = struct_type(arena_, source.type.name, members, true, source.where),
                         .storage = storage,
                         .block_layout = is_uniform ? layout.packing.value_or(default_packing_) : BlockLayout::kShared,
                         .implied_member_lengths = std::vector<uint32_t>(members.size())});
}

std::vector<Member> Checker::block_members(const syntax::Declaration& source, Storage storage, bool row_major) {
  std::vector<Member> members;
  for (const syntax::Declaration* member : source.type.members) {
    const syntax::Qualifiers& qualifiers = member->qualifiers;
    if (qualifiers.is_const ||
        (qualifiers.storage != syntax::Storage::kNone && qualifiers.storage != source.qualifiers.storage)) {
      fail(member->where, "a member cannot have another storage qualifier than its block");
    }
    // ARB_uniform_buffer_object does not forbid it.
    if (!member->type.members.empty() && language_.has({140, 100}))
      fail(member->where, "a structure cannot be defined inside a block");
    check_decorations(qualifiers.decorations, storage, language_, member->where);
    Decorations decorations = qualifiers.decorations;
    const uint8_t allowed = storage == Storage::kUniform ? layouts::kMatrixOrder : 0;
    decorations.row_major = read_layout(qualifiers.layout, allowed, language_).row_major.value_or(row_major);
    const size_t first = members.size();
    add_members(*member, decorations, members);
    for (const Member& added : std::span(members).subspan(first)) {
      if (added.type->has(holds::kSampler)) fail(member->where, "a block cannot hold a sampler");
      if (added.type->is_unsized() && language_.es) fail(member->where, "member '", added.name, "' needs a size");
      check_stored_type(*added.type, storage, decorations, language_, member->where);
    }
  }
  return members;
}

void Checker::declare_block(const syntax::Declaration& source, Variable variable) {
  const Type& type = *variable.type;
  check_not_reserved(type.name, source.type.where);
  Symbol& symbol = scopes_.local(type.name);
  const auto bit = static_cast<uint8_t>(1U << static_cast<unsigned>(variable.storage));
  if ((symbol.block_storages == 0 && !symbol.is_free()) || (symbol.block_storages & bit) != 0) {
    fail(source.type.where, "'", type.name, "' is already declared in this scope");
  }
  symbol.block_storages |= bit;

  const bool is_geometry_input = variable.storage == Storage::kIn && language_.stage == ir::Stage::kGeometry;
  if (source.declarators.empty()) {
    if (is_geometry_input) size_geometry_input(variable, source.where);
    Variable* added = add_variable(variable);
    for (size_t i = 0; i < type.members.size(); ++i) {
      Symbol& member = claim_name(type.members[i].name, source.where);
      member.variable = added;
      member.member = static_cast<int>(i);
    }
    return;
  }
  const syntax::Declarator& instance = source.declarators[0];
  variable.name = instance.name;
  variable.type = with_array(&type, instance.array, instance.where);
  if (variable.type->is_unsized() && variable.storage == Storage::kUniform)
    fail(instance.where, "array '", instance.name, "' needs a size");
  if (is_geometry_input) size_geometry_input(variable, instance.where);
  claim_name(instance.name, instance.where).variable = add_variable(variable);
}

void Checker::redeclare_per_vertex(const syntax::Declaration& source, Storage storage, std::vector<Member> members) {
  const Location where = source.where;
  const bool is_input = storage == Storage::kIn;
  if (language_.stage == ir::Stage::kFragment) fail(where, "a fragment shader has no gl_PerVertex");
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
  if (!is_input) {
    if (!source.declarators.empty()) fail(where, "the outputs of gl_PerVertex cannot have an instance name");
    redeclare_per_vertex_outputs(*type, where);
  } else {
    if (source.declarators.empty() || source.declarators[0].name != "gl_in")
      fail(where, "the inputs of gl_PerVertex must be named gl_in");
    Variable& inputs = *builtin_variable("gl_in");
    if (inputs.used) fail(where, "gl_PerVertex must be redeclared before gl_in is used");
    inputs.type = with_array(type, source.declarators[0].array, where);
    inputs.implied_member_lengths.assign(members.size(), 0);
    size_geometry_input(inputs, where);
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
  }
}

void Checker::default_layout(const syntax::Declaration& source) {
  const syntax::Qualifiers& qualifiers = source.qualifiers;
  uint8_t allowed = qualifiers.storage == syntax::Storage::kUniform ? layouts::kPacking | layouts::kMatrixOrder : 0;
  if (language_.stage == ir::Stage::kGeometry) {
    if (qualifiers.storage == syntax::Storage::kIn) allowed = layouts::kGeometryInput;
    if (qualifiers.storage == syntax::Storage::kOut) allowed = layouts::kGeometryOutput;
  }
  if (qualifiers.is_const || qualifiers.has_varying_qualifiers())
    fail(source.where, "a default layout can have no other qualifiers");
  if (allowed == layouts::kGeometryInput && qualifiers.layout.size() > 1)
    fail(source.where, "the input layout takes one primitive");
  const Layout layout = read_layout(qualifiers.layout, allowed, language_);
  default_packing_ = layout.packing.value_or(default_packing_);
  default_row_major_ = layout.row_major.value_or(default_row_major_);
  const bool gives_input = layout.stage.input && !shader_.layout.input;
  if (const std::string_view conflict = shader_.layout.merge(layout.stage); !conflict.empty()) {
    fail(source.where, conflict, " differs from that of an earlier layout");
  }
  if (!gives_input) return;
  const uint32_t length = vertex_count(*layout.stage.input);
  if (geometry_input_length_ != 0 && geometry_input_length_ != length) {
    fail(source.where, "the primitive has ", length, " vertices, but earlier inputs have ", geometry_input_length_);
  }
  geometry_input_length_ = length;
  for (Variable* variable : shader_.globals) {
    if (variable->storage == Storage::kIn && variable->type->is_array()) size_geometry_input(*variable, source.where);
  }
}

void Checker::size_geometry_input(Variable& variable, Location where) {
  const Type& type = *variable.type;
  if (!type.is_array()) fail(where, "input '", variable.interface_name(), "' of a geometry shader must be an array");
  if (type.is_unsized()) {
    if (!shader_.layout.input) return;
    if (variable.implied_length > geometry_input_length_) {
      fail(where, "'", variable.name, "' has a subscript beyond the primitive's ", geometry_input_length_, " vertices");
    }
    variable.type = array_type(arena_, type.element, geometry_input_length_, where);
  } else if (geometry_input_length_ != 0 && geometry_input_length_ != type.length) {
    fail(where, "'", variable.name, "' must have ", geometry_input_length_, " elements, one for each vertex");
  }
  geometry_input_length_ = variable.type->length;
}

}  // namespace penumbra::glsl
