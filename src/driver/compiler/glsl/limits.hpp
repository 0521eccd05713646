// The limits that shaders see as built-in constants, and those that keep compiling quick whatever the source.
#pragma once

#include <cstddef>
#include <cstdint>

#include "ir/resources.hpp"
#include "ir/slots.hpp"

namespace penumbra::glsl {

// Queries of the API must give the same numbers. Those that name no stage hold for each stage.
inline constexpr int kMaxVertexAttribs = ir::kGenericAttributes;
inline constexpr int kMaxUniformComponents = 16384;
inline constexpr int kMaxVaryingComponents = ir::kGenericVaryings;  // Also each stage's inputs, and its outputs.
inline constexpr int kMaxTextureImageUnits = 16;
inline constexpr int kMaxCombinedTextureImageUnits = ir::kMaxTextures;
inline constexpr int kMaxUniformBlocks = 12;
inline constexpr int kMaxCombinedUniformBlocks = ir::kMaxUniformBlocks;
inline constexpr int kMaxUniformBlockBytes = 65536;
inline constexpr int kMaxDrawBuffers = ir::kDrawBuffers;
inline constexpr int kMaxDualSourceDrawBuffers = 1;
inline constexpr int kMaxClipDistances = ir::kClipDistances;  // Also the clip planes.
inline constexpr int kMaxGeometryOutputVertices = 256;
inline constexpr int kMaxGeometryTotalOutputComponents = 1024;
inline constexpr int kMinTexelOffset = -8;  // Also for gathers.
inline constexpr int kMaxTexelOffset = 7;
inline constexpr int kMaxFeedbackSeparateAttribs = 4;
inline constexpr int kMaxFeedbackSeparateComponents = 64;
inline constexpr int kMaxFeedbackInterleavedComponents = 128;
inline constexpr int kMaxLights = 8;
inline constexpr int kMaxTextureUnits = ir::kTexCoordSets;  // Of the fixed pipeline.
inline constexpr int kMaxTextureCoords = ir::kTexCoordSets;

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
inline constexpr uint32_t kMaxCheckingSteps = 16000000;         // Constants folded, and members and overloads compared.
inline constexpr size_t kMaxInterfaceBytes = size_t{32} << 20;  // The records and names of uniforms and outputs.
inline constexpr uint32_t kMaxLoweringSteps = 4000000;          // The size of a stage once every call is inlined.

}  // namespace penumbra::glsl
