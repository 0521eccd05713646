// What happens to one triangle's covered samples in one stamp.
#pragma once

#include "format/texel_vector.hpp"
#include "raster/key_test.hpp"
#include "raster/sample_tests.hpp"
#include "raster/tile_job.hpp"

namespace penumbra::raster::PENUMBRA_ISA {

struct StampTriangle {
  resource::DepthPlane plane;
  uint32_t id;  // Its place in the run, plus the run's first id on the deferred path.
};

// Every kind of tests has `draw(stamp, triangle, covered)`, where covered(sample) gives a mask of lanes.

// The kinds for one count of samples branch on no pixel's data, since tiny triangles would defeat prediction.
template <int kSampleCount>
class CountedSamples {
 public:
  PENUMBRA_INLINE explicit CountedSamples(const Setup& setup) {
    for (int sample = 0; sample < kSampleCount; ++sample) positions_[sample] = setup.positions[sample];
  }

  [[nodiscard]] PENUMBRA_INLINE pipeline::SamplePosition position(int sample) const {
    return kSampleCount == 1 ? pipeline::sample_position(1, 0) : positions_[sample];
  }
  void finish() {}

 private:
  pipeline::SamplePosition positions_[kSampleCount];
};

// For Run::has_simple_tests().
template <int kSampleCount, Path kPath>
class SimpleTests : public CountedSamples<kSampleCount> {
 public:
  PENUMBRA_INLINE SimpleTests(TileJob& job, const Run& run)
      : CountedSamples<kSampleCount>(*run.setup),
        queue_(job.queue),
        depth_(run.setup->tests_depth ? job.tile.depth().plane(0) : nullptr),
        ids_(job.visibility.ids(0)),
        marks_(job.visibility.marks()),
        test_(*run.setup),
        writes_depth_(run.setup->writes_depth) {}

  template <class Covered>
  PENUMBRA_INLINE void draw(int stamp, const StampTriangle& triangle, Covered covered) {
    const StampPlace place{stamp};
    VInt passed_samples = 0;
#pragma unroll
    for (int sample = 0; sample < kSampleCount; ++sample) {
      VInt passed = covered(sample);
      if (kPath == Path::kNoShading || depth_) {
        const VUint keys = test_.keys_of(depth_at(triangle.plane, stamp, this->position(sample)));
        Row* plane = depth_ + sample * kPlaneRows;
        passed &= test_.passes(keys, place.load(plane));
        if (kPath == Path::kNoShading || writes_depth_) place.store(plane, keys, passed);
      }
      if constexpr (kPath == Path::kDeferred) place.store(ids_ + sample * kPlaneRows, triangle.id, passed);
      passed_samples |= passed & 1 << sample;
    }
    if constexpr (kPath == Path::kDeferred) marks_[stamp] = 1;
    if constexpr (kPath == Path::kInOrder) queue_.add_in_order(stamp, triangle.id, passed_samples);
  }

 private:
  ShadingQueue& queue_;
  Row* depth_;
  Row* ids_;
  uint8_t* marks_;
  KeyTest test_;
  bool writes_depth_;
};

// For Setup::tests_late. It only turns away what is hidden already; the tests proper follow the shader.
template <int kSampleCount>
class EarlyRejection : public CountedSamples<kSampleCount> {
 public:
  PENUMBRA_INLINE EarlyRejection(TileJob& job, const Run& run)
      : CountedSamples<kSampleCount>(*run.setup),
        queue_(job.queue),
        depth_(run.setup->rejects_early ? job.tile.depth().plane(0) : nullptr),
        test_(*run.setup) {}

  template <class Covered>
  PENUMBRA_INLINE void draw(int stamp, const StampTriangle& triangle, Covered covered) {
    VInt passed_samples = 0, differs = 0;
#pragma unroll
    for (int sample = 0; sample < kSampleCount; ++sample) {
      VInt passed = covered(sample);
      if (depth_) {
        const VUint keys = test_.keys_of(depth_at(triangle.plane, stamp, this->position(sample)));
        const VUint stored = StampPlace{stamp}.load(depth_ + sample * kPlaneRows);
        passed &= test_.passes(keys, stored);
        differs |= passed & (keys != stored);
      }
      passed_samples |= passed & 1 << sample;
    }
    queue_.note_new_depths(simd::lane_bits(differs));
    queue_.add_in_order(stamp, triangle.id, passed_samples);
  }

 private:
  ShadingQueue& queue_;
  const Row* depth_;
  KeyTest test_;
};

// For Setup::only_fills_stencil().
template <int kSampleCount>
class StencilFill : public CountedSamples<kSampleCount> {
 public:
  PENUMBRA_INLINE StencilFill(TileJob& job, const Run& run)
      : CountedSamples<kSampleCount>(*run.setup),
        stencil_(job.tile.stencil().plane(0)),
        value_(run.setup->state->stencil.front.reference) {}

  template <class Covered>
  PENUMBRA_INLINE void draw(int stamp, const StampTriangle& /*triangle*/, Covered covered) {
#pragma unroll
    for (int sample = 0; sample < kSampleCount; ++sample)
      StampPlace{stamp}.store(stencil_ + sample * kPlaneRows, value_, covered(sample));
  }

 private:
  Row* stencil_;
  uint32_t value_;
};

// For any state.
class GeneralTests {
 public:
  GeneralTests(TileJob& job, const Run& run) : job_(job), run_(run), setup_(*run.setup) {}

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
