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
  return find_named(ctx, ctx.shared().samplers, name, "no sampler has that name");
}

}  // namespace

void gen_samplers(Context& ctx, GLsizei count, GLuint* names) {
  create_objects(ctx, ctx.shared().samplers, count, names);
}

void create_samplers(Context& ctx, GLsizei count, GLuint* names) { gen_samplers(ctx, count, names); }

void delete_samplers(Context& ctx, GLsizei count, const GLuint* names) {
  delete_names(ctx, ctx.shared().samplers, count, names, [&](const std::shared_ptr<Sampler>& sampler) {
    for (TextureUnit& unit : ctx.textures().used_units()) {
      if (unit.sampler == sampler) unit.sampler = nullptr;
    }
    ctx.touch(kDirtyTextures);
  });
}

GLboolean is_sampler(Context& ctx, GLuint name) { return to_boolean(ctx.shared().samplers.find(name) != nullptr); }

void bind_sampler(Context& ctx, GLuint unit, GLuint name) {
  if (unit >= kMaxCombinedTextureImageUnits) return ctx.error(GL_INVALID_VALUE, "there is no such texture unit");
  std::shared_ptr<Sampler> sampler = name == 0 ? nullptr : existing_sampler(ctx, name);
  if (name != 0 && !sampler) return;
  ctx.textures().unit_to_change(static_cast<int>(unit)).sampler = std::move(sampler);
  ctx.touch(kDirtyTextures);
}

void bind_samplers(Context& ctx, GLuint first, GLsizei count, const GLuint* names) {
  if (!check_binding_run(ctx, first, count, kMaxCombinedTextureImageUnits)) return;
  for (GLsizei i = 0; i < count; ++i) bind_sampler(ctx, first + i, names ? names[i] : 0);
}

void sampler_parameter(Context& ctx, GLuint name, Parameter parameter) {
  const std::shared_ptr<Sampler> sampler = existing_sampler(ctx, name);
  if (sampler && set_sampling(ctx, sampler->parameters, parameter)) ctx.touch(kDirtyTextures);
}

void get_sampler_parameter(Context& ctx, GLuint name, GLenum pname, Answer answer) {
  const std::shared_ptr<Sampler> sampler = existing_sampler(ctx, name);
  if (StateValue value; sampler && get_sampling(ctx, sampler->parameters, pname, answer.is_raw, value))
    answer.give(value);
}

}  // namespace penumbra::api
