// The limits that keep compiling quick whatever the source. Those that shaders and glGet see are in features.txt.
#pragma once

#include <cstddef>
#include <cstdint>

#include "features/limits.hpp"  // IWYU pragma: export
#include "ir/slots.hpp"

namespace penumbra::glsl {

static_assert(kMaxVaryingComponents == ir::kGenericVaryings && kMaxTextureCoords == ir::kTexCoordSets);

// Past one of these, compiling or linking fails with a message that names it.
inline constexpr size_t kMaxSourceBytes = size_t{8} << 20;
inline constexpr size_t kMaxTokens = size_t{2} << 20;  // Counting every token that macro expansion makes.
inline constexpr size_t kMaxEsIdentifierLength = 1024;
// The three limits of nesting keep recursion within kAmpleStackBytes.
inline constexpr int kMaxNesting = 1000;  // Of statements, expressions, structures, macro calls or conditionals.
inline constexpr int kMaxExpressionHeight = 4000;  // A chain such as a + b + c grows by one with each operator.
inline constexpr int kMaxInlinedNesting = 6000;    // Of statements and operators, once every call is inlined.
// The uniforms that a program uses, with the elements and members that it does not.
inline constexpr uint32_t kMaxDeclaredUniformComponents = 1U << 22;
inline constexpr uint32_t kMaxDeclaredInterfaceWords = 1U << 12;  // Of one input or output whose layout is worked out.
inline constexpr uint32_t kMaxCheckingSteps = 16000000;         // Constants folded, and members and overloads compared.
inline constexpr size_t kMaxInterfaceBytes = size_t{32} << 20;  // The records and names of uniforms and outputs.
inline constexpr uint32_t kMaxLoweringSteps = 4000000;          // The size of a stage once every call is inlined.

}  // namespace penumbra::glsl
