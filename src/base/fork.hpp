// Keeping the driver's state whole in the child of a fork, which has only the thread that forked.
//
// A fork waits until no other thread is inside a NoFork section, and then until the pool's running jobs have ended.
#pragma once

#include <mutex>

namespace penumbra {

// Sections nest. A section may wait for the pool, but never for the program, which may be waiting to fork.
void begin_no_fork();
void end_no_fork();

// No other thread forks while it lives.
class NoFork {
 public:
  NoFork() { begin_no_fork(); }
  ~NoFork() { end_no_fork(); }
  NoFork(const NoFork&) = delete;
  NoFork& operator=(const NoFork&) = delete;
};

// The driver's mutex. Its holder is in a NoFork section, so a child never finds it locked, or its data half changed.
class Mutex {
 public:
  void lock() {
    begin_no_fork();
    mutex_.lock();
  }
  void unlock() {
    mutex_.unlock();
    end_no_fork();
  }

 private:
  std::mutex mutex_;
};

// For the pool, while a thread runs jobs. A waiting fork lets their sections begin, since others may need those jobs.
class RunningJobs {
 public:
  RunningJobs();
  ~RunningJobs();
  RunningJobs(const RunningJobs&) = delete;
  RunningJobs& operator=(const RunningJobs&) = delete;
};

// The pool's own part in a fork: `pause` runs once all sections have ended, `resume` before new ones begin.
// The caller is in a NoFork section.
void set_pool_fork_hooks(void (*pause)(), void (*resume)(bool in_child));

}  // namespace penumbra
