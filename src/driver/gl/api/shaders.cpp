// Shader objects: GL 4.6, sections 7.1 and 7.2.
#include <map>
#include <span>
#include <string>
#include <utility>

#include "api/shader_objects.hpp"
#include "api/strings.hpp"
#include "spirv/translate.hpp"
#include "state/enumerants.hpp"
#include "state/share_group.hpp"

namespace penumbra::api {
namespace {

ir::Stage stage_of_shader(const ShaderObject& shader) {
  return static_cast<ir::Stage>(index_in(kShaderTypes, shader.type));
}

bool has_shader_type(const Context& ctx, GLenum type) {
  if (type == GL_GEOMETRY_SHADER) return !ctx.is_es() || ctx.has(Feature::kEsGeometryShader);
  if (type == GL_TESS_CONTROL_SHADER || type == GL_TESS_EVALUATION_SHADER) return ctx.has(Feature::kTessellationShader);
  return type == GL_VERTEX_SHADER || type == GL_FRAGMENT_SHADER ||
         (type == GL_COMPUTE_SHADER && ctx.has(Feature::kComputeShader));
}

}  // namespace

GLuint create_shader(Context& ctx, GLenum type) {
  if (!has_shader_type(ctx, type)) {
    ctx.error(GL_INVALID_ENUM, "type is not a stage that this context has");
    return 0;
  }
  GLuint name = 0;
  ctx.shared().shaders_and_programs.generate(1, &name);
  ctx.shared().shaders_and_programs.replace(name, std::make_shared<ShaderObject>(name, type));
  return name;
}

void delete_shader(Context& ctx, GLuint name) {
  if (name == 0) return;
  if (const std::shared_ptr<ShaderObject> shader = find_shader(ctx, name)) mark_deleted(ctx.shared(), *shader);
}

GLboolean is_shader(Context& ctx, GLuint name) {
  const std::shared_ptr<ShaderOrProgram> object = ctx.shared().shaders_and_programs.find(name);
  return to_boolean(object && !object->is_program);
}

void shader_source(Context& ctx, GLuint name, GLsizei count, const GLchar* const* strings, const GLint* lengths) {
  const std::shared_ptr<ShaderObject> shader = find_shader(ctx, name);
  if (!shader) return;
  if (count < 0 || (count > 0 && !strings))
    return ctx.error(GL_INVALID_VALUE, "count is negative, or there are no strings");
  std::string source;
  for (GLsizei i = 0; i < count; ++i) {
    if (!strings[i]) return ctx.error(GL_INVALID_OPERATION, "a string is null");
    const std::string_view part = given_string(strings[i], lengths ? lengths[i] : -1);
    source += part.substr(0, part.find('\0'));  // Programs often count the terminator in a length.
  }
  shader->source = std::move(source);
  shader->has_source = true;
  if (std::exchange(shader->module, nullptr)) shader->compiled = nullptr;
}

void compile_shader(Context& ctx, GLuint name) {
  const std::shared_ptr<ShaderObject> shader = find_shader(ctx, name);
  if (!shader) return;
  if (shader->module) return ctx.error(GL_INVALID_OPERATION, "a shader of SPIR-V is specialized, not compiled");
  shader->compiled = nullptr;
  glsl::CompileResult result{.log = "error: the shader has no source\n"};
  shader->recipe = std::make_shared<const glsl::ShaderRecipe>(
      glsl::ShaderRecipe{stage_of_shader(*shader), glsl::Origin::kSource, shader->source});
  if (shader->has_source) result = shader->recipe->compile(ctx.api());
  shader->compiled = std::move(result.shader);
  shader->log = std::move(result.log);
}

void get_shaderiv(Context& ctx, GLuint name, GLenum pname, GLint* out) {
  const std::shared_ptr<ShaderObject> shader = find_shader(ctx, name);
  if (!shader) return;
  switch (pname) {
    case GL_COMPILE_STATUS:
      *out = to_boolean(shader->compiled != nullptr);
      break;
    case GL_COMPLETION_STATUS_KHR:
      *out = GL_TRUE;
      break;
    case GL_DELETE_STATUS:
      *out = to_boolean(shader->deleted);
      break;
    case GL_INFO_LOG_LENGTH:
      *out = length_with_nul(shader->log);
      break;
    case GL_SHADER_SOURCE_LENGTH:
      *out = shader->has_source ? static_cast<GLint>(shader->source.size() + 1) : 0;
      break;
    case GL_SHADER_TYPE:
      *out = static_cast<GLint>(shader->type);
      break;
    case GL_SPIR_V_BINARY:
      if (ctx.has(Feature::kGlSpirv)) {
        *out = to_boolean(shader->module != nullptr);
        break;
      }
      [[fallthrough]];
    default:
      ctx.error(GL_INVALID_ENUM, "pname is not a parameter of shaders");
  }
}

void get_shader_info_log(Context& ctx, GLuint name, GLsizei capacity, GLsizei* length, GLchar* out) {
  if (const std::shared_ptr<ShaderObject> shader = find_shader(ctx, name))
    return_string(ctx, shader->log, capacity, length, out);
}

void get_shader_source(Context& ctx, GLuint name, GLsizei capacity, GLsizei* length, GLchar* out) {
  if (const std::shared_ptr<ShaderObject> shader = find_shader(ctx, name))
    return_string(ctx, shader->source, capacity, length, out);
}

// Every precision is that of a 32-bit float or integer.
void get_shader_precision_format(Context& ctx, GLenum shader_type, GLenum precision_type, GLint* range,
                                 GLint* precision) {
  if (!is_among(shader_type, {GL_VERTEX_SHADER, GL_FRAGMENT_SHADER})) {
    return ctx.error(GL_INVALID_ENUM, "shadertype is not GL_VERTEX_SHADER or GL_FRAGMENT_SHADER");
  }
  if (precision_type < GL_LOW_FLOAT || precision_type > GL_HIGH_INT)
    return ctx.error(GL_INVALID_ENUM, "precisiontype is not a precision");
  const bool is_float = precision_type <= GL_HIGH_FLOAT;
  range[0] = is_float ? 127 : 31;
  range[1] = is_float ? 127 : 30;
  *precision = is_float ? 23 : 0;
}

void shader_binary(Context& ctx, GLsizei count, const GLuint* names, GLenum format, const void* binary,
                   GLsizei length) {
  if (count < 0 || length < 0) return ctx.error(GL_INVALID_VALUE, "count or length is negative");
  if (format != GL_SHADER_BINARY_FORMAT_SPIR_V || !ctx.has(Feature::kGlSpirv))
    return ctx.error(GL_INVALID_ENUM, "binaryFormat is not a format of shader binaries that this context has");
  std::map<GLenum, std::shared_ptr<ShaderObject>> shaders;
  for (const GLuint name : std::span(names, names ? count : 0)) {
    const std::shared_ptr<ShaderObject> shader = find_shader(ctx, name);
    if (!shader) return;
    if (!shaders.emplace(shader->type, shader).second)
      return ctx.error(GL_INVALID_OPERATION, "two of the shaders are of one stage");
  }
  const auto module = std::make_shared<const std::vector<uint32_t>>(
      spirv::module_words({static_cast<const std::byte*>(binary), static_cast<size_t>(binary ? length : 0)}));
  if (module->empty()) return ctx.error(GL_INVALID_VALUE, "binary is not a module of SPIR-V");
  for (const auto& [type, shader] : shaders) {
    shader->module = module;
    shader->has_source = false;
    shader->source.clear();
    shader->compiled = nullptr;
  }
}

void specialize_shader(Context& ctx, GLuint name, const GLchar* entry_point, GLuint count, const GLuint* numbers,
                       const GLuint* values) {
  const std::shared_ptr<ShaderObject> shader = find_shader(ctx, name);
  if (!shader) return;
  if (!shader->module || shader->compiled)
    return ctx.error(GL_INVALID_OPERATION, "the shader has no SPIR-V, or is already specialized");
  if (!entry_point || (count > 0 && (!numbers || !values))) return ctx.error(GL_INVALID_VALUE, "a pointer is null");
  spirv::Specialization wanted{stage_of_shader(*shader), entry_point};
  for (GLuint i = 0; i < count; ++i) wanted.constants[numbers[i]] = values[i];
  spirv::Translation translation = spirv::translate(*shader->module, wanted);
  glsl::CompileResult result{.log = std::move(translation.log)};
  shader->recipe = std::make_shared<const glsl::ShaderRecipe>(
      glsl::ShaderRecipe{wanted.stage, glsl::Origin::kSpirv, std::move(translation.text)});
  if (!shader->recipe->text.empty()) result = shader->recipe->compile(ctx.api());
  shader->compiled = std::move(result.shader);
  shader->log = std::move(result.log);
  if (translation.lacks_what_was_named)
    ctx.error(GL_INVALID_VALUE, "the module has no such entry point, or no such constant");
}

// The compiler holds nothing between shaders.
void release_shader_compiler(Context& /*ctx*/) {}

void max_shader_compiler_threads_khr(Context& ctx, GLuint count) { ctx.programs().compiler_threads = count; }

}  // namespace penumbra::api
