// Which opaque triangle owns each sample of a tile, so that only what stays visible is shaded.
#pragma once

#include <array>
#include <span>
#include <vector>

#include "raster/shading_queue.hpp"

namespace penumbra::raster::PENUMBRA_ISA {

// An id is kLongestRun times a run's number, from 1, plus a triangle's place in the run; 0 is no triangle. The ids of a
// stamp are all 0 unless it is marked.
class Visibility {
 public:
  Visibility(TileContext& tile, ShadingQueue& queue) : tile_(tile), queue_(queue) {}

  // Before each tile.
  void open(int samples);

  // Returns the id of the run's first triangle.
  uint32_t add_run(const Run& run);
  // After a kernel has written ids to those stamps.
  void mark(std::span<const CoverageItem> items) {
    for (const CoverageItem item : items) marks_[item.stamp] = 1;
  }
  // Gives every sample of the tile's images to one triangle, without writing its id.
  void cover_tile(uint32_t id);

  // Shades the samples that have an id, and takes the ids away.
  void shade() {
    if (!runs_.empty()) shade_runs();
  }

 private:
  static constexpr uint32_t kEndOfList = ~0U;

  // An entry in a run's list of the stamps where it is visible.
  struct Link {
    uint32_t next;
    uint32_t only_id;  // Of the triangle that owns every sample, or 0.
    int stamp;
  };

  struct ListedRun {
    Run run;
    uint32_t first_link;
  };

  [[nodiscard]] Row* ids(int sample) const { return &tile_.coverage.ids[sample * kPlaneRows]; }
  void clear_ids();
  void shade_runs();
  template <int kSamples>
  void shade_runs_with();
  template <int kSamples>
  void list_runs_of(int stamp);
  template <int kSamples>
  void split_shared_pixels(int stamp, const VUint* owners);
  template <int kSamples>
  void queue_stamp(uint32_t run_number, int stamp, const Setup& setup);
  void link(uint32_t run_number, int stamp, uint32_t only_id);

  TileContext& tile_;
  ShadingQueue& queue_;
  int samples_ = 1, samples_ever_ = 0;
  uint32_t background_ = 0;  // The id that 0 stands for, within `background_rect_`.
  Rect background_rect_;
  uint32_t written_colors_ = 0;
  alignas(64) std::array<uint8_t, kStamps> marks_{};
  std::vector<ListedRun> runs_;
  std::vector<Link> links_;
};

}  // namespace penumbra::raster::PENUMBRA_ISA
