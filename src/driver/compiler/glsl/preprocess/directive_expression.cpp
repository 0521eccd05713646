// GLSL 3.30, section 3.3. Arithmetic wraps at 64 bits.
#include "glsl/preprocess/directive_expression.hpp"

#include <optional>
#include <string_view>

#include "glsl/limits.hpp"
#include "glsl/operators.hpp"
#include "glsl/preprocess/lexer.hpp"

namespace penumbra::glsl {
namespace {

// `b` is not 0 in a division.
int64_t apply_in_directive(Operator op, int64_t a, int64_t b) {
  const auto x = static_cast<uint64_t>(a);
  const auto y = static_cast<uint64_t>(b);
  switch (op) {
    case Operator::kMultiply:
      return static_cast<int64_t>(x * y);
    case Operator::kDivide:
      return b == -1 ? static_cast<int64_t>(-x) : a / b;
    case Operator::kRemainder:
      return b == -1 ? 0 : a % b;
    case Operator::kAdd:
      return static_cast<int64_t>(x + y);
    case Operator::kSubtract:
      return static_cast<int64_t>(x - y);
    case Operator::kShiftLeft:
      return static_cast<int64_t>(x << (y & 63));
    case Operator::kShiftRight:
      return a >> (y & 63);
    case Operator::kLess:
      return a < b;
    case Operator::kGreater:
      return a > b;
    case Operator::kLessEqual:
      return a <= b;
    case Operator::kGreaterEqual:
      return a >= b;
    case Operator::kEqual:
      return a == b;
    case Operator::kNotEqual:
      return a != b;
    case Operator::kBitAnd:
      return a & b;
    case Operator::kBitXor:
      return a ^ b;
    case Operator::kBitOr:
      return a | b;
    case Operator::kAnd:
      return a != 0 && b != 0;
    default:
      return a != 0 || b != 0;
  }
}

// `live` is false in an operand that && or || skips, where faults of evaluation are not errors.
class DirectiveEvaluator {
 public:
  DirectiveEvaluator(std::span<const Token>& tokens, Location directive, bool es)
      : tokens_(tokens), directive_(directive), es_(es) {}

  int64_t binary(int least_precedence, bool live) {
    int64_t left = unary(live);
    while (!tokens_.empty()) {
      const std::optional<Operator> op = binary_operator(tokens_[0].text);
      if (!op || *op == Operator::kXor || precedence(*op) < least_precedence) break;
      const Location where = take().where;
      const bool skipped = (*op == Operator::kAnd && left == 0) || (*op == Operator::kOr && left != 0);
      const int64_t right = binary(precedence(*op) + 1, live && !skipped);
      const bool by_zero = right == 0 && (*op == Operator::kDivide || *op == Operator::kRemainder);
      if (by_zero && live) fail(where, "division by zero in a directive");
      left = by_zero ? 0 : apply_in_directive(*op, left, right);
    }
    return left;
  }

 private:
  const Token& take() {
    if (tokens_.empty()) fail(directive_, "the directive's expression is incomplete");
    const Token& token = tokens_[0];
    tokens_ = tokens_.subspan(1);
    return token;
  }

  int64_t unary(bool live) {
    const Token& token = take();
    const NestingGuard guard(depth_, kMaxNesting, token.where, "the expression is");
    if (token.is("+")) return unary(live);
    if (token.is("-")) return apply_in_directive(Operator::kSubtract, 0, unary(live));
    if (token.is("~")) return ~unary(live);
    if (token.is("!")) return unary(live) == 0 ? 1 : 0;
    if (token.is("(")) {
      const int64_t value = binary(1, live);
      if (!take().is(")")) fail(token.where, "'(' is not closed");
      return value;
    }
    if (token.is_identifier()) {
      if (es_ && live) fail(token.where, "'", token.text, "' is not a defined macro");
      return 0;
    }
    std::string_view digits = token.text;
    if (digits.ends_with('u') || digits.ends_with('U')) digits.remove_suffix(1);
    const std::optional<int64_t> value = parse_integer(digits);
    if (!value) fail(token.where, "expected an integer, not '", token.text, "'");
    return *value;
  }

  std::span<const Token>& tokens_;
  Location directive_;
  bool es_;
  int depth_ = 0;
};

}  // namespace

int64_t take_directive_expression(std::span<const Token>& tokens, Location directive, bool es) {
  return DirectiveEvaluator(tokens, directive, es).binary(1, true);
}

}  // namespace penumbra::glsl
