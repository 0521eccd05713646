#include "shading/variants.hpp"

#include <algorithm>
#include <mutex>

#include "base/settings.hpp"
#include "jit/options.hpp"

namespace penumbra::shading {

std::shared_ptr<const Variant> Variants::find_or_make(ir::Hash key, const std::function<void(Variant&)>& fill) {
  key.low += code_settings();
  const std::lock_guard lock(mutex_);
  auto found = std::ranges::find(entries_, key, &Entry::key);
  if (found == entries_.end()) {
    const auto made = std::make_shared<Variant>();
    fill(*made);
    if (entries_.size() == capacity_) entries_.pop_back();
    found = entries_.insert(entries_.end(), {key, made});
  }
  std::rotate(entries_.begin(), found, found + 1);
  return entries_.front().variant;
}

uint32_t code_settings() {
  return static_cast<uint32_t>(settings().shortcuts) | static_cast<uint32_t>(settings().isa) << 8 |
         static_cast<uint32_t>(jit::options().tier) << 16;
}

}  // namespace penumbra::shading
