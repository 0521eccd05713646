#include "base/critical_path.hpp"

#include <algorithm>
#include <utility>

#include "base/stats.hpp"

namespace penumbra {
namespace {

constinit Counter serial_time{"time: the program's thread, between waits (ns)"};
constinit Counter waiting_time{"time: the program's thread, waiting (ns)"};
constinit Counter chain_time{"time: longest chains of jobs waited for (ns)"};

thread_local int64_t real_clock_lead = 0;
thread_local uint64_t last_wait_end = 0;

void raise_to(std::atomic<uint64_t>& value, uint64_t least) {
  for (uint64_t seen = value; seen < least;)
    if (value.compare_exchange_weak(seen, least)) return;
}

}  // namespace

void IdealSpan::note_submitted() { start_ = monotonic_nanoseconds() - real_clock_lead; }

void IdealSpan::follow(const IdealSpan& earlier) { raise_to(start_, earlier.end()); }

void IdealSpan::note_job(uint64_t nanoseconds) { raise_to(longest_job_, nanoseconds); }

IdealJob::IdealJob(IdealSpan& span) : span_(span), start_(monotonic_nanoseconds()), lead_at_start_(real_clock_lead) {}

IdealJob::~IdealJob() {
  const int64_t saved = std::exchange(real_clock_lead, lead_at_start_) - lead_at_start_;
  span_.note_job(monotonic_nanoseconds() - start_ - saved);
}

IdealWait::IdealWait(const IdealSpan& awaited, bool is_inside_job)
    : awaited_(awaited), is_inside_job_(is_inside_job), start_(monotonic_nanoseconds()) {
  if (last_wait_end && !is_inside_job) serial_time.add(start_ - last_wait_end);
}

IdealWait::~IdealWait() {
  const uint64_t ideal_start = start_ - real_clock_lead;
  const uint64_t ideal_end = std::max(ideal_start, awaited_.end());
  const uint64_t now = monotonic_nanoseconds();
  real_clock_lead = static_cast<int64_t>(now - ideal_end);
  if (is_inside_job_) return;
  last_wait_end = now;
  waiting_time.add(last_wait_end - start_);
  chain_time.add(ideal_end - ideal_start);
}

}  // namespace penumbra
