#include "api/implementation_limits.hpp"

#include <cstdint>

#include "api/strings.hpp"
#include "glsl/limits.hpp"
#include "pipeline/target.hpp"
#include "state/limits.hpp"

namespace penumbra::api {
namespace {

struct IntegerLimit {
  GLenum name;
  int64_t value;
};

constexpr int kCombinedUniformComponents =
    glsl::kMaxUniformComponents + (glsl::kMaxUniformBlocks * glsl::kMaxUniformBlockBytes / 4);
constexpr int kRecommendedElements = 1 << 24;  // No size of draw is slower than another.

constexpr IntegerLimit kCommonLimits[] = {
    {GL_MAX_CLIP_DISTANCES, kMaxClipDistances},
    {GL_MAX_COMBINED_FRAGMENT_UNIFORM_COMPONENTS, kCombinedUniformComponents},
    {GL_MAX_COMBINED_TEXTURE_IMAGE_UNITS, kMaxCombinedTextureUnits},
    {GL_MAX_COMBINED_UNIFORM_BLOCKS, glsl::kMaxCombinedUniformBlocks},
    {GL_MAX_COMBINED_VERTEX_UNIFORM_COMPONENTS, kCombinedUniformComponents},
    {GL_MAX_DEBUG_GROUP_STACK_DEPTH, kMaxDebugGroupDepth},
    {GL_MAX_DEBUG_LOGGED_MESSAGES, kMaxDebugLoggedMessages},
    {GL_MAX_DEBUG_MESSAGE_LENGTH, kMaxDebugMessageLength},
    {GL_MAX_DRAW_BUFFERS, kMaxDrawBuffers},
    {GL_MAX_ELEMENT_INDEX, UINT32_MAX},
    {GL_MAX_ELEMENTS_INDICES, kRecommendedElements},
    {GL_MAX_ELEMENTS_VERTICES, kRecommendedElements},
    {GL_MAX_FRAGMENT_INPUT_COMPONENTS, glsl::kMaxVaryingComponents},
    {GL_MAX_FRAGMENT_UNIFORM_BLOCKS, glsl::kMaxUniformBlocks},
    {GL_MAX_FRAGMENT_UNIFORM_COMPONENTS, glsl::kMaxUniformComponents},
    {GL_MAX_FRAGMENT_UNIFORM_VECTORS, glsl::kMaxUniformComponents / 4},
    {GL_MAX_LABEL_LENGTH, kMaxLabelLength},
    {GL_MAX_PROGRAM_TEXEL_OFFSET, glsl::kMaxTexelOffset},
    {GL_MAX_SERVER_WAIT_TIMEOUT, INT64_MAX},
    {GL_MAX_TEXTURE_IMAGE_UNITS, glsl::kMaxTextureImageUnits},
    {GL_MAX_TRANSFORM_FEEDBACK_INTERLEAVED_COMPONENTS, glsl::kMaxFeedbackInterleavedComponents},
    {GL_MAX_TRANSFORM_FEEDBACK_SEPARATE_ATTRIBS, kMaxFeedbackBuffers},
    {GL_MAX_TRANSFORM_FEEDBACK_SEPARATE_COMPONENTS, glsl::kMaxFeedbackSeparateComponents},
    {GL_MAX_UNIFORM_BLOCK_SIZE, glsl::kMaxUniformBlockBytes},
    {GL_MAX_UNIFORM_BUFFER_BINDINGS, kMaxUniformBufferBindings},
    {GL_MAX_VARYING_COMPONENTS, glsl::kMaxVaryingComponents},
    {GL_MAX_VARYING_VECTORS, glsl::kMaxVaryingComponents / 4},
    {GL_MAX_VERTEX_ATTRIBS, kMaxVertexAttributes},
    {GL_MAX_VERTEX_OUTPUT_COMPONENTS, glsl::kMaxVaryingComponents},
    {GL_MAX_VERTEX_TEXTURE_IMAGE_UNITS, glsl::kMaxTextureImageUnits},
    {GL_MAX_VERTEX_UNIFORM_BLOCKS, glsl::kMaxUniformBlocks},
    {GL_MAX_VERTEX_UNIFORM_COMPONENTS, glsl::kMaxUniformComponents},
    {GL_MAX_VERTEX_UNIFORM_VECTORS, glsl::kMaxUniformComponents / 4},
    {GL_MIN_PROGRAM_TEXEL_OFFSET, glsl::kMinTexelOffset},
    {GL_NUM_PROGRAM_BINARY_FORMATS, 0},
    {GL_NUM_SHADER_BINARY_FORMATS, 0},
    {GL_SHADER_COMPILER, GL_TRUE},
    {GL_SUBPIXEL_BITS, pipeline::kSubpixelBits},
    {GL_UNIFORM_BUFFER_OFFSET_ALIGNMENT, kUniformBufferAlignment},
};

constexpr IntegerLimit kDesktopLimits[] = {
    {GL_MAX_COMBINED_GEOMETRY_UNIFORM_COMPONENTS, kCombinedUniformComponents},
    {GL_MAX_DUAL_SOURCE_DRAW_BUFFERS, glsl::kMaxDualSourceDrawBuffers},
    {GL_MAX_GEOMETRY_INPUT_COMPONENTS, glsl::kMaxVaryingComponents},
    {GL_MAX_GEOMETRY_OUTPUT_COMPONENTS, glsl::kMaxVaryingComponents},
    {GL_MAX_GEOMETRY_OUTPUT_VERTICES, glsl::kMaxGeometryOutputVertices},
    {GL_MAX_GEOMETRY_TEXTURE_IMAGE_UNITS, glsl::kMaxTextureImageUnits},
    {GL_MAX_GEOMETRY_TOTAL_OUTPUT_COMPONENTS, glsl::kMaxGeometryTotalOutputComponents},
    {GL_MAX_GEOMETRY_UNIFORM_BLOCKS, glsl::kMaxUniformBlocks},
    {GL_MAX_GEOMETRY_UNIFORM_COMPONENTS, glsl::kMaxUniformComponents},
    {GL_MAX_PROGRAM_TEXTURE_GATHER_COMPONENTS_ARB, 4},
    {GL_MAX_PROGRAM_TEXTURE_GATHER_OFFSET, glsl::kMaxTexelOffset},
    {GL_MAX_SAMPLE_MASK_WORDS, 1},
    {GL_MIN_MAP_BUFFER_ALIGNMENT, kMapBufferAlignment},
    {GL_MIN_PROGRAM_TEXTURE_GATHER_OFFSET, glsl::kMinTexelOffset},
};

GLint context_flag_bits(const ContextConfig& config) {
  return (config.forward_compatible ? GL_CONTEXT_FLAG_FORWARD_COMPATIBLE_BIT : 0) |
         (config.debug ? GL_CONTEXT_FLAG_DEBUG_BIT : 0) |
         (config.robust_access ? GL_CONTEXT_FLAG_ROBUST_ACCESS_BIT : 0);
}

bool get_desktop_limit(const Context& ctx, GLenum pname, StateValue& value) {
  constexpr float kSizeGranularity = 1.0F / 8;
  for (const IntegerLimit& limit : kDesktopLimits) {
    if (limit.name == pname) return value.set(limit.value);
  }
  switch (pname) {
    case GL_QUADS_FOLLOW_PROVOKING_VERTEX_CONVENTION:
      return ctx.is_compat() && value.set(true);
    case GL_CONTEXT_PROFILE_MASK:
      return value.set(ctx.is_core() ? GL_CONTEXT_CORE_PROFILE_BIT : GL_CONTEXT_COMPATIBILITY_PROFILE_BIT);
    case GL_POINT_SIZE_RANGE:
      return value.set(1.0F, kMaxPointSize);
    case GL_LINE_WIDTH_RANGE:
      return value.set(1.0F, kMaxLineWidth);
    case GL_POINT_SIZE_GRANULARITY:
    case GL_LINE_WIDTH_GRANULARITY:
      return value.set(kSizeGranularity);
    default:
      return false;
  }
}

}  // namespace

bool get_implementation_limit(Context& ctx, GLenum pname, StateValue& value) {
  for (const IntegerLimit& limit : kCommonLimits) {
    if (limit.name == pname) return value.set(limit.value);
  }
  switch (pname) {
    case GL_MAJOR_VERSION:
      return value.set(ctx.config().version / 10);
    case GL_MINOR_VERSION:
      return value.set(ctx.config().version % 10);
    case GL_CONTEXT_FLAGS:
      return !ctx.is_es() && value.set(context_flag_bits(ctx.config()));
    case GL_RESET_NOTIFICATION_STRATEGY:
      return value.set(ctx.config().lose_on_reset ? GL_LOSE_CONTEXT_ON_RESET : GL_NO_RESET_NOTIFICATION);
    case GL_CONTEXT_ROBUST_ACCESS:
      return value.set(ctx.config().robust_access);
    case GL_NUM_EXTENSIONS:
      return value.set(extension_count(ctx));
    case GL_MAX_VIEWPORT_DIMS:
      return value.set(kMaxViewportSize, kMaxViewportSize);
    case GL_ALIASED_POINT_SIZE_RANGE:
      return value.set(1.0F, kMaxPointSize);
    case GL_ALIASED_LINE_WIDTH_RANGE:
      return value.set(1.0F, kMaxLineWidth);
    case GL_PROGRAM_BINARY_FORMATS:
    case GL_SHADER_BINARY_FORMATS:
      return value.set();
    default:
      return !ctx.is_es() && get_desktop_limit(ctx, pname, value);
  }
}

}  // namespace penumbra::api
