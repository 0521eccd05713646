// Keeps commands in the display list that is being compiled.
//
// Wrappers do so for every command whose arguments the registry describes. For the others, or to do better, define
// `record_NAME` with the parameters of NAME: the wrapper calls that instead, and then NAME if the list also executes.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <type_traits>
#include <utility>
#include <vector>

#include "api/common.hpp"
#include "state/compatibility.hpp"
#include "state/display_list.hpp"

namespace penumbra::api {

inline constexpr Gates kPrimitiveGates = kInsideBeginEnd | kPendingVertices;

// Whether a command may run. Raises the error, or flushes the vertices, that the set ones among `gates` call for.
bool admit(Context& ctx, Gates gates);

enum class Gating : bool { kOutsidePrimitives, kPerVertex };

// A copy of an array, which stands in for the pointer to it.
class KeptArray {
 public:
  KeptArray(const void* data, size_t bytes);

  template <typename T>
  operator const T*() const {  // NOLINT(google-explicit-constructor): it is passed as the pointer was.
    return words_.empty() ? nullptr : static_cast<const T*>(static_cast<const void*>(words_.data()));
  }

 private:
  std::vector<uint64_t> words_;
};

// Copies count * factor elements, of 4 bytes if the pointer is untyped. A negative count fails when it is replayed.
template <typename T>
KeptArray keep(const T* data, GLsizei count, size_t factor = 1) {
  using Element = std::conditional_t<std::is_void_v<T>, uint32_t, T>;
  return {data, count < 0 ? 0 : static_cast<size_t>(count) * factor * sizeof(Element)};
}

template <typename Action>
class RecordedAction final : public RecordedCall {
 public:
  RecordedAction(const char* name, Gating gating, Action action)
      : name_(name), gating_(gating), action_(std::move(action)) {}

  void replay(Context& ctx) const override {
    ctx.set_entry_point(name_);
    if (gating_ == Gating::kPerVertex || (ctx.gates() & kPrimitiveGates) == 0 || admit(ctx, kPrimitiveGates)) {
      action_(ctx);
    }
  }

 private:
  const char* name_;
  Gating gating_;
  Action action_;
};

// Records `action(ctx)` under the name of the entry point that is running.
template <typename Action>
void record_action(Context& ctx, Gating gating, Action action) {
  ctx.compatibility().record(ctx,
                             std::make_unique<RecordedAction<Action>>(ctx.entry_point(), gating, std::move(action)));
}

// Records `function(ctx, arguments...)`.
template <typename Function, typename... Arguments>
[[gnu::noinline]] void record_call(Context& ctx, Gating gating, Function* function, Arguments... arguments) {
  record_action(ctx, gating, [function, ... kept = std::move(arguments)](Context& later) { function(later, kept...); });
}

}  // namespace penumbra::api
