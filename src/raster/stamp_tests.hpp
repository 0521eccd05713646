// What happens to one triangle's covered samples in one stamp.
#pragma once

#include "format/texel_vector.hpp"
#include "raster/sample_tests.hpp"
#include "raster/tile_job.hpp"

namespace penumbra::raster::PENUMBRA_ISA {

struct StampTriangle {
  resource::DepthPlane plane;
  uint32_t id;  // Its place in the run, plus the run's first id on the deferred path.
};

// Both kinds of tests have `draw(stamp, triangle, covered)`, where covered(sample) gives a mask of lanes.

// For Setup::has_simple_tests(). It branches on no pixel's data, since tiny triangles would defeat prediction.
template <int kSampleCount, Path kPath>
class SimpleTests {
 public:
  PENUMBRA_INLINE SimpleTests(TileJob& job, const Run& run)
      : queue_(job.queue),
        depth_(run.setup->tests_depth ? job.tile.depth().plane(0) : nullptr),
        ids_(job.visibility.ids(0)),
        marks_(job.visibility.marks()),
        writes_depth_(run.setup->writes_depth) {
    for (int sample = 0; sample < kSampleCount; ++sample) positions_[sample] = run.setup->positions[sample];
    if (!depth_) return;
    is_float_ = run.setup->depth_info->float_key;
    scale_ = static_cast<float>(format::max_of_bits(run.setup->depth_info->bits[0]));
    // Keys fit 31 bits, so each comparison is a range of their difference, as unsigned numbers that wrap.
    constexpr uint32_t kHalf = 1U << 31;
    constexpr std::array<std::array<uint32_t, 2>, 8> kRanges{
        {{}, {kHalf, kHalf - 1}, {0, 0}, {kHalf, kHalf}, {1, kHalf - 2}, {1, ~0U - 1}, {0, kHalf - 1}, {0, ~0U}}};
    first_passing_ = kRanges[static_cast<int>(run.setup->state->depth.compare)][0];
    more_passing_ = kRanges[static_cast<int>(run.setup->state->depth.compare)][1];
  }

  [[nodiscard]] PENUMBRA_INLINE static int samples() { return kSampleCount; }
  [[nodiscard]] PENUMBRA_INLINE pipeline::SamplePosition position(int sample) const {
    return kSampleCount == 1 ? pipeline::sample_position(1, 0) : positions_[sample];
  }

  template <class Covered>
  PENUMBRA_INLINE void draw(int stamp, const StampTriangle& triangle, Covered covered) {
    const StampPlace place{stamp};
    VInt passed_samples = 0;
#pragma unroll
    for (int sample = 0; sample < kSampleCount; ++sample) {
      VInt passed = covered(sample);
      if (kPath == Path::kNoShading || depth_) {
        const VFloat depth = depth_at(triangle.plane, stamp, position(sample));
        const auto keys =
            is_float_ ? simd::bit_cast<VUint>(depth) : simd::bit_cast<VUint>(simd::round_to_int(depth * scale_));
        Row* plane = depth_ + sample * kPlaneRows;
        passed &= keys - first_passing_ - place.load(plane) <= more_passing_;
        if (kPath == Path::kNoShading || writes_depth_) place.store(plane, keys, passed);
      }
      if constexpr (kPath == Path::kDeferred) place.store(ids_ + sample * kPlaneRows, triangle.id, passed);
      passed_samples |= passed & 1 << sample;
    }
    if constexpr (kPath == Path::kDeferred) marks_[stamp] = 1;
    if constexpr (kPath == Path::kInOrder) queue_.add_in_order(stamp, triangle.id, passed_samples);
  }

  void finish() {}

 private:
  ShadingQueue& queue_;
  Row* depth_;
  Row* ids_;
  uint8_t* marks_;
  pipeline::SamplePosition positions_[kSampleCount];
  bool writes_depth_, is_float_ = false;
  float scale_ = 0;
  uint32_t first_passing_ = 0, more_passing_ = 0;
};

// For any state.
class GeneralTests {
 public:
  GeneralTests(TileJob& job, const Run& run) : job_(job), run_(run), setup_(*run.setup) {}

  [[nodiscard]] int samples() const { return setup_.samples; }
  [[nodiscard]] pipeline::SamplePosition position(int sample) const { return setup_.positions[sample]; }

  template <class Covered>
  PENUMBRA_INLINE void draw(int stamp, const StampTriangle& triangle, Covered covered) {
    VInt covered_samples = 0;
    for (int sample = 0; sample < setup_.samples; ++sample) covered_samples |= covered(sample) & 1 << sample;
    covered_samples &= setup_.sample_mask;
    if (simd::any(covered_samples != 0)) test(stamp, triangle, covered_samples);
  }

  void finish() {
    if (samples_passed_) *setup_.samples_passed += samples_passed_;
  }

 private:
  void test(int stamp, const StampTriangle& triangle, VInt covered_samples);

  TileJob& job_;
  const Run& run_;
  const Setup& setup_;
  uint64_t samples_passed_ = 0;
};

}  // namespace penumbra::raster::PENUMBRA_ISA
