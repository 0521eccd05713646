// Reads the lists of layout qualifiers.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <span>

#include "glsl/parse/syntax.hpp"
#include "glsl/tree.hpp"

namespace penumbra::glsl {

// Kinds of layout qualifier, as bits of a set. Where a word has several, they came in different versions.
namespace layouts {
enum : uint32_t {
  kOuterLocation = 1U << 0,  // Of a vertex input or a fragment output.
  kVaryingLocation = 1U << 1,
  kMemberLocation = 1U << 2,
  kUniformLocation = 1U << 3,
  kComponent = 1U << 4,
  kOutputIndex = 1U << 5,
  kSubroutineIndex = 1U << 6,
  kPacking = 1U << 7,
  kStd430 = 1U << 8,
  kMatrixOrder = 1U << 9,
  kMatrixStride = 1U << 10,
  kBinding = 1U << 11,
  kCounterOffset = 1U << 12,
  kMemberOffset = 1U << 13,
  kAlign = 1U << 14,
  kFormat = 1U << 15,
  kStream = 1U << 16,
  kXfbBuffer = 1U << 17,  // And xfb_stride.
  kXfbOffset = 1U << 18,
  kGeometryInput = 1U << 19,
  kGeometryOutput = 1U << 20,
  kInvocations = 1U << 21,
  kPatchVertices = 1U << 22,
  kTessellation = 1U << 23,
  kLocalSize = 1U << 24,
  kFragCoord = 1U << 25,
  kDepth = 1U << 26,
  kEarlyTests = 1U << 27,
  kBlendSupport = 1U << 28,
};
}  // namespace layouts

struct Layout {
  Placement placement;
  int xfb_stride = -1;
  std::optional<BlockLayout> packing;
  std::optional<bool> row_major;
  const ImageFormat* format = nullptr;
  StageLayout stage;
};

using LayoutEvaluator = std::function<int64_t(const syntax::Expression&)>;

// Fails at a qualifier that is not of an `allowed` kind, or whose value is out of its range.
Layout read_layout(std::span<const syntax::LayoutItem> items, uint32_t allowed, const Language& language,
                   const LayoutEvaluator& evaluate);

}  // namespace penumbra::glsl
