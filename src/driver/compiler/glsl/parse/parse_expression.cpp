// Parses expressions and literals.
#include <algorithm>
#include <bit>
#include <charconv>
#include <cstdint>
#include <limits>
#include <optional>
#include <vector>

#include "glsl/limits.hpp"
#include "glsl/parse/parser.hpp"
#include "glsl/preprocess/lexer.hpp"

namespace penumbra::glsl {
namespace {

// A value out of range becomes infinity or 0.
template <typename Real>
std::optional<Real> parse_real(std::string_view text) {
  Real value = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), value);
  if (end != text.end()) return std::nullopt;
  if (error != std::errc::result_out_of_range) return value;
  long double wide = 0;
  const bool fits_wide = std::from_chars(text.begin(), text.end(), wide).ec == std::errc();
  const bool huge = fits_wide ? wide > 1 : text.find('-') == std::string_view::npos;
  return huge ? std::numeric_limits<Real>::infinity() : 0;
}

}  // namespace

const syntax::Expression* Parser::node(Expression expression, std::span<const Expression* const> operands) {
  for (const Expression* operand : operands) {
    expression.height = std::max<uint16_t>(expression.height, operand->height + 1);
  }
  if (expression.height > kMaxExpressionHeight) {
    fail(expression.where, "the expression exceeds the limit of ", kMaxExpressionHeight, " chained operators");
  }
  expression.operands = arena_.copy(operands);
  return arena_.make(expression);
}

const syntax::Expression* Parser::expression() {
  const Expression* left = assignment_expression();
  while (at(",")) left = node({syntax::ExpressionKind::kSequence, take().where}, {left, assignment_expression()});
  return left;
}

const syntax::Expression* Parser::assignment_expression() {
  const Expression* left = conditional_expression();
  const std::optional<Operator> op = assignment_operator(peek().text);
  if (!op) return left;
  const Location where = take().where;
  const NestingGuard guard(depth_, kMaxNesting, where, "expressions are");
  return node({syntax::ExpressionKind::kAssignment, where, *op}, {left, assignment_expression()});
}

const syntax::Expression* Parser::conditional_expression() {
  const Expression* condition = binary_expression(1);
  if (!at("?")) return condition;
  const Location where = take().where;
  const NestingGuard guard(depth_, kMaxNesting, where, "expressions are");
  const Expression* if_true = expression();
  expect(":");
  return node({syntax::ExpressionKind::kConditional, where}, {condition, if_true, assignment_expression()});
}

const syntax::Expression* Parser::binary_expression(int least_precedence) {
  const Expression* left = unary_expression();
  for (;;) {
    const std::optional<Operator> op = binary_operator(peek().text);
    if (!op || precedence(*op) < least_precedence) return left;
    const Location where = take().where;
    left = node({syntax::ExpressionKind::kBinary, where, *op}, {left, binary_expression(precedence(*op) + 1)});
  }
}

const syntax::Expression* Parser::unary_expression() {
  const NestingGuard guard(depth_, kMaxNesting, peek().where, "expressions are");
  const std::optional<Operator> op = unary_operator(peek().text);
  if (!op) return postfix_expression();
  const Location where = take().where;
  return node({syntax::ExpressionKind::kPrefix, where, *op}, {unary_expression()});
}

const syntax::Expression* Parser::postfix_expression() {
  using enum syntax::ExpressionKind;
  const Expression* result = primary_expression();
  for (;;) {
    const Location where = peek().where;
    if (accept("[")) {
      result = node({kIndex, where}, {result, expression()});
      expect("]");
    } else if (accept(".")) {
      const std::string_view name = expect_identifier().text;
      const bool is_method = accept("(");
      if (is_method) expect(")");
      result = node({.kind = is_method ? kMethod : kField, .where = where, .name = name}, {result});
    } else if (at("++") || at("--")) {
      result = node({kPostfix, where, take().is("++") ? Operator::kIncrement : Operator::kDecrement}, {result});
    } else {
      return result;
    }
  }
}

