// Sampler objects (GL 3.3, section 3.8.2).
#include <span>
#include <utility>

#include "api/sampler_parameters.hpp"
#include "state/share_group.hpp"
#include "state/texture_state.hpp"

namespace penumbra::api {
namespace {

// Null after an error.
std::shared_ptr<Sampler> existing_sampler(Context& ctx, GLuint name) {
  std::shared_ptr<Sampler> sampler = ctx.shared().samplers.find(name);
  if (!sampler) ctx.error(GL_INVALID_OPERATION, "no sampler has that name");
  return sampler;
}

void set_sampler_object(Context& ctx, GLuint name, GLenum pname, const ParameterValues& values) {
  const std::shared_ptr<Sampler> sampler = existing_sampler(ctx, name);
  if (sampler && set_sampling(ctx, sampler->parameters, pname, values)) ctx.touch(kDirtyTextures);
}

template <typename T>
void get_sampler_object(Context& ctx, GLuint name, GLenum pname, bool raw, T* values) {
  const std::shared_ptr<Sampler> sampler = existing_sampler(ctx, name);
  if (StateValue value; sampler && get_sampling(ctx, sampler->parameters, pname, raw, value)) value.store(values);
}

}  // namespace

void gen_samplers(Context& ctx, GLsizei count, GLuint* names) {
  if (count < 0) return ctx.error(GL_INVALID_VALUE, "count is negative");
  ctx.shared().samplers.generate(count, names);
  for (const GLuint name : std::span(names, count)) ctx.shared().samplers.find_or_create(name);
}

void delete_samplers(Context& ctx, GLsizei count, const GLuint* names) {
  if (count < 0) return ctx.error(GL_INVALID_VALUE, "count is negative");
  for (const GLuint name : std::span(names, count)) {
    const std::shared_ptr<Sampler> sampler = ctx.shared().samplers.remove(name);
    for (TextureUnit& unit : ctx.textures().units) {
      if (unit.sampler == sampler) unit.sampler = nullptr;
    }
  }
  ctx.touch(kDirtyTextures);
}

GLboolean is_sampler(Context& ctx, GLuint name) { return to_boolean(ctx.shared().samplers.find(name) != nullptr); }

void bind_sampler(Context& ctx, GLuint unit, GLuint name) {
  if (unit >= kMaxCombinedTextureUnits) return ctx.error(GL_INVALID_VALUE, "there is no such texture unit");
  std::shared_ptr<Sampler> sampler = name == 0 ? nullptr : existing_sampler(ctx, name);
  if (name != 0 && !sampler) return;
  ctx.textures().units[unit].sampler = std::move(sampler);
  ctx.touch(kDirtyTextures);
}

void sampler_parameteri(Context& ctx, GLuint name, GLenum pname, GLint value) {
  set_sampler_object(ctx, name, pname, {ParameterValues::Form::kInteger, &value});
}

void sampler_parameterf(Context& ctx, GLuint name, GLenum pname, GLfloat value) {
  set_sampler_object(ctx, name, pname, {ParameterValues::Form::kReal, &value});
}

void sampler_parameteriv(Context& ctx, GLuint name, GLenum pname, const GLint* values) {
  set_sampler_object(ctx, name, pname, {ParameterValues::Form::kIntegers, values});
}

void sampler_parameterfv(Context& ctx, GLuint name, GLenum pname, const GLfloat* values) {
  set_sampler_object(ctx, name, pname, {ParameterValues::Form::kReals, values});
}

void sampler_parameter_iiv(Context& ctx, GLuint name, GLenum pname, const GLint* values) {
  set_sampler_object(ctx, name, pname, {ParameterValues::Form::kRawIntegers, values});
}

void sampler_parameter_iuiv(Context& ctx, GLuint name, GLenum pname, const GLuint* values) {
  set_sampler_object(ctx, name, pname, {ParameterValues::Form::kRawIntegers, values});
}

void get_sampler_parameteriv(Context& ctx, GLuint name, GLenum pname, GLint* values) {
  get_sampler_object(ctx, name, pname, false, values);
}

void get_sampler_parameterfv(Context& ctx, GLuint name, GLenum pname, GLfloat* values) {
  get_sampler_object(ctx, name, pname, false, values);
}

void get_sampler_parameter_iiv(Context& ctx, GLuint name, GLenum pname, GLint* values) {
  get_sampler_object(ctx, name, pname, true, values);
}

void get_sampler_parameter_iuiv(Context& ctx, GLuint name, GLenum pname, GLuint* values) {
  get_sampler_object(ctx, name, pname, true, values);
}

}  // namespace penumbra::api
