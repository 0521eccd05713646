// Checks type specifiers, structures and precision: GLSL 3.30, sections 4.1 and 4.5.
#include <algorithm>

#include "glsl/check/checker.hpp"

namespace penumbra::glsl {
namespace {

// The type whose default precision applies to `type`, or null if it can have none.
const Type* precision_family(const Type& type) {
  const Type& base = type.without_array();
  if (base.is_sampler()) return &base;
  return base.is_integer() ? int_type() : base.is_numeric() ? float_type() : nullptr;
}

}  // namespace

const Type* Checker::resolve_type(const syntax::TypeSpecifier& source) {
  const Type* type = source.builtin;
  if (type == nullptr) type = source.members.empty() ? find_struct(source.name) : define_struct(source);
  if (type == nullptr) fail(source.where, "'", source.name, "' is not a type");
  if (source.array.present) language_.require({120, 100}, source.where, "an array size after a type");
  return with_array(type, source.array, source.where);
}

const Type* Checker::find_struct(std::string_view name) {
  const Symbol* symbol = scopes_.find(name);
  return symbol != nullptr ? symbol->type : builtins_.structure(name);
}

const Type* Checker::with_array(const Type* type, const syntax::ArraySuffix& suffix, Location where) {
  if (!suffix.present) return type;
  if (type->is_array()) fail(where, "arrays of arrays are not allowed");
  if (type->is_void()) fail(where, "an array cannot hold void");
  if (suffix.size == nullptr) return array_type(arena_, type, 0, where);
  if (suffix.size->kind == syntax::ExpressionKind::kSequence && language_.has({120, 300})) {
    fail(suffix.size->where, "the size of an array cannot be a sequence");
  }
  const int64_t length = integer_value(*constant_integer(*suffix.size, "the size of an array"));
  if (length <= 0) fail(suffix.size->where, "the size of an array must be positive, not ", length);
  return array_type(arena_, type, static_cast<uint32_t>(length), where);
}

const Type* Checker::define_struct(const syntax::TypeSpecifier& source) {
  if (open_structs_ > 0 && language_.version != 110) fail(source.where, "a structure cannot be defined inside another");
  ++open_structs_;
  std::vector<Member> members;
  for (const syntax::Declaration* member : source.members) {
    if (member->qualifiers.has_more_than_precision())
      fail(member->where, "a member of a structure can only have a precision");
    add_members(*member, member->qualifiers.decorations, members);
  }
  --open_structs_;
  for (const Member& member : members) {
    if (member.type->is_unsized()) fail(source.where, "member '", member.name, "' needs a size");
  }
  check_distinct_names(members, source.where);
  const Type* type = struct_type(arena_, source.name, members, false, source.where);
  if (source.name.empty()) return type;
  Symbol& symbol = claim_name(source.name, source.where);
  if (!symbol.functions.empty()) fail(source.where, "'", source.name, "' is already a function in this scope");
  symbol.type = type;
  return type;
}

void Checker::add_members(const syntax::Declaration& source, Decorations decorations, std::vector<Member>& members) {
  const Type* base = resolve_type(source.type);
  if (base->is_void()) fail(source.where, "a member cannot be void");
  decorations.precision = precision_of(*base, decorations.precision, source.where);
  for (const syntax::Declarator& name : source.declarators) {
    if (name.initializer != nullptr) fail(name.where, "a member cannot have an initialiser");
    members.push_back({name.name, with_array(base, name.array, name.where), decorations});
  }
}

void Checker::check_distinct_names(std::span<const Member> members, Location where) {
  std::vector<std::string_view> names;
  for (const Member& member : members) {
    check_not_reserved(member.name, where);
    names.push_back(member.name);
  }
  std::sort(names.begin(), names.end());
  const auto repeated = std::adjacent_find(names.begin(), names.end());
  if (repeated != names.end()) fail(where, "member '", *repeated, "' is declared twice");
}

// Outside ES, precisions mean nothing and are dropped.
Precision Checker::precision_of(const Type& type, Precision written, Location where) const {
  const Type* family = precision_family(type);
  if (family == nullptr && written != Precision::kNone) fail(where, type, " cannot have a precision");
  if (family == nullptr || !language_.es) return Precision::kNone;
  const Precision precision = written != Precision::kNone ? written : scopes_.default_precision(family);
  if (precision == Precision::kNone) fail(where, "no precision is given for ", type, ", and this scope has no default");
  return precision;
}

void Checker::precision_statement(const syntax::Declaration& source) {
  const Type* type = resolve_type(source.type);
  if (type != precision_family(*type)) fail(source.type.where, "only float, int and samplers have a default precision");
  scopes_.set_default_precision(type, source.qualifiers.decorations.precision);
}

}  // namespace penumbra::glsl
