#include "base/cores.hpp"

#include <sched.h>

#include <algorithm>
#include <fstream>
#include <iterator>
#include <sstream>
#include <vector>

namespace penumbra {
namespace {

// Where a hierarchy of control groups that limits CPU time can be seen.
struct CgroupMount {
  bool unified;       // Version 2.
  std::string group;  // The one that the folder shows, without a last slash.
  std::string folder;
};

bool lists_cpu(const std::string& controllers) { return ("," + controllers + ",").find(",cpu,") != std::string::npos; }

// The kernel writes a space in a mount's path as \040, and likewise tabs, newlines and backslashes.
std::string unescaped_path(const std::string& field) {
  std::string path;
  for (size_t i = 0; i < field.size(); ++i) {
    const bool is_escape = field[i] == '\\' && i + 3 < field.size();
    path += is_escape ? static_cast<char>(std::strtol(field.substr(i + 1, 3).c_str(), nullptr, 8)) : field[i];
    if (is_escape) i += 3;
  }
  return path == "/" ? "" : path;
}

// A line is: id, parent, device, group, folder, options, any tags, "-", type, source, the type's options. See proc(5).
std::vector<CgroupMount> cgroup_mounts(const std::string& root) {
  std::vector<CgroupMount> mounts;
  std::ifstream table(root + "/proc/self/mountinfo");
  for (std::string line; std::getline(table, line);) {
    std::istringstream words(line);
    const std::vector<std::string> fields(std::istream_iterator<std::string>(words), {});
    const auto dash = std::ranges::find(fields, "-");
    if (dash - fields.begin() < 6 || fields.end() - dash < 3) continue;
    if (dash[1] == "cgroup2" || (dash[1] == "cgroup" && lists_cpu(fields.back())))
      mounts.push_back({dash[1] == "cgroup2", unescaped_path(fields[3]), root + unescaped_path(fields[4])});
  }
  return mounts;
}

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

// The path from the mount's top to a group. Nothing if the mount shows another branch of the hierarchy.
std::optional<std::string> path_within(const CgroupMount& mount, const std::string& group) {
  if ((group + "/").starts_with(mount.group + "/")) return group.substr(mount.group.size());
  // In a namespace of its own, a container calls its group "/", though the mount may have the host's name for it.
  return group == "/" ? std::optional<std::string>("") : std::nullopt;
}

}  // namespace

std::optional<int> cgroup_quota_cores(const std::string& root) {
  std::optional<int> tightest;
  const std::vector<CgroupMount> mounts = cgroup_mounts(root);
  std::ifstream groups(root + "/proc/self/cgroup");
  for (std::string id, controllers, group;
       std::getline(groups, id, ':') && std::getline(groups, controllers, ':') && std::getline(groups, group);) {
    for (const CgroupMount& mount : mounts) {
      const std::optional<std::string> path = path_within(mount, group);
      if (!path || !(mount.unified ? controllers.empty() : lists_cpu(controllers))) continue;
      for (size_t end = path->size(); end != std::string::npos;
           end = end ? path->rfind('/', end - 1) : std::string::npos)
        if (const std::optional<int> quota = folder_quota(mount.folder + path->substr(0, end), mount.unified))
          tightest = std::min(tightest.value_or(*quota), *quota);
    }
  }
  return tightest;
}

int usable_cores() {
  std::vector<cpu_set_t> allowed(8);  // One set holds 1,024 cores, and the call fails if the machine could have more.
  const size_t bytes = allowed.size() * sizeof(cpu_set_t);
  const int cores = sched_getaffinity(0, bytes, allowed.data()) == 0 ? CPU_COUNT_S(bytes, allowed.data()) : 1;
  return std::min(cores, cgroup_quota_cores().value_or(cores));
}

}  // namespace penumbra
