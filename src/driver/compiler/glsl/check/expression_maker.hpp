// Makes the nodes of expressions from checked operands: applies the rules of types, converts, and folds constants.
#pragma once

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <span>
#include <string_view>
#include <vector>

#include "glsl/tree.hpp"

namespace penumbra::glsl {

using Operands = std::vector<const Expression*>;

// Each function fails at `where` if the language forbids the operation.
class ExpressionMaker {
 public:
  ExpressionMaker(const Language& language, Arena& arena) : language_(language), arena_(arena) {}

  [[nodiscard]] const Language& language() const { return language_; }

  // expression_maker.cpp
  const Expression* constant(const Type* type, std::span<const uint32_t> words, Location where);  // Keeps `words`.
  const Expression* scalar(ScalarType type, uint64_t bits, Location where);
  const Expression* node(const Expression& expression, std::span<const Expression* const> operands);
  const Expression* node(const Expression& expression, std::initializer_list<const Expression*> operands) {
    return node(expression, std::span(operands.begin(), operands.size()));
  }
  [[nodiscard]] bool converts(const Type& from, const Type& to) const;  // Implicitly, or because they are the same.
  const Expression* convert(const Expression* value, const Type* to);   // Unchanged unless converts().
  const Expression* construct(const Type* type, Operands arguments, Location where);
  // Counts work that is not in proportion to the length of the source.
  void charge(size_t steps, Location where);

  // operations.cpp
  const Expression* unary(Operator op, const Expression* operand, Location where);
  const Expression* increment(Operator op, const Expression* target, bool gives_old_value, Location where);
  const Expression* binary(Operator op, const Expression* left, const Expression* right, Location where);
  const Expression* assignment(Operator op, const Expression* target, const Expression* value, Location where);
  const Expression* conditional(const Expression* condition, const Expression* if_true, const Expression* if_false,
                                Location where);
  const Expression* sequence(const Expression* first, const Expression* second, Location where);

  // selections.cpp
  const Expression* index(const Expression* whole, const Expression* subscript, Location where);
  const Expression* field(const Expression* whole, std::string_view name, Location where);
  const Expression* member(const Expression* whole, uint32_t member, Location where);
  const Expression* length(const Expression* whole, Location where);
  // Fails unless `target` can be written.
  void mark_written(const Expression& target) const;

 private:
  const Expression* fold(const Expression& expression);
  void check_basic_construction(const Type& type, const Operands& arguments, Location where) const;
  void check_whole_use(const Type& type, std::string_view use, Location where) const;
  const Expression* promote(const Expression* value, const Type& other);
  [[nodiscard]] const Type* binary_type(Operator op, const Type& left, const Type& right, Location where) const;
  static void check_constant_subscript(const Expression& whole, int64_t subscript, Location where);
  void check_varying_subscript(const Expression& whole, Location where) const;
  const Expression* swizzle(const Expression* whole, std::string_view letters, Location where);

  const Language& language_;
  Arena& arena_;
  size_t steps_ = 0;
};

// Fails unless it is a scalar boolean.
void check_condition(const Expression& condition);

// The value of a constant int or uint.
int64_t integer_value(const Expression& constant);

}  // namespace penumbra::glsl
