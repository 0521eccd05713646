// The implementation's limits, as glGet reports them. Those that shaders see are in glsl/limits.hpp.
#pragma once

#include "ir/resources.hpp"
#include "ir/slots.hpp"

namespace penumbra::state {

inline constexpr int kMaxVertexAttributes = ir::kGenericAttributes;
inline constexpr int kMaxDrawBuffers = ir::kDrawBuffers;
inline constexpr int kMaxClipDistances = ir::kClipDistances;
inline constexpr int kMaxCombinedTextureUnits = ir::kMaxTextures;
inline constexpr int kMaxUniformBufferBindings = ir::kMaxUniformBlocks;
inline constexpr int kMaxFeedbackBuffers = 4;

inline constexpr int kMaxViewportSize = 16384;
inline constexpr float kMaxLineWidth = 255;
inline constexpr float kMaxPointSize = 255;

inline constexpr int kUniformBufferAlignment = 16;
inline constexpr int kMapBufferAlignment = 64;

inline constexpr int kMaxDebugMessageLength = 4096;
inline constexpr int kMaxDebugLoggedMessages = 64;
inline constexpr int kMaxDebugGroupDepth = 64;
inline constexpr int kMaxLabelLength = 256;

}  // namespace penumbra::state
