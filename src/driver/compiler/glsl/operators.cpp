// GLSL 3.30, section 5.1.
#include "glsl/operators.hpp"

#include <array>

namespace penumbra::glsl {
namespace {

struct OperatorInfo {
  std::string_view spelling;
  int precedence = 0;
};

// In the order of the enumeration.
constexpr auto kOperators = std::to_array<OperatorInfo>({
    {"*", 11}, {"/", 11}, {"%", 11}, {"+", 10}, {"-", 10}, {"<<", 9}, {">>", 9}, {"<", 8},  {">", 8},
    {"<=", 8}, {">=", 8}, {"==", 7}, {"!=", 7}, {"&", 6},  {"^", 5},  {"|", 4},  {"&&", 3}, {"^^", 2},
    {"||", 1}, {"+"},     {"-"},     {"!"},     {"~"},     {"++"},    {"--"},    {"="},
});

std::optional<Operator> find_operator(std::string_view text, Operator first, Operator last) {
  for (auto i = static_cast<size_t>(first); i <= static_cast<size_t>(last); ++i) {
    if (kOperators[i].spelling == text) return static_cast<Operator>(i);
  }
  return std::nullopt;
}

}  // namespace

std::optional<Operator> binary_operator(std::string_view text) {
  return find_operator(text, Operator::kMultiply, Operator::kOr);
}

std::optional<Operator> unary_operator(std::string_view text) {
  return find_operator(text, Operator::kPlus, Operator::kDecrement);
}

std::optional<Operator> assignment_operator(std::string_view text) {
  if (!text.ends_with('=')) return std::nullopt;
  text.remove_suffix(1);
  if (text.empty()) return Operator::kNone;
  if (const auto op = find_operator(text, Operator::kMultiply, Operator::kShiftRight)) return op;
  return find_operator(text, Operator::kBitAnd, Operator::kBitOr);
}

int precedence(Operator binary) { return kOperators[static_cast<size_t>(binary)].precedence; }

std::string_view spelling(Operator op) { return kOperators[static_cast<size_t>(op)].spelling; }

}  // namespace penumbra::glsl
