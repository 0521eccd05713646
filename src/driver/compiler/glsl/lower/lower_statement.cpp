// Lowers statements: GLSL 3.30, chapter 6.
#include <algorithm>
#include <utility>

#include "glsl/lower/lowering.hpp"

namespace penumbra::glsl {
namespace {

bool ends_in_jump(const Statement& statement) {
  if (statement.children.empty()) return false;
  const Statement& last = *statement.children.back();
  return last.kind == StatementKind::kBreak || last.kind == StatementKind::kContinue ||
         last.kind == StatementKind::kReturn || (last.kind == StatementKind::kList && ends_in_jump(last));
}

}  // namespace

void Lowering::statement(const Statement& statement) {
  const NestingGuard guard = descend();
  switch (statement.kind) {
    case StatementKind::kList:
    case StatementKind::kCase:
      return statements(statement.children);
    case StatementKind::kDeclare:
      return declare(*statement.variable);
    case StatementKind::kEvaluate:
      return effects(*statement.expression);
    case StatementKind::kIf:
      return branch(statement);
    case StatementKind::kSwitch:
      return switch_statement(statement);
    case StatementKind::kLoop:
      return loop(statement);
    case StatementKind::kBreak:
      return builder_.break_from(break_labels_[break_labels_.size() - statement.levels]);
    case StatementKind::kContinue:
      return builder_.break_from(targets_.continue_label);
    case StatementKind::kReturn:
      return return_statement(statement);
    case StatementKind::kDiscard:
      return builder_.discard();
  }
}

void Lowering::statements(std::span<const Statement* const> list) {
  for (const Statement* child : list) statement(*child);
}

void Lowering::declare(const Variable& variable) {
  const bool is_hoisted = hoisted_.contains(&variable);
  if (variable.initializer == nullptr) {
    if (!is_hoisted && variable.used) places_[&variable] = allocate(variable);
    return;
  }
  Values values = value(*variable.initializer);
  if (is_hoisted) {
    memory_.store(places_.at(&variable), values);
  } else {
    places_[&variable] = initialized(variable, std::move(values));
  }
}

void Lowering::branch(const Statement& statement) {
  const ir::Bool condition = truth(*statement.expression);
  if (condition.is_constant()) {
    const Statement* taken = condition.bits() != 0 ? statement.body : statement.otherwise;
    if (taken != nullptr) statements(taken->children);
    return;
  }
  builder_.begin_if(condition);
  statements(statement.body->children);
  if (statement.otherwise != nullptr) {
    builder_.begin_else();
    statements(statement.otherwise->children);
  }
  builder_.end();
}

void Lowering::loop(const Statement& statement) {
  const ir::Label whole = builder_.begin_loop();
  if (!statement.tests_after_body) leave_unless(statement, whole);
  break_labels_.push_back(whole);
  const ir::Label outer_continue = std::exchange(targets_.continue_label, builder_.begin_block());
  statements(statement.body->children);
  builder_.end();
  break_labels_.pop_back();
  targets_.continue_label = outer_continue;
  if (statement.step != nullptr) effects(*statement.step);
  if (statement.tests_after_body) leave_unless(statement, whole);
  builder_.end();
}

void Lowering::leave_unless(const Statement& loop, ir::Label label) {
  if (loop.variable != nullptr) declare(*loop.variable);
  if (loop.expression == nullptr) return;
  const ir::Bool leaves = !truth(*loop.expression);
  if (!leaves.is_constant() || leaves.bits() != 0) builder_.break_if(leaves, label);
}

// Each case is a branch, taken by the lanes that its label matches and by those that fall into it.
void Lowering::switch_statement(const Statement& statement) {
  const ir::Uint selector(value(*statement.expression)[0]);
  const auto matches = [&](const Statement& label) { return selector == label.expression->constant[0]; };
  ir::Bool matched = false;
  for (const Statement* label : statement.children) {
    if (label->expression != nullptr) matched = matched | matches(*label);
    // A later case sees these without passing their declarations.
    for (const Statement* child : label->children) {
      if (child->kind != StatementKind::kDeclare || !child->variable->used) continue;
      hoisted_.insert(child->variable);
      places_[child->variable] = allocate(*child->variable);
    }
  }
  break_labels_.push_back(builder_.begin_block());
  ir::Bool entered = false;
  for (const Statement* label : statement.children) {
    entered = entered | (label->expression != nullptr ? matches(*label) : !matched);
    builder_.begin_if(entered);
    this->statement(*label);
    builder_.end();
    if (ends_in_jump(*label)) entered = false;
  }
  builder_.end();
  break_labels_.pop_back();
}

void Lowering::return_statement(const Statement& statement) {
  if (statement.expression != nullptr) {
    const Values values = value(*statement.expression);
    memory_.store(targets_.result, values);
  }
  builder_.break_from(targets_.return_label);
}

}  // namespace penumbra::glsl
