// The built-in functions that compute from their arguments alone.
#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "glsl/builtin/signature.hpp"
#include "glsl/evaluate.hpp"
#include "glsl/language.hpp"

namespace penumbra::glsl {

// One component of each argument.
struct ScalarArguments {
  ScalarType type;  // Of the first.
  ir::Value a;
  ir::Value b;
  ir::Value c;
};

struct WholeArguments {
  const Type& first_type;
  std::span<const Values> values;
};

struct BuiltinFunction {
  std::string_view name;
  std::string_view signatures;  // See functions.cpp.
  Since since;
  ir::Value (*each)(const ScalarArguments&) = nullptr;  // It has this or the next.
  Values (*whole)(const WholeArguments&) = nullptr;
  bool fragment_only = false;
  bool folds = true;  // With constant arguments, a call is a constant expression.

  // Whether its second and last parameter is `out`.
  [[nodiscard]] bool has_output() const { return signatures.ends_with('O'); }
};

// The overloads of `name` that `language` has.
std::vector<BuiltinSignature> builtin_signatures(std::string_view name, const Language& language);

}  // namespace penumbra::glsl
