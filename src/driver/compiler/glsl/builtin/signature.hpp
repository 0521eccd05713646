// One overload of a built-in function.
#pragma once

#include <array>
#include <cstddef>
#include <vector>

#include "glsl/type.hpp"

namespace penumbra::glsl {

struct BuiltinFunction;

struct BuiltinSignature {
  const Type* result = nullptr;
  std::array<const Type*, 5> parameters{};
  size_t parameter_count = 0;
  size_t output_count = 0;                    // The last parameters, which are `out`.
  const BuiltinFunction* function = nullptr;  // Null for a texture or an image function.

  void add(const Type* parameter) { parameters[parameter_count++] = parameter; }
};

using BuiltinSignatures = std::vector<BuiltinSignature>;

}  // namespace penumbra::glsl
