// One overload of a built-in function.
#pragma once

#include <array>
#include <cstddef>

#include "glsl/type.hpp"

namespace penumbra::glsl {

struct BuiltinFunction;

struct BuiltinSignature {
  const Type* result = nullptr;
  std::array<const Type*, 5> parameters{};
  size_t parameter_count = 0;
  bool last_is_out = false;
  const BuiltinFunction* function = nullptr;  // Null for a texture function.

  void add(const Type* parameter) { parameters[parameter_count++] = parameter; }
};

}  // namespace penumbra::glsl
