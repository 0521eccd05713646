// The draws and clears of one target. Geometry starts while they are recorded; tiles start when the pass ends.
#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <unordered_set>
#include <vector>

#include "exec/backlog.hpp"
#include "exec/draw_recorder.hpp"
#include "exec/queue.hpp"
#include "exec/tile_work.hpp"
#include "exec/transfer.hpp"

namespace penumbra::exec {

// Something done to each tile of a rectangle, which touches that tile alone.
struct TileTransfer {
  Rect rect;
  ImagePtr source;
  ImagePtr destination;  // May be null.
  TileFollower run;
};

class Pass {
 public:
  Pass(Backlog& backlog, std::shared_ptr<const pipeline::Target> target);
  // For transfers alone, inside `area`.
  Pass(Backlog& backlog, const Rect& area);

  // Whether the next draw or clear may join this pass.
  [[nodiscard]] bool takes(const std::shared_ptr<const pipeline::Target>& target);
  void draw(const DrawDescription& state, const DrawArguments& arguments);
  void clear(const Clear& clear);

  [[nodiscard]] bool takes(const TileTransfer& transfer) const;
  // Each tile's job does the transfer as soon as it has drawn the tile. The pass then takes no more draws.
  void follow(TileTransfer transfer);

  [[nodiscard]] bool uses(const resource::Image& image) const;
  [[nodiscard]] bool uses_any_of(const Writes& writes) const;
  [[nodiscard]] bool changes_any_of(const pipeline::Bindings& bindings) const;
  // What its shaders may change. Draws of one pass write these side by side, but no other draw of it reads them.
  [[nodiscard]] const Writes& writes() const { return writes_; }
  // Whether the draw must wait for the pass to end, because of what shaders write.
  [[nodiscard]] bool conflicts_with(const DrawDescription& state, const DrawArguments& arguments) const;
  // Null without a target.
  [[nodiscard]] BufferReads* buffers() const { return draws_ ? &draws_->buffers() : nullptr; }
  void finish_geometry();

  // Starts the tiles of what has been recorded, and returns their task. More may be recorded afterwards.
  TaskPtr start_tiles();

 private:
  void begin_part();
  TaskPtr start_part();
  [[nodiscard]] size_t bytes() const;
  void read_textures(const pipeline::Bindings& bindings);
  void split_before_writing(uint32_t attachments);
  [[nodiscard]] uint32_t attachments_of(const resource::Image& image) const;
  void add_writes(const pipeline::Bindings& bindings);
  [[nodiscard]] std::vector<TaskPtr> geometry_predecessors() const;
  void plan(const geometry::Draw& draw, const pipeline::Bindings& bindings);
  void run_geometry_now(const geometry::Draw& draw, const pipeline::Bindings& bindings, pipeline::DrawResults& results);
  void start_indirect(IndirectDraws& draws);
  void split_if_large(const pipeline::Bindings& bindings);
  void start_geometry(GeometryJobs jobs);
  void start_partial_job();

  Backlog& backlog_;
  Rect area_;
  std::shared_ptr<const pipeline::Target> target_;
  std::shared_ptr<DrawRecorder> draws_;
  std::unique_ptr<geometry::Planner> planner_;
  Writes writes_;
  std::vector<TaskPtr> before_writes_;
  TaskPtr last_tiles_;  // Of the parts that have started.

  // The part that has not started. A pass runs in parts when it grows too large, or reads what it writes.
  struct Part {
    std::shared_ptr<TileWork> tiles;
    std::vector<TaskPtr> geometry;
    size_t other_bytes = 0;
    std::shared_ptr<const pipeline::Bindings> bindings;  // Of the last draw.
    std::unordered_set<const resource::Image*> sampled;
    std::vector<ImagePtr> read, written;                        // Besides the attachments.
    uint32_t written_attachments = 0, sampled_attachments = 0;  // A bit for each.
    bool geometry_reads_textures = false;
  } part_;
};

}  // namespace penumbra::exec
