// Query and sync objects: what the program asks about work that may not be done yet.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <utility>

#include "exec/queue.hpp"
#include "state/name_table.hpp"

namespace penumbra::state {

class Context;

class Query : public Object {
 public:
  Query(GLuint object_name, GLenum target) : Object(object_name), target_(target) {}

  [[nodiscard]] GLenum target() const { return target_; }
  [[nodiscard]] bool counts_samples() const;
  [[nodiscard]] bool is_active() const { return active_; }

  // A timestamp is a query that ends as soon as it begins.
  void begin(Context& ctx);
  void end(Context& ctx);
  void add_primitives(uint64_t count) { primitives_ += count; }
  [[nodiscard]] const std::shared_ptr<exec::SampleCounter>& samples() const { return samples_; }

  bool is_available(Context& ctx);
  uint64_t result(Context& ctx);  // Waits.

 private:
  [[nodiscard]] bool is_timer() const { return target_ == GL_TIME_ELAPSED || target_ == GL_TIMESTAMP; }
  const exec::Fence& end_fence(Context& ctx);

  GLenum target_;
  bool active_ = false;
  uint64_t primitives_ = 0;
  std::shared_ptr<exec::SampleCounter> samples_;
  exec::Fence start_;
  // For samples it is set only when a result is first asked for, so that ending the query does not end a pass.
  std::optional<exec::Fence> end_;
};

struct QueryState {
  NameTable<Query> names;
  // The active queries. A change sets kDirtyQueries.
  std::shared_ptr<Query> occlusion;  // One at a time, of any of the three targets.
  std::shared_ptr<Query> primitives_generated;
  std::shared_ptr<Query> primitives_written;
  std::shared_ptr<Query> time_elapsed;

  bool conditional = false;     // Between glBeginConditionalRender and glEndConditionalRender.
  bool condition_holds = true;  // True outside them.
};

// A fence sync object.
struct Sync : Object {
  Sync(GLuint object_name, exec::Fence end_of_work) : Object(object_name), fence(std::move(end_of_work)) {}

  exec::Fence fence;
};

}  // namespace penumbra::state
