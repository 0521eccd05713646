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
  std::atomic<uint64_t> start_ = 0, longest_job_ = 0;
};

// Lives as long as a job. What it waits for counts only with its longest job.
class IdealJob {
 public:
  explicit IdealJob(IdealSpan& span);
  ~IdealJob();
  IdealJob(const IdealJob&) = delete;
  IdealJob& operator=(const IdealJob&) = delete;

 private:
  IdealSpan& span_;
  uint64_t start_;
  int64_t lead_at_start_;
};

// Lives as long as a thread waits for a task.
class IdealWait {
 public:
  IdealWait(const IdealSpan& awaited, bool is_inside_job);
  ~IdealWait();
  IdealWait(const IdealWait&) = delete;
  IdealWait& operator=(const IdealWait&) = delete;

 private:
  const IdealSpan& awaited_;
  bool is_inside_job_;
  uint64_t start_;
};

}  // namespace penumbra
