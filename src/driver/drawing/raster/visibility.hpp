// Which opaque triangle owns each sample of a tile, so that only what stays visible is shaded.
#pragma once

#include <array>
#include <vector>

#include "base/memory.hpp"
#include "raster/shading_queue.hpp"
#include "raster/tile_context.hpp"

namespace penumbra::raster::PENUMBRA_ISA {

// An id is a run's number, from 1, above a triangle's place in the run; 0 is no triangle.
class Visibility {
 public:
  // Before each tile.
  void open(int samples);

  // Returns the id of the run's first triangle.
  uint32_t add_run(const Run& run, ShadingQueue& queue);

  // Whoever writes ids to a stamp marks it.
  [[nodiscard]] Row* ids(int sample) const { return reinterpret_cast<Row*>(ids_.data()) + sample * kPlaneRows; }
  [[nodiscard]] uint8_t* marks() { return marks_.data(); }

  // Shades the samples that have an id, and takes the ids away.
  void shade(ShadingQueue& queue) {
    if (!runs_.empty()) shade_runs(queue);
  }

 private:
  static constexpr uint32_t kEndOfList = ~0U;

  // An entry in a run's list of the stamps where it is visible.
  struct Link {
    uint32_t next;
    uint16_t stamp;
    bool is_one_triangle;  // Which owns every sample.
  };
  struct ListedRun {
    Run run;
    uint32_t first_link;
  };

  void shade_runs(ShadingQueue& queue);
  template <int kSamples>
  void shade_runs_with(ShadingQueue& queue);
  template <int kSamples>
  void list_runs_of(int stamp);
  template <int kSamples>
  void queue_stamp(uint32_t run_number, int stamp, bool needs_quads, ShadingQueue& queue) const;
  void link(uint32_t run_number, int stamp, bool is_one_triangle);

  int samples_ = 1;
  Block ids_;
  alignas(64) std::array<uint8_t, kStamps> marks_{};
  std::vector<ListedRun> runs_;
  std::vector<Link> links_;
};

}  // namespace penumbra::raster::PENUMBRA_ISA
