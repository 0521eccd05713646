// A result that is worked out when it is first wanted, inside an object that threads share.
#pragma once

#include <atomic>
#include <memory>

namespace penumbra::scene {

// A copy starts empty, because its owner may then be changed.
template <class T>
class Memo {
 public:
  Memo() = default;
  Memo(const Memo&) {}
  Memo& operator=(const Memo&) {
    delete value_.exchange(nullptr);
    return *this;
  }
  ~Memo() { delete value_.load(); }

  // Threads that come together each call `make`, so that none waits, and a fork finds no lock held.
  const T& get(const auto& make) const {
    const T* known = value_.load();
    if (known) return *known;
    auto made = std::make_unique<const T>(make());
    return value_.compare_exchange_strong(known, made.get()) ? *made.release() : *known;
  }

 private:
  mutable std::atomic<const T*> value_ = nullptr;
};

}  // namespace penumbra::scene
