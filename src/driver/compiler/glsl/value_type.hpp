// The types that the API can see: scalars, vectors, matrices and samplers.
#pragma once

#include <cstdint>

namespace penumbra::glsl {

enum class ScalarType : uint8_t { kFloat, kInt, kUint, kBool };

enum class SamplerShape : uint8_t {
  kNone,  // Not a sampler.
  k1D,
  k2D,
  k3D,
  kCube,
  kRectangle,
  k1DArray,
  k2DArray,
  kBuffer,
  k2DMultisample,
  k2DMultisampleArray,
};

struct ValueType {
  ScalarType scalar = ScalarType::kFloat;  // For a sampler, what it returns.
  uint8_t rows = 1;                        // The components of a vector, or of a matrix's column.
  uint8_t columns = 1;
  SamplerShape shape = SamplerShape::kNone;
  bool shadow = false;

  [[nodiscard]] constexpr bool is_sampler() const { return shape != SamplerShape::kNone; }
  [[nodiscard]] constexpr bool is_matrix() const { return columns > 1; }
  [[nodiscard]] constexpr uint32_t words() const { return uint32_t{rows} * columns; }
  bool operator==(const ValueType&) const = default;
};

}  // namespace penumbra::glsl
