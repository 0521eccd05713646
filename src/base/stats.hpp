// Counts and times that PENUMBRA_STATS=1 prints at exit. Declare them where the work happens:
//   constinit Counter culled_clusters{"geometry: clusters culled"};
#pragma once

#include <atomic>
#include <cstdint>
#include <string_view>

#include "base/settings.hpp"

namespace penumbra {

class Counter {
 public:
  constexpr explicit Counter(const char* name) : name_(name) {}

  // Costs a call, so inner loops should sum locally first.
  void add(uint64_t amount = 1) {
    if (settings().stats) record(amount);
  }

  // The sum of the counters of that name.
  static uint64_t total(std::string_view name);

 private:
  void record(uint64_t amount);
  static void print_all();

  const char* name_;
  std::atomic<uint64_t> value_ = 0;
  std::atomic<bool> listed_ = false;
  Counter* next_ = nullptr;
};

// Adds the nanoseconds of its own life to a counter.
class ScopedTimer {
 public:
  explicit ScopedTimer(Counter& counter);
  ~ScopedTimer();
  ScopedTimer(const ScopedTimer&) = delete;
  ScopedTimer& operator=(const ScopedTimer&) = delete;

 private:
  Counter& counter_;
  uint64_t start_;
};

uint64_t monotonic_nanoseconds();

}  // namespace penumbra
