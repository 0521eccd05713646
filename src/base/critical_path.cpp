#include "base/critical_path.hpp"

#include <algorithm>

#include "base/stats.hpp"

namespace penumbra {
namespace {

constinit Counter serial_time{"time: the program's thread, between waits (ns)"};
constinit Counter waiting_time{"time: the program's thread, waiting (ns)"};
constinit Counter chain_time{"time: longest chains of jobs waited for (ns)"};

thread_local int64_t real_clock_lead = 0;
thread_local uint64_t last_wait_end = 0;

}  // namespace

void IdealSpan::note_submitted() { start_ = monotonic_nanoseconds() - real_clock_lead; }

void IdealSpan::follow(const IdealSpan& earlier) { start_ = std::max(start_, earlier.end()); }

void IdealSpan::note_job(uint64_t nanoseconds) {
  for (uint64_t longest = longest_job_; longest < nanoseconds;)
    if (longest_job_.compare_exchange_weak(longest, nanoseconds)) return;
}

IdealWait::IdealWait(const IdealSpan& awaited) : awaited_(awaited), start_(monotonic_nanoseconds()) {
  if (last_wait_end) serial_time.add(start_ - last_wait_end);
}

IdealWait::~IdealWait() {
  const uint64_t ideal_start = start_ - real_clock_lead;
  const uint64_t ideal_end = std::max(ideal_start, awaited_.end());
  last_wait_end = monotonic_nanoseconds();
  real_clock_lead = static_cast<int64_t>(last_wait_end - ideal_end);
  waiting_time.add(last_wait_end - start_);
  chain_time.add(ideal_end - ideal_start);
}

}  // namespace penumbra
