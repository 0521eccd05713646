#include "exec/tile_lists.hpp"

#include <algorithm>

#include "base/assert.hpp"
#include "base/settings.hpp"
#include "base/thread_scratch.hpp"

namespace penumbra::exec {
namespace {

// Sorts by the step of the pass, a clear or a geometry job, and then by the batch within a job.
uint64_t order_of(uint64_t step, size_t batch = 0) {
  constexpr int kBatchBits = 24;
  PENUMBRA_ASSERT(batch >> kBatchBits == 0);
  return step << kBatchBits | batch;
}

struct OrderedCommands {
  std::vector<std::pair<uint64_t, const raster::TileCommand*>> found;
  std::vector<raster::TileCommand> commands;
};

}  // namespace

// A tile can be cut into pieces only if its triangles have boxes, which cost a few per cent. A few threads find enough
// to share in whole tiles, unless the picture is small.
TileLists::TileLists(int tiles_x, int tiles_y, int layers)
    : tiles_x_(tiles_x), tiles_y_(tiles_y), layers_(layers), heads_(static_cast<size_t>(tiles_x) * tiles_y * layers) {
  const auto threads = static_cast<size_t>(settings().planned_threads);
  has_boxes_ = settings().shortcuts && threads > 1 && (threads > 4 || heads_.size() <= threads * threads);
}

TileLists::Entries TileLists::enter(uint64_t step, std::span<const geometry::Batch> batches) {
  size_t bins = 0, triangles = 0;
  for (const geometry::Batch& batch : batches)
    for (const geometry::Bin& bin : batch.bins) ++bins, triangles += bin.count;
  Entries entries;
  entries.list.reserve(bins);
  if (has_boxes_) entries.boxes.resize(triangles + kLanes);
  raster::TriangleBox* boxes = entries.boxes.data();
  for (const geometry::Batch& batch : batches)
    for (const geometry::Bin& bin : batch.bins) {
      PENUMBRA_ASSERT(bin.tile < heads_.size());
      const raster::TileCommand command{.batch = &batch, .bin = &bin, .boxes = boxes};
      link(bin.tile, entries.list.emplace_back(nullptr, order_of(step, &batch - batches.data()), command));
      heads_[bin.tile].triangles.fetch_add(bin.count, std::memory_order_relaxed);
      if (!has_boxes_) continue;
      const auto tile = static_cast<int>(bin.tile);
      raster::tile_kernels().find_boxes(batch, bin, {tile % tiles_x_, tile / tiles_x_ % tiles_y_}, boxes);
      boxes += bin.count;
    }
  return entries;
}

TileLists::Entries TileLists::enter(uint64_t step, const raster::PackedClear& clear) {
  const Rect tiles = tiles_of(clear.rect);
  const Entry entry{.order = order_of(step), .command = {.clear = &clear}};
  if (tiles == Rect{0, 0, tiles_x_, tiles_y_}) {
    whole_clears_.push_back(entry);
    return {};
  }
  Entries entries{std::vector(static_cast<size_t>(tiles.width()) * tiles.height() * layers_, entry)};
  Entry* next = entries.list.data();
  for (int layer = 0; layer < layers_; ++layer)
    for (int y = tiles.y0; y < tiles.y1; ++y)
      for (int x = tiles.x0; x < tiles.x1; ++x)
        link((static_cast<size_t>(layer) * tiles_y_ + y) * tiles_x_ + x, *next++);
  return entries;
}

void TileLists::forget_all() {
  for (Head& head : heads_) head.first = nullptr, head.triangles = 0;
  whole_clears_.clear();
}

std::span<const raster::TileCommand> TileLists::commands(size_t tile) const {
  auto& [found, commands] = thread_scratch<OrderedCommands>();
  found.clear();
  for (const Entry* entry = first_of(tile); entry; entry = entry->next)
    found.emplace_back(entry->order, &entry->command);
  for (const Entry& clear : whole_clears_) found.emplace_back(clear.order, &clear.command);
  std::ranges::reverse(found);  // Then they are nearly in order.
  std::ranges::sort(found);
  commands.clear();
  for (const auto& [order, command] : found) commands.push_back(*command);
  return commands;
}

}  // namespace penumbra::exec
