// With PENUMBRA_STATS=1: how long the program would take with a core for every job. A thread's ideal clock runs with
// the real one, but a wait lasts only as long as the longest chain of jobs that it waits for.
#pragma once

#include <atomic>
#include <cstdint>

namespace penumbra {

// When a task would start and end on the ideal clock.
class IdealSpan {
 public:
  void note_submitted();
  void follow(const IdealSpan& earlier);
  void note_job(uint64_t nanoseconds);
  [[nodiscard]] uint64_t end() const { return start_ + longest_job_; }

 private:
  uint64_t start_ = 0;
  std::atomic<uint64_t> longest_job_ = 0;
};

// Lives as long as a program's thread waits for a task.
class IdealWait {
 public:
  explicit IdealWait(const IdealSpan& awaited);
  ~IdealWait();
  IdealWait(const IdealWait&) = delete;
  IdealWait& operator=(const IdealWait&) = delete;

 private:
  const IdealSpan& awaited_;
  uint64_t start_;
};

}  // namespace penumbra
