// Which qualifiers, and which types, each kind of declaration may have.
#pragma once

#include <cstdint>
#include <optional>
#include <span>

#include "glsl/parse/syntax.hpp"
#include "glsl/tree.hpp"

namespace penumbra::glsl {

// Kinds of layout qualifier.
namespace layouts {
inline constexpr uint8_t kLocation = 1U << 0;
inline constexpr uint8_t kIndex = 1U << 1;
inline constexpr uint8_t kPacking = 1U << 2;
inline constexpr uint8_t kMatrixOrder = 1U << 3;
inline constexpr uint8_t kGeometryInput = 1U << 4;
inline constexpr uint8_t kGeometryOutput = 1U << 5;
inline constexpr uint8_t kFragCoord = 1U << 6;
inline constexpr uint8_t kDepth = 1U << 7;
}  // namespace layouts

struct Layout {
  int location = -1;
  int index = -1;
  std::optional<BlockLayout> packing;
  std::optional<bool> row_major;
  StageLayout stage;
};

// Fails at a qualifier that is not of an `allowed` kind.
Layout read_layout(std::span<const syntax::LayoutItem> items, uint8_t allowed, const Language& language);

// Of a variable or a block at global scope.
Storage global_storage(const syntax::Qualifiers& qualifiers, const Language& language, Location where);

// Interpolation, centroid and invariant.
void check_decorations(const Decorations& decorations, Storage storage, const Language& language, Location where);

// Of a variable, or of a member of a block, that the source declares.
void check_stored_type(const Type& type, Storage storage, const Decorations& decorations, const Language& language,
                       Location where);

}  // namespace penumbra::glsl
