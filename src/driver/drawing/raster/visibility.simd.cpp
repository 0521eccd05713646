// Lanes: the pixels of one stamp.
#include "raster/visibility.hpp"

#include <bit>

#include "base/assert.hpp"

namespace penumbra::raster::PENUMBRA_ISA {
namespace {

constexpr size_t kMostRuns = UINT32_MAX / kLongestRun;  // So that an id fits 32 bits.

template <int kSamples>
PENUMBRA_INLINE VUint highest_of_samples(const VUint* ids) {
  VUint highest = ids[0];
  for (int sample = 1; sample < kSamples; ++sample) highest = simd::max(highest, ids[sample]);
  return highest;
}

// Each lane gets its quad's highest: first from its neighbour across, then from the one above or below.
PENUMBRA_INLINE VUint highest_in_quads(VUint ids) {
  ids = simd::max(ids, __builtin_shufflevector(ids, ids, 1, 0, 3, 2, 5, 4, 7, 6, 9, 8, 11, 10, 13, 12, 15, 14));
  return simd::max(ids, __builtin_shufflevector(ids, ids, 2, 3, 0, 1, 6, 7, 4, 5, 10, 11, 8, 9, 14, 15, 12, 13));
}

}  // namespace

void Visibility::open(int samples) {
  if (!runs_.empty()) clear_ids();  // Runs are left over only if the last tile failed.
  runs_.clear();
  background_ = 0;
  samples_ = samples;
  for (; samples_ever_ < samples; ++samples_ever_) std::fill_n(ids(samples_ever_), kStamps, Row{});
}

uint32_t Visibility::add_run(const Run& run) {
  PENUMBRA_ASSERT(run.count <= kLongestRun && run.setup->written_colors != 0);
  if (runs_.size() == kMostRuns) shade_runs();
  runs_.push_back({run, kEndOfList});
  written_colors_ = run.setup->written_colors;  // A deferred run writes every buffer that there is.
  return static_cast<uint32_t>(runs_.size()) * kLongestRun;
}

void Visibility::clear_ids() {
  for (int first = 0; first < kStamps; first += kLanes)
    for (uint32_t left = simd::lane_bits(simd::convert<VInt>(simd::load<simd::Vector<uint8_t>>(&marks_[first])) != 0);
         left; left &= left - 1)
      for (int sample = 0; sample < samples_; ++sample)
        simd::store(&ids(sample)[first + std::countr_zero(left)], VUint(0));
  marks_.fill(0);
}

void Visibility::cover_tile(uint32_t id) {
  clear_ids();
  background_ = id;
  background_rect_ = tile_.attachments[std::countr_zero(written_colors_)].rect().moved(-tile_.place.x * kTileSize,
                                                                                       -tile_.place.y * kTileSize);
}

void Visibility::link(uint32_t run_number, int stamp, uint32_t only_id) {
  uint32_t& first = runs_[run_number - 1].first_link;
  links_.push_back({first, only_id, stamp});
  first = static_cast<uint32_t>(links_.size() - 1);
}

// A pixel that one triangle owns whole will keep one colour. Any other that is touched needs one for each sample.
template <int kSamples>
PENUMBRA_INLINE void Visibility::split_shared_pixels(int stamp, const VUint* owners) {
  VInt is_shared = 0;
  for (int sample = 1; sample < kSamples; ++sample) is_shared |= owners[sample] != owners[0];
  for (uint32_t left = written_colors_; left; left &= left - 1) {
    const Attachment& buffer = tile_.attachments[std::countr_zero(left)];
    const auto was_split = simd::load<VInt>(&buffer.split_plane()[stamp]);
    simd::store(&buffer.split_plane()[stamp], is_shared | (was_split & (owners[0] == 0)));
    if (!simd::any(is_shared & ~was_split)) continue;
    for (int word = 0; word < buffer.words(); ++word)
      for (int sample = 1; sample < kSamples; ++sample)
        store_lanes(buffer.plane(sample, word)[stamp], load_row(buffer.plane(0, word)[stamp]), ~was_split);
  }
}

template <int kSamples>
PENUMBRA_INLINE void Visibility::list_runs_of(int stamp) {
  VUint owners[kSamples];
  if (background_) {
    const VInt inside = lanes_inside(background_rect_, stamp);
    for (int sample = 0; sample < kSamples; ++sample)
      store_lanes(ids(sample)[stamp], background_, inside & (load_row(ids(sample)[stamp]) == 0));
    marks_[stamp] = 1;
  }
  const uint32_t corner = ids(0)[stamp].bits[0];
  VUint differences = 0;
  for (int sample = 0; sample < kSamples; ++sample)
    differences |= (owners[sample] = load_row(ids(sample)[stamp])) ^ corner;
  if constexpr (kSamples > 1) split_shared_pixels<kSamples>(stamp, owners);
  if (!simd::any(differences != 0)) {
    if (corner) link(corner / kLongestRun, stamp, corner);
    return;
  }
  for (VUint& numbers : owners) numbers /= kLongestRun;
  for (;;) {
    const VUint highest = highest_of_samples<kSamples>(owners);
    const LaneBits left = simd::lane_bits(highest != 0);
    if (!left) return;
    const uint32_t run_number = highest[std::countr_zero(left)];
    link(run_number, stamp, 0);
    for (VUint& numbers : owners) numbers &= simd::bit_cast<VUint>(numbers != run_number);
  }
}

// Each round takes one triangle from each pixel or quad, until none of the run's is left.
template <int kSamples>
PENUMBRA_INLINE void Visibility::queue_stamp(uint32_t run_number, int stamp, const Setup& setup) {
  VUint left[kSamples];
  for (int sample = 0; sample < kSamples; ++sample) {
    const VUint all = load_row(ids(sample)[stamp]);
    left[sample] = all & simd::bit_cast<VUint>(all / kLongestRun == run_number);
  }
  VUint chosen = highest_of_samples<kSamples>(left);
  do {
    if (setup.shading.needs_quads) chosen = highest_in_quads(chosen);
    VInt samples = 0;
    LaneBits by_sample[kSamples];
    for (int sample = 0; sample < kSamples; ++sample) {
      const VInt taken = (left[sample] == chosen) & (chosen != 0);
      samples |= taken & 1 << sample;
      by_sample[sample] = simd::lane_bits(taken);
      left[sample] &= simd::bit_cast<VUint>(~taken);
    }
    const LaneBits lanes = simd::lane_bits(chosen != 0);
    const uint32_t first = chosen[std::countr_zero(lanes)];
    const ShadingCosts& costs = setup.costs;
    if (simd::lane_bits(chosen == first) == lanes &&
        std::popcount(lanes) * costs.of_packed_vector >= kLanes * (costs.of_stamp + costs.of_group))
      queue_.add_stamp<kSamples>(stamp, first % kLongestRun, by_sample);
    else
      queue_.add_lanes(stamp, chosen % kLongestRun, samples, lanes);
    chosen = highest_of_samples<kSamples>(left);
  } while (simd::any(chosen != 0));
}

template <int kSamples>
void Visibility::shade_runs_with() {
  std::array<LaneBits, kSamples> every_lane;
  every_lane.fill(kAllLanes);
  // Most tiles of a large triangle have nothing else in them.
  const bool is_one_triangle =
      background_ && background_rect_ == Rect{0, 0, kTileSize, kTileSize} && marks_ == decltype(marks_){};
  for (uint32_t left = written_colors_; left; left &= left - 1) {
    Attachment& buffer = tile_.attachments[std::countr_zero(left)];
    background_ ? buffer.overwrite() : buffer.use(true);
  }
  if (is_one_triangle) {
    queue_.begin(runs_[background_ / kLongestRun - 1].run);
    for (int stamp = 0; stamp < kStamps; ++stamp)
      queue_.add_stamp<kSamples>(stamp, background_ % kLongestRun, every_lane.data());
    return queue_.end();
  }

  uint8_t marked[kStamps + 1];
  int count = 0;
  for (int stamp = kStamps - 1; stamp >= 0; --stamp) {  // Backwards, since lists grow at the front.
    marked[count] = static_cast<uint8_t>(stamp);
    count += marks_[stamp] | (background_ != 0);
  }
  links_.clear();
  for (int index = 0; index < count; ++index) list_runs_of<kSamples>(marked[index]);

  for (uint32_t run_number = 1; run_number <= runs_.size(); ++run_number) {
    const auto& [run, first_link] = runs_[run_number - 1];
    if (first_link == kEndOfList) continue;
    queue_.begin(run);
    for (uint32_t at = first_link; at != kEndOfList; at = links_[at].next) {
      if (links_[at].only_id)
        queue_.add_stamp<kSamples>(links_[at].stamp, links_[at].only_id % kLongestRun, every_lane.data());
      else
        queue_stamp<kSamples>(run_number, links_[at].stamp, *run.setup);
    }
    queue_.end();
  }
  clear_ids();
}

void Visibility::shade_runs() {
  if (background_ || marks_ != decltype(marks_){})
    with_sample_count(samples_, [&]<int kSamples>() { shade_runs_with<kSamples>(); });
  runs_.clear();
  background_ = 0;
}

}  // namespace penumbra::raster::PENUMBRA_ISA
