// The types that the API can see: scalars, vectors, matrices and opaque types.
#pragma once

#include <cstdint>

namespace penumbra::glsl {

enum class ScalarType : uint8_t { kFloat, kInt, kUint, kBool, kDouble };

// Of a sampler or an image.
enum class SamplerShape : uint8_t {
  kNone,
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
  kCubeArray,
};

enum class Opaque : uint8_t { kNone, kSampler, kImage, kAtomicCounter, kSubroutine };

struct ValueType {
  ScalarType scalar = ScalarType::kFloat;  // For a sampler or an image, what it returns.
  uint8_t rows = 1;                        // The components of a vector, or of a matrix's column.
  uint8_t columns = 1;
  SamplerShape shape = SamplerShape::kNone;
  bool shadow = false;
  Opaque opaque = Opaque::kNone;

  [[nodiscard]] constexpr bool is_sampler() const { return opaque == Opaque::kSampler; }
  [[nodiscard]] constexpr bool is_image() const { return opaque == Opaque::kImage; }
  [[nodiscard]] constexpr bool is_matrix() const { return columns > 1; }
  [[nodiscard]] constexpr uint32_t components() const { return uint32_t{rows} * columns; }
  // A double is two words, the low one first.
  [[nodiscard]] constexpr uint32_t component_words() const { return scalar == ScalarType::kDouble ? 2 : 1; }
  [[nodiscard]] constexpr uint32_t words() const { return components() * component_words(); }
  bool operator==(const ValueType&) const = default;
};

}  // namespace penumbra::glsl
