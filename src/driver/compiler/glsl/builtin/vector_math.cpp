// GLSL 3.30, sections 8.3 to 8.6 and 8.9, and GLSL ES 3.00, section 8.4.
#include "glsl/builtin/vector_math.hpp"

#include <bit>
#include <cstdint>

#include "ir/math.hpp"

namespace penumbra::glsl::vector_math {
namespace {

using ir::Bool;
using ir::Float;
using ir::Int;
using ir::Uint;

template <typename Component>
Values generate(size_t count, const Component& component) {
  Values result(count);
  for (size_t i = 0; i < count; ++i) result[i] = component(i);
  return result;
}

Float dot_product(const Values& a, const Values& b) {
  Float sum = Float(a[0]) * Float(b[0]);
  for (size_t i = 1; i < a.size(); ++i) sum = fma(Float(a[i]), Float(b[i]), sum);
  return sum;
}

Float magnitude(const Values& v) { return v.size() == 1 ? abs(Float(v[0])) : sqrt(dot_product(v, v)); }

// a * b - c * d. The products are rounded before they meet, so equal ones cancel exactly.
Float difference_of_products(Float a, Float b, Float c, Float d) { return fma(a * b, 1.0F, -(c * d)); }

// The determinant of the part of a square matrix that two bit sets choose, expanded along its first column.
Float minor_determinant(const Values& matrix, size_t size, uint32_t columns, uint32_t rows) {
  const auto column = static_cast<size_t>(std::countr_zero(columns));
  const auto entry = [&](uint32_t row_bits) { return Float(matrix[column * size + std::countr_zero(row_bits)]); };
  if (std::has_single_bit(rows)) return entry(rows);
  Float sum;
  bool negative = false;
  for (uint32_t rest = rows; rest != 0; rest &= rest - 1, negative = !negative) {
    const Float below = minor_determinant(matrix, size, columns & (columns - 1), rows & ~(rest & -rest));
    sum = rest == rows ? entry(rest) * below : fma(negative ? -entry(rest) : entry(rest), below, sum);
  }
  return sum;
}

Values pack_pair(Uint low, Uint high) { return {(low & 0xFFFFU) | (high << 16U)}; }

Values pack_normalized(const Values& pair, float low, float scale) {
  const auto field = [&](ir::Value x) { return Uint(to_int(round_even(clamp(Float(x), low, 1.0F) * scale))); };
  return pack_pair(field(pair[0]), field(pair[1]));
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

Values length(const WholeArguments& arguments) { return {magnitude(arguments.values[0])}; }

Values distance(const WholeArguments& arguments) {
  const Values& a = arguments.values[0];
  const Values& b = arguments.values[1];
  return {magnitude(generate(a.size(), [&](size_t i) { return Float(a[i]) - Float(b[i]); }))};
}

Values dot(const WholeArguments& arguments) { return {dot_product(arguments.values[0], arguments.values[1])}; }

Values cross(const WholeArguments& arguments) {
  const auto at = [&](size_t vector, size_t i) { return Float(arguments.values[vector][i % 3]); };
  return generate(
      3, [&](size_t i) { return difference_of_products(at(0, i + 1), at(1, i + 2), at(0, i + 2), at(1, i + 1)); });
}

Values normalize(const WholeArguments& arguments) {
  const Values& v = arguments.values[0];
  if (v.size() == 1) return {sign(Float(v[0]))};
  const Float scale = inverse_sqrt(dot_product(v, v));
  return generate(v.size(), [&](size_t i) { return Float(v[i]) * scale; });
}

Values faceforward(const WholeArguments& arguments) {
  const Values& normal = arguments.values[0];
  const Bool facing = dot_product(arguments.values[2], arguments.values[1]) < 0.0F;
  return generate(normal.size(), [&](size_t i) { return select(facing, Float(normal[i]), -Float(normal[i])); });
}

Values reflect(const WholeArguments& arguments) {
  const Values& incident = arguments.values[0];
  const Values& normal = arguments.values[1];
  const Float scale = dot_product(normal, incident) * -2.0F;
  return generate(normal.size(), [&](size_t i) { return fma(scale, Float(normal[i]), Float(incident[i])); });
}

Values refract(const WholeArguments& arguments) {
  const Values& incident = arguments.values[0];
  const Values& normal = arguments.values[1];
  const Float eta(arguments.values[2][0]);
  const Float cosine = dot_product(normal, incident);
  const Float k = 1.0F - eta * eta * (1.0F - cosine * cosine);
  const Float scale = eta * cosine + sqrt(k);
  const Bool reflected = k < 0.0F;
  return generate(normal.size(), [&](size_t i) {
    return select(reflected, Float(), eta * Float(incident[i]) - scale * Float(normal[i]));
  });
}

Values outer_product(const WholeArguments& arguments) {
  const Values& column = arguments.values[0];
  const Values& row = arguments.values[1];
  return generate(column.size() * row.size(),
                  [&](size_t i) { return Float(column[i % column.size()]) * Float(row[i / column.size()]); });
}

Values transpose(const WholeArguments& arguments) {
  const ValueType type = arguments.first_type.value;
  return generate(type.words(),
                  [&](size_t i) { return arguments.values[0][i % type.columns * type.rows + i / type.columns]; });
}

Values determinant(const WholeArguments& arguments) {
  const size_t size = arguments.first_type.value.rows;
  const uint32_t every = (1U << size) - 1;
  return {minor_determinant(arguments.values[0], size, every, every)};
}

Values inverse(const WholeArguments& arguments) {
  const size_t size = arguments.first_type.value.rows;
  const uint32_t every = (1U << size) - 1;
  const Float scale = 1.0F / Float(determinant(arguments)[0]);
  return generate(size * size, [&](size_t i) {
    const size_t column = i / size;
    const size_t row = i % size;
    const Float cofactor = minor_determinant(arguments.values[0], size, every & ~(1U << row), every & ~(1U << column));
    return cofactor * ((row + column) % 2 == 0 ? scale : -scale);
  });
}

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

Values modf(const WholeArguments& arguments) {
  const Values& x = arguments.values[0];
  Values result(2 * x.size());
  for (size_t i = 0; i < x.size(); ++i) {
    const Float whole = trunc(Float(x[i]));
    result[i] = fma(whole, -1.0F, Float(x[i]));  // A plain difference would fuse with a product in x.
    result[x.size() + i] = whole;
  }
  return result;
}

Values pack_snorm(const WholeArguments& arguments) { return pack_normalized(arguments.values[0], -1.0F, 32767.0F); }

Values pack_unorm(const WholeArguments& arguments) { return pack_normalized(arguments.values[0], 0.0F, 65535.0F); }

Values pack_half(const WholeArguments& arguments) {
  return pack_pair(ir::pack_half(Float(arguments.values[0][0])), ir::pack_half(Float(arguments.values[0][1])));
}

Values unpack_snorm(const WholeArguments& arguments) {
  const Int bits(arguments.values[0][0]);
  return {max(to_float((bits << 16) >> 16) / 32767.0F, -1.0F), max(to_float(bits >> 16) / 32767.0F, -1.0F)};
}

Values unpack_unorm(const WholeArguments& arguments) {
  const Uint bits(arguments.values[0][0]);
  return {to_float(Int(bits & 0xFFFFU)) / 65535.0F, to_float(Int(bits >> 16U)) / 65535.0F};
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
