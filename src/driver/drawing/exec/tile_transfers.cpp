#include "exec/tile_transfers.hpp"

#include <array>
#include <utility>

#include "base/thread_scratch.hpp"
#include "exec/blit.hpp"

namespace penumbra::exec {
namespace {

using TileKind = resource::TileState::Kind;

struct ResolvedTile {
  alignas(64) std::array<std::byte, sizeof(resource::Texel) * raster::kTileSize * raster::kTileSize> texels;
};

// Calls use(texels, row pitch) with a part of one tile, at one sample a pixel.
template <class Use>
void with_texels(const resource::Image& image, raster::TilePlace place, format::Format format, const Rect& part,
                 Use use) {
  if (image.samples() == 1 && image.tiles().state(place.x, place.y, place.layer).is_in_memory())
    return use(image.texel(part.x0, part.y0, place.layer), image.row_pitch());
  std::byte* texels = thread_scratch<ResolvedTile>().texels.data();
  const size_t pitch = image.texel_size() * raster::kTileSize;
  raster::tile_kernels().resolve(image, place, format, texels, pitch);
  use(texels + part.y0 % raster::kTileSize * pitch + part.x0 % raster::kTileSize * image.texel_size(), pitch);
}

void blit_tile(const Blit& blit, const Rect& rect, raster::TilePlace place) {
  const Rect part = place.rect().intersection(rect);
  if (part.empty()) return;
  const resource::Image& source = *blit.source.image;
  resource::Image& destination = *blit.destination.image;
  const raster::TilePlace from{place.x, place.y, blit.source.layer}, to{place.x, place.y, blit.destination.layer};
  const TexelConversion conversion(blit);
  const bool is_whole = part == place.rect().intersection(destination.bounds());
  const resource::TileState& old_state = source.tiles().state(from.x, from.y, from.layer);
  resource::TileState& state = destination.tiles().state(to.x, to.y, to.layer);
  if (is_whole && conversion.is_copy() && old_state.kind == TileKind::kConstant)
    return state.set_constant(old_state.value);

  if (!is_whole) raster::tile_kernels().expand(destination, to);
  std::byte* corner = destination.texel(part.x0, part.y0, to.layer);
  if (conversion.is_copy() && part == place.rect().intersection(source.bounds())) {
    raster::tile_kernels().resolve(source, from, conversion.from, corner, destination.row_pitch());
  } else {
    with_texels(source, from, conversion.from, part, [&](const std::byte* texels, size_t pitch) {
      for (int row = 0; row < part.height(); ++row)
        conversion.run(texels + row * pitch, corner + row * destination.row_pitch(), part.width());
    });
  }
  state.kind = TileKind::kStored;
}

}  // namespace

TileTransfer read_by_tiles(const resource::ImageLayer& source, const Rect& rect, TexelSink sink) {
  auto run = [&image = *source.image, layer = source.layer, rect, sink = std::move(sink)](raster::TilePlace place) {
    const Rect part = place.rect().intersection(rect);
    if (part.empty()) return;
    with_texels(image, {place.x, place.y, layer}, format::without_srgb(image.format()), part,
                [&](const std::byte* texels, size_t pitch) { sink(part, texels, pitch); });
  };
  return {.rect = rect, .source = source.image, .run = std::move(run)};
}

bool goes_by_tiles(const Blit& blit) {
  return blit.source_rect == blit.destination_rect && !blit.source_rect.empty() &&
         blit.destination.image->samples() == 1 && blit.source != blit.destination;
}

TileTransfer blit_by_tiles(const Blit& blit) {
  const Rect rect = blit.destination_rect.intersection(blit.scissor)
                        .intersection(blit.source.image->bounds())
                        .intersection(blit.destination.image->bounds());
  return {rect, blit.source.image, blit.destination.image,
          [blit, rect](raster::TilePlace place) { blit_tile(blit, rect, place); }};
}

}  // namespace penumbra::exec
