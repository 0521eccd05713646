#include "raster/stamp_tests.hpp"

namespace penumbra::raster::PENUMBRA_ISA {

void GeneralTests::test(int stamp, const StampTriangle& triangle, VInt covered_samples) {
  if (setup_.tests_late && !setup_.rejects_early) return job_.queue.add_in_order(stamp, triangle.id, covered_samples);
  const StampPlace place{stamp};
  const bool is_back = run_.triangles[triangle.id % kLongestRun].draw_and_flags & geometry::Triangle::kBackFacing;
  VInt passed_samples = 0;
  for (int sample = 0; sample < setup_.samples; ++sample) {
    VInt lanes = (covered_samples >> sample & 1) != 0;
    VUint keys = 0;
    if (setup_.tests_depth)
      keys = format::depth_to_key(*setup_.depth_info, depth_at(triangle.plane, stamp, position(sample)));
    if (setup_.tests_late) {
      lanes &= passes(setup_.state->depth.compare, keys, place.load(job_.tile.depth().plane(sample)));
    } else {
      lanes = test_sample(run_, job_.tile, place, sample, lanes, keys, is_back ? -1 : 0);
      if (setup_.samples_passed) samples_passed_ += __builtin_popcount(simd::lane_bits(lanes));
      if (setup_.path == Path::kDeferred) place.store(job_.visibility.ids(sample), triangle.id, lanes);
    }
    passed_samples |= lanes & 1 << sample;
  }
  if (setup_.path == Path::kDeferred) job_.visibility.marks()[stamp] = 1;
  if (setup_.path == Path::kInOrder) job_.queue.add_in_order(stamp, triangle.id, passed_samples);
}

}  // namespace penumbra::raster::PENUMBRA_ISA
