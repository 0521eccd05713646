// A compute shader's work groups, as one task.
#pragma once

#include "exec/backlog.hpp"
#include "exec/queue.hpp"

namespace penumbra::exec {

// Whatever else uses its resources has been started.
void start_dispatch(Backlog& backlog, const Dispatch& dispatch, Writes writes);

}  // namespace penumbra::exec
