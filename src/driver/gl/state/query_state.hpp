// Query and sync objects: what the program asks about work that may not be done yet.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <utility>
#include <vector>

#include "exec/queue.hpp"
#include "state/limits.hpp"
#include "state/name_table.hpp"

namespace penumbra::state {

class Context;

class Query : public Object {
 public:
  Query(GLuint object_name, GLenum target) : Object(object_name), target_(target) {}

  [[nodiscard]] GLenum target() const { return target_; }
  [[nodiscard]] GLuint stream() const { return stream_; }
  [[nodiscard]] bool counts_samples() const;
  [[nodiscard]] bool is_boolean() const;
  [[nodiscard]] bool is_active() const { return active_; }

  // A timestamp is a query that ends as soon as it begins.
  void begin(Context& ctx, GLuint stream = 0);
  void end(Context& ctx);
  void add(uint64_t count) { count_ += count; }
  void add(std::shared_ptr<const exec::SampleCounter> counter) { counters_.push_back(std::move(counter)); }

  bool is_available(Context& ctx);
  uint64_t result(Context& ctx);  // Waits.
  // Gives the result on any thread, once the work that is queued now is done.
  std::function<uint64_t()> later_result(Context& ctx);

 private:
  [[nodiscard]] bool is_timer() const { return target_ == GL_TIME_ELAPSED || target_ == GL_TIMESTAMP; }
  const exec::Fence& end_fence(Context& ctx);

  GLenum target_;
  bool active_ = false;
  GLuint stream_ = 0;
  uint64_t count_ = 0;  // Of what is counted before a draw returns.
  std::vector<std::shared_ptr<const exec::SampleCounter>> counters_;
  exec::Fence start_;
  // For samples it is set only when a result is first asked for, so that ending the query does not end a pass.
  std::optional<exec::Fence> end_;
};

struct QueryState {
  // Adds to the active query of that target and stream, if there is one.
  void count(GLenum target, uint64_t amount, GLuint stream = 0) const;
  [[nodiscard]] bool counts_primitives() const;
  // Call it after a change to `active`.
  void note_change(Context& ctx);

  NameTable<Query> names;
  std::vector<std::shared_ptr<Query>> active;
  std::shared_ptr<exec::SampleCounter> samples;  // For draws from now on. Null if no active query counts them.

  bool conditional = false;     // Between glBeginConditionalRender and glEndConditionalRender.
  bool condition_holds = true;  // True outside them.
};

// A fence sync object.
struct Sync : Object {
  Sync(GLuint object_name, exec::Fence end_of_work) : Object(object_name), fence(std::move(end_of_work)) {}

  exec::Fence fence;
};

}  // namespace penumbra::state
