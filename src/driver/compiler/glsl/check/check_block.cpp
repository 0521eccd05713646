// Checks interface blocks: GLSL 4.60, sections 4.3.9 and 4.4.5.
#include <algorithm>
#include <utility>

#include "glsl/check/checker.hpp"
#include "glsl/limits.hpp"

namespace penumbra::glsl {
namespace {

Storage block_storage(const syntax::Declaration& source, const Language& language) {
  const syntax::Qualifiers& qualifiers = source.qualifiers;
  const Decorations& decorations = qualifiers.decorations;
  if (qualifiers.is_const || qualifiers.has_interpolation() || decorations.invariant ||
      decorations.precision != Precision::kNone) {
    fail(source.where, "a block can only have a layout, a storage qualifier, 'patch' and memory qualifiers");
  }
  if (qualifiers.storage == syntax::Storage::kBuffer) return Storage::kBuffer;
  if (decorations.access != 0) fail(source.where, "memory qualifiers are only for images and storage blocks");
  if (qualifiers.storage == syntax::Storage::kUniform) {
    language.require({140, 300, Feature::kUniformBufferObject}, source.where, "a uniform block");
    if (!source.declarators.empty()) language.require({150, 300}, source.where, "an instance name");
    return Storage::kUniform;
  }
  const bool is_input = qualifiers.storage == syntax::Storage::kIn;
  if (!is_input && qualifiers.storage != syntax::Storage::kOut)
    fail(source.where, "a block must be 'in', 'out', 'uniform' or 'buffer'");
  language.require({150, 320, Feature::kEsIoBlocks}, source.where, "a block of inputs or outputs");
  if (language.stage == (is_input ? ir::Stage::kVertex : ir::Stage::kFragment)) {
    fail(source.where, "vertex inputs and fragment outputs cannot be in a block");
  }
  return is_input ? Storage::kIn : Storage::kOut;
}

bool is_in_a_buffer(const Variable& block) {
  return block.storage == Storage::kUniform || block.storage == Storage::kBuffer;
}

bool has_standard_layout(const Variable& block) { return block.block_layout >= BlockLayout::kStd140; }

// A block's xfb_offset captures all its members, one after another.
void give_xfb_offsets(const Variable& block, std::span<Member> members, Location where) {
  int64_t next = block.placement.xfb_offset;
  for (Member& member : members) {
    int& offset = member.placement.xfb_offset;
    const int64_t alignment = member.type->has(holds::kDouble) ? 8 : 4;
    if (offset < 0 && block.placement.xfb_offset >= 0)
      offset = static_cast<int>(std::min<int64_t>((next + alignment - 1) / alignment * alignment, kMostCountedWords));
    check_xfb_offset(*member.type, offset, where);
    if (offset >= 0 && member.type->is_unsized()) fail(where, "member '", member.name, "' needs a size to be captured");
    next = offset + int64_t{member.type->words} * kBytesPerWord;
  }
}

void check_member_locations(const Variable& block, Location where) {
  const std::span<const Member> members = block.type->without_array().members;
  const auto has_location = [](const Member& member) { return member.placement.location >= 0; };
  const bool any = std::ranges::any_of(members, has_location);
  if (any && block.placement.location < 0 && !std::ranges::all_of(members, has_location))
    fail(where, "a block with no location must give one to all its members or to none");
  const Type& instance = block.per_vertex && block.type->is_array() ? *block.type->element : *block.type;
  if (any && instance.is_array()) fail(where, "the members of an array of blocks cannot have locations");
  for (const Member& member : members) {
    if (member.placement.component >= 0 && !has_location(member) && block.placement.location < 0)
      fail(where, "layout qualifier 'component' needs a location");
  }
}

}  // namespace

void Checker::block(const syntax::Declaration& source) {
  Variable variable{.storage = block_storage(source, language_), .decorations = source.qualifiers.decorations};
  const Storage storage = variable.storage;
  check_decorations(variable.decorations, storage, language_, source.where);
  if (!source.declarators.empty() && source.declarators[0].initializer != nullptr) {
    fail(source.where, "a block cannot have an initialiser");
  }
  if (is_in_a_buffer(variable)) {
    const BlockDefaults& defaults = storage == Storage::kBuffer ? buffer_defaults_ : uniform_defaults_;
    const Layout layout =
        layout_of(source.qualifiers, interface_layouts(storage) | layouts::kBinding | layouts::kAlign);
    variable.placement = layout.placement;
    variable.block_layout = layout.packing.value_or(defaults.packing);
    variable.decorations.row_major = layout.row_major.value_or(defaults.row_major);
  } else {
    const Layout layout = layout_of(source.qualifiers, interface_layouts(storage) & ~layouts::kComponent);
    variable.placement =
        storage == Storage::kOut ? output_placement(layout, output_defaults_, source.where) : layout.placement;
  }
  std::vector<Member> members = block_members(source, variable);
  variable.decorations.patch |= std::ranges::all_of(members, [](const Member& m) { return m.decorations.patch; });
  variable.per_vertex = is_for_each_vertex(storage, variable.decorations, language_.stage);
  if (source.type.name == kPerVertex && !is_in_a_buffer(variable))
    return redeclare_per_vertex(source, variable, std::move(members));
  if (source.type.name == "gl_PerFragment" && storage == Storage::kIn && language_.stage == ir::Stage::kFragment)
    return redeclare_per_fragment(source, members);
  check_distinct_names(members, source.where);
  variable.type = struct_type(arena_, source.type.name, members, true, source.where);
  variable.implied_member_lengths.resize(members.size());
  check_xfb_offset(*variable.type, variable.placement.xfb_offset, source.where);
  if (is_in_a_buffer(variable) && !language_.from_spirv) check_member_offsets(variable, source.where);
  declare_block(source, std::move(variable));
}

std::vector<Member> Checker::block_members(const syntax::Declaration& source, const Variable& block) {
  std::vector<Member> members;
  for (const syntax::Declaration* member : source.type.members) {
    // ARB_uniform_buffer_object does not forbid it.
    if (!member->type.members.empty() && language_.has({140, 100}))
      fail(member->where, "a structure cannot be defined inside a block");
    add_members(*member, member_qualifiers(*member, block), members);
  }
  for (Member& member : members) {
    const Type& type = *member.type;
    if (type.has(holds::kOpaque)) fail(source.where, "a block cannot hold a sampler, an image or an atomic counter");
    const bool ends_buffer = block.storage == Storage::kBuffer && &member == &members.back();
    const bool may_lack_size = ends_buffer || member.name.starts_with("gl_") || !language_.es;
    if (type.is_array() && (may_lack_size ? type.element : &type)->lacks_a_size())
      fail(source.where, "member '", member.name, "' needs a size");
    check_stored_type(type, block.storage, member.decorations, language_, source.where);
    check_component(type, member.placement, source.where);
    if (ends_buffer && type.is_unsized()) {
      Type* open_ended = arena_.make(type);
      open_ended->is_runtime_sized = true;
      member.type = open_ended;
    }
  }
  give_xfb_offsets(block, members, source.where);
  return members;
}

Member Checker::member_qualifiers(const syntax::Declaration& source, const Variable& block) {
  const syntax::Qualifiers& qualifiers = source.qualifiers;
  const syntax::Storage own = block.storage == Storage::kIn       ? syntax::Storage::kIn
                              : block.storage == Storage::kOut    ? syntax::Storage::kOut
                              : block.storage == Storage::kBuffer ? syntax::Storage::kBuffer
                                                                  : syntax::Storage::kUniform;
  if (qualifiers.is_const || qualifiers.is_subroutine ||
      (qualifiers.storage != syntax::Storage::kNone && qualifiers.storage != own)) {
    fail(source.where, "a member cannot have another storage qualifier than its block");
  }
  check_decorations(qualifiers.decorations, block.storage, language_, source.where);
  Member member{.decorations = qualifiers.decorations};
  member.decorations.patch |= block.decorations.patch;
  member.decorations.access |= block.decorations.access;
  has_write_only_buffer_ |= (member.decorations.access & access::kWriteOnly) != 0;
  if (is_in_a_buffer(block)) {
    const uint32_t allowed = layouts::kMatrixOrder | layouts::kMemberOffset | layouts::kAlign |
                             (language_.from_spirv ? layouts::kMatrixStride : 0);
    const Layout layout = layout_of(qualifiers, allowed);
    member.decorations.row_major = layout.row_major.value_or(block.decorations.row_major);
    member.placement = layout.placement;
    if (member.placement.align < 0) member.placement.align = block.placement.align;
    if ((member.placement.offset >= 0 || member.placement.align >= 0) && !has_standard_layout(block))
      fail(source.where, "'offset' and 'align' need a block of layout std140 or std430");
    return member;
  }
  const Layout layout =
      layout_of(qualifiers, (interface_layouts(block.storage) & ~layouts::kVaryingLocation) | layouts::kMemberLocation);
  member.placement =
      block.storage == Storage::kOut ? output_placement(layout, block.placement, source.where) : layout.placement;
  if (member.placement.stream != block.placement.stream || member.placement.xfb_buffer != block.placement.xfb_buffer)
    fail(source.where, "a member cannot have another stream or xfb_buffer than its block");
  return member;
}

void Checker::check_member_offsets(const Variable& block, Location where) {
  const Type& type = *block.type;
  const Form form = form_of_block(block);
  for (uint32_t i = 0; i < type.members.size(); ++i) {
    const Member& member = type.members[i];
    if (member.placement.offset < 0) continue;
    const auto offset = static_cast<uint32_t>(member.placement.offset);
    const uint32_t alignment = packing_.alignment(*member.type, form_of_member(type, i, form)) * kBytesPerWord;
    if (offset % alignment != 0) fail(where, "the offset of '", member.name, "' must be a multiple of ", alignment);
    if (i > 0 &&
        offset / kBytesPerWord < packing_.member_offset(type, i - 1, form) +
                                     packing_.size(*type.members[i - 1].type, form_of_member(type, i - 1, form)))
      fail(where, "the offset of '", member.name, "' must lie after the member before it");
  }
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

  const Location where = source.declarators.empty() ? source.where : source.declarators[0].where;
  if (!source.declarators.empty()) {
    variable.name = source.declarators[0].name;
    variable.type = with_array(&type, source.declarators[0].array, where);
  }
  const bool may_get_size_later = variable.per_vertex || (!is_in_a_buffer(variable) && !language_.es);
  if (variable.type->is_array() && (may_get_size_later ? variable.type->element : variable.type)->lacks_a_size())
    fail(where, "array '", variable.name, "' needs a size");
  if (language_.es && variable.type->is_array() && variable.type->element->is_array() && !variable.per_vertex)
    fail(where, "a block cannot be in an array of arrays");
  check_binding(*variable.type, variable.placement.binding,
                variable.storage == Storage::kBuffer ? kMaxShaderStorageBufferBindings : kMaxUniformBufferBindings,
                where);
  check_member_locations(variable, where);
  if (variable.per_vertex) size_per_vertex(variable, where);
  Variable* added = add_variable(variable);
  if (!variable.name.empty()) claim_name(variable.name, where).variable = added;
  for (size_t i = 0; variable.name.empty() && i < type.members.size(); ++i) {
    Symbol& member = claim_name(type.members[i].name, where);
    member.variable = added;
    member.member = static_cast<int>(i);
  }
}

}  // namespace penumbra::glsl
