#include "raster/tile_job.hpp"

#include <algorithm>

#include "base/thread_scratch.hpp"
#include "raster/depth_block.hpp"
#include "raster/tile_memory.hpp"
#include "raster/tile_parts.hpp"

namespace penumbra::raster::PENUMBRA_ISA {
namespace {

using geometry::Triangle;

void clear_attachments(TileJob& job, const PackedClear& clear) {
  if (clear.attachments & ((1U << kDepthAttachment) - 1)) job.visibility.shade();
  for (uint32_t left = clear.attachments; left; left &= left - 1) {
    const int index = __builtin_ctz(left);
    job.tile.attachments[index].clear(clear.rect, clear.values[index], clear.written_bits[index]);
  }
  if (clear.attachments >> kDepthAttachment & 1) job.depth_bounds.reset(job.tile.depth());
}

// Geometry wrote the bins long ago or on another core, and each step to a triangle's data depends on the one before.
// So the next commands are asked for a step at a time, while this one is drawn.
void prefetch_ahead(std::span<const TileCommand> next) {
  const auto first_triangles = [&](size_t index) -> std::span<const Triangle> {
    if (index >= next.size() || next[index].clear) return {};
    return {next[index].batch->triangles + next[index].bin->first, std::min<size_t>(next[index].bin->count, kLanes)};
  };
  if (next.size() > 2) __builtin_prefetch(next[2].bin);
  if (const auto later = first_triangles(1); !later.empty()) {
    __builtin_prefetch(&later.front());
    __builtin_prefetch(&later.back());
  }
  for (const Triangle& triangle : first_triangles(0)) {
    __builtin_prefetch(&next[0].batch->vertices[triangle.vertices[0]]);
    __builtin_prefetch(&next[0].batch->vertices[triangle.vertices[2]]);
    __builtin_prefetch(next[0].batch->draws[triangle.draw_and_flags & Triangle::kDrawMask]);
  }
}

void draw_triangles(TileJob& job, const geometry::Batch& batch, std::span<const Triangle> triangles) {
  const auto run_key = [](const Triangle& triangle) {
    return triangle.draw_and_flags & (Triangle::kDrawMask | Triangle::kFilled);
  };
  const Triangle* const end = triangles.data() + triangles.size();
  for (const Triangle* first = triangles.data(); first != end;) {
    const geometry::Draw* draw = batch.draws[first->draw_and_flags & Triangle::kDrawMask];
    const Setup* setup = &DrawSetup::of(*draw);
    const Triangle* last = first + std::min<size_t>(end - first, kLongestRun);
    const bool may_mix_modes = setup->state->primitive.front_mode != setup->state->primitive.back_mode;
    if (may_mix_modes || run_key(last[-1]) != run_key(*first))
      last = std::find_if(first, last, [&](const Triangle& other) { return run_key(other) != run_key(*first); });
    for (const Triangle* ahead = last; ahead != end && ahead != last + kLanes / 2; ++ahead) {
      __builtin_prefetch(&batch.vertices[ahead->vertices[0]]);
      __builtin_prefetch(batch.draws[ahead->draw_and_flags & Triangle::kDrawMask]);
    }
    rasterize(job, {&batch, first, draw, setup, static_cast<uint32_t>(last - first),
                    (first->draw_and_flags & Triangle::kFilled) != 0});
    first = last;
  }
}

void draw_whole(TileJob& job, std::span<const TileCommand> commands) {
  for (const TileCommand& command : commands) {
    prefetch_ahead({&command + 1, commands.data() + commands.size()});
    if (command.clear)
      clear_attachments(job, *command.clear);
    else
      draw_triangles(job, *command.batch, {command.batch->triangles + command.bin->first, command.bin->count});
  }
}

// Runs point to their triangles until the tile is shaded, so there must be room for all from the start.
void draw_part(TileJob& job, std::span<const TileCommand> commands) {
  size_t most = 0;
  for (const TileCommand& command : commands) most += command.bin ? command.bin->count : 0;
  if (job.own_triangles.size() < most * sizeof(Triangle)) job.own_triangles = Block(most * sizeof(Triangle));
  auto* next = reinterpret_cast<Triangle*>(job.own_triangles.data());
  for (const TileCommand& command : commands) {
    if (command.clear) {
      clear_attachments(job, *command.clear);
      continue;
    }
    const Triangle* const first = std::exchange(next, copy_triangles_in(job.tile.part, command, next));
    draw_triangles(job, *command.batch, {first, next});
  }
}

void draw_tile(const pipeline::Target& target, TilePlace place, const Rect& part,
               std::span<const TileCommand> commands) {
  TileJob& job = thread_scratch<TileJob>();
  job.tile.place = place;
  job.tile.part = part;
  for (int index = 0; index < kAttachments; ++index)
    job.tile.attachments[index].open(attachment_of(target, index), place, part);
  job.visibility.open(target.samples);
  job.depth_bounds.reset(job.tile.depth());
  part == kWholeTile ? draw_whole(job, commands) : draw_part(job, commands);
  job.visibility.shade();
  for (Attachment& attachment : job.tile.attachments) attachment.close();
}

void join_parts(const pipeline::Target& target, TilePlace place) {
  for (int index = 0; index < kAttachments; ++index) Attachment::join_parts(attachment_of(target, index), place);
}

}  // namespace

TileContext::TileContext() {
  depth().fix_rows(coverage.depth.data());
  stencil().fix_rows(coverage.stencil.data());
  for (int stamp = 0; stamp < kStamps; ++stamp) {
    const int x = stamp_x(stamp) * pipeline::kSubpixels, y = stamp_y(stamp) * pipeline::kSubpixels;
    coverage.stamps[stamp] = {static_cast<uint32_t>(x | y << 16), static_cast<float>(x), static_cast<float>(y)};
  }
}

void AllowedPixels::set(const Rect& rect, const std::array<uint32_t, 32>* stipple) {
  if (rect == rect_ && !stipple && !is_stippled_) return;
  rect_ = rect;
  is_stippled_ = stipple != nullptr;
  for (int stamp = 0; stamp < kStamps; ++stamp) {
    VInt lanes = lanes_inside(rect, stamp);
    if (stipple)
      lanes &=
          (simd::gather<VInt>(stipple->data(), (kLaneY + stamp_y(stamp)) & 31) >> ((kLaneX + stamp_x(stamp)) & 31) &
           1) != 0;
    stamps_[stamp].allowed = simd::lane_bits(lanes);
  }
}

constinit const TileKernels kTileKernels{draw_tile,   find_boxes,   join_parts,
                                         expand_tile, resolve_tile, {measure_tile, store_block}};

}  // namespace penumbra::raster::PENUMBRA_ISA
