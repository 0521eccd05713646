// The kernel enforces the allowance. Time is processor time, so a busy machine does not change the verdict.
#include "readers/common/allowance.hpp"

#include <sys/resource.h>

#include <algorithm>
#include <csignal>

namespace penumbra::scene {
namespace {

constexpr double kMegabyte = 1 << 20;

struct Allowance {
  bool enforced = false;
  double seconds = 5;
  double bytes = 900 * kMegabyte;
};
Allowance allowance;

void set_soft_limit(int resource, double value) {
  rlimit limit{};
  getrlimit(resource, &limit);
  limit.rlim_cur = std::min(static_cast<rlim_t>(value), limit.rlim_max);
  setrlimit(resource, &limit);
}

void extend_allowance(double seconds, double bytes) {
  if (!allowance.enforced) return;
  allowance.seconds += seconds;
  allowance.bytes += bytes;
  set_soft_limit(RLIMIT_CPU, allowance.seconds);
#if !__has_feature(address_sanitizer) && !__has_feature(thread_sanitizer)  // They reserve terabytes.
  set_soft_limit(RLIMIT_DATA, allowance.bytes);
#endif
}

}  // namespace

void enforce_allowance() {
  allowance.enforced = true;
  set_soft_limit(RLIMIT_CORE, 0);
  // Ignored and blocked signals are inherited from the parent.
  std::signal(SIGXCPU, SIG_DFL);
  sigset_t none;
  sigemptyset(&none);
  sigprocmask(SIG_SETMASK, &none, nullptr);
  extend_allowance(0, 0);
}

// Compressed meshes and building models grow a hundredfold.
void allow_for_file(size_t bytes) {
  extend_allowance(2 * static_cast<double>(bytes) / kMegabyte, 200 * static_cast<double>(bytes));
}

void allow_for_image(size_t texels) {
  extend_allowance(0.2 * static_cast<double>(texels) / kMegabyte, 24 * static_cast<double>(texels));
}

}  // namespace penumbra::scene