const syntax::Expression* Parser::primary_expression() {
  const Token& token = peek();
  if (token.kind == TokenKind::kNumber) return number_literal();
  if (at("(")) return parenthesised_expression();
  if (token.kind == TokenKind::kTypeName || (token.is_identifier() && at("(", after_brackets(1)))) {
    return call_expression();
  }
  if (!token.is_identifier() && !at("true") && !at("false")) unexpected("an expression");
  take();
  if (token.is_identifier()) {
    return arena_.make(Expression{.kind = syntax::ExpressionKind::kName, .where = token.where, .name = token.text});
  }
  return arena_.make(Expression{.kind = syntax::ExpressionKind::kLiteral,
                                .where = token.where,
                                .literal_type = ScalarType::kBool,
                                .literal_bits = token.is("true") ? 1U : 0U});
}

const syntax::Expression* Parser::call_expression() {
  const Expression call{
      .kind = syntax::ExpressionKind::kCall, .where = peek().where, .callee = arena_.make(type_specifier())};
  expect("(");
  if (peek().is("void") && at(")", 1)) take();
  std::vector<const Expression*> arguments;
  while (!accept(")")) {
    if (!arguments.empty() && !accept(",")) unexpected("',' or ')'");
    arguments.push_back(assignment_expression());
  }
  return node(call, arguments);
}

const syntax::Expression* Parser::number_literal() {
  const Token& token = peek();
  Expression result{.kind = syntax::ExpressionKind::kLiteral, .where = token.where};
  std::string_view text = token.text;
  const auto remove_suffix = [&text](std::string_view either) {
    const bool found = either.find(text.back()) != std::string_view::npos;
    if (found) text.remove_suffix(1);
    return found;
  };
  const bool is_real =
      text.find_first_of("xX") == std::string_view::npos && text.find_first_of(".eE") != std::string_view::npos;
  if (is_real && (text.ends_with("lf") || text.ends_with("LF"))) {
    require(since::kDoubles, "the suffix 'lf'");
    const std::optional<double> value = parse_real<double>(text.substr(0, text.size() - 2));
    if (!value) fail(token.where, "'", token.text, "' is not a valid number");
    result.literal_type = ScalarType::kDouble;
    result.literal_bits = std::bit_cast<uint64_t>(*value);
  } else if (is_real) {
    // Many old shaders have it, as the compilers that they were written for take it.
    if (remove_suffix("fF") && !language_.has({120, 300}))
      log_.warn(token.where, concat(language_.name(), " has no suffix 'f'"));
    const std::optional<float> value = parse_real<float>(text);
    if (!value) fail(token.where, "'", token.text, "' is not a valid number");
    result.literal_bits = std::bit_cast<uint32_t>(*value);
  } else {
    result.literal_type = remove_suffix("uU") ? ScalarType::kUint : ScalarType::kInt;
    if (result.literal_type == ScalarType::kUint) require({130, 300}, "the suffix 'u'");
    const std::optional<int64_t> value = parse_integer(text);
    if (!value) fail(token.where, "'", token.text, "' is not a valid number");
    if (*value > std::numeric_limits<uint32_t>::max() && language_.has({130, 300})) {
      fail(token.where, "'", token.text, "' does not fit in 32 bits");
    }
    result.literal_bits = static_cast<uint32_t>(*value);
  }
  take();
  return arena_.make(result);
}

// If the token `ahead` opens brackets, how far ahead the one after all those in a row is. Otherwise, `ahead`.
size_t Parser::after_brackets(size_t ahead) const {
  if (!at("[", ahead)) return ahead;
  for (int open = 0; peek(ahead).kind != TokenKind::kEnd && open <= kMaxNesting;) {
    open += static_cast<int>(at("[", ahead)) - static_cast<int>(at("]", ahead));
    ++ahead;
    if (open == 0 && !at("[", ahead)) break;
  }
  return ahead;
}

}  // namespace penumbra::glsl
