#include "base/stats.hpp"

#include <cinttypes>
#include <cstdio>
#include <cstdlib>
#include <ctime>
#include <map>

namespace penumbra {
namespace {

constinit std::atomic<Counter*> first_counter = nullptr;

}  // namespace

void Counter::record(uint64_t amount) {
  value_.fetch_add(amount, std::memory_order_relaxed);
  if (listed_.load(std::memory_order_relaxed) || listed_.exchange(true)) return;
  next_ = first_counter.load();
  while (!first_counter.compare_exchange_weak(next_, this)) {
  }
  if (!next_) std::atexit(print_all);
}

uint64_t Counter::total(std::string_view name) {
  uint64_t sum = 0;
  for (const Counter* counter = first_counter; counter; counter = counter->next_)
    if (counter->name_ == name) sum += counter->value_;
  return sum;
}

void Counter::print_all() {
  if (!settings().stats) return;
  std::map<std::string_view, uint64_t> sorted;
  for (const Counter* counter = first_counter; counter; counter = counter->next_)
    sorted[counter->name_] += counter->value_;
  for (const auto& [name, value] : sorted)
    std::fprintf(stderr, "penumbra: %-56.*s %16" PRIu64 "\n", static_cast<int>(name.size()), name.data(), value);
}

ScopedTimer::ScopedTimer(Counter& counter)
    : counter_(counter), start_(settings().stats ? monotonic_nanoseconds() : 0) {}

ScopedTimer::~ScopedTimer() {
  if (start_) counter_.add(monotonic_nanoseconds() - start_);
}

uint64_t monotonic_nanoseconds() {
  timespec now{};
  clock_gettime(CLOCK_MONOTONIC, &now);
  return static_cast<uint64_t>(now.tv_sec) * 1'000'000'000 + static_cast<uint64_t>(now.tv_nsec);
}

}  // namespace penumbra
