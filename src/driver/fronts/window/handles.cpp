#include "window/handles.hpp"

#include "base/fork.hpp"

namespace penumbra::window {

std::mutex& front_mutex() {
  static std::mutex* const mutex = [] {
    auto* made = new std::mutex;
    hold_across_fork(*made);
    return made;
  }();
  return *mutex;
}

}  // namespace penumbra::window
