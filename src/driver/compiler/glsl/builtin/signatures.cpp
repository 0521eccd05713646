// Reads the signatures in the table of built-in functions.
//
// A signature is a letter for the result, a colon, and a letter for each parameter; those after a ">" are `out`. It
// stands for every size that fits.
//   F I U B  a float, int, uint or bool scalar or vector;  f i u b  a scalar;  2 3 4  a float vector of that size
//   V        a bool vector, which rules out scalars;       w  a uvec2;  a  an atomic counter;  v  void
//   M        a matrix;  Q  a square one;  T  its transpose;  C  its column;  R  its row
#include <algorithm>

#include "glsl/builtin/functions.hpp"
#include "glsl/word_table.hpp"

namespace penumbra::glsl {
namespace {

struct Shape {
  int rows = 0;  // 0 until an argument gives it.
  int columns = 1;
};

const Type* type_for_letter(char letter, ScalarType real, Shape shape) {
  const int rows = shape.rows;
  switch (letter) {
      // clang-format off
    case 'f': return basic_type(real);
    case 'i': return int_type();
    case 'u': return basic_type(ScalarType::kUint);
    case 'b': return bool_type();
    case 'w': return basic_type(ScalarType::kUint, 2);
    case 'a': return find_builtin_type("atomic_uint");
    case 'v': return void_type();
    case 'I': return int_type(rows);
    case 'U': return basic_type(ScalarType::kUint, rows);
    case 'B': case 'V': return bool_type(rows);
    case 'M': case 'Q': return basic_type(real, rows, shape.columns);
    case 'T': return basic_type(real, shape.columns, rows);
    case 'R': return basic_type(real, shape.columns);
    case '2': case '3': case '4': return basic_type(real, letter - '0');
    default: return basic_type(real, rows);
      // clang-format on
  }
}

// No conversion changes a shape, so the arguments leave one size at most.
std::optional<Shape> shape_for(std::string_view letters, std::span<const Type* const> arguments) {
  Shape shape;
  size_t count = 0;
  for (const char letter : letters.substr(2)) {
    if (letter == '>') continue;
    if (count == arguments.size()) return std::nullopt;
    const ValueType given = arguments[count++]->value;
    if (letter == 'R') shape.columns = given.rows;
    if (letter >= 'A' && letter <= 'Z' && shape.rows == 0)
      shape = {given.rows, letter == 'M' || letter == 'Q' ? given.columns : 1};
  }
  if (count != arguments.size()) return std::nullopt;
  for (const char letter : letters) {
    const bool is_matrix = letter == 'M' || letter == 'Q';
    if ((is_matrix || letter == 'V') && shape.rows < 2) return std::nullopt;
    if ((is_matrix && shape.columns < 2) || (letter == 'Q' && shape.rows != shape.columns)) return std::nullopt;
  }
  return shape;
}

}  // namespace

size_t BuiltinFunction::output_count() const {
  const size_t mark = signatures.rfind('>');
  return mark == std::string_view::npos ? 0 : signatures.size() - mark - 1;
}

bool is_available(const BuiltinFunction& function, const Language& language) {
  return language.has(function.since) && (function.stages & stage_bit(language.stage)) != 0;
}

BuiltinSignatures builtin_signatures(std::string_view name, std::span<const Type* const> arguments,
                                     const Language& language) {
  BuiltinSignatures found;
  for (const BuiltinFunction& function : find_builtin_functions(name)) {
    if (!is_available(function, language)) continue;
    for_each_word(function.signatures, [&](std::string_view letters) {
      const std::optional<Shape> shape = shape_for(letters, arguments);
      if (!shape) return;
      BuiltinSignature signature{.result = type_for_letter(letters[0], function.real, *shape),
                                 .output_count = function.output_count(),
                                 .function = &function};
      for (const char letter : letters.substr(2)) {
        if (letter != '>') signature.add(type_for_letter(letter, function.real, *shape));
      }
      const auto repeats = [&](const BuiltinSignature& other) { return other.parameters == signature.parameters; };
      if (std::ranges::none_of(found, repeats)) found.push_back(signature);
    });
  }
  return found;
}

}  // namespace penumbra::glsl
