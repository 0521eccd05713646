#include "base/cores.hpp"

#include <sched.h>

#include <algorithm>
#include <fstream>

namespace penumbra {
namespace {

// No limit is written as "max" in v2, which fails to parse, and as -1 in v1.
std::optional<int> folder_quota(const std::string& folder, bool unified) {
  long quota = 0;
  long period = 0;
  if (unified) {
    std::ifstream(folder + "/cpu.max") >> quota >> period;
  } else {
    std::ifstream(folder + "/cpu.cfs_quota_us") >> quota;
    std::ifstream(folder + "/cpu.cfs_period_us") >> period;
  }
  if (quota <= 0 || period <= 0) return std::nullopt;
  return static_cast<int>((quota + period - 1) / period);
}

}  // namespace

std::optional<int> cgroup_quota_cores(const std::string& root) {
  std::optional<int> tightest;
  std::ifstream groups(root + "/proc/self/cgroup");
  for (std::string id, controllers, path;
       std::getline(groups, id, ':') && std::getline(groups, controllers, ':') && std::getline(groups, path);) {
    const bool unified = controllers.empty();
    if (!unified && ("," + controllers + ",").find(",cpu,") == std::string::npos) continue;
    const std::string mount = root + (unified ? "/sys/fs/cgroup" : "/sys/fs/cgroup/cpu");
    // A container may see its own group as the mount's top, so every parent is tried.
    for (size_t end = path.size(); end != std::string::npos; end = end ? path.rfind('/', end - 1) : std::string::npos)
      if (const std::optional<int> quota = folder_quota(mount + path.substr(0, end), unified))
        tightest = std::min(tightest.value_or(*quota), *quota);
  }
  return tightest;
}

int usable_cores() {
  cpu_set_t allowed;
  const int cores = sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed) : 1;
  return std::min(cores, cgroup_quota_cores().value_or(cores));
}

}  // namespace penumbra
