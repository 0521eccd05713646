#include "window/handles.hpp"

namespace penumbra::window {

Mutex& front_mutex() {
  static constinit Mutex mutex;
  return mutex;
}

}  // namespace penumbra::window
