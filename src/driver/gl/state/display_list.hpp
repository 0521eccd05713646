// A display list, and a command with its arguments as one holds it.
#pragma once

#include <memory>
#include <vector>

#include "state/name_table.hpp"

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

// Immutable once it has its name.
class DisplayList : public Object {
 public:
  using Object::Object;

  std::vector<std::unique_ptr<RecordedCall>> calls;
};

}  // namespace penumbra::state
