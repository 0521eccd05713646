// The strings that describe the implementation, and the error flag.
#include "api/strings.hpp"

#include <algorithm>
#include <set>
#include <string>

#include "base/fork.hpp"
#include "base/settings.hpp"
#include "spirv/translate.hpp"
#include "state/compatibility.hpp"

namespace penumbra::api {
namespace {

std::string version_string(const ContextConfig& config) {
  const std::string number = std::to_string(config.version / 10) + "." + std::to_string(config.version % 10);
  const std::string driver = " Penumbra " + std::string(version());
  if (config.api == Api::kEs) return "OpenGL ES " + number + driver;
  return number + (config.api == Api::kCore ? " (Core Profile)" : " (Compatibility Profile)") + driver;
}

// From OpenGL 3.3 and OpenGL ES 3.0 on, the language has the version of its API.
std::string language_string(const ContextConfig& config) {
  const std::string number = std::to_string(config.version / 10) + "." + std::to_string(config.version % 10) + "0";
  return config.api == Api::kEs ? "OpenGL ES GLSL ES " + number : number;
}

std::string renderer_string() {
  const int threads = settings().threads;
  return "Penumbra (" + std::string(isa_name(settings().isa)) + ", " + std::to_string(threads) +
         (threads == 1 ? " thread)" : " threads)");
}

std::string extensions_string(const Context& ctx) {
  std::string names;
  for (const Extension& extension : extensions()) {
    if (extension.is_in(ctx.api())) names.append(extension.name).append(" ");
  }
  return names;
}

const GLubyte* as_gl_string(const char* text) { return reinterpret_cast<const GLubyte*>(text); }

// Programs keep these pointers after their context has gone, so each distinct string lives as long as the process.
const GLubyte* lasting_string(std::string text) {
  struct Pool {
    Mutex mutex;
    std::set<std::string> strings;
  };
  static Pool* const pool = new Pool;
  const std::scoped_lock lock(pool->mutex);
  return as_gl_string(pool->strings.insert(std::move(text)).first->c_str());
}

}  // namespace

size_t extension_count(Context& ctx) {
  return std::ranges::count_if(extensions(), [&](const Extension& extension) { return extension.is_in(ctx.api()); });
}

std::vector<std::string> language_versions(const Context& ctx) {
  std::vector<std::string> versions;
  for (const int version : {460, 450, 440, 430, 420, 410, 400, 330, 150, 140, 130, 120, 110}) {
    if (version > 10 * ctx.config().version) continue;
    versions.push_back(std::to_string(version) + (version >= 150 ? " core" : ""));
    if (version >= 150 && ctx.is_compat()) versions.push_back(std::to_string(version) + " compatibility");
  }
  if (ctx.has(Feature::kEs31Compatibility)) versions.emplace_back("310 es");
  versions.insert(versions.end(), {"300 es", "100", ""});
  return versions;
}

bool return_string(Context& ctx, std::string_view text, GLsizei capacity, GLsizei* length, GLchar* out) {
  if (capacity < 0) return ctx.fail(GL_INVALID_VALUE, "bufSize is negative");
  const size_t copied = capacity > 0 && out ? text.copy(out, capacity - 1) : 0;
  if (capacity > 0 && out) out[copied] = '\0';
  if (length) *length = static_cast<GLsizei>(copied);
  return true;
}

const GLubyte* get_string(Context& ctx, GLenum name) {
  if (name == GL_VENDOR) return as_gl_string("Penumbra");
  if (name == GL_RENDERER) return lasting_string(renderer_string());
  if (name == GL_VERSION) return lasting_string(version_string(ctx.config()));
  if (name == GL_SHADING_LANGUAGE_VERSION) return lasting_string(language_string(ctx.config()));
  if (name == GL_PROGRAM_ERROR_STRING_ARB && ctx.is_compat())
    return as_gl_string(ctx.compatibility().program_error(ctx));
  if (name == GL_EXTENSIONS && !ctx.is_core()) return lasting_string(extensions_string(ctx));
  ctx.error(GL_INVALID_ENUM, name == GL_EXTENSIONS ? "the core profile lists its extensions only through glGetStringi"
                                                   : "name is not that of a string");
  return nullptr;
}

const GLubyte* get_stringi(Context& ctx, GLenum name, GLuint index) {
  if (name == GL_SHADING_LANGUAGE_VERSION && !ctx.is_es()) {
    const std::vector<std::string> versions = language_versions(ctx);
    if (index < versions.size()) return lasting_string(versions[index]);
    ctx.error(GL_INVALID_VALUE, "index is not less than GL_NUM_SHADING_LANGUAGE_VERSIONS");
    return nullptr;
  }
  if (name == GL_SPIR_V_EXTENSIONS && ctx.has(Feature::kGlSpirv)) {
    if (index < spirv::kExtensions.size()) return as_gl_string(spirv::kExtensions[index]);
    ctx.error(GL_INVALID_VALUE, "index is not less than GL_NUM_SPIR_V_EXTENSIONS");
    return nullptr;
  }
  if (name != GL_EXTENSIONS) {
    ctx.error(GL_INVALID_ENUM, "name is not that of a list of strings");
    return nullptr;
  }
  for (const Extension& extension : extensions()) {
    if (extension.is_in(ctx.api()) && index-- == 0) return as_gl_string(extension.name.data());
  }
  ctx.error(GL_INVALID_VALUE, "index is not less than GL_NUM_EXTENSIONS");
  return nullptr;
}

GLenum get_error(Context& ctx) { return ctx.take_error(); }

GLenum get_graphics_reset_status(Context& ctx) { return ctx.take_reset_status(); }

}  // namespace penumbra::api
