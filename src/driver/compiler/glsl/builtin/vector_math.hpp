// The built-in functions whose components depend on one another, or that give several values.
#pragma once

#include "glsl/builtin/functions.hpp"

namespace penumbra::glsl::vector_math {

// `Real` is ir::Float or ir::Double.
template <typename Real>
struct Of {
  static Values length(const WholeArguments& arguments);
  static Values distance(const WholeArguments& arguments);
  static Values dot(const WholeArguments& arguments);
  static Values cross(const WholeArguments& arguments);
  static Values normalize(const WholeArguments& arguments);
  static Values faceforward(const WholeArguments& arguments);
  static Values reflect(const WholeArguments& arguments);
  static Values refract(const WholeArguments& arguments);

  static Values outer_product(const WholeArguments& arguments);
  static Values transpose(const WholeArguments& arguments);
  static Values determinant(const WholeArguments& arguments);
  static Values inverse(const WholeArguments& arguments);

  static Values modf(const WholeArguments& arguments);
  static Values frexp(const WholeArguments& arguments);
};

Values any(const WholeArguments& arguments);
Values all(const WholeArguments& arguments);

Values add_with_carry(const WholeArguments& arguments);
Values subtract_with_borrow(const WholeArguments& arguments);
Values multiply_extended(const WholeArguments& arguments);

// The components share the bits of one word equally, the first lowest.
Values pack_snorm(const WholeArguments& arguments);
Values pack_unorm(const WholeArguments& arguments);
Values pack_half(const WholeArguments& arguments);
Values unpack_snorm(ir::Int word, int count);
Values unpack_unorm(ir::Uint word, int count);
Values unpack_half(const WholeArguments& arguments);

// `count` independent channels.
Values noise(const Values& point, uint32_t count);

}  // namespace penumbra::glsl::vector_math
