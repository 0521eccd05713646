// How many cores this process may keep busy.
#pragma once

#include <optional>
#include <string>

namespace penumbra {

// The tightest CPU quota of this process's control groups (v1 or v2) and their parents, rounded up to whole cores.
// `root` is the file system's root, which tests replace.
std::optional<int> cgroup_quota_cores(const std::string& root = "");

// The smaller of the affinity mask and the quota.
int usable_cores();

}  // namespace penumbra
