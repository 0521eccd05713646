// A command, with its arguments, as a display list holds it.
#pragma once

namespace penumbra::state {

class Context;

class RecordedCall {
 public:
  RecordedCall() = default;
  RecordedCall(const RecordedCall&) = delete;
  RecordedCall& operator=(const RecordedCall&) = delete;
  virtual ~RecordedCall() = default;

  // Checks and runs the command as its entry point would, but never records it.
  virtual void replay(Context& ctx) const = 0;
};

}  // namespace penumbra::state
