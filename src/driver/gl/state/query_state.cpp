// The results of queries.
#include "state/query_state.hpp"

#include <algorithm>

#include "state/context.hpp"
#include "state/enumerants.hpp"

namespace penumbra::state {

// A fragment is shaded only if it passes the tests, so the same counter serves for invocations.
bool Query::counts_samples() const {
  return is_among(target_, {GL_SAMPLES_PASSED, GL_ANY_SAMPLES_PASSED, GL_ANY_SAMPLES_PASSED_CONSERVATIVE,
                            GL_FRAGMENT_SHADER_INVOCATIONS});
}

bool Query::is_boolean() const {
  return is_among(target_, {GL_ANY_SAMPLES_PASSED, GL_ANY_SAMPLES_PASSED_CONSERVATIVE, GL_TRANSFORM_FEEDBACK_OVERFLOW,
                            GL_TRANSFORM_FEEDBACK_STREAM_OVERFLOW});
}

void Query::begin(Context& ctx, GLuint stream) {
  if (target_ == GL_TIME_ELAPSED) start_ = ctx.queue().fence();
  stream_ = stream;
  count_ = 0;
  counters_.clear();
  end_.reset();
  active_ = true;
}

void Query::end(Context& ctx) {
  PENUMBRA_ASSERT(active_);
  active_ = false;
  if (is_timer()) {
    end_ = ctx.queue().fence();
  } else if (!counts_samples()) {
    end_.emplace();  // Primitives are counted before their draw returns.
  }
}

const exec::Fence& Query::end_fence(Context& ctx) {
  if (!end_) end_ = ctx.queue().fence();
  if (!end_->is_reached()) ctx.queue().flush();
  return *end_;
}

bool Query::is_available(Context& ctx) { return end_fence(ctx).is_reached(); }

uint64_t Query::result(Context& ctx) {
  const exec::Fence& end = end_fence(ctx);
  end.wait();
  if (target_ == GL_TIMESTAMP) return end.time();
  if (target_ == GL_TIME_ELAPSED) return end.time() - std::min(start_.time(), end.time());
  return later_result(ctx)();
}

std::function<uint64_t()> Query::later_result(Context& ctx) {
  if (is_timer()) return [time = result(ctx)] { return time; };
  return [count = count_, counters = counters_, is_boolean = is_boolean()] {
    uint64_t sum = count;
    for (const std::shared_ptr<const exec::SampleCounter>& counter : counters) sum += counter->load();
    return is_boolean ? std::min<uint64_t>(sum, 1) : sum;
  };
}

void QueryState::count(GLenum target, uint64_t amount, GLuint stream) const {
  for (const std::shared_ptr<Query>& query : active) {
    if (query->target() == target && query->stream() == stream) query->add(amount);
  }
}

bool QueryState::counts_primitives() const {
  return std::ranges::any_of(active, [](const std::shared_ptr<Query>& query) {
    return !query->counts_samples() &&
           !is_among(query->target(),
                     {GL_TIME_ELAPSED, GL_COMPUTE_SHADER_INVOCATIONS, GL_TRANSFORM_FEEDBACK_PRIMITIVES_WRITTEN,
                      GL_TRANSFORM_FEEDBACK_OVERFLOW, GL_TRANSFORM_FEEDBACK_STREAM_OVERFLOW});
  });
}

// A new counter, since draws that are still queued add to the old one.
void QueryState::note_change(Context& ctx) {
  ctx.touch(kDirtyQueries);
  samples = nullptr;
  for (const std::shared_ptr<Query>& query : active) {
    if (!query->counts_samples()) continue;
    if (!samples) samples = std::make_shared<exec::SampleCounter>(0);
    query->add(samples);
  }
}

}  // namespace penumbra::state
