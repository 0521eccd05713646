// Collects the fragments of one run into full vectors, shades them a batch at a time, and merges the results.
#pragma once

#include <array>

#include "base/memory.hpp"
#include "raster/interpolation.hpp"
#include "raster/tile_context.hpp"

namespace penumbra::raster::PENUMBRA_ISA {

// `triangle` is an index into the run, and `samples` has a bit for each covered sample of a lane.
class ShadingQueue {
 public:
  explicit ShadingQueue(TileContext& tile) : tile_(tile) {}

  // The run stays where it is until `end`.
  void begin(const Run& run);
  void end();

  // A surface that is drawn again, as for another light, brings the depths that are there. For as long as a run has
  // brought no other, its late tests could only repeat the early ones, and are left out.
  void expect_old_depths() { new_depths_ = 0; }
  PENUMBRA_INLINE void note_new_depths(LaneBits lanes) { new_depths_ |= lanes; }

  // Fragments of one pixel are merged in the order in which they are added.
  PENUMBRA_INLINE void add_in_order(int stamp, uint32_t triangle, VInt samples) {
    const LaneBits quads = whole_quads(simd::lane_bits(samples != 0));
    if (!quads) return;
    if (staged_lanes_[stamp] & quads) push_staged();
    if (__builtin_popcount(quads) > kLanes / 2)
      add_stamp(stamp, triangle, samples);
    else
      stage_quads(stamp, triangle, samples, quads);
  }

  // For the rest, no two fragments share a sample, so that order does not matter.
  PENUMBRA_INLINE void add_stamp(int stamp, uint32_t triangle, VInt samples) {
    push(Fragments::Shape::kStamp, simd::kLaneIndex + stamp * kLanes, VUint(triangle), samples);
  }

  // If the run needs quads, `lanes` are whole quads of one triangle each.
  PENUMBRA_INLINE void add_lanes(int stamp, VUint triangles, VInt samples, LaneBits lanes) {
    simd::store_chosen(&staged_.places[staged_count_], (simd::kLaneIndex + stamp * kLanes) | samples << 16, lanes);
    staged_count_ += simd::store_chosen(&staged_.triangles[staged_count_], triangles, lanes);
    if (staged_count_ >= kLanes) push_staged();
  }

 private:
  // Enough to spread the cost of a call, and few enough for the rows to stay in the first-level cache.
  static constexpr uint32_t kBatchVectors = 12;

  PENUMBRA_INLINE void push(Fragments::Shape shape, VInt addresses, VUint triangles, VInt samples) {
    Fragments& fragments = batch_[batch_count_];
    simd::store(&fragments.addresses, addresses);
    simd::store(&fragments.triangles, triangles);
    simd::store(&fragments.samples, samples);
    fragments.shape = shape;
    if (++batch_count_ == kBatchVectors) shade_batch();
  }

  void stage_quads(int stamp, uint32_t triangle, VInt samples, LaneBits quads);
  void push_staged();
  void shade_batch();
  VInt finish_tests(const Fragments& fragments, VInt samples, const Row* outputs);
  template <int kSamples>
  VInt finish_simple_tests(const Fragments& fragments, VInt samples);

  TileContext& tile_;
  const Run* run_ = nullptr;
  Fragments::Shape staged_shape_ = Fragments::Shape::kQuads;
  Interpolator interpolator_;
  LaneBits new_depths_ = kAllLanes;

  struct alignas(64) {
    uint32_t places[2 * kLanes];  // An address, with the samples in the upper half.
    uint32_t triangles[2 * kLanes];
  } staged_{};
  int staged_count_ = 0;
  std::array<LaneBits, kStamps + 1> staged_lanes_{};  // By stamp, of quads that wait in order.

  std::array<Fragments, kBatchVectors> batch_;
  uint32_t batch_count_ = 0;
  Block rows_;
  uint64_t vectors_shaded_ = 0;
  uint64_t samples_passed_ = 0;
};

}  // namespace penumbra::raster::PENUMBRA_ISA
