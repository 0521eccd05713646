// The objects that a program names by a handle.
#pragma once

#include <memory>
#include <unordered_map>
#include <utility>
#include <vector>
#include "base/fork.hpp"

namespace penumbra::window {

// Guards the fronts' bookkeeping. Its holder never waits for GL.
Mutex& front_mutex();

// A handle is only ever compared, so a stale or wild one is refused and not followed.
template <class Object, class Handle = const void*>
class Handles {
 public:
  // Returns the handle's object, which is an earlier one if another thread came first.
  std::shared_ptr<Object> add(Handle handle, const std::shared_ptr<Object>& object) {
    const std::lock_guard lock(front_mutex());
    return objects_.try_emplace(handle, object).first->second;
  }

  // The object's address becomes its handle.
  Object* add(const std::shared_ptr<Object>& object) {
    add(object.get(), object);
    return object.get();
  }

  [[nodiscard]] std::shared_ptr<Object> find(Handle handle) const {
    const std::lock_guard lock(front_mutex());
    const auto found = objects_.find(handle);
    return found == objects_.end() ? nullptr : found->second;
  }

  [[nodiscard]] std::vector<std::shared_ptr<Object>> all() const {
    const std::lock_guard lock(front_mutex());
    std::vector<std::shared_ptr<Object>> copies;
    for (const auto& [handle, object] : objects_) copies.push_back(object);
    return copies;
  }

  std::shared_ptr<Object> remove(Handle handle) {
    const std::lock_guard lock(front_mutex());
    const auto node = objects_.extract(handle);
    return node ? std::move(node.mapped()) : nullptr;
  }

  void clear() {
    decltype(objects_) destroyed_after_unlocking;
    const std::lock_guard lock(front_mutex());
    objects_.swap(destroyed_after_unlocking);
  }

 private:
  std::unordered_map<Handle, std::shared_ptr<Object>> objects_;
};

// The one object of a type. It is never destroyed, because other threads may still be drawing at exit.
template <class Object>
Object& process_wide() {
  static auto* const object = new Object;
  return *object;
}

}  // namespace penumbra::window
