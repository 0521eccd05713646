// What layout qualifiers say of a stage as a whole, beyond ir::Layout.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

namespace penumbra::glsl {

enum class GeometryInput : uint8_t { kPoints, kLines, kLinesAdjacency, kTriangles, kTrianglesAdjacency };
enum class GeometryOutput : uint8_t { kPoints, kLineStrip, kTriangleStrip };

constexpr uint32_t vertex_count(GeometryInput input) {
  constexpr std::array<uint32_t, 5> kCounts = {1, 2, 4, 3, 6};
  return kCounts[static_cast<size_t>(input)];
}

struct GeometryLayout {
  GeometryInput input = GeometryInput::kTriangles;
  GeometryOutput output = GeometryOutput::kTriangleStrip;
  uint32_t max_vertices = 0;
};

// What the fragment shader promises about the depth that it writes.
enum class DepthLayout : uint8_t { kAny, kGreater, kLess, kUnchanged };

enum class AdvancedBlend : uint8_t {
  kMultiply,
  kScreen,
  kOverlay,
  kDarken,
  kLighten,
  kColorDodge,
  kColorBurn,
  kHardLight,
  kSoftLight,
  kDifference,
  kExclusion,
  kHslHue,
  kHslSaturation,
  kHslColor,
  kHslLuminosity,
};

}  // namespace penumbra::glsl
