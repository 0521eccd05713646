// Subscripts, members and swizzles, and which of them can be written: GLSL 4.60, sections 4.1.9 and 5.5 to 5.8.
#include <algorithm>

#include "glsl/builtin/variables.hpp"
#include "glsl/check/expression_maker.hpp"
#include "glsl/limits.hpp"

namespace penumbra::glsl {
namespace {

// An array with no size is a variable or a member of a block. It grows to hold its highest subscript.
void imply_length(const Expression& array, int64_t subscript, Location where) {
  Variable& variable = *array.root_variable();
  const bool is_member = array.kind == ExpressionKind::kMember;
  const uint32_t limit =
      max_builtin_length(is_member ? array.operands[0]->type->members[array.member].slot : variable.slot);
  if (subscript >= limit) fail(where, "subscript ", subscript, " exceeds the limit of ", limit, " elements");
  uint32_t& length = is_member ? variable.implied_member_lengths[array.member] : variable.implied_length;
  length = std::max(length, static_cast<uint32_t>(subscript) + 1);
}

bool repeats_component(const Expression& swizzle) {
  unsigned seen = 0;
  for (uint32_t i = 0; i < swizzle.type->value.rows; ++i) {
    if ((seen >> swizzle.swizzle[i] & 1U) != 0) return true;
    seen |= 1U << swizzle.swizzle[i];
  }
  return false;
}

}  // namespace

const Expression* ExpressionMaker::index(const Expression* whole, const Expression* subscript, Location where) {
  const Type& type = *whole->type;
  if (!type.is_array() && (!type.is_basic() || type.is_scalar())) fail(where, "cannot index ", type);
  if (!subscript->type->is_scalar() || !subscript->type->is_integer()) {
    fail(subscript->where, "a subscript must be an integer, not ", *subscript->type);
  }
  const Type* part = indexed_type(type);
  if (!subscript->is_constant()) {
    if (type.is_array()) check_varying_subscript(*whole, where);
  } else {
    const int64_t position = integer_value(*subscript);
    check_constant_subscript(*whole, position, where);
    if (whole->is_constant())
      return constant(part, whole->constant.subspan(position * part->words, part->words), where);
  }
  return node({ExpressionKind::kIndex, part, where}, {whole, subscript});
}

void ExpressionMaker::check_constant_subscript(const Expression& whole, int64_t subscript, Location where) {
  const Type& type = *whole.type;
  if (subscript < 0 || (!type.is_unsized() && subscript >= index_count(type))) {
    fail(where, "subscript ", subscript, " is out of range for ", type);
  }
  if (type.is_unsized() && !type.is_runtime_sized) imply_length(whole, subscript, where);
}

void ExpressionMaker::check_varying_subscript(const Expression& whole, Location where) const {
  const Type& type = *whole.type;
  Variable* variable = whole.root_variable();
  const bool chooses_vertex =
      whole.kind == ExpressionKind::kVariable && variable->per_vertex && variable->storage == Storage::kOut;
  if (type.is_unsized() && variable->storage != Storage::kBuffer && !chooses_vertex)
    fail(where, "an array with no size needs a constant subscript");
  const Type& base = type.without_array();
  if (base.value.is_sampler() && language_.has({130, 300}))
    language_.require(since::kGpuShader5, where, "choosing a sampler at run time");
  if (base.value.is_image()) language_.require({110}, where, "choosing an image at run time");
  if (variable == nullptr) return;
  if (base.is_block && variable->storage == Storage::kUniform)
    language_.require(since::kGpuShader5, where, "choosing a uniform block at run time");
  if (base.is_block && variable->storage == Storage::kBuffer)
    language_.require({400, 0, Feature::kGpuShader5}, where, "choosing a storage block at run time");
  if (language_.is_es3() && language_.stage == ir::Stage::kFragment && variable->storage == Storage::kOut &&
      !variable->builtin) {
    fail(where, "an array of fragment outputs needs a constant subscript");
  }
  variable->indexed_at_run_time = true;
}

const Expression* ExpressionMaker::field(const Expression* whole, std::string_view name, Location where) {
  const Type& type = *whole->type;
  if (type.is_vector() || (type.is_scalar() && language_.has(since::kPack420))) return swizzle(whole, name, where);
  const int found = type.find_member(name);
  if (found < 0) fail(where, type, " has no member '", name, "'");
  charge(found / 4, where);
  return member(whole, found, where);
}

const Expression* ExpressionMaker::member(const Expression* whole, uint32_t member, Location where) {
  const Member& part = whole->type->members[member];
  if (whole->is_constant()) return constant(part.type, whole->constant.subspan(part.offset, part.type->words), where);
  return node({.kind = ExpressionKind::kMember, .type = part.type, .where = where, .member = member}, {whole});
}

const Expression* ExpressionMaker::swizzle(const Expression* whole, std::string_view letters, Location where) {
  constexpr std::string_view kSets = "xyzwrgbastpq";
  Expression result{.kind = ExpressionKind::kSwizzle, .where = where};
  for (size_t i = 0; i < letters.size(); ++i) {
    const size_t letter = kSets.find(letters[i]);
    if (i == 4 || letter == std::string_view::npos || letter / 4 != kSets.find(letters[0]) / 4 ||
        letter % 4 >= whole->type->value.rows) {
      fail(where, "'", letters, "' is not a swizzle of ", *whole->type);
    }
    result.swizzle[i] = letter % 4;
  }
  result.type = basic_type(whole->type->value.scalar, static_cast<int>(letters.size()));
  return node(result, {whole});
}

const Expression* ExpressionMaker::length(const Expression* whole, Location where) {
  const Type& type = *whole->type;
  language_.require({120, 300}, where, "length()");
  if (type.is_vector() || type.is_matrix()) {
    language_.require({420, 310, Feature::kShadingLanguage420Pack}, where, "the length of a vector or a matrix");
  } else if (!type.is_array()) {
    fail(where, "length() needs an array, not ", type);
  }
  if (type.is_unsized()) {
    const Variable& variable = *whole->root_variable();
    const bool is_sized_by_linking = !variable.per_vertex && language_.has(since::kStorageBlocks);
    if (!type.is_runtime_sized && !is_sized_by_linking) fail(where, "length() needs an array with a size");
    return node({ExpressionKind::kLength, int_type(), where}, {whole});
  }
  const Expression* result = scalar(ScalarType::kInt, index_count(type), where);
  return whole->must_be_guarded ? sequence(whole, result, where) : result;
}

void ExpressionMaker::mark_written(const Expression& target) const {
  Variable* variable = target.root_variable();
  if (variable == nullptr)
    fail(target.where, target.is_constant() ? "a constant" : "this expression", " cannot be written");
  if (variable->is_const || variable->storage == Storage::kIn || variable->storage == Storage::kUniform ||
      (variable->storage == Storage::kBuffer && (target.access() & access::kReadOnly) != 0)) {
    fail(target.where, "'", variable->interface_name(), "' is read-only");
  }
  const Expression* outermost = nullptr;
  for (const Expression* part = &target; part->is_selection(); part = part->operands[0]) {
    if (part->kind == ExpressionKind::kSwizzle && repeats_component(*part)) {
      fail(part->where, "a swizzle that repeats a component cannot be written");
    }
    outermost = part;
  }
  if (variable->per_vertex) {
    const Variable* vertex = outermost != nullptr ? outermost->operands[1]->variable : nullptr;
    const bool is_own = vertex != nullptr && (vertex->slot == ir::slot::kInvocationId || language_.from_spirv);
    if (!is_own) fail(target.where, "a control shader can only write the vertex whose subscript is gl_InvocationID");
  }
  variable->written = true;
}

}  // namespace penumbra::glsl
