// Image units, the bindings of storage blocks, and memory barriers: GL 4.6, sections 8.26, 7.8 and 7.13.
#include "api/shader_memory.hpp"

#include <algorithm>

#include "api/shader_objects.hpp"
#include "exec/queue.hpp"
#include "state/enumerants.hpp"
#include "state/joined_program.hpp"
#include "state/share_group.hpp"
#include "state/texture_state.hpp"

namespace penumbra::api {
namespace {

constexpr GLbitfield kRegionBarriers = GL_ATOMIC_COUNTER_BARRIER_BIT | GL_FRAMEBUFFER_BARRIER_BIT |
                                       GL_SHADER_IMAGE_ACCESS_BARRIER_BIT | GL_SHADER_STORAGE_BARRIER_BIT |
                                       GL_TEXTURE_FETCH_BARRIER_BIT | GL_UNIFORM_BARRIER_BIT;
constexpr GLbitfield kEsBarriers = kRegionBarriers | GL_VERTEX_ATTRIB_ARRAY_BARRIER_BIT | GL_ELEMENT_ARRAY_BARRIER_BIT |
                                   GL_COMMAND_BARRIER_BIT | GL_PIXEL_BUFFER_BARRIER_BIT |
                                   GL_TEXTURE_UPDATE_BARRIER_BIT | GL_BUFFER_UPDATE_BARRIER_BIT |
                                   GL_TRANSFORM_FEEDBACK_BARRIER_BIT;

void order_memory(Context& ctx, GLbitfield barriers, GLbitfield known) {
  if (barriers != GL_ALL_BARRIER_BITS && (barriers & ~known) != 0)
    return ctx.error(GL_INVALID_VALUE, "barriers has a bit that this command does not take");
  if (barriers != 0) ctx.queue().order_writes();
}

// Of the first level, as glBindImageTextures takes it. GL_NONE if that has no texels.
GLenum own_image_format(const Texture& texture) {
  if (texture.target() == TextureTarget::kBuffer) return texture.buffer_format().name;
  const Surface& surface = texture.surface(0);
  return surface.has_texels() ? surface.format->name : GL_NONE;
}

}  // namespace

void bind_image_texture(Context& ctx, GLuint unit, GLuint name, GLint level, GLboolean layered, GLint layer,
                        GLenum access, GLenum format) {
  if (unit >= kMaxImageUnits) return ctx.error(GL_INVALID_VALUE, "there is no such image unit");
  if (level < 0 || layer < 0) return ctx.error(GL_INVALID_VALUE, "level or layer is negative");
  if (!is_among(access, {GL_READ_ONLY, GL_WRITE_ONLY, GL_READ_WRITE}))
    return ctx.error(ctx.is_es() ? GL_INVALID_ENUM : GL_INVALID_VALUE,
                     "access is not GL_READ_ONLY, GL_WRITE_ONLY or GL_READ_WRITE");
  if (!is_image_format(ctx.api(), format)) return ctx.error(GL_INVALID_VALUE, "format is not one that images can have");
  std::shared_ptr<Texture> texture = ctx.shared().textures.find(name);
  if (name != 0 && !texture) return ctx.error(GL_INVALID_VALUE, "no texture has that name");
  if (ctx.is_es() && texture && texture->immutable_levels() == 0 && texture->target() != TextureTarget::kBuffer)
    return ctx.error(GL_INVALID_OPERATION, "OpenGL ES makes images only of textures with immutable storage");
  ctx.textures().image_units[unit] = {std::move(texture), level, layered != GL_FALSE, layer, access, format};
  ctx.touch(kDirtyTextures);
}

void bind_image_textures(Context& ctx, GLuint first, GLsizei count, const GLuint* names) {
  if (!check_binding_run(ctx, first, count, kMaxImageUnits)) return;
  ctx.touch(kDirtyTextures);
  for (GLsizei at = 0; at < count; ++at) {
    ImageUnit& unit = ctx.textures().image_units[first + at];
    if (!names || names[at] == 0) {
      unit = {};
    } else if (const auto texture = find_named(ctx, ctx.shared().textures, names[at], "no texture has that name")) {
      const GLenum format = own_image_format(*texture);
      if (is_image_format(ctx.api(), format))
        unit = {texture, 0, true, 0, GL_READ_WRITE, format};
      else
        ctx.error(GL_INVALID_OPERATION, "the texture has no texels of a format that images can have");
    }
  }
}

std::optional<bool> get_image_unit_state(Context& ctx, GLenum pname, GLuint index, StateValue& value) {
  if (!ctx.has(Feature::kShaderImageLoadStore)) return std::nullopt;
  const ImageUnit& unit = ctx.textures().image_units[index % kMaxImageUnits];
  const GLenum first_format = ctx.is_es() ? GL_R32UI : GL_R8;
  switch (pname) {
      // clang-format off
    case GL_IMAGE_BINDING_NAME: value.set(name_of(unit.texture)); break;
    case GL_IMAGE_BINDING_LEVEL: value.set(unit.level); break;
    case GL_IMAGE_BINDING_LAYERED: value.set(unit.layered); break;
    case GL_IMAGE_BINDING_LAYER: value.set(unit.layer); break;
    case GL_IMAGE_BINDING_ACCESS: value.set(unit.access); break;
    case GL_IMAGE_BINDING_FORMAT: value.set(unit.format == GL_NONE ? first_format : unit.format); break;
    default: return std::nullopt;
      // clang-format on
  }
  return index < kMaxImageUnits || ctx.fail(GL_INVALID_VALUE, "there is no such image unit");
}

void shader_storage_block_binding(Context& ctx, GLuint program_name, GLuint index, GLuint binding) {
  const std::shared_ptr<ProgramObject> program = find_program(ctx, program_name);
  if (!program) return;
  if (!program->linked || index >= program->linked->storage_bindings.size())
    return ctx.error(GL_INVALID_VALUE, "the program has no such storage block");
  if (binding >= kMaxShaderStorageBufferBindings) return ctx.error(GL_INVALID_VALUE, "there is no such binding point");
  program->linked->storage_bindings[index] = binding;
  if (ctx.programs().active) gather_parts(*ctx.programs().active);
  ctx.touch(kDirtyBufferRanges);
}

void memory_barrier(Context& ctx, GLbitfield barriers) {
  constexpr GLbitfield kDesktopBarriers = GL_CLIENT_MAPPED_BUFFER_BARRIER_BIT | GL_QUERY_BUFFER_BARRIER_BIT;
  order_memory(ctx, barriers, kEsBarriers | (ctx.is_es() ? 0 : kDesktopBarriers));
}

void memory_barrier_by_region(Context& ctx, GLbitfield barriers) { order_memory(ctx, barriers, kRegionBarriers); }

}  // namespace penumbra::api
