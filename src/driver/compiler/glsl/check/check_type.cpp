// Checks type specifiers, structures and precision: GLSL 4.60, sections 4.1 and 4.7.
#include <algorithm>

#include "glsl/check/checker.hpp"

namespace penumbra::glsl {
namespace {

// The type whose default precision applies to `type`, or null if it can have none.
const Type* precision_family(const Type& type) {
  const Type& base = type.without_array();
  if (base.is_opaque()) return &base;
  return base.is_integer() ? int_type() : base.is_of(ScalarType::kFloat) ? float_type() : nullptr;
}

}  // namespace

const Type* Checker::resolve_type(const syntax::TypeSpecifier& source) {
  const Type* type = source.builtin;
  if (type == nullptr) type = source.members.empty() ? find_struct(source.name) : define_struct(source);
  if (type == nullptr) fail(source.where, "'", source.name, "' is not a type");
  if (!source.array.empty()) language_.require({120, 100}, source.where, "an array size after a type");
  return with_array(type, source.array, source.where);
}

const Type* Checker::find_struct(std::string_view name) {
  const Symbol* symbol = scopes_.find(name);
  return symbol != nullptr ? symbol->type : builtins_.structure(name);
}

const Type* Checker::with_array(const Type* type, syntax::ArraySuffix suffix, Location where) {
  for (size_t i = suffix.size(); i-- > 0;) type = with_dimension(type, suffix[i], where);
  return type;
}

const Type* Checker::with_dimension(const Type* element, const syntax::Dimension& dimension, Location where) {
  if (element->is_array()) language_.require(since::kArraysOfArrays, where, "an array of arrays");
  if (element->is_void()) fail(where, "an array cannot hold void");
  int64_t length = 0;
  if (const syntax::Expression* size = dimension.size) {
    if (size->kind == syntax::ExpressionKind::kSequence && language_.has({120, 300})) {
      fail(size->where, "the size of an array cannot be a sequence");
    }
    length = integer_value(*constant_integer(*size, "the size of an array"));
    if (length <= 0) fail(size->where, "the size of an array must be positive, not ", length);
  }
  const Type* array = array_type(arena_, element, static_cast<uint32_t>(length), where);
  if (dimension.stride == nullptr) return array;
  Type* strided = arena_.make(*array);
  strided->stride_bytes = constant_integer(*dimension.stride, "a stride")->constant[0];
  if (strided->stride_bytes % kBytesPerWord != 0) fail(where, "the stride of an array must be a multiple of 4");
  return strided;
}

const Type* Checker::define_struct(const syntax::TypeSpecifier& source) {
  if (open_structs_ > 0 && language_.version != 110) fail(source.where, "a structure cannot be defined inside another");
  ++open_structs_;
  std::vector<Member> members;
  for (const syntax::Declaration* member : source.members) {
    const syntax::Qualifiers& qualifiers = member->qualifiers;
    if (qualifiers.has_variable_qualifiers() || qualifiers.is_subroutine)
      fail(member->where, "a member of a structure can only have a precision");
    constexpr uint32_t kSpirvLayouts = layouts::kMemberOffset | layouts::kMatrixOrder | layouts::kMatrixStride;
    const Layout layout = layout_of(qualifiers, language_.from_spirv ? kSpirvLayouts : 0);
    Member qualified{.decorations = qualifiers.decorations, .placement = layout.placement};
    qualified.decorations.row_major = layout.row_major.value_or(false);
    add_members(*member, qualified, members);
  }
  --open_structs_;
  for (const Member& member : members) {
    if (member.type->lacks_a_size()) fail(source.where, "member '", member.name, "' needs a size");
    if (member.type->has(holds::kAtomicCounter)) fail(source.where, "a structure cannot hold an atomic counter");
  }
  check_distinct_names(members, source.where);
  const Type* type = struct_type(arena_, language_.from_spirv ? "" : source.name, members, false, source.where);
  if (source.name.empty()) return type;
  Symbol& symbol = claim_name(source.name, source.where);
  if (!symbol.functions.empty()) fail(source.where, "'", source.name, "' is already a function in this scope");
  symbol.type = type;
  return type;
}

void Checker::add_members(const syntax::Declaration& source, const Member& qualified, std::vector<Member>& members) {
  const Type* base = resolve_type(source.type);
  if (base->is_void()) fail(source.where, "a member cannot be void");
  shader_.uses_precise |= qualified.decorations.precise;
  for (const syntax::Declarator& name : source.declarators) {
    if (name.initializer != nullptr) fail(name.where, "a member cannot have an initialiser");
    Member& member = members.emplace_back(qualified);
    member.name = name.name;
    member.type = with_array(base, name.array, name.where);
    member.decorations.precision = precision_of(*base, qualified.decorations.precision, source.where);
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
  if (language_.es && type.has(holds::kAtomicCounter) && written != Precision::kNone && written != Precision::kHigh)
    fail(where, "an atomic counter must be highp");
  if (family == nullptr || !language_.es) return Precision::kNone;
  const Precision precision = written != Precision::kNone ? written : scopes_.default_precision(family);
  if (precision == Precision::kNone) fail(where, "no precision is given for ", type, ", and this scope has no default");
  return precision;
}

void Checker::precision_statement(const syntax::Declaration& source) {
  const Type* type = resolve_type(source.type);
  if (type != precision_family(*type))
    fail(source.type.where, "only float, int and opaque types have a default precision");
  precision_of(*type, source.qualifiers.decorations.precision, source.where);
  scopes_.set_default_precision(type, source.qualifiers.decorations.precision);
}

}  // namespace penumbra::glsl
