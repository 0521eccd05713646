#include "exec/clear.hpp"

#include "format/texel.hpp"
#include "raster/setup.hpp"

namespace penumbra::exec {

raster::PackedClear pack_clear(const pipeline::Target& target, const Clear& clear) {
  raster::PackedClear packed{.rect = clear.scissor.intersection({0, 0, target.width, target.height})};
  const auto add = [&](int attachment, const resource::Texel& value, const resource::Texel& written_bits) {
    if (written_bits == resource::Texel{}) return;
    packed.attachments |= 1U << attachment;
    packed.values[attachment] = value;
    packed.written_bits[attachment] = written_bits;
  };
  for (int buffer = 0; buffer < ir::kDrawBuffers; ++buffer) {
    const resource::Image* image = target.colors[buffer].image.get();
    if (!image) continue;
    const format::Format format = clear.encode_srgb ? image->format() : format::without_srgb(image->format());
    add(buffer, format::pack_texel(format, clear.colors[buffer].value),
        raster::channel_bits(format::info(format), clear.colors[buffer].write_mask));
  }
  if (target.depth.image && clear.depth)
    add(raster::kDepthAttachment, format::pack_floats(target.depth.image->format(), {*clear.depth}),
        {~0U, ~0U, ~0U, ~0U});
  if (target.stencil.image && clear.stencil_write_mask)
    add(raster::kStencilAttachment, {clear.stencil}, {~0xFFU | clear.stencil_write_mask, ~0U, ~0U, ~0U});
  return packed;
}

}  // namespace penumbra::exec
