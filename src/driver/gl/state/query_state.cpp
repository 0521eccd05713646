// The results of queries.
#include "state/query_state.hpp"

#include <algorithm>

#include "state/context.hpp"

namespace penumbra::state {

bool Query::counts_samples() const {
  return target_ == GL_SAMPLES_PASSED || target_ == GL_ANY_SAMPLES_PASSED ||
         target_ == GL_ANY_SAMPLES_PASSED_CONSERVATIVE;
}

void Query::begin(Context& ctx) {
  // A new counter, since draws of an earlier use may still add to the old one.
  if (counts_samples()) samples_ = std::make_shared<exec::SampleCounter>(0);
  if (target_ == GL_TIME_ELAPSED) start_ = ctx.queue().fence();
  primitives_ = 0;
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
  if (!counts_samples()) return primitives_;
  const uint64_t samples = samples_->load();
  return target_ == GL_SAMPLES_PASSED ? samples : std::min<uint64_t>(samples, 1);
}

}  // namespace penumbra::state
