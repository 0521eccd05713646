// Collects the fragments of one run into vectors, and runs the fragment kernels on them a batch at a time.
// Lanes: one fragment each. How they are packed changes no result.
#pragma once

#include <array>
#include <optional>
#include <span>

#include "raster/stamp.hpp"
#include "raster/tile_context.hpp"

namespace penumbra::raster::PENUMBRA_ISA {

// A triangle is an index into the run.
class ShadingQueue {
 public:
  explicit ShadingQueue(TileContext& tile) : tile_(tile) {}

  // The run stays where it is until `end`.
  void begin(const Run& run);
  void end();

  // Takes what the coverage kernel has let pass, for the triangles from `first_triangle` on. Fragments of one pixel are
  // merged in the order in which they are added.
  void add_in_order(uint32_t first_triangle, size_t item_count);

  // For the rest, no two fragments share a sample, so that order does not matter. `lanes` are for each sample.
  template <int kSamples>
  PENUMBRA_INLINE void add_stamp(int stamp, uint32_t triangle, const LaneBits* lanes) {
    LaneBits* const item = &stamps_[stamp_count_ * (1 + kSamples)];
    item[0] = static_cast<LaneBits>(stamp);
    std::copy_n(lanes, kSamples, item + 1);
    // Without a branch, which could not be predicted.
    group_count_ += triangle != std::exchange(last_triangle_, triangle);
    groups_[group_count_ - 1].triangle = triangle;
    group_ends_[group_count_ - 1] = ++stamp_count_;
    if (stamp_count_ == kMostStamps) shade_stamps();
  }

  // `samples` has a bit for each covered sample of a lane. Unless the kernel packs pixels, `lanes` are whole quads of
  // one triangle each.
  PENUMBRA_INLINE void add_lanes(int stamp, VUint triangles, VInt samples, LaneBits lanes) {
    simd::store_chosen(&staged_.places[staged_count_],
                       (simd::kLaneIndex + stamp * kLanes) | samples << PackedFragments::kSamplesShift, lanes);
    staged_count_ += simd::store_chosen(&staged_.triangles[staged_count_], triangles, lanes);
    if (staged_count_ >= kLanes) pack_staged();
  }

 private:
  static constexpr uint32_t kMostStamps = kStamps;
  static constexpr uint32_t kNoTriangle = ~0U;

  template <int kSamples>
  void add_items_in_order(uint32_t first_triangle, size_t item_count);
  template <int kSamples>
  void stage_quads(int stamp, uint32_t triangle, const LaneBits* lanes, LaneBits covered);
  void pack_staged();
  void shade_stamps();
  void shade_packed();
  template <class TriangleAt>
  void find_depth_planes(uint32_t count, TriangleAt triangle_at);
  void run_kernel(Shape shape, const void* items, std::span<const uint32_t> group_ends);

  TileContext& tile_;
  const Run* run_ = nullptr;
  FragmentCall call_{};
  std::optional<shading::PaddedBlocks> blocks_;
  // A surface that is drawn again, as for another light, brings the depths that are there. For as long as a run has
  // brought no other, its late tests could only repeat the early ones, and are left out.
  bool needs_late_tests_ = true;

  std::array<LaneBits, kMostStamps * (1 + resource::kMaxSamples)> stamps_;
  std::array<StampGroup, kMostStamps> groups_ = numbered_groups();
  std::array<uint32_t, kMostStamps> group_ends_;
  uint32_t stamp_count_ = 0, group_count_ = 0, last_triangle_ = kNoTriangle;

  // Lanes that do not yet fill a vector.
  struct alignas(64) {
    uint32_t places[2 * kLanes];
    uint32_t triangles[2 * kLanes];
  } staged_{};
  int staged_count_ = 0;
  std::array<LaneBits, kStamps + 1> staged_pixels_{};  // By stamp, of the lanes that wait there in order.
  std::array<PackedFragments, kMostPackedVectors> packed_;
  uint32_t packed_count_ = 0;

  std::array<PaddedDepthPlane, std::max(kMostStamps, kMostPackedVectors* kLanes) + 1> planes_;
  std::array<LaneBits, kMostStamps * resource::kMaxSamples> passed_;

  static constexpr std::array<StampGroup, kMostStamps> numbered_groups() {
    std::array<StampGroup, kMostStamps> groups{};
    for (uint32_t number = 0; number < kMostStamps; ++number) groups[number].number = number;
    return groups;
  }
};

}  // namespace penumbra::raster::PENUMBRA_ISA
