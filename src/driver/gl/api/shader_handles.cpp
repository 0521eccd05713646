// The commands of ARB_shader_objects that take a shader or a program alike. A handle is the object's name.
#include "api/shader_objects.hpp"
#include "api/strings.hpp"
#include "state/share_group.hpp"

namespace penumbra::api {
namespace {

// Null after an error.
std::shared_ptr<ShaderOrProgram> find_handle(Context& ctx, GLhandleARB handle) {
  std::shared_ptr<ShaderOrProgram> object = ctx.shared().shaders_and_programs.find(handle);
  if (!object) ctx.error(GL_INVALID_VALUE, "no shader or program has that handle");
  return object;
}

}  // namespace

void delete_object_arb(Context& ctx, GLhandleARB handle) {
  if (handle == 0) return;
  if (const std::shared_ptr<ShaderOrProgram> object = find_handle(ctx, handle)) mark_deleted(ctx.shared(), *object);
}

GLhandleARB get_handle_arb(Context& ctx, GLenum pname) {
  if (pname == GL_PROGRAM_OBJECT_ARB) return ctx.programs().current ? ctx.programs().current->name : 0;
  ctx.error(GL_INVALID_ENUM, "pname is not GL_PROGRAM_OBJECT_ARB");
  return 0;
}

void get_info_log_arb(Context& ctx, GLhandleARB handle, GLsizei capacity, GLsizei* length, GLcharARB* out) {
  if (const std::shared_ptr<ShaderOrProgram> object = find_handle(ctx, handle))
    return_string(ctx, object->log, capacity, length, out);
}

void get_object_parameteriv_arb(Context& ctx, GLhandleARB handle, GLenum pname, GLint* out) {
  const std::shared_ptr<ShaderOrProgram> object = find_handle(ctx, handle);
  if (!object) return;
  if (pname == GL_OBJECT_TYPE_ARB) {
    *out = object->is_program ? GL_PROGRAM_OBJECT_ARB : GL_SHADER_OBJECT_ARB;
  } else {
    (object->is_program ? get_programiv : get_shaderiv)(ctx, handle, pname, out);
  }
}

void get_object_parameterfv_arb(Context& ctx, GLhandleARB handle, GLenum pname, GLfloat* out) {
  GLint value = -1;  // No parameter is negative, so it stays so only after an error.
  get_object_parameteriv_arb(ctx, handle, pname, &value);
  if (value >= 0) *out = static_cast<GLfloat>(value);
}

}  // namespace penumbra::api
