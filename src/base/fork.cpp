#include "base/fork.hpp"

#include <pthread.h>

#include <algorithm>
#include <atomic>
#include <vector>

namespace penumbra {
namespace {

struct ForkRegistry {
  std::mutex mutex;
  std::vector<std::mutex*> held;
  std::atomic<void (*)()> pause = nullptr;
  void (*resume)(bool) = nullptr;
  bool paused = false;
};

ForkRegistry& fork_registry();

// Their owners may nest them in any order, so a failed attempt lets go of all.
void lock_all(const std::vector<std::mutex*>& mutexes) {
  for (;;) {
    const auto busy = std::find_if(mutexes.begin(), mutexes.end(), [](std::mutex* one) { return !one->try_lock(); });
    if (busy == mutexes.end()) return;
    std::for_each(mutexes.begin(), busy, [](std::mutex* one) { one->unlock(); });
    const std::lock_guard wait_for_owner(**busy);
  }
}

void before_fork() {
  ForkRegistry& registry = fork_registry();
  const auto pause = registry.pause.load();
  if (pause) pause();
  registry.mutex.lock();
  registry.paused = pause != nullptr;
  lock_all(registry.held);
}

template <bool kInChild>
void after_fork() {
  ForkRegistry& registry = fork_registry();
  for (std::mutex* mutex : registry.held) mutex->unlock();
  const bool paused = registry.paused;
  registry.mutex.unlock();
  if (paused) registry.resume(kInChild);
}

ForkRegistry& fork_registry() {
  static ForkRegistry* const registry = [] {
    auto* made = new ForkRegistry;
    pthread_atfork(before_fork, after_fork<false>, after_fork<true>);
    return made;
  }();
  return *registry;
}

}  // namespace

void hold_across_fork(std::mutex& mutex) {
  ForkRegistry& registry = fork_registry();
  const std::lock_guard lock(registry.mutex);
  registry.held.push_back(&mutex);
}

void set_pool_fork_hooks(void (*pause)(), void (*resume)(bool in_child)) {
  fork_registry().resume = resume;
  fork_registry().pause = pause;
}

}  // namespace penumbra
