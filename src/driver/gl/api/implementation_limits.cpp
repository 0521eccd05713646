#include "api/implementation_limits.hpp"

#include <cstdint>

#include "api/strings.hpp"
#include "spirv/translate.hpp"
#include "state/limits.hpp"
#include "state/program.hpp"

namespace penumbra::api {
namespace {

bool get_listed_limit(Api api, GLenum pname, StateValue& value) {
  switch (pname) {
#include "features/limit_cases.inc"
    default:
      return false;
  }
}

GLint context_flag_bits(const ContextConfig& config) {
  return (config.forward_compatible ? GL_CONTEXT_FLAG_FORWARD_COMPATIBLE_BIT : 0) |
         (config.debug ? GL_CONTEXT_FLAG_DEBUG_BIT : 0) | (config.no_error ? GL_CONTEXT_FLAG_NO_ERROR_BIT : 0) |
         (config.robust_access ? GL_CONTEXT_FLAG_ROBUST_ACCESS_BIT : 0);
}

}  // namespace

bool get_implementation_limit(Context& ctx, GLenum pname, StateValue& value) {
  switch (pname) {
    case GL_MAJOR_VERSION:
      return value.set(ctx.config().version / 10);
    case GL_MINOR_VERSION:
      return value.set(ctx.config().version % 10);
    case GL_CONTEXT_FLAGS:
      return value.set(context_flag_bits(ctx.config()));
    case GL_CONTEXT_RELEASE_BEHAVIOR:
      return value.set(ctx.config().flush_on_release ? GL_CONTEXT_RELEASE_BEHAVIOR_FLUSH : GL_NONE);
    case GL_LAYER_PROVOKING_VERTEX:
    case GL_VIEWPORT_INDEX_PROVOKING_VERTEX:
      return value.set(ctx.is_es() ? GL_LAST_VERTEX_CONVENTION : GL_PROVOKING_VERTEX);
    case GL_NUM_SHADING_LANGUAGE_VERSIONS:
      return !ctx.is_es() && value.set(language_versions(ctx).size());
    case GL_RESET_NOTIFICATION_STRATEGY:
      return value.set(ctx.config().lose_on_reset ? GL_LOSE_CONTEXT_ON_RESET : GL_NO_RESET_NOTIFICATION);
    case GL_CONTEXT_ROBUST_ACCESS:
      return value.set(ctx.config().robust_access);
    case GL_NUM_EXTENSIONS:
      return value.set(extension_count(ctx));
    case GL_CONTEXT_PROFILE_MASK:
      return !ctx.is_es() &&
             value.set(ctx.is_core() ? GL_CONTEXT_CORE_PROFILE_BIT : GL_CONTEXT_COMPATIBILITY_PROFILE_BIT);
    case GL_NUM_SHADER_BINARY_FORMATS:
      return value.set(ctx.has(Feature::kGlSpirv) ? 1 : 0);
    case GL_SHADER_BINARY_FORMATS:
      return ctx.has(Feature::kGlSpirv) ? value.set(GL_SHADER_BINARY_FORMAT_SPIR_V) : value.set();
    case GL_NUM_SPIR_V_EXTENSIONS:
      return ctx.has(Feature::kGlSpirv) && value.set(spirv::kExtensions.size());
    case GL_MAX_SHADER_COMPILER_THREADS_KHR:
      return value.set(static_cast<GLint>(ctx.programs().compiler_threads));
    case GL_NUM_PROGRAM_BINARY_FORMATS:
      return value.set(1);
    case GL_PROGRAM_BINARY_FORMATS:
      return value.set(kProgramBinaryFormat);
    default:
      return get_listed_limit(ctx.api(), pname, value);
  }
}

}  // namespace penumbra::api
