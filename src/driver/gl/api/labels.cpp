// The object labels of KHR_debug.
#include <memory>

#include "api/strings.hpp"
#include "api/syncs.hpp"
#include "state/feedback_state.hpp"
#include "state/framebuffer_state.hpp"
#include "state/program.hpp"
#include "state/share_group.hpp"
#include "state/vertex_state.hpp"

namespace penumbra::api {
namespace {

const UntypedNameTable* table_of_kind(Context& ctx, GLenum kind) {
  switch (kind) {
    case GL_BUFFER:
      return &ctx.shared().buffers;
    case GL_DISPLAY_LIST:
      return ctx.is_compat() ? &ctx.shared().display_lists : nullptr;
    case GL_FRAMEBUFFER:
      return &ctx.framebuffers().names;
    case GL_PROGRAM:
    case GL_SHADER:
      return &ctx.shared().shaders_and_programs;
    case GL_PROGRAM_PIPELINE:
      return &ctx.programs().pipelines;
    case GL_QUERY:
      return &ctx.queries().names;
    case GL_RENDERBUFFER:
      return &ctx.shared().renderbuffers;
    case GL_SAMPLER:
      return &ctx.shared().samplers;
    case GL_TEXTURE:
      return &ctx.shared().textures;
    case GL_TRANSFORM_FEEDBACK:
      return &ctx.feedback().names;
    case GL_VERTEX_ARRAY:
      return &ctx.vertices().names;
    default:
      return nullptr;
  }
}

// Null after an error.
std::shared_ptr<Object> find_labelled_object(Context& ctx, GLenum kind, GLuint name) {
  const UntypedNameTable* table = table_of_kind(ctx, kind);
  if (!table) {
    ctx.error(GL_INVALID_ENUM, "identifier is not a kind of object");
    return nullptr;
  }
  std::shared_ptr<Object> object = table->find_object(name);
  const bool shares_names = kind == GL_PROGRAM || kind == GL_SHADER;
  if (object && (!shares_names || static_cast<ShaderOrProgram&>(*object).is_program == (kind == GL_PROGRAM)))
    return object;
  ctx.error(GL_INVALID_VALUE, "no object of that kind has that name");
  return nullptr;
}

void write_label(Context& ctx, Object* object, GLsizei length, const GLchar* label) {
  if (!object) return;
  const std::string_view text = given_string(label, length);
  if (text.size() >= kMaxLabelLength)
    return ctx.error(GL_INVALID_VALUE, "the label is not shorter than GL_MAX_LABEL_LENGTH");
  object->label = text;
}

void read_label(Context& ctx, const Object* object, GLsizei capacity, GLsizei* length, GLchar* out) {
  if (!object || !return_string(ctx, object->label, capacity, length, out)) return;
  if (length && (!out || capacity == 0)) *length = static_cast<GLsizei>(object->label.size());
}

}  // namespace

void object_label(Context& ctx, GLenum kind, GLuint name, GLsizei length, const GLchar* label) {
  write_label(ctx, find_labelled_object(ctx, kind, name).get(), length, label);
}

void get_object_label(Context& ctx, GLenum kind, GLuint name, GLsizei capacity, GLsizei* length, GLchar* out) {
  read_label(ctx, find_labelled_object(ctx, kind, name).get(), capacity, length, out);
}

void object_ptr_label(Context& ctx, const void* sync, GLsizei length, const GLchar* label) {
  write_label(ctx, find_sync(ctx, sync).get(), length, label);
}

void get_object_ptr_label(Context& ctx, const void* sync, GLsizei capacity, GLsizei* length, GLchar* out) {
  read_label(ctx, find_sync(ctx, sync).get(), capacity, length, out);
}

}  // namespace penumbra::api
