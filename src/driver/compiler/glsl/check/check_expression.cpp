// Walks expressions and looks up the names in them.
#include <array>

#include "glsl/check/checker.hpp"
#include "ir/op.hpp"

namespace penumbra::glsl {

const Expression* Checker::expression(const syntax::Expression& source) {
  const Expression* value = reference(source);
  check_readable(*value);
  return value;
}

// The frame is kept small, as it is repeated for each operator of a chain.
const Expression* Checker::reference(const syntax::Expression& source) {
  using enum syntax::ExpressionKind;
  if (source.kind == kCall) return call(source);
  const bool reads_first = source.kind != kIndex && source.kind != kField && source.kind != kMethod &&
                           (source.kind != kAssignment || source.op != Operator::kNone);
  std::array<const Expression*, 3> operands{};
  for (size_t i = 0; i < source.operands.size(); ++i) {
    operands[i] = reference(*source.operands[i]);
    if (i > 0 || reads_first) check_readable(*operands[i]);
  }
  return operation(source, operands);
}

void Checker::check_readable(const Expression& value) const {
  if (has_write_only_buffer_ && !value.type->has(holds::kOpaque) && (value.access() & access::kWriteOnly) != 0)
    fail(value.where, "a buffer variable that is writeonly cannot be read");
}

[[gnu::noinline]] const Expression* Checker::operation(const syntax::Expression& source,
                                                       std::span<const Expression* const> operands) {
  using enum syntax::ExpressionKind;
  const Location where = source.where;
  switch (source.kind) {
    case kLiteral: {
      const bool is_true = source.literal_type == ScalarType::kBool && source.literal_bits != 0;
      return make_.scalar(source.literal_type, is_true ? ir::kTrueBits : source.literal_bits, where);
    }
    case kPrefix:
      if (source.op != Operator::kIncrement && source.op != Operator::kDecrement)
        return make_.unary(source.op, operands[0], where);
      return make_.increment(source.op, operands[0], false, where);
    case kPostfix:
      return make_.increment(source.op, operands[0], true, where);
    case kBinary:
      return make_.binary(source.op, operands[0], operands[1], where);
    case kAssignment:
      return make_.assignment(source.op, operands[0], operands[1], where);
    case kConditional:
      return make_.conditional(operands[0], operands[1], operands[2], where);
    case kSequence:
      return make_.sequence(operands[0], operands[1], where);
    case kIndex:
      return make_.index(operands[0], operands[1], where);
    case kField:
      return make_.field(operands[0], source.name, where);
    case kMethod:
      if (source.name != "length") fail(where, "there is no method '", source.name, "'");
      return make_.length(operands[0], where);
    default:
      return named_value(source.name, where);
  }
}

const Expression* Checker::named_value(std::string_view name, Location where) {
  const Symbol* symbol = scopes_.find(
      name, [&](const Symbol& s) { return language_.version != 110 || s.variable != nullptr || s.type != nullptr; });
  if (symbol != nullptr) {
    if (symbol->variable == nullptr) fail(where, "'", name, "' is not a variable here");
    const Expression* value = variable_value(symbol->variable, where);
    return symbol->member < 0 ? value : make_.member(value, symbol->member, where);
  }
  if (Variable* builtin = builtin_variable(name)) return variable_value(builtin, where);
  if (const std::vector<uint32_t> words = builtins_.constant(name); !words.empty()) {
    return make_.constant(int_type(static_cast<int>(words.size())), arena_.copy(words), where);
  }
  if (name == "gl_WorkGroupSize" && language_.stage == ir::Stage::kCompute) {
    if (!shader_.layout.local_size) fail(where, "gl_WorkGroupSize needs the local size to be declared first");
    return make_.constant(basic_type(ScalarType::kUint, 3), arena_.copy<uint32_t>(*shader_.layout.local_size), where);
  }
  if (!name.starts_with("gl_")) fail(where, "'", name, "' is not declared");
  fail(where, "'", name, "' is not declared in this ", stage_name(language_.stage), " shader of ", language_.name());
}

const Expression* Checker::variable_value(Variable* variable, Location where) {
  if (variable->is_constant()) return make_.constant(variable->type, variable->initializer->constant, where);
  note_use(variable);
  return arena_.make(
      Expression{.kind = ExpressionKind::kVariable, .type = variable->type, .where = where, .variable = variable});
}

const Expression* Checker::constant_integer(const syntax::Expression& source, std::string_view what) {
  const Expression* value = expression(source);
  if (!value->is_constant() || !value->type->is_scalar() || !value->type->is_integer()) {
    fail(source.where, what, " must be a constant integer expression");
  }
  return value;
}

}  // namespace penumbra::glsl
