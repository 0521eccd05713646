#include "base/notices.hpp"

#include <array>
#include <cstdio>

#include "base/settings.hpp"

namespace penumbra {
namespace {

// More than there are texts. Without a lock, so that a fork needs no care.
constinit std::array<std::atomic<const char*>, 8> notices{};

}  // namespace

void post_notice(const char* text) {
  for (std::atomic<const char*>& place : notices) {
    const char* held = nullptr;
    if (place.compare_exchange_strong(held, text) && settings().debug) std::fprintf(stderr, "Penumbra: %s\n", text);
    if (!held || held == text) return;
  }
}

uint32_t notice_count() {
  uint32_t count = 0;
  while (count < notices.size() && notices[count].load(std::memory_order_relaxed)) ++count;
  return count;
}

const char* notice(uint32_t index) { return notices[index]; }

}  // namespace penumbra
