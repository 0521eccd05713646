// GLSL 4.60, sections 8.3 to 8.8, and GLSL 3.30, section 8.9.
#include "glsl/builtin/vector_math.hpp"

#include <bit>
#include <cstdint>
#include <functional>

#include "ir/double_math.hpp"
#include "ir/math.hpp"

namespace penumbra::glsl::vector_math {
namespace {

using ir::Bool;
using ir::Float;
using ir::Int;
using ir::Uint;

template <typename Real>
Real dot_product(const Values& a, const Values& b) {
  Real sum = component<Real>(a, 0) * component<Real>(b, 0);
  for (size_t i = 1; i < component_count<Real>(a); ++i) sum = fma(component<Real>(a, i), component<Real>(b, i), sum);
  return sum;
}

template <typename Real>
Real magnitude(const Values& v) {
  return component_count<Real>(v) == 1 ? abs(component<Real>(v, 0)) : sqrt(dot_product<Real>(v, v));
}

// a * b - c * d. The products are rounded before they meet, so equal ones cancel exactly.
template <typename Real>
Real difference_of_products(Real a, Real b, Real c, Real d) {
  return fma(a * b, Real(1.0F), -(c * d));
}

// The determinant of the part of a square matrix that two bit sets choose, expanded along its first column.
template <typename Real>
Real minor_determinant(const Values& matrix, size_t size, uint32_t columns, uint32_t rows) {
  const auto column = static_cast<size_t>(std::countr_zero(columns));
  const auto entry = [&](uint32_t row_bits) {
    return component<Real>(matrix, column * size + std::countr_zero(row_bits));
  };
  if (std::has_single_bit(rows)) return entry(rows);
  Real sum;
  bool negative = false;
  for (uint32_t rest = rows; rest != 0; rest &= rest - 1, negative = !negative) {
    const Real below = minor_determinant<Real>(matrix, size, columns & (columns - 1), rows & ~(rest & -rest));
    sum = rest == rows ? entry(rest) * below : fma(negative ? -entry(rest) : entry(rest), below, sum);
  }
  return sum;
}

template <typename Number>
Values scalar_of(Number number) {
  return generate(1, [&](size_t) { return number; });
}

Values joined(Values first, const Values& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

// For each pair of components: first(a, b), and after all of those, second(a, b).
template <typename First, typename Second>
Values two_results(const WholeArguments& arguments, First first, Second second) {
  const Values& a = arguments.values[0];
  const Values& b = arguments.values[1];
  return joined(generate(a.size(), [&](size_t i) { return first(Uint(a[i]), Uint(b[i])); }),
                generate(a.size(), [&](size_t i) { return second(Uint(a[i]), Uint(b[i])); }));
}

template <typename Field>
Values pack_fields(const Values& components, Field field) {
  const auto bits = static_cast<uint32_t>(32 / components.size());
  Uint word = field(Float(components[0])) & ((1U << bits) - 1);
  for (uint32_t i = 1; i < components.size(); ++i)
    word = word | (field(Float(components[i])) & ((1U << bits) - 1)) << (i * bits);
  return {word};
}

Values pack_normalized(const Values& components, bool is_signed) {
  const auto scale = static_cast<float>((1U << (32 / components.size() - (is_signed ? 1 : 0))) - 1);
  return pack_fields(
      components, [&](Float x) { return Uint(to_int(round_even(clamp(x, is_signed ? -1.0F : 0.0F, 1.0F) * scale))); });
}

// In [-1, 1).
Float lattice_value(const Values& cell, uint32_t corner, uint32_t channel) {
  Uint hash = 0x9E3779B9U * (channel + 1);
  for (size_t axis = 0; axis < cell.size(); ++axis) {
    hash = (hash ^ (Uint(cell[axis]) + ((corner >> axis) & 1U))) * 0x2C1B3C6DU;
    hash = (hash ^ (hash >> 15U)) * 0x297A2D39U;
    hash = hash ^ (hash >> 15U);
  }
  return to_float(Int(hash) >> 8) * 0x1p-23F;
}

}  // namespace

template <typename Real>
Values Of<Real>::length(const WholeArguments& arguments) {
  return scalar_of(magnitude<Real>(arguments.values[0]));
}

template <typename Real>
Values Of<Real>::distance(const WholeArguments& arguments) {
  return scalar_of(magnitude<Real>(apply_to_components(Operator::kSubtract, arguments.first_type().scalar,
                                                       arguments.values[0], arguments.values[1])));
}

template <typename Real>
Values Of<Real>::dot(const WholeArguments& arguments) {
  return scalar_of(dot_product<Real>(arguments.values[0], arguments.values[1]));
}

template <typename Real>
Values Of<Real>::cross(const WholeArguments& arguments) {
  const auto at = [&](size_t vector, size_t i) { return component<Real>(arguments.values[vector], i % 3); };
  return generate(
      3, [&](size_t i) { return difference_of_products(at(0, i + 1), at(1, i + 2), at(0, i + 2), at(1, i + 1)); });
}

template <typename Real>
Values Of<Real>::normalize(const WholeArguments& arguments) {
  const Values& v = arguments.values[0];
  if (component_count<Real>(v) == 1) return scalar_of(sign(component<Real>(v, 0)));
  const Real scale = inverse_sqrt(dot_product<Real>(v, v));
  return generate(component_count<Real>(v), [&](size_t i) { return component<Real>(v, i) * scale; });
}

template <typename Real>
Values Of<Real>::faceforward(const WholeArguments& arguments) {
  const Values& normal = arguments.values[0];
  const Bool facing = dot_product<Real>(arguments.values[2], arguments.values[1]) < Real();
  return generate(component_count<Real>(normal),
                  [&](size_t i) { return select(facing, component<Real>(normal, i), -component<Real>(normal, i)); });
}

template <typename Real>
Values Of<Real>::reflect(const WholeArguments& arguments) {
  const Values& incident = arguments.values[0];
  const Values& normal = arguments.values[1];
  const Real scale = dot_product<Real>(normal, incident) * Real(-2.0F);
  return generate(component_count<Real>(normal),
                  [&](size_t i) { return fma(scale, component<Real>(normal, i), component<Real>(incident, i)); });
}

template <typename Real>
Values Of<Real>::refract(const WholeArguments& arguments) {
  const Values& incident = arguments.values[0];
  const Values& normal = arguments.values[1];
  const Real one(1.0F);
  const Real eta = component<Real>(arguments.values[2], 0);
  const Real cosine = dot_product<Real>(normal, incident);
  const Real k = one - eta * eta * (one - cosine * cosine);
  const Real scale = eta * cosine + sqrt(k);
  const Bool reflected = k < Real();
  return generate(component_count<Real>(normal), [&](size_t i) {
    return select(reflected, Real(), eta * component<Real>(incident, i) - scale * component<Real>(normal, i));
  });
}

template <typename Real>
Values Of<Real>::outer_product(const WholeArguments& arguments) {
  const size_t rows = arguments.first_type().rows;
  return generate(rows * component_count<Real>(arguments.values[1]), [&](size_t i) {
    return component<Real>(arguments.values[0], i % rows) * component<Real>(arguments.values[1], i / rows);
  });
}

template <typename Real>
Values Of<Real>::transpose(const WholeArguments& arguments) {
  const ValueType type = arguments.first_type();
  return generate(type.components(), [&](size_t i) {
    return component<Real>(arguments.values[0], i % type.columns * type.rows + i / type.columns);
  });
}

template <typename Real>
Values Of<Real>::determinant(const WholeArguments& arguments) {
  const size_t size = arguments.first_type().rows;
  const uint32_t every = (1U << size) - 1;
  return scalar_of(minor_determinant<Real>(arguments.values[0], size, every, every));
}

template <typename Real>
Values Of<Real>::inverse(const WholeArguments& arguments) {
  const size_t size = arguments.first_type().rows;
  const uint32_t every = (1U << size) - 1;
  const Real scale = Real(1.0F) / component<Real>(determinant(arguments), 0);
  return generate(size * size, [&](size_t i) {
    const size_t column = i / size;
    const size_t row = i % size;
    const Real cofactor =
        minor_determinant<Real>(arguments.values[0], size, every & ~(1U << row), every & ~(1U << column));
    return cofactor * ((row + column) % 2 == 0 ? scale : -scale);
  });
}

template <typename Real>
Values Of<Real>::modf(const WholeArguments& arguments) {
  const Values& x = arguments.values[0];
  const size_t count = component_count<Real>(x);
  const Values whole = generate(count, [&](size_t i) { return trunc(component<Real>(x, i)); });
  // A plain difference would fuse with a product in x.
  const auto fraction = [&](size_t i) { return fma(component<Real>(whole, i), Real(-1.0F), component<Real>(x, i)); };
  return joined(generate(count, fraction), whole);
}

template <typename Real>
Values Of<Real>::frexp(const WholeArguments& arguments) {
  Values significands;
  Values exponents;
  for (size_t i = 0; i < component_count<Real>(arguments.values[0]); ++i) {
    const ir::Scaled<Real> scaled = ir::frexp(component<Real>(arguments.values[0], i));
    append(significands, scaled.significand);
    append(exponents, scaled.exponent);
  }
  return joined(significands, exponents);
}

template struct Of<Float>;
template struct Of<ir::Double>;

Values any(const WholeArguments& arguments) {
  Bool result = false;
  for (const ir::Value value : arguments.values[0]) result = result | Bool(value);
  return {result};
}

Values all(const WholeArguments& arguments) {
  Bool result = true;
  for (const ir::Value value : arguments.values[0]) result = result & Bool(value);
  return {result};
}

Values add_with_carry(const WholeArguments& arguments) {
  return two_results(arguments, std::plus(), [](Uint a, Uint b) { return to_int(a + b < a); });
}

Values subtract_with_borrow(const WholeArguments& arguments) {
  return two_results(arguments, std::minus(), [](Uint a, Uint b) { return to_int(a < b); });
}

Values multiply_extended(const WholeArguments& arguments) {
  const bool is_signed = arguments.first_type().scalar == ScalarType::kInt;
  const auto high = [&](Uint a, Uint b) {
    return is_signed ? Uint(multiply_high(Int(a), Int(b))) : multiply_high(a, b);
  };
  return two_results(arguments, high, std::multiplies());
}

Values pack_snorm(const WholeArguments& arguments) { return pack_normalized(arguments.values[0], true); }

Values pack_unorm(const WholeArguments& arguments) { return pack_normalized(arguments.values[0], false); }

Values pack_half(const WholeArguments& arguments) { return pack_fields(arguments.values[0], ir::pack_half); }

Values unpack_snorm(Int word, int count) {
  const int bits = 32 / count;
  return generate(count, [&](size_t i) {
    const Int field = extract_bits(word, static_cast<int>(i) * bits, bits);
    return max(to_float(field) / static_cast<float>((1 << (bits - 1)) - 1), -1.0F);
  });
}

Values unpack_unorm(Uint word, int count) {
  const int bits = 32 / count;
  return generate(count, [&](size_t i) {
    return to_float(Int(extract_bits(word, static_cast<int>(i) * bits, bits))) / static_cast<float>((1 << bits) - 1);
  });
}

Values unpack_half(const WholeArguments& arguments) {
  const Uint bits(arguments.values[0][0]);
  return {ir::unpack_half(bits & 0xFFFFU), ir::unpack_half(bits >> 16U)};
}

// Value noise: hashes at the corners of a unit lattice, blended with a cubic so that the slope is continuous.
Values noise(const Values& point, uint32_t count) {
  const Values cell = generate(point.size(), [&](size_t axis) { return to_int(floor(Float(point[axis]))); });
  const Values weights =
      generate(point.size(), [&](size_t axis) { return smoothstep(Float(0.0F), 1.0F, fract(Float(point[axis]))); });
  return generate(count, [&](size_t channel) {
    Values corners =
        generate(size_t{1} << point.size(), [&](size_t corner) { return lattice_value(cell, corner, channel); });
    for (const ir::Value weight : weights) {
      corners = generate(corners.size() / 2, [&](size_t i) {
        return mix(Float(corners[2 * i]), Float(corners[2 * i + 1]), Float(weight));
      });
    }
    return corners[0];
  });
}

}  // namespace penumbra::glsl::vector_math
