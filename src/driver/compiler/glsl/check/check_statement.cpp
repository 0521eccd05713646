// Checks statements: GLSL 4.60, chapter 6.
#include <unordered_set>

#include "glsl/check/checker.hpp"

namespace penumbra::glsl {

void Checker::statement(const syntax::Statement& source, Statements& output) {
  using enum syntax::StatementKind;
  switch (source.kind) {
    case kCompound:
      return output.push_back(scoped_statement(source));
    case kDeclaration:
      return declaration(*source.declaration, output);
    case kIf:
      return output.push_back(branch(source));
    case kSwitch:
      return output.push_back(switch_statement(source));
    case kCase:
      fail(source.where, "a case label must be directly inside a switch");
    case kFor:
    case kDoWhile:
      return loop(source, output);
    case kExpression:
      if (source.expression == nullptr) return;
      return output.push_back(
          arena_.make(Statement{.kind = StatementKind::kEvaluate, .expression = expression(*source.expression)}));
    default:
      return output.push_back(jump(source));
  }
}

// In the current scope, even if it has braces.
const Statement* Checker::statement_list(const syntax::Statement& source) {
  Statements children;
  if (source.kind != syntax::StatementKind::kCompound) statement(source, children);
  for (const syntax::Statement* child : source.children) statement(*child, children);
  return arena_.make(Statement{.children = arena_.copy(children)});
}

const Statement* Checker::scoped_statement(const syntax::Statement& source) {
  const Scopes::Inner scope(scopes_);
  return statement_list(source);
}

const Expression* Checker::condition(const syntax::Expression& source) {
  const Expression* value = expression(source);
  check_condition(*value);
  return value;
}

const Statement* Checker::branch(const syntax::Statement& source) {
  Statement* result = arena_.make(Statement{.kind = StatementKind::kIf, .expression = condition(*source.expression)});
  ++open_branches_;
  result->body = scoped_statement(*source.body);
  if (source.otherwise != nullptr) result->otherwise = scoped_statement(*source.otherwise);
  --open_branches_;
  return result;
}

void Checker::loop(const syntax::Statement& source, Statements& output) {
  const Scopes::Inner scope(scopes_);
  Statement* result = arena_.make(
      Statement{.kind = StatementKind::kLoop, .tests_after_body = source.kind == syntax::StatementKind::kDoWhile});
  if (source.start != nullptr) statement(*source.start, output);
  if (source.declaration != nullptr) {
    Statements declared;
    variables(*source.declaration, declared);
    if (!declared.empty()) result->variable = declared[0]->variable;
    result->expression = named_value(source.declaration->declarators[0].name, source.declaration->where);
    check_condition(*result->expression);
  } else if (source.expression != nullptr) {
    result->expression = condition(*source.expression);
  }
  if (source.step != nullptr) result->step = expression(*source.step);
  ++open_loops_;
  result->body = result->tests_after_body ? scoped_statement(*source.body) : statement_list(*source.body);
  --open_loops_;
  output.push_back(result);
}

const Statement* Checker::switch_statement(const syntax::Statement& source) {
  const Expression* selector = expression(*source.expression);
  if (!selector->type->is_scalar() || !selector->type->is_integer()) {
    fail(selector->where, "a switch needs an integer, not ", *selector->type);
  }
  const auto is_label = [](const syntax::Statement* child) { return child->kind == syntax::StatementKind::kCase; };
  const std::span<const syntax::Statement* const> children = source.body->children;
  if (!children.empty() && !is_label(children.front()))
    fail(children.front()->where, "a statement cannot precede the first case label");
  if (!children.empty() && is_label(children.back()))
    fail(children.back()->where, "a statement must follow the last case label");

  constexpr int64_t kDefault = int64_t{1} << 32;
  const Scopes::Inner scope(scopes_);
  std::unordered_set<int64_t> labels;
  Statements cases;
  ++open_switches_;
  for (size_t i = 0; i < children.size();) {
    const syntax::Statement& label = *children[i++];
    const Expression* value =
        label.expression != nullptr ? constant_integer(*label.expression, "a case label") : nullptr;
    if (value != nullptr && value->type != selector->type && !language_.has(since::kMoreConversions))
      fail(label.where, "the case label must be ", *selector->type, ", not ", *value->type);
    if (!labels.insert(value != nullptr ? int64_t{value->constant[0]} : kDefault).second)
      fail(label.where, "the case label is repeated");
    Statements body;
    while (i < children.size() && !is_label(children[i])) statement(*children[i++], body);
    cases.push_back(
        arena_.make(Statement{.kind = StatementKind::kCase, .expression = value, .children = arena_.copy(body)}));
  }
  --open_switches_;
  return arena_.make(Statement{.kind = StatementKind::kSwitch, .expression = selector, .children = arena_.copy(cases)});
}

const Statement* Checker::jump(const syntax::Statement& source) {
  switch (source.kind) {
    case syntax::StatementKind::kBreak: {
      const uint32_t levels =
          source.expression != nullptr ? constant_integer(*source.expression, "a depth")->constant[0] : 1;
      if (levels == 0 || levels > static_cast<uint32_t>(open_loops_ + open_switches_))
        fail(source.where, "'break' must be inside a loop or a switch");
      return arena_.make(Statement{.kind = StatementKind::kBreak, .levels = levels});
    }
    case syntax::StatementKind::kContinue:
      if (open_loops_ == 0) fail(source.where, "'continue' must be inside a loop");
      return arena_.make(Statement{.kind = StatementKind::kContinue});
    case syntax::StatementKind::kDiscard:
      if (language_.stage != ir::Stage::kFragment) fail(source.where, "'discard' is only for fragment shaders");
      return arena_.make(Statement{.kind = StatementKind::kDiscard});
    default:
      break;
  }
  const Expression* value = source.expression != nullptr ? expression(*source.expression) : nullptr;
  if (value != nullptr && language_.has({420, 0, Feature::kShadingLanguage420Pack | Feature::kEsImplicitConversions}))
    value = make_.convert(value, function_->result);
  const Type& given = value != nullptr ? *value->type : *void_type();
  if (value != nullptr && function_->result->is_void())
    fail(source.where, "'", function_->name, "' cannot return a value");
  if (!same_type(given, *function_->result))
    fail(source.where, "'", function_->name, "' must return ", *function_->result, ", not ", given);
  ++function_->return_count;
  return arena_.make(Statement{.kind = StatementKind::kReturn, .expression = value});
}

}  // namespace penumbra::glsl
