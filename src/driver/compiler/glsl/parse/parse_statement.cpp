// Parses statements.
#include <vector>

#include "glsl/limits.hpp"
#include "glsl/parse/parser.hpp"

namespace penumbra::glsl {

const syntax::Statement* Parser::statement() {
  using enum syntax::StatementKind;
  const NestingGuard guard(depth_, kMaxNesting, peek().where, "statements are");
  if (at("{")) return compound_statement();
  Statement result{.kind = kExpression, .where = peek().where};
  if (accept("if")) {
    if_rest(result);
  } else if (accept("switch")) {
    result.kind = kSwitch;
    result.expression = parenthesised_expression();
    result.body = compound_statement();
  } else if (at("case") || at("default")) {
    result.kind = kCase;
    if (take().is("case")) result.expression = expression();
    expect(":");
  } else if (accept("for")) {
    for_rest(result);
  } else if (accept("while")) {
    result.kind = kFor;
    expect("(");
    loop_condition(result);
    expect(")");
    result.body = statement();
  } else if (accept("do")) {
    result.kind = kDoWhile;
    result.body = statement();
    expect("while");
    result.expression = parenthesised_expression();
    expect(";");
  } else if (accept("return")) {
    result.kind = kReturn;
    if (!at(";")) result.expression = expression();
    expect(";");
  } else if (at("break") || at("continue") || at("discard")) {
    result.kind = at("break") ? kBreak : at("continue") ? kContinue : kDiscard;
    take();
    if (result.kind == kBreak && language_.from_spirv) result.expression = conditional_expression();
    expect(";");
  } else {
    return simple_statement();
  }
  return arena_.make(result);
}

const syntax::Statement* Parser::compound_statement() {
  Statement result{.kind = syntax::StatementKind::kCompound, .where = peek().where};
  expect("{");
  std::vector<const Statement*> children;
  while (!accept("}")) children.push_back(statement());
  result.children = arena_.copy(children);
  return arena_.make(result);
}

const syntax::Statement* Parser::simple_statement() {
  Statement result{.kind = syntax::StatementKind::kExpression, .where = peek().where};
  if (at_declaration()) {
    result.kind = syntax::StatementKind::kDeclaration;
    result.declaration = declaration();
  } else {
    if (!at(";")) result.expression = expression();
    expect(";");
  }
  return arena_.make(result);
}

void Parser::if_rest(Statement& statement) {
  statement.kind = syntax::StatementKind::kIf;
  statement.expression = parenthesised_expression();
  statement.body = this->statement();
  if (accept("else")) statement.otherwise = this->statement();
}

void Parser::for_rest(Statement& statement) {
  statement.kind = syntax::StatementKind::kFor;
  expect("(");
  statement.start = simple_statement();
  if (!at(";")) loop_condition(statement);
  expect(";");
  if (!at(")")) statement.step = expression();
  expect(")");
  statement.body = this->statement();
}

void Parser::loop_condition(Statement& statement) {
  if (!at_declaration()) {
    statement.expression = expression();
    return;
  }
  Declaration variable{.where = peek().where, .qualifiers = qualifiers(), .type = type_specifier()};
  variable.declarators = {arena_.make(declarator()), 1};
  if (variable.declarators[0].initializer == nullptr) unexpected("'='");
  statement.declaration = arena_.make(variable);
}

const syntax::Expression* Parser::parenthesised_expression() {
  expect("(");
  const Expression* result = expression();
  expect(")");
  return result;
}

}  // namespace penumbra::glsl
