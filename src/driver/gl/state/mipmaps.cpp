// Defines the levels that are missing, and queues the filtering.
#include "state/mipmaps.hpp"

#include <utility>

#include "exec/queue.hpp"
#include "format/compressed.hpp"
#include "state/compressed_surface.hpp"
#include "state/shared_images.hpp"

namespace penumbra::state {
namespace {

// A level that already fits keeps its image, so that bindings and attachments stay as they are.
void fit_level(Context& ctx, Texture& texture, int level, const Extent& extent) {
  for (int face = 0; face < texture.faces(); ++face) {
    const Surface& base = texture.base_surface();
    const Surface& old = texture.surface(level, face);
    if (old.format == base.format && old.extent == extent && old.border == base.border) continue;
    Surface description = describe_surface(*base.format, extent);
    description.internal_format = base.internal_format;
    description.border = base.border;
    leave_siblings(ctx, texture, level);
    texture.define(level, face, std::move(description));
    ctx.touch(kDirtyTextures | kDirtyFramebuffer);
  }
}

}  // namespace

void generate_mipmaps(Context& ctx, Texture& texture) {
  PENUMBRA_ASSERT(texture.is_base_complete());
  const LevelRange range = texture.level_range();
  for (int level = range.first + 1; level <= range.last; ++level) {
    fit_level(ctx, texture, level, shrink(texture.target(), texture.base_surface().extent, level - range.first));
    ctx.queue().downsample(texture.surface(level - 1).image, texture.surface(level).image,
                           sampled_storage(*texture.base_surface().format, texture.parameters.sampler));
  }
  // Only now, so that one level's loss does not reach the next.
  for (int level = range.first + 1; level <= range.last; ++level) {
    for (int face = 0; face < texture.faces(); ++face) {
      const Surface& surface = texture.surface(level, face);
      recompress(ctx, surface, {}, surface.extent);
    }
  }
}

void refresh_automatic_mipmaps(Context& ctx, Texture& texture, int changed_level) {
  if (!texture.parameters.generate_mipmap || changed_level != texture.level_range().first) return;
  if (!texture.is_base_complete()) return;
  const InternalFormat& format = *texture.base_surface().format;
  if (format.is_integer() || format.base == GL_STENCIL_INDEX ||
      (format.is_compressed() && !format::can_encode(format.compression)))
    return;
  generate_mipmaps(ctx, texture);
}

}  // namespace penumbra::state
