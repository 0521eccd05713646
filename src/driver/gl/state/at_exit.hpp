// Undoes a temporary change when a scope ends, also if memory has run out within it.
#pragma once

#include <utility>

namespace penumbra::state {

template <typename Action>
class AtExit {
 public:
  explicit AtExit(Action action) : action_(std::move(action)) {}
  ~AtExit() { action_(); }
  AtExit(const AtExit&) = delete;
  AtExit& operator=(const AtExit&) = delete;

 private:
  Action action_;
};

}  // namespace penumbra::state
