// A recursive-descent parser for the grammar of GLSL 4.60, section 9. It needs no table of symbols.
#pragma once

#include <cstddef>
#include <initializer_list>
#include <span>
#include <string_view>
#include <vector>

#include "glsl/arena.hpp"
#include "glsl/language.hpp"
#include "glsl/parse/syntax.hpp"
#include "glsl/preprocess/token.hpp"

namespace penumbra::glsl {

class Parser {
 public:
  // `tokens` ends with kEnd. The tree lives in `arena`.
  Parser(std::vector<Token> tokens, const Language& language, Arena& arena, Log& log);

  std::vector<const syntax::Declaration*> translation_unit();

 private:
  using Expression = syntax::Expression;
  using Declaration = syntax::Declaration;
  using Statement = syntax::Statement;

  // parser.cpp
  [[nodiscard]] const Token& peek(size_t ahead = 0) const;
  const Token& take();
  [[nodiscard]] bool at(std::string_view symbol, size_t ahead = 0) const;  // A keyword or a punctuator.
  bool accept(std::string_view symbol);
  void expect(std::string_view symbol);
  const Token& expect_identifier();
  [[noreturn]] void unexpected(std::string_view wanted) const;
  void require(const Since& since, std::string_view feature) const;

  // parse_declaration.cpp
  [[nodiscard]] bool at_declaration() const;
  const Declaration* declaration();
  const Declaration* precision_declaration();
  void requalification_rest(Declaration& declaration);
  void block_rest(Declaration& declaration);
  void function_rest(Declaration& declaration);
  const Declaration* parameter();
  std::span<const Declaration* const> member_list();
  std::span<const syntax::Declarator> declarator_list();
  syntax::Declarator declarator();
  const Expression* initializer();
  syntax::TypeSpecifier type_specifier();
  syntax::ArraySuffix array_suffix();

  // parse_qualifiers.cpp
  [[nodiscard]] bool at_qualifier() const { return peek().kind == TokenKind::kQualifier; }
  syntax::Qualifiers qualifiers();
  Precision precision_qualifier();
  void layout_list(std::vector<syntax::LayoutItem>& items);
  std::span<const std::string_view> subroutine_type_list();

  // parse_statement.cpp
  const Statement* statement();
  const Statement* compound_statement();
  const Statement* simple_statement();
  void if_rest(Statement& statement);
  void for_rest(Statement& statement);
  void loop_condition(Statement& statement);
  const Expression* parenthesised_expression();

  // parse_expression.cpp
  const Expression* expression();
  const Expression* assignment_expression();
  const Expression* conditional_expression();
  const Expression* binary_expression(int least_precedence);
  const Expression* unary_expression();
  const Expression* postfix_expression();
  const Expression* primary_expression();
  const Expression* call_expression();
  const Expression* number_literal();
  [[nodiscard]] size_t after_brackets(size_t ahead) const;
  const Expression* node(Expression expression, std::span<const Expression* const> operands);
  const Expression* node(const Expression& expression, std::initializer_list<const Expression*> operands) {
    return node(expression, std::span(operands.begin(), operands.size()));
  }

  std::vector<Token> tokens_;
  size_t position_ = 0;
  const Language& language_;
  Arena& arena_;
  Log& log_;
  int depth_ = 0;
};

}  // namespace penumbra::glsl
