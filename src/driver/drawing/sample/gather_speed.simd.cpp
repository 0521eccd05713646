// Gathers take half the time of loads on some CPUs and several times as long on others, and microcode moves a model
// from one kind to the other. So they are timed. Both ways read the same words.
#include <algorithm>
#include <atomic>
#include <cstdint>

#include "sample/fetch.hpp"

namespace penumbra::sample::PENUMBRA_ISA {
namespace {

template <auto kRead>
uint64_t least_ticks() {
  const Row rows[kLanes] = {};
  uint64_t least = UINT64_MAX;
  for (int trial = 0; trial < 16; ++trial) {
    const uint64_t start = __rdtsc();
    for (int repeat = 0; repeat < 64; ++repeat) {
      Row offsets, words;
      simd::store(&offsets, simd::kLaneIndex * 20);
      asm volatile("" : "+m"(offsets) : "m"(rows));
      simd::store(&words, kRead(reinterpret_cast<const std::byte*>(rows), ints_of(offsets)));
      asm volatile("" : : "m"(words));
    }
    least = std::min<uint64_t>(least, __rdtsc() - start);
  }
  return least;
}

}  // namespace

bool gathers_are_fast() {
  // No guarded static, whose lock a fork could inherit.
  static constinit std::atomic<int> verdict = -1;
  if (verdict < 0) verdict = least_ticks<gather_words>() < least_ticks<load_words>();
  return verdict != 0;
}

}  // namespace penumbra::sample::PENUMBRA_ISA
