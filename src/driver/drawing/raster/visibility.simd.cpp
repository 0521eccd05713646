#include "raster/visibility.hpp"

namespace penumbra::raster::PENUMBRA_ISA {
namespace {

constexpr size_t kMostRuns = 0xFFFF;
// With this many pixels of one triangle, a stamp is cheaper whole than shared out among other vectors.
constexpr int kLanesForOwnVector = 13;

template <int kSamples>
PENUMBRA_INLINE VUint highest_of_samples(const VUint* ids) {
  VUint highest = ids[0];
  for (int sample = 1; sample < kSamples; ++sample) highest = simd::max(highest, ids[sample]);
  return highest;
}

PENUMBRA_INLINE VUint highest_in_quads(VUint ids) {
  ids = simd::max(ids, __builtin_shufflevector(ids, ids, 1, 0, 3, 2, 5, 4, 7, 6, 9, 8, 11, 10, 13, 12, 15, 14));
  return simd::max(ids, __builtin_shufflevector(ids, ids, 2, 3, 0, 1, 6, 7, 4, 5, 10, 11, 8, 9, 14, 15, 12, 13));
}

}  // namespace

void Visibility::open(int samples) {
  samples_ = samples;
  const size_t bytes = samples * kPlaneRows * sizeof(Row);
  if (ids_.size() >= bytes && runs_.empty()) return;  // Runs are left over only if memory ran out in the last tile.
  runs_.clear();
  marks_.fill(0);
  ids_ = Block(bytes, Block::Contents::kZeros);
}

uint32_t Visibility::add_run(const Run& run, ShadingQueue& queue) {
  if (runs_.size() == kMostRuns) shade_runs(queue);
  runs_.push_back({run, kEndOfList});
  return static_cast<uint32_t>(runs_.size()) * kLongestRun;
}

void Visibility::link(uint32_t run_number, int stamp, bool is_one_triangle) {
  uint32_t& first = runs_[run_number - 1].first_link;
  links_.push_back({first, static_cast<uint16_t>(stamp), is_one_triangle});
  first = static_cast<uint32_t>(links_.size() - 1);
}

template <int kSamples>
PENUMBRA_INLINE void Visibility::list_runs_of(int stamp) {
  const uint32_t corner = ids(0)[stamp].bits[0];
  VUint runs[kSamples], differences = 0;
  for (int sample = 0; sample < kSamples; ++sample) {
    differences |= load_row(ids(sample)[stamp]) ^ corner;
    runs[sample] = load_row(ids(sample)[stamp]) / kLongestRun;
  }
  if (!simd::any(differences != 0)) {
    if (corner) link(corner / kLongestRun, stamp, true);
    return;
  }
  for (;;) {
    const VUint highest = highest_of_samples<kSamples>(runs);
    const LaneBits left = simd::lane_bits(highest != 0);
    if (!left) return;
    const uint32_t run_number = highest[__builtin_ctz(left)];
    link(run_number, stamp, false);
    for (VUint& numbers : runs) numbers &= simd::bit_cast<VUint>(numbers != run_number);
  }
}

// Each round takes one triangle from each pixel or quad, until none of the run's is left.
template <int kSamples>
PENUMBRA_INLINE void Visibility::queue_stamp(uint32_t run_number, int stamp, bool needs_quads,
                                             ShadingQueue& queue) const {
  VUint left[kSamples];
  for (int sample = 0; sample < kSamples; ++sample) {
    const VUint all = load_row(ids(sample)[stamp]);
    left[sample] = all & simd::bit_cast<VUint>(all / kLongestRun == run_number);
  }
  VUint chosen = highest_of_samples<kSamples>(left);
  do {
    if (needs_quads) chosen = highest_in_quads(chosen);
    VInt samples = 0;
    for (int sample = 0; sample < kSamples; ++sample) {
      const VInt taken = (left[sample] == chosen) & (chosen != 0);
      samples |= taken & 1 << sample;
      left[sample] &= simd::bit_cast<VUint>(~taken);
    }
    const LaneBits lanes = simd::lane_bits(chosen != 0);
    const uint32_t first = chosen[__builtin_ctz(lanes)];
    if (simd::lane_bits(chosen == first) == lanes && __builtin_popcount(lanes) >= kLanesForOwnVector)
      queue.add_stamp(stamp, first % kLongestRun, samples);
    else
      queue.add_lanes(stamp, chosen % kLongestRun, samples, lanes);
    chosen = highest_of_samples<kSamples>(left);
  } while (simd::any(chosen != 0));
}

template <int kSamples>
void Visibility::shade_runs_with(ShadingQueue& queue) {
  uint8_t marked[kStamps + 1];
  int count = 0;
  for (int stamp = kStamps - 1; stamp >= 0; --stamp) {  // Backwards, since lists grow at the front.
    marked[count] = static_cast<uint8_t>(stamp);
    count += marks_[stamp];
  }
  links_.clear();
  for (int index = 0; index < count; ++index) list_runs_of<kSamples>(marked[index]);

  for (uint32_t run_number = 1; run_number <= runs_.size(); ++run_number) {
    const auto& [run, first_link] = runs_[run_number - 1];
    if (first_link == kEndOfList) continue;
    queue.begin(run);
    for (uint32_t at = first_link; at != kEndOfList; at = links_[at].next) {
      const int stamp = links_[at].stamp;
      if (links_[at].is_one_triangle)
        queue.add_stamp(stamp, ids(0)[stamp].bits[0] % kLongestRun, (1 << kSamples) - 1);
      else
        queue_stamp<kSamples>(run_number, stamp, run.setup->needs_quads, queue);
    }
    queue.end();
  }

  for (int index = 0; index < count; ++index)
    for (int sample = 0; sample < kSamples; ++sample) simd::store(&ids(sample)[marked[index]], VUint(0));
  marks_.fill(0);
  runs_.clear();
}

void Visibility::shade_runs(ShadingQueue& queue) {
  if (samples_ == 1) return shade_runs_with<1>(queue);
  if (samples_ == 2) return shade_runs_with<2>(queue);
  if (samples_ == 4) return shade_runs_with<4>(queue);
  shade_runs_with<resource::kMaxSamples>(queue);
}

}  // namespace penumbra::raster::PENUMBRA_ISA
