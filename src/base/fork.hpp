// Keeping process-wide state whole in the child of a fork.
#pragma once

#include <mutex>

namespace penumbra {

// From now on a fork first lets the pool's running jobs end, then takes `mutex`, and gives it back in both processes.
// The mutex is never destroyed.
void hold_across_fork(std::mutex& mutex);

// The pool's own part in a fork: `pause` runs before any of those mutexes is taken, `resume` after they are given back.
void set_pool_fork_hooks(void (*pause)(), void (*resume)(bool in_child));

}  // namespace penumbra
