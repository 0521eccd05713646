// The built-in functions whose components depend on one another: geometry, matrices, packing and noise.
#pragma once

#include "glsl/builtin/functions.hpp"

namespace penumbra::glsl::vector_math {

Values length(const WholeArguments& arguments);
Values distance(const WholeArguments& arguments);
Values dot(const WholeArguments& arguments);
Values cross(const WholeArguments& arguments);
Values normalize(const WholeArguments& arguments);
Values faceforward(const WholeArguments& arguments);
Values reflect(const WholeArguments& arguments);
Values refract(const WholeArguments& arguments);

Values outer_product(const WholeArguments& arguments);
Values transpose(const WholeArguments& arguments);
Values determinant(const WholeArguments& arguments);
Values inverse(const WholeArguments& arguments);

Values any(const WholeArguments& arguments);
Values all(const WholeArguments& arguments);
Values modf(const WholeArguments& arguments);

Values pack_snorm(const WholeArguments& arguments);
Values pack_unorm(const WholeArguments& arguments);
Values pack_half(const WholeArguments& arguments);
Values unpack_snorm(const WholeArguments& arguments);
Values unpack_unorm(const WholeArguments& arguments);
Values unpack_half(const WholeArguments& arguments);

// `count` independent channels.
Values noise(const Values& point, uint32_t count);

}  // namespace penumbra::glsl::vector_math
