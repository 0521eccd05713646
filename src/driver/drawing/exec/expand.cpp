#include "exec/expand.hpp"

#include "base/stats.hpp"
#include "exec/bound_resources.hpp"
#include "raster/tile.hpp"
#include "resource/image_tiles.hpp"
#include "resource/image_users.hpp"

namespace penumbra::exec {
namespace {

constinit Counter expanding_time{"time: expanding tiles (ns)"};

void expand_row(resource::Image& image, int y, int layer, ImageAccess access) {
  const ScopedTimer timer(expanding_time);
  for (int x = 0; x < resource::tiles_across(image.width()); ++x) {
    resource::TileState& state = image.tiles().state(x, y, layer);
    if (!state.is_in_memory()) raster::tile_kernels().expand(image, {x, y, layer});
    if (access == ImageAccess::kWrite) state.kind = resource::TileState::Kind::kStored;
  }
}

}  // namespace

void start_expanding(Backlog& backlog, const ImagePtr& image, ImageAccess access) {
  if (image->is_view()) return start_expanding(backlog, whole_of(image), access);
  if (access == ImageAccess::kWrite ? !image->tiles().exist() : !image->users().has_tile_states()) return;
  const int rows = resource::tiles_across(image->height());
  const auto job = [&image = *image, rows, access](uint32_t index) {
    expand_row(image, static_cast<int>(index) % rows, static_cast<int>(index) / rows, access);
  };
  backlog.start({.count = static_cast<uint32_t>(rows * image->layers()), .job = job, .written = {image}});
}

void start_filling_margins(Backlog& backlog, const ImagePtr& image) {
  if (image->is_view()) return start_filling_margins(backlog, whole_of(image));
  if (!image->users().has_stale_margins()) return;
  const auto job = [&image = *image](uint32_t layer) { image.fill_margins(static_cast<int>(layer)); };
  backlog.start({.count = static_cast<uint32_t>(image->layers()), .job = job, .written = {image}});
  image->users().set_margins_stale(false);
}

void start_readying(Backlog& backlog, const pipeline::Texture& texture, const ImagePtr& level,
                    const pipeline::Target& target) {
  if (!samples_tile_states(texture, target)) start_expanding(backlog, level, ImageAccess::kRead);
  if (level->users().has_stale_margins() && sample::key_of(texture).reads_margins())
    start_filling_margins(backlog, level);
}

}  // namespace penumbra::exec
