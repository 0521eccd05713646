#include "jit/kernel.hpp"

#include <unordered_map>
#include <utility>
#include <vector>

#include "base/fork.hpp"
#include "base/settings.hpp"
#include "ir/hasher.hpp"
#include "ir/program.hpp"
#include "jit/options.hpp"
#include "jit/tiered_kernel.hpp"

namespace penumbra::jit {
namespace {

// The kernels that are alive, under the hashes of what was asked and of their programs.
class KernelRegistry {
 public:
  std::shared_ptr<const Kernel> find(ir::Hash key) {
    const std::scoped_lock lock(mutex_);
    const auto entry = kernels_.find(key);
    return entry == kernels_.end() ? nullptr : entry->second.lock();
  }

  void add(ir::Hash key, const std::shared_ptr<const Kernel>& kernel) {
    const std::scoped_lock lock(mutex_);
    if (kernels_.size() >= sweep_at_) {
      std::erase_if(kernels_, [](const auto& entry) { return entry.second.expired(); });
      sweep_at_ = (2 * kernels_.size()) + 64;
    }
    kernels_[key] = kernel;
  }

 private:
  struct LowBits {
    size_t operator()(const ir::Hash& hash) const { return hash.low; }
  };

  Mutex mutex_;
  std::unordered_map<ir::Hash, std::weak_ptr<const Kernel>, LowBits> kernels_;
  size_t sweep_at_ = 0;
};

// Tests change the settings between kernels.
ir::Hash key_of(ir::Hash content, std::span<const ir::Slot> slots) {
  ir::Hasher hasher;
  hasher.add(content);
  hasher.add(std::vector<uint32_t>(slots.begin(), slots.end()));
  hasher.add(static_cast<uint32_t>(settings().shortcuts));
  hasher.add(static_cast<uint32_t>(settings().isa));
  hasher.add(static_cast<uint32_t>(options().tier));
  return hasher.finish();
}

}  // namespace

std::shared_ptr<const Kernel> make_kernel(const ir::Shader& shader, std::span<const ir::Slot> wanted_outputs) {
  static KernelRegistry& registry = *new KernelRegistry;  // Never destroyed: threads may be drawing at exit.
  const ir::Hash request_key = key_of(shader.hash, wanted_outputs);
  if (std::shared_ptr<const Kernel> kernel = registry.find(request_key)) return kernel;

  ir::Program program = ir::lower(shader, wanted_outputs, settings().shortcuts);
  const ir::Hash program_key = key_of(program.hash, {});
  std::shared_ptr<const Kernel> kernel = registry.find(program_key);
  if (!kernel) {
    const auto made = std::make_shared<TieredKernel>(std::move(program));
    if (options().tier == Tier::kMachineCode) made->compile_now();
    kernel = made;
    registry.add(program_key, kernel);
  }
  registry.add(request_key, kernel);
  return kernel;
}

}  // namespace penumbra::jit
