// Chooses the overload that a call means: GLSL 4.60, section 6.1.
#pragma once

#include <span>
#include <string>
#include <string_view>

#include "glsl/builtin/signature.hpp"
#include "glsl/check/expression_maker.hpp"

namespace penumbra::glsl {

struct Call {
  std::string_view name;
  const Operands& arguments;
  Location where;

  [[nodiscard]] std::string spelling() const;
};

// One of the two, or neither if nothing fits.
struct Overload {
  const Function* function = nullptr;
  const BuiltinSignature* builtin = nullptr;
};

// Fails if the call is ambiguous.
Overload choose_overload(const ExpressionMaker& make, const Call& call, std::span<Function* const> functions,
                         std::span<const BuiltinSignature> builtins);

bool can_call(const ExpressionMaker& make, const Function& function, const Operands& arguments);

}  // namespace penumbra::glsl
